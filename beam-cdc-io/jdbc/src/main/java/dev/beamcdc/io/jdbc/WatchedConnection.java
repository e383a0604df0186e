package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.beamcdc.error.ErrorCode;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One JDBC connection, from its login to its close, whose calls a {@link Watchdog} can end. */
final class WatchedConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WatchedConnection.class);

  interface Call<T> {
    T on(Connection jdbc) throws SQLException;
  }

  interface Action {
    void on(Connection jdbc) throws SQLException;
  }

  private final Endpoint endpoint;
  private final Timeouts timeouts;
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final Watchdog watchdog = new Watchdog(this::disconnect);
  private volatile @Nullable Connection jdbc;

  WatchedConnection(Endpoint endpoint, Timeouts timeouts) {
    this.endpoint = endpoint;
    this.timeouts = timeouts;
  }

  /** Logs in. The driver limits how long that takes. */
  void open(@Nullable ServerSession session) throws SQLException {
    jdbc = watched(() -> TrackingSocketFactory.track(sockets::add, this::connect));
    if (session != null && !endpoint.hasOption("socketTimeout")) {
      run(connection -> connection.setNetworkTimeout(Runnable::run, 0));
      watchdog.limitSilence(timeouts, () -> probe(session));
    }
  }

  private Connection connect() throws SQLException {
    return endpoint.newDialect().connect(endpoint, timeouts.shortCall());
  }

  <T> T call(Call<T> call) throws SQLException {
    return watched(() -> call.on(requireNonNull(jdbc)));
  }

  void run(Action action) throws SQLException {
    call(
        connection -> {
          action.on(connection);
          return true;
        });
  }

  /** Runs the sink's own code in the middle of a call. That time is not the server's silence. */
  void unwatched(TargetConnection.Work<?> work) throws SQLException {
    watchdog.stopWaiting();
    try {
      work.run();
    } finally {
      watchdog.startWaiting();
    }
  }

  private <T> T watched(TargetConnection.Work<T> work) throws SQLException {
    watchdog.startWaiting();
    try {
      return work.run();
    } catch (SQLException e) {
      if (watchdog.hasTimedOut() || isTimeout(e)) {
        throw new TransactionException(SqlError.NO_ANSWER);
      }
      throw e;
    } finally {
      watchdog.stopWaiting();
    }
  }

  private static boolean isTimeout(SQLException error) {
    return Throwables.getCausalChain(error).stream()
        .anyMatch(SocketTimeoutException.class::isInstance);
  }

  /** Asks over a new connection whether the server is working on the call. */
  private boolean probe(ServerSession session) {
    try (Connection second = connect()) {
      second.setNetworkTimeout(Runnable::run, (int) timeouts.shortCall().toMillis());
      session.terminateAbandoned(second, Timeouts.IDLE_SESSION);
      boolean working = session.isWorking(second, timeouts.probeInterval());
      if (working) {
        LOG.info("{} is still working on a statement, or waiting for a lock", endpoint);
      }
      return working;
    } catch (SQLException e) {
      // A server that refuses the probe, as for too many connections, is alive and may be busy.
      return !isTimeout(e)
          && endpoint.newDialect().translate(e).code() != ErrorCode.SERVER_UNAVAILABLE;
    }
  }

  private void disconnect() {
    try {
      for (Socket socket : sockets) {
        socket.close();
      }
      // The URL may name a socket factory of its own.
      Connection connection = jdbc;
      if (sockets.isEmpty() && connection != null) {
        connection.abort(Runnable::run);
      }
    } catch (IOException | SQLException e) {
      LOG.debug("The connection was already lost");
    }
  }

  @Override
  public void close() {
    try (watchdog) {
      if (jdbc != null) {
        run(Connection::close);
      }
    } catch (SQLException | TransactionException e) {
      LOG.debug("The connection was already lost");
    }
  }
}
