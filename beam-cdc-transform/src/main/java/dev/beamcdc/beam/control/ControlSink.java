package dev.beamcdc.beam.control;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Optional;

/** A sink that has room for a job's status and requests, beside its rows. */
public interface ControlSink {
  /**
   * The channel of one job, unless this destination cannot have one. Making it connects to nothing.
   *
   * @param job tells it from other jobs that share the sink: up to 64 letters, digits and hyphens
   */
  Optional<ControlChannel> control(String job);

  /** Whether a job that has a state folder should use this channel as well. */
  default boolean servesLocalJobs() {
    return false;
  }

  /** Returns the name if {@link #control} may take it. */
  static String checkJob(String job) {
    checkArgument(
        job.matches("[-a-zA-Z0-9]{1,64}"), "a job's name is up to 64 letters, digits and hyphens");
    return job;
  }
}
