package dev.beamcdc.io.jdbc;

import java.sql.SQLException;
import java.util.List;

/**
 * Reads a table's {@link TableConstraints}. The sink's sessions check no foreign keys, but no
 * session can turn triggers off.
 */
final class MySqlConstraints {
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

  private MySqlConstraints() {}

  static TableConstraints read(
      TargetConnection connection, String table, TableConstraints.Triggers triggers)
      throws SQLException {
    List<String> drops =
        triggers == TableConstraints.Triggers.SKIP
            ? connection.query(
                TRIGGERS,
                row -> "DROP TRIGGER " + connection.dialect.quote(row.getString(1)),
                table)
            : List.of();
    String problem =
        "its triggers would fire a second time; set fire-triggers if they are meant for the copy, or put their bodies under IF @beam_cdc IS NULL, or run "
            + String.join("; ", drops);
    return new TableConstraints(
        !connection.query(UNIQUE, row -> 1, table).isEmpty(),
        false,
        List.of(),
        drops.isEmpty() ? List.of() : List.of(problem));
  }
}
