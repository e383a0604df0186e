package dev.beamcdc.syntax;

import com.google.common.collect.Lists;
import dev.beamcdc.syntax.Expression.FunctionCall;
import dev.beamcdc.syntax.Expression.Identifier;
import dev.beamcdc.syntax.Expression.Interval;
import dev.beamcdc.syntax.Expression.Literal;
import dev.beamcdc.syntax.parser.RuleParser.AccessContext;
import dev.beamcdc.syntax.parser.RuleParser.ArgumentContext;
import dev.beamcdc.syntax.parser.RuleParser.ArgumentsContext;
import dev.beamcdc.syntax.parser.RuleParser.BranchContext;
import dev.beamcdc.syntax.parser.RuleParser.CallContext;
import dev.beamcdc.syntax.parser.RuleParser.CasesContext;
import dev.beamcdc.syntax.parser.RuleParser.CastContext;
import dev.beamcdc.syntax.parser.RuleParser.ColumnContext;
import dev.beamcdc.syntax.parser.RuleParser.ConjunctionContext;
import dev.beamcdc.syntax.parser.RuleParser.ExpressionContext;
import dev.beamcdc.syntax.parser.RuleParser.ExpressionsContext;
import dev.beamcdc.syntax.parser.RuleParser.IntervalContext;
import dev.beamcdc.syntax.parser.RuleParser.LiteralContext;
import dev.beamcdc.syntax.parser.RuleParser.NegationContext;
import dev.beamcdc.syntax.parser.RuleParser.ParenthesisedContext;
import dev.beamcdc.syntax.parser.RuleParser.PositionContext;
import dev.beamcdc.syntax.parser.RuleParser.PrimaryContext;
import dev.beamcdc.syntax.parser.RuleParser.ProductContext;
import dev.beamcdc.syntax.parser.RuleParser.RowContext;
import dev.beamcdc.syntax.parser.RuleParser.RowFieldContext;
import dev.beamcdc.syntax.parser.RuleParser.SumContext;
import dev.beamcdc.syntax.parser.RuleParser.TestContext;
import dev.beamcdc.syntax.parser.RuleParser.TypedLiteralContext;
import dev.beamcdc.syntax.parser.RuleParser.UnaryContext;
import dev.beamcdc.syntax.parser.RuleParser.ValueContext;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Turns a parse tree into an {@link Expression}, in which all of SQL's notations are calls. */
final class ExpressionReader {
  /** The keywords that may separate a function's arguments instead of commas. */
  private static final Map<String, List<String>> SEPARATORS =
      Map.of(
          "SUBSTRING",
          List.of("FROM", "FOR"),
          "SUBSTR",
          List.of("FROM", "FOR"),
          "OVERLAY",
          List.of("PLACING", "FROM", "FOR"),
          "TRIM",
          List.of("FROM"),
          "EXTRACT",
          List.of("FROM"));

  private final SourceTokens tokens;
  private final LiteralReader literals;
  private final LambdaParameters parameters;
  private int partsOfEarlierItems;

  ExpressionReader(SourceTokens tokens) {
    this.tokens = tokens;
    this.literals = new LiteralReader(tokens);
    this.parameters = new LambdaParameters(tokens);
  }

  /** An expression of a projection, whose items count together towards the limit on parts. */
  Expression item(ExpressionContext context) {
    Expression expression = expression(context);
    partsOfEarlierItems += parts(expression);
    return expression;
  }

  Expression expression(ExpressionContext context) {
    return joined(context, "OR", each(context.conjunction(), this::conjunction));
  }

  private Expression conjunction(ConjunctionContext context) {
    return joined(context, "AND", each(context.negation(), this::negation));
  }

  private Expression negation(NegationContext context) {
    Expression result = value(context.value());
    for (TestContext test : context.test()) {
      result = test(result, test);
    }
    for (var not : Lists.reverse(context.NOT())) {
      result = operator(not.getSymbol(), "NOT", List.of(result));
    }
    return result;
  }

  private Expression test(Expression subject, TestContext context) {
    List<Expression> arguments = new ArrayList<>(List.of(subject));
    arguments.addAll(
        context.expressions() == null
            ? each(context.value(), this::value)
            : all(context.expressions()));
    String word = SourceTokens.upperCase(context.operator);
    String name =
        switch (word) {
          case "DISTINCT" -> "IS DISTINCT FROM";
          case "SIMILAR" -> "SIMILAR TO";
          default -> context.IS() == null ? word : "IS " + word;
        };
    if (context.NOT() != null && word.equals("NULL")) {
      return operator(context.operator, "IS NOT NULL", arguments);
    }
    Expression test = operator(context.operator, name, arguments);
    return context.NOT() == null ? test : operator(context.operator, "NOT", List.of(test));
  }

  private Expression value(ValueContext context) {
    return joined(context, "||", each(context.sum(), this::sum));
  }

  private Expression sum(SumContext context) {
    return chain(each(context.product(), this::product), context.operators);
  }

