package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.beam.ZeroDates;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.TableStatus;
import java.time.Duration;
import java.util.List;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.Gauge;
import org.apache.beam.sdk.metrics.Metrics;

/** A capture's Beam metrics. Only the runner's thread can set them. */
final class CaptureMetrics {
  private static final String NAMESPACE = "dev.beamcdc.source";
  private static final Gauge LAG = Metrics.gauge(NAMESPACE, "lagMillis");
  private static final Gauge RETAINED = Metrics.gauge(NAMESPACE, "retainedLogBytes");
  private static final Gauge LOADING = Metrics.gauge(NAMESPACE, "loadingTables");
  private static final Gauge LOADED_ROWS = Metrics.gauge(NAMESPACE, "loadedRows");
  private static final Gauge ROWS_TO_LOAD = Metrics.gauge(NAMESPACE, "estimatedRows");
  private static final Gauge HELD = Metrics.gauge(NAMESPACE, "heldTables");
  private static final Gauge STALE = Metrics.gauge(NAMESPACE, "staleTables");
  private static final Gauge WITHHELD = Metrics.gauge(NAMESPACE, "withheldColumns");
  private static final Counter RELOADS = Metrics.counter(NAMESPACE, "reloads");

  private static final long PAUSE_NANOS = Duration.ofMillis(500).toNanos();

  private long setAt = System.nanoTime() - PAUSE_NANOS;

  void count(Delivery delivery) {
    delivery.changes().zeroDates().forEach(ZeroDates::count);
    RELOADS.inc(delivery.reloads());
  }

  void refresh(CaptureStatus capture) {
    if (System.nanoTime() - setAt < PAUSE_NANOS) {
      return;
    }
    setAt = System.nanoTime();
    JobStatus status = capture.status();
    LAG.set(status.lag().toMillis());
    status.retainedLogBytes().ifPresent(RETAINED::set);
    List<TableStatus> loading = in(status, TableStatus.Phase.WAITING, TableStatus.Phase.LOADING);
    LOADING.set(loading.size());
    LOADED_ROWS.set(loading.stream().mapToLong(TableStatus::loadedRows).sum());
    ROWS_TO_LOAD.set(loading.stream().mapToLong(it -> it.estimatedRows().orElse(0)).sum());
    HELD.set(in(status, TableStatus.Phase.HELD).size());
    STALE.set(in(status, TableStatus.Phase.STALE).size());
    WITHHELD.set(status.tables().stream().mapToLong(it -> it.withheldColumns().size()).sum());
  }

  private static List<TableStatus> in(JobStatus status, TableStatus.Phase... phases) {
    List<TableStatus.Phase> wanted = List.of(phases);
    return status.tables().stream().filter(table -> wanted.contains(table.phase())).toList();
  }
}
