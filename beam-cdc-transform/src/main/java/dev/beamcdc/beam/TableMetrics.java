package dev.beamcdc.beam;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.rule.RuleResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.beam.sdk.metrics.Counter;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.metrics.Metrics;

/**
 * How many of a source table's changes the rules have seen. They are Beam counters in the namespace
 * {@value #NAMESPACE}, with names such as {@code read:shop.orders}.
 *
 * @param written the changes that came out; an update that changes the key comes out as two
 */
public record TableMetrics(long read, long written, long filtered, long rejected) {
  public static final String NAMESPACE = "dev.beamcdc.rules";

  private static final List<String> NAMES = List.of("read", "written", "filtered", "rejected");
  private static final int CACHED_TABLES = 10_000;
  private static final LoadingCache<TableId, List<Counter>> COUNTERS =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(CACHED_TABLES)
          .build(
              table ->
                  NAMES.stream()
                      .map(name -> Metrics.counter(NAMESPACE, name + ":" + table))
                      .toList());

  static void count(ChangeBatch input, RuleResult applied) {
    List<Counter> counters = COUNTERS.get(input.table());
    counters.get(0).inc(input.changeCount());
    counters.get(1).inc(applied.output().changeCount());
    // A rule can leave a marker out too.
    counters.get(2).inc(Math.min(applied.filtered(), input.changeCount()));
    counters.get(3).inc(applied.rejections().size());
  }

  /** A job's counts by table. They include work that a runner repeated. */
  public static SortedMap<String, TableMetrics> of(MetricResults metrics) {
    return of(Counters.in(NAMESPACE, metrics));
  }

  /** The same from this namespace's counters, by name. */
  public static SortedMap<String, TableMetrics> of(Map<String, Long> counters) {

    Map<String, long[]> sums = new HashMap<>();
    for (Map.Entry<String, Long> counter : counters.entrySet()) {
      String[] nameAndTable = counter.getKey().split(":", 2);
      long[] sum = sums.computeIfAbsent(nameAndTable[1], table -> new long[NAMES.size()]);
      sum[NAMES.indexOf(nameAndTable[0])] = counter.getValue();
    }
    SortedMap<String, TableMetrics> tables = new TreeMap<>();
    sums.forEach((table, n) -> tables.put(table, new TableMetrics(n[0], n[1], n[2], n[3])));
    return tables;
  }
}
