package dev.beamcdc.launcher.privacy;

import com.google.common.base.CharMatcher;
import java.util.Locale;

/** Text in which a personal value is looked for, whatever its letter case and punctuation. */
final class SearchedText {
  /** Shorter values turn up by chance, as a first name does among those that FAKE makes. */
  private static final int DISTINCTIVE = 9;

  private static final CharMatcher PUNCTUATION =
      CharMatcher.forPredicate(Character::isLetterOrDigit).negate().precomputed();

  private final String words;
  private final String joined;

  SearchedText(String text) {
    words = " " + PUNCTUATION.trimAndCollapseFrom(text.toLowerCase(Locale.ROOT), ' ') + " ";
    joined = words.replace(" ", "");
  }

  /** The part of an e-mail address before the @ is enough to know the person by. */
  static SearchedText of(Category category, String value) {
    int at = category == Category.EMAIL ? value.indexOf('@') : -1;
    var local = new SearchedText(at > 0 ? value.substring(0, at) : value);
    return local.joined.length() >= 4 ? local : new SearchedText(value);
  }

  boolean isBlank() {
    return joined.length() < 2;
  }

  boolean isDistinctive() {
    return joined.length() >= DISTINCTIVE;
  }

  boolean shows(SearchedText value) {
    return value.isDistinctive() ? joined.contains(value.joined) : words.contains(value.words);
  }
}
