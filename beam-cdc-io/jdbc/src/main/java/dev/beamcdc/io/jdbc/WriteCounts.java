package dev.beamcdc.io.jdbc;

import dev.beamcdc.beam.SupersededChanges;
import dev.beamcdc.change.TableId;
import java.util.HashMap;
import java.util.Map;
import org.apache.beam.sdk.metrics.Metrics;

/** What a writer has counted. It waits here, since only the runner's thread can change metrics. */
final class WriteCounts {
  private final Map<TableId, Integer> superseded = new HashMap<>();
  private long missingValues;

  synchronized void add(Map<TableId, Integer> moreSuperseded, long moreMissingValues) {
    moreSuperseded.forEach((table, count) -> superseded.merge(table, count, Integer::sum));
    missingValues += moreMissingValues;
  }

  synchronized void moveToMetrics() {
    superseded.forEach(SupersededChanges::count);
    superseded.clear();
    if (missingValues > 0) {
      Metrics.counter(JdbcChanges.class, "missingValues").inc(missingValues);
      missingValues = 0;
    }
  }
}
