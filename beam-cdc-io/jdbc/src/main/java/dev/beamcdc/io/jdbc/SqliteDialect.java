package dev.beamcdc.io.jdbc;

import static dev.beamcdc.error.ErrorCode.ACCESS_DENIED;
import static dev.beamcdc.error.ErrorCode.CONSTRAINT_VIOLATION;
import static dev.beamcdc.error.ErrorCode.INVALID_SETTING;
import static dev.beamcdc.error.ErrorCode.INVALID_VALUE;
import static dev.beamcdc.error.ErrorCode.IO_ERROR;
import static dev.beamcdc.error.ErrorCode.LOCK_CONFLICT;
import static dev.beamcdc.error.ErrorCode.REQUEST_REFUSED;
import static java.util.stream.Collectors.joining;

import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.io.jdbc.TargetColumn.TypeClass;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueText;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** SQLite. It has one writer at a time, so each transaction starts by becoming that writer. */
final class SqliteDialect implements Dialect {
  private static final long ROW_BYTES = 500_000_000;
  private static final int PRIMARY_CODE = 0xff;

  @Override
  public String name() {
    return "SQLite";
  }

  @Override
  public Connection connect(Endpoint endpoint, Duration timeout) throws SQLException {
    Properties settings = new Properties();
    // With this driver a property wins over the URL.
    if (!endpoint.hasOption("busy_timeout")) {
      settings.setProperty("busy_timeout", Long.toString(timeout.toMillis()));
    }
    settings.setProperty("jdbc.get_generated_keys", "false");
    try {
      return JDBC.createConnection(endpoint.url(), settings);
    } catch (SQLException e) {
      if (translate(e).code() == LOCK_CONFLICT) {
        throw e;
      }
      throw new ChangeException(
          INVALID_SETTING,
          "the SQLite file cannot be opened; its folder must exist and be writable");
    }
  }

  @Override
  public Optional<ServerSession> newSession() {
    return Optional.empty();
  }

  @Override
  public void prepare(TargetConnection connection) throws SQLException {
    // Whoever reads the file then neither blocks the sink nor is blocked by it.
    connection.execute("PRAGMA journal_mode = WAL");
    connection.execute("PRAGMA synchronous = FULL");
  }

  @Override
  public SqlError translate(SQLException error) {
    SQLiteErrorCode code =
        error instanceof SQLiteException sqlite
            ? sqlite.getResultCode()
            : SQLiteErrorCode.UNKNOWN_ERROR;
    SqlError failure =
        switch (SQLiteErrorCode.getErrorCode(code.code & PRIMARY_CODE)) {
          case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_PROTOCOL -> SqlError.LOCKED;
          case SQLITE_FULL, SQLITE_NOMEM -> SqlError.FULL;
          case SQLITE_IOERR -> new SqlError(IO_ERROR, "the file cannot be read or written");
          case SQLITE_CONSTRAINT ->
              switch (code) {
                case SQLITE_CONSTRAINT_PRIMARYKEY, SQLITE_CONSTRAINT_UNIQUE -> SqlError.DUPLICATE;
                case SQLITE_CONSTRAINT_NOTNULL -> SqlError.NOT_NULL;
                default -> new SqlError(CONSTRAINT_VIOLATION, "a constraint forbids the row");
              };
          case SQLITE_MISMATCH, SQLITE_TOOBIG ->
              new SqlError(INVALID_VALUE, "a value does not suit its column");
          case SQLITE_NOTADB, SQLITE_CORRUPT ->
              new SqlError(INVALID_SETTING, "the file is no sound database");
          case SQLITE_READONLY, SQLITE_CANTOPEN ->
              new SqlError(ACCESS_DENIED, "the file cannot be written");
          default -> new SqlError(REQUEST_REFUSED, "the database refused a statement");
        };
    return failure.withDetail(code.name());
  }

