package dev.beamcdc.beam.control;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a streaming job last said of itself. It holds no value of any row.
 *
 * @param reportedAt by the job's clock
 * @param caughtUpTo by the source server's clock: the sink has every change that was committed
 *     before this, of each table that is streaming
 * @param lag how long the oldest change that may not be in the sink yet has waited since its
 *     commit; zero if there is none
 * @param waitingFor what keeps the job from catching up, as the end of "waiting for"
 * @param retainedLogBytes how much of its log the source must keep for this job
 * @param logPosition from where the source must keep its log, in the source's own notation
 */
public record JobStatus(
    Instant reportedAt,
    State state,
    Optional<Instant> caughtUpTo,
    Duration lag,
    Optional<String> waitingFor,
    OptionalLong retainedLogBytes,
    List<TableStatus> tables,
    Optional<String> logPosition) {
  /** A running job reports every few seconds. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(30);

  public enum State {
    RUNNING,
    /** The runner has closed the job's reader, as it also does before it starts the job again. */
    CLOSED,
    /** Whoever ran the job has seen it end. */
    STOPPED
  }

  /** For a source that has no single place in a log. */
  public JobStatus(
      Instant reportedAt,
      State state,
      Optional<Instant> caughtUpTo,
      Duration lag,
      Optional<String> waitingFor,
      OptionalLong retainedLogBytes,
      List<TableStatus> tables) {
    this(
        reportedAt, state, caughtUpTo, lag, waitingFor, retainedLogBytes, tables, Optional.empty());
  }

  /** This status as a job's last. */
  public JobStatus stopped() {
    return ending(State.STOPPED);
  }

  JobStatus closed() {
    return ending(State.CLOSED);
  }

  private JobStatus ending(State end) {
    return new JobStatus(
        reportedAt, end, caughtUpTo, lag, Optional.empty(), retainedLogBytes, tables, logPosition);
  }

  /** False also for a job that was killed, once it has been silent for a while. */
  public boolean isRunningAt(Instant now) {
    return state == State.RUNNING && mayRunAt(now);
  }

  /** True also for a job that may be between two tries. */
  public boolean mayRunAt(Instant now) {
    return state != State.STOPPED && reportedAt.plus(LONGEST_SILENCE).isAfter(now);
  }
}
