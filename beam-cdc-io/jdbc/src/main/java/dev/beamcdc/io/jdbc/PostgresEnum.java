package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.beamcdc.change.NativeType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An enum in the sink's database, under the name that it has in the source's. Tables share it. */
final class PostgresEnum {
  /** The lock under which workers change any enum. */
  private static final long LOCK = Ledger.SET_UP + 1;

  private static final String LABELS =
      """
      SELECT enumlabel FROM pg_enum e JOIN pg_type t ON t.oid = e.enumtypid
        JOIN pg_namespace n ON n.oid = t.typnamespace
      WHERE n.nspname = ? AND t.typname = ?
      """;

  private static final String FINDS_ROWS =
      """
      SELECT FROM pg_type e JOIN pg_type t ON e.oid IN (t.oid, t.typelem, t.typbasetype)
        JOIN pg_attribute a ON a.atttypid = t.oid JOIN pg_class c ON c.oid = a.attrelid
      WHERE e.oid = to_regtype(?) AND c.relkind = 'r' AND NOT EXISTS (SELECT FROM pg_index i
        WHERE i.indrelid = c.oid AND i.indisprimary AND a.attnum <> ALL (i.indkey))
      """;

  private final TargetConnection connection;
  private final Dialect dialect;
  private final NativeType type;
  private final String name;

  PostgresEnum(TargetConnection connection, NativeType type) {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.type = type;
    this.name = dialect.quote(List.of(type.schema(), type.name()));
  }

  /**
   * Creates it, or renames and adds labels.
   *
   * @param versions oldest first
   * @return false if the user may not
   */
  boolean follow(List<NativeType> versions) throws SQLException {
    dialect.lockTable(connection, LOCK);
    Set<String> present = labels();
    return connection
        .tryTo(
            () -> {
              if (present.isEmpty()) {
                create(present);
              }
              rename(versions, present);
              Map<Long, String> latest = new HashMap<>();
              versions.forEach(
                  it -> it.labels().forEach(label -> latest.put(label.id(), label.text())));
              for (NativeType version : Lists.reverse(versions)) {
                add(
                    version.labels().stream()
                        .map(label -> requireNonNull(latest.get(label.id())))
                        .toList(),
                    present);
              }
            })
        .isEmpty();
  }

  /**
   * Adds those of its labels that a value or an array's text holds. Returns whether any was new.
   */
  boolean addLabelsIn(String value) throws SQLException {
    dialect.lockTable(connection, LOCK);
    Set<String> present = labels();
    List<String> wanted =
        texts().stream()
            .filter(
                label ->
                    present.contains(label)
                        || (type.array()
                            ? value.contains(label.replaceAll("[\\\\\"]", "\\\\$0"))
                            : value.equals(label)))
            .toList();
    return !present.containsAll(wanted) && connection.tryTo(() -> add(wanted, present)).isEmpty();
  }

  private List<String> texts() {
    return type.labels().stream().map(NativeType.Label::text).toList();
  }

  private Set<String> labels() throws SQLException {
    return new HashSet<>(
        connection.query(LABELS, row -> row.getString(1), type.schema(), type.name()));
  }

  private void create(Set<String> present) throws SQLException {
    PostgresDialect.createSchema(connection, type.schema());
    connection.execute(
        "CREATE TYPE "
            + name
            + texts().stream().map(dialect::literal).collect(joining(", ", " AS ENUM (", ")")));
    present.addAll(texts());
  }

  /** Another table's worker may have done so already. */
  private void rename(List<NativeType> versions, Set<String> present) throws SQLException {
    Map<Long, String> earlier = new HashMap<>();
    for (NativeType version : versions) {
      for (NativeType.Label label : version.labels()) {
        String old = earlier.put(label.id(), label.text());
        if (old != null
            && present.contains(old)
            && !present.contains(label.text())
            // The name has been given to another label since.
            && !texts().contains(old)
            && !findsRows()) {
          present.add(label.text());
          connection.execute(
              "ALTER TYPE %s RENAME VALUE %s TO %s"
                  .formatted(name, dialect.literal(old), dialect.literal(label.text())));
          present.remove(old);
        }
      }
    }
  }

  /**
   * Whether it is in a key, or in a table without one. The ledger knows such rows by their old
   * labels, so a new label is added instead, and the load that follows a rename moves the rows.
   */
  private boolean findsRows() throws SQLException {
    return !connection.query(FINDS_ROWS, row -> 1, name).isEmpty();
  }

  /** Puts each missing one before the label that follows it in the list. */
  private void add(List<String> labels, Set<String> present) throws SQLException {
    String place = "";
    for (String label : Lists.reverse(labels)) {
      if (present.add(label)) {
        connection.execute("ALTER TYPE " + name + " ADD VALUE " + dialect.literal(label) + place);
      }
      place = " BEFORE " + dialect.literal(label);
    }
  }
}
