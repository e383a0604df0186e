package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.decimal.Digits.shift;

import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.decimal.DecimalFormula;
import dev.beamcdc.function.decimal.Digits;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.CommonType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Limits;
import dev.beamcdc.vector.Storage;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Exact arithmetic, with Flink SQL's result precision and scale. */
final class DecimalArithmetic {
  /** The places that a result keeps when it must give some up to fit in 38 digits. */
  private static final int LEAST_SCALE = 6;

  private static final MathContext UNCONSTRAINED_QUOTIENT =
      new MathContext(DataType.MAX_DECIMAL_DIGITS, RoundingMode.HALF_UP);

  private DecimalArithmetic() {}

  static Term bind(Binding call, Arithmetic operator, Term a, Term b) {
    DataType x = a.type().asDecimal();
    DataType y = b.type().asDecimal();
    DataType type = resultType(operator, x, y);
    DataType aligned = CommonType.of(x, y).orElseThrow();
    if (call.optimised()
        && Storage.of(type) == Storage.LONGS
        && Storage.of(aligned) == Storage.LONGS
        && operator != Arithmetic.DIVIDE) {
      // The digits are then just integers: at one scale, or for a product at their own.
      boolean product = operator == Arithmetic.MULTIPLY;
      return call.apply(
          operator.onIntegers(Long.SIZE),
          type,
          product ? a : call.cast(a, aligned),
          product ? b : call.cast(b, aligned));
    }
    BinaryOperator<BigDecimal> exact = (p, q) -> Decimals.fit(compute(operator, p, q, type), type);
    DecimalFormula left = DecimalFormula.of(call, a);
    DecimalFormula right = DecimalFormula.of(call, b);
    BinaryOperator<long[]> onDigits = onDigits(operator, x.scale(), y.scale(), type.scale());
    if (left != null && right != null && onDigits != null) {
      boolean mayFail =
          type.precision() >= DataType.MAX_DECIMAL_DIGITS
              || (operator == Arithmetic.DIVIDE
                  && !(b.constantValue() instanceof Number divisor && divisor.doubleValue() != 0));
      boolean sum = operator == Arithmetic.ADD || operator == Arithmetic.SUBTRACT;
      int places = sum ? Math.max(0, x.scale() - y.scale()) : 0;
      return left.with(right.withMorePlaces(places), onDigits, exact)
          .bind(call, type, mayFail, a, b);
    }
    return call.apply(
        ScalarKernel.ofValues((Number p, Number q) -> exact.apply(Decimals.of(p), Decimals.of(q))),
        type,
        a,
        b);
  }

  /** For operands with the scales {@code x} and {@code y}. The second of a sum has the larger. */
  private static @Nullable BinaryOperator<long[]> onDigits(
      Arithmetic operator, int x, int y, int scale) {
    int common = Math.max(x, y);
    return switch (operator) {
      case ADD -> (a, b) -> shift(Digits.add(shift(a, common - x), b), scale - common);
      case SUBTRACT -> (a, b) -> shift(Digits.subtract(shift(a, common - x), b), scale - common);
      case MULTIPLY -> (a, b) -> shift(Digits.multiply(a, b), scale - x - y);
      case DIVIDE -> scale + y < x ? null : (a, b) -> Digits.divide(shift(a, scale + y - x), b);
      case REMAINDER -> null;
    };
  }

  private static BigDecimal compute(
      Arithmetic operator, BigDecimal a, BigDecimal b, DataType type) {
    if (b.signum() == 0 && (operator == Arithmetic.DIVIDE || operator == Arithmetic.REMAINDER)) {
      throw Arithmetic.divisionByZero();
    }
    boolean unconstrained = type.isUnconstrainedDecimal();
    BigDecimal result =
        switch (operator) {
          case ADD -> a.add(b);
          case SUBTRACT -> a.subtract(b);
          case MULTIPLY -> a.multiply(b);
          case DIVIDE ->
              unconstrained
                  ? a.divide(b, UNCONSTRAINED_QUOTIENT)
                  : a.divide(b, type.scale(), RoundingMode.HALF_UP);
          case REMAINDER -> a.remainder(b);
        };
    return unconstrained ? Limits.checkDigits(result) : result;
  }

  private static DataType resultType(Arithmetic operator, DataType x, DataType y) {
    if (x.isUnconstrainedDecimal() || y.isUnconstrainedDecimal()) {
      return DataType.UNCONSTRAINED_DECIMAL;
    }
    int wholeX = x.precision() - x.scale();
    int wholeY = y.precision() - y.scale();
    int scale =
        switch (operator) {
          case ADD, SUBTRACT, REMAINDER -> Math.max(x.scale(), y.scale());
          case MULTIPLY -> x.scale() + y.scale();
          case DIVIDE -> Math.max(LEAST_SCALE, x.scale() + y.precision() + 1);
        };
    int whole =
        switch (operator) {
          case ADD, SUBTRACT -> Math.max(wholeX, wholeY) + 1;
          case MULTIPLY -> wholeX + wholeY + 1;
          case DIVIDE -> wholeX + y.scale();
          case REMAINDER -> Math.min(wholeX, wholeY);
        };
    // A source's wider decimals keep their width.
    int most = Math.max(DataType.MAX_DECIMAL_DIGITS, Math.max(x.precision(), y.precision()));
    if (whole + scale <= most) {
      return DataType.decimal(whole + scale, scale);
    }
    return DataType.decimal(most, Math.max(most - whole, Math.min(scale, LEAST_SCALE)));
  }
}
