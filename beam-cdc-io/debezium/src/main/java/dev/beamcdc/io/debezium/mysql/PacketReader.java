package dev.beamcdc.io.debezium.mysql;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the protocol's packets without blocking for long. It keeps what it has of a packet from
 * call to call, and joins those that were split for their size.
 */
final class PacketReader {
  private static final int HEADER_BYTES = 4;
  private static final int LONGEST_PART = 0xFF_FFFF;

  private final Socket socket;
  private final InputStream in;
  private final Duration timeout;
  private final byte[] buffer = new byte[1 << 16];
  private final byte[] header = new byte[HEADER_BYTES];
  private final List<byte[]> parts = new ArrayList<>();
  private int at;
  private int limit;

  /** Null while a header is being read. */
  private byte @Nullable [] part;

  private int filled;
  private long lastData = System.nanoTime();

  PacketReader(Socket socket, Duration timeout) throws IOException {
    this.timeout = timeout;
    this.socket = socket;
    this.in = socket.getInputStream();
  }

  /** Null if the rest of the packet did not come within so many milliseconds. */
  byte @Nullable [] next(int waitMillis) throws IOException {
    while (true) {
      if (part == null) {
        if (!fill(header, waitMillis)) {
          return null;
        }
        part = new byte[(int) ByteCursor.littleEndian(header, 0, 3)];
      }
      byte[] complete = part;
      if (!fill(complete, waitMillis)) {
        return null;
      }
      part = null;
      if (complete.length < LONGEST_PART && parts.isEmpty()) {
        return complete;
      }
      parts.add(complete);
      if (complete.length < LONGEST_PART) {
        byte[] joined = com.google.common.primitives.Bytes.concat(parts.toArray(byte[][]::new));
        parts.clear();
        return joined;
      }
    }
  }

  private boolean fill(byte[] target, int waitMillis) throws IOException {
    while (filled < target.length) {
      if (at == limit && !receive(waitMillis)) {
        return false;
      }
      int count = Math.min(limit - at, target.length - filled);
      System.arraycopy(buffer, at, target, filled, count);
      at += count;
      filled += count;
    }
    filled = 0;
    return true;
  }

  private boolean receive(int waitMillis) throws IOException {
    socket.setSoTimeout(waitMillis);
    int count;
    try {
      count = in.read(buffer);
    } catch (SocketTimeoutException e) {
      // A server that is alive sends heartbeats.
      if (System.nanoTime() - lastData > timeout.toNanos()) {
        throw e;
      }
      return false;
    }
    if (count < 0) {
      throw new EOFException("the server closed the connection");
    }
    at = 0;
    limit = count;
    lastData = System.nanoTime();
    return true;
  }
}
