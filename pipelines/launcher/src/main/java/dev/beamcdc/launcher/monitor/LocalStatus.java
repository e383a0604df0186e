package dev.beamcdc.launcher.monitor;

import static com.google.common.collect.Comparators.max;
import static com.google.common.collect.Comparators.min;

import dev.beamcdc.beam.TableMetrics;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.LocalReaders;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.change.TableId;
import dev.beamcdc.runners.LiveCounters;
import java.time.Duration;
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
  private Instant readingSince = Instant.MAX;

  /** The time of the oldest change that the run before this one may not have written. */
  private Instant owedSince = Instant.MAX;

  LocalStatus(ControlChannel channel, LiveCounters counters) {
    this.channel = channel;
    this.counters = counters;
  }

  /** The options are those of the pipeline that runs now. */
  Optional<JobStatus> refresh(PipelineOptions options, Optional<Instant> checkpointedAt) {
    Optional<LocalReaders.Report> slowest = LocalReaders.slowest(options);
    if (slowest.isEmpty()) {
      markStopped();
      Optional<JobStatus> stored = channel.status();
      owedSince = stored.map(it -> it.reportedAt().minus(it.lag())).orElse(Instant.MAX);
      return stored;
    }
    Instant now = Instant.now();
    if (published == null) {
      readingSince = now;
    }
    // New readers do not know yet how old their backlog is, and have written nothing for sure.
    if (checkpointedAt.filter(readingSince::isBefore).isPresent()) {
      owedSince = Instant.MAX;
    }
    LocalReaders.Report report = slowest.get();
    published =
        new JobStatus(
            now,
            JobStatus.State.RUNNING,
            Optional.of(min(report.caughtUpTo(), owedSince)),
            max(report.lag(), Duration.between(min(now, owedSince), now)),
            report.waitingFor(),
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
