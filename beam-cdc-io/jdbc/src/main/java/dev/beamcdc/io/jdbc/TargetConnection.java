package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.error.Backoff;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.error.ErrorKind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, made when it is needed, and transactions that are retried through an outage. */
final class TargetConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TargetConnection.class);
  private static final int QUIET_RETRIES = 5;
  private static final int FETCH_ROWS = 4096;
  private static final Backoff BACKOFF =
      Backoff.exponential(Duration.ofMillis(20), Duration.ofSeconds(5)).withJitter(0.5, 1.5);

  interface Work<T> {
    T run() throws SQLException;
  }

  interface Action {
    void run() throws SQLException;
  }

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  final Dialect dialect;

  private final Endpoint endpoint;
  private final Timeouts timeouts;
  private @Nullable WatchedConnection connection;

  /** That of the latest connection that was set up, which may have been lost since. */
  private @Nullable ServerSession session;

  /** Whether the next statement starts a transaction. */
  private boolean betweenTransactions;

  TargetConnection(Endpoint endpoint, Duration retryTimeout) {
    this.endpoint = endpoint;
    this.dialect = endpoint.newDialect();
    this.timeouts = new Timeouts(retryTimeout);
  }

  /**
   * Runs the work and commits it. The work may run again, even after a commit whose answer was
   * lost.
   *
   * @throws TransactionException if the database refuses it, or is out for longer than the retry
   *     timeout
   */
  <T> T transact(Work<T> work) {
    long deadline = 0;
    for (int attempts = 1; ; attempts++) {
      try {
        return attempt(work);
      } catch (TransactionException e) {
        if (!e.code().isTransient()) {
          throw e;
        }
        if (attempts == 1) {
          // A wait for a lock is no outage, so the clock starts only now. But silence is one.
          Duration spent =
              e.code() == ErrorCode.SERVER_TIMEOUT ? timeouts.silence() : Duration.ZERO;
          deadline = System.nanoTime() + timeouts.retry().minus(spent).toNanos();
        } else if (System.nanoTime() - deadline >= 0) {
          throw e;
        }
        if (attempts > QUIET_RETRIES || e.code() == ErrorCode.SERVER_TIMEOUT) {
          LOG.warn("{}: {}; trying again", endpoint, e.getMessage());
        }
        pause(BACKOFF.pauseAfter(attempts));
      }
    }
  }

  private void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new OutageException(ErrorCode.INTERRUPTED, "interrupted while waiting for " + endpoint);
    }
  }

  /** As {@link #transact}, but it tries only once. */
  <T> T attempt(Work<T> work) {
    try {
      if (connection == null) {
        connect();
      }
      T result = work.run();
      commit();
      return result;
    } catch (SQLException e) {
      SqlError error = dialect.translate(e);
      abandon(error.code().kind() == ErrorKind.DATA);
      throw new TransactionException(error);
    } catch (RuntimeException e) {
      abandon(e instanceof TransactionException ended && ended.code() != ErrorCode.SERVER_TIMEOUT);
      throw e;
    }
  }

  private void connect() throws SQLException {
    ServerSession next = dialect.newSession().orElse(null);
    WatchedConnection opened = new WatchedConnection(endpoint, timeouts);
    connection = opened;
    betweenTransactions = false;
    opened.open(next);
    dialect.prepare(this);
    terminateLostSessions(next);
    if (next != null) {
      opened.run(jdbc -> next.setUp(jdbc, Timeouts.IDLE_SESSION));
    }
    session = next;
    opened.run(jdbc -> jdbc.setAutoCommit(false));
    betweenTransactions = true;
  }

  /** The server may not know that the last connection is gone, and still hold its locks. */
  private void terminateLostSessions(@Nullable ServerSession next) throws SQLException {
    try {
      if (session != null) {
        connection().run(session::terminate);
      }
      if (next != null) {
        connection().run(jdbc -> next.terminateAbandoned(jdbc, Timeouts.IDLE_SESSION));
      }
    } catch (SQLException e) {
      if (dialect.translate(e).code().isTransient()) {
        throw e;
      }
      LOG.debug("The lost session has just ended, or this user may not end it");
    }
  }

  private void abandon(boolean keepsConnection) {
    try {
      if (keepsConnection && connection != null) {
        connection.run(Connection::rollback);
        betweenTransactions = true;
        return;
      }
    } catch (SQLException | TransactionException e) {
      LOG.debug("The rollback failed, so the connection is closed");
    }
    close();
  }

  /** Commits in the midst of some work. */
  void commit() throws SQLException {
    connection().run(Connection::commit);
    betweenTransactions = true;
  }

  /**
   * Runs a part of the transaction. If the database refuses it, it is undone and the transaction
   * goes on.
   *
   * @return the refusal
   */
  Optional<SqlError> tryTo(Action action) throws SQLException {
    execute("SAVEPOINT beam_cdc");
    Optional<SqlError> refusal = refusalOf(action);
    if (refusal.isPresent()) {
      execute("ROLLBACK TO SAVEPOINT beam_cdc");
    }
    execute("RELEASE SAVEPOINT beam_cdc");
    return refusal;
  }

  /** As {@link #tryTo}, for DDL, which may commit. */
  Optional<SqlError> tryToAlter(Action action) throws SQLException {
    return dialect.hasTransactionalDdl() ? tryTo(action) : refusalOf(action);
  }

  private Optional<SqlError> refusalOf(Action action) throws SQLException {
    try {
      action.run();
      return Optional.empty();
    } catch (SQLException e) {
      SqlError error = dialect.translate(e);
      if (error.code().isTransient()) {
        throw e;
      }
      return Optional.of(error);
    }
  }

  /** Runs a statement that has no parameters. */
  void execute(String sql) throws SQLException {
    inTransaction()
        .run(
            jdbc -> {
              try (Statement statement = jdbc.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
              }
            });
  }

  /** For what only one driver offers. */
  void run(WatchedConnection.Action action) throws SQLException {
    inTransaction().run(action);
  }

  /** Returns how many rows the statement met. */
  int update(String sql, @Nullable Object... parameters) throws SQLException {
    return withStatement(
        sql,
        statement -> {
          bind(statement, parameters);
          return statement.executeUpdate();
        });
  }

  /** Runs a statement once for each set of parameters, and gives the rows that each one met. */
  int[] batch(String sql, List<@Nullable Object[]> parameterSets) throws SQLException {
    if (parameterSets.isEmpty()) {
      return new int[0];
    }
    return withStatement(
        sql,
        statement -> {
          for (@Nullable Object[] parameters : parameterSets) {
            bind(statement, parameters);
            statement.addBatch();
          }
          return statement.executeBatch();
        });
  }

  <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters)
      throws SQLException {
    List<T> rows = new ArrayList<>();
    forEach(sql, row -> rows.add(reader.read(row)), parameters);
    return rows;
  }

  /** Reads a result of any size. */
  void forEach(String sql, RowReader<?> reader, @Nullable Object... parameters)
      throws SQLException {
    read(sql, FETCH_ROWS, reader, parameters);
  }

  /** Reads rows of any size. It fetches one at a time, until the reader sets the fetch size. */
  void stream(String sql, RowReader<?> reader) throws SQLException {
    read(sql, 1, reader);
  }

  private void read(String sql, int fetchRows, RowReader<?> reader, @Nullable Object... parameters)
      throws SQLException {
    withStatement(
        sql,
        statement -> {
          bind(statement, parameters);
          statement.setFetchSize(fetchRows);
          try (ResultSet result = statement.executeQuery()) {
            while (result.next()) {
              connection().unwatched(() -> reader.read(result));
            }
          }
          return true;
        });
  }

  private interface StatementUse<T> {
    T apply(PreparedStatement statement) throws SQLException;
  }

  private <T> T withStatement(String sql, StatementUse<T> use) throws SQLException {
    return inTransaction()
        .call(
            jdbc -> {
              try (PreparedStatement statement = jdbc.prepareStatement(sql)) {
                return use.apply(statement);
              }
            });
  }

  private WatchedConnection inTransaction() throws SQLException {
    if (betweenTransactions && session != null) {
      connection().run(session::begin);
    }
    betweenTransactions = false;
    return connection();
  }

  private static void bind(PreparedStatement statement, @Nullable Object[] parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i] instanceof String text) {
        statement.setString(i + 1, text);
      } else {
        statement.setObject(i + 1, parameters[i]);
      }
    }
  }

  private WatchedConnection connection() {
    return requireNonNull(connection);
  }

  /** Rolls back and frees every lock. The next transaction connects again. */
  @Override
  public void close() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }
}
