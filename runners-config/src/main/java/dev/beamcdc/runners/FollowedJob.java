package dev.beamcdc.runners;

import static org.apache.flink.configuration.CheckpointingOptions.SAVEPOINT_DIRECTORY;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.rest.messages.JobExceptionsInfoWithHistory.RootExceptionInfo;
import org.jspecify.annotations.Nullable;

/** Watches a job on a cluster to its end: it reports each failure, and stops the job on request. */
final class FollowedJob implements RemoteJob {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

  private final ClusterJob job;
  private final JobID id;
  private final String description;
  private final Supplier<FlinkRest> connection;
  private Optional<String> resumePoint;
  private long lastFailure;

  /** Why the job was cancelled from here, if it was for a failure. */
  private @Nullable RuntimeException hopeless;

  FollowedJob(ClusterJob job, String description, Supplier<FlinkRest> connection) {
    this.job = job;
    this.id = job.client().getJobID();
    this.description = description;
    this.connection = connection;
    this.resumePoint = job.resumedFrom();
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public Optional<MetricResults> follow(Follower follower) {
    CompletableFuture<?> stop = follower.stopRequest();
    CompletableFuture<Optional<String>> savepoint = stop.thenCompose(request -> stop());
    JobStatus end;
    try (FlinkRest cluster = connection.get()) {
      end = awaitEnd(cluster, follower);
      follower.ended();
      if (end == JobStatus.FINISHED && stop.isDone() && savepoint.join().isPresent()) {
        resumePoint = savepoint.join();
      } else if (end != JobStatus.FINISHED || job.checkpoints()) {
        // A checkpoint that the cluster still names may have been replaced, and removed.
        cluster.awaitFreshAnswers();
        look(cluster, follower);
      }
    } finally {
      resumePoint.ifPresent(point -> follower.tell("To resume, add --savepointPath=" + point));
    }
    if (hopeless != null) {
      throw hopeless;
    }
    if (end == JobStatus.FINISHED) {
      return Optional.of(job.metrics());
    }
    if (end == JobStatus.FAILED) {
      throw new RemoteJobException("the job failed, and the cluster has given up on it");
    }
    if (stop.isDone() && job.checkpoints()) {
      follower.tell("Stopped without a savepoint.");
      return Optional.empty();
    }
    throw new RemoteJobException("the job was cancelled before its end");
  }

  /** A JobManager that is replaced is silent for a while, and then has the job again. */
  private JobStatus awaitEnd(FlinkRest cluster, Follower follower) {
    long lastAnswer = System.nanoTime();
    boolean silent = false;
    while (true) {
      try {
        JobStatus status = look(cluster, follower);
        if (status.isGloballyTerminalState()) {
          return status;
        }
        lastAnswer = System.nanoTime();
        silent = false;
      } catch (RemoteJobException e) {
        if (System.nanoTime() - lastAnswer > LONGEST_SILENCE.toNanos()) {
          throw new RemoteJobException(
              "lost contact with job %s at %s. It may still be running".formatted(id, cluster), e);
        }
        if (!silent) {
          follower.tell("The cluster at " + cluster + " gives no news of the job. Still asking.");
        }
        silent = true;
      }
      Uninterruptibles.sleepUninterruptibly(INTERVAL);
    }
  }

  private JobStatus look(FlinkRest cluster, Follower follower) {
    JobStatus status = cluster.status(id);
    follower.status(status.name().toLowerCase(Locale.ROOT));
    if (status == JobStatus.INITIALIZING) {
      return status;
    }
    for (RootExceptionInfo failure : cluster.failures(id)) {
      if (failure.getTimestamp() > lastFailure && hopeless == null) {
        lastFailure = failure.getTimestamp();
        report(failure, follower);
      }
    }
    if (job.checkpoints()) {
      resumePoint = cluster.resumePoint(id).or(() -> resumePoint);
    }
    return status;
  }

  private void report(RootExceptionInfo failure, Follower follower) {
    try {
      follower.failed(failure.getStacktrace());
    } catch (RuntimeException e) {
      hopeless = e;
      var unused = job.client().cancel();
    }
  }

  private CompletableFuture<Optional<String>> stop() {
    return job.checkpoints()
        ? FlinkStream.stop(job.client(), job.settings().get(SAVEPOINT_DIRECTORY))
        : job.client().cancel().handle((cancelled, failure) -> Optional.empty());
  }
}
