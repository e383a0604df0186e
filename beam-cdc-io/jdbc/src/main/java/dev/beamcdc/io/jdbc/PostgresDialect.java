package dev.beamcdc.io.jdbc;

import static dev.beamcdc.error.ErrorCode.ACCESS_DENIED;
import static dev.beamcdc.error.ErrorCode.CONSTRAINT_VIOLATION;
import static dev.beamcdc.error.ErrorCode.INVALID_SETTING;
import static dev.beamcdc.error.ErrorCode.INVALID_VALUE;
import static dev.beamcdc.error.ErrorCode.IO_ERROR;
import static dev.beamcdc.error.ErrorCode.NOT_FOUND;
import static dev.beamcdc.error.ErrorCode.SERVER_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.sql.DatabaseTypes;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.postgresql.ssl.LibPQFactory;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL. Values travel as text without a type, so the column's own type reads them. */
final class PostgresDialect implements Dialect {
  private static final String SERIALIZATION_FAILURE = "40001";

  /** Unique violation, duplicate schema and unknown schema. */
  private static final Set<String> LOST_SCHEMA_RACE = Set.of("23505", "42P06", "3F000");

  /** The errors whose detail names objects and no value, by their state and the server's file. */
  private static final Set<String> NAMES_DEPENDENTS =
      Set.of("0A000 tablecmds.c", "2BP01 dependency.c");

  private static final int LOAD_LOCKS = 15;
  private static final int NAME_BYTES = 63;
  private static final long ROW_BYTES = 500_000_000;
  private static final Map<String, SqlError> ERRORS =
      Map.ofEntries(
          Map.entry(
              "08004",
              new SqlError(ACCESS_DENIED, "the server asks for a password, or refuses the client")),
          Map.entry("23502", SqlError.NOT_NULL),
          Map.entry("23505", SqlError.DUPLICATE),
          Map.entry(
              "23P01",
              new SqlError(
                  ErrorCode.DUPLICATE_KEY,
                  "another row conflicts with it in an exclusion constraint")),
          Map.entry("2B", SqlError.IN_USE),
          Map.entry("0A", SqlError.IN_USE),
          Map.entry("25P03", new SqlError(SERVER_UNAVAILABLE, "the server ended an idle session")),
          Map.entry(
              "28000",
              new SqlError(
                  ACCESS_DENIED,
                  "the user cannot log in, or pg_hba.conf refuses this client, as for lack of TLS")),
          Map.entry("3D", SqlError.NO_DATABASE),
          Map.entry("3F", new SqlError(NOT_FOUND, "the connection has no schema for the ledger")),
          Map.entry("42501", SqlError.DENIED),
          Map.entry("42703", SqlError.ALTERED),
          Map.entry("42P01", SqlError.ALTERED),
          Map.entry("53", SqlError.FULL),
          Map.entry(
              "54000", new SqlError(INVALID_VALUE, "the row or its key is over a size limit")),
          Map.entry("55P03", SqlError.LOCKED),
          Map.entry(
              "57",
              new SqlError(
                  SERVER_UNAVAILABLE, "the server is starting, stopping or cancelled the work")),
          Map.entry("58", new SqlError(IO_ERROR, "the server cannot read or write its files")),
          Map.entry("P0001", new SqlError(CONSTRAINT_VIOLATION, "a trigger refused the row")));

  @Override
  public String name() {
    return "PostgreSQL";
  }

  @Override
  public Connection connect(Endpoint endpoint, Duration timeout) throws SQLException {
    String url = endpoint.url();
    Properties properties = endpoint.credentials();
    properties.setProperty("socketFactory", TrackingSocketFactory.class.getName());
    if (!endpoint.hasOption("loginTimeout")) {
      properties.setProperty("socketTimeout", Long.toString(timeout.toSeconds()));
    }
    properties.setProperty("stringtype", "unspecified");
    properties.setProperty("reWriteBatchedInserts", "true");
    properties.setProperty("logServerErrorDetail", "false");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("ApplicationName", "Beam CDC");
    if (org.postgresql.Driver.parseURL(url, properties) == null) {
      throw new ChangeException(
          INVALID_SETTING, "the URL is not of the form jdbc:postgresql://host:port/database");
    }
    return requireNonNull(new org.postgresql.Driver().connect(url, properties));
  }

