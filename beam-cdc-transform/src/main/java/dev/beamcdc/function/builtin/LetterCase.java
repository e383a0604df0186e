package dev.beamcdc.function.builtin;

import dev.beamcdc.types.Utf8;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Changes the case of text: by a table if it is Latin-1 and stays so, and else by the JDK. */
final class LetterCase {
  static final LetterCase UPPER = new LetterCase(text -> text.toUpperCase(Locale.ROOT));
  static final LetterCase LOWER = new LetterCase(text -> text.toLowerCase(Locale.ROOT));

  private static final int LATIN_1 = 256;

  private final UnaryOperator<String> general;

  /** A character that leaves Latin-1, or becomes two, maps to a number that is too large. */
  private final char[] table = new char[LATIN_1];

  private LetterCase(UnaryOperator<String> general) {
    this.general = general;
    for (char letter = 0; letter < LATIN_1; letter++) {
      String changed = general.apply(String.valueOf(letter));
      table[letter] = changed.length() == 1 ? changed.charAt(0) : Character.MAX_VALUE;
    }
  }

  String of(String text) {
    byte[] changed = new byte[text.length()];
    int differences = 0;
    for (int i = 0; i < changed.length; i++) {
      char before = text.charAt(i);
      char after = before < LATIN_1 ? table[before] : before;
      if (after >= LATIN_1) {
        return general.apply(text);
      }
      differences |= before ^ after;
      changed[i] = (byte) after;
    }
    return differences == 0 ? text : Utf8.decodeAscii(changed, 0);
  }
}
