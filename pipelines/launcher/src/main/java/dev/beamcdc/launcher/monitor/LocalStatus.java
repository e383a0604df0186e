package dev.beamcdc.launcher.monitor;

import dev.beamcdc.beam.TableMetrics;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.LocalReaders;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.change.TableId;
import dev.beamcdc.runners.LiveCounters;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * The status of a job in this process. A database source publishes its own. For a source with
 * {@link LocalReaders}, such as Kafka's, this publishes it.
 */
final class LocalStatus {
  private final ControlChannel channel;
  private final LiveCounters counters;
  private @Nullable JobStatus published;

  LocalStatus(ControlChannel channel, LiveCounters counters) {
    this.channel = channel;
    this.counters = counters;
  }

  /** The options are those of the pipeline that runs now. */
  Optional<JobStatus> refresh(PipelineOptions options) {
    Optional<LocalReaders.Report> slowest = LocalReaders.slowest(options);
    if (slowest.isEmpty()) {
      markStopped();
      return channel.status();
    }
    published =
        new JobStatus(
            Instant.now(),
            JobStatus.State.RUNNING,
            Optional.of(slowest.get().caughtUpTo()),
            slowest.get().lag(),
            slowest.get().waitingFor(),
            OptionalLong.empty(),
            tables());
    channel.publish(published);
    return Optional.of(published);
  }

  void markStopped() {
    if (published != null) {
      channel.publish(published.stopped());
      published = null;
    }
  }

  /** Such a source does not know its tables, so these are the ones that the rules have seen. */
  private List<TableStatus> tables() {
    List<TableStatus> tables = new ArrayList<>();
    TableMetrics.of(counters.in(TableMetrics.NAMESPACE))
        .forEach(
            (table, counts) ->
                tables.add(
                    new TableStatus(
                        // A counter has only the whole name, whose parts may hold dots.
                        TableId.of(table),
                        TableStatus.Phase.STREAMING,
                        Optional.empty(),
                        0,
                        OptionalLong.empty(),
                        counts.read())));
    return tables;
  }
}
