package dev.beamcdc.io.debezium.mysql;

import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import java.io.IOException;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The events that a server sends from an offset on, and where each lies. It never reconnects. */
final class BinlogStream implements AutoCloseable {
  /** The protocol's offsets have 32 bits, though a long transaction can make a file longer. */
  static final long LAST_ADDRESSABLE = 0xFFFF_FFFFL;

  private static final Duration HEARTBEAT = Duration.ofMillis(250);
  private static final int CHECKSUM_BYTES = 4;
  private static final int CANNOT_READ_BINLOG = 1236;

  private final CaptureSettings settings;
  private final Session session;
  private final PacketReader packets;
  private final CRC32 checksum = new CRC32();
  private boolean hasChecksums = true;
  private String file;
  private long start;
  private long end;

  /** The caller has checked that the offset is addressable. */
  BinlogStream(Source source, String file, long offset, long serverId) throws SQLException {
    this.settings = source.settings();
    this.file = file;
    this.end = offset;
    this.session = source.connect();
    try {
      // Newer servers know these by other names. MariaDB sends GTIDs only to those who ask.
      session.execute(
          """
          SET @master_binlog_checksum = 'CRC32', @source_binlog_checksum = 'CRC32',
            @master_heartbeat_period = %1$s, @source_heartbeat_period = %1$s,
            @mariadb_slave_capability = 4
          """
              .formatted(HEARTBEAT.toNanos()));
      Socket socket = session.takeSocket();
      var channel = new PacketChannel(socket);
      channel.authenticationComplete();
      channel.write(new DumpBinaryLogCommand(serverId, file, offset));
      packets = new PacketReader(socket, CaptureSettings.NETWORK_TIMEOUT);
    } catch (IOException e) {
      session.close();
      throw lost(e);
    } catch (SQLException e) {
      session.close();
      throw e;
    }
  }

  /** A server sends its log to each id only once, so two readers must not share one. */
  static long anyServerId() {
    return ThreadLocalRandom.current().nextInt(1 << 20, Integer.MAX_VALUE);
  }

  /** The file of the last event, or the one that it rotated to. */
  String file() {
    return file;
  }

  /** Where the last event starts. */
  long start() {
    return start;
  }

  /** Where the next event starts. */
  long end() {
    return end;
  }

  /** Null if none came within so many milliseconds. */
  @Nullable BinlogEvent next(int waitMillis) throws SQLException {
    byte[] packet;
    try {
      packet = packets.next(waitMillis);
    } catch (IOException e) {
      throw lost(e);
    }
    if (packet == null) {
      return null;
    }
    if (packet.length < 1 + BinlogEvent.HEADER_BYTES || packet[0] != 0) {
      throw failure(new ByteCursor(packet));
    }
    BinlogEvent event = parse(packet);
    start = end;
    if (event.type() == BinlogEvent.Type.ROTATE) {
      ByteCursor body = event.body();
      end = body.number(8);
      start = end;
      file = body.utf8(body.remaining());
    } else if (!event.isArtificial()) {
      // Within a transaction, MariaDB 11.4 does not tell where events end.
      end += event.next() == 0 ? event.size() : (event.next() - end) & LAST_ADDRESSABLE;
      start = Math.max(start, end - event.size());
    }
    return event;
  }

  private BinlogEvent parse(byte[] packet) {
    int checked = packet.length - CHECKSUM_BYTES;
    BinlogEvent whole = BinlogEvent.parse(packet, 1, packet.length);
    if (whole.type() == BinlogEvent.Type.FORMAT) {
      hasChecksums = packet[checked - 1] == 1;
      return whole;
    }
    if (!hasChecksums || whole.type() == BinlogEvent.Type.HEARTBEAT) {
      return whole;
    }
    BinlogEvent event = BinlogEvent.parse(packet, 1, checked);
    checksum.reset();
    checksum.update(packet, 1, checked - 1);
    boolean intact =
        checksum.getValue() == ByteCursor.littleEndian(packet, checked, CHECKSUM_BYTES);
    return intact || event.isArtificial() || event.type() == BinlogEvent.Type.OTHER
        ? event
        : event.as(BinlogEvent.Type.UNKNOWN);
  }

  private SQLException failure(ByteCursor packet) {
    if (packet.remaining() == 0 || packet.u8() != 0xFF) {
      return new SQLException("the server ended the binlog stream", "08S01");
    }
    int code = packet.u16();
    String message = packet.utf8(packet.remaining()).replaceFirst("^#\\w{5}", "");
    if (message.contains("with the same server_")) {
      throw new CaptureException(
          ErrorCode.LOCK_CONFLICT,
          settings + ": another reader of the binlog has the same server-id");
    }
    if (code == CANNOT_READ_BINLOG) {
      throw CaptureException.cannotResume(
          settings, "the server cannot send %s from %s (%s)".formatted(file, end, message));
    }
    var refusal = new SQLException(message, "42000", code);
    return Session.isDenied(refusal) ? refusal : new SQLException(message, "08S01", code);
  }

  private static SQLException lost(IOException cause) {
    return new SQLException("the binlog stream broke", "08S01", cause);
  }

  @Override
  public void close() {
    session.close();
  }
}
