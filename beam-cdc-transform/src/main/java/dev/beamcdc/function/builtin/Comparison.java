package dev.beamcdc.function.builtin;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.decimal.DecimalFormula;
import dev.beamcdc.function.decimal.Digits;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Values;
import dev.beamcdc.vector.Storage;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A comparison of two values by value, whatever their types. */
enum Comparison {
  EQUAL,
  DIFFERENT,
  LESS,
  LESS_OR_EQUAL;

  @FunctionalInterface
  interface LongTest {
    boolean test(long a, long b);
  }

  @FunctionalInterface
  interface DoubleTest {
    boolean test(double a, double b);
  }

  Term bind(Binding call, Term a, Term b) {
    if (a.kind() == Kind.VARIANT || b.kind() == Kind.VARIANT) {
      return VariantComparison.bind(call, this, a, b);
    }
    if (hasNoExactCommonType(a.type(), b.type())) {
      return call.apply(
          ScalarKernel.ofValues((Number x, Number y) -> holds(compareNumbers(x, y))),
          DataType.BOOLEAN,
          a,
          b);
    }
    List<Term> both = comparable(call, List.of(a, b), needsOrder());
    Term order = orderOfWideDecimals(call, a, b, both.get(0).type());
    if (order != null) {
      int accepted = (holds(-1) ? 1 : 0) | (holds(0) ? 2 : 0) | (holds(1) ? 4 : 0);
      return call.apply(
          ScalarKernel.ofLong(sign -> (accepted >> (int) (sign + 1)) & 1).withoutBranches(),
          DataType.BOOLEAN,
          order);
    }
    Storage storage = call.optimised() ? Storage.of(both.get(0).type()) : Storage.OBJECTS;
    Kernel kernel =
        switch (storage) {
          case LONGS -> ScalarKernel.of(LongTest.class, onLongs()).withoutBranches();
          case DOUBLES -> ScalarKernel.of(DoubleTest.class, onDoubles()).withoutBranches();
          case OBJECTS -> ScalarKernel.of(BiPredicate.class, onObjects());
        };
    return call.apply(kernel, DataType.BOOLEAN, both.get(0), both.get(1));
  }

  /** The sign of {@code a - b}, if their common type is a wide decimal that longs can stand for. */
  private static @Nullable Term orderOfWideDecimals(Binding call, Term a, Term b, DataType common) {
    DecimalFormula left = DecimalFormula.of(call, a);
    DecimalFormula right = DecimalFormula.of(call, b);
    if (left == null
        || right == null
        || Storage.of(common) != Storage.OBJECTS
        || common.precision() >= DataType.MAX_DECIMAL_DIGITS) {
      return null;
    }
    int leftPlaces = common.scale() - a.type().scale();
    int rightPlaces = common.scale() - b.type().scale();
    return left.withMorePlaces(leftPlaces)
        .with(
            right.withMorePlaces(rightPlaces),
            (x, y) -> Digits.signum(Digits.subtract(x, y)),
            (x, y) -> BigDecimal.valueOf(x.compareTo(y)))
        .bind(call, DataType.decimal(1, 0), false, a, b);
  }

  /**
   * Converts the terms to one type. Text is never compared with a number, since the two sort
   * differently.
   */
  static List<Term> comparable(Binding call, List<Term> terms, boolean ordered) {
    List<Term> typed = numbersForText(terms);
    Term text = typed.stream().filter(term -> term.kind().isText()).findFirst().orElse(null);
    for (Term term : typed) {
      if (text != null && (term.kind().isNumeric() || term.kind() == Kind.BOOLEAN)) {
        throw new BindException(
            "cannot compare " + term.type() + " with " + text.type() + "; CAST one of them");
      }
      if (term.type().holdsOpaque() || (ordered && !hasOrder(term.type()))) {
        throw new BindException(
            term, term.type() + (ordered ? " has no order" : " cannot be compared"));
      }
    }
    return call.unify(typed);
  }

