package dev.beamcdc.eval;

import static dev.beamcdc.function.Volatility.REMOTE;
import static dev.beamcdc.function.Volatility.USER;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.explain.TermTrace;
import dev.beamcdc.change.explain.WrittenCall;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.FunctionDefinition;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.plan.Planner;
import dev.beamcdc.plan.RuleSyntax;
import dev.beamcdc.syntax.Mistake;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.types.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LambdaTest {
  private static final String SCHEMA = "xs ARRAY<INT>, n INT";

  /** The arguments of each run of the watched function's kernel. */
  private final List<List<Object>> runs = new ArrayList<>();

  @Test
  void theBodyRunsOnTheElementsOfManyRowsInBoundedPieces() {
    List<List<Object>> rows = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int size : List.of(3, 0, 2500, 1, 700)) {
      rows.add(List.of(IntStream.range(0, size).boxed().toList(), size));
      expected.add(IntStream.range(size, 2 * size).boxed().toList().toString().replace(" ", ""));
    }
    assertEquals(expected, watching("TRANSFORM(xs, x -> SEEN(x) + n) AS v", USER).on(rows));
    assertEquals(List.of(1024, 1024, 1024, 132), Lists.transform(runs, List::size));
  }

  @Test
  void anElementsErrorBelongsToItsRow() {
    assertThat(
        RuleRun.of(SCHEMA, "TRANSFORM(xs, x -> 6 / x) AS v")
            .onJson("[[1, 2], 0]", "[[3, 0, 3], 0]", "[null, 0]", "[[6], 0]"),
        contains("[6,3]", "error: /: division by zero", "null", "[1]"));
  }

  @Test
  void onlyTheRowsThatNeedItRunTheBody() {
    watching("IF(n = 1, TRANSFORM(xs, x -> SEEN(x)), NULL) AS v", REMOTE)
        .where("n > 0")
        .onJson("[[1], 0]", "[[2, 3], 1]", "[[4], 2]", "[[5], 1]");
    assertEquals(List.of(List.of(2, 3, 5)), runs);
  }

  @Test
  void aCapturedAliasFailsOnlyTheRowsWhoseElementsNeedIt() {
    assertThat(
        RuleRun.of(SCHEMA, "TRY(6 / n) AS safe, 6 / n AS share")
            .where("CARDINALITY(FILTER(xs, x -> x > 0 AND x = share)) = 1")
            .onJson("[[3], 2]", "[[], 0]", "[[-1], 0]", "[[1], 0]"),
        contains("3, 3", RuleRun.FILTERED, RuleRun.FILTERED, "error: /: division by zero"));
  }

  @Test
  void equalCallsAreSharedUnlessTheyRunAUsersCode() {
    String twice =
        "TRANSFORM(xs, x -> SEEN(x + n) * SEEN(x + n)) a, TRANSFORM(xs, y -> SEEN(y + n) * SEEN(y + n)) b";
    assertThat(watching(twice, REMOTE).onJson("[[1], 2]"), contains("[9], [9]"));
    assertEquals(1, runs.size());
    runs.clear();
    watching(twice, USER).onJson("[[1], 2]");
    assertEquals(4, runs.size());
  }

  @Test
  void filterReadsItsArrayOnce() {
    assertThat(
        watching("FILTER(ARRAY[SEEN(n)], x -> x > 0) AS v", USER).onJson("[[], 2]"),
        contains("[2]"));
    assertEquals(1, runs.size());
  }

  @Test
  void aTermTellsWhatItsBodyReadsAndCalls() {
    Term term =
        RuleRun.of(
                "s STRING, t STRING, u STRING, " + SCHEMA,
                "TRANSFORM(xs, s -> TRANSFORM(ARRAY[1], y -> MD5(s || t) || SEEN(n))) AS v")
            .in(environment("SEEN", REMOTE))
            .plan()
            .outputs()
            .get(0)
            .term();
    TermTrace trace = TermTrace.of(term);
    assertEquals(REMOTE, term.volatility());
    assertEquals("{1, 3, 4}", term.reads().toString());
    assertEquals(Set.of("SEEN"), trace.remoteFunctions());
  }

  @Test
  void aCallInABodyNamesTheColumnThatItsParameterComesFrom() {
    var rule =
        TransformRule.forTables("t")
            .withProjection("TRANSFORM(notes, n -> TRANSFORM(n.lines, x -> ASK(x || lang))) AS v");
    WrittenCall ask =
        WrittenCall.in(rule).stream()
            .filter(call -> call.function().equals("ASK"))
            .findAny()
            .orElseThrow();
    assertEquals(List.of("notes", "lang"), ask.names());
  }

  @Test
  void aUsersFunctionOfTheSameNameWins() {
    for (String name : List.of("filter", "transform", "hex", "date_trunc", "json_set", "power")) {
      assertThat(
          RuleRun.of(SCHEMA, name + "(n) AS v").in(environment(name, USER)).onJson("[[], 26]"),
          contains("26"));
    }
  }

  @Test
  void theNewWordsAndTheArrowTakeNothingFromOldRules() {
    assertThat(
        RuleRun.of(
                "filter INT, transform INT",
                "filter, ABS(filter-->transform\n- transform) transform")
            .where("filter > 0")
            .onJson("[1, 3]"),
        contains("1, 2"));
  }

  @Test
  void nestedLambdasStopAtTheLimitForARow() {
    String nested = "CARDINALITY(TRANSFORM(xs, x -> ".repeat(4) + "n" + "))".repeat(4);
    List<List<Object>> row = List.of(List.of(Collections.nCopies(100_000, 1), 1));
    assertThat(RuleRun.of(SCHEMA, nested + " AS v").on(row).get(0), containsString("limit"));
  }

  @Test
  void mistakesInABodyAndInPathsAreFoundWithoutASchema() {
    var rule =
        RuleSyntax.parse(
            SourceText.of(
                "projection", "TRANSFORM(a, x -> UPER(x)) b, JSON_SET(c, '$.a', x -> x, 'b', 1) d"),
            null);
    var refusal =
        assertThrows(
            MistakeException.class, () -> Planner.checkWithoutSchema(rule, Environment.DEFAULT));
    assertThat(
        Lists.transform(refusal.mistakes(), Mistake::message),
        contains("unknown function 'UPER'; did you mean 'UPPER'?", "a JSON path starts with $"));
  }

  private RuleRun watching(String projection, Volatility volatility) {
    return RuleRun.of(SCHEMA, projection).in(environment("SEEN", volatility));
  }

  /** Has a function that returns its argument, and records it. */
  private Environment environment(String name, Volatility volatility) {
    Kernel kernel =
        run -> {
          List<Object> seen = new ArrayList<>();
          runs.add(seen);
          run.computeEachRow(
              row -> {
                seen.add(run.argument(0).get(row));
                return run.argument(0).get(row);
              });
        };
    FunctionDefinition function =
        new FunctionDefinition() {
          @Override
          public String name() {
            return name;
          }

          @Override
          public Term bind(Binding call, List<Term> arguments) {
            return call.withVolatility(volatility).apply(kernel, DataType.INT, arguments.get(0));
          }
        };
    return Environment.DEFAULT.withExtension(() -> List.of(function));
  }
}
