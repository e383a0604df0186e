package dev.beamcdc.function.declaration;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Notation;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.function.cast.Coercion;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.Syntax;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JavaTypes;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One {@link SqlFunction} method. */
public final class Signature {
  private final Method method;
  private final SqlFunction declaration;
  private final boolean generic;
  private final List<DeclaredParameter> parameters;

  Signature(Method method) {
    checkArgument(Modifier.isStatic(method.getModifiers()), "%s must be static", method);

    this.method = method;
    this.declaration = method.getAnnotation(SqlFunction.class);
    this.generic = method.getReturnType() == Term.class;
    this.parameters =
        Arrays.stream(method.getParameters())
            .skip(generic ? 1 : 0)
            .map(DeclaredParameter::new)
            .toList();
  }

  public SqlFunction declaration() {
    return declaration;
  }

  /** The class that declares it. */
  public Class<?> owner() {
    return method.getDeclaringClass();
  }

  /** How a call is written, with the parameters' types. */
  public String usage() {
    if (!declaration.usage().isEmpty()) {
      return declaration.usage();
    }
    String name = declaration.name()[0];
    return declaration.notation() == Notation.BARE
        ? name
        : parameters.stream()
            .map(Object::toString)
            .collect(Collectors.joining(", ", name + "(", ")"));
  }

  public String returns() {
    return generic ? declaration.returns() : resultType().toString();
  }

  int parameterCount() {
    return parameters.size();
  }

  boolean takes(int argumentCount) {
    return method.isVarArgs()
        ? argumentCount >= parameters.size() - 1
        : argumentCount == parameters.size();
  }

  /** See {@link Coercion#cost}. */
  int cost(List<Term> arguments) {
    int cost = takes(arguments.size()) ? 0 : Coercion.IMPOSSIBLE;
    for (int i = 0; i < arguments.size() && cost < Coercion.IMPOSSIBLE; i++) {
      int one = parameterAt(i).cost(arguments.get(i));
      cost = one == Coercion.IMPOSSIBLE ? one : Math.min(cost + one, Coercion.IMPOSSIBLE - 1);
    }
    return cost;
  }

  Term bind(Binding outer, List<Term> arguments) {
    Binding call =
        outer.withVolatility(volatility(outer.userCode() ? Volatility.USER : Volatility.IMMUTABLE));
    List<Term> converted = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      converted.add(parameterAt(i).convert(call, arguments.get(i)));
    }
    return generic ? expand(call, converted) : applyScalar(call, converted);
  }

  /**
   * Checks what can be checked without a schema: literals for text-only parameters, such as a
   * regex, a unit or a zone, and a remote function's settings.
   */
  void checkLiterals(Binding call, List<Term> arguments) {
    boolean remote = volatility(Volatility.IMMUTABLE) == Volatility.REMOTE;
    // Where lambdas and paths alternate, the declaration cannot say which arguments are text.
    boolean anywhere = declaration.notation() == Notation.WITH_LAMBDAS;
    List<Term> texts =
        IntStream.range(0, arguments.size())
            .filter(
                i ->
                    (anywhere || parameterAt(i).takesOnlyText())
                        && arguments.get(i).literalValue() != null)
            .mapToObj(arguments::get)
            .toList();
    try {
      if (remote || !texts.isEmpty()) {
        bind(call, arguments);
      }
    } catch (BindException e) {
      if (remote || (e.culprit() != null && texts.contains(e.culprit()))) {
        throw e;
      }
    }
  }

  public Volatility volatility(Volatility unlessDeclared) {
    return Arrays.stream(declaration.volatility()).reduce(Volatility::or).orElse(unlessDeclared);
  }

  private DeclaredParameter parameterAt(int argument) {
    return parameters.get(Math.min(argument, parameters.size() - 1));
  }

  private Term applyScalar(Binding call, List<Term> arguments) {
    var nullable = new BitSet();
    IntStream.range(0, arguments.size())
        .filter(i -> parameters.get(i).acceptsNull())
        .forEach(nullable::set);
    return call.apply(ScalarKernel.of(method), resultType(), arguments, nullable::get);
  }

  private DataType resultType() {
    if (!declaration.returns().isEmpty()) {
      return Syntax.type(SourceText.of(method.toString(), declaration.returns()));
    }
    return JavaTypes.of(method.getReturnType())
        .orElseThrow(() -> new IllegalArgumentException(method + " must say what it returns"));
  }

  private Term expand(Binding call, List<Term> arguments) {
    int fixed = method.isVarArgs() ? parameters.size() - 1 : parameters.size();
    List<Object> values = new ArrayList<>(List.of(call));
    values.addAll(arguments.subList(0, fixed));
    if (method.isVarArgs()) {
      values.add(arguments.subList(fixed, arguments.size()).toArray(Term[]::new));
    }
    return (Term) StaticMethods.invoke(method, values.toArray());
  }
}