  private Expression product(ProductContext context) {
    return chain(each(context.unary(), this::unary), context.operators);
  }

  private Expression chain(List<Expression> operands, List<Token> operators) {
    Expression result = operands.get(0);
    for (int i = 0; i < operators.size(); i++) {
      result = arithmetic(operators.get(i), result, operands.get(i + 1));
    }
    return result;
  }

  private Expression arithmetic(Token operator, Expression left, Expression right) {
    String symbol = operator.getText();
    if (left instanceof Interval
        && !(right instanceof Interval)
        && (symbol.equals("+") || symbol.equals("*"))) {
      return arithmetic(operator, right, left);
    }
    if (!(right instanceof Interval interval) || symbol.equals("/") || symbol.equals("%")) {
      return operator(operator, symbol, List.of(left, right));
    }
    if (symbol.equals("*")) {
      return withAmounts(interval, amount -> operator(operator, "*", List.of(left, amount)));
    }
    Expression time = left;
    for (Interval.Component component :
        (symbol.equals("-") ? negated(operator, interval) : interval).components()) {
      time =
          operator(
              operator,
              "TIMESTAMPADD",
              List.of(
                  new Literal(interval.offset(), DataType.STRING, component.unit()),
                  component.amount(),
                  time));
    }
    return time;
  }

  private Interval negated(Token minus, Interval interval) {
    return withAmounts(interval, amount -> operator(minus, "-", List.of(amount)));
  }

  private static Interval withAmounts(Interval interval, UnaryOperator<Expression> change) {
    return new Interval(
        interval.offset(),
        each(
            interval.components(),
            component ->
                new Interval.Component(component.unit(), change.apply(component.amount()))));
  }

  private Expression unary(UnaryContext context) {
    List<Token> signs = Lists.reverse(context.signs);
    Expression result;
    if (!signs.isEmpty()
        && context.primary() instanceof LiteralContext literal
        && literal.NUMBER() != null) {
      result =
          literals.number(tokens.offset(signs.get(0)), signs.get(0).getText() + literal.getText());
      signs = signs.subList(1, signs.size());
    } else {
      result = primary(context.primary());
    }
    for (AccessContext access : context.access()) {
      result = access(result, access);
    }
    for (Token sign : signs) {
      result =
          result instanceof Interval interval && sign.getText().equals("-")
              ? negated(sign, interval)
              : operator(sign, sign.getText(), List.of(result));
    }
    return result;
  }

  private Expression primary(PrimaryContext context) {
    Token start = context.getStart();
    if (context instanceof ColumnContext) {
      return parameters.resolve(tokens.name(start));
    } else if (context instanceof LiteralContext) {
      return literals.plain(start);
    } else if (context instanceof TypedLiteralContext typed) {
      return literals.typed(start, typed.TEXT().getSymbol());
    } else if (context instanceof IntervalContext interval) {
      return new IntervalReader(tokens).read(interval);
    } else if (context instanceof ParenthesisedContext inner) {
      return expression(inner.expression());
    } else if (context instanceof CasesContext cases) {
      return cases(cases);
    } else if (context instanceof CastContext cast) {
      var target =
          new Literal(
              tokens.offset(cast.type().getStart()),
              new TypeReader(tokens).castTarget(cast.type()),
              null);
      return operator(
          start, SourceTokens.upperCase(start), List.of(expression(cast.expression()), target));
    } else if (context instanceof PositionContext position) {
      return call(start, "POSITION", each(position.value(), this::value), position.IN() != null);
    } else if (context instanceof RowContext row) {
      return row(row);
    }
    return function((CallContext) context);
  }

  /**
   * Both forms become CASE(conditions, result, ..., otherwise); the simple form has its subject as
   * an extra first argument.
   */
  private Expression cases(CasesContext context) {
    List<Expression> arguments = new ArrayList<>();
    if (context.subject != null) {
      arguments.add(expression(context.subject));
    }
    for (BranchContext branch : context.branch()) {
      List<Expression> tests = all(branch.expressions());
      if (context.subject == null && tests.size() > 1) {
        throw tokens.refuse(tests.get(1).offset(), "join conditions with AND or OR");
      }
      Expression result = expression(branch.expression());
      tests.forEach(test -> arguments.addAll(List.of(test, result)));
    }
    Token start = context.getStart();
    arguments.add(
        context.otherwise == null
            ? new Literal(tokens.offset(start), DataType.NULL, null)
            : expression(context.otherwise));
    return operator(start, context.subject == null ? "CASE WHEN" : "CASE", arguments);
  }

  private Expression trim(CallContext context, List<Expression> arguments) {
    String side =
        context.TRIM_SIDE() == null ? "" : SourceTokens.upperCase(context.TRIM_SIDE().getSymbol());
    String name = side.equals("LEADING") ? "LTRIM" : side.equals("TRAILING") ? "RTRIM" : "BTRIM";
    return operator(
        context.function,
        name,
        context.arguments().FROM().isEmpty() ? arguments : Lists.reverse(arguments));
  }

