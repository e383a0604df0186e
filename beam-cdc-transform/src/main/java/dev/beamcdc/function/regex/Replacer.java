package dev.beamcdc.function.regex;

import com.google.common.primitives.ImmutableIntArray;
import dev.beamcdc.types.Limits;
import java.util.Arrays;

/**
 * Replaces every match, on one thread. In a replacement, {@code $n} is a group that the pattern
 * has, with as many digits as still name one, and all else is literal.
 */
public final class Replacer {
  private static final int REFERENCE_SIZE = 3;

  private static final int SHORT_RANGE = 8;

  private char[] result = new char[64];
  private int length;
  private String replacement = "";
  private int groupCount;

  /** For each {@code $n}: where it starts, where it ends, and its group. */
  private int[] references = {};

  public String replaceAll(Search search, String newReplacement) {
    String text = search.text();
    if (!search.find()) {
      return text;
    }
    if (groupCount != search.groupCount() || !replacement.equals(newReplacement)) {
      references = references(newReplacement, search.groupCount());
      groupCount = search.groupCount();
      replacement = newReplacement;
    }
    length = 0;
    int copied = 0;
    do {
      append(text, copied, search.start(0));
      appendReplacement(search);
      copied = search.end(0);
    } while (search.find());
    append(text, copied, text.length());
    return new String(result, 0, length);
  }

  private void appendReplacement(Search search) {
    // References to empty groups take time and add nothing that the size limit would catch.
    search.spend(references.length);
    int copied = 0;
    for (int i = 0; i < references.length; i += REFERENCE_SIZE) {
      int group = references[i + 2];
      append(replacement, copied, references[i]);
      append(search.text(), search.start(group), search.end(group));
      copied = references[i + 1];
    }
    append(replacement, copied, replacement.length());
  }

  private void append(String source, int start, int end) {
    if (start < end) {
      int needed = Limits.checkValueSize((long) length + end - start);
      if (needed > result.length) {
        result =
            Arrays.copyOf(result, Math.max(needed, Math.min(2 * result.length, Limits.VALUE_SIZE)));
      }
      // Setting up a bulk copy takes longer than a few characters do.
      if (end - start > SHORT_RANGE) {
        source.getChars(start, end, result, length);
      } else {
        for (int at = start; at < end; at++) {
          result[length + at - start] = source.charAt(at);
        }
      }
      length = needed;
    }
  }

  private static int[] references(String replacement, int groupCount) {
    ImmutableIntArray.Builder found = ImmutableIntArray.builder();
    for (int at = replacement.indexOf('$'); at >= 0; at = replacement.indexOf('$', at + 1)) {
      int group = 0;
      int end = at + 1;
      for (; end < replacement.length(); end++) {
        int digit = replacement.charAt(end) - '0';
        if (digit < 0 || digit > 9 || group * 10 + digit > groupCount) {
          break;
        }
        group = group * 10 + digit;
      }
      if (end > at + 1) {
        found.add(at).add(end).add(group);
      }
    }
    return found.build().toArray();
  }
}
