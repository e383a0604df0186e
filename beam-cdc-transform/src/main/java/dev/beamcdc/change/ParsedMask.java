package dev.beamcdc.change;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.function.Environment;
import dev.beamcdc.plan.ColumnExpression;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.Mistakes;
import dev.beamcdc.syntax.Syntax;
import java.util.List;
import java.util.Optional;

/** A mask whose text has been read, before any schema is known. */
@Internal
public record ParsedMask(Mask mask, List<ColumnPattern> patterns, Expression expression) {
  public static ParsedMask of(Mask mask) {
    var mistakes = new Mistakes();
    Optional<List<ColumnPattern>> patterns =
        mistakes.attempt(() -> ColumnPattern.parseAll(mask.columns()));
    Optional<Expression> expression = mistakes.attempt(() -> Syntax.expression(mask.with()));
    mistakes.throwIfAny();
    return new ParsedMask(mask, patterns.orElseThrow(), expression.orElseThrow());
  }

  /** Also refuses function calls that would be wrong whatever the column is. */
  public static ParsedMask checked(Mask mask, Environment environment) {
    ParsedMask parsed = of(mask);
    ColumnExpression.checkWithoutSchema(mask.with(), parsed.expression, environment);
    return parsed;
  }

  /** Whether it is {@code with: value}, which lets a column through as it is. */
  public boolean keepsValue() {
    return expression instanceof Expression.Identifier name
        && name.name().equalsIgnoreCase(ColumnExpression.VALUE);
  }
}
