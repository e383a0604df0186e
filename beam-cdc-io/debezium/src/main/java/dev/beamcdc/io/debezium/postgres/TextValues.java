package dev.beamcdc.io.debezium.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import com.google.common.base.CharMatcher;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses values from the text that the server writes under {@link PostgresConnection}'s settings.
 */
final class TextValues {
  private TextValues() {}

  /** Sets a cell, or returns false if its type cannot hold the value. */
  static boolean read(byte[] text, int from, int to, Vector cells, int row) {
    DataType type = cells.type();
    try {
      switch (cells.storage()) {
        case LONGS -> cells.setLong(row, asLong(type, text, from, to));
        case DOUBLES -> cells.setDouble(row, asDouble(type, text, from, to));
        case OBJECTS -> cells.setObject(row, asObject(type, text, from, to));
      }
      return true;
    } catch (ValueException | ArithmeticException | NumberFormatException e) {
      return false;
    }
  }

  private static long asLong(DataType type, byte[] text, int from, int to) {
    return switch (type.kind()) {
      case BOOLEAN -> text[from] == 't' || text[from] == '1' ? 1 : 0;
      case DATE -> TextTimes.epochDay(text, from, to);
      case TIME -> TextTimes.microOfDay(text, from, to) * 1000;
      case TIMESTAMP, TIMESTAMP_LTZ -> TextTimes.epochMicros(text, from, to);
      case DECIMAL ->
          type.scale() == 0 || (to - type.scale() > from && text[to - type.scale() - 1] == '.')
              ? digits(text, from, to)
              : Decimals.unscaled(decimal(type, text, from, to), type);
      default -> digits(text, from, to);
    };
  }

  /**
   * A number's digits without its point. The lowest long overflows twice, and so comes out right.
   */
  private static long digits(byte[] text, int from, int to) {
    boolean negative = text[from] == '-';
    long value = 0;
    for (int i = negative ? from + 1 : from; i < to; i++) {
      int digit = text[i] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
      } else if (text[i] != '.') {
        throw new ValueException("the number is not finite");
      }
    }
    return negative ? -value : value;
  }

  private static double asDouble(DataType type, byte[] text, int from, int to) {
    String number = new String(text, from, to - from, ISO_8859_1);
    return type.kind() == Kind.FLOAT
        ? Float.parseFloat(number)
        : NumberInput.parseDouble(number, true);
  }

  private static Object asObject(DataType type, byte[] text, int from, int to) {
    return switch (type.kind()) {
      case DECIMAL -> decimal(type, text, from, to);
      case BYTES -> bytes(text, from, to);
      case ARRAY -> array(type.elementType(), text, from, to);
      default -> new String(text, from, to - from, UTF_8);
    };
  }

  private static BigDecimal decimal(DataType type, byte[] text, int from, int to) {
    String number = new String(text, from, to - from, ISO_8859_1);
    if (number.indexOf('$') >= 0) {
      // Money, whose point the C locale puts before the last two digits of any currency.
      return new BigDecimal(CharMatcher.anyOf("$,.").removeFrom(number))
          .movePointLeft(type.scale());
    }
    return Decimals.fit(new BigDecimal(number), type);
  }

  private static byte[] bytes(byte[] text, int from, int to) {
    int start = from + "\\x".length();
    byte[] bytes = new byte[(to - start) / 2];
    for (int i = 0; i < bytes.length; i++) {
      int at = start + 2 * i;
      bytes[i] =
          (byte) (HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1]));
    }
    return bytes;
  }

  private static List<@Nullable Object> array(DataType type, byte[] text, int from, int to) {
    if (text[from] != '{' || text[from + 1] == '{') {
      throw new ValueException("the array has its own bounds or more than one dimension");
    }
    List<@Nullable Object> elements = new ArrayList<>();
    byte[] element = new byte[to - from];
    for (int at = from + 1; at < to - 1; at++) {
      boolean quoted = text[at] == '"';
      int length = 0;
      if (quoted) {
        for (at++; text[at] != '"'; at++) {
          element[length++] = text[at] == '\\' ? text[++at] : text[at];
        }
        at++;
      } else {
        for (; text[at] != ',' && text[at] != '}'; at++) {
          element[length++] = text[at];
        }
      }
      boolean isNull =
          !quoted && length == 4 && new String(element, 0, 4, ISO_8859_1).equals("NULL");
      elements.add(isNull ? null : boxed(type, element, length));
    }
    return Collections.unmodifiableList(elements);
  }

  private static Object boxed(DataType type, byte[] text, int length) {
    return switch (Storage.of(type)) {
      case LONGS -> Storage.box(type, asLong(type, text, 0, length));
      case DOUBLES -> {
        double value = asDouble(type, text, 0, length);
        yield type.kind() == Kind.FLOAT ? (Object) (float) value : (Object) value;
      }
      case OBJECTS -> asObject(type, text, 0, length);
    };
  }
}
