package dev.beamcdc.change.rule;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.Widening;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes a key's expressions in a form that spacing, letter case and widening do not change. */
final class KeyExpressions {
  private KeyExpressions() {}

  /** For each column of the output's key, there is one expression from each rule. */
  static KeyDerivation derivation(List<List<Expression>> key, TableSchema source) {
    List<String> texts = new ArrayList<>();
    boolean copiesSourceKey =
        source.primaryKey().isEmpty() || source.primaryKey().size() == key.size();
    for (int i = 0; i < key.size(); i++) {
      List<Expression> ways = key.get(i).stream().map(it -> withoutWidening(it, source)).toList();
      texts.add(ways.stream().map(KeyExpressions::text).distinct().sorted().collect(joining("|")));
      for (Expression way : ways) {
        copiesSourceKey = copiesSourceKey && copies(way, source, i);
      }
    }
    return KeyDerivation.of(texts, copiesSourceKey);
  }

  /** Where events name no key, the columns in {@code primary-keys} are taken to be it. */
  private static boolean copies(Expression expression, TableSchema source, int keyColumn) {
    int column =
        expression instanceof Expression.Identifier name ? source.indexOf(name.name()) : -1;
    return column >= 0
        && (source.primaryKey().isEmpty() || source.primaryKeyIndexes()[keyColumn] == column);
  }

  private static Expression withoutWidening(Expression expression, TableSchema source) {
    if (expression instanceof Expression.FunctionCall call
        && call.function().endsWith("CAST")
        && call.operator()
        && call.arguments().get(0) instanceof Expression.Identifier name
        && call.arguments().get(1) instanceof Expression.Literal target
        && source.indexOf(name.name()) >= 0
        && keepsKeys(source.columns().get(source.indexOf(name.name())).type(), target.type())) {
      return name;
    }
    return expression;
  }

  /** Any two integer types count, so that widening the source's column changes nothing. */
  private static boolean keepsKeys(DataType from, DataType to) {
    if (from.kind().isInteger() && to.kind().isInteger()) {
      return true;
    }
    return Widening.holds(to, from)
        && (!to.kind().isText() || from.kind().isText() || from.kind().isInteger());
  }

  static String text(Expression expression) {
    if (expression instanceof Expression.Identifier name) {
      return KeyDerivation.column(name.name());
    }
    if (expression instanceof Expression.Literal literal) {
      return literal.type() + " " + JsonValues.toJson(literal.value(), literal.type());
    }
    if (expression instanceof Expression.Parameter parameter) {
      return "parameter " + JsonValues.toJson(parameter.name(), DataType.STRING);
    }
    // An interval cannot be a column's value, and inside a sum it has become a call.
    Expression.FunctionCall call = (Expression.FunctionCall) expression;
    return call.arguments().stream()
        .map(KeyExpressions::text)
        .collect(joining(",", call.function().toUpperCase(Locale.ROOT) + "(", ")"));
  }
}
