package dev.beamcdc.change.explain;

import com.google.common.collect.Maps;
import dev.beamcdc.change.ParsedMask;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.plan.ColumnExpression;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.ProjectionItem;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A function or operator at its place in a rule's text.
 *
 * @param tried whether it stands inside TRY
 * @param parameters for each parameter of the lambdas around it, the names that its values come
 *     from
 */
public record WrittenCall(
    SourceText source,
    Expression.FunctionCall call,
    boolean tried,
    Map<String, List<String>> parameters) {
  /** All calls of a rule, outer ones first. */
  public static List<WrittenCall> in(TransformRule rule) {
    List<WrittenCall> calls = new ArrayList<>();
    SourceText projection = rule.projection();
    if (projection != null) {
      for (ProjectionItem item : Syntax.projection(projection)) {
        if (item instanceof ProjectionItem.OneColumn column) {
          collect(projection, column.expression(), false, Map.of(), calls);
        }
      }
    }
    SourceText filter = rule.filter();
    if (filter != null) {
      collect(filter, Syntax.expression(filter), false, Map.of(), calls);
    }
    return calls;
  }

  /** All calls of a mask, in which {@code value} stands for this column. */
  public static List<WrittenCall> in(ParsedMask mask, String column) {
    List<WrittenCall> calls = new ArrayList<>();
    Map<String, List<String>> value = Map.of(ColumnExpression.VALUE, List.of(column));
    collect(mask.mask().with(), mask.expression(), false, value, calls);
    return calls;
  }

  private static void collect(
      SourceText source,
      Expression expression,
      boolean tried,
      Map<String, List<String>> parameters,
      List<WrittenCall> calls) {
    if (expression instanceof Expression.FunctionCall call) {
      var written = new WrittenCall(source, call, tried, parameters);
      calls.add(written);
      for (Expression argument : call.arguments()) {
        collect(
            source,
            argument,
            tried || written.function().equals("TRY"),
            written.parametersIn(argument),
            calls);
      }
    }
  }

  /** A lambda's parameters take their values from the call's first argument. */
  private Map<String, List<String>> parametersIn(Expression argument) {
    if (!(argument instanceof Expression.FunctionCall lambda && lambda.isLambda())) {
      return parameters;
    }
    Map<String, List<String>> inner = new HashMap<>(parameters);
    List<String> names = names(arguments().get(0), parameters).distinct().toList();
    lambda.parameters().forEach(parameter -> inner.put(parameter, names));
    return inner;
  }

  public String function() {
    return call.function().toUpperCase(Locale.ROOT);
  }

  List<Expression> arguments() {
    return call.arguments();
  }

  /** The argument in this place if it is a text literal, else an empty text. */
  public String literal(int index) {
    return index < arguments().size()
            && arguments().get(index) instanceof Expression.Literal literal
            && literal.value() instanceof String text
        ? text
        : "";
  }

  /** The names that its arguments read, at any depth. */
  public List<String> names() {
    return names(call, parameters).distinct().toList();
  }

  private static Stream<String> names(Expression expression, Map<String, List<String>> parameters) {
    if (expression instanceof Expression.FunctionCall inner) {
      Map<String, List<String>> visible =
          inner.isLambda()
              ? Maps.filterKeys(parameters, name -> !inner.parameters().contains(name))
              : parameters;
      return inner.arguments().stream().flatMap(argument -> names(argument, visible));
    }
    if (expression instanceof Expression.Parameter parameter) {
      return parameters.getOrDefault(parameter.name(), List.of()).stream();
    }
    return expression instanceof Expression.Identifier name
        ? parameters.getOrDefault(name.name(), List.of(name.name())).stream()
        : Stream.empty();
  }
}