  @Override
  public String quote(String name) {
    if (name.contains("\0")) {
      throw new ValueException("the name '" + name + "' holds NUL, which SQLite cannot take");
    }
    // In double quotes, the name of a column that does not exist would be read as text.
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public List<TargetColumn> describe(TargetConnection connection, List<String> place)
      throws SQLException {
    return connection.query(
        "SELECT name, lower(type), pk > 0 FROM pragma_table_info(?)",
        row -> column(row.getString(1), row.getString(2), row.getBoolean(3)),
        place.get(0));
  }

  /** SQLite checks foreign keys only if the URL asks it to, and is no source of dumps. */
  @Override
  public TableConstraints constraints(
      TargetConnection connection,
      List<String> place,
      LedgerTable table,
      SinkSettings.ExistingTables existing)
      throws SQLException {
    String unique = "SELECT 1 FROM pragma_index_list(?) WHERE `unique` AND origin <> 'pk'";
    return new TableConstraints(
        !connection.query(unique, row -> 1, place.get(0)).isEmpty(),
        TableConstraints.Triggers.NONE,
        false,
        false,
        List.of(),
        List.of());
  }

  /** None, since SQLite could not {@link #allowNulls} in them. */
  @Override
  public List<String> requiredColumns(TargetConnection connection, List<String> place) {
    return List.of();
  }

  @Override
  public String allowNulls(TargetConnection connection, List<String> place, String column) {
    throw new UnsupportedOperationException("SQLite cannot alter a column");
  }

  @Override
  public String savedValue(TargetColumn column) {
    return quote(column.name());
  }

  @Override
  public List<List<String>> tables(TargetConnection connection) throws SQLException {
    return connection.query(
        "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')",
        row -> List.of(row.getString(1)));
  }

  private static TypeClass affinity(String type) {
    if (type.contains("int")) {
      return TypeClass.LOOSE_NUMBER;
    }
    if (type.matches(".*(char|clob|text).*")) {
      return TypeClass.TEXT;
    }
    if (type.isEmpty() || type.contains("blob")) {
      return TypeClass.OTHER;
    }
    return type.matches(".*(real|floa|doub).*") ? TypeClass.DOUBLE : TypeClass.LOOSE_NUMBER;
  }

  @Override
  public TargetColumn column(String name, String sqlType, boolean isKey) {
    return new TargetColumn(name, sqlType, isKey, affinity(sqlType), -1);
  }

  @Override
  public void createTable(TargetConnection connection, List<String> place, String definitions)
      throws SQLException {
    connection.execute("CREATE TABLE " + quote(place) + " (" + definitions + ")");
  }

  @Override
  public String sqlType(DataType type, int keyColumns) {
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case TINYINT, SMALLINT, INT, BIGINT -> "integer";
      case FLOAT, DOUBLE -> "real";
      case BINARY, VARBINARY, BYTES -> "blob";
      case DATE -> "date";
      case TIMESTAMP, TIMESTAMP_LTZ -> "datetime";
      default -> "text";
    };
  }

  @Override
  public NativeTypes nativeTypes(TargetConnection connection) {
    return NativeTypes.NONE;
  }

  @Override
  public String digestType() {
    return "blob";
  }

  /** SQLite cannot alter a column, so a new one takes its place. */
  @Override
  public void retype(
      TargetConnection connection, String table, TargetColumn column, DataType from, String sqlType)
      throws SQLException {
    String name = quote(column.name());
    String value = name;
    if (from.kind() == Kind.BOOLEAN) {
      value = "CASE " + name + " WHEN 1 THEN 'true' WHEN 0 THEN 'false' END";
    } else if (sqlType.equals("datetime")) {
      value = "iif(%s LIKE '%%infinity', %s, %s || 'T00:00:00')".formatted(name, name, name);
    }
    connection.execute("ALTER TABLE " + table + " ADD beam_cdc_wider " + sqlType);
    connection.execute("UPDATE " + table + " SET beam_cdc_wider = " + value);
    connection.execute("ALTER TABLE " + table + " DROP " + name);
    connection.execute("ALTER TABLE " + table + " RENAME beam_cdc_wider TO " + name);
  }

  @Override
  public void check(Object value, DataType type, TargetColumn column) {
    column.check(value, type);
  }

  @Override
  public long rowLimit() {
    return ROW_BYTES;
  }

