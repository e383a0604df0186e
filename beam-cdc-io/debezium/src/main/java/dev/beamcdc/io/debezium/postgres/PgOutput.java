package dev.beamcdc.io.debezium.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.types.DataType;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses the messages of a replication stream that carries version 1 of {@code pgoutput}. */
final class PgOutput {
  /** The protocol counts time from the year 2000. */
  static final long EPOCH_MILLIS = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

  private final CaptureSettings settings;
  private final int moneyScale;
  private final Map<Long, LogEvent.Relation> relations = new HashMap<>();

  /** For each type that is not built in, the built-in type under it; empty if there is none. */
  private final Map<Long, String> baseTypes = new HashMap<>();

  private LogEvent.@Nullable Relation lastRelation;
  private LogEvent.@Nullable Transaction transaction;
  private long lastLsn;
  private long index;

  /** The last relation that was described since the last change, or 0. */
  private long described;

  PgOutput(CaptureSettings settings, int moneyScale) {
    this.settings = settings;
    this.moneyScale = moneyScale;
  }

  /** Returns null for a message that only prepares others. */
  @Nullable LogEvent parse(byte[] message) {
    ByteBuffer in = ByteBuffer.wrap(message);
    byte envelope = in.get();
    long lsn = in.getLong();
    if (envelope == 'k') {
      return transaction == null ? new LogEvent.Boundary(lsn, null) : null;
    }
    // The end of the server's log and its clock follow.
    in.position(in.position() + 2 * Long.BYTES);
    byte kind = envelope == 'w' ? in.get() : envelope;
    switch (kind) {
      case 'B' -> begin(in);
      case 'R' -> relation(in);
      case 'Y' -> type(in);
      // The replication origin of a transaction.
      case 'O' -> {}
      case 'C' -> {
        return commit(in);
      }
      case 'I', 'U', 'D' -> {
        return rowChange(
            kind == 'I' ? Operation.INSERT : kind == 'U' ? Operation.UPDATE : Operation.DELETE,
            in,
            lsn);
      }
      case 'T' -> {
        return truncate(in, lsn);
      }
      default -> throw unknown("a message", kind);
    }
    return null;
  }

  private void begin(ByteBuffer in) {
    long commit = in.getLong();
    long time = EPOCH_MILLIS + Math.floorDiv(in.getLong(), 1000);
    transaction = new LogEvent.Transaction(in.getInt(), commit, time);
    lastLsn = -1;
  }

  private LogEvent commit(ByteBuffer in) {
    // Flags and the commit record's start come before its end.
    var boundary = new LogEvent.Boundary(in.getLong(in.position() + 1 + Long.BYTES), transaction);
    transaction = null;
    return boundary;
  }

  private void type(ByteBuffer in) {
    long oid = oid(in);
    boolean builtIn = string(in).isEmpty();
    baseTypes.put(oid, builtIn ? string(in) : "");
  }

  private void relation(ByteBuffer in) {
    long oid = oid(in);
    TableId id = TableId.of(settings.tables().database(), string(in), string(in));
    boolean fullIdentity = in.get() == 'f';
    List<LogEvent.Relation.Column> columns = new ArrayList<>();
    for (int left = in.getShort(); left > 0; left--) {
      boolean identifies = (in.get() & 1) != 0;
      String name = string(in);
      long typeOid = oid(in);
      int modifier = in.getInt();
      String base = baseTypes.get(typeOid);
      DataType type =
          base == null
              ? ColumnTypes.of(typeOid, modifier, moneyScale)
              : ColumnTypes.of(base, modifier, moneyScale);
      columns.add(new LogEvent.Relation.Column(name, typeOid, modifier, type, identifies));
    }
    lastRelation = new LogEvent.Relation(oid, id, fullIdentity, columns);
    relations.put(oid, lastRelation);
    described = oid;
  }

  private LogEvent.Relation relationOf(long oid) {
    if (lastRelation == null || lastRelation.oid() != oid) {
      lastRelation = requireNonNull(relations.get(oid));
    }
    return lastRelation;
  }

  private LogEvent rowChange(Operation operation, ByteBuffer in, long lsn) {
    LogEvent.Relation relation = relationOf(oid(in));
    TextRow before = null;
    TextRow after = null;
    while (in.hasRemaining()) {
      if (in.get() == 'N') {
        after = row(in);
      } else {
        before = row(in);
      }
    }
    // A partition is described straight after its table, whose name its changes bear.
    long partition = described == relation.oid() ? 0 : described;
    described = 0;
    return new LogEvent.RowChange(
        operation, relation, partition, place(lsn), before, after, in.limit());
  }

  private TextRow row(ByteBuffer in) {
    var row = new TextRow(in.getShort());
    for (int column = 0; column < row.size(); column++) {
      byte kind = in.get();
      switch (kind) {
        case 't' -> {
          int end = in.getInt() + in.position();
          row.set(column, in.array(), in.arrayOffset() + in.position(), in.arrayOffset() + end);
          in.position(end);
        }
        case 'n' -> row.setNull(column);
        // A TOAST value that the update left unchanged.
        case 'u' -> row.setMissing(column);
        default -> throw unknown("a value", kind);
      }
    }
    return row;
  }

  private LogEvent truncate(ByteBuffer in, long lsn) {
    int count = in.getInt();
    // CASCADE and RESTART IDENTITY, which do not matter here.
    in.get();
    var truncate = new LogEvent.Truncate(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < count; i++) {
      truncate.relations().add(relationOf(oid(in)));
      truncate.places().add(place(lsn));
    }
    described = 0;
    return truncate;
  }

  private LogEvent.Place place(long lsn) {
    index = lsn > lastLsn ? 0 : index + 1;
    lastLsn = Math.max(lastLsn, lsn);
    return new LogEvent.Place(requireNonNull(transaction), lastLsn, index);
  }

  private static long oid(ByteBuffer in) {
    return Integer.toUnsignedLong(in.getInt());
  }

  private static String string(ByteBuffer in) {
    int start = in.position();
    int end = start;
    while (in.get(end) != 0) {
      end++;
    }
    in.position(end + 1);
    return new String(in.array(), in.arrayOffset() + start, end - start, UTF_8);
  }

  private CaptureException unknown(String what, byte kind) {
    return new CaptureException(
        ErrorCode.MALFORMED_EVENT,
        "%s: the log has %s of the unknown kind %s".formatted(settings, what, (char) kind));
  }
}
