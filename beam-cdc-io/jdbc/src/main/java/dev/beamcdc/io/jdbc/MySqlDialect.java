package dev.beamcdc.io.jdbc;

import static dev.beamcdc.error.ErrorCode.ACCESS_DENIED;
import static dev.beamcdc.error.ErrorCode.CONSTRAINT_VIOLATION;
import static dev.beamcdc.error.ErrorCode.INVALID_SETTING;
import static dev.beamcdc.error.ErrorCode.INVALID_VALUE;
import static dev.beamcdc.error.ErrorCode.REQUEST_REFUSED;
import static dev.beamcdc.error.ErrorCode.SERVER_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.io.jdbc.TargetColumn.TypeClass;
import dev.beamcdc.io.sql.DatabaseTypes;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueText;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, both through MariaDB's driver. */
final class MySqlDialect implements Dialect {
  private static final int NAME_CHARACTERS = 64;
  private static final int PACKET_MARGIN = 64 * 1024;
  private static final int LOCK_SECONDS = 86_400;
  private static final SqlError STOPPING =
      new SqlError(SERVER_UNAVAILABLE, "the server is stopping or is read-only");
  private static final Map<Integer, SqlError> ERRORS =
      Map.ofEntries(
          Map.entry(1021, SqlError.FULL),
          Map.entry(1040, SqlError.FULL),
          Map.entry(1044, SqlError.DENIED),
          Map.entry(
              1045,
              new SqlError(
                  ACCESS_DENIED, "the username or password is wrong, or the server requires TLS")),
          Map.entry(1046, new SqlError(INVALID_SETTING, "the URL must name a database")),
          Map.entry(1048, SqlError.NOT_NULL),
          Map.entry(1049, SqlError.NO_DATABASE),
          Map.entry(1054, SqlError.ALTERED),
          Map.entry(1062, SqlError.DUPLICATE),
          Map.entry(1114, SqlError.FULL),
          Map.entry(
              1118,
              new SqlError(
                  REQUEST_REFUSED, "the table has too many columns for the row size limit")),
          Map.entry(1142, SqlError.DENIED),
          Map.entry(1146, SqlError.ALTERED),
          Map.entry(1205, SqlError.LOCKED),
          Map.entry(1265, new SqlError(INVALID_VALUE, "a value would be cut short")),
          Map.entry(1290, STOPPING),
          Map.entry(1317, STOPPING),
          Map.entry(
              1364, new SqlError(REQUEST_REFUSED, "a column that the changes lack has no default")),
          Map.entry(
              1366,
              new SqlError(
                  INVALID_VALUE, "a value does not suit its column's type or character set")),
          Map.entry(1553, SqlError.IN_USE),
          Map.entry(1828, SqlError.IN_USE),
          Map.entry(1829, SqlError.IN_USE),
          Map.entry(1832, SqlError.IN_USE),
          Map.entry(1833, SqlError.IN_USE),
          Map.entry(1927, STOPPING),
          Map.entry(3780, SqlError.IN_USE),
          Map.entry(3159, new SqlError(ACCESS_DENIED, "the server requires TLS")),
          Map.entry(4031, new SqlError(SERVER_UNAVAILABLE, "the server ended an idle session")),
          Map.entry(3819, new SqlError(CONSTRAINT_VIOLATION, "a constraint forbids the row")));

  static {
    // The driver would log the server's errors, which quote values.
    System.getProperties().putIfAbsent("mariadb.logging.disable", "true");
  }

  private final MySqlConstraints constraints = new MySqlConstraints();
  private boolean isMariaDb;
  private long packetBytes;
  private String database = "";

  @Override
  public String name() {
    return "MySQL or MariaDB";
  }

  @Override
  public Connection connect(Endpoint endpoint, Duration timeout) throws SQLException {
    return MySqlLogin.connect(endpoint, timeout);
  }

  @Override
  public Optional<ServerSession> newSession() {
    return Optional.of(new ServerSession.MySql());
  }

  @Override
  public void prepare(TargetConnection connection) throws SQLException {
    connection.forEach(
        "SELECT VERSION(), @@max_allowed_packet, COALESCE(DATABASE(), '')",
        row -> {
          isMariaDb = row.getString(1).contains("MariaDB");
          packetBytes = row.getLong(2);
          database = row.getString(3);
          return packetBytes;
        });
    connection.execute(
        "SET time_zone = '+00:00', foreign_key_checks = 0, @beam_cdc = 1, sql_quote_show_create = 1,"
            + " sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'");
    connection.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
  }