  @Override
  public Object parameter(Object value, DataType type, TargetColumn column) {
    if (value instanceof byte[] || column.holdsText()) {
      return value instanceof byte[] ? value : column.text(value, type);
    }
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (type.kind().isInteger()) {
      return ((Number) value).longValue();
    }
    // As a number, NaN would become NULL.
    return type.kind().isFloatingPoint() && !Double.isNaN(((Number) value).doubleValue())
        ? (Object) ((Number) value).doubleValue()
        : column.text(value, type);
  }

  @Override
  public String literal(Object parameter) {
    if (parameter instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }
    return parameter instanceof Number
        ? ValueText.of(parameter).replace("Infinity", "9e999")
        : "'" + parameter.toString().replace("'", "''") + "'";
  }

  @Override
  public String sameText(String column) {
    return column + " = ? COLLATE BINARY";
  }

  @Override
  public void lockRows(TargetConnection connection, long table) throws SQLException {
    connection.execute("DELETE FROM " + Ledger.TABLES + " WHERE false");
  }

  /** Before there is a ledger, the first statement that writes takes the lock, or is retried. */
  @Override
  public void lockTable(TargetConnection connection, long table) throws SQLException {
    if (table != Ledger.SET_UP) {
      lockRows(connection, table);
    }
  }

  @Override
  public String forUpdate() {
    return "";
  }

  @Override
  public boolean hasIndex(TargetConnection connection, String table, String index)
      throws SQLException {
    return !connection
        .query("SELECT 1 FROM pragma_index_list(?) WHERE name = ?", row -> 1, table, index)
        .isEmpty();
  }

  /** SQLite cannot add a primary key to a table, so a unique index stands in. */
  @Override
  public String addPrimaryKey(List<String> place, String columns) {
    return "CREATE UNIQUE INDEX IF NOT EXISTS %s ON %s (%s)"
        .formatted(keyIndex(place), quote(place), columns);
  }

  private String keyIndex(List<String> place) {
    return quote("beam_cdc_key_of_" + place.get(0));
  }

  /** Nor can it drop one, so the table is made again, with its rows, indexes and triggers. */
  @Override
  public void dropPrimaryKey(
      TargetConnection connection, List<String> place, Map<TargetColumn, String> types)
      throws SQLException {
    connection.execute("DROP INDEX IF EXISTS " + keyIndex(place));
    if (types.keySet().stream().noneMatch(TargetColumn::isKey)) {
      return;
    }
    List<String> columns =
        connection.query(
            "SELECT name, type, dflt_value FROM pragma_table_info(?)",
            row ->
                quote(row.getString(1))
                    + " "
                    + row.getString(2)
                    + (row.getString(3) == null ? "" : " DEFAULT (" + row.getString(3) + ")"),
            place.get(0));
    List<String> dependents =
        connection.query(
            "SELECT sql FROM sqlite_master WHERE tbl_name = ? COLLATE NOCASE AND type <> 'table' AND sql IS NOT NULL",
            row -> row.getString(1),
            place.get(0));
    String names =
        describe(connection, place).stream().map(it -> quote(it.name())).collect(joining(", "));

    connection.execute(
        "CREATE TEMPORARY TABLE beam_cdc_rows AS SELECT " + names + " FROM " + quote(place));
    connection.execute("DROP TABLE " + quote(place));
    createTable(connection, place, String.join(", ", columns));
    connection.execute("INSERT INTO " + quote(place) + " SELECT * FROM beam_cdc_rows");
    connection.execute(dropTemporaryTable("beam_cdc_rows"));
    for (String statement : dependents) {
      connection.execute(statement);
    }
  }

  @Override
  public boolean retypesKeys() {
    return false;
  }

  /** SQLite has no hash function, so it spells the row out. */
  @Override
  public String rowDigest(List<TargetColumn> columns) {
    return columns.stream()
        .map(column -> quote(column.name()))
        .map(name -> "iif(typeof(%1$s) = 'text', hex(%1$s) || 't', quote(%1$s))".formatted(name))
        .collect(joining(", ", "concat_ws(',', ", ")"));
  }

  @Override
  public String dropTemporaryTable(String name) {
    return "DROP TABLE temp." + name;
  }

  @Override
  public String deleteSome(String table, String condition, long limit) {
    return "DELETE FROM %s WHERE _rowid_ IN (SELECT _rowid_ FROM %s WHERE %s LIMIT %s)"
        .formatted(table, table, condition, limit);
  }
}
