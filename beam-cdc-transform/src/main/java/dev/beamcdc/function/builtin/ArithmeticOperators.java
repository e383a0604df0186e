package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.NUMERIC;

import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.function.decimal.DecimalFormula;
import dev.beamcdc.function.decimal.Digits;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Integers;
import dev.beamcdc.vector.Storage;
import java.math.BigDecimal;
import java.util.function.UnaryOperator;

@Section("Arithmetic")
final class ArithmeticOperators {
  private ArithmeticOperators() {}

  @SqlFunction(
      name = "+",
      usage = "number + number",
      returns = "the wider type",
      description = "The sum. Overflow is an error.",
      examples = {"1 + 2 => 3", "0.1 + 0.2 => \"0.3\""})
  static Term add(Binding call, @Accepts(NUMERIC) Term a, @Accepts(NUMERIC) Term b) {
    return Arithmetic.ADD.bind(call, a, b);
  }

  @SqlFunction(
      name = "-",
      usage = "number - number",
      returns = "the wider type",
      description = "The difference.",
      examples = "1 - 3 => -2")
  static Term subtract(Binding call, @Accepts(NUMERIC) Term a, @Accepts(NUMERIC) Term b) {
    return Arithmetic.SUBTRACT.bind(call, a, b);
  }

  @SqlFunction(
      name = "*",
      usage = "number * number",
      returns = "the wider type",
      description = "The product. For decimals, its scale is the sum of their scales.",
      examples = "19.99 * 3 => \"59.97\"")
  static Term multiply(Binding call, @Accepts(NUMERIC) Term a, @Accepts(NUMERIC) Term b) {
    return Arithmetic.MULTIPLY.bind(call, a, b);
  }

  @SqlFunction(
      name = "/",
      usage = "number / number",
      returns = "the wider type",
      description =
          "The quotient. Integer division truncates, and a decimal quotient has at least"
              + " six decimal places. Division by zero is an error.",
      examples = {"7 / 2 => 3", "7.0 / 2e0 => 3.5"})
  static Term divide(Binding call, @Accepts(NUMERIC) Term a, @Accepts(NUMERIC) Term b) {
    return Arithmetic.DIVIDE.bind(call, a, b);
  }

  @SqlFunction(
      name = {"%", "MOD"},
      usage = "number % number",
      returns = "the wider type",
      description = "The remainder, with the sign of the dividend.",
      examples = "-7 % 2 => -1")
  static Term remainder(Binding call, @Accepts(NUMERIC) Term a, @Accepts(NUMERIC) Term b) {
    return Arithmetic.REMAINDER.bind(call, a, b);
  }

  @SqlFunction(
      name = "+",
      usage = "+number",
      returns = "the same type",
      description = "The number itself.",
      examples = "+(2) => 2")
  static Term plus(Binding call, @Accepts(NUMERIC) Term number) {
    return call.retype(number, number.type());
  }

  @SqlFunction(
      name = "-",
      usage = "-number",
      returns = "the same type",
      description = "The number, negated.",
      examples = "-(1 + 1) => -2")
  static Term negate(Binding call, @Accepts(NUMERIC) Term number) {
    int bits = Integers.bits(number.kind());
    Kernel kernel =
        switch (Storage.of(number.type())) {
          case LONGS ->
              ScalarKernel.ofLong(value -> Integers.fit(Math.negateExact(value), bits))
                  .withoutBranches();
          case DOUBLES -> ScalarKernel.ofDouble(value -> -value).withoutBranches();
          case OBJECTS -> ScalarKernel.ofValue((BigDecimal value) -> value.negate());
        };
    return changeSign(call, number, kernel, Digits::negate, BigDecimal::negate);
  }

  @SqlFunction(
      name = "ABS",
      returns = "the same type",
      description = "The absolute value.",
      examples = "ABS(-3) => 3")
  static Term abs(Binding call, @Accepts(NUMERIC) Term number) {
    int bits = Integers.bits(number.kind());
    Kernel kernel =
        switch (Storage.of(number.type())) {
          case LONGS ->
              ScalarKernel.ofLong(value -> Integers.fit(Math.absExact(value), bits))
                  .withoutBranches();
          case DOUBLES -> ScalarKernel.ofDouble(Math::abs).withoutBranches();
          case OBJECTS -> ScalarKernel.ofValue((BigDecimal value) -> value.abs());
        };
    return changeSign(call, number, kernel, Digits::abs, BigDecimal::abs);
  }

  /** Extends the formula that computes a wide decimal, if there is one, or else runs the kernel. */
  private static Term changeSign(
      Binding call,
      Term number,
      Kernel kernel,
      UnaryOperator<long[]> onDigits,
      UnaryOperator<BigDecimal> exact) {
    DecimalFormula formula =
        Storage.of(number.type()) == Storage.OBJECTS ? DecimalFormula.of(call, number) : null;
    return formula != null
        ? formula.then(onDigits, exact).bind(call, number.type(), false, number)
        : call.apply(kernel, number.type(), number);
  }

  @SqlFunction(
      name = "UUID",
      volatility = Volatility.VOLATILE,
      returns = "STRING",
      description = "A random version 4 UUID, new at each call.",
      examples = "CHAR_LENGTH(UUID()) => 36")
  static Term uuid(Binding call) {
    return call.apply(new UuidKernel(), DataType.STRING);
  }
}
