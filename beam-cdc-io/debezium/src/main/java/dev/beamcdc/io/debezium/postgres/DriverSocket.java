package dev.beamcdc.io.debezium.postgres;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.QueryExecutorBase;

/**
 * The driver's stream of a connection, which its API does not give out. A read through the API
 * waits either for one millisecond or until it fails, and takes several locks for each message.
 */
final class DriverSocket {
  static final int NO_MESSAGE = -1;

  private static final int COPY_DATA = 'd';

  private final PGStream stream;
  private final InputStream buffered;

  DriverSocket(Connection connection) throws SQLException {
    QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
    stream = (PGStream) field(QueryExecutorBase.class, "pgStream", executor);
    buffered = (InputStream) field(PGStream.class, "pgInput", stream);
  }

  private static Object field(Class<?> type, String name, Object owner) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of PostgreSQL's JDBC driver is not supported", e);
    }
  }

  /** If so, {@link #hasBytes} sees only those that have been decrypted. */
  boolean isEncrypted() {
    return stream.getSocket() instanceof SSLSocket || stream.isGssEncrypted();
  }

  boolean hasBytes() throws SQLException {
    try {
      return buffered.available() > 0;
    } catch (IOException e) {
      throw broken(e);
    }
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
