package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.BOOLEAN;
import static dev.beamcdc.function.Family.BYTES;
import static dev.beamcdc.function.Family.NUMERIC;
import static dev.beamcdc.function.Family.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueText;
import java.util.HexFormat;
import java.util.function.LongFunction;

/** Numbers in other bases. As in MySQL, they have 64 bits, and are negative in two's complement. */
@Section("Text")
final class RadixFunctions {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private RadixFunctions() {}

  @SqlFunction(
      name = "CONV",
      description =
          "A whole number that is written in one base, written in another. Bases go from 2 to 36."
              + " As in MySQL, the number has 64 bits, and is unsigned unless the base is negative."
              + " A digit that the base lacks, or a number that does not fit, is an error.",
      examples = {"CONV('ff', 16, 10) => \"255\"", "CONV(-255, 10, -16) => \"-FF\""})
  static String convert(String number, long fromBase, long toBase) {
    long bits = parse(number.strip(), radix(fromBase), fromBase < 0);
    String digits =
        toBase < 0
            ? Long.toString(bits, radix(toBase))
            : Long.toUnsignedString(bits, radix(toBase));
    return LetterCase.UPPER.of(digits);
  }

  private static int radix(long base) {
    if (base < -36 || base > 36 || Math.abs(base) < 2) {
      throw new ValueException("a base must be from 2 to 36, or from -2 to -36");
    }
    return (int) Math.abs(base);
  }

  private static long parse(String number, int radix, boolean signed) {
    try {
      // Java would also read the digits of other scripts.
      if (CharMatcher.ascii().matchesAllOf(number)) {
        return signed || number.startsWith("-")
            ? Long.parseLong(number, radix)
            : Long.parseUnsignedLong(number, radix);
      }
    } catch (NumberFormatException e) {
      // Its message quotes the value.
    }
    throw new ValueException("the text is not a whole number of at most 64 bits in that base");
  }

  @SqlFunction(
      name = "HEX",
      usage = "HEX(value INTEGER | STRING | BYTES)",
      returns = "STRING",
      description =
          "Upper-case hexadecimal: of a whole number's 64 bits, of bytes, or of a text's UTF-8.",
      examples = {"HEX(255) => \"FF\"", "HEX('é') => \"C3A9\""})
  static Term hex(Binding call, @Accepts({STRING, BYTES, NUMERIC, BOOLEAN}) Term value) {
    DataType type = value.type();
    if (type.kind().isText() || type.kind().isBinary()) {
      return call.apply(ScalarKernel.ofValue(RadixFunctions::ofBytes), DataType.STRING, value);
    }
    // BIGINT UNSIGNED is a DECIMAL(20, 0). Other numbers would silently be taken as their text.
    boolean whole = type.kind() == Kind.DECIMAL && type.scale() == 0 && type.precision() > 0;
    if (!whole && !type.kind().isInteger()) {
      throw new BindException(value, "HEX does not take " + type + "; CAST it to BIGINT or STRING");
    }
    if (call.optimised() && type.kind().isInteger()) {
      LongFunction<String> digits =
          number -> HEX.toHexDigits(number, (67 - Long.numberOfLeadingZeros(number | 1)) / 4);
      return call.apply(ScalarKernel.of(LongFunction.class, digits), DataType.STRING, value);
    }
    return call.apply(
        ScalarKernel.ofValue((Number number) -> convert(ValueText.of(number), 10, 16)),
        DataType.STRING,
        value);
  }

  private static String ofBytes(Object value) {
    byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    Limits.checkValueSize(2L * bytes.length);
    return HEX.formatHex(bytes);
  }
}
