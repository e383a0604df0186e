package dev.beamcdc.function.regex;

import dev.beamcdc.function.regex.SimplePattern.Anchor;
import dev.beamcdc.function.regex.SimplePattern.AtMost;
import dev.beamcdc.function.regex.SimplePattern.Exactly;
import dev.beamcdc.function.regex.SimplePattern.LiteralText;
import dev.beamcdc.function.regex.SimplePattern.Part;
import dev.beamcdc.function.regex.Steps.Run;
import java.util.Arrays;

/**
 * Searches for a {@link SimplePattern}, trying the same choices in the same order as
 * java.util.regex.
 *
 * <p>Whether the rest of a sequence matches depends on the position alone. So each star remembers
 * the stretch of text in which it last failed, and {@code .*a.*b} takes linear time, not cubic.
 */
final class SimplePatternSearch extends Search {
  private static final int FAILED = -1;

  private final Part[] parts;
  private final Prefilter prefilter;
  private final String required;
  private final boolean onlyLiteral;
  private final int[] slots;

  /** Where each step last started, and after them where the last one ended. */
  private final int[] positions;

  private final int[] failedFrom;
  private final int[] failedThrough;
  private boolean anyStarFailed = true;
  private int from;

  /** Every match must contain the required text, which may be empty. */
  SimplePatternSearch(Steps steps, Prefilter prefilter, int groupCount, String required) {
    super(groupCount);
    this.parts = steps.parts;
    this.prefilter = prefilter;
    boolean quickAnyway =
        prefilter instanceof Prefilter.Start || prefilter instanceof Prefilter.LiteralAt;
    this.required = quickAnyway ? "" : required;
    this.onlyLiteral = parts.length == 1 && parts[0] instanceof LiteralText;
    this.slots = steps.slots;
    this.positions = new int[parts.length + 1];
    this.failedFrom = new int[parts.length];
    this.failedThrough = new int[parts.length];
  }

  @Override
  void restart() {
    from = 0;
    if (anyStarFailed) {
      Arrays.fill(failedFrom, FAILED);
      Arrays.fill(failedThrough, FAILED);
      anyStarFailed = false;
    }
  }

  @Override
  public boolean find() {
    String text = text();
    if (!required.isEmpty() && text.indexOf(required, from) < 0) {
      return false;
    }
    while (from <= text.length()) {
      int start = prefilter.next(text, from);
      if (start == Prefilter.NONE) {
        return false;
      }
      int end =
          onlyLiteral ? start + ((LiteralText) parts[0]).text().length() : match(text, 0, start);
      from = end > start ? end : after(text, start);
      if (end != FAILED) {
        positions[0] = start;
        positions[parts.length] = end;
        return true;
      }
    }
    return false;
  }

  @Override
  public int start(int group) {
    return positions[slots[2 * group]];
  }

  @Override
  public int end(int group) {
    return positions[slots[2 * group + 1]];
  }

  /** Where the parts from this one on end if they start here, or FAILED. */
  private int match(String text, int firstPart, int start) {
    int at = start;
    int index = firstPart;
    for (; index < parts.length; index++) {
      Part part = parts[index];
      positions[index] = at;
      if (part instanceof Run run) {
        int end = endOfRun(text, index, run, at);
        if (!run.keepsAll() && end != FAILED) {
          at = backtrackRun(text, index, at + run.least(), end);
          break;
        }
        at = end;
      } else if (part instanceof LiteralText literal) {
        at = matchLiteral(text, literal.text(), at);
      } else if (part instanceof Exactly run) {
        at = matchExactly(text, run, at);
      } else if (part instanceof AtMost run) {
        at = backtrack(text, index + 1, at, longestRun(text, run, at));
        break;
      } else if (!holds((Anchor) part, text, at)) {
        at = FAILED;
      }
      if (at == FAILED) {
        break;
      }
    }
    spend(index - firstPart + 1);
    for (int passed = firstPart; at == FAILED && passed < index; passed++) {
      if (parts[passed] instanceof Run run) {
        noteFailure(passed, positions[passed] + run.least(), positions[passed + 1]);
      }
    }
    return at;
  }

  private static int matchLiteral(String text, String literal, int at) {
    boolean found =
        literal.length() == 1
            ? at < text.length() && text.charAt(at) == literal.charAt(0)
            : text.startsWith(literal, at);
    return found ? at + literal.length() : FAILED;
  }

  private int matchExactly(String text, Exactly run, int start) {
    int at = start;
    int count = 0;
    for (;
        count < run.count() && at < text.length() && run.set().contains(text.charAt(at));
        count++) {
      at = after(text, at);
    }
    spend(count);
    return count == run.count() ? at : FAILED;
  }

  private int longestRun(String text, AtMost run, int start) {
    int at = start;
    for (int n = 0;
        n < run.count() && at < text.length() && run.set().contains(text.charAt(at));
        n++) {
      at = after(text, at);
    }
    spend(at - start);
    return at;
  }

  /** How far a run reaches, short of where it has failed before, or FAILED. */
  private int endOfRun(String text, int index, Run run, int start) {
    int first = start + run.least();
    int limit = text.length();
    if (first <= failedThrough[index]) {
      if (first >= failedFrom[index]) {
        return FAILED;
      }
      limit = failedFrom[index];
    }
    CharacterSet set = run.set();
    int at = start;
    while (at < limit && set.contains(text.charAt(at))) {
      at++;
    }
    spend(at - start);
    return at < first ? FAILED : at;
  }

  private int backtrackRun(String text, int index, int first, int last) {
    int end = backtrack(text, index + 1, first, last);
    if (end == FAILED) {
      noteFailure(index, first, last);
    }
    return end;
  }

  /** The rest of the parts match at none of these positions after a run. */
  private void noteFailure(int index, int first, int last) {
    if (last != failedFrom[index]) {
      failedThrough[index] = last;
    }
    failedFrom[index] = first;
    anyStarFailed = true;
  }

  /** Tries the rest of the parts at each position from the last back to the first. */
  private int backtrack(String text, int rest, int first, int last) {
    for (int at = last; at >= first; at--) {
      int end = splitsPair(text, at) ? FAILED : match(text, rest, at);
      if (end != FAILED) {
        return end;
      }
    }
    return FAILED;
  }

  private static int after(String text, int at) {
    return at + (splitsPair(text, at + 1) ? 2 : 1);
  }

  private static boolean holds(Anchor anchor, String text, int at) {
    if (anchor == Anchor.START) {
      return at == 0;
    }
    return at == text.length() || (anchor == Anchor.LAST_LINE_END && isLastTerminator(text, at));
  }

  private static boolean isLastTerminator(String text, int at) {
    if (text.endsWith("\r\n")) {
      return at == text.length() - 2;
    }
    return at == text.length() - 1 && Steps.LINE_TERMINATORS.indexOf(text.charAt(at)) >= 0;
  }
}
