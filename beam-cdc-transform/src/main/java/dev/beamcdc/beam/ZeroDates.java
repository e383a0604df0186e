package dev.beamcdc.beam;

import dev.beamcdc.change.TableId;
import java.util.SortedMap;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.metrics.Metrics;

/**
 * Counts MySQL's dates with a zero month or day, which sources read as NULL. They are Beam counters
 * in the namespace {@value #NAMESPACE}, named after their tables.
 */
public final class ZeroDates {
  public static final String NAMESPACE = "dev.beamcdc.zeroDates";

  private ZeroDates() {}

  public static void count(TableId table, int dates) {
    Metrics.counter(NAMESPACE, table.toString()).inc(dates);
  }

  /** A job's counts by table. They include work that a runner repeated. */
  public static SortedMap<String, Long> of(MetricResults metrics) {
    return Counters.in(NAMESPACE, metrics);
  }
}
