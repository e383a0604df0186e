package dev.beamcdc.beam.control;

/** A sink that has room for a job's status and requests, beside its rows. */
public interface ControlSink {
  /**
   * The channel of one job. Making it connects to nothing.
   *
   * @param job tells it from other jobs that share the sink: up to 64 letters, digits and hyphens
   */
  ControlChannel control(String job);

  /** Whether a job that has a state folder should use this channel as well. */
  default boolean servesLocalJobs() {
    return false;
  }
}
