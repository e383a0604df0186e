package dev.beamcdc.function.builtin;

import dev.beamcdc.function.FromText;
import org.jspecify.annotations.Nullable;

/** A text to pad with. It keeps its short repetitions, which threads may race to store. */
final class Padding {
  private static final int KEPT = 32;

  private final String text;
  private final @Nullable String[] byLength = new String[KEPT];

  private Padding(String text) {
    this.text = text;
  }

  @FromText
  static Padding of(String text) {
    return new Padding(text);
  }

  boolean isEmpty() {
    return text.isEmpty();
  }

  /** The text repeated, and cut to this many code points. */
  String ofLength(int length) {
    String padding = length < KEPT ? byLength[length] : null;
    if (padding == null) {
      int each = CodePoints.length(text);
      padding =
          StringFunctions.repeat(text, length / each)
              .concat(CodePoints.slice(text, 0, length % each));
      if (length < KEPT) {
        byLength[length] = padding;
      }
    }
    return padding;
  }
}
