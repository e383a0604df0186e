package dev.beamcdc.io.debezium.postgres;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.CatalogConnection;
import dev.beamcdc.io.debezium.database.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** A connection whose settings depend on neither the role, the database nor the server. */
final class PostgresConnection implements AutoCloseable {
  static final String APPLICATION_NAME = "Beam CDC";

  /** The first with {@code publish_via_partition_root}. */
  private static final int OLDEST_VERSION = 13;

  /** How much of a result that is no longer wanted is read, before the connection is given up. */
  private static final int MOST_DRAINED_BYTES = 4 << 20;

  /** The statement timeout only cleans up after a client that has given up. */
  private static final String SETTINGS =
      """
      SET statement_timeout = '60s'; SET lock_timeout = 0;
      SET idle_in_transaction_session_timeout = 0; SET tcp_keepalives_idle = 60;
      SET default_transaction_isolation = 'read committed'; SET default_transaction_read_only = off;
      SET synchronous_commit = local; SET row_security = off; SET jit = off;
      SET search_path = pg_catalog; SET standard_conforming_strings = on; SET array_nulls = on;
      SET quote_all_identifiers = off; SET client_min_messages = error; SET xmloption = content;
      SET DateStyle = 'ISO, YMD'; SET IntervalStyle = postgres; SET TimeZone = 'UTC';
      SET extra_float_digits = 3; SET bytea_output = hex;
      """;

  interface Work<T> {
    T run() throws SQLException;
  }

  /** Takes a message of COPY's output, which has one row, and returns whether it wants another. */
  interface CopyListener {
    boolean take(byte[] message);
  }

  final CatalogConnection sql;
  final DriverSocket socket;
  final int version;

  /** The digits after the point in the database's own locale, which say what a stored sum means. */
  final int moneyScale;

  private PostgresConnection(CatalogConnection sql, CaptureSettings settings) throws SQLException {
    this.sql = sql;
    this.socket = new DriverSocket(sql.connection());
    this.version = sql.connection().getMetaData().getDatabaseMajorVersion();
    if (version < OLDEST_VERSION) {
      CaptureException.refuse(
          settings, List.of(new Problem("the server is older than PostgreSQL 13", "")));
    }
    sql.execute(
        (version >= 17 ? "SET transaction_timeout = 0;" : "")
            + (version >= 14 ? "SET idle_session_timeout = 0;" : "")
            + SETTINGS);
    this.moneyScale = Integer.parseInt(sql.text("SELECT scale(0::money::numeric)"));
    sql.execute("SET lc_monetary = 'C'");
  }

  static PostgresConnection open(CaptureSettings settings) throws SQLException {
    return open(settings, false);
  }

  static PostgresConnection openForReplication(CaptureSettings settings) throws SQLException {
    return open(settings, true);
  }

  private static PostgresConnection open(CaptureSettings settings, boolean replication)
      throws SQLException {
    Connection connection =
        new Driver().connect("jdbc:postgresql://", driverProperties(settings, replication));
    if (connection == null) {
      throw new CaptureException(
          ErrorCode.INVALID_SETTING, settings + ": the driver does not take this host and port");
    }
    var sql = new CatalogConnection(connection);
    try {
      return new PostgresConnection(sql, settings);
    } catch (SQLException | RuntimeException | LinkageError e) {
      sql.close();
      throw e;
    }
  }

  private static Properties driverProperties(CaptureSettings settings, boolean replication) {
    var properties = new Properties();
    properties.put("ApplicationName", APPLICATION_NAME);
    properties.put("tcpKeepAlive", "true");
    properties.putAll(settings.driverProperties());
    properties.put("PGHOST", settings.get(CaptureSettings.HOSTNAME));
    properties.put("PGPORT", settings.get(CaptureSettings.PORT));
    properties.put("PGDBNAME", settings.tables().database());
    properties.put("user", settings.get(CaptureSettings.USER));
    properties.put("password", settings.get(CaptureSettings.PASSWORD));
    for (String key : List.of("connectTimeout", "loginTimeout", "socketTimeout")) {
      long longest = CaptureSettings.NETWORK_TIMEOUT.toSeconds();
      Long asked = Longs.tryParse(properties.getProperty(key, ""));
      properties.put(key, "" + (asked == null || asked <= 0 ? longest : Math.min(asked, longest)));
    }
    properties.put("assumeMinServerVersion", "13");
    properties.put("preferQueryMode", replication ? "simple" : "extended");
    properties.put("logServerErrorDetail", "false");
    properties.put("binaryTransfer", "false");
    List.of(
            "replication",
            "readOnly",
            "autosave",
            "allowEncodingChanges",
            "service",
            "queryTimeout")
        .forEach(properties::remove);
    if (replication) {
      properties.put("replication", "database");
    }
    return properties;
  }

  PGConnection driver() throws SQLException {
    return sql.connection().unwrap(PGConnection.class);
  }

  boolean isClosed() throws SQLException {
    return sql.connection().isClosed();
  }

  /** Runs the work in one view of the database, which begins with its first query. */
  <T> T reading(Work<T> work) throws SQLException {
    return between("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY", work, "ROLLBACK");
  }

  /** Runs the work between two commands. The second is also sent if the work fails. */
  <T> T between(String start, Work<T> work, String end) throws SQLException {
    sql.execute(start);
    T result;
    try {
      result = work.run();
    } catch (SQLException | RuntimeException e) {
      try {
        sql.execute(end);
      } catch (SQLException broken) {
        close();
      }
      throw e;
    }
    if (!isClosed()) {
      sql.execute(end);
    }
    return result;
  }

  /** Until the transaction ends, waiting for a lock fails with the state 55P03 after a moment. */
  void limitLockWaits() throws SQLException {
    sql.execute("SET LOCAL lock_timeout = '200ms'");
  }

  /** Streams a query's rows as lines of text. */
  void copy(String query, CopyListener listener) throws SQLException {
    copyOut("COPY (" + query + ") TO STDOUT", listener);
  }

  void copyBinary(String query, CopyListener listener) throws SQLException {
    copyOut("COPY (" + query + ") TO STDOUT (FORMAT binary)", listener);
  }

  /**
   * If the listener throws, or stops long before the last row, the connection is closed, since the
   * protocol has no other sure way to end a result.
   */
  private void copyOut(String command, CopyListener listener) throws SQLException {
    CopyOut copy = driver().getCopyAPI().copyOut(command);
    try {
      byte[] message = socket.read(copy);
      while (message != null && listener.take(message)) {
        message = socket.read(copy);
      }
      for (long drained = 0; message != null && drained < MOST_DRAINED_BYTES; ) {
        message = socket.read(copy);
        drained += message == null ? 0 : message.length;
      }
    } finally {
      if (copy.isActive()) {
        close();
      }
    }
  }

  /** Whether the server can choose the job as its synchronous standby. */
  boolean takesAnyStandby() throws SQLException {
    return sql.text("SHOW synchronous_standby_names").contains("*");
  }

  /** Reads an LSN as a number. */
  long lsn(String expression) throws SQLException {
    return Long.parseLong(sql.text("SELECT " + expression + " - '0/0'"));
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String stateOf(SQLException failure) {
    return requireNonNullElse(failure.getSQLState(), "");
  }

  @Override
  public void close() {
    sql.close();
  }
}
