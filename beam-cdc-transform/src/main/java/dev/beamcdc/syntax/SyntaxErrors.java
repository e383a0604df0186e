package dev.beamcdc.syntax;

import dev.beamcdc.syntax.parser.RuleLexer;
import java.util.List;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Stops at the first syntax error, and says in the user's terms what was expected there. */
final class SyntaxErrors extends DefaultErrorStrategy {
  private static final List<String> CLOSERS =
      List.of("')'", "']'", "'THEN'", "'END'", "'WHEN'", "'AS'", "'>'", "','");

  private final SourceTokens tokens;

  SyntaxErrors(SourceTokens tokens) {
    this.tokens = tokens;
  }

  @Override
  public void reportError(Parser parser, RecognitionException error) {
    throw refusal(parser, error.getOffendingToken());
  }

  @Override
  public Token recoverInline(Parser parser) {
    throw refusal(parser, parser.getCurrentToken());
  }

  @Override
  public void sync(Parser parser) {}

  private MistakeException refusal(Parser parser, Token found) {
    int before = found.getTokenIndex() - 1;
    if (found.getText().equals("=")
        && before >= 0
        && parser.getTokenStream().get(before).getText().equals("=")) {
      return tokens.refuse(found, "unexpected '=='; compare with a single =");
    }
    if (found.getText().equals(Expression.FunctionCall.LAMBDA)) {
      return tokens.refuse(
          found,
          "unexpected '->'; a lambda can only be a function's argument, and JSON is read with"
              + " JSON_VALUE");
    }
    String unexpected =
        switch (found.getType()) {
          case Token.EOF -> "unexpected end";
          case RuleLexer.TEXT -> "unexpected text";
          default -> "unexpected '" + found.getText() + "'";
        };
    // After looking ahead, the parser's state no longer tells what was expected at the token.
    boolean lookedAhead = !found.equals(parser.getCurrentToken());
    return tokens.refuse(
        found,
        unexpected
            + (lookedAhead ? "" : expectation(parser.getExpectedTokens()))
            + reservedHint(found));
  }

  private static String expectation(IntervalSet expected) {
    List<String> names =
        expected.toList().stream().map(RuleLexer.VOCABULARY::getDisplayName).toList();
    if (expected.contains(RuleLexer.CASE)) {
      return "; expected an expression";
    }
    if (expected.contains(RuleLexer.IDENTIFIER) && !names.contains("','")) {
      return expected.contains(RuleLexer.QUOTED) ? "; expected a name" : "; expected a type";
    }
    List<String> shown =
        names.size() <= 2 ? names : CLOSERS.stream().filter(names::contains).limit(1).toList();
    String text =
        shown.stream().filter(name -> !name.equals("EOF")).collect(Collectors.joining(" or "));
    return text.isEmpty() ? "" : "; expected " + text;
  }

  private static String reservedHint(Token found) {
    boolean likelyAName = found.getType() == RuleLexer.CASE || found.getType() == RuleLexer.WHEN;
    return likelyAName ? " (a column of that name needs `backticks`)" : "";
  }
}
