package dev.beamcdc.io.format.plain;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.connect.ValueWriter;
import dev.beamcdc.io.format.json.JsonOutput;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueText;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Objects;

/** Writes values that no schema describes as Flink does: plain numbers, and times as text. */
public final class PlainValues {
  private PlainValues() {}

  /** Writes the same as a generator would, and the usual values without one. */
  public static void write(JsonOutput out, Vector column, int row) throws IOException {
    boolean done =
        column.storage() == Storage.LONGS
            ? writeLong(out, column.type(), column.getLong(row))
            : ValueWriter.writeTextOrDouble(out, column, row);
    if (!done) {
      try (JsonGenerator generator = Json.generator(out)) {
        write(generator, column, row);
      }
    }
  }

  private static boolean writeLong(JsonOutput out, DataType type, long value) {
    switch (type.kind()) {
      case TINYINT, SMALLINT, INT, BIGINT -> out.number(value);
      case BOOLEAN -> out.bool(value != 0);
      case DECIMAL -> out.decimal(value, type.scale());
      case DATE -> {
        return out.date(value);
      }
      case TIMESTAMP, TIMESTAMP_LTZ -> {
        return out.timestamp(value, ' ', type.kind() == Kind.TIMESTAMP_LTZ);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Writes a row that has a value. */
  public static void write(JsonGenerator out, Vector column, int row) throws IOException {
    switch (column.type().kind()) {
      case TINYINT, SMALLINT, INT, BIGINT -> out.writeNumber(column.getLong(row));
      case DOUBLE -> out.writeNumber(column.getDouble(row));
      case CHAR, VARCHAR, STRING -> out.writeString((String) column.getObject(row));
      case DECIMAL -> out.writeNumber(((BigDecimal) value(column, row)).toPlainString());
      case TIMESTAMP, TIMESTAMP_LTZ ->
          out.writeString(ValueText.of(value(column, row)).replace('T', ' '));
      default -> JsonValues.write(out, value(column, row), column.type());
    }
  }

  private static Object value(Vector column, int row) {
    return Objects.requireNonNull(column.get(row));
  }
}
