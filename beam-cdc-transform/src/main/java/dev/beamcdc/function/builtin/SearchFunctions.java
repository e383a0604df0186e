package dev.beamcdc.function.builtin;

import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueSize;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

@Section("Text")
final class SearchFunctions {
  private SearchFunctions() {}

  @SqlFunction(
      name = "POSITION",
      usage = "POSITION(part IN text)",
      description =
          "The position of the first occurrence of `part`, counted from 1, or 0 if there is"
              + " none.",
      examples = "POSITION('b' IN '😀b') => 2")
  static int position(TextSearch part, String text) {
    return position(part, text, 1);
  }

  @SqlFunction(
      name = "POSITION",
      usage = "POSITION(part IN text FROM start)",
      description =
          "The position of the first occurrence of `part` at or after `start`, or 0 if"
              + " there is none.",
      examples = "POSITION('a' IN 'aba' FROM 2) => 3")
  static int position(TextSearch part, String text, long start) {
    if (part.length() == 0) {
      return 1;
    }
    int found =
        start > CodePoints.length(text)
            ? -1
            : part.find(text, text.offsetByCodePoints(0, (int) Math.max(start, 1) - 1));
    return found < 0 ? 0 : text.codePointCount(0, found) + 1;
  }

  @SqlFunction(
      name = "POSITION",
      usage = "POSITION(bytes IN bytes)",
      description = "As for text, but positions and lengths count bytes.",
      examples = "POSITION(X'FE' IN X'CAFE') => 2")
  static int position(byte[] part, byte[] bytes) {
    return position(part, bytes, 1);
  }

  @SqlFunction(
      name = "POSITION",
      usage = "POSITION(bytes IN bytes FROM start)",
      description = "As for text, but searches bytes and counts in bytes, beginning at `start`.",
      examples = "POSITION(X'CA' IN X'CAFE' FROM 2) => 0")
  static int position(byte[] part, byte[] bytes, long start) {
    return position(
        TextSearch.of(CodePoints.oneForEachByte(part)), CodePoints.oneForEachByte(bytes), start);
  }

  @SqlFunction(
      name = "LOCATE",
      description = "`POSITION(part IN text)`.",
      examples = "LOCATE('b', 'abc') => 2")
  static int locate(TextSearch part, String text) {
    return position(part, text, 1);
  }

  @SqlFunction(
      name = "LOCATE",
      description = "`POSITION(part IN text FROM start)`.",
      examples = "LOCATE('b', 'abc', 3) => 0")
  static int locate(TextSearch part, String text, long start) {
    return position(part, text, start);
  }

  @SqlFunction(
      name = "INSTR",
      description = "`POSITION(part IN text)`.",
      examples = "INSTR('abc', 'c') => 3")
  static int instr(String text, TextSearch part) {
    return position(part, text, 1);
  }

  @SqlFunction(
      name = "STARTSWITH",
      description = "Whether the text starts with the prefix.",
      examples = "STARTSWITH('abc', 'ab') => true")
  static boolean startsWith(String text, String prefix) {
    return text.startsWith(prefix);
  }

  @SqlFunction(
      name = "STARTSWITH",
      description = "Whether the bytes start with the prefix.",
      examples = "STARTSWITH(X'CAFE', X'FE') => false")
  static boolean startsWith(byte[] bytes, byte[] prefix) {
    return prefix.length <= bytes.length
        && Arrays.equals(bytes, 0, prefix.length, prefix, 0, prefix.length);
  }

  @SqlFunction(
      name = "ENDSWITH",
      description = "Whether the text ends with the suffix.",
      examples = "ENDSWITH('abc', '') => true")
  static boolean endsWith(String text, String suffix) {
    return text.endsWith(suffix);
  }

  @SqlFunction(
      name = "ENDSWITH",
      description = "Whether the bytes end with the suffix.",
      examples = "ENDSWITH(X'CAFE', X'FE') => true")
  static boolean endsWith(byte[] bytes, byte[] suffix) {
    return suffix.length <= bytes.length
        && Arrays.equals(
            bytes, bytes.length - suffix.length, bytes.length, suffix, 0, suffix.length);
  }

