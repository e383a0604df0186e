package dev.beamcdc.io.debezium.capture;

import com.google.common.collect.Sets;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the user of tables that the sink does not get or that are out of date, and again later. */
final class TableWarnings {
  private static final Logger LOG = LoggerFactory.getLogger(TableWarnings.class);
  private static final Duration REMINDER = Duration.ofMinutes(10);

  private Set<String> told = Set.of();
  private Instant remindAt = Instant.now().plus(REMINDER);

  void update(FollowedTables tables, Map<TableId, List<Problem>> held) {
    Set<String> lines = new LinkedHashSet<>();
    held.forEach(
        (table, problems) ->
            lines.add("The table " + table + " is held back, because " + problems.get(0)));
    Set<String> ofHeld = Set.copyOf(lines);
    for (FollowedTable table : tables.all()) {
      if (table.phase() instanceof Phase.Streaming streaming && streaming.stale() != null) {
        lines.add(
            "The table %s is stale in the sink, because %s. %s"
                .formatted(table.id, streaming.stale(), whyNotReloaded(tables.job.settings())));
      }
    }
    if (Instant.now().isAfter(remindAt)) {
      // Nothing cures a stale table in a job that loads none, so once is enough for that.
      told = tables.job.settings().takesSnapshot() ? Set.of() : Sets.difference(told, ofHeld);
      remindAt = Instant.now().plus(REMINDER);
    }
    Sets.difference(lines, told).forEach(line -> LOG.warn("{}", line));
    told = lines;
  }

  private static String whyNotReloaded(CaptureSettings settings) {
    return settings.takesSnapshot()
        ? "Its rule makes remote calls, which may cost money, so it is not read again by itself."
            + " To read it, use the command beam-cdc reload."
        : "This job's startup mode takes no snapshots. To read it, start a job in the mode initial.";
  }
}
