package dev.beamcdc.function.builtin;

import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.types.ValueException;

/** These use StrictMath, whose results are the same on every worker, so they can be keys. */
@Section("Arithmetic")
final class MathFunctions {
  private MathFunctions() {}

  @SqlFunction(
      name = {"POWER", "POW"},
      description =
          "The base raised to the exponent. Overflow, zero to a negative power, and a negative"
              + " base with a fractional exponent are errors.",
      examples = "POWER(2, 10) => 1024.0")
  static double power(double base, double exponent) {
    if (base == 0 && exponent < 0) {
      throw new ValueException("zero cannot be raised to a negative power");
    }
    if (base < 0 && !Double.isNaN(exponent) && exponent != Math.rint(exponent)) {
      throw new ValueException("a negative number cannot be raised to a fractional power");
    }
    // IEEE 754 and the databases give 1 here, and Java gives NaN.
    if (base == 1 || (base == -1 && Double.isInfinite(exponent))) {
      return 1;
    }
    return Arithmetic.finite(StrictMath.pow(base, exponent), base, exponent);
  }

  @SqlFunction(
      name = "SQRT",
      description = "The square root. A negative number is an error.",
      examples = "SQRT(6.25) => 2.5")
  static double squareRoot(double number) {
    if (number < 0) {
      throw new ValueException("a negative number has no square root");
    }
    return Math.sqrt(number);
  }

  @SqlFunction(
      name = "LN",
      description = "The natural logarithm. Zero or a negative number is an error.",
      examples = "LN(1) => 0.0")
  static double logarithm(double number) {
    if (number <= 0) {
      throw new ValueException("only a positive number has a logarithm");
    }
    return StrictMath.log(number);
  }
}
