package dev.beamcdc.beam.verify;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows the status of the job that writes the sink, if there is one. */
record JobWatch(Optional<ControlChannel> channel, Duration patience, Progress progress) {
  private static final Duration PAUSE = Duration.ofMillis(250);

  /**
   * Waits until the sink has all that the source had committed at a time of the source's clock.
   *
   * @return false if no job is running
   */
  boolean await(Instant time) {
    long start = System.nanoTime();
    while (true) {
      JobStatus status = status().filter(it -> it.isRunningAt(Instant.now())).orElse(null);
      if (status == null) {
        return false;
      }
      if (status.caughtUpTo().filter(time::isBefore).isPresent()) {
        return true;
      }
      String cause = status.waitingFor().map(it -> "; it is waiting for " + it).orElse("");
      if (System.nanoTime() - start >= patience.toNanos()) {
        throw new CdcException(
            ErrorCode.SERVER_TIMEOUT,
            "the job did not catch up within %s s%s. Until it does, a wrong row cannot be told from a late one"
                .formatted(patience.toSeconds(), cause));
      }
      progress.begin("Waiting for the job to catch up" + cause);
      try {
        Thread.sleep(PAUSE.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CdcException(ErrorCode.INTERRUPTED, "interrupted while waiting for the job");
      }
    }
  }

  /** Gives up on each table with a source table that the job is not simply streaming. */
  void checkPhases(List<TableCheck> tables) {
    JobStatus status = status().orElse(null);
    if (status == null) {
      return;
    }
    Map<TableId, TableStatus> known = new HashMap<>();
    status.tables().forEach(table -> known.put(table.table(), table));
    TableCheck.forEach(
        tables,
        table -> {
          for (TablePlan.Shard shard : table.plan().shards()) {
            TableStatus own = known.get(shard.source());
            if (own != null) {
              requireStreaming(own);
            } else if (status.isRunningAt(Instant.now())) {
              throw new UnverifiableException("the job does not follow " + shard.source());
            }
          }
        });
  }

  private static void requireStreaming(TableStatus status) {
    String state =
        switch (status.phase()) {
          case STREAMING -> "";
          case WAITING -> "is waiting to be loaded";
          case LOADING -> "is being loaded";
          case HELD -> "is held back";
          case STALE -> "is stale";
        };
    if (!state.isEmpty()) {
      throw new UnverifiableException(
          status.table() + " " + state + status.reason().map(it -> ": " + it).orElse(""));
    }
  }

  private Optional<JobStatus> status() {
    return channel.flatMap(ControlChannel::status);
  }
}