  @Override
  public Optional<ServerSession> newSession() {
    return Optional.of(new ServerSession.Postgres());
  }

  @Override
  public void prepare(TargetConnection connection) throws SQLException {
    // A plan that was made while a table was still empty would go on reading all of it.
    connection.execute(
        "SET TIME ZONE 'UTC'; SET enable_seqscan = off; SET jit = off; SET IntervalStyle = postgres;"
            + " SET default_transaction_isolation = 'read committed'");
  }

  @Override
  public SqlError translate(SQLException error) {
    SQLException first = requireNonNullElse(error.getNextException(), error);
    String detail = "SQLSTATE " + first.getSQLState();
    ServerErrorMessage server =
        first instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    if (server != null) {
      detail += server.getColumn() == null ? "" : ", column '" + server.getColumn() + "'";
      detail += server.getConstraint() == null ? "" : ", constraint " + server.getConstraint();
      if (server.getDetail() != null
          && NAMES_DEPENDENTS.contains(server.getSQLState() + " " + server.getFile())) {
        detail += ", " + server.getDetail().replace("\n", ", ");
      }
    }
    return tlsError(first).orElseGet(() -> SqlError.of(first, ERRORS)).withDetail(detail);
  }

  /** The driver gives these the state of any failed connection, and translates their messages. */
  private static Optional<SqlError> tlsError(SQLException error) {
    if (error.getStackTrace().length == 0) {
      return Optional.empty();
    }
    StackTraceElement origin = error.getStackTrace()[0];
    if (origin.getClassName().equals(LibPQFactory.class.getName())) {
      return Optional.of(SqlError.TLS_FILE);
    }
    return switch (origin.getMethodName()) {
      case "verifyPeerName" -> Optional.of(SqlError.WRONG_HOST);
      case "enableSSL" ->
          Optional.of(SqlError.NO_TLS).filter(it -> "08004".equals(error.getSQLState()));
      default -> Optional.empty();
    };
  }

