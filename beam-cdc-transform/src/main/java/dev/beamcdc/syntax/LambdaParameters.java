package dev.beamcdc.syntax;

import dev.beamcdc.syntax.Expression.Identifier;
import dev.beamcdc.syntax.Expression.Parameter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/**
 * The parameters of the lambdas around the text that is being read. They are told from columns
 * here, so that no later step can mistake one for the column that it shadows.
 */
final class LambdaParameters {
  private static final int MOST = 8;

  private final SourceTokens tokens;
  private final Deque<List<Parameter>> innermostFirst = new ArrayDeque<>();

  LambdaParameters(SourceTokens tokens) {
    this.tokens = tokens;
  }

  /** The parameters and then the body, which is read with them in scope. */
  List<Expression> declare(List<Identifier> names, Supplier<Expression> body) {
    List<Parameter> parameters = new ArrayList<>();
    for (Identifier name : names) {
      if (parameters.size() == MOST) {
        throw tokens.refuse(name.offset(), "this is past the limit of " + MOST + " parameters");
      }
      if (parameters.stream().anyMatch(other -> other.name().equalsIgnoreCase(name.name()))) {
        throw tokens.refuse(name.offset(), "the lambda has two parameters of this name");
      }
      parameters.add(new Parameter(name.offset(), name.name()));
    }
    List<Expression> parts = new ArrayList<>(parameters);
    innermostFirst.push(parameters);
    parts.add(body.get());
    innermostFirst.pop();
    return parts;
  }

  /** The innermost parameter of this name, in any letter case unless quoted, or else the name. */
  Expression resolve(Identifier name) {
    for (List<Parameter> parameters : innermostFirst) {
      for (Parameter parameter : parameters) {
        if (name.quoted()
            ? parameter.name().equals(name.name())
            : parameter.name().equalsIgnoreCase(name.name())) {
          return new Parameter(name.offset(), parameter.name());
        }
      }
    }
    return name;
  }
}
