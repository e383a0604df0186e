package dev.beamcdc.launcher.monitor;

import dev.beamcdc.beam.control.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Judges a streaming job by its reports, checkpoints and failures. Its answers age with the clock,
 * so a job that falls silent does not keep its last good figures.
 */
final class JobHealth {
  /** A job with thousands of tables reports every ten seconds, and a remote one is asked late. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);

  /** A report's time and its lag come from different clocks. */
  private static final Duration JITTER = Duration.ofSeconds(1);

  private final InstantSource clock;
  private final Instant startedAt;
  private @Nullable JobStatus status;
  private @Nullable Instant checkpointedAt;
  private @Nullable String failure;
  private Instant failedAt;
  private long restarts;
  private Instant reached = Instant.EPOCH;
  private long rowsRead;
  private Instant progressedAt;

  JobHealth(InstantSource clock) {
    this.clock = clock;
    this.startedAt = clock.instant();
    this.failedAt = startedAt;
    this.progressedAt = startedAt;
  }

  /** The job makes progress if it reads rows, or if what it owes the sink gets newer. */
  synchronized void reported(JobStatus latest) {
    status = latest;
    if (!isCurrent(latest)) {
      return;
    }
    Instant oldestOwed = latest.reportedAt().minus(latest.lag());
    long rows = latest.tables().stream().mapToLong(it -> it.loadedRows() + it.changes()).sum();
    if (rows != rowsRead || oldestOwed.isAfter(reached.plus(JITTER))) {
      rowsRead = rows;
      reached = oldestOwed;
      progressedAt = clock.instant();
    }
  }

  /** A job has got over a failure once it completes a checkpoint. */
  synchronized void checkpointed(Instant time) {
    checkpointedAt = time;
    if (time.isAfter(failedAt)) {
      failure = null;
    }
  }

  synchronized void failed(String message) {
    failure = message;
    failedAt = clock.instant();
    restarts++;
  }

  private boolean isCurrent(JobStatus report) {
    return report.state() == JobStatus.State.RUNNING
        && report.reportedAt().isAfter(failedAt)
        && report.reportedAt().plus(LONGEST_SILENCE).isAfter(clock.instant());
  }

  /** The last report, which may be an earlier run's. */
  synchronized Optional<JobStatus> status() {
    return Optional.ofNullable(status);
  }

  synchronized Optional<Instant> checkpointedAt() {
    return Optional.ofNullable(checkpointedAt);
  }

  synchronized long restarts() {
    return restarts;
  }

  /** Empty if the source has never reported. While it does not, any change may be waiting. */
  synchronized Optional<Duration> lag() {
    return status().map(it -> isCurrent(it) ? it.lag() : it.lag().plus(since(it.reportedAt())));
  }

  synchronized Optional<String> waitingFor() {
    if (status != null && isCurrent(status)) {
      return status.waitingFor();
    }
    if (failure != null) {
      return Optional.of("the job to restart");
    }
    return status().map(it -> hasReported() ? "the job to report" : "the job to start");
  }

  private boolean hasReported() {
    return status != null && status.reportedAt().isAfter(startedAt);
  }

  /**
   * Why the job is not healthy, if it is not. Reading rows alone is not enough: buffers can take a
   * trickle of changes for hours while the sink is blocked, but no checkpoint then completes.
   */
  synchronized Optional<String> problem(Duration stallTimeout) {
    if (failure != null) {
      return Optional.of("failing: " + failure);
    }
    Duration withoutCheckpoint =
        since(checkpointedAt().filter(startedAt::isBefore).orElse(startedAt));
    Duration withoutProgress = status == null ? Duration.ZERO : since(progressedAt);
    String cause = waitingFor().map(it -> ", waiting for " + it).orElse("");
    if (withoutCheckpoint.compareTo(stallTimeout) > 0) {
      return Optional.of(
          "stalled: no checkpoint for " + withoutCheckpoint.toSeconds() + " s" + cause);
    }
    if (withoutProgress.compareTo(stallTimeout) > 0) {
      return Optional.of("stalled: no progress for " + withoutProgress.toSeconds() + " s" + cause);
    }
    return Optional.empty();
  }

  private Duration since(Instant time) {
    Duration passed = Duration.between(time, clock.instant());
    return passed.isNegative() ? Duration.ZERO : passed;
  }
}
