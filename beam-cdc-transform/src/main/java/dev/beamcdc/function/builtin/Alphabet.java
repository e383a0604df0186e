package dev.beamcdc.function.builtin;

import dev.beamcdc.function.FromText;
import java.util.Arrays;

/** The code points of a text, which can be found by position and by value. */
final class Alphabet {
  private final int[] characters;

  /** Each is a code point in the upper half and its position in the lower, in ascending order. */
  private final long[] sorted;

  private Alphabet(int[] characters) {
    this.characters = characters;
    this.sorted = new long[characters.length];
    Arrays.setAll(sorted, i -> (long) characters[i] << Integer.SIZE | i);
    Arrays.sort(sorted);
  }

  @FromText
  static Alphabet of(String text) {
    return new Alphabet(text.codePoints().toArray());
  }

  int length() {
    return characters.length;
  }

  int at(int position) {
    return characters[position];
  }

  /** The first position of a code point, or -1. */
  int positionOf(int character) {
    int found = Arrays.binarySearch(sorted, (long) character << Integer.SIZE);
    int first = found < 0 ? -found - 1 : found;
    return first < sorted.length && sorted[first] >> Integer.SIZE == character
        ? (int) sorted[first]
        : -1;
  }
}
