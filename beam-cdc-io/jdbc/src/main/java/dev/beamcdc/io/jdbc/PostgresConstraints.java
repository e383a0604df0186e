package dev.beamcdc.io.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a table's {@link TableConstraints}. As in PostgreSQL's own replication, the role {@code
 * replica} keeps foreign keys and triggers from acting. It is taken only for tables that need it.
 */
final class PostgresConstraints {
  private static final String AS_REPLICA = "SET LOCAL session_replication_role = replica";

  private static final String TABLE =
      """
      WITH tree AS (SELECT to_regclass(?) AS oid UNION SELECT relid FROM pg_partition_tree(to_regclass(?)))
      SELECT
        EXISTS (SELECT FROM tree JOIN pg_index i ON i.indrelid = tree.oid
          WHERE (i.indisunique OR i.indisexclusion) AND NOT i.indisprimary),
        EXISTS (SELECT FROM tree JOIN pg_index i ON i.indrelid = tree.oid WHERE NOT i.indimmediate),
        EXISTS (SELECT FROM tree JOIN pg_trigger t ON t.tgrelid = tree.oid
          WHERE t.tgisinternal AND t.tgconstrrelid <> 0 AND t.tgenabled = 'O'),
        ARRAY(SELECT format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', t.tgrelid::regclass, t.tgname)
          FROM tree JOIN pg_trigger t ON t.tgrelid = tree.oid JOIN pg_class c ON c.oid = tree.oid
          WHERE NOT t.tgisinternal AND t.tgenabled = 'O' AND c.relkind <> 'v' ORDER BY 1),
        quote_ident(current_user), current_setting('session_replication_role') = 'replica',
        current_setting('server_version_num')::int >= 150000
      """;

  private record Found(
      boolean unique,
      boolean deferrable,
      boolean foreignKeys,
      List<String> enableTriggers,
      String user,
      boolean isReplica,
      boolean grantsParameters) {}

  private PostgresConstraints() {}

  static TableConstraints read(
      TargetConnection connection, String table, TableConstraints.Triggers triggers)
      throws SQLException {
    Found found =
        connection
            .query(
                TABLE,
                row ->
                    new Found(
                        row.getBoolean(1),
                        row.getBoolean(2),
                        row.getBoolean(3),
                        List.of((String[]) row.getArray(4).getArray()),
                        row.getString(5),
                        row.getBoolean(6),
                        row.getBoolean(7)),
                table,
                table)
            .get(0);
    List<String> setUp = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    if (found.deferrable()) {
      // At the commit it would be too late to tell which row is refused.
      setUp.add("SET CONSTRAINTS ALL IMMEDIATE");
    }
    boolean hasTriggers = !found.enableTriggers().isEmpty();
    boolean mustFire = hasTriggers && triggers != TableConstraints.Triggers.SKIP;
    if (mustFire && found.foreignKeys()) {
      problems.add(
          "its foreign keys must not act, which would stop its triggers too; run "
              + String.join("; ", found.enableTriggers()));
    } else if (!mustFire && (hasTriggers || found.foreignKeys()) && !found.isReplica()) {
      if (mayBeReplica(connection)) {
        setUp.add(AS_REPLICA);
      } else {
        problems.add(lackOfPrivilege(found));
      }
    }
    return new TableConstraints(
        found.unique(),
        hasTriggers && setUp.contains(AS_REPLICA),
        setUp,
        triggers == TableConstraints.Triggers.OWN ? List.of() : problems);
  }

  /** Only a try tells, since hosted servers grant it in ways of their own. */
  private static boolean mayBeReplica(TargetConnection connection) throws SQLException {
    return connection
        .tryTo(
            () ->
                connection.execute(AS_REPLICA + "; SET LOCAL session_replication_role TO DEFAULT"))
        .isEmpty();
  }

  private static String lackOfPrivilege(Found found) {
    String grant =
        found.grantsParameters()
            ? "GRANT SET ON PARAMETER session_replication_role TO %s"
            : "ALTER ROLE %s SET session_replication_role = replica";
    return (found.foreignKeys()
            ? "its foreign keys must not act on rows that arrive in any order; as a superuser, run "
            : "its triggers must not fire a second time; set fire-triggers if they are meant for the copy, or else, as a superuser, run ")
        + grant.formatted(found.user());
  }
}
