package dev.beamcdc.plan;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.Term;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.util.List;

/** Binds an expression that stands in for one column, which it reads as {@code value}. */
public final class ColumnExpression {
  public static final String VALUE = "value";

  private ColumnExpression() {}

  /** As {@link Planner#checkWithoutSchema}. */
  public static void checkWithoutSchema(
      SourceText source, Expression expression, Environment environment) {
    var rule = new Binder.RuleState(environment, false);
    new Binder(rule, source, null).bind(expression);
    rule.mistakes().throwIfAny();
  }

  /**
   * A term over the columns. A literal gets the type of the column that it replaces.
   *
   * @throws dev.beamcdc.syntax.MistakeException if it does not fit that column
   */
  public static Term bind(
      SourceText source,
      Expression expression,
      List<Field> columns,
      int column,
      Environment environment) {
    var names = new NameMap<Term>();
    for (int i = 0; i < columns.size(); i++) {
      Term input = Term.input(i, columns.get(i).type());
      if (i == column) {
        names.put(VALUE, input);
      }
      if (!columns.get(i).name().equalsIgnoreCase(VALUE)) {
        names.put(columns.get(i).name(), input);
      }
    }
    var rule = new Binder.RuleState(environment, true);
    var binder = new Binder(rule, source, new Scope(List.of(names)));
    Term term = binder.bind(expression);
    if (term != null && (term.kind() == Kind.NULL || term.literalValue() != null)) {
      try {
        term = asType(term, columns.get(column).type(), binder);
      } catch (BindException e) {
        binder.refuse(expression.offset(), e.getMessage());
      }
    }
    rule.mistakes().throwIfAny();
    return requireNonNull(term);
  }

  private static Term asType(Term literal, DataType type, Binder binder) {
    if (type.kind() == Kind.NULL) {
      return literal;
    }
    if (literal.kind() == Kind.NULL) {
      return Term.constant(type, null);
    }
    Term converted = binder.binding("CAST").coerce(literal, type);
    Object value = converted.constantValue();
    if (value == null
        || (literal.kind().isNumeric() && type.kind().isInteger() && !isSame(literal, value))) {
      throw new BindException("this is no value of that type");
    }
    return converted;
  }

  /** A cast between integers wraps around. */
  private static boolean isSame(Term literal, Object value) {
    return String.valueOf(literal.literalValue()).equals(value.toString());
  }
}
