package dev.beamcdc.io.jdbc;

import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.io.jdbc.TableConstraints.Triggers;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a table's {@link TableConstraints}. As in PostgreSQL's own replication, the role {@code
 * replica} keeps foreign keys and triggers from acting. It is taken only for tables that need it.
 */
final class PostgresConstraints {
  private static final String AS_REPLICA = "SET LOCAL session_replication_role = replica";

  private static final String TREE =
      "WITH tree AS (SELECT to_regclass(?) AS oid UNION SELECT relid FROM pg_partition_tree(to_regclass(?))) ";

  private static final String TABLE =
      TREE
          + """
          SELECT
            EXISTS (SELECT FROM tree JOIN pg_index i ON i.indrelid = tree.oid
              WHERE (i.indisunique OR i.indisexclusion) AND NOT i.indisprimary),
            EXISTS (SELECT FROM tree JOIN pg_index i ON i.indrelid = tree.oid WHERE NOT i.indimmediate),
            quote_ident(current_user), current_setting('is_superuser') = 'on',
            current_setting('session_replication_role') = 'replica',
            current_setting('server_version_num')::int >= 150000,
            NOT EXISTS (SELECT FROM tree JOIN pg_class c ON c.oid = tree.oid
              WHERE c.relkind NOT IN ('r', 'p') OR c.relhasrules OR row_security_active(c.oid)
                OR EXISTS (SELECT FROM pg_index
                  WHERE indrelid = c.oid AND indisprimary AND NOT (indimmediate AND indisvalid))
                OR EXISTS (SELECT FROM pg_trigger
                  WHERE tgrelid = c.oid AND NOT tgisinternal AND tgenabled IN ('A', 'R')))
          """;

  /**
   * Those that the role would stop: the user's, and the checks of DEFERRABLE unique constraints.
   */
  private static final String TRIGGERS =
      TREE
          + """
          SELECT c.relname, t.tgname, t.tgisinternal,
            format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I', t.tgrelid::regclass, t.tgname)
          FROM tree JOIN pg_trigger t ON t.tgrelid = tree.oid JOIN pg_class c ON c.oid = tree.oid
          WHERE t.tgenabled = 'O' AND c.relkind <> 'v' AND NOT (t.tgisinternal AND t.tgconstrrelid <> 0)
            AND (NOT t.tgisinternal OR t.tgconstraint <> 0)
          ORDER BY 4
          """;

  private static final String FOREIGN_KEYS =
      TREE
          + """
          SELECT DISTINCT n.nspname, o.relname, k.conrelid IN (SELECT oid FROM tree),
            k.confdeltype NOT IN ('a', 'r') OR k.confupdtype NOT IN ('a', 'r')
          FROM tree JOIN pg_trigger t ON t.tgrelid = tree.oid JOIN pg_constraint k ON k.oid = t.tgconstraint
            JOIN pg_class o ON o.oid = coalesce(pg_partition_root(t.tgconstrrelid), t.tgconstrrelid)
            JOIN pg_namespace n ON n.oid = o.relnamespace
          WHERE k.contype = 'f' AND t.tgenabled = 'O'
          """;

  private record Found(
      boolean unique,
      boolean deferrable,
      String user,
      boolean isSuperuser,
      boolean isReplica,
      boolean grantsParameters,
      boolean isPlain) {}

  /** A trigger, with the statement that makes it fire under any role. */
  private record Trigger(SourceTriggers.Trigger name, boolean checksConstraint, String enable) {}

  private PostgresConstraints() {}

