package dev.beamcdc.function.regex;

import dev.beamcdc.function.regex.RegexToken.TokenKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern that is a sequence of literals, anchors and greedily counted classes, perhaps in groups
 * that do not repeat. Most patterns in rules are.
 */
final class SimplePattern {
  private static final int MOST_PARTS = 128;
  private static final int LONGEST_LITERAL = 256;
  private static final int UNBOUNDED = Integer.MAX_VALUE;
  private static final int NO_CAPTURE = -1;

  sealed interface Part
      permits LiteralText, Exactly, AtMost, Star, CaptureMark, Anchor, Steps.Run {}

  record LiteralText(String text) implements Part {}

  /** Exactly this many code points of a set. */
  record Exactly(CharacterSet set, int count) implements Part {}

  /** As many code points of a set as let the rest match, but no more than this. */
  record AtMost(CharacterSet set, int count) implements Part {}

  /** As many code points of a set as let the rest match. */
  record Star(CharacterSet set) implements Part {}

  /** Notes the position: a group's start in slot {@code 2 * group}, and its end in the next. */
  record CaptureMark(int slot) implements Part {}

  enum Anchor implements Part {
    START,
    END,
    /** The end, or just before a line terminator that ends the text. */
    LAST_LINE_END
  }

  private final List<Part> parts = new ArrayList<>();
  private final Deque<Integer> openGroups = new ArrayDeque<>();
  private int groups;

  private SimplePattern() {}

  /** The parts, or null if the pattern is anything more than a sequence. */
  static @Nullable List<Part> parse(List<RegexToken> tokens) {
    var sequence = new SimplePattern();
    int at = 0;
    while (!tokens.get(at).is(TokenKind.END)) {
      RegexToken token = tokens.get(at++);
      boolean understood =
          tokens.get(at).is(TokenKind.QUANTIFIER)
              ? sequence.addRepeated(token, tokens.get(at++).text())
              : sequence.add(token);
      if (!understood || sequence.parts.size() > MOST_PARTS) {
        return null;
      }
    }
    return List.copyOf(sequence.parts);
  }

  private boolean add(RegexToken token) {
    return switch (token.kind()) {
      case LITERAL -> addLiteral(token.literal());
      case SET -> addOneOf(token);
      case ASSERTION -> addAnchor(token.text());
      case OPEN -> {
        openGroups.push(token.opensCapture() ? ++groups : NO_CAPTURE);
        mark(openGroups.element(), 0);
        yield token.opensPlainGroup();
      }
      case CLOSE -> {
        mark(openGroups.pop(), 1);
        yield true;
      }
      default -> false;
    };
  }

  /** A class of one character, as in {@code example[.]com}, is part of the literal around it. */
  private boolean addOneOf(RegexToken set) {
    String text = set.text();
    boolean single = text.length() == 3 && text.startsWith("[");
    return single ? addLiteral(text.substring(1, 2)) : addRun(set, 1, 1);
  }

  private void mark(int group, int side) {
    if (group != NO_CAPTURE) {
      parts.add(new CaptureMark(2 * group + side));
    }
  }

  private boolean addLiteral(String character) {
    String text = character;
    if (!parts.isEmpty() && parts.get(parts.size() - 1) instanceof LiteralText before) {
      parts.remove(parts.size() - 1);
      text = before.text() + character;
    }
    parts.add(new LiteralText(text));
    boolean halfAPair = character.length() == 1 && Character.isSurrogate(character.charAt(0));
    return !halfAPair && text.length() <= LONGEST_LITERAL;
  }

  private boolean addAnchor(String spelling) {
    return switch (spelling) {
      case "^", "\\A" -> parts.add(Anchor.START);
      case "\\z" -> parts.add(Anchor.END);
      case "$", "\\Z" -> parts.add(Anchor.LAST_LINE_END);
      default -> false;
    };
  }

  private boolean addRepeated(RegexToken token, String quantifier) {
    if (!token.is(TokenKind.LITERAL) && !token.is(TokenKind.SET)) {
      return false;
    }
    return switch (quantifier) {
      case "?" -> addRun(token, 0, 1);
      case "*" -> addRun(token, 0, UNBOUNDED);
      case "+" -> addRun(token, 1, UNBOUNDED);
      default -> quantifier.endsWith("}") && addCounted(token, quantifier);
    };
  }

  private boolean addCounted(RegexToken token, String braces) {
    String[] counts = braces.substring(1, braces.length() - 1).split(",", -1);
    String most = counts[counts.length - 1];
    return addRun(
        token, Integer.parseInt(counts[0]), most.isEmpty() ? UNBOUNDED : Integer.parseInt(most));
  }

  private boolean addRun(RegexToken token, int least, int most) {
    CharacterSet set = CharacterSet.of(token);
    if (set == null) {
      return false;
    }
    if (least > 0) {
      parts.add(new Exactly(set, least));
    }
    if (most > least) {
      parts.add(most == UNBOUNDED ? new Star(set) : new AtMost(set, most - least));
    }
    return true;
  }
}
