package dev.beamcdc.launcher.monitor;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.beamcdc.beam.DeadLetters;
import dev.beamcdc.beam.SupersededChanges;
import dev.beamcdc.beam.TableMetrics;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.beam.control.TableStatus.Phase;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.TableId;
import dev.beamcdc.runners.LiveCounters;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** A job's Prometheus metrics. Users' alerts depend on these names, so they must stay. */
record JobMetrics(
    JobHealth health,
    LiveCounters counters,
    Supplier<Map<TableId, Long>> waitingRows,
    BooleanSupplier isHealthy)
    implements MultiCollector {
  private static final String PREFIX = "beamcdc_";

  @Override
  public MetricSnapshots collect() {
    List<MetricSnapshot> metrics = new ArrayList<>(ofJob());
    metrics.addAll(ofChanges());
    health.status().ifPresent(status -> metrics.addAll(ofSource(status)));
    return new MetricSnapshots(metrics);
  }

  private List<MetricSnapshot> ofJob() {
    return List.of(
        gauge(
            "healthy",
            "1 if the health check passes, and otherwise 0.",
            Map.of(Labels.EMPTY, isHealthy.getAsBoolean() ? 1 : 0)),
        gauge(
            "lag_seconds",
            "The age of the oldest change that may not be in the sink yet.",
            unlabelled(health.lag().map(lag -> lag.toMillis() / 1000.0))),
        gauge(
            "last_checkpoint_timestamp_seconds",
            "When the last checkpoint was completed, in Unix time.",
            unlabelled(health.checkpointedAt().map(time -> time.toEpochMilli() / 1000.0))),
        gauge(
            "waiting_rows",
            "Rows that the sink's table lacks because they conflict with others.",
            labelled(
                "table",
                waitingRows.get().entrySet().stream()
                    .collect(toMap(it -> it.getKey().toString(), Map.Entry::getValue, Long::sum)))),
        counter(
            "restarts", "Transient failures of the job.", Map.of(Labels.EMPTY, health.restarts())));
  }

  private List<MetricSnapshot> ofChanges() {
    Map<String, TableMetrics> tables = TableMetrics.of(counters.in(TableMetrics.NAMESPACE));
    // A series that starts at zero lets increase() see its first event.
    Map<String, Long> superseded = new HashMap<>(Maps.transformValues(tables, table -> 0L));
    superseded.putAll(counters.in(SupersededChanges.NAMESPACE));
    Map<String, Long> letters = new HashMap<>(counters.in(DeadLetters.NAMESPACE));
    for (DeadLetter.Stage stage : DeadLetter.Stage.values()) {
      letters.putIfAbsent(stage.toString(), 0L);
    }
    return List.of(
        changes("read", "Changes that reached the rules.", tables, TableMetrics::read),
        changes(
            "written", "Changes that the rules passed to the sink.", tables, TableMetrics::written),
        changes("filtered", "Changes that the rules left out.", tables, TableMetrics::filtered),
        changes("rejected", "Changes that the rules set aside.", tables, TableMetrics::rejected),
        changes(
            "superseded", "Changes that the sink ignored as repeated or old.", superseded, n -> n),
        counter("dead_letters", "Events that were set aside.", labelled("stage", letters)));
  }

  private static List<MetricSnapshot> ofSource(JobStatus status) {
    Map<Labels, Integer> phases = new HashMap<>();
    Map<String, Long> loaded = new HashMap<>();
    Map<String, Long> estimated = new HashMap<>();
    Map<Labels, Integer> withheld = new HashMap<>();
    for (TableStatus table : status.tables()) {
      String name = table.table().toString();
      phases.put(
          Labels.of("table", name, "phase", table.phase().name().toLowerCase(Locale.ROOT)), 1);
      table
          .withheldColumns()
          .forEach(column -> withheld.put(Labels.of("table", name, "column", column), 1));
      if (table.phase() == Phase.WAITING || table.phase() == Phase.LOADING) {
        loaded.put(name, table.loadedRows());
        table.estimatedRows().ifPresent(rows -> estimated.put(name, rows));
      }
    }
    return List.of(
        gauge(
            "retained_log_bytes",
            "How much of its log the source must keep for this job.",
            unlabelled(status.retainedLogBytes().stream().boxed().findFirst())),
        gauge("table_phase", "1 for the phase that the table is in.", phases),
        gauge("withheld_column", "1 for a column that is withheld until it is reviewed.", withheld),
        gauge(
            "snapshot_read_rows",
            "Rows that the table's load has read.",
            labelled("table", loaded)),
        gauge(
            "snapshot_estimated_rows",
            "Rows of the table that is being loaded, by the server's statistics.",
            labelled("table", estimated)));
  }

  private static <T> MetricSnapshot changes(
      String outcome, String help, Map<String, T> tables, Function<T, Long> count) {
    return counter(
        "changes_" + outcome, help, labelled("table", Maps.transformValues(tables, count::apply)));
  }

  private static <T> Map<Labels, T> unlabelled(Optional<T> value) {
    return value.map(it -> Map.of(Labels.EMPTY, it)).orElse(Map.of());
  }

  private static Map<Labels, Long> labelled(String label, Map<String, Long> values) {
    return values.entrySet().stream()
        .collect(toMap(it -> Labels.of(label, it.getKey()), Map.Entry::getValue));
  }

  private static MetricSnapshot gauge(
      String name, String help, Map<Labels, ? extends Number> values) {
    var gauge = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    values.forEach(
        (labels, value) ->
            gauge.dataPoint(
                GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    return gauge.build();
  }

  private static MetricSnapshot counter(String name, String help, Map<Labels, Long> values) {
    var counter = CounterSnapshot.builder().name(PREFIX + name).help(help);
    values.forEach(
        (labels, value) ->
            counter.dataPoint(
                CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value.doubleValue())
                    .build()));
    return counter.build();
  }
}
