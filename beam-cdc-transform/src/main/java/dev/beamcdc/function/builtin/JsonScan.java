package dev.beamcdc.function.builtin;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Where a {@link JsonScanner}'s paths matched in one text. Paths go by their place in its list. */
final class JsonScan {
  /** A match is its path's number, its start, its end, and its irregularities. */
  static final int MATCH_SIZE = 4;

  /** An irregularity: white space between tokens. */
  static final int SPACED = 1;

  /** An irregularity: a backslash in a string. */
  static final int ESCAPED = 2;

  private static final JsonPath ROOT = new JsonPath(List.of());
  private static final int[] DECLINED = {};

  private final String text;
  private final int[] matches;

  JsonScan(String text, int[] matches) {
    this.text = text;
    this.matches = matches;
  }

  static JsonScan declined(String text) {
    return new JsonScan(text, DECLINED);
  }

  String text() {
    return text;
  }

  /** Whether the scanner left this text to {@link JsonSelection}. */
  boolean isDeclined() {
    return matches == DECLINED;
  }

  boolean exists(int path) {
    return next(path, 0) >= 0;
  }

  /** Where the first match starts, of a path that has one. */
  int start(int path) {
    return matches[next(path, 0) + 1];
  }

  int end(int path) {
    return matches[next(path, 0) + 2];
  }

  /** The first match as compact JSON, of a path that has one. */
  String json(int path) {
    return compact(next(path, 0));
  }

  /** JSON_VALUE of a path without a wildcard. */
  @Nullable String value(int path) {
    int match = next(path, 0);
    if (match < 0) {
      return null;
    }
    int start = matches[match + 1];
    return switch (text.charAt(start)) {
      case 'n' -> null;
      case '"' ->
          matches[match + 3] == 0
              ? text.substring(start + 1, matches[match + 2] - 1)
              : parsed(written(match)).text();
      default -> compact(match);
    };
  }

  /** JSON_VALUE of a path with a wildcard. */
  @Nullable String array(int path) {
    int first = next(path, 0);
    if (first < 0) {
      return null;
    }
    var array = new StringJoiner(",", "[", "]");
    for (int match = first; match >= 0; match = next(path, match + MATCH_SIZE)) {
      array.add(compact(match));
    }
    return array.toString();
  }

  private int next(int path, int from) {
    for (int match = from; match < matches.length; match += MATCH_SIZE) {
      if (matches[match] == path) {
        return match;
      }
    }
    return -1;
  }

  private String written(int match) {
    return text.substring(matches[match + 1], matches[match + 2]);
  }

  private String compact(int match) {
    return switch (matches[match + 3]) {
      case 0 -> written(match);
      case SPACED -> withoutSpaces(written(match));
      default -> parsed(written(match)).json();
    };
  }

  private static JsonSelection.Match parsed(String json) {
    return JsonSelection.of(json, ROOT).get(0);
  }

  /** For valid JSON without escapes. */
  private static String withoutSpaces(String json) {
    char[] chars = json.toCharArray();
    int length = 0;
    boolean inString = false;
    for (char c : chars) {
      inString ^= c == '"';
      if (inString || c > ' ') {
        chars[length++] = c;
      }
    }
    return new String(chars, 0, length);
  }
}
