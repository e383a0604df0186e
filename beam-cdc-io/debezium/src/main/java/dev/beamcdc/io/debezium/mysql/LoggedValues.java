package dev.beamcdc.io.debezium.mysql;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.UnsignedLong;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.vector.Vector;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** Makes the readers that decode a column's bytes in a row event straight into a vector. */
final class LoggedValues {
  private static final int FIRST_YEAR = 1900;

  /** Stores the value that lies between two indexes. */
  interface Reader {
    Stored read(byte[] data, int from, int to, Vector cells, int row);
  }

  private interface LongReader {
    long read(byte[] data, int from, int to);
  }

  private interface ObjectReader {
    Object read(byte[] data, int from, int to);
  }

  private LoggedValues() {}

  static Reader of(MappedColumn column, SqlType type, Charsets charsets) throws SQLException {
    return switch (column.type) {
      case TINY, SHORT, INT24, LONG, LONGLONG -> integer(column);
      case YEAR -> longs((data, from, to) -> data[from] == 0 ? 0 : FIRST_YEAR + (data[from] & 255));
      case FLOAT, DOUBLE -> LoggedValues::floating;
      case DECIMAL -> decimal(column.length, column.scale);
      case BIT -> (data, from, to, cells, row) -> Stored.bits(cells, row, data, from, to);
      case DATE -> PackedTemporals::date;
      case TIME -> PackedTemporals::time;
      case DATETIME -> PackedTemporals::datetime;
      case TIMESTAMP -> PackedTemporals::timestamp;
      case OLD_TIME -> PackedTemporals::oldTime;
      case OLD_DATETIME -> PackedTemporals::oldDatetime;
      case OLD_TIMESTAMP -> PackedTemporals::oldTimestamp;
      case ENUM -> objects(enumerated(labels(column, charsets)));
      case SET -> objects(set(labels(column, charsets)));
      case JSON -> objects(BinaryJson::toText);
      case CHAR -> objects(padded(column, type, charsets));
      case VARCHAR, BLOB, GEOMETRY, VECTOR -> objects(string(column, charsets));
      case COMPRESSED_VARCHAR, COMPRESSED_BLOB -> objects(compressed(string(column, charsets)));
    };
  }

  private static Reader longs(LongReader reader) {
    return (data, from, to, cells, row) -> {
      cells.setLong(row, reader.read(data, from, to));
      return Stored.VALUE;
    };
  }

  private static Reader objects(ObjectReader reader) {
    return (data, from, to, cells, row) -> {
      try {
        cells.setObject(row, reader.read(data, from, to));
        return Stored.VALUE;
      } catch (UndecodableException e) {
        return Stored.INVALID;
      }
    };
  }

  private static Reader integer(MappedColumn column) {
    if (column.unsigned && column.type == LoggedType.LONGLONG) {
      return objects(
          (data, from, to) ->
              new BigDecimal(
                  UnsignedLong.fromLongBits(ByteCursor.littleEndian(data, from, 8))
                      .bigIntegerValue()));
    }
    boolean unsigned = column.unsigned;
    return (data, from, to, cells, row) -> {
      int spare = unsigned ? 0 : Long.SIZE - 8 * (to - from);
      cells.setLong(row, ByteCursor.littleEndian(data, from, to - from) << spare >> spare);
      return Stored.VALUE;
    };
  }

  private static Stored floating(byte[] data, int from, int to, Vector cells, int row) {
    long bits = ByteCursor.littleEndian(data, from, to - from);
    cells.setDouble(
        row, to - from == 4 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits));
    return Stored.VALUE;
  }

  private static Reader decimal(int precision, int scale) {
    return precision <= Decimals.LONG_DIGITS
        ? longs((data, from, to) -> PackedDecimal.unscaled(data, from, precision, scale))
        : objects((data, from, to) -> PackedDecimal.read(data, from, precision, scale));
  }

  static List<String> labels(MappedColumn column, Charsets charsets) throws SQLException {
    Charsets.Decoder charset = charsets.of(column.collation);
    return column.labels.stream().map(label -> charset.decode(label, 0, label.length)).toList();
  }

  /** The number 0 is what a lenient session stores for a wrong label. */
  private static ObjectReader enumerated(List<String> labels) {
    return (data, from, to) -> {
      int number = (int) ByteCursor.littleEndian(data, from, to - from);
      return number == 0 || number > labels.size() ? "" : labels.get(number - 1);
    };
  }

  /** The server writes no comma after a first label that is empty. */
  private static ObjectReader set(List<String> labels) {
    return (data, from, to) -> {
      var text = new StringBuilder();
      for (int i = 0; i < labels.size(); i++) {
        if (ByteCursor.bit(data, from, i)) {
          text.append(text.isEmpty() ? "" : ",").append(labels.get(i));
        }
      }
      return text.toString();
    };
  }

  /** The log leaves out the zeros that pad a BINARY, and may keep the spaces that pad a CHAR. */
  private static ObjectReader padded(MappedColumn column, SqlType type, Charsets charsets)
      throws SQLException {
    if (column.collation != Charsets.BINARY) {
      Charsets.Decoder charset = charsets.of(column.collation);
      CharMatcher space = CharMatcher.is(' ');
      return (data, from, to) -> space.trimTrailingFrom(charset.decode(data, from, to));
    }
    boolean address = ColumnTypes.isAddress(type);
    return (data, from, to) -> {
      byte[] value = new byte[column.length];
      System.arraycopy(data, from, value, 0, Math.min(value.length, to - from));
      return address ? AddressText.of(type.name(), value) : value;
    };
  }

  private static ObjectReader string(MappedColumn column, Charsets charsets) throws SQLException {
    return column.collation == Charsets.BINARY
        ? Arrays::copyOfRange
        : charsets.of(column.collation)::decode;
  }

  /** A value that compression would not shorten has a zero before it. */
  private static ObjectReader compressed(ObjectReader plain) {
    return (data, from, to) -> {
      if (from == to || data[from] == 0) {
        return plain.read(data, Math.min(from + 1, to), to);
      }
      byte[] inflated = new ByteCursor(data, from, to).inflate();
      return plain.read(inflated, 0, inflated.length);
    };
  }
}
