package dev.beamcdc.plan;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.FunctionDefinition;
import dev.beamcdc.function.Notation;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation.Closure;
import dev.beamcdc.function.catalog.CatalogBinding;
import dev.beamcdc.function.catalog.FunctionCatalog;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.Expression.FunctionCall;
import dev.beamcdc.syntax.Expression.Identifier;
import dev.beamcdc.syntax.Expression.Literal;
import dev.beamcdc.syntax.Expression.Parameter;
import dev.beamcdc.syntax.Mistakes;
import dev.beamcdc.syntax.NearestName;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names and functions in a projection or a filter. It records each mistake and
 * continues, so that all are reported together.
 */
final class Binder {
  /** The state that the projection and the filter of one rule share. */
  record RuleState(
      FunctionCatalog functions,
      Environment environment,
      boolean optimised,
      SharedTerms shared,
      Mistakes mistakes) {
    RuleState(Environment environment, boolean optimised) {
      this(
          FunctionCatalog.of(environment),
          environment,
          optimised,
          new SharedTerms(optimised),
          new Mistakes());
    }
  }

  private final RuleState rule;
  private final SourceText source;
  private final @Nullable Scope scope;

  /** The innermost lambda whose body is being bound. */
  private @Nullable LambdaScope lambda;

  /**
   * @param scope null while there is no schema
   */
  Binder(RuleState rule, SourceText source, @Nullable Scope scope) {
    this.rule = rule;
    this.source = source;
    this.scope = scope;
  }

  /** Returns null if the expression has a mistake, or needs a schema and there is none. */
  @Nullable Term bind(Expression expression) {
    if (rule.mistakes().isFull()) {
      return null;
    }
    try {
      if (expression instanceof Literal literal) {
        return rule.shared().literal(literal.type(), literal.value());
      } else if (expression instanceof Identifier name) {
        return name(name);
      } else if (expression instanceof Parameter parameter) {
        return Objects.requireNonNull(lambda).parameter(parameter.name());
      } else if (expression instanceof FunctionCall call) {
        return call(call);
      }
      throw new BindException(
          "an interval can only be added to or subtracted from a date, time or timestamp");
    } catch (BindException e) {
      refuse(expression.offset(), e.getMessage());
      return null;
    }
  }

  void refuse(int offset, String message) {
    if (!rule.mistakes().isFull()) {
      rule.mistakes().add(source.mistake(offset, message));
    }
  }

  Binding binding(String function) {
    return CatalogBinding.of(function, rule.environment(), rule.optimised());
  }

  private boolean isBareFunction(Identifier name) {
    return !name.quoted()
        && FunctionCatalog.builtIn()
            .find(name.name())
            .filter(function -> function.notation() == Notation.BARE)
            .isPresent();
  }

  private @Nullable Term name(Identifier name) {
    if (scope != null && scope.refused().contains(name.name())) {
      return null;
    }
    if (isBareFunction(name)) {
      return call(new FunctionCall(name.offset(), name.name(), List.of(), false, 1, 1));
    }
    if (scope == null) {
      return null;
    }
    Term column = scope.resolve(name.name());
    return lambda == null ? column : lambda.column(column);
  }

  /** This recurses once for each operator of a chain, so it leaves all else to other methods. */
  private @Nullable Term call(FunctionCall call) {
    FunctionDefinition function = function(call);
    List<Term> arguments = new ArrayList<>();
    boolean complete = true;
    boolean unitFirst = function != null && function.notation() == Notation.UNIT_FIRST;
    for (Expression argument : call.arguments()) {
      Term term =
          LambdaArguments.isLambda(argument)
              ? unknown()
              : bind(unitFirst ? asUnit(argument) : argument);
      unitFirst = false;
      complete &= term != null;
      arguments.add(term != null ? term : unknown());
    }
    return function == null ? null : apply(function, call, arguments, complete);
  }

  private static Term unknown() {
    return Term.constant(DataType.NULL, null);
  }

  private @Nullable FunctionDefinition function(FunctionCall call) {
    FunctionCatalog catalog = call.operator() ? FunctionCatalog.builtIn() : rule.functions();
    FunctionDefinition function = catalog.find(call.function()).orElse(null);
    if (function == null) {
      refuse(
          call.offset(),
          "unknown function '"
              + call.function()
              + "'"
              + NearestName.hint(call.function(), catalog.names()));
    }
    return function;
  }

  private @Nullable Term apply(
      FunctionDefinition function, FunctionCall call, List<Term> arguments, boolean complete) {
    Binding binding = binding(function.name());
    var lambdas = new LambdaArguments(this, call);
    try {
      if (!lambdas.fit(function)) {
        return null;
      }
      if (!complete) {
        function.checkWithoutSchema(binding, arguments);
        return null;
      }
      if (lambdas.isEmpty()) {
        return rule.shared()
            .call(
                function.name(),
                call.operator(),
                arguments,
                () -> function.bind(binding, arguments));
      }
      // Whether two calls are equal shows only when their lambdas have been bound.
      Term term = lambdas.bind(function, binding, arguments);
      return term == null
          ? null
          : rule.shared()
              .call(function.name(), call.operator(), lambdas.key(arguments), () -> term);
    } catch (BindException e) {
      int culprit = arguments.indexOf(e.culprit());
      refuse(culprit < 0 ? call.offset() : call.arguments().get(culprit).offset(), e.getMessage());
      return null;
    } finally {
      lambdas.checkUnbound();
    }
  }

  /**
   * Binds a lambda's body. Returns null as {@link #bind} does.
   *
   * @param types of its parameters, or null if they are not known
   */
  @Nullable Closure closure(FunctionCall written, @Nullable List<DataType> types) {
    List<String> names = written.parameters();
    LambdaScope outer = lambda;
    var inner = new LambdaScope(rule.shared(), outer, names, types);
    lambda = inner;
    try {
      Term body = bind(written.arguments().get(names.size()));
      return body == null ? null : new Closure(body, inner.captured());
    } finally {
      lambda = outer;
    }
  }

  private static Expression asUnit(Expression argument) {
    if (argument instanceof Parameter name) {
      return new Literal(name.offset(), DataType.STRING, name.name());
    }
    return argument instanceof Identifier name
        ? new Literal(name.offset(), DataType.STRING, name.name())
        : argument;
  }
}