  private Expression access(Expression subject, AccessContext context) {
    Token start = context.getStart();
    if (context.name() != null) {
      return operator(start, "[]", List.of(subject, asText(tokens.name(context.name()))));
    }
    List<Expression> inside =
        context.expressions() == null ? List.of() : all(context.expressions());
    String word =
        subject instanceof Identifier name && !name.quoted()
            ? name.name().toUpperCase(Locale.ROOT)
            : "";
    // A MAP literal needs pairs, so map['k'] is a subscript on a column named "map".
    if (word.equals("ARRAY") || (word.equals("MAP") && inside.size() != 1)) {
      return operator(start, word, inside);
    }
    if (inside.size() != 1) {
      throw tokens.refuse(start, "expected one position or key in the brackets");
    }
    return operator(start, "[]", List.of(subject, inside.get(0)));
  }

  private Expression function(CallContext context) {
    String name = tokens.name(context.function).name();
    ArgumentsContext arguments = context.arguments();
    if (arguments == null) {
      return call(context.function, name, List.of(), false);
    }
    List<String> words = SEPARATORS.getOrDefault(name.toUpperCase(Locale.ROOT), List.of());
    for (int i = 0; i < arguments.separators.size(); i++) {
      String found = SourceTokens.upperCase(arguments.separators.get(i));
      String expected = i < words.size() ? words.get(i) : ",";
      if (!found.equals(",") && !found.equals(expected)) {
        throw tokens.refuse(
            arguments.separators.get(i), "unexpected '" + found + "'; expected '" + expected + "'");
      }
    }
    List<Expression> values = each(arguments.argument(), this::argument);
    boolean trimSyntax =
        context.TRIM_SIDE() != null
            || (name.equalsIgnoreCase("TRIM") && !arguments.FROM().isEmpty());
    return trimSyntax ? trim(context, values) : call(context.function, name, values, false);
  }

  private Expression argument(ArgumentContext context) {
    if (context.parameters() == null) {
      return expression(context.expression());
    }
    return operator(
        context.arrow,
        FunctionCall.LAMBDA,
        parameters.declare(
            each(context.parameters().name(), tokens::name),
            () -> expression(context.expression())));
  }

  /** If a field is named, this becomes ROW AS(value, name, ...), with a name for every field. */
  private Expression row(RowContext context) {
    List<RowFieldContext> fields = context.rowField();
    boolean named = fields.stream().anyMatch(field -> field.name() != null);
    List<Expression> arguments = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Expression value = expression(fields.get(i).expression());
      arguments.add(value);
      if (named) {
        arguments.add(
            fields.get(i).name() == null
                ? new Literal(value.offset(), DataType.STRING, "f" + i)
                : asText(tokens.name(fields.get(i).name())));
      }
    }
    return call(context.getStart(), named ? "ROW AS" : "ROW", arguments, named);
  }

  private List<Expression> all(ExpressionsContext context) {
    return each(context.expression(), this::expression);
  }

  private Expression joined(ParserRuleContext context, String operator, List<Expression> operands) {
    return operands.size() == 1
        ? operands.get(0)
        : operator((Token) context.getChild(1).getPayload(), operator, operands);
  }

  private Expression operator(Token at, String name, List<Expression> arguments) {
    return call(at, name, arguments, true);
  }

  private Expression call(Token at, String name, List<Expression> arguments, boolean operator) {
    int depth = 1;
    long parts = 1;
    int lambdas = 0;
    for (Expression argument : arguments) {
      parts += parts(argument);
      if (argument instanceof FunctionCall call) {
        depth = Math.max(depth, call.depth() + 1);
        lambdas += call.isLambda() ? 1 : 0;
      }
    }
    // Each lambda of a call may work on the result of the one before it, in up to four steps.
    depth += 4 * lambdas;
    if (depth > Limits.EXPRESSION_DEPTH) {
      throw tokens.refuse(
          at, "this is past the limit of " + Limits.EXPRESSION_DEPTH + " chained operators");
    }
    // WHEN 1, 2 holds its result twice, so nesting it would double the work at each level.
    if (partsOfEarlierItems + parts > Limits.EXPRESSION_PARTS) {
      throw tokens.refuse(
          at,
          "this is past the limit of "
              + Limits.EXPRESSION_PARTS
              + " parts, where a result counts once for each value after its WHEN");
    }
    return new FunctionCall(tokens.offset(at), name, arguments, operator, depth, (int) parts);
  }

  private static int parts(Expression expression) {
    return expression instanceof FunctionCall call ? call.parts() : 1;
  }

  private static Expression asText(Identifier name) {
    return new Literal(name.offset(), DataType.STRING, name.name());
  }

  // A stream would take several times the stack for each level of nesting.
  private static <A, B> List<B> each(List<A> inputs, Function<A, B> reader) {
    List<B> outputs = new ArrayList<>(inputs.size());
    for (A input : inputs) {
      outputs.add(reader.apply(input));
    }
    return outputs;
  }
}
