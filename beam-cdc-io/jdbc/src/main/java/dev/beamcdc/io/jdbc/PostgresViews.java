package dev.beamcdc.io.jdbc;

import com.google.common.collect.Lists;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * PostgreSQL alters no column that a view uses, even to make it longer. So the views are dropped
 * and made again in the same transaction, with their owners, options, grants and comments.
 */
final class PostgresViews {
  /**
   * The views over a column, each after those that it uses. One with more than can be restored is
   * left out, so that the database refuses the change.
   */
  private static final String VIEWS =
      """
      WITH RECURSIVE found(oid, path) AS (
        SELECT r.ev_class, ARRAY[r.ev_class] FROM pg_attribute a
          JOIN pg_depend d ON d.refobjid = a.attrelid AND d.refobjsubid = a.attnum
          JOIN pg_rewrite r ON r.oid = d.objid
        WHERE a.attname = ? AND d.classid = 'pg_rewrite'::regclass AND d.refclassid = 'pg_class'::regclass
          AND a.attrelid IN (SELECT to_regclass(?) UNION SELECT relid FROM pg_partition_tree(to_regclass(?)))
        UNION
        SELECT r.ev_class, path || r.ev_class FROM found
          JOIN pg_depend d ON d.refobjid = found.oid JOIN pg_rewrite r ON r.oid = d.objid
        WHERE d.classid = 'pg_rewrite'::regclass AND d.refclassid = 'pg_class'::regclass
          AND r.ev_class <> ALL (path))
      SELECT v.name,
        format('CREATE VIEW %s%s AS %s', v.name,
          ' WITH (' || array_to_string(c.reloptions, ', ') || ')', pg_get_viewdef(c.oid)),
        quote_ident(pg_get_userbyid(c.relowner)),
        ARRAY(
          SELECT format('GRANT %s%s ON %s TO %s%s', g.privilege_type, ' (' || quote_ident(p.name) || ')', v.name,
            CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE quote_ident(pg_get_userbyid(g.grantee)) END,
            CASE WHEN g.is_grantable THEN ' WITH GRANT OPTION' END)
          FROM (SELECT NULL::name, coalesce(c.relacl, acldefault('r', c.relowner))
            UNION ALL SELECT attname, attacl FROM pg_attribute WHERE attrelid = c.oid) p(name, acl),
            aclexplode(p.acl) g
          UNION ALL
          SELECT format('COMMENT ON %s %s%s IS %L', CASE d.objsubid WHEN 0 THEN 'VIEW' ELSE 'COLUMN' END,
            v.name, '.' || quote_ident(a.attname), d.description)
          FROM pg_description d LEFT JOIN pg_attribute a ON a.attrelid = d.objoid AND a.attnum = d.objsubid
          WHERE d.objoid = c.oid AND d.classoid = 'pg_class'::regclass)
      FROM (SELECT oid, max(cardinality(path)) AS depth FROM found GROUP BY 1) f
        JOIN pg_class c ON c.oid = f.oid JOIN pg_namespace n ON n.oid = c.relnamespace,
        format('%I.%I', n.nspname, c.relname) v(name)
      WHERE c.relkind = 'v' AND c.relpersistence <> 't'
        AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid)
        AND NOT EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND rulename <> '_RETURN')
        AND NOT EXISTS (SELECT FROM pg_attrdef WHERE adrelid = c.oid)
        AND NOT EXISTS (SELECT FROM pg_seclabel WHERE objoid = c.oid)
      ORDER BY f.depth, 1
      """;

  /** Default privileges may give a new view more readers than the old one had. */
  private static final String REVOKES =
      """
      SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', c.oid::regclass,
        CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE quote_ident(pg_get_userbyid(g.grantee)) END)
      FROM pg_class c, aclexplode(coalesce(c.relacl, acldefault('r', c.relowner))) g
      WHERE c.oid = to_regclass(?)
      """;

  private record View(String name, String create, String owner, List<String> grantsAndComments) {}

  private PostgresViews() {}

  /** Runs a statement that gives a column of this quoted table another type. */
  static void alterUnder(TargetConnection connection, String table, String column, String alter)
      throws SQLException {
    List<View> views =
        connection.query(
            VIEWS,
            row ->
                new View(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3),
                    List.of((String[]) row.getArray(4).getArray())),
            column,
            table,
            table);
    for (View view : Lists.reverse(views)) {
      require(connection, view, "DROP VIEW " + view.name());
    }
    connection.execute(alter);
    for (View view : views) {
      require(connection, view, view.create());
      require(connection, view, "ALTER VIEW " + view.name() + " OWNER TO " + view.owner());
      for (String revoke : connection.query(REVOKES, row -> row.getString(1), view.name())) {
        connection.execute(revoke);
      }
      for (String statement : view.grantsAndComments()) {
        connection.execute(statement);
      }
    }
  }

  /** The user may not own the view, or its query may not suit the new type. */
  private static void require(TargetConnection connection, View view, String statement)
      throws SQLException {
    Optional<SqlError> refusal = connection.tryTo(() -> connection.execute(statement));
    if (refusal.isPresent()) {
      throw new TransactionException(
          SqlError.IN_USE.withDetail("the sink cannot replace the view " + view.name()));
    }
  }
}