  /** Converts the term to the type in which it is compared with values of {@code other}. */
  static Term comparableWith(Binding call, Term term, DataType other) {
    return comparable(call, List.of(term, Term.constant(other, null)), false).get(0);
  }

  /** Beside a number, a literal such as '42' can only mean that number. */
  private static List<Term> numbersForText(List<Term> terms) {
    if (terms.stream().noneMatch(term -> term.kind().isNumeric())) {
      return terms;
    }
    return terms.stream()
        .map(
            term ->
                term.literalValue() instanceof String text
                        && text.matches("-?\\d{1,38}(\\.\\d{1,38})?")
                    ? decimal(new BigDecimal(text))
                    : term)
        .toList();
  }

  private static Term decimal(BigDecimal value) {
    return Term.constant(
        DataType.decimal(Math.max(value.precision(), value.scale()), value.scale()), value);
  }

  private static boolean hasOrder(DataType type) {
    return type.kind() != Kind.MAP
        && type.kind() != Kind.VARIANT
        && type.fields().stream().allMatch(field -> hasOrder(field.type()));
  }

  boolean needsOrder() {
    return this == LESS || this == LESS_OR_EQUAL;
  }

  boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case DIFFERENT -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
    };
  }

  /** Whether different numbers of these types could become equal as doubles. */
  static boolean hasNoExactCommonType(DataType a, DataType b) {
    return losesDigits(a, b) || losesDigits(b, a);
  }

  private static boolean losesDigits(DataType exact, DataType floating) {
    if (!floating.kind().isFloatingPoint()
        || !(exact.kind().isInteger() || exact.kind() == Kind.DECIMAL)) {
      return false;
    }
    int digits = exact.asDecimal().precision();
    return digits == 0 || digits > Decimals.DOUBLE_DIGITS;
  }

  /**
   * Orders numbers of any two types. Against a decimal, a float counts as its shortest decimal
   * form.
   */
  static int compareNumbers(Number a, Number b) {
    int order = Values.compareDoubles(a.doubleValue(), b.doubleValue());
    if (order != 0 || (isFloat(a) && isFloat(b))) {
      return order;
    }
    if (Double.isInfinite(a.doubleValue()) && (isFloat(a) || isFloat(b))) {
      return (int) Math.signum(a.doubleValue()) * (isFloat(a) ? 1 : -1);
    }
    return digits(a, b).compareTo(digits(b, a));
  }

  private static BigDecimal digits(Number number, Number other) {
    if (!isFloat(number)) {
      return Decimals.of(number);
    }
    return other instanceof Long
        ? new BigDecimal(number.doubleValue())
        : Decimals.shortest(number.doubleValue());
  }

  private static boolean isFloat(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private LongTest onLongs() {
    return switch (this) {
      case EQUAL -> (a, b) -> a == b;
      case DIFFERENT -> (a, b) -> a != b;
      case LESS -> (a, b) -> a < b;
      case LESS_OR_EQUAL -> (a, b) -> a <= b;
    };
  }

  /** The order of {@link Values#compareDoubles}, with the rare NaN case in a branch of its own. */
  private DoubleTest onDoubles() {
    return switch (this) {
      case EQUAL -> (a, b) -> Double.isNaN(b) ? Double.isNaN(a) : a == b;
      case DIFFERENT -> (a, b) -> Double.isNaN(b) ? !Double.isNaN(a) : a != b;
      case LESS -> (a, b) -> Double.isNaN(b) ? !Double.isNaN(a) : a < b;
      case LESS_OR_EQUAL -> (a, b) -> Double.isNaN(b) || a <= b;
    };
  }

  private BiPredicate<Object, Object> onObjects() {
    return switch (this) {
      case EQUAL -> (a, b) -> Values.equal(a, b);
      case DIFFERENT -> (a, b) -> !Values.equal(a, b);
      case LESS -> (a, b) -> Values.compare(a, b) < 0;
      case LESS_OR_EQUAL -> (a, b) -> Values.compare(a, b) <= 0;
    };
  }
}
