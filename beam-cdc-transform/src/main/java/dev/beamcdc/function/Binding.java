package dev.beamcdc.function;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.function.TermOperation.Apply;
import dev.beamcdc.function.TermOperation.Constant;
import dev.beamcdc.function.TermOperation.Control;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.TemporalText;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueSize;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Builds the terms of one function call. A term whose arguments are all constant is computed at
 * once; if that fails, the error is raised only when a row needs the term.
 */
public abstract class Binding {
  /** Plans are cached, so larger constants are computed for each batch instead of being kept. */
  private static final int LARGEST_FOLDED = 64 * 1024;

  private final String function;
  private final Environment environment;
  private final Volatility volatility;
  private final boolean optimised;
  private final boolean userCode;

  @Internal
  protected Binding(
      String function,
      Environment environment,
      Volatility volatility,
      boolean optimised,
      boolean userCode) {
    this.function = function;
    this.environment = environment;
    this.volatility = volatility;
    this.optimised = optimised;
    this.userCode = userCode;
  }

  /** The function's name, as errors give it. */
  public String function() {
    return function;
  }

  public Environment environment() {
    return environment;
  }

  public Volatility volatility() {
    return volatility;
  }

  /** False when constant folding and fast paths must be off, so that tests can compare results. */
  public boolean optimised() {
    return optimised;
  }

  /**
   * Whether the kernels are a user's. Any exception from those fails only the row that caused it.
   */
  @Internal
  public boolean userCode() {
    return userCode;
  }

  public ZoneId zone() {
    return environment.zone();
  }

  /** Runs a kernel on the rows where no argument is NULL. */
  public Term apply(Kernel kernel, DataType result, Term... arguments) {
    return apply(kernel, result, List.of(arguments), index -> false);
  }

  /** Runs a kernel that handles NULL itself for the arguments that {@code acceptsNull} picks. */
  public Term apply(
      Kernel kernel, DataType result, List<Term> arguments, IntPredicate acceptsNull) {
    var apply =
        new Apply(function, userCode ? new GuardedKernel(kernel) : kernel, volatility, acceptsNull);
    boolean constant =
        arguments.stream().allMatch(argument -> argument.operation() instanceof Constant);
    return optimised && constant && volatility == Volatility.IMMUTABLE
        ? fold(apply, result, arguments)
        : new Term(apply, result, arguments);
  }

  private Term fold(Apply apply, DataType result, List<Term> arguments) {
    Vector[] values =
        arguments.stream()
            .map(argument -> ((Constant) argument.operation()).value())
            .toArray(Vector[]::new);
    CallContext context =
        Environment.DEFAULT.withUdfDebugging(environment.debugsUdfs()).open().newCall();
    Vector value = Vector.allocate(result, 1);
    apply.invoke(values, value, Selection.all(1), context);
    return ValueSize.of(value.get(0)) > LARGEST_FOLDED
        ? new Term(apply, result, arguments)
        : Term.constant(value.firstRowAsConstant());
  }

  /**
   * An array of a lambda's results for each element of an ARRAY, or each key and value of a MAP.
   */
  @Internal
  public Term forEach(Term collection, Term lambda) {
    List<DataType> parameters = collection.type().fields().stream().map(Field::type).toList();
    if (!(lambda.operation() instanceof TermOperation.Lambda written)
        || written.parameters() != parameters.size()) {
      throw new BindException(
          lambda,
          function
              + " needs a lambda such as "
              + (parameters.size() == 1 ? "x -> x" : "(k, v) -> v")
              + " here");
    }
    TermOperation.Closure closure = written.binder().apply(parameters);
    if (closure.body().type().holdsOpaque()) {
      throw new BindException(lambda, "a value of an unknown type can only pass through");
    }
    List<Term> arguments = new ArrayList<>(List.of(collection));
    arguments.addAll(closure.captured());
    return new Term(
        new TermOperation.ForEach(function, closure.body()),
        DataType.array(closure.body().type()),
        arguments);
  }

  /** Calls a built-in function or operator. */
  public abstract Term call(String name, Term... arguments);

  public abstract Term cast(Term term, DataType type);

  /**
   * Converts implicitly. A text literal that is not a valid date or time is a mistake in the rule.
   */
  public Term coerce(Term term, DataType type) {
    if (term.literalValue() instanceof String text && type.kind().isTemporal()) {
      return prepared(term, type, () -> TemporalText.parse(text, type, zone()));
    }
    return cast(term, type);
  }

  /** Converts the terms to their common type, as CASE does with its results. */
  public abstract List<Term> unify(List<Term> terms);

  /** Compiles text with the class's {@link FromText} method. The term's type is OPAQUE. */
  public abstract Term prepare(Term text, Class<?> preparedClass);

  /** Computes a constant from a literal. If that fails, the rule is refused at the literal. */
  @Internal
  protected static Term prepared(Term literal, DataType type, Supplier<Object> preparation) {
    try {
      return Term.constant(type, preparation.get());
    } catch (ValueException e) {
      throw new BindException(literal, e.getMessage());
    }
  }

  /** The current time as a TIMESTAMP_LTZ(3). It is the same for all rows of a batch. */
  public Term now() {
    return withVolatility(Volatility.VOLATILE).apply(new ClockKernel(), DataType.timestampLtz(3));
  }

  /** Changes a term's type without converting it. Both types must store values in the same way. */
  public Term retype(Term term, DataType type) {
    if (term.operation() instanceof Constant constant) {
      return Term.constant(constant.value().withType(type));
    }
    return Term.control(Control.RETYPE, type, List.of(term));
  }

  public Binding withVolatility(Volatility other) {
    return copy(other, userCode);
  }

  /**
   * A binding for a user's kernels: an exception fails only its row, and calls are not folded or
   * shared.
   */
  @Internal
  public Binding forUserCode() {
    return copy(Volatility.USER, true);
  }

  @Internal
  protected abstract Binding copy(Volatility volatility, boolean userCode);
}
