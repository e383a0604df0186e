package dev.beamcdc.function.regex;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A class of characters as a table, which java.util.regex itself fills in. Only classes spelled in
 * ASCII qualify, since they treat all code points past the table alike.
 */
final class CharacterSet {
  private static final int TABLE_SIZE = 256;
  private static final int LONGEST_SPELLING = 200;
  private static final Pattern ASCII_SPELLING =
      Pattern.compile("(?:[ -\\[\\]-~]|\\\\[dDsSwWtnrf\\p{Punct} ])++");

  /** The table's characters, then one that stands for all others. */
  private static final String SAMPLES =
      IntStream.rangeClosed(0, TABLE_SIZE)
          .mapToObj(Character::toString)
          .collect(Collectors.joining());

  private final boolean[] table = new boolean[TABLE_SIZE + 1];
  private final boolean dot;

  private CharacterSet(String spelling) {
    this.dot = spelling.equals(".");
    Matcher members = Pattern.compile(spelling).matcher(SAMPLES);
    while (members.find()) {
      table[members.start()] = true;
    }
  }

  /** The set of a token that matches one character, if a table can hold it. */
  static @Nullable CharacterSet of(RegexToken token) {
    String spelling = token.text();
    boolean fits =
        spelling.length() <= LONGEST_SPELLING
            && !spelling.contains("&&")
            && ASCII_SPELLING.matcher(spelling).matches();
    return fits ? new CharacterSet(spelling) : null;
  }

  boolean overlaps(CharacterSet other) {
    return IntStream.range(0, table.length).anyMatch(unit -> table[unit] && other.table[unit]);
  }

  /** Both halves of a surrogate pair get the answer for their code point. */
  boolean contains(char unit) {
    if (unit < TABLE_SIZE) {
      return table[unit];
    }
    return table[TABLE_SIZE] && !(dot && (unit == '\u2028' || unit == '\u2029'));
  }
}
