package dev.beamcdc.io.format.connect;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.primitives.Longs;
import dev.beamcdc.change.codec.JsonTokens;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.json.JsonOutput;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueText;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values as Connect's JSON converter does under the schemas of {@link ConnectSchemas}. */
public final class ValueWriter {
  private ValueWriter() {}

  /** Writes the same as a generator would, and the usual values without one. */
  public static void write(JsonOutput out, Vector column, int row) throws IOException {
    boolean done =
        column.storage() == Storage.LONGS
            ? writeUsualLong(out, column.type(), column.getLong(row))
            : writeTextOrDouble(out, column, row);
    if (!done) {
      try (JsonGenerator generator = Json.generator(out)) {
        write(generator, column, row);
      }
    }
  }

  /** Writes the value if it is a text or a finite DOUBLE, which look the same without a schema. */
  public static boolean writeTextOrDouble(JsonOutput out, Vector column, int row)
      throws IOException {
    Kind kind = column.type().kind();
    if (kind.isText()) {
      out.string((String) column.getObject(row));
    } else if (kind == Kind.DOUBLE && Double.isFinite(column.getDouble(row))) {
      out.number(column.getDouble(row));
    } else {
      return false;
    }
    return true;
  }

  private static boolean writeUsualLong(JsonOutput out, DataType type, long value) {
    switch (type.kind()) {
      case BOOLEAN -> out.bool(value != 0);
      case DECIMAL -> out.base64(value);
      case TIMESTAMP_LTZ -> {
        return out.timestamp(value, 'T', true);
      }
      default -> out.number(number(type, value));
    }
    return true;
  }

  /** The number that an integer, a date or a time without a zone travels as. */
  public static long number(DataType type, long value) {
    return switch (type.kind()) {
      case DATE -> {
        long day = Infinities.writeDay(value);
        if (day != (int) day) {
          throw JsonTokens.outOfRange();
        }
        yield day;
      }
      case TIME -> type.precision() <= 6 ? value / 1000 : value;
      case TIMESTAMP -> type.precision() <= 3 ? Infinities.writeMillis(value) : value;
      default -> value;
    };
  }

  /** Writes a row that has a value, without boxing it. */
  public static void write(JsonGenerator out, Vector column, int row) throws IOException {
    if (column.storage() == Storage.LONGS) {
      writeLong(out, column.type(), column.getLong(row));
    } else if (column.storage() == Storage.OBJECTS) {
      writeObject(out, column.type(), column.getObject(row));
    } else if (column.type().equals(DataType.FLOAT)) {
      out.writeNumber((float) column.getDouble(row));
    } else {
      out.writeNumber(column.getDouble(row));
    }
  }

  public static void write(JsonGenerator out, DataType type, @Nullable Object value)
      throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (Storage.of(type) == Storage.LONGS) {
      writeLong(out, type, Storage.unbox(type, value));
    } else {
      writeObject(out, type, value);
    }
  }

  private static void writeLong(JsonGenerator out, DataType type, long value) throws IOException {
    switch (type.kind()) {
      case BOOLEAN -> out.writeBoolean(value != 0);
      case DECIMAL -> {
        int spareBytes = (Long.numberOfLeadingZeros(value < 0 ? ~value : value) - 1) / Byte.SIZE;
        out.writeBinary(Longs.toByteArray(value), spareBytes, Long.BYTES - spareBytes);
      }
      case TIMESTAMP_LTZ -> out.writeString(ValueText.of(Temporals.instantOfMicros(value)));
      default -> out.writeNumber(number(type, value));
    }
  }

  private static void writeObject(JsonGenerator out, DataType type, Object value)
      throws IOException {
    switch (type.kind()) {
      case CHAR, VARCHAR, STRING -> out.writeString((String) value);
      case BINARY, VARBINARY, BYTES -> out.writeBinary((byte[]) value);
      case DECIMAL -> writeDecimal(out, type, (BigDecimal) value);
      case TIMESTAMP ->
          out.writeString(ValueText.of(value) + (Temporals.infinitySign(value) == 0 ? "Z" : ""));
      case VARIANT -> out.writeString(value.toString());
      case ARRAY -> writeArray(out, type, (List<?>) value);
      case MAP -> writeMap(out, type, (Map<?, ?>) value);
      case ROW -> writeStruct(out, type, (List<?>) value);
      default -> JsonValues.write(out, value, type);
    }
  }

  private static void writeDecimal(JsonGenerator out, DataType type, BigDecimal number)
      throws IOException {
    if (!type.isUnconstrainedDecimal()) {
      out.writeBinary(number.setScale(type.scale()).unscaledValue().toByteArray());
      return;
    }
    out.writeStartObject();
    out.writeNumberField("scale", number.scale());
    out.writeBinaryField("value", number.unscaledValue().toByteArray());
    out.writeEndObject();
  }

  private static void writeArray(JsonGenerator out, DataType type, List<?> elements)
      throws IOException {
    out.writeStartArray();
    for (Object element : elements) {
      write(out, type.elementType(), element);
    }
    out.writeEndArray();
  }

  private static void writeMap(JsonGenerator out, DataType type, Map<?, ?> entries)
      throws IOException {
    if (type.keyType().kind().isText()) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        out.writeFieldName((String) entry.getKey());
        write(out, type.valueType(), entry.getValue());
      }
      out.writeEndObject();
      return;
    }
    out.writeStartArray();
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      out.writeStartArray();
      write(out, type.keyType(), entry.getKey());
      write(out, type.valueType(), entry.getValue());
      out.writeEndArray();
    }
    out.writeEndArray();
  }

  private static void writeStruct(JsonGenerator out, DataType type, List<?> values)
      throws IOException {
    out.writeStartObject();
    for (int i = 0; i < values.size(); i++) {
      Field field = type.fields().get(i);
      out.writeFieldName(field.name());
      write(out, field.type(), values.get(i));
    }
    out.writeEndObject();
  }
}
