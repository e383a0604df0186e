package dev.beamcdc.function.mask;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Characters that can stand in for each other, such as the capitals of one script. They come from a
 * table of our own, since the JDK's answers change with its version of Unicode.
 */
final class Alphabet {
  enum Category {
    UPPER,
    LOWER,
    /** A letter without case. */
    LETTER,
    MARK,
    DIGIT,
    NUMBER,
    /** One that spells a letter or a digit, such as a circled letter or Braille. */
    SYMBOL,
    PRIVATE,
    /** It may be a letter in a later version of Unicode. */
    UNASSIGNED
  }

  private static final NavigableMap<Integer, Alphabet> BY_RANGE_START = read();
  private static final @Nullable Alphabet[] COMMON = new Alphabet[0x800];

  static {
    Arrays.setAll(COMMON, Alphabet::search);
  }

  /** Its line in the table, from 0 and without the comments. */
  final int number;

  final Category category;

  private final int[] rangeStarts;

  /** For each range, the index of its first character. The last entry is the alphabet's size. */
  private final int[] firstIndexes;

  private Alphabet(int number, Category category, List<String> ranges) {
    this.number = number;
    this.category = category;
    rangeStarts = new int[ranges.size()];
    firstIndexes = new int[ranges.size() + 1];
    for (int i = 0; i < ranges.size(); i++) {
      List<String> ends = Splitter.on('-').splitToList(ranges.get(i));
      rangeStarts[i] = Integer.parseInt(ends.get(0), 16);
      int last = Integer.parseInt(ends.get(ends.size() - 1), 16);
      firstIndexes[i + 1] = firstIndexes[i] + last - rangeStarts[i] + 1;
    }
  }

  /** Null for punctuation, spaces, symbols and control characters. */
  static @Nullable Alphabet of(int codePoint) {
    return codePoint < COMMON.length ? COMMON[codePoint] : search(codePoint);
  }

  int size() {
    return firstIndexes[rangeStarts.length];
  }

  /** -1 if the character is not in this alphabet. */
  int indexOf(int codePoint) {
    int range = floor(rangeStarts, codePoint);
    int index = range < 0 ? -1 : firstIndexes[range] + codePoint - rangeStarts[range];
    return index < firstIndexes[range + 1] ? index : -1;
  }

  int codePointAt(int index) {
    int range = floor(firstIndexes, index);
    return rangeStarts[range] + index - firstIndexes[range];
  }

  private static int floor(int[] sorted, int value) {
    int found = Arrays.binarySearch(sorted, value);
    return found >= 0 ? found : -found - 2;
  }

  private static @Nullable Alphabet search(int codePoint) {
    Map.Entry<Integer, Alphabet> range = BY_RANGE_START.floorEntry(codePoint);
    return range != null && range.getValue().indexOf(codePoint) >= 0 ? range.getValue() : null;
  }

  private static NavigableMap<Integer, Alphabet> read() {
    TreeMap<Integer, Alphabet> byRangeStart = new TreeMap<>();
    int number = 0;
    try {
      for (String line :
          Resources.readLines(Resources.getResource(Alphabet.class, "alphabets.txt"), US_ASCII)) {
        if (!line.startsWith("#")) {
          List<String> words = Splitter.on(' ').splitToList(line);
          var category = Category.valueOf(words.get(0).toUpperCase(Locale.ROOT));
          var alphabet = new Alphabet(number++, category, words.subList(2, words.size()));
          Arrays.stream(alphabet.rangeStarts).forEach(start -> byRangeStart.put(start, alphabet));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return byRangeStart;
  }
}
