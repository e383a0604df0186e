package dev.beamcdc.function.regex;

import dev.beamcdc.function.regex.SimplePattern.Anchor;
import dev.beamcdc.function.regex.SimplePattern.CaptureMark;
import dev.beamcdc.function.regex.SimplePattern.Exactly;
import dev.beamcdc.function.regex.SimplePattern.LiteralText;
import dev.beamcdc.function.regex.SimplePattern.Part;
import dev.beamcdc.function.regex.SimplePattern.Star;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SimplePattern}'s parts in the form that a search runs. Groups take no steps, since each
 * starts and ends where some step starts.
 */
final class Steps {
  static final String LINE_TERMINATORS = "\n\r\u0085\u2028\u2029";

  /**
   * A star, or a plus.
   *
   * @param least 0 or 1
   * @param keepsAll whether the rest of the pattern cannot gain from a character that is given back
   */
  record Run(CharacterSet set, int least, boolean keepsAll) implements Part {}

  /** None is a {@link Star} or a {@link CaptureMark}. */
  final Part[] parts;

  /** For each of the {@link CaptureMark}s' slots, the number of steps before it. */
  final int[] slots;

  Steps(List<Part> sequence, int groupCount) {
    List<Part> steps = new ArrayList<>();
    slots = new int[2 * groupCount + 2];
    for (int i = 0; i < sequence.size(); i++) {
      Part part = sequence.get(i);
      if (part instanceof CaptureMark mark) {
        slots[mark.slot()] = steps.size();
      } else if (part instanceof Star star) {
        boolean plus = i > 0 && sequence.get(i - 1).equals(new Exactly(star.set(), 1));
        if (plus) {
          steps.remove(steps.size() - 1);
        }
        steps.add(new Run(star.set(), plus ? 1 : 0, keepsAll(star.set(), following(sequence, i))));
      } else {
        steps.add(part);
      }
    }
    slots[1] = steps.size();
    parts = steps.toArray(new Part[0]);
  }

  private static @Nullable Part following(List<Part> sequence, int index) {
    return sequence.stream()
        .skip(index + 1L)
        .filter(part -> !(part instanceof CaptureMark))
        .findFirst()
        .orElse(null);
  }

  private static boolean keepsAll(CharacterSet set, @Nullable Part next) {
    if (next instanceof LiteralText literal) {
      return !set.contains(literal.text().charAt(0));
    }
    if (next instanceof Exactly run) {
      return !set.overlaps(run.set());
    }
    if (next == Anchor.LAST_LINE_END) {
      return LINE_TERMINATORS.chars().noneMatch(unit -> set.contains((char) unit));
    }
    return next == null || next == Anchor.END;
  }
}
