package dev.beamcdc.io.debezium.postgres;

import java.io.IOException;
import java.lang.reflect.Field;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

/**
 * The driver's stream of a connection, which its API does not give out. Only here can a reader wait
 * for a while: a read of the driver's that times out ends the COPY, and one that does not block
 * looks under TLS only once a second.
 */
final class DriverSocket {
  static final int NO_MESSAGE = -1;

  private static final int COPY_DATA = 'd';

  private final PGStream stream;

  DriverSocket(Connection connection) throws SQLException {
    try {
      Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
      field.setAccessible(true);
      stream = (PGStream) field.get(connection.unwrap(BaseConnection.class).getQueryExecutor());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of PostgreSQL's JDBC driver is not supported", e);
    }
    stream.setMinStreamAvailableCheckDelay(Integer.MAX_VALUE);
  }

  /** If so, the driver sees only the bytes that it has decrypted, and more may be waiting. */
  boolean isEncrypted() {
    return stream.getSocket() instanceof SSLSocket || stream.isGssEncrypted();
  }

  /** The type of the next message, which is left for the driver to read. */
  int awaitMessage(int millis) throws SQLException {
    try {
      int usual = stream.getNetworkTimeout();
      stream.setNetworkTimeout(millis);
      try {
        return stream.peekChar();
      } catch (SocketTimeoutException e) {
        return NO_MESSAGE;
      } finally {
        stream.setNetworkTimeout(usual);
      }
    } catch (IOException e) {
      throw broken(e);
    }
  }

  /** As {@link CopyOut#readFromCopy()}, without the driver's locks for each row. */
  byte @Nullable [] read(CopyOut copy) throws SQLException {
    try {
      if (stream.peekChar() != COPY_DATA) {
        return copy.readFromCopy();
      }
      stream.receiveChar();
      return stream.receive(stream.receiveInteger4() - Integer.BYTES);
    } catch (IOException e) {
      throw broken(e);
    }
  }

  private static SQLException broken(IOException cause) {
    return new SQLException("the connection to the server broke", "08006", cause);
  }
}
