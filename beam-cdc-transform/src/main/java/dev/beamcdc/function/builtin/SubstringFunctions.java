package dev.beamcdc.function.builtin;

import com.google.common.math.LongMath;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import java.nio.charset.StandardCharsets;

@Section("Text")
final class SubstringFunctions {
  private SubstringFunctions() {}

  @SqlFunction(
      name = {"SUBSTRING", "SUBSTR"},
      usage = "SUBSTRING(text FROM start)",
      description =
          "The rest of the text from `start`, which counts from 1. A negative `start`"
              + " counts from the end. You can write commas instead of FROM and FOR.",
      examples = {"SUBSTRING('abcdef' FROM 3) => \"cdef\"", "SUBSTR('abcdef', -2) => \"ef\""})
  static String substring(String text, long start) {
    return substring(text, start, Long.MAX_VALUE);
  }

  @SqlFunction(
      name = {"SUBSTRING", "SUBSTR"},
      usage = "SUBSTRING(text FROM start FOR length)",
      description = "At most that many code points from a position. A negative length is an error.",
      examples = "SUBSTRING('a😀cdef' FROM 2 FOR 3) => \"😀cd\"")
  static String substring(String text, long start, long length) {
    checkLength(length);
    long from = start < 0 ? CodePoints.length(text) + start : Math.max(start - 1, 0);
    return from < 0 ? "" : CodePoints.slice(text, from, LongMath.saturatedAdd(from, length));
  }

  @SqlFunction(
      name = "LEFT",
      description = "At most that many code points from the start.",
      examples = "LEFT('abc', 2) => \"ab\"")
  static String left(String text, long length) {
    return CodePoints.slice(text, 0, length);
  }

  @SqlFunction(
      name = "RIGHT",
      description = "At most that many code points from the end.",
      examples = "RIGHT('4111111111111111', 4) => \"1111\"")
  static String right(String text, long length) {
    return CodePoints.slice(text, CodePoints.length(text) - Math.max(length, 0), Long.MAX_VALUE);
  }

  @SqlFunction(
      name = "OVERLAY",
      usage = "OVERLAY(text PLACING part FROM start)",
      description =
          "The text with `part` written over it, beginning at `start`. If `start` is"
              + " outside the text, the text is unchanged.",
      examples = "OVERLAY('555-0100' PLACING '***' FROM 1) => \"***-0100\"")
  static String overlay(String text, String part, long start) {
    return overlay(text, part, start, CodePoints.length(part));
  }

  @SqlFunction(
      name = "OVERLAY",
      usage = "OVERLAY(text PLACING part FROM start FOR length)",
      description = "The text with `length` code points, beginning at `start`, replaced by `part`.",
      examples = "OVERLAY('abcdef' PLACING '-' FROM 2 FOR 4) => \"a-f\"")
  static String overlay(String text, String part, long start, long length) {
    checkLength(length);
    if (start < 1 || start > CodePoints.length(text)) {
      return text;
    }
    String before = left(text, start - 1);
    String after = CodePoints.slice(text, LongMath.saturatedAdd(start - 1, length), Long.MAX_VALUE);
    Limits.checkValueSize((long) before.length() + part.length() + after.length());
    return before + part + after;
  }

  @SqlFunction(
      name = "OVERLAY",
      usage = "OVERLAY(bytes PLACING bytes FROM start)",
      description = "As for text, but positions and lengths count bytes.",
      examples = "OVERLAY(X'0102' PLACING X'FF' FROM 2) = X'01FF' => true")
  static byte[] overlay(byte[] bytes, byte[] part, long start) {
    return overlay(bytes, part, start, part.length);
  }

  @SqlFunction(
      name = "OVERLAY",
      usage = "OVERLAY(bytes PLACING bytes FROM start FOR length)",
      description = "As for text, but positions and lengths count bytes.",
      examples = "OVERLAY(X'0102' PLACING X'FF' FROM 2 FOR 0) = X'01FF02' => true")
  static byte[] overlay(byte[] bytes, byte[] part, long start, long length) {
    return overlay(CodePoints.oneForEachByte(bytes), CodePoints.oneForEachByte(part), start, length)
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  @SqlFunction(
      name = "LPAD",
      description = "The text padded at its start, or cut at its end, to that many code points.",
      examples = "LPAD('7', 3, '0') => \"007\"")
  static String padStart(String text, long length, Padding pad) {
    return padding(text, length, pad) + left(text, length);
  }

  @SqlFunction(
      name = "RPAD",
      description = "The text padded or cut at its end to that many code points.",
      examples = "RPAD('ab', 5, '.-') => \"ab.-.\"")
  static String padEnd(String text, long length, Padding pad) {
    return left(text, length) + padding(text, length, pad);
  }

  private static String padding(String text, long length, Padding pad) {
    checkLength(length);
    long missing = length - CodePoints.length(text);
    if (missing <= 0) {
      return "";
    }
    if (pad.isEmpty()) {
      throw new ValueException("the padding is empty");
    }
    Limits.checkValueSize(length);
    String padding = pad.ofLength((int) missing);
    Limits.checkValueSize((long) text.length() + padding.length());
    return padding;
  }

  private static void checkLength(long length) {
    if (length < 0) {
      throw new ValueException("the length is negative");
    }
  }
}