  static TableConstraints read(
      TargetConnection connection,
      List<String> place,
      LedgerTable state,
      SinkSettings.ExistingTables existing)
      throws SQLException {
    String table = connection.dialect.quote(place);
    Found found = find(connection, table);
    List<Trigger> all = triggers(connection, table);
    List<Trigger> own = all.stream().filter(it -> !it.checksConstraint()).toList();
    List<String> enableChecks =
        all.stream().filter(Trigger::checksConstraint).map(Trigger::enable).toList();
    List<ForeignKeys.Link> links = links(connection, table);
    ForeignKeys keys = ForeignKeys.of(connection, place, links, existing);
    Triggers triggers =
        Triggers.of(NativeType.POSTGRES, own.stream().map(Trigger::name).toList(), state, existing);

    boolean needsRole = triggers == Triggers.SKIP || keys == ForeignKeys.OFF;
    boolean wantsRole = needsRole || keys == ForeignKeys.BETTER_OFF;
    List<String> obstacles = new ArrayList<>();
    if (wantsRole && !found.isReplica()) {
      if (triggers == Triggers.FIRE) {
        obstacles.add(
            "its foreign keys must not act, which would stop its triggers too; set fire-triggers to false if they are from a dump, or else run "
                + String.join("; ", own.stream().map(Trigger::enable).toList()));
      } else if (!mayBeReplica(connection)) {
        obstacles.add(lackOfPrivilege(found, keys));
      }
    }
    if (wantsRole && !enableChecks.isEmpty() && !found.isSuperuser()) {
      obstacles.add(
          "its DEFERRABLE constraints would go unchecked; make them NOT DEFERRABLE, or else, as a superuser, run "
              + String.join("; ", enableChecks));
    }

    List<String> setUp = new ArrayList<>();
    boolean takesRole = wantsRole && obstacles.isEmpty();
    if (takesRole) {
      setUp.addAll(enableChecks);
      setUp.add(AS_REPLICA);
    }
    if (found.deferrable()) {
      // At the commit it would be too late to tell which row is refused.
      setUp.add("SET CONSTRAINTS ALL IMMEDIATE");
    }
    return new TableConstraints(
        found.unique(),
        triggers,
        !takesRole && !found.isReplica() && links.stream().anyMatch(ForeignKeys.Link::changesOther),
        found.isPlain() && (triggers == Triggers.NONE || takesRole),
        setUp,
        // What the user adds to a table of the sink's must not stop a job that is running.
        needsRole && state.isAdopted() ? obstacles : List.of());
  }

  private static Found find(TargetConnection connection, String table) throws SQLException {
    return connection
        .query(
            TABLE,
            row ->
                new Found(
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getString(3),
                    row.getBoolean(4),
                    row.getBoolean(5),
                    row.getBoolean(6),
                    row.getBoolean(7)),
            table,
            table)
        .get(0);
  }

  private static List<Trigger> triggers(TargetConnection connection, String table)
      throws SQLException {
    return connection.query(
        TRIGGERS,
        row ->
            new Trigger(
                new SourceTriggers.Trigger(row.getString(1), row.getString(2)),
                row.getBoolean(3),
                row.getString(4)),
        table,
        table);
  }

  private static List<ForeignKeys.Link> links(TargetConnection connection, String table)
      throws SQLException {
    return connection.query(
        FOREIGN_KEYS,
        row ->
            new ForeignKeys.Link(
                List.of(row.getString(1), row.getString(2)), row.getBoolean(3), row.getBoolean(4)),
        table,
        table);
  }

  /** Only a try tells, since hosted servers grant it in ways of their own. */
  private static boolean mayBeReplica(TargetConnection connection) throws SQLException {
    return connection
        .tryTo(
            () ->
                connection.execute(AS_REPLICA + "; SET LOCAL session_replication_role TO DEFAULT"))
        .isEmpty();
  }

  private static String lackOfPrivilege(Found found, ForeignKeys keys) {
    String grant =
        found.grantsParameters()
            ? "GRANT SET ON PARAMETER session_replication_role TO %s"
            : "ALTER ROLE %s SET session_replication_role = replica";
    return (keys == ForeignKeys.OFF
            ? "its foreign keys must not act on rows that arrive in any order; as a superuser, run "
            : "its triggers must not fire a second time; set fire-triggers if they are meant for the copy, or else, as a superuser, run ")
        + grant.formatted(found.user());
  }
}
