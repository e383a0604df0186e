package dev.beamcdc.io.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The server's end of one connection, as a second connection sees it. It is found by a lock with a
 * random name that it holds, since after a failover or behind a pooler its id may be another
 * client's.
 */
sealed interface ServerSession {
  /** Runs once, on the session's own connection. Limits that the user has set are kept. */
  void setUp(Connection own, Duration idleLimit) throws SQLException;

  /** Runs at the start of each transaction. */
  default void begin(Connection own) throws SQLException {}

  /** Whether the server is running a statement of the session, or has just finished one. */
  boolean isWorking(Connection other, Duration recently) throws SQLException;

  /** Ends the sessions of any worker that has gone silent where the server's own limit is blind. */
  default void terminateAbandoned(Connection any, Duration idleLimit) throws SQLException {}

  /** Ends the session and frees its locks, if it is still there. */
  void terminate(Connection other) throws SQLException;

  /** The first value of the first row, or 0. */
  private static long query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return result.next() ? result.getLong(1) : 0;
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The lock lasts for one transaction, since a pooler may run the next in another process. */
  final class Postgres implements ServerSession {
    private final int high = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
    private final int low = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Override
    public void setUp(Connection own, Duration idleLimit) throws SQLException {
      execute(
          own,
          "SELECT set_config(name, '"
              + idleLimit.toSeconds()
              + "s', false) FROM pg_settings WHERE source = 'default'"
              + " AND name IN ('idle_in_transaction_session_timeout', 'tcp_keepalives_idle')");
    }

    @Override
    public void begin(Connection own) throws SQLException {
      execute(own, "SELECT pg_advisory_xact_lock(" + high + ", " + low + ")");
    }

    @Override
    public boolean isWorking(Connection other, Duration recently) throws SQLException {
      String working =
          " AND (wait_event_type IS DISTINCT FROM 'Client' OR state_change > now() - interval '"
              + recently.toMillis()
              + " ms')";
      return query(other, "SELECT 1" + fromSession() + working) == 1;
    }

    @Override
    public void terminate(Connection other) throws SQLException {
      execute(other, "SELECT pg_terminate_backend(pid)" + fromSession());
    }

    /** A session that waits for the rest of a COPY or a batch does not count as idle. */
    @Override
    public void terminateAbandoned(Connection any, Duration idleLimit) throws SQLException {
      execute(
          any,
          """
          SELECT pg_terminate_backend(pid) FROM pg_stat_activity,
            (SELECT CASE WHEN source = 'default' THEN %s ELSE setting::int END AS millis
              FROM pg_settings WHERE name = 'idle_in_transaction_session_timeout') idle
          WHERE state = 'active' AND wait_event = 'ClientRead' AND millis > 0
            AND state_change < now() - millis * interval '1 ms'
            AND usename = current_user AND datname = current_database()
            AND application_name = current_setting('application_name')
            AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2)
          """
              .formatted(idleLimit.toMillis()));
    }

    private String fromSession() {
      return " FROM pg_locks JOIN pg_stat_activity USING (pid)"
          + " WHERE locktype = 'advisory' AND objsubid = 2"
          + (" AND classid = " + high + " AND objid = " + low);
    }
  }

  /** MySQL and MariaDB. */
  final class MySql implements ServerSession {
    private final String lock =
        "'beam_cdc_" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "'";

    @Override
    public void setUp(Connection own, Duration idleLimit) throws SQLException {
      execute(own, "DO GET_LOCK(" + lock + ", 0)");
      if (query(own, "SELECT @@session.wait_timeout = @@global.wait_timeout") == 1) {
        long seconds = Math.min(query(own, "SELECT @@wait_timeout"), idleLimit.toSeconds());
        execute(own, "SET wait_timeout = " + seconds);
      }
    }

    @Override
    public boolean isWorking(Connection other, Duration recently) throws SQLException {
      String sql =
          "SELECT 1 FROM information_schema.processlist WHERE id = "
              + id(other)
              + (" AND (command <> 'Sleep' OR time <= " + recently.toSeconds() + ")");
      return query(other, sql) == 1;
    }

    @Override
    public void terminate(Connection other) throws SQLException {
      long id = id(other);
      if (id != 0) {
        execute(other, "KILL " + id);
      }
    }

    private long id(Connection other) throws SQLException {
      return query(other, "SELECT IS_USED_LOCK(" + lock + ")");
    }
  }
}