  @Override
  public String quote(String name) {
    if (name.getBytes(UTF_8).length > NAME_BYTES || name.isEmpty() || name.contains("\0")) {
      throw new ValueException(
          "the name '" + name + "' is past PostgreSQL's limit of 1 to 63 bytes without NUL");
    }
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  @Override
  public String fold(String name) {
    return name;
  }

  @Override
  public List<String> placeOf(TableId table) {
    return List.of(table.schemaName().isEmpty() ? "public" : table.schemaName(), table.tableName());
  }

  @Override
  public List<TargetColumn> describe(TargetConnection connection, List<String> place)
      throws SQLException {
    return connection.query(
        """
        SELECT a.attname,
          CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod)
            ELSE format_type(a.atttypid, a.atttypmod) END,
          EXISTS (SELECT FROM pg_index i
            WHERE i.indrelid = a.attrelid AND i.indisprimary AND a.attnum = ANY (i.indkey)),
          CASE WHEN a.attgenerated <> '' THEN 'EXPRESSION' WHEN a.attidentity = 'a' THEN 'IDENTITY'
            ELSE 'NONE' END, a.attnotnull
        FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
        WHERE a.attrelid = to_regclass(?) AND a.attnum > 0 AND NOT a.attisdropped
        ORDER BY a.attnum
        """,
        row ->
            column(row.getString(1), row.getString(2), row.getBoolean(3))
                .with(TargetColumn.Generation.valueOf(row.getString(4)), row.getBoolean(5)),
        quote(place));
  }

  @Override
  public TableConstraints constraints(
      TargetConnection connection,
      List<String> place,
      LedgerTable table,
      SinkSettings.ExistingTables existing)
      throws SQLException {
    return PostgresConstraints.read(connection, place, table, existing);
  }

  @Override
  public List<String> requiredColumns(TargetConnection connection, List<String> place)
      throws SQLException {
    return connection.query(
        """
        SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0
          AND attnotnull AND NOT atthasdef AND attidentity = '' AND NOT attisdropped
          AND (SELECT typdefault IS NULL FROM pg_type WHERE oid = atttypid)
        """,
        row -> row.getString(1),
        quote(place));
  }

  @Override
  public String allowNulls(TargetConnection connection, List<String> place, String column) {
    return "ALTER TABLE " + quote(place) + " ALTER " + quote(column) + " DROP NOT NULL";
  }

  @Override
  public String savedValue(TargetColumn column) {
    return quote(column.name()) + "::text";
  }

  @Override
  public String insertInto(String table, String columns) {
    return Dialect.super.insertInto(table, columns) + "OVERRIDING SYSTEM VALUE ";
  }

  @Override
  public List<List<String>> tables(TargetConnection connection) throws SQLException {
    return connection.query(
        """
        SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relkind IN ('r', 'p', 'v', 'f')
        """,
        row -> List.of(row.getString(1), row.getString(2)));
  }

  @Override
  public void dropPrimaryKey(
      TargetConnection connection, List<String> place, Map<TargetColumn, String> types)
      throws SQLException {
    String alter = "ALTER TABLE " + quote(place);
    String find =
        "SELECT conname FROM pg_constraint WHERE conrelid = to_regclass(?) AND contype = 'p'";
    for (String name : connection.query(find, row -> row.getString(1), quote(place))) {
      connection.execute(alter + " DROP CONSTRAINT " + quote(name));
    }
    for (Map.Entry<TargetColumn, String> column : types.entrySet()) {
      connection.execute(alter + " ALTER " + quote(column.getKey().name()) + " DROP NOT NULL");
      if (!column.getValue().equals(column.getKey().sqlType())) {
        retype(connection, quote(place), column.getKey(), DataType.STRING, column.getValue());
      }
    }
  }

  @Override
  public String rowDigest(List<TargetColumn> columns) {
    return columns.stream()
        .map(column -> quote(column.name()))
        .collect(joining(", ", "encode(sha256(convert_to(ROW(", ")::text, 'UTF8')), 'hex')"));
  }

  @Override
  public String dropTemporaryTable(String name) {
    return "DROP TABLE pg_temp." + name;
  }

  @Override
  public TargetColumn column(String name, String sqlType, boolean isKey) {
    return TargetColumn.of(name, sqlType, isKey, DatabaseTypes.POSTGRES);
  }

  @Override
  public void createTable(TargetConnection connection, List<String> place, String definitions)
      throws SQLException {
    if (place.size() > 1) {
      createSchema(connection, place.get(0));
    }
    try {
      connection.execute("CREATE TABLE " + quote(place) + " (" + definitions + ")");
    } catch (SQLException e) {
      throw place.size() > 1 ? retriedIfLostRace(e) : e;
    }
  }

  static void createSchema(TargetConnection connection, String name) throws SQLException {
    try {
      if (!hasSchema(connection, name)) {
        connection.execute("CREATE SCHEMA IF NOT EXISTS " + connection.dialect.quote(name));
      }
    } catch (SQLException e) {
      throw retriedIfLostRace(e);
    }
  }

  /** Workers race for a schema, and only a new transaction is sure to see the winner's. */
  private static SQLException retriedIfLostRace(SQLException error) {
    return LOST_SCHEMA_RACE.contains(String.valueOf(error.getSQLState()))
        ? new SQLException("another worker created the schema", SERIALIZATION_FAILURE, error)
        : error;
  }

  private static boolean hasSchema(TargetConnection connection, String name) throws SQLException {
    return !connection
        .query("SELECT FROM pg_namespace WHERE nspname = ?", row -> 1, name)
        .isEmpty();
  }

  @Override
  public String sqlType(DataType type, int keyColumns) {
    return PostgresTypes.sqlType(type, keyColumns);
  }

  @Override
  public NativeTypes nativeTypes(TargetConnection connection) {
    return new PostgresNativeTypes(connection);
  }

  @Override
  public String digestType() {
    return "bytea";
  }

  @Override
  public void retype(
      TargetConnection connection, String table, TargetColumn column, DataType from, String sqlType)
      throws SQLException {
    String name = quote(column.name());
    String value =
        from.kind() == Kind.NULL
            ? "NULL"
            : !sqlType.equals("text")
                ? name + "::" + sqlType
                : from.kind().isBinary()
                    ? "translate(encode(" + name + ", 'base64'), chr(10), '')"
                    : "to_json(" + name + ") #>> '{}'";
    PostgresViews.alterUnder(
        connection,
        table,
        column.name(),
        "ALTER TABLE %s ALTER %s DROP DEFAULT, ALTER %s TYPE %s USING %s"
            .formatted(table, name, name, sqlType, value));
  }

  @Override
  public void check(Object value, DataType type, TargetColumn column) {
    PostgresTypes.check(value, type, column);
  }

  @Override
  public long rowLimit() {
    return ROW_BYTES;
  }

  @Override
  public Object parameter(Object value, DataType type, TargetColumn column) {
    return PostgresTypes.parameter(value, type, column);
  }

  @Override
  public String literal(Object parameter) {
    String text =
        parameter instanceof byte[] bytes
            ? "\\x" + HexFormat.of().formatHex(bytes)
            : parameter.toString();
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  @Override
  public String sameText(String column) {
    return "concat(" + column + ") COLLATE \"C\" = ?";
  }

  @Override
  public void lockRows(TargetConnection connection, long table) throws SQLException {
    connection.forEach(
        "SELECT pg_advisory_xact_lock_shared(?::bigint # n) FROM generate_series(0, %s) n"
            .formatted(LOAD_LOCKS),
        row -> 1,
        table);
  }

  /**
   * As {@link #lockRows}, for a {@link FirstLoad}. That locks no entries, so it must keep out the
   * workers that make them, but not other loaders. They share all of some locks, and it takes one.
   */
  static void lockForLoad(TargetConnection connection, long table) throws SQLException {
    connection.forEach(
        "SELECT pg_advisory_xact_lock_shared(?), pg_advisory_xact_lock(?)",
        row -> 1,
        table,
        table ^ ThreadLocalRandom.current().nextInt(1, LOAD_LOCKS + 1));
  }

  @Override
  public void lockTable(TargetConnection connection, long table) throws SQLException {
    connection.forEach("SELECT pg_advisory_xact_lock(?)", row -> 1, table);
  }

  @Override
  public EntryStatements entryStatements(TargetConnection connection) {
    return new EntryStatements.WithArrays(connection);
  }

  @Override
  public void forgetStatements(TargetConnection connection) throws SQLException {
    connection.execute("DEALLOCATE ALL");
  }

  @Override
  public boolean hasIndex(TargetConnection connection, String table, String index)
      throws SQLException {
    // Not to_regclass alone, whose cache may not know yet what another worker has just created.
    String sql =
        """
        SELECT FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
        WHERE i.indrelid = to_regclass(?) AND c.relname = ?::name
        """;
    return !connection.query(sql, row -> 1, table, index).isEmpty();
  }

  /** A type without equality, such as json, is compared by its text. */
  @Override
  public String sameValue(TargetColumn column) {
    String name = quote(column.name());
    boolean asText =
        !column.sqlType().endsWith("[]")
            && (column.holdsText() || !PostgresTypes.hasEquality(column.sqlType()));
    return asText ? sameText(name) : name + " = ?";
  }

  @Override
  public String deleteSome(String table, String condition, long limit) {
    return "DELETE FROM %s WHERE (tableoid, ctid) IN (SELECT tableoid, ctid FROM %s WHERE %s LIMIT %s)"
        .formatted(table, table, condition, limit);
  }
}
