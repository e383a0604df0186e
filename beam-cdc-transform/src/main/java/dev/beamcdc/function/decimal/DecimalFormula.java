package dev.beamcdc.function.decimal;

import dev.beamcdc.function.Binding;
import dev.beamcdc.function.FusedKernel;
import dev.beamcdc.function.Invocation;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Nested decimal operations as one kernel, whose inputs are held as longs. In {@code ROUND(price *
 * quantity + tax, 2)} the inner results then never become objects.
 *
 * <p>Each operation is given twice: on {@link Digits}, and exactly, for the rows where those
 * overflow. Only the outermost operation may fail, so errors are those of separate kernels.
 */
public final class DecimalFormula implements FusedKernel {
  /** Bounds the recursion, and the work that is repeated for a subexpression that is used twice. */
  private static final int MAX_OPERATIONS = 16;

  private final int operations;
  private final boolean mayFail;

  /**
   * Both take their inputs' vectors from the iterator, in order. The first fills the array that it
   * gets.
   */
  private final BiFunction<Iterator<Vector>, long[], long[]> digitsOfRows;

  private final BiFunction<Iterator<Vector>, Integer, BigDecimal> valueAtRow;

  private DecimalFormula(
      int operations,
      boolean mayFail,
      BiFunction<Iterator<Vector>, long[], long[]> digitsOfRows,
      BiFunction<Iterator<Vector>, Integer, BigDecimal> valueAtRow) {
    this.operations = operations;
    this.mayFail = mayFail;
    this.digitsOfRows = digitsOfRows;
    this.valueAtRow = valueAtRow;
  }

  /** The term as an operand, or null if it cannot be computed on longs. */
  public static @Nullable DecimalFormula of(Binding call, Term term) {
    if (!call.optimised() || !(term.kind().isInteger() || term.kind() == Kind.DECIMAL)) {
      return null;
    }
    if (Storage.of(term.type()) == Storage.LONGS) {
      int scale = term.type().scale();
      return new DecimalFormula(
          0,
          false,
          (vectors, target) -> copy(vectors.next(), target),
          (vectors, row) -> BigDecimal.valueOf(vectors.next().getLong(row), scale));
    }
    return term.operation() instanceof TermOperation.Apply apply
            && apply.kernel() instanceof DecimalFormula formula
            && !formula.mayFail
            && formula.operations < MAX_OPERATIONS
        ? formula
        : null;
  }

  public DecimalFormula then(
      UnaryOperator<long[]> onDigits, Function<BigDecimal, BigDecimal> exact) {
    return new DecimalFormula(
        operations + 1, false, digitsOfRows.andThen(onDigits), valueAtRow.andThen(exact));
  }

  /** The same number with more decimal places. */
  public DecimalFormula withMorePlaces(int places) {
    return places == 0 ? this : then(digits -> Digits.shift(digits, places), value -> value);
  }

  /** {@code onDigits} must not change its second array, which may be an input's own. */
  public DecimalFormula with(
      DecimalFormula other, BinaryOperator<long[]> onDigits, BinaryOperator<BigDecimal> exact) {
    return new DecimalFormula(
        operations + other.operations + 1,
        false,
        (vectors, target) ->
            onDigits.apply(
                digitsOfRows.apply(vectors, target), other.operand(vectors, target.length)),
        (vectors, row) ->
            exact.apply(valueAtRow.apply(vectors, row), other.valueAtRow.apply(vectors, row)));
  }

  /**
   * The formula as a term of a DECIMAL type with a precision.
   *
   * @param mayFail whether the last operation can throw
   */
  public Term bind(Binding call, DataType type, boolean mayFail, Term... arguments) {
    var kernel = new DecimalFormula(operations, mayFail, digitsOfRows, valueAtRow);
    return call.apply(kernel, type, arguments);
  }

  @Override
  public List<Term> inputs(List<Term> arguments) {
    return arguments.stream()
        .flatMap(
            term ->
                Storage.of(term.type()) == Storage.LONGS ? Stream.of(term) : term.inputs().stream())
        .toList();
  }

  @Override
  public void apply(Invocation call) {
    Vector result = call.result();
    List<Vector> vectors = Arrays.asList(call.arguments());
    boolean narrow = result.storage() == Storage.LONGS;
    long[] digits =
        digitsOfRows.apply(
            vectors.iterator(),
            narrow ? result.longs() : new long[call.selectedRows().batchSize()]);
    if (!narrow) {
      result.setDigits(digits);
    }
    long most = narrow ? Decimals.powerOfTen(result.type().precision()) - 1 : Long.MAX_VALUE;
    if (Digits.allWithin(digits, most)) {
      return;
    }
    Selection rows = call.rows();
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.row(i);
      if (digits[row] > most || digits[row] < -most) {
        computeExactly(call, vectors, row);
      }
    }
  }

  private void computeExactly(Invocation call, List<Vector> vectors, int row) {
    try {
      call.set(row, valueAtRow.apply(vectors.iterator(), row));
    } catch (ValueException e) {
      call.fail(row, e);
    }
  }

  /** The digits in an array that must not be changed, since it may be an input's own. */
  private long[] operand(Iterator<Vector> vectors, int size) {
    if (operations > 0) {
      return digitsOfRows.apply(vectors, new long[size]);
    }
    Vector input = vectors.next();
    return input.isConstant() ? copy(input, new long[size]) : input.longs();
  }

  private static long[] copy(Vector vector, long[] target) {
    if (vector.isConstant()) {
      Arrays.fill(target, vector.getLong(0));
    } else {
      System.arraycopy(vector.longs(), 0, target, 0, target.length);
    }
    return target;
  }
}
