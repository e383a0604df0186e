package dev.beamcdc.runners;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.sdk.metrics.MetricResults;

/** A job that a cluster or a service has taken, and that goes on if this process ends. */
public interface RemoteJob {
  /** Tells the user where it runs, and from what state. */
  String description();

  /**
   * Waits for the job's end, if the runner and the options call for that.
   *
   * @return empty if the job goes on, or ended in a way that leaves no metrics
   * @throws RuntimeException if it failed
   */
  default Optional<MetricResults> follow(Follower follower) {
    return Optional.empty();
  }

  /** Whoever waits for a job. */
  interface Follower {
    /** Takes a message for the user. */
    void tell(String message);

    /** Takes a few words on how the job is, which replace the last. */
    void status(String words);

    /** Takes the stack trace of a failure, and throws if another try cannot go better. */
    void failed(String stackTrace);

    /** The cluster has ended the job for good, in whatever way. */
    default void ended() {}

    /** Completes when the user wants the job stopped. Only a runner that will do so asks. */
    CompletableFuture<?> stopRequest();
  }
}
