package dev.beamcdc.io.format.connect;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beamcdc.change.codec.JsonTokens;
import dev.beamcdc.io.format.json.ScannedValue;
import dev.beamcdc.io.format.json.ScannedValue.Form;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/**
 * Reads values of one Connect schema. The parser stands on a value's first token, which is not
 * null, and is left on its last. A value that does not fit gives a {@link ValueException}.
 */
public sealed interface ValueReader {
  DataType type();

  /** The value as its {@link Kind#javaClass()}. */
  Object read(JsonParser in) throws IOException;

  /** Stores the value, without boxing it if it can. */
  default void read(JsonParser in, Vector out, int row) throws IOException {
    out.set(row, read(in));
  }

  /** Stores a scanned value that is not null, as if a parser had read it. */
  default void read(ScannedValue value, Vector out, int row) throws IOException {
    try (JsonParser in = value.parser()) {
      read(in, out, row);
    }
  }

  /** Reads the long that a vector holds. */
  interface ToLong {
    long read(JsonParser in) throws IOException;
  }

  /** Reads the double that a vector holds. */
  interface ToDouble {
    double read(JsonParser in) throws IOException;
  }

  /** Reads a Java value. */
  interface ToObject {
    Object read(JsonParser in) throws IOException;
  }

  /** For a type that is stored in longs. */
  record OfLong(DataType type, ToLong value) implements ValueReader {
    @Override
    public Object read(JsonParser in) throws IOException {
      return Storage.box(type, value.read(in));
    }

    @Override
    public void read(JsonParser in, Vector out, int row) throws IOException {
      out.setLong(row, value.read(in));
    }

    @Override
    public void read(ScannedValue scanned, Vector out, int row) throws IOException {
      long digits =
          type.kind() == Kind.DECIMAL && scanned.form() == Form.TEXT
              ? DecimalReaders.shortBase64(scanned.text())
              : DecimalReaders.OTHER_FORM;
      if (digits != DecimalReaders.OTHER_FORM) {
        out.setLong(row, DecimalReaders.checkRange(digits, type));
      } else if (type.kind() == Kind.BOOLEAN && scanned.form() == Form.BOOLEAN) {
        out.setLong(row, scanned.integer());
      } else {
        ValueReader.super.read(scanned, out, row);
      }
    }
  }

  /**
   * For a type that travels as a whole number and is stored in longs. Like the next three, it shows
   * its conversion, which holds for Avro too.
   *
   * @param bits the most that the number may have
   */
  record OfNumber(DataType type, int bits, LongUnaryOperator stored) implements ValueReader {
    @Override
    public Object read(JsonParser in) throws IOException {
      return Storage.box(type, stored.applyAsLong(JsonTokens.integer(in, bits)));
    }

    @Override
    public void read(JsonParser in, Vector out, int row) throws IOException {
      out.setLong(row, stored.applyAsLong(JsonTokens.integer(in, bits)));
    }

    @Override
    public void read(ScannedValue scanned, Vector out, int row) throws IOException {
      long number = scanned.integer();
      if (scanned.form() == Form.INTEGER && number << -bits >> -bits == number) {
        out.setLong(row, stored.applyAsLong(number));
      } else {
        ValueReader.super.read(scanned, out, row);
      }
    }
  }

  /** For a type that travels as a whole number and is stored in objects. */
  record OfBoxedNumber(DataType type, LongFunction<Object> value) implements ValueReader {
    @Override
    public Object read(JsonParser in) throws IOException {
      return value.apply(JsonTokens.int64(in));
    }
  }

  /** For a type that travels as text. */
  record OfText(DataType type, Function<String, Object> value) implements ValueReader {
    @Override
    public Object read(JsonParser in) throws IOException {
      return value.apply(JsonTokens.text(in));
    }

    @Override
    public void read(ScannedValue scanned, Vector out, int row) throws IOException {
      if (scanned.form() == Form.TEXT) {
        out.set(row, value.apply(scanned.text()));
      } else {
        ValueReader.super.read(scanned, out, row);
      }
    }
  }

  /** For an instant that travels as text and is stored in microseconds. */
  record OfInstant(DataType type) implements ValueReader {
    @Override
    public Object read(JsonParser in) throws IOException {
      return Storage.box(type, micros(in));
    }

    @Override
    public void read(JsonParser in, Vector out, int row) throws IOException {
      out.setLong(row, micros(in));
    }

    @Override
    public void read(ScannedValue scanned, Vector out, int row) throws IOException {
      if (scanned.form() == Form.TEXT) {
        char[] text = scanned.text().toCharArray();
        out.setLong(row, micros(text, 0, text.length));
      } else {
        ValueReader.super.read(scanned, out, row);
      }
    }

    public long micros(char[] text, int start, int length) {
      long micros = UtcText.micros(text, start, length);
      return micros == UtcText.OTHER_FORM
          ? Storage.unbox(type, TemporalReaders.parse(new String(text, start, length), type))
          : micros;
    }

    private long micros(JsonParser in) throws IOException {
      JsonTokens.expect(in, JsonToken.VALUE_STRING, "a string");
      return micros(in.getTextCharacters(), in.getTextOffset(), in.getTextLength());
    }
  }

  /** For FLOAT and DOUBLE. */
  record OfDouble(DataType type, ToDouble value) implements ValueReader {
    @Override
    public Object read(JsonParser in) throws IOException {
      double number = value.read(in);
      return type.kind() == Kind.FLOAT ? (Object) (float) number : (Object) number;
    }

    @Override
    public void read(JsonParser in, Vector out, int row) throws IOException {
      out.setDouble(row, value.read(in));
    }

    @Override
    public void read(ScannedValue scanned, Vector out, int row) throws IOException {
      double number =
          type.kind() == Kind.DOUBLE && scanned.form() == Form.FRACTION
              ? scanned.fraction()
              : Double.NaN;
      if (Double.isFinite(number)) {
        out.setDouble(row, number);
      } else {
        ValueReader.super.read(scanned, out, row);
      }
    }
  }

  /** For any type. */
  record OfObject(DataType type, ToObject value) implements ValueReader {
    @Override
    public Object read(JsonParser in) throws IOException {
      return value.read(in);
    }
  }
}
