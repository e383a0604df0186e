package dev.beamcdc.eval;

import dev.beamcdc.function.Volatility;
import dev.beamcdc.function.catalog.FunctionCatalog;
import dev.beamcdc.function.declaration.DeclaredFunction;
import dev.beamcdc.plan.InputSchema;
import dev.beamcdc.plan.Planner;
import dev.beamcdc.plan.RuleSyntax;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.Syntax;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Grows well-typed expressions for every repeatable built-in function, by trying it on expressions
 * that it has already found. A new function is covered without a change here.
 */
final class RandomExpressions {
  static final String SCHEMA =
      "b BOOLEAN, t TINYINT, s SMALLINT, i INT, j INT, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(5, 2), o DECIMAL(12, 2), p DECIMAL(18, 0), q DECIMAL(9, 9), w DECIMAL(38, 10), u DECIMAL, "
          + "x STRING, y VARCHAR(40), z BYTES, day_ DATE, tm TIME(9), ts3 TIMESTAMP(3), ts9 TIMESTAMP(9), ltz TIMESTAMP_LTZ(6), ltz9 TIMESTAMP_LTZ(9), tz TIMESTAMP_TZ(9), "
          + "ints ARRAY<INT>, texts ARRAY<STRING>, m MAP<STRING, INT>, r ROW<a INT, b STRING>, v VARIANT";
  static final List<Field> COLUMNS = Syntax.schema(SourceText.of("schema", SCHEMA));

  private static final int ATTEMPTS = 3000;
  private static final int LONGEST_REUSED = 150;
  private static final List<String> UNITS =
      List.of("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND");

  /** Lambdas' bodies. The operands bring captured columns, and other lambdas that shadow e. */
  private static final List<String> BODIES =
      List.of(
          "e",
          "?",
          "e = ?",
          "e || ?",
          "TRY(e / ?)",
          "COALESCE(e, ?)",
          "IF(?, e, NULL)",
          "e IS NULL OR ?",
          "ARRAY[e * ?, e * e, e * e]",
          "TRANSFORM(ints, i -> ROW(e, i, ?))",
          "CARDINALITY(FILTER(texts, x -> x <> e)) > ?");

  /** How operators are written; ? is an operand, # a type, @ a unit of time and ~ a body. */
  private static final Map<String, List<String>> NOTATIONS =
      Map.ofEntries(
          Map.entry("-", List.of("? - ?", "- ?")),
          Map.entry("NOT", List.of("NOT ?")),
          Map.entry("BETWEEN", List.of("? BETWEEN ? AND ?")),
          Map.entry("IN", List.of("? IN (?, ?)", "? IN (1, 2, 5)", "? IN ('a', '', ?)")),
          Map.entry("LIKE", List.of("? LIKE ?", "? LIKE ? ESCAPE '$'")),
          Map.entry("CASE", List.of("CASE ? WHEN ?, ? THEN ? END")),
          Map.entry("CASE WHEN", List.of("CASE WHEN ? THEN ? WHEN ? THEN ? ELSE ? END")),
          Map.entry("CAST", List.of("CAST(? AS #)")),
          Map.entry("TRY_CAST", List.of("TRY_CAST(? AS #)")),
          Map.entry("EXTRACT", List.of("EXTRACT(@ FROM ?)")),
          Map.entry("TIMESTAMPADD", List.of("TIMESTAMPADD(@, ?, ?)")),
          Map.entry("TIMESTAMPDIFF", List.of("TIMESTAMPDIFF(@, ?, ?)")),
          Map.entry("TIMESTAMP_DIFF", List.of("TIMESTAMP_DIFF('@', ?, ?)")),
          Map.entry("FAKE", List.of("FAKE('email', ?)", "FAKE('city', ?)")),
          Map.entry("SHIFT_DATE", List.of("SHIFT_DATE(?, ?, 30)", "SHIFT_DATE(?, i, ?)")),
          Map.entry("ARRAY", List.of("ARRAY[?, ?]")),
          Map.entry("MAP", List.of("MAP[?, ?]")),
          Map.entry("DATE_TRUNC", List.of("DATE_TRUNC(@, ?)")),
          Map.entry("CONV", List.of("CONV(?, 10, 16)", "CONV(?, ?, ?)", "CONV(?, 36, -2)")),
          Map.entry("ROW AS", List.of("ROW(? AS a, ? AS b)")),
          Map.entry("TRANSFORM", List.of("TRANSFORM(?, e -> ~)", "TRANSFORM(ARRAY[?, ?], e -> ~)")),
          Map.entry("FILTER", List.of("FILTER(?, e -> ~)", "FILTER(ARRAY[?, ?], e -> ~)")),
          Map.entry("TRANSFORM_VALUES", List.of("TRANSFORM_VALUES(?, (k, e) -> ~)")),
          Map.entry("JSON_SET", jsonEdits("JSON_SET")),
          Map.entry("JSON_REPLACE", jsonEdits("JSON_REPLACE")),
          Map.entry("JSON_REMOVE", List.of("JSON_REMOVE(?, ?)", "JSON_REMOVE(v, '$.a.b', '$[1]')")),
          Map.entry("[]", List.of("?[?]")));

