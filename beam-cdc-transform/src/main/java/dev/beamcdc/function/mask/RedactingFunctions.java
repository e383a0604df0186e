package dev.beamcdc.function.mask;

import static dev.beamcdc.function.Family.DATE;
import static dev.beamcdc.function.Family.INTEGER;
import static dev.beamcdc.function.Family.STRING;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.declaration.Section;
import java.util.List;
import java.util.function.UnaryOperator;

/** Hive's masking functions, which need no key. */
@Section("Masking")
public final class RedactingFunctions {
  private static final int SHOWN_BY_DEFAULT = 4;

  private RedactingFunctions() {}

  @SqlFunction(
      name = "MASK",
      usage =
          "MASK(value STRING | INTEGER | DATE [, upper, lower, digit, other, number, day, month,"
              + " year])",
      returns = "the same type",
      description =
          "As in Hive: text gets `X` for each capital, `x` for each other letter and `n` for each"
              + " digit. An integer gets 1 for each digit, and a date becomes 0001-01-01. The"
              + " optional literals choose other replacements, and -1 keeps that part. Months count"
              + " from 0. Unlike Hive, it also masks letters without case, such as Chinese ones.",
      examples = {
        "MASK('Flat 4b, 東京') => \"Xxxx nx, xx\"",
        "MASK('Flat 4b', '*', '*', -1) => \"**** 4*\""
      })
  static Term mask(Binding call, @Accepts({STRING, INTEGER, DATE}) Term value, Term... options) {
    checkCount(call, options, 8);
    Replacements replacements = Replacements.of(List.of(options));
    return eachValue(call, value, it -> replacements.mask(it, 0, 0));
  }

  @SqlFunction(
      name = "MASK_SHOW_FIRST_N",
      usage = "MASK_SHOW_FIRST_N(value STRING | INTEGER [, n, upper, lower, digit, other, number])",
      returns = "the same type",
      description = "As MASK, but the first n characters or digits stay. By default n is 4.",
      examples = "MASK_SHOW_FIRST_N('SW1A 1AA', 2) => \"SWnX nXX\"")
  static Term showFirst(Binding call, @Accepts({STRING, INTEGER}) Term value, Term... options) {
    int shown = shown(call, options);
    Replacements replacements = afterCount(options);
    return eachValue(call, value, it -> replacements.mask(it, shown, 0));
  }

  @SqlFunction(
      name = "MASK_SHOW_LAST_N",
      usage = "MASK_SHOW_LAST_N(value STRING | INTEGER [, n, upper, lower, digit, other, number])",
      returns = "the same type",
      description = "As MASK, but the last n characters or digits stay. By default n is 4.",
      examples = "MASK_SHOW_LAST_N('4111-1111-1111-1234') => \"nnnn-nnnn-nnnn-1234\"")
  static Term showLast(Binding call, @Accepts({STRING, INTEGER}) Term value, Term... options) {
    int shown = shown(call, options);
    Replacements replacements = afterCount(options);
    return eachValue(call, value, it -> replacements.mask(it, 0, shown));
  }

  private static int shown(Binding call, Term[] options) {
    checkCount(call, options, 6);
    return options.length == 0
        ? SHOWN_BY_DEFAULT
        : Math.max(0, Replacements.number(options[0], "n", Integer.MIN_VALUE, Integer.MAX_VALUE));
  }

  private static Replacements afterCount(Term[] options) {
    return Replacements.of(List.of(options).subList(Math.min(1, options.length), options.length));
  }

  private static void checkCount(Binding call, Term[] options, int most) {
    if (options.length > most) {
      throw BindException.wrongCount(
          call.function(), options.length + 1, "it takes at most " + (most + 1));
    }
  }

  private static Term eachValue(Binding call, Term value, UnaryOperator<Object> mask) {
    return call.apply(
        run -> run.computeEachRow(row -> mask.apply(requireNonNull(run.argument(0).get(row)))),
        value.type(),
        value);
  }
}
