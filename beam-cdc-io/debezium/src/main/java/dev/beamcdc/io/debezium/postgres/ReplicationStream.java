package dev.beamcdc.io.debezium.postgres;

import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyDual;
import org.postgresql.replication.LogSequenceNumber;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The two-way stream of a slot. The driver's own class for it hides the server's keepalives, which
 * are the only sign that an idle server is not frozen.
 */
final class ReplicationStream implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReplicationStream.class);
  private static final long STATUS_NANOS = Duration.ofMillis(500).toNanos();
  private static final long GATHER_NANOS = Duration.ofMillis(1).toNanos();
  private static final int STATUS_BYTES = 34;
  private static final int COMMAND_COMPLETE = 'C';
  private static final String UNDEFINED_OBJECT = "42704";
  private static final long PROBE_SECONDS = 5;

  /** A sender that has nothing to do, or cannot reach the job, waits in one of these ways. */
  private static final String IS_BUSY =
      """
      EXISTS (SELECT FROM pg_stat_activity WHERE pid = ? AND backend_type = 'walsender'
        AND coalesce(wait_event_type, '') NOT IN ('Client', 'Activity'))
      """;

  final String timeline;
  final long start;
  final int moneyScale;
  final Duration timeout;

  private final PostgresConnection connection;
  private final CaptureSettings settings;
  private final CopyDual copy;

  /** Whether the last read found a message. */
  private boolean flows;

  private long confirmed;
  private long heardAt = System.nanoTime();
  private long statusAt = heardAt - STATUS_NANOS;

  /** Takes over the connection. The server skips the transactions that commit before the start. */
  ReplicationStream(PostgresConnection connection, CaptureSettings settings, long start)
      throws SQLException {
    this.connection = connection;
    this.settings = settings;
    this.start = start;
    this.moneyScale = connection.moneyScale;
    this.timeline = ReplicationSlot.timeline(connection);
    this.timeout = Duration.ofMillis(connection.sql.connection().getNetworkTimeout());
    // A server that is busy decoding answers after half of its own timeout.
    connection.sql.execute(
        "SET wal_sender_timeout = " + timeout.toMillis() * 3 / 2 + "; SET statement_timeout = 0");
    this.copy =
        connection
            .driver()
            .getCopyAPI()
            .copyDual(
                "START_REPLICATION SLOT %s LOGICAL %s (proto_version '1', publication_names %s)"
                    .formatted(
                        PostgresConnection.quote(settings.get(CaptureSettings.SLOT)),
                        LogSequenceNumber.valueOf(start).asString(),
                        PostgresConnection.literal(
                            PostgresConnection.quote(Publication.nameOf(settings)))));
  }

  /** The next message, or null if none comes within about so many milliseconds. */
  byte @Nullable [] read(int waitMillis) throws SQLException {
    byte[] message;
    try {
      message = connection.socket.hasBytes() ? copy.readFromCopy(false) : null;
      if (message == null && copy.isActive()) {
        message = await(waitMillis);
      }
    } catch (SQLException e) {
      if (PostgresConnection.stateOf(e).equals(UNDEFINED_OBJECT)) {
        throw CaptureException.cannotResume(
            settings,
            "the slot has changes from when the publication %s did not exist"
                .formatted(Publication.nameOf(settings)));
      }
      throw e;
    }
    if (message != null) {
      flows = true;
    } else if (!copy.isActive()) {
      throw ended();
    } else if (flows) {
      flows = false;
      heardAt = System.nanoTime();
    } else if (System.nanoTime() - heardAt > timeout.toNanos()) {
      if (!senderIsBusy()) {
        throw new SQLException(
            new SocketTimeoutException("the server has stopped sending its log"));
      }
      LOG.warn("The log of {} is held up, since the server is busy decoding it.", settings);
      heardAt = System.nanoTime();
    }
    return message;
  }

  /**
   * The server sends each change by itself. Waking up for each would cost about as much as parsing
   * it, so while they flow, a reader that has caught up lets some gather.
   */
  private byte @Nullable [] await(int millis) throws SQLException {
    if (flows && !connection.socket.isEncrypted()) {
      LockSupport.parkNanos(GATHER_NANOS);
    }
    int type = connection.socket.awaitMessage(millis);
    if (type == COMMAND_COMPLETE) {
      throw ended();
    }
    return type == DriverSocket.NO_MESSAGE ? null : copy.readFromCopy(false);
  }

  private static SQLException ended() {
    return new SQLException("the server has ended the stream of changes", "08006");
  }

  /**
   * A sender is silent while it waits for a catalog's lock, and before version 16 while it skips a
   * large table's rewrite. A new one would only start that work again.
   */
  private boolean senderIsBusy() {
    String seconds = "" + Math.min(PROBE_SECONDS, timeout.toSeconds());
    try (PostgresConnection probe =
        PostgresConnection.open(
            settings.with("driver.loginTimeout", seconds).with("driver.socketTimeout", seconds))) {
      return probe.sql.isTrue(IS_BUSY, connection.driver().getBackendPID());
    } catch (SQLException e) {
      return false;
    }
  }

  void keepAlive() throws SQLException {
    if (System.nanoTime() - statusAt >= STATUS_NANOS) {
      sendStatus();
    }
  }

  void confirm(long lsn) throws SQLException {
    if (lsn > confirmed) {
      confirmed = lsn;
      sendStatus();
    }
  }

  /** It gives one LSN as written, flushed and applied, and asks for an answer. */
  private void sendStatus() throws SQLException {
    ByteBuffer status = ByteBuffer.allocate(STATUS_BYTES).put((byte) 'r');
    status.putLong(confirmed).putLong(confirmed).putLong(confirmed);
    status.putLong((System.currentTimeMillis() - PgOutput.EPOCH_MILLIS) * 1000).put((byte) 1);
    if (!copy.isActive()) {
      throw ended();
    }
    copy.writeToCopy(status.array(), 0, STATUS_BYTES);
    copy.flushCopy();
    statusAt = System.nanoTime();
  }

  @Override
  public void close() {
    connection.close();
  }
}
