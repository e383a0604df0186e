package dev.beamcdc.io.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.evolution.MergedColumns;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ByteConverter;

/**
 * Turns column vectors into the input of PostgreSQL's binary COPY, which spares both sides the
 * text. It knows only the everyday pairs of a type and a column, where no value can be rounded.
 */
final class BinaryCopy {
  private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
  private static final byte[] JSONB_VERSION = {1};
  private static final long EPOCH_DAYS = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long EPOCH_MICROS = EPOCH_DAYS * 86_400 * Temporals.MICROS_PER_SECOND;
  private static final int LONGEST_NUMBER = 32;
  private static final int NUMERIC_BASE = 10_000;
  private static final short NEGATIVE = 0x4000;
  private static final Pattern MODIFIER = Pattern.compile("\\(.*\\)");

  /** Writes a value with its length. It throws if the value needs to go as text. */
  private interface ValueWriter {
    void write(Vector values, int row);
  }

  private final TargetTable target;
  private ByteBuffer out;

  private BinaryCopy(TargetTable target, int rows) {
    this.target = target;
    this.out = ByteBuffer.allocate(HEADER.length + 32 * rows * target.columns().size()).put(HEADER);
  }

  /** The rows' values in the table's writable columns. Empty if any needs to go as text. */
  static Optional<InputStream> encode(
      TargetTable target,
      List<ChangeBatch> batches,
      Function<ChangeBatch, MergedColumns> columnsOf) {
    var copy = new BinaryCopy(target, batches.stream().mapToInt(ChangeBatch::size).sum());
    try {
      for (ChangeBatch batch : batches) {
        if (!copy.add(batch, columnsOf.apply(batch))) {
          return Optional.empty();
        }
      }
    } catch (ValueException | ArithmeticException e) {
      return Optional.empty();
    }
    copy.room(Short.BYTES).putShort((short) -1);
    return Optional.of(new ByteArrayInputStream(copy.out.array(), 0, copy.out.position()));
  }

  private boolean add(ChangeBatch batch, MergedColumns columns) {
    int[] written = target.writableColumns();
    Vector[] vectors = new Vector[written.length];
    ValueWriter[] writers = new ValueWriter[written.length];
    for (int i = 0; i < written.length; i++) {
      int source = columns.source(written[i]);
      ValueWriter writer = writerOf(written[i]);
      if (source < 0
          || writer == null
          || !batch.after().column(source).type().equals(target.type(written[i]))) {
        return false;
      }
      vectors[i] = batch.after().column(source);
      writers[i] = writer;
    }
    for (int row = 0; row < batch.size(); row++) {
      room(Short.BYTES).putShort((short) vectors.length);
      for (int i = 0; i < vectors.length; i++) {
        room(LONGEST_NUMBER);
        if (vectors[i].hasValue(row)) {
          writers[i].write(vectors[i], row);
        } else {
          out.putInt(-1);
        }
      }
    }
    return true;
  }

  private @Nullable ValueWriter writerOf(int index) {
    TargetColumn column = target.columns().get(index);
    DataType type = target.type(index);
    Kind kind = type.kind();
    boolean isExactTime = Storage.of(type) == Storage.LONGS && type.precision() <= column.size();
    return switch (MODIFIER.matcher(column.sqlType()).replaceFirst("")) {
      case "boolean" -> kind == Kind.BOOLEAN ? this::writeBoolean : null;
      case "smallint" -> kind == Kind.TINYINT || kind == Kind.SMALLINT ? this::writeShort : null;
      case "integer" -> kind.isInteger() ? (values, row) -> writeInt(values.getLong(row)) : null;
      case "bigint" -> kind.isInteger() ? (values, row) -> writeLong(values.getLong(row)) : null;
      case "real" -> kind == Kind.FLOAT ? this::writeFloat : null;
      case "double precision" -> kind == Kind.DOUBLE ? this::writeDouble : null;
      case "numeric" -> kind == Kind.DECIMAL ? decimalWriter(index) : null;
      case "date" -> kind == Kind.DATE ? this::writeDate : null;
      case "timestamp without time zone" ->
          kind == Kind.TIMESTAMP && isExactTime ? this::writeTimestamp : null;
      case "timestamp with time zone" ->
          kind == Kind.TIMESTAMP_LTZ && isExactTime ? this::writeTimestamp : null;
      case "text", "character varying", "character", "json" ->
          kind.isText() ? (values, row) -> writeBytes(utf8(values, row, index)) : null;
      case "jsonb" ->
          kind.isText()
              ? (values, row) -> writeBytes(Bytes.concat(JSONB_VERSION, utf8(values, row, index)))
              : null;
      case "bytea" ->
          kind.isBinary() ? (values, row) -> writeBytes((byte[]) values.getObject(row)) : null;
      case "uuid" -> kind.isText() ? (values, row) -> writeUuid(values.getObject(row)) : null;
      default -> null;
    };
  }

