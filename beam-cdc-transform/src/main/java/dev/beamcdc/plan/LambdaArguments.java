package dev.beamcdc.plan;

import dev.beamcdc.function.Binding;
import dev.beamcdc.function.FunctionDefinition;
import dev.beamcdc.function.Notation;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation.Closure;
import dev.beamcdc.function.TermOperation.Lambda;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.Expression.FunctionCall;
import dev.beamcdc.types.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The lambdas among one call's arguments. Only the function knows the types of their parameters, so
 * each body is bound when the function asks for it.
 */
final class LambdaArguments {
  /** Abandons a call whose lambda needs a schema, or has a mistake that is already recorded. */
  private static final class UnboundBody extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnboundBody() {
      super(null, null, false, false);
    }
  }

  private final Binder binder;

  // All by the argument's position.
  private final Map<Integer, FunctionCall> written = new LinkedHashMap<>();
  private final Map<Integer, @Nullable Closure> bound = new HashMap<>();

  LambdaArguments(Binder binder, FunctionCall call) {
    this.binder = binder;
    for (int i = 0; i < call.arguments().size(); i++) {
      if (isLambda(call.arguments().get(i))) {
        written.put(i, (FunctionCall) call.arguments().get(i));
      }
    }
  }

  static boolean isLambda(Expression argument) {
    return argument instanceof FunctionCall call && call.isLambda();
  }

  boolean isEmpty() {
    return written.isEmpty();
  }

  /** Whether the function can take lambdas in these positions. If not, a mistake is recorded. */
  boolean fit(FunctionDefinition function) {
    if (isEmpty() || (function.notation() == Notation.WITH_LAMBDAS && !written.containsKey(0))) {
      return true;
    }
    binder.refuse(
        written.values().iterator().next().offset(),
        function.name() + " takes no lambda here; to read JSON, use JSON_VALUE");
    return false;
  }

  /** Puts the lambdas among the arguments and binds the call. Null if a body cannot be bound. */
  @Nullable Term bind(FunctionDefinition function, Binding binding, List<Term> arguments) {
    written.forEach(
        (position, lambda) ->
            arguments.set(
                position,
                Term.lambda(
                    new Lambda(
                        lambda.parameters().size(), types -> body(position, lambda, types)))));
    try {
      return function.bind(binding, arguments);
    } catch (UnboundBody e) {
      return null;
    }
  }

  private Closure body(int position, FunctionCall lambda, List<DataType> types) {
    Closure closure = binder.closure(lambda, types);
    bound.put(position, closure);
    if (closure == null) {
      throw new UnboundBody();
    }
    return closure;
  }

  /** The arguments with each lambda as its closure, which is equal for equal lambdas. */
  List<?> key(List<Term> arguments) {
    List<@Nullable Object> key = new ArrayList<>(arguments);
    bound.forEach(key::set);
    return key;
  }

  /** Looks for mistakes in the bodies that the function did not ask for. */
  void checkUnbound() {
    written.forEach(
        (position, lambda) -> {
          if (!bound.containsKey(position)) {
            binder.closure(lambda, null);
          }
        });
  }
}
