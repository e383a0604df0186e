package dev.beamcdc.function;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.types.DataType;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** What a {@link Term} does with its arguments. */
@Internal
public sealed interface TermOperation {
  /** Reads a column, or after the columns a metadata field. */
  record Input(int index) implements TermOperation {}

  /**
   * The same value, or error, in every row.
   *
   * @param literal whether the user wrote it, rather than the optimiser computing it
   */
  record Constant(Vector value, boolean literal) implements TermOperation {}

  /** Operations that decide which rows their arguments run on, or that need no loop. */
  enum Control implements TermOperation {
    AND,
    OR,
    IS_NULL,
    IS_NOT_NULL,
    /** Conditions and results in turn, then the result for all other rows. */
    CASE,
    COALESCE,
    /** NULL in place of an error. */
    TRY,
    /** Widens the type without converting the stored values. */
    RETYPE
  }

  /**
   * A lambda as an argument of a call. It is never evaluated: the function gives it its parameters'
   * types through {@link Binding#forEach}.
   *
   * @param binder throws if the body has a mistake
   */
  record Lambda(int parameters, Function<List<DataType>, Closure> binder)
      implements TermOperation {}

  /**
   * A lambda's body. Its inputs are the parameters, and after them the captured terms.
   *
   * @param captured what the body reads from outside the lambda
   */
  record Closure(Term body, List<Term> captured) {}

  /**
   * An array of the body's results for the elements of an array, or the keys and values of a map.
   * The arguments are that collection, and then the terms that the {@link Closure} captured.
   *
   * @param function the name in errors
   */
  record ForEach(String function, Term body) implements TermOperation {}

  /**
   * Runs a kernel on evaluated arguments.
   *
   * @param function the name in errors
   * @param acceptsNull the arguments whose NULL reaches the kernel, rather than being the result
   */
  record Apply(String function, Kernel kernel, Volatility volatility, IntPredicate acceptsNull)
      implements TermOperation {
    private static final Set<String> COMPARISONS =
        Set.of("=", "<>", "<", "<=", ">", ">=", "IN", "BETWEEN");

    /** Whether this is a comparison, or a step of one. */
    public boolean isComparison() {
      return COMPARISONS.contains(function);
    }

    /**
     * Computes these rows. The result is a new vector, or an argument's vector that is being
     * reused.
     */
    public void invoke(Vector[] arguments, Vector result, Selection rows, CallContext context) {
      // Backwards, so that the first argument's error wins.
      for (int i = arguments.length - 1; i >= 0; i--) {
        result.inheritStates(arguments[i], rows, !acceptsNull.test(i));
      }
      kernel.apply(new Invocation(function, arguments, rows, result, context));
    }
  }
}
