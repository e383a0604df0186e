package dev.beamcdc.change.rule;

import dev.beamcdc.change.TableSchema;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.Expression.FunctionCall;
import dev.beamcdc.syntax.Expression.Identifier;
import dev.beamcdc.syntax.Expression.Literal;
import dev.beamcdc.types.Values;

/**
 * Tells whether two rules compute a column in the same way. It compares syntax trees, because a
 * bound term keeps some arguments inside its kernel, such as the list after IN.
 */
final class ExpressionEquality {
  private ExpressionEquality() {}

  static boolean alike(Expression a, Expression b, TableSchema source) {
    if (a instanceof Literal x && b instanceof Literal y) {
      return x.type().equals(y.type()) && Values.equal(x.value(), y.value());
    }
    if (a instanceof Identifier x && b instanceof Identifier y) {
      return x.name().equalsIgnoreCase(y.name())
          && source.indexOf(x.name()) == source.indexOf(y.name());
    }
    if (a instanceof Expression.Parameter x && b instanceof Expression.Parameter y) {
      return x.name().equals(y.name());
    }
    return a instanceof FunctionCall x && b instanceof FunctionCall y && callsAlike(x, y, source);
  }

  private static boolean callsAlike(FunctionCall a, FunctionCall b, TableSchema source) {
    boolean alike =
        a.function().equalsIgnoreCase(b.function())
            && a.operator() == b.operator()
            && a.arguments().size() == b.arguments().size();
    for (int i = 0; alike && i < a.arguments().size(); i++) {
      alike = alike(a.arguments().get(i), b.arguments().get(i), source);
    }
    return alike;
  }
}
