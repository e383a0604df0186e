package dev.beamcdc.io.debezium.mysql;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.beamcdc.io.debezium.database.RowCells;
import dev.beamcdc.io.debezium.database.RowDecoder;
import dev.beamcdc.io.debezium.database.RowListener;
import dev.beamcdc.io.debezium.mysql.TableDefinition.Column;
import dev.beamcdc.io.sql.MysqlDdl;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.vector.Vector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects a table's captured columns, and decodes them to the values that the binlog gives. */
final class SelectedRows implements RowDecoder {
  private enum Form {
    INTEGER,
    FLOATING,
    DECIMAL,
    TEXT,
    BYTES,
    BITS,
    DATE,
    TIME
  }

  private static final int NUMBER_BYTES = 8;
  private static final int FRACTION_DIGITS = 6;

  private final Form[] forms;
  private final boolean[] inKey;
  private final String columns;
  private final long[] longs;
  private final boolean[] nulls;
  private final @Nullable Object[] objects;

  SelectedRows(MysqlTable table) {
    List<Column> captured = table.captured();
    forms = new Form[captured.size()];
    inKey = new boolean[forms.length];
    longs = new long[forms.length];
    nulls = new boolean[forms.length];
    objects = new Object[forms.length];
    List<String> selected = new ArrayList<>();
    for (int i = 0; i < forms.length; i++) {
      Column column = captured.get(i);
      forms[i] = form(column, table.schema().columns().get(i).type().kind());
      inKey[i] = table.schema().primaryKey().contains(column.name());
      selected.add(selected(column, forms[i]));
    }
    columns = selected.isEmpty() ? "1" : String.join(", ", selected);
  }

  private static Form form(Column column, Kind kind) {
    if (column.sqlType().name().equals("bit")) {
      return Form.BITS;
    }
    return switch (kind) {
      case TINYINT, SMALLINT, INT, BIGINT -> Form.INTEGER;
      case FLOAT, DOUBLE -> Form.FLOATING;
      case DECIMAL -> Form.DECIMAL;
      case DATE, TIMESTAMP, TIMESTAMP_LTZ -> Form.DATE;
      case TIME -> Form.TIME;
      default -> kind.isBinary() ? Form.BYTES : Form.TEXT;
    };
  }

  /** The server prints a FLOAT with six digits only, and the driver would judge dates itself. */
  private static String selected(Column column, Form form) {
    String name = MysqlDdl.quote(column.name());
    return switch (form) {
      case FLOATING -> name + " * 1e0";
      case DATE, TIME -> "CAST(" + name + " AS CHAR)";
      default -> column.type().equals("year(2)") ? "YEAR(" + name + ")" : name;
    };
  }

  /** The list after SELECT. */
  String columns() {
    return columns;
  }

  int count() {
    return forms.length;
  }

  /** Gives a listener all rows of a result, and returns their size. */
  long passAll(ResultSet rows, RowListener listener) throws SQLException {
    long bytes = 0;
    while (rows.next()) {
      bytes += pass(rows, listener);
    }
    return bytes;
  }

  /** Gives a listener the result's current row, and returns its size. */
  int pass(ResultSet row, RowListener listener) throws SQLException {
    long bytes = NUMBER_BYTES;
    for (int i = 0; i < forms.length; i++) {
      switch (forms[i]) {
        case INTEGER -> longs[i] = row.getLong(i + 1);
        case FLOATING -> longs[i] = Double.doubleToRawLongBits(row.getDouble(i + 1));
        case DECIMAL -> objects[i] = row.getBigDecimal(i + 1);
        case BYTES, BITS -> objects[i] = row.getBytes(i + 1);
        case TEXT, DATE, TIME -> objects[i] = row.getString(i + 1);
      }
      nulls[i] = row.wasNull();
      bytes += NUMBER_BYTES;
      if (objects[i] instanceof String text) {
        bytes += text.length();
      } else if (objects[i] instanceof byte[] binary) {
        bytes += binary.length;
      }
    }
    int size = Ints.saturatedCast(bytes);
    listener.row(size, this);
    Arrays.fill(objects, null);
    return size;
  }

  @Override
  public void decode(RowCells cells) {
    int row = cells.row();
    for (int i = 0; i < forms.length; i++) {
      Vector vector = cells.after(i);
      if (nulls[i]) {
        vector.setNull(row);
        continue;
      }
      switch (forms[i]) {
        case INTEGER -> vector.setLong(row, longs[i]);
        case FLOATING -> vector.setDouble(row, Double.longBitsToDouble(longs[i]));
        case DECIMAL, TEXT, BYTES -> vector.set(row, objects[i]);
        case BITS -> {
          byte[] bits = (byte[]) requireNonNull(objects[i]);
          Stored.bits(vector, row, bits, 0, bits.length);
        }
        case DATE -> date(vector, row, text(i)).reportInNewRow(cells, i, inKey[i]);
        case TIME -> vector.setLong(row, time(text(i), 0) * 1000);
      }
    }
  }

  private String text(int column) {
    return (String) requireNonNull(objects[column]);
  }

  /** Reads {@code 2024-02-29}, perhaps with a time after it. */
  private static Stored date(Vector vector, int row, String text) {
    return Stored.date(
        vector,
        row,
        number(text, 0, 4),
        number(text, 5, 7),
        number(text, 8, 10),
        text.length() > 10 ? time(text, 11) : 0);
  }

  /** Reads a time such as {@code -838:59:59.5} as microseconds. */
  private static long time(String text, int from) {
    if (text.charAt(from) == '-') {
      return -time(text, from + 1);
    }
    int colon = text.indexOf(':', from);
    int digits = text.length() - colon - 7;
    long fraction =
        digits <= 0
            ? 0
            : number(text, colon + 7, text.length())
                * Decimals.powerOfTen(FRACTION_DIGITS - digits);
    return fraction
        + Stored.micros(
            number(text, from, colon),
            number(text, colon + 1, colon + 3),
            number(text, colon + 4, colon + 6));
  }

  private static int number(String text, int from, int to) {
    int value = 0;
    for (int i = from; i < to; i++) {
      value = value * 10 + text.charAt(i) - '0';
    }
    return value;
  }
}
