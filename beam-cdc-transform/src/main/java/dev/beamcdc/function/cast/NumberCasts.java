package dev.beamcdc.function.cast;

import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Integers;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.PowerOfTen;
import dev.beamcdc.types.Utf8;
import dev.beamcdc.types.ValueText;
import dev.beamcdc.vector.Storage;
import java.util.function.DoubleToLongFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Casts between text, doubles and exact numbers without boxing. They handle the usual values, and
 * leave the rest and all errors to the general conversion.
 */
final class NumberCasts {
  private static final long UNUSUAL = Long.MIN_VALUE;
  private static final int PLACES_BITS = 5;

  /** So many digits leave room in a long for the places. */
  private static final int LONGEST_DECIMAL = 17;

  /** The decimal places up to which a double's text is found by scaling it. */
  private static final int SHORT_PLACES = 6;

  private static final double SHORT_UNIT = 1e6;

  interface LongText {
    String of(long value);
  }

  interface DoubleText {
    String of(double value);
  }

  private NumberCasts() {}

  static @Nullable ScalarKernel between(DataType from, DataType to, Conversion general) {
    if (to.equals(DataType.STRING)) {
      return toText(from);
    }
    if (from.kind().isText()) {
      return fromText(to, general);
    }
    return from.kind() == Kind.DOUBLE ? fromDouble(to, general) : null;
  }

  private static @Nullable ScalarKernel toText(DataType from) {
    if (from.kind() == Kind.DOUBLE) {
      return ScalarKernel.of(DoubleText.class, (DoubleText) NumberCasts::text);
    }
    int scale = from.scale();
    return from.kind().isInteger() || isNarrowDecimal(from)
        ? ScalarKernel.of(LongText.class, (LongText) digits -> text(digits, scale))
        : null;
  }

  private static @Nullable ScalarKernel fromText(DataType to, Conversion general) {
    if (to.kind().isInteger()) {
      int dropped = Long.SIZE - Integers.bits(to.kind());
      return parsing(
          text -> {
            long number = lowBits(text);
            return number != UNUSUAL ? number << dropped >> dropped : general.stored(text, to);
          });
    }
    if (isNarrowDecimal(to)) {
      int scale = to.scale();
      int precision = to.precision();
      return parsing(
          text -> {
            long number = decimal(text, precision, scale);
            return number != UNUSUAL ? number : general.stored(text, to);
          });
    }
    if (to.kind() != Kind.DOUBLE) {
      return null;
    }
    ToDoubleFunction<String> code =
        text -> {
          // Both operands are exact, so the quotient is the nearest double.
          long read = text.length() <= Decimals.DOUBLE_DIGITS ? digitsAndPlaces(text) : UNUSUAL;
          return read != UNUSUAL
              ? (read >> PLACES_BITS) / (double) Decimals.powerOfTen(places(read))
              : (Double) general.present(text);
        };
    return ScalarKernel.of(ToDoubleFunction.class, code);
  }

  private static @Nullable ScalarKernel fromDouble(DataType to, Conversion general) {
    DoubleToLongFunction code;
    if (to.kind().isInteger()) {
      int dropped = Long.SIZE - Integers.bits(to.kind());
      code =
          value ->
              Math.abs(value) < 0x1p63
                  ? (long) value << dropped >> dropped
                  : general.stored(value, to);
    } else if (isNarrowDecimal(to)) {
      double unit = (double) Decimals.powerOfTen(to.scale());
      double limit = Math.min(Decimals.ROUNDED_LIMIT, Decimals.powerOfTen(to.precision()) - 1.0);
      code =
          value ->
              Math.abs(value) * unit < limit
                  ? Decimals.roundedDigits(value, unit)
                  : general.stored(value, to);
    } else {
      return null;
    }
    return ScalarKernel.of(DoubleToLongFunction.class, code);
  }

  private static ScalarKernel parsing(ToLongFunction<String> code) {
    return ScalarKernel.of(ToLongFunction.class, code);
  }

  private static boolean isNarrowDecimal(DataType type) {
    return type.kind() == Kind.DECIMAL && Storage.of(type) == Storage.LONGS;
  }

  private static long decimal(String text, int precision, int scale) {
    long read = digitsAndPlaces(text);
    if (read == UNUSUAL) {
      return UNUSUAL;
    }
    long number = read >> PLACES_BITS;
    int missing = scale - places(read);
    if (missing < 0) {
      number = PowerOfTen.of(-missing).roundOff(number);
      missing = 0;
    }
    return Math.abs(number) < Decimals.powerOfTen(precision - missing)
        ? number * Decimals.powerOfTen(missing)
        : UNUSUAL;
  }

  /** A cast to an integer keeps the low bits, so the sum may overflow. */
  private static long lowBits(String text) {
    int length = text.length();
    int first = length > 1 && text.charAt(0) == '-' ? 1 : 0;
    if (length == 0 || length > Limits.NUMBER_DIGITS) {
      return UNUSUAL;
    }
    long number = 0;
    for (int i = first; i < length; i++) {
      char digit = (char) (text.charAt(i) - '0');
      if (digit > 9) {
        return UNUSUAL;
      }
      number = number * 10 + digit;
    }
    return first == 1 ? -number : number;
  }

  /** The digits of short text such as {@code -12.5}, with its {@link #places} in the low bits. */
  private static long digitsAndPlaces(String text) {
    int length = text.length();
    int first = length > 1 && text.charAt(0) == '-' ? 1 : 0;
    if (length == 0 || length > LONGEST_DECIMAL) {
      return UNUSUAL;
    }
    int point = 0;
    long number = 0;
    for (int i = first; i < length; i++) {
      char symbol = text.charAt(i);
      if ((char) (symbol - '0') <= 9) {
        number = number * 10 + (symbol - '0');
      } else if (symbol == '.' && point == 0 && i > first) {
        point = i;
      } else {
        return UNUSUAL;
      }
    }
    return ((first == 1 ? -number : number) << PLACES_BITS) | (point == 0 ? 0 : length - 1 - point);
  }

  private static int places(long digitsAndPlaces) {
    return (int) digitsAndPlaces & ((1 << PLACES_BITS) - 1);
  }

  /** A decimal of few digits that reads back as the double is its shortest form. */
  private static String text(double value) {
    long digits = (long) Math.rint(value * SHORT_UNIT);
    // Outside this range the text has an exponent.
    if (!(Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7) || digits / SHORT_UNIT != value) {
      return ValueText.of(value);
    }
    int scale = SHORT_PLACES;
    for (; scale > 1 && digits % 10 == 0; scale--) {
      digits /= 10;
    }
    return text(digits, scale);
  }

  private static String text(long digits, int scale) {
    if (scale == 0) {
      return digits == (int) digits ? Integer.toString((int) digits) : Long.toString(digits);
    }
    // There is room for a sign, a zero and a point.
    byte[] text = new byte[Decimals.LONG_DIGITS + 3];
    int start = text.length;
    long rest = Math.abs(digits);
    for (int i = 0; i < scale; i++) {
      text[--start] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    text[--start] = '.';
    do {
      text[--start] = (byte) ('0' + rest % 10);
      rest /= 10;
    } while (rest != 0);
    if (digits < 0) {
      text[--start] = '-';
    }
    return Utf8.decodeAscii(text, start);
  }
}
