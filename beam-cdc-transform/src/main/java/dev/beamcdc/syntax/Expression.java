package dev.beamcdc.syntax;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.types.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written. Every operator is a {@link FunctionCall}. */
@Internal
public sealed interface Expression {
  /** Where in the text a mistake in this expression is shown. */
  int offset();

  record Literal(int offset, DataType type, @Nullable Object value) implements Expression {}

  record Identifier(int offset, String name, boolean quoted) implements Expression {}

  /** A lambda's parameter, where it is declared or read. The name is spelt as it was declared. */
  record Parameter(int offset, String name) implements Expression {}

  /**
   * A function or operator applied to arguments. CAST takes its target as a NULL of that type.
   *
   * @param operator whether this is the language's own syntax, which no user's function shadows
   * @param depth how deeply calls are nested in it, counting this one
   * @param parts the number of calls, names and literals in it, counting repeats
   */
  record FunctionCall(
      int offset,
      String function,
      List<Expression> arguments,
      boolean operator,
      int depth,
      int parts)
      implements Expression {
    /** The operator of a lambda. Its arguments are the {@link Parameter}s and then the body. */
    public static final String LAMBDA = "->";

    public boolean isLambda() {
      return operator && function.equals(LAMBDA);
    }

    /** The names that a lambda declares. */
    public List<String> parameters() {
      return arguments.subList(0, arguments.size() - 1).stream()
          .map(parameter -> ((Parameter) parameter).name())
          .toList();
    }
  }

  /** An interval that has not been added to a time. Adding one gives calls of TIMESTAMPADD. */
  record Interval(int offset, List<Component> components) implements Expression {
    /** An amount of one unit. */
    public record Component(String unit, Expression amount) {}
  }
}