  @SqlFunction(
      name = "REPLACE",
      description =
          "The text with each occurrence of the part replaced. If the part is empty, the"
              + " text is unchanged.",
      examples = "REPLACE('a.b.c', '.', '-') => \"a-b-c\"")
  static String replace(String text, TextSearch part, String replacement) {
    int at = part.length() == 0 ? -1 : part.find(text, 0);
    if (at < 0) {
      return text;
    }
    // The occurrences are counted first only if they could take the result past the limit.
    if ((long) text.length() * Math.max(1, replacement.length()) > Limits.VALUE_SIZE) {
      Limits.checkValueSize(
          text.length() + (long) part.count(text) * (replacement.length() - part.length()));
    }
    var result = new StringBuilder(text.length() + replacement.length() - part.length());
    int from = 0;
    for (; at >= 0; at = part.find(text, from)) {
      result.append(text, from, at).append(replacement);
      from = at + part.length();
    }
    return result.append(text, from, text.length()).toString();
  }

  @SqlFunction(
      name = "SPLIT",
      returns = "ARRAY<STRING>",
      description =
          "The parts between the separators, empty ones included. The separator is plain"
              + " text, not a regex. An empty separator splits the text into code points.",
      examples = "SPLIT('a,,b', ',') => [\"a\",\"\",\"b\"]")
  static List<String> split(String text, TextSearch separator) {
    // The parts are counted first only if they could take the result past the limit.
    if (text.length() > Limits.VALUE_SIZE / (1 + ValueSize.OF_ELEMENT)) {
      long count = separator.length() == 0 ? text.length() : separator.count(text);
      Limits.checkValueSize(text.length() + count * ValueSize.OF_ELEMENT);
    }
    if (separator.length() == 0) {
      return text.codePoints().mapToObj(Character::toString).toList();
    }
    List<String> parts = new ArrayList<>(4);
    int from = 0;
    for (int at = separator.find(text, 0); at >= 0; at = separator.find(text, from)) {
      parts.add(text.substring(from, at));
      from = at + separator.length();
    }
    parts.add(text.substring(from));
    return parts;
  }

  @SqlFunction(
      name = "SPLIT_PART",
      description =
          "One of the parts between the delimiters, counted from 1, or from the end if negative."
              + " As in PostgreSQL, a part that does not exist is empty. Position 0 is an error.",
      examples = {
        "SPLIT_PART('kim@example.org', '@', 2) => \"example.org\"",
        "SPLIT_PART('a/b/c', '/', -1) => \"c\""
      })
  static String splitPart(String text, TextSearch delimiter, long position) {
    if (position == 0) {
      throw new ValueException("positions start at 1, or at -1 from the end");
    }
    if (delimiter.length() == 0) {
      return position == 1 || position == -1 ? text : "";
    }
    long skipped = position > 0 ? position - 1 : delimiter.count(text) + 1 + position;
    if (skipped < 0) {
      return "";
    }
    int start = 0;
    for (long i = 0; i < skipped; i++) {
      int found = delimiter.find(text, start);
      if (found < 0) {
        return "";
      }
      start = found + delimiter.length();
    }
    int end = delimiter.find(text, start);
    return text.substring(start, end < 0 ? text.length() : end);
  }

  @SqlFunction(
      name = "TRANSLATE",
      description =
          "The text with each character of `from` replaced by the one at the same position in `to`,"
              + " or removed if `to` is shorter.",
      examples = "TRANSLATE('(555) 01-23', '-() ', '.') => \"55501.23\"")
  static String translate(String text, Alphabet from, Alphabet to) {
    var result = new StringBuilder(text.length());
    int at = 0;
    while (at < text.length()) {
      int character = text.codePointAt(at);
      int position = from.positionOf(character);
      if (position < to.length()) {
        result.appendCodePoint(position < 0 ? character : to.at(position));
      }
      at += Character.charCount(character);
    }
    Limits.checkValueSize(result.length());
    return result.toString();
  }
}
