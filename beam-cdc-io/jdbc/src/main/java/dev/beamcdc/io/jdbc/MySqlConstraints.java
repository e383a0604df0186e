package dev.beamcdc.io.jdbc;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.io.jdbc.TableConstraints.Triggers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * Reads the {@link TableConstraints} of one connection's tables. A session can turn foreign keys
 * off, and the sink's start so, but none can turn triggers off.
 */
final class MySqlConstraints {
  /** MariaDB opens every table to find the foreign keys to one, so all are read at once. */
  private static final Duration LINKS_LIFE = Duration.ofMinutes(1);

  private static final String UNIQUE =
      """
      SELECT 1 FROM information_schema.statistics WHERE table_schema = DATABASE()
        AND table_name = ? AND non_unique = 0 AND index_name <> 'PRIMARY'
      """;

  private static final String TRIGGERS =
      """
      SELECT trigger_name FROM information_schema.triggers
      WHERE event_object_schema = DATABASE() AND event_object_table = ?
        AND COALESCE(action_statement, '') NOT LIKE '%@beam_cdc%' ORDER BY 1
      """;

  private static final String FOREIGN_KEYS =
      """
      SELECT table_name, referenced_table_name,
        delete_rule IN ('CASCADE', 'SET NULL') OR update_rule IN ('CASCADE', 'SET NULL')
      FROM information_schema.referential_constraints
      WHERE constraint_schema = DATABASE() AND unique_constraint_schema = DATABASE()
      """;

  private final ListMultimap<String, ForeignKeys.Link> linksByTable = ArrayListMultimap.create();
  private final Stopwatch linksAge = Stopwatch.createUnstarted();

  TableConstraints read(
      TargetConnection connection,
      List<String> place,
      LedgerTable state,
      SinkSettings.ExistingTables existing)
      throws SQLException {
    String table = place.get(0);
    List<SourceTriggers.Trigger> found =
        connection.query(
            TRIGGERS, row -> new SourceTriggers.Trigger(table, row.getString(1)), table);
    Triggers triggers = Triggers.of(NativeType.MYSQL, found, state, existing);
    List<ForeignKeys.Link> links = links(connection, table);
    boolean cascades =
        links.stream().anyMatch(ForeignKeys.Link::changesOther)
            && ForeignKeys.of(connection, place, links, existing) == ForeignKeys.ACT;
    return new TableConstraints(
        !connection.query(UNIQUE, row -> 1, table).isEmpty(),
        triggers,
        cascades,
        false,
        // The setting outlasts the transaction, so every table sets it.
        List.of("SET foreign_key_checks = " + (cascades ? 1 : 0)),
        triggers == Triggers.SKIP ? List.of(problem(connection.dialect, found)) : List.of());
  }

  private static String problem(Dialect dialect, List<SourceTriggers.Trigger> triggers) {
    return "its triggers may be the source's, and would then fire a second time; set fire-triggers if they are meant for the copy, or put their bodies under IF @beam_cdc IS NULL, or run "
        + String.join(
            "; ", triggers.stream().map(it -> "DROP TRIGGER " + dialect.quote(it.name())).toList());
  }

  private List<ForeignKeys.Link> links(TargetConnection connection, String table)
      throws SQLException {
    if (!linksAge.isRunning() || linksAge.elapsed().compareTo(LINKS_LIFE) > 0) {
      linksAge.reset();
      linksByTable.clear();
      connection.forEach(
          FOREIGN_KEYS,
          row -> {
            String child = row.getString(1);
            String parent = row.getString(2);
            boolean cascades = row.getBoolean(3);
            linksByTable.put(child, new ForeignKeys.Link(List.of(parent), true, cascades));
            return linksByTable.put(parent, new ForeignKeys.Link(List.of(child), false, cascades));
          });
      linksAge.start();
    }
    return linksByTable.get(table);
  }
}
