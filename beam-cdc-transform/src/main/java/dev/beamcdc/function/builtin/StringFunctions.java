package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.STRING;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Invocation;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Limits;
import java.util.StringJoiner;

@Section("Text")
final class StringFunctions {
  private StringFunctions() {}

  @SqlFunction(
      name = "CONCAT",
      returns = "STRING",
      description = "The texts joined, or NULL if any is NULL.",
      examples = "CONCAT('AA', 'BB', 1) => \"AABB1\"")
  static Term concat(Binding call, @Accepts(STRING) Term text, @Accepts(STRING) Term... more) {
    // The JDK builds a + b + c in one step, at a third of the cost of joining an array.
    Kernel kernel =
        switch (call.optimised() ? more.length : 0) {
          case 1 -> ScalarKernel.ofValues((String a, String b) -> concatenate(a, b, ""));
          case 2 -> ScalarKernel.of(ThreeTexts.class, (ThreeTexts) StringFunctions::concatenate);
          default -> StringFunctions::concatenateAll;
        };
    return call.apply(kernel, DataType.STRING, Lists.asList(text, more), index -> false);
  }

  @SqlFunction(
      name = "||",
      usage = "text || text",
      returns = "STRING",
      description = "The same as CONCAT.",
      examples = "'hi' || '!' => \"hi!\"")
  static Term concatOperator(
      Binding call, @Accepts(STRING) Term text, @Accepts(STRING) Term... more) {
    return concat(call, text, more);
  }

  @FunctionalInterface
  interface ThreeTexts {
    String apply(String a, String b, String c);
  }

  private static String concatenate(String a, String b, String c) {
    Limits.checkValueSize((long) a.length() + b.length() + c.length());
    return a + b + c;
  }

  private static void concatenateAll(Invocation call) {
    String[] parts = new String[call.argumentCount()];
    call.computeEachRow(
        row -> {
          long size = 0;
          for (int i = 0; i < parts.length; i++) {
            parts[i] = (String) call.argument(i).getObject(row);
            size += parts[i].length();
          }
          Limits.checkValueSize(size);
          return String.join("", parts);
        });
  }

  @SqlFunction(
      name = {"CHAR_LENGTH", "CHARACTER_LENGTH"},
      description = "The number of code points.",
      examples = "CHAR_LENGTH('é😀') => 2")
  static int charLength(String text) {
    return CodePoints.length(text);
  }

  @SqlFunction(
      name = "UPPER",
      description = "The text in upper case, regardless of locale.",
      examples = "UPPER('straße') => \"STRASSE\"")
  static String upper(String text) {
    return LetterCase.UPPER.of(text);
  }

  @SqlFunction(
      name = "LOWER",
      description = "The text in lower case, regardless of locale.",
      examples = "LOWER('ÀI') => \"ài\"")
  static String lower(String text) {
    return LetterCase.LOWER.of(text);
  }

  @SqlFunction(
      name = "CONCAT_WS",
      returns = "STRING",
      description = "The texts that are not NULL, with the separator between them.",
      examples = "CONCAT_WS('-', 'a', NULL, '') => \"a-\"")
  static Term concatWithSeparator(
      Binding call, @Accepts(STRING) Term separator, @Accepts(STRING) Term... texts) {
    Kernel kernel =
        run ->
            run.computeEachRow(
                row -> {
                  var joined = new StringJoiner((String) run.argument(0).getObject(row));
                  for (int i = 1; i < run.argumentCount(); i++) {
                    if (run.argument(i).get(row) instanceof String text) {
                      Limits.checkValueSize(joined.add(text).length());
                    }
                  }
                  return joined.toString();
                });
    return call.apply(kernel, DataType.STRING, Lists.asList(separator, texts), index -> index > 0);
  }

  @SqlFunction(
      name = "REPEAT",
      description = "The text that many times.",
      examples = "REPEAT('*', 3) => \"***\"")
  static String repeat(String text, long times) {
    if (times <= 0 || text.isEmpty()) {
      return "";
    }
    Limits.checkValueSize(LongMath.saturatedMultiply(text.length(), times));
    return text.repeat((int) times);
  }
}
