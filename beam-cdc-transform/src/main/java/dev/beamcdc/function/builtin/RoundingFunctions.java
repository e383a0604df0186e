package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.INTEGER;
import static dev.beamcdc.function.Family.NUMERIC;

import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.decimal.DecimalFormula;
import dev.beamcdc.function.decimal.Digits;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Integers;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.PowerOfTen;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

@Section("Arithmetic")
final class RoundingFunctions {
  private RoundingFunctions() {}

  @SqlFunction(
      name = {"CEIL", "CEILING"},
      returns = "the same type, with no decimal places",
      description = "The least whole number that is not below the number.",
      examples = "CEIL(-1.5) => \"-1\"")
  static Term ceil(Binding call, @Accepts(NUMERIC) Term number) {
    return whole(call, number, ScalarKernel.ofDouble(Math::ceil), RoundingMode.CEILING);
  }

  @SqlFunction(
      name = "FLOOR",
      returns = "the same type, with no decimal places",
      description = "The greatest whole number that is not above the number.",
      examples = "FLOOR(-1.5) => \"-2\"")
  static Term floor(Binding call, @Accepts(NUMERIC) Term number) {
    return whole(call, number, ScalarKernel.ofDouble(Math::floor), RoundingMode.FLOOR);
  }

  private static Term whole(Binding call, Term number, ScalarKernel onDoubles, RoundingMode mode) {
    DataType type = number.type();
    if (type.kind().isInteger()) {
      return call.retype(number, type);
    }
    if (type.kind().isFloatingPoint()) {
      return call.apply(onDoubles.withoutBranches(), type, number);
    }
    DataType result = type.isUnconstrainedDecimal() ? type : DataType.decimal(type.precision(), 0);
    DecimalFormula formula = DecimalFormula.of(call, number);
    if (formula != null) {
      return formula
          .then(
              digits -> Digits.shift(digits, -type.scale(), mode), value -> value.setScale(0, mode))
          .bind(call, result, false, number);
    }
    return call.apply(
        ScalarKernel.ofValue((BigDecimal value) -> value.setScale(0, mode)), result, number);
  }

  @SqlFunction(
      name = "ROUND",
      returns = "the same type, with no decimal places",
      description = "The nearest whole number, with halves rounded away from zero.",
      examples = "ROUND(2.5) => \"3\"")
  static Term round(Binding call, @Accepts(NUMERIC) Term number) {
    return round(call, number, Term.literal(DataType.INT, 0));
  }

  @SqlFunction(
      name = "ROUND",
      returns = "the same type; a DECIMAL gets that scale if `places` is a literal",
      description =
          "The number rounded half-up to that many decimal places. A negative `places`"
              + " rounds to tens, hundreds and so on. A float is first converted to its shortest"
              + " decimal form.",
      examples = {"ROUND(1.005e0, 2) => 1.01", "ROUND(1250, -2) => 1300"})
  static Term round(Binding call, @Accepts(NUMERIC) Term number, @Accepts(INTEGER) Term places) {
    DataType type = roundedType(number.type(), places);
    if (call.optimised()
        && type.kind() == Kind.DECIMAL
        && !type.isUnconstrainedDecimal()
        && places.literalValue() instanceof Integer scale
        && scale >= 0) {
      return call.cast(number, type);
    }
    ScalarKernel unboxed =
        call.optimised() && places.literalValue() instanceof Integer scale
            ? unboxed(type, scale)
            : null;
    if (unboxed != null) {
      return call.apply(unboxed, type, number);
    }
    return call.apply(
        ScalarKernel.ofValues(
            (Number value, Number scale) -> rounded(value, scale.longValue(), type)),
        type,
        number,
        places);
  }

  private static @Nullable ScalarKernel unboxed(DataType type, int places) {
    if (places < -Decimals.LONG_DIGITS || places > Decimals.LONG_DIGITS) {
      return null;
    }
    long unit = Decimals.powerOfTen(Math.abs(places));
    if (type.kind() == Kind.DOUBLE && places >= 0) {
      double factor = (double) unit;
      return ScalarKernel.ofDouble(
          value ->
              Math.abs(value) * factor < Decimals.ROUNDED_LIMIT
                  ? Decimals.roundedDigits(value, factor) / factor
                  : (Double) rounded(value, places, type));
    }
    if (type.kind().isInteger() && places < 0) {
      int bits = Integers.bits(type.kind());
      long limit = Decimals.powerOfTen(Decimals.LONG_DIGITS);
      PowerOfTen dropped = PowerOfTen.of(-places);
      return ScalarKernel.ofLong(
          value ->
              value < limit && value > -limit
                  ? Integers.fit(dropped.roundOff(value) * unit, bits)
                  : (Long) rounded(value, places, type));
    }
    return null;
  }

  private static DataType roundedType(DataType type, Term places) {
    if (type.kind() != Kind.DECIMAL || type.isUnconstrainedDecimal()) {
      return type;
    }
    boolean literal = places.literalValue() instanceof Integer;
    int wanted = places.literalValue() instanceof Integer scale ? scale : type.scale();
    if (literal && wanted >= type.scale()) {
      return type;
    }
    // One more whole digit, for 9.99 to become 10.0.
    int scale = Math.max(wanted, 0);
    int most = Math.max(DataType.MAX_DECIMAL_DIGITS, type.precision());
    return DataType.decimal(Math.min(most, type.precision() - type.scale() + 1 + scale), scale);
  }

  private static Object rounded(Number value, long places, DataType type) {
    if (type.kind().isFloatingPoint() && !Double.isFinite(value.doubleValue())) {
      return value;
    }
    BigDecimal exact = Decimals.of(value);
    // Rounding further to the left also gives zero, but takes much longer.
    long leftmost = Math.min(0, (long) exact.scale() - exact.precision() - 1);
    BigDecimal result =
        places >= exact.scale()
            ? exact
            : exact.setScale((int) Math.max(places, leftmost), RoundingMode.HALF_UP);
    return switch (type.kind()) {
      case DECIMAL -> Decimals.fit(result.scale() < 0 ? result.setScale(0) : result, type);
      case FLOAT -> Arithmetic.finite(result.floatValue(), 0, 0);
      case DOUBLE -> Arithmetic.finite(result.doubleValue(), 0, 0);
      default -> Integers.fit(result.longValueExact(), Integers.bits(type.kind()));
    };
  }
}
