package dev.beamcdc.io.format.connect;

import com.fasterxml.jackson.core.Base64Variants;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beamcdc.change.codec.JsonTokens;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Storage;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Reads decimals: base64 of the digits in two's complement, or a plain JSON number. */
public final class DecimalReaders {
  public static final long OTHER_FORM = Long.MIN_VALUE;

  /** Ten base64 characters hold 60 bits, and eleven more than a long. */
  private static final int MOST_LONG_CHARACTERS = 10;

  /** PostgreSQL's numeric, the widest that sources have, has 131,072 + 16,383 digits. */
  private static final int MOST_DIGITS = 150_000;

  private DecimalReaders() {}

  /**
   * Reads a decimal whose scale is in its schema.
   *
   * @param precision 0 if the schema has none
   */
  static ValueReader fixedScale(int precision, int scale) {
    if (precision == 0 || scale < 0 || scale > precision) {
      return new ValueReader.OfObject(DataType.UNCONSTRAINED_DECIMAL, in -> number(in, scale));
    }
    DataType type = DataType.decimal(precision, scale);
    if (Storage.of(type) != Storage.LONGS) {
      return new ValueReader.OfObject(type, in -> exact(number(in, scale), type));
    }
    return new ValueReader.OfLong(type, in -> checkRange(unscaled(in, type), type));
  }

  /** The digits, if a type that is stored in longs holds them. */
  public static long checkRange(long digits, DataType type) {
    long bound = Decimals.powerOfTen(type.precision());
    if (digits >= bound || digits <= -bound) {
      throw Decimals.overflow(type);
    }
    return digits;
  }

  /** The number that these digits in two's complement spell, if the type holds it. */
  public static BigDecimal of(byte[] digits, int scale, DataType type) {
    var number = new BigDecimal(digits(digits), checkSize(scale));
    return type.isUnconstrainedDecimal() ? number : exact(number, type);
  }

  /** Reads {@code {"scale": 2, "value": "B8Y="}}. */
  static Object variableScale(JsonParser in) throws IOException {
    JsonTokens.expect(in, JsonToken.START_OBJECT, "an object with a scale and a value");
    BigInteger digits = null;
    Integer scale = null;
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      in.nextToken();
      switch (name) {
        case "scale" -> scale = checkSize(JsonTokens.integer(in, Integer.SIZE));
        case "value" -> digits = digits(in);
        default -> in.skipChildren();
      }
    }
    if (digits == null || scale == null) {
      throw new ValueException("expected an object with a scale and a value");
    }
    return new BigDecimal(digits, scale);
  }

  /** Refuses a scale or a length that would take minutes to print. */
  static int checkSize(long digits) {
    if (digits > MOST_DIGITS || digits < -MOST_DIGITS) {
      throw new ValueException("the decimal is past the limit of " + MOST_DIGITS + " digits");
    }
    return (int) digits;
  }

  private static long unscaled(JsonParser in, DataType type) throws IOException {
    long digits = in.hasToken(JsonToken.VALUE_STRING) ? shortBase64(in.getText()) : OTHER_FORM;
    return digits != OTHER_FORM
        ? digits
        : Decimals.unscaled(exact(number(in, type.scale()), type), type);
  }

  /** The number that one to seven bytes in padded base64 spell, or else {@link #OTHER_FORM}. */
  public static long shortBase64(String text) {
    int length = text.length();
    if (length == 0 || length % 4 != 0) {
      return OTHER_FORM;
    }
    if (text.charAt(length - 1) == '=') {
      length -= text.charAt(length - 2) == '=' ? 2 : 1;
    }
    if (length > MOST_LONG_CHARACTERS) {
      return OTHER_FORM;
    }
    long bits = 0;
    for (int i = 0; i < length; i++) {
      int six = Base64Variants.MIME_NO_LINEFEEDS.decodeBase64Char(text.charAt(i));
      if (six < 0) {
        return OTHER_FORM;
      }
      bits = bits << 6 | six;
    }
    int read = length * 6;
    return bits << (Long.SIZE - read) >> (Long.SIZE - read / Byte.SIZE * Byte.SIZE);
  }

  private static BigDecimal number(JsonParser in, int scale) throws IOException {
    return in.currentToken().isNumeric()
        ? Limits.checkDigits(in.getDecimalValue())
        : new BigDecimal(digits(in), scale);
  }

  private static BigInteger digits(JsonParser in) throws IOException {
    return digits(JsonTokens.bytes(in));
  }

  private static BigInteger digits(byte[] bytes) {
    if (bytes.length == 0) {
      throw new ValueException("expected at least one byte");
    }
    checkSize(bytes.length * 2L);
    return new BigInteger(bytes);
  }

  private static BigDecimal exact(BigDecimal number, DataType type) {
    BigDecimal fitted = Decimals.fit(number, type);
    if (fitted.compareTo(number) != 0) {
      throw Decimals.overflow(type);
    }
    return fitted;
  }
}
