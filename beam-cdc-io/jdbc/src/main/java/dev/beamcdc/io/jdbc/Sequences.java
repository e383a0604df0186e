package dev.beamcdc.io.jdbc;

import dev.beamcdc.beam.connector.SequenceSink;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.ErrorCode;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Moves the sequences of the tables that the ledger knows. AUTO_INCREMENT, and SQLite's row ids,
 * follow the copied keys by themselves.
 */
final class Sequences {
  private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(5);

  /** Those of identity columns, and those that a default calls. */
  private static final String OF_POSTGRES =
      """
      SELECT s.seqrelid::regclass::text, a.attname, s.seqincrement > 0
      FROM pg_attribute a JOIN pg_sequence s ON s.seqrelid IN (
        SELECT d.objid FROM pg_depend d WHERE d.classid = 'pg_class'::regclass
          AND d.refclassid = d.classid AND d.refobjid = a.attrelid AND d.refobjsubid = a.attnum
        UNION SELECT d.refobjid FROM pg_attrdef f JOIN pg_depend d ON d.objid = f.oid
        WHERE d.classid = 'pg_attrdef'::regclass AND d.refclassid = 'pg_class'::regclass
          AND f.adrelid = a.attrelid AND f.adnum = a.attnum)
      WHERE a.attrelid = to_regclass(?) ORDER BY a.attnum
      """;

  /**
   * A dump names a sequence with its database, which may be the source's and must not be touched.
   */
  private static final String OF_MARIADB =
      """
      SELECT t.table_name, c.column_name FROM information_schema.columns c
      JOIN information_schema.tables t ON t.table_schema = DATABASE() AND t.table_type = 'SEQUENCE'
        AND c.column_default = CONCAT('nextval(`', DATABASE(), '`.`', t.table_name, '`)')
      WHERE c.table_schema = DATABASE() AND c.table_name = ? ORDER BY c.ordinal_position
      """;

  private record Use(String sequence, String column, boolean ascends) {}

  private final TargetConnection connection;
  private final Dialect dialect;

  private Sequences(TargetConnection connection) {
    this.connection = connection;
    this.dialect = connection.dialect;
  }

  static List<SequenceSink.Sequence> advance(Endpoint endpoint) {
    try (var connection = new TargetConnection(endpoint, RETRY_TIMEOUT)) {
      List<TableId> tables = connection.transact(() -> Ledger.tables(connection));
      if (tables.isEmpty()) {
        throw new ChangeException(
            ErrorCode.NOT_FOUND, "no job has written to the sink's database yet");
      }
      List<SequenceSink.Sequence> all = new ArrayList<>();
      for (TableId table : tables) {
        all.addAll(advance(connection, table));
      }
      return all;
    } catch (TransactionException e) {
      throw new ChangeException(e.code(), endpoint + ": " + e.getMessage());
    }
  }

  private static List<SequenceSink.Sequence> advance(TargetConnection connection, TableId table) {
    try {
      return connection.transact(() -> new Sequences(connection).advance(table));
    } catch (TransactionException e) {
      throw new ChangeException(
          e.code(), "the sequences of table " + table + " cannot be moved: " + e.getMessage());
    }
  }

  private List<SequenceSink.Sequence> advance(TableId table) throws SQLException {
    List<String> place = dialect.placeOf(table);
    List<String> numbers =
        dialect.describe(connection, place).stream()
            .filter(
                it ->
                    it.typeClass() == TargetColumn.TypeClass.EXACT && !it.sqlType().endsWith("[]"))
            .map(TargetColumn::name)
            .toList();
    List<SequenceSink.Sequence> sequences = new ArrayList<>();
    for (Use use : uses(place)) {
      // Text such as 'INV-' || nextval(...) does not tell its number.
      if (numbers.contains(use.column())) {
        String query =
            "SELECT %s(%s) FROM %s"
                .formatted(
                    use.ascends() ? "MAX" : "MIN",
                    dialect.quote(use.column()),
                    dialect.quote(place));
        Optional<Long> last =
            connection
                .query(
                    query,
                    row -> Optional.ofNullable(row.getBigDecimal(1)).map(BigDecimal::longValue))
                .get(0);
        sequences.add(
            new SequenceSink.Sequence(
                use.sequence(),
                String.join(".", place) + "." + use.column(),
                last.isPresent() && move(use, last.get())));
      }
    }
    return sequences;
  }

  private List<Use> uses(List<String> place) throws SQLException {
    if (dialect instanceof PostgresDialect) {
      return connection.query(
          OF_POSTGRES,
          row -> new Use(row.getString(1), row.getString(2), row.getBoolean(3)),
          dialect.quote(place));
    }
    List<Use> uses = new ArrayList<>();
    if (dialect instanceof MySqlDialect) {
      for (Use use :
          connection.query(
              OF_MARIADB, row -> new Use(row.getString(1), row.getString(2), true), place.get(0))) {
        boolean ascends =
            connection
                .query(
                    "SELECT increment >= 0 FROM " + dialect.quote(use.sequence()),
                    row -> row.getBoolean(1))
                .get(0);
        uses.add(new Use(use.sequence(), use.column(), ascends));
      }
    }
    return uses;
  }

  private boolean move(Use use, long last) throws SQLException {
    if (dialect instanceof MySqlDialect) {
      // MariaDB itself refuses to go back, and then gives NULL.
      String set = "SELECT SETVAL(" + dialect.quote(use.sequence()) + ", " + last + ") IS NOT NULL";
      return connection.query(set, row -> row.getBoolean(1)).get(0);
    }
    String set =
        "SELECT setval(?::regclass, ?) FROM %s WHERE last_value %s ? OR (last_value = ? AND NOT is_called)"
            .formatted(use.sequence(), use.ascends() ? "<" : ">");
    return !connection.query(set, row -> 1, use.sequence(), last, last, last).isEmpty();
  }
}