  private ValueWriter decimalWriter(int column) {
    DataType type = target.type(column);
    return Storage.of(type) == Storage.LONGS && type.scale() <= target.columns().get(column).size()
        ? (values, row) -> writeDecimal(values.getLong(row), type.scale())
        : (values, row) -> writeDecimal(checked(values, row, column));
  }

  private Object checked(Vector values, int row, int column) {
    Object value = requireNonNull(values.get(row));
    target.check(value, column);
    return value;
  }

  private void writeBoolean(Vector values, int row) {
    out.putInt(1).put((byte) values.getLong(row));
  }

  private void writeShort(Vector values, int row) {
    out.putInt(Short.BYTES).putShort((short) values.getLong(row));
  }

  private void writeInt(long number) {
    out.putInt(Integer.BYTES).putInt(Math.toIntExact(number));
  }

  private void writeLong(long number) {
    out.putInt(Long.BYTES).putLong(number);
  }

  private void writeFloat(Vector values, int row) {
    out.putInt(Float.BYTES).putFloat((float) values.getDouble(row));
  }

  private void writeDouble(Vector values, int row) {
    out.putInt(Double.BYTES).putDouble(values.getDouble(row));
  }

  /** A numeric has digits of base 10,000 on either side of its point. The server strips zeros. */
  private void writeDecimal(long unscaled, int scale) {
    int padding = -scale & 3;
    long lastDigitUnit = Decimals.powerOfTen(4 - padding);
    long rest = Math.abs(unscaled) / lastDigitUnit;
    int count = 1;
    for (long left = rest; left > 0; left /= NUMERIC_BASE) {
      count++;
    }
    out.putInt((4 + count) * Short.BYTES).putShort((short) count);
    out.putShort((short) (count - 1 - (scale + padding) / 4));
    out.putShort(unscaled < 0 ? NEGATIVE : 0).putShort((short) scale);
    int last = out.position() + (count - 1) * Short.BYTES;
    for (int at = last - Short.BYTES; rest > 0; at -= Short.BYTES, rest /= NUMERIC_BASE) {
      out.putShort(at, (short) (rest % NUMERIC_BASE));
    }
    out.position(last)
        .putShort((short) (Math.abs(unscaled) % lastDigitUnit * Decimals.powerOfTen(padding)));
  }

  private void writeDecimal(Object value) {
    BigDecimal decimal = (BigDecimal) value;
    if (decimal.scale() < 0 || decimal.scale() > 1000 || decimal.precision() > 1000) {
      throw needsText();
    }
    writeBytes(ByteConverter.numeric(decimal));
  }

  /** The extremes of an int are infinite dates to the server. Ours overflow it. */
  private void writeDate(Vector values, int row) {
    long days = values.getLong(row) - EPOCH_DAYS;
    if (Math.abs(days) >= Integer.MAX_VALUE) {
      throw needsText();
    }
    writeInt(days);
  }

  private void writeTimestamp(Vector values, int row) {
    long micros = values.getLong(row);
    writeLong(Temporals.isInfinite(micros) ? micros : Math.subtractExact(micros, EPOCH_MICROS));
  }

  /** The server refuses NUL. Java writes ? for half a surrogate pair, and indexOf finds it fast. */
  private byte[] utf8(Vector values, int row, int column) {
    String text = (String) values.getObject(row);
    byte[] bytes = text.getBytes(UTF_8);
    int limit = target.columns().get(column).size();
    if ((limit >= 0 && text.length() > limit) || new String(bytes, ISO_8859_1).indexOf('?') >= 0) {
      target.check(text, column);
    }
    return bytes;
  }

  /** The server reads other spellings too, and refuses some that Java reads. */
  private void writeUuid(Object value) {
    try {
      UUID uuid = UUID.fromString((String) value);
      if (!uuid.toString().equals(value)) {
        throw needsText();
      }
      out.putInt(16).putLong(uuid.getMostSignificantBits()).putLong(uuid.getLeastSignificantBits());
    } catch (IllegalArgumentException e) {
      throw needsText();
    }
  }

  private void writeBytes(byte[] bytes) {
    if (bytes.length > PostgresBulk.LONGEST_VALUE) {
      throw needsText();
    }
    room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
  }

  private static ValueException needsText() {
    return new ValueException("the value has no plain binary form");
  }

  private ByteBuffer room(int bytes) {
    if (out.remaining() < bytes) {
      out = ByteBuffer.allocate(2 * out.capacity() + bytes).put(out.flip());
    }
    return out;
  }
}