  private final RandomData data;
  private final Map<Kind, List<String>> byKind = new TreeMap<>();

  RandomExpressions(RandomData data) {
    this.data = data;
    COLUMNS.forEach(column -> remember(column.name()));
    List.of("NULL", "TRUE", "0", "1", "-1", "2", "3", "256", "2147483647", "0.5", "10.00", "2e0")
        .forEach(this::remember);
    RandomData.TEXTS.forEach(text -> remember("'" + text + "'"));
  }

  static List<String> functions() {
    return FunctionCatalog.builtInFunctions().stream()
        .filter(
            function ->
                function.signatures().stream()
                    .allMatch(
                        signature ->
                            signature.volatility(Volatility.IMMUTABLE) == Volatility.IMMUTABLE))
        .map(DeclaredFunction::name)
        .toList();
  }

  /** A call that binds. */
  String call(String function) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      // Most functions take text, numbers or operands that are alike.
      List<Kind> kinds =
          List.of(
              anyKind(),
              data.pick(List.of(anyKind(), Kind.STRING)),
              data.pick(List.of(Kind.STRING, Kind.INT, Kind.BOOLEAN)));
      String expression =
          Pattern.compile("[?#]")
              .matcher(
                  data.pick(notations(function))
                      .replace("@", data.pick(UNITS))
                      .replace("~", data.pick(BODIES)))
              .replaceAll(
                  hole ->
                      Matcher.quoteReplacement(
                          hole.group().equals("#")
                              ? data.pick(COLUMNS).type().toString()
                              : operand(data.pick(kinds))));
      if (remember(expression)) {
        return expression;
      }
    }
    throw new AssertionError("found no call of " + function + " that binds");
  }

  String operand(Kind kind) {
    List<String> known = byKind.get(kind);
    // The first are columns and literals, which keep errors from taking over every row.
    return "("
        + data.pick(
            data.pick(
                List.of(
                    known, known.subList(0, Math.min(known.size(), kind == Kind.STRING ? 36 : 8)))))
        + ")";
  }

  private Kind anyKind() {
    return data.pick(COLUMNS).type().withoutLength().kind();
  }

  private static List<String> jsonEdits(String function) {
    return List.of(
        function + "(?, ?, ?)",
        function + "(v, '$[1]', ?, '$.a.*', e -> ~)",
        function + "(TO_JSON(?), '$[*]', e -> ~)");
  }

  private static List<String> notations(String function) {
    if (NOTATIONS.containsKey(function)) {
      return NOTATIONS.get(function);
    }
    if (function.startsWith("IS ") && !function.endsWith("FROM")) {
      return List.of("? " + function);
    }
    if (!function.matches("\\w+") || function.equals("AND") || function.equals("OR")) {
      return List.of("? " + function + " ?");
    }
    return IntStream.rangeClosed(0, 4)
        .mapToObj(
            count -> function + "(" + String.join(", ", Collections.nCopies(count, "?")) + ")")
        .toList();
  }

  private boolean remember(String expression) {
    try {
      var rule = RuleSyntax.parse(SourceText.of("projection", expression + " AS v"), null);
      Kind kind =
          Planner.planUnoptimised(rule, InputSchema.of(COLUMNS), RuleRun.KEYED)
              .outputFields()
              .get(0)
              .type()
              .withoutLength()
              .kind();
      if (expression.length() <= LONGEST_REUSED) {
        byKind.computeIfAbsent(kind, unused -> new ArrayList<>()).add(expression);
      }
      return true;
    } catch (MistakeException e) {
      return false;
    }
  }
}