  @Override
  public SqlError translate(SQLException error) {
    SQLException first = unwrapped(error);
    return MySqlLogin.translate(error)
        .or(() -> Optional.ofNullable(ERRORS.get(first.getErrorCode())))
        .orElseGet(() -> SqlError.of(first, Map.of()))
        .withDetail("error " + first.getErrorCode() + ", SQLSTATE " + first.getSQLState());
  }

  /** A batch's failure can be wrapped twice, in exceptions that have no SQLSTATE. */
  private static SQLException unwrapped(SQLException error) {
    if (!(error.getCause() instanceof SQLException cause)) {
      return error;
    }
    return cause instanceof BatchUpdateException ? unwrapped(cause) : cause;
  }

  @Override
  public String quote(String name) {
    if (name.length() > NAME_CHARACTERS
        || name.isEmpty()
        || name.endsWith(" ")
        || name.chars().anyMatch(c -> c == 0 || Character.isSurrogate((char) c))) {
      throw new ValueException(
          "the name '%s' is past MySQL's limit: 1 to 64 characters, no NUL or emoji, no space last"
              .formatted(name));
    }
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public List<TargetColumn> describe(TargetConnection connection, List<String> place)
      throws SQLException {
    return connection.query(
        """
        SELECT column_name, column_type, column_key = 'PRI', extra, is_nullable = 'NO'
        FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position
        """,
        row ->
            column(row.getString(1), row.getString(2), row.getBoolean(3))
                .with(generation(row.getString(4)), row.getBoolean(5)),
        place.get(0));
  }

  private static TargetColumn.Generation generation(@Nullable String extra) {
    String words = Strings.nullToEmpty(extra).toUpperCase(Locale.ROOT);
    if (words.contains("VIRTUAL GENERATED") || words.contains("STORED GENERATED")) {
      return TargetColumn.Generation.EXPRESSION;
    }
    return words.contains("ON UPDATE")
        ? TargetColumn.Generation.ON_UPDATE
        : TargetColumn.Generation.NONE;
  }

  @Override
  public TableConstraints constraints(
      TargetConnection connection,
      List<String> place,
      LedgerTable table,
      SinkSettings.ExistingTables existing)
      throws SQLException {
    return constraints.read(connection, place, table, existing);
  }

  @Override
  public List<String> requiredColumns(TargetConnection connection, List<String> place)
      throws SQLException {
    return connection.query(
        """
        SELECT column_name FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = ? AND is_nullable = 'NO'
          AND column_default IS NULL AND extra = '' AND data_type <> 'enum'
        """,
        row -> row.getString(1),
        place.get(0));
  }

  @Override
  public String allowNulls(TargetConnection connection, List<String> place, String column)
      throws SQLException {
    return MySqlColumnDefinition.read(connection, quote(place), quote(column))
        .nullable()
        .modify(quote(place));
  }

  @Override
  public String savedValue(TargetColumn column) {
    SqlType type = SqlType.parse(column.sqlType().replaceFirst("(?s)\\(.*", ""));
    boolean isBytes =
        DatabaseTypes.isGeometry(type) || type.name().matches("bit|vector|.*binary|.*blob");
    return "CAST(" + exactValue(column) + (isBytes ? " AS BINARY)" : " AS CHAR)");
  }

  /** As text, a float would keep six digits. */
  private String exactValue(TargetColumn column) {
    return quote(column.name()) + (column.typeClass() == TypeClass.FLOAT ? " + 0e0" : "");
  }

  @Override
  public List<List<String>> tables(TargetConnection connection) throws SQLException {
    return connection.query(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE()",
        row -> List.of(row.getString(1)));
  }

  @Override
  public void dropPrimaryKey(
      TargetConnection connection, List<String> place, Map<TargetColumn, String> types)
      throws SQLException {
    List<String> actions = new ArrayList<>();
    if (hasIndex(connection, place.get(0), "PRIMARY")) {
      actions.add("DROP PRIMARY KEY");
    }
    types.forEach((column, type) -> actions.add("MODIFY " + quote(column.name()) + " " + type));
    if (!actions.isEmpty()) {
      connection.execute("ALTER TABLE " + quote(place) + " " + String.join(", ", actions));
    }
  }

  @Override
  public String rowDigest(List<TargetColumn> columns) {
    return columns.stream()
        .map(this::exactValue)
        .map(value -> "IFNULL(SHA2(" + value + ", 256), '-')")
        .collect(joining(", ", "CAST(SHA2(CONCAT(", "), 256) AS BINARY)"));
  }

  @Override
  public String rowDigestType() {
    return "varbinary(64)";
  }

  @Override
  public String dropTemporaryTable(String name) {
    return "DROP TEMPORARY TABLE " + name;
  }

  @Override
  public TargetColumn column(String name, String sqlType, boolean isKey) {
    return MySqlTypes.column(name, sqlType, isKey);
  }

  @Override
  public void createTable(TargetConnection connection, List<String> place, String definitions)
      throws SQLException {
    connection.execute(
        "CREATE TABLE %s (%s) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARSET = utf8mb4 COLLATE = %s"
            .formatted(quote(place), definitions, exactCollation()));
  }

  private String exactCollation() {
    return isMariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
  }

  @Override
  public String sqlType(DataType type, int keyColumns) {
    return MySqlTypes.sqlType(type, keyColumns);
  }

  @Override
  public NativeTypes nativeTypes(TargetConnection connection) {
    return new MySqlNativeTypes(connection, isMariaDb, exactCollation());
  }

  @Override
  public String digestType() {
    return "varbinary(24)";
  }

  @Override
  public void retype(
      TargetConnection connection, String table, TargetColumn column, DataType from, String sqlType)
      throws SQLException {
    String modify = "ALTER TABLE " + table + " MODIFY " + quote(column.name()) + " ";
    String nulls = column.isKey() ? " NOT NULL" : "";
    if (from.kind() == Kind.FLOAT) {
      // As text it would keep six digits.
      connection.execute(modify + "double" + nulls);
    }
    connection.execute(modify + sqlType + nulls);
  }

  @Override
  public void check(Object value, DataType type, TargetColumn column) {
    MySqlTypes.check(value, type, column);
  }

  @Override
  public long rowLimit() {
    return packetBytes - PACKET_MARGIN;
  }

  @Override
  public Object parameter(Object value, DataType type, TargetColumn column) {
    return MySqlTypes.parameter(value, type, column);
  }

  @Override
  public String literal(Object parameter) {
    if (parameter instanceof Number) {
      return ValueText.of(parameter);
    }
    return parameter instanceof byte[] bytes
        ? "(X'" + HexFormat.of().formatHex(bytes) + "')"
        : "(CONVERT(" + literal(parameter.toString().getBytes(UTF_8)) + " USING utf8mb4))";
  }

  @Override
  public String sameText(String column) {
    return "CONVERT(" + column + " USING utf8mb4) COLLATE " + exactCollation() + " = ?";
  }

  /** Text is not equal to the JSON that it spells. */
  @Override
  public String sameValue(TargetColumn column) {
    return column.sqlType().equals("json")
        ? sameText(quote(column.name()))
        : Dialect.super.sameValue(column);
  }

  @Override
  public void lockRows(TargetConnection connection, long table) throws SQLException {
    connection.forEach(
        "SELECT 1 FROM " + Ledger.TABLES + " WHERE table_id = ? LOCK IN SHARE MODE",
        row -> 1,
        table);
  }

  /** DDL frees the locks of rows, so this one belongs to the connection. */
  @Override
  public void lockTable(TargetConnection connection, long table) throws SQLException {
    String lock = "SELECT GET_LOCK(?, " + LOCK_SECONDS + ")";
    if (!connection.query(lock, row -> row.getInt(1), lockName(table)).contains(1)) {
      throw new TransactionException(SqlError.LOCKED);
    }
  }

  @Override
  public void unlockTable(TargetConnection connection, long table) throws SQLException {
    connection.commit();
    connection.forEach("SELECT RELEASE_LOCK(?)", row -> 1, lockName(table));
  }

  /** A digest, since a lock's name is short. MySQL 9.6 and later cannot compute it. */
  @SuppressWarnings("deprecation") // Running jobs of every release must agree on the name.
  private String lockName(long table) {
    return Hashing.md5().hashString(database + "." + table, UTF_8).toString();
  }

  @Override
  public boolean assignsInTurn() {
    return true;
  }

  @Override
  public boolean hasTransactionalDdl() {
    return false;
  }

  @Override
  public boolean hasIndex(TargetConnection connection, String table, String index)
      throws SQLException {
    String sql =
        """
        SELECT 1 FROM information_schema.statistics
        WHERE table_schema = DATABASE() AND table_name = ? AND index_name = ?
        """;
    return !connection.query(sql, row -> 1, table, index).isEmpty();
  }

  @Override
  public boolean hasPartialIndexes() {
    return false;
  }

  @Override
  public String deleteSome(String table, String condition, long limit) {
    return "DELETE FROM " + table + " WHERE " + condition + " LIMIT " + limit;
  }
}
