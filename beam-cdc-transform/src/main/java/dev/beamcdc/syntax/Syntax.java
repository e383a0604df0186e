package dev.beamcdc.syntax;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.syntax.parser.RuleLexer;
import dev.beamcdc.syntax.parser.RuleParser;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Limits;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.atn.PredictionMode;

/** Parses rule text. Each method throws a {@link MistakeException} for text that it refuses. */
@Internal
public final class Syntax {
  private Syntax() {}

  public static List<ProjectionItem> projection(SourceText source) {
    var items = new ProjectionReader(new SourceTokens(source));
    return parser(source).projection().item().stream().map(items::item).toList();
  }

  public static Expression expression(SourceText source) {
    return new ExpressionReader(new SourceTokens(source))
        .expression(parser(source).filter().expression());
  }

  /** Columns such as {@code id INT NOT NULL, tags ARRAY<STRING>}. */
  public static List<Field> schema(SourceText source) {
    return new TypeReader(new SourceTokens(source)).fields(parser(source).schema().field());
  }

  public static DataType type(SourceText source) {
    return new TypeReader(new SourceTokens(source)).type(parser(source).singleType().type());
  }

  private static RuleParser parser(SourceText source) {
    if (source.text().length() > Limits.EXPRESSION_LENGTH) {
      throw new MistakeException(
          source.mistake(
              0, "this is past the limit of " + Limits.EXPRESSION_LENGTH + " characters"));
    }
    var lexer = new RuleLexer(CharStreams.fromString(source.text()));
    lexer.removeErrorListeners();
    var stream = new CommonTokenStream(lexer);
    stream.fill();
    var tokens = new SourceTokens(source);
    new TokenCheck(tokens).check(stream.getTokens());
    TrimSides.mark(stream.getTokens());
    var parser = new ShallowParser(stream, tokens);
    parser.removeErrorListeners();
    parser.setErrorHandler(new SyntaxErrors(tokens));
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    return parser;
  }

  /** Refuses nesting past the limit before it can overflow the stack. */
  private static final class ShallowParser extends RuleParser {
    private final SourceTokens tokens;
    private int nesting;

    ShallowParser(CommonTokenStream stream, SourceTokens tokens) {
      super(stream);
      this.tokens = tokens;
    }

    @Override
    public void enterRule(ParserRuleContext context, int state, int rule) {
      super.enterRule(context, state, rule);
      if (nests(rule) && nesting++ > Limits.EXPRESSION_NESTING) {
        throw tokens.refuse(
            getCurrentToken(),
            "this is past the limit of " + Limits.EXPRESSION_NESTING + " levels of nesting");
      }
    }

    @Override
    public void exitRule() {
      nesting -= nests(getContext().getRuleIndex()) ? 1 : 0;
      super.exitRule();
    }

    private static boolean nests(int rule) {
      return rule == RULE_unary || rule == RULE_type;
    }
  }
}
