package dev.beamcdc.eval;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.FunctionDefinition;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class EvaluationTest {
  /** The rows that reached SEEN, in order. */
  private final List<Object> seen = new ArrayList<>();

  @Test
  void anErrorBelongsToItsRow() {
    assertThat(
        RuleRun.of("a INT", "10 / a AS v").where("a < 5").onJson("[1]", "[0]", "[9]", "[null]"),
        contains("10", "error: /: division by zero", RuleRun.FILTERED, RuleRun.FILTERED));
  }

  @Test
  void aFoldedErrorWaitsForARow() {
    assertThat(
        RuleRun.of("a INT", "IF(a = 1, 1 / 0, a) AS v").onJson("[2]", "[1]"),
        contains("2", "error: /: division by zero"));
  }

  @Test
  void aFilterDoesNotNeedWhatFollowsANull() {
    assertThat(
        RuleRun.of("ok BOOLEAN, a INT", "a")
            .where("ok AND 1 / a = 1")
            .onJson("[null, 0]", "[true, 0]"),
        contains(RuleRun.FILTERED, "error: /: division by zero"));
  }

  @Test
  void aFilterComparesNumbersFirstUnlessThatHidesRowsFromAUsersFunction() {
    RuleRun run = RuleRun.of("a INT", "a").where("SEEN(a) <> 3 AND a > 1");
    List<String> outcomes = List.of(RuleRun.FILTERED, "2", RuleRun.FILTERED);
    assertEquals(outcomes, run.in(watching(Volatility.IMMUTABLE)).onJson("[1]", "[2]", "[3]"));
    assertThat(seen, contains(2, 3));
    seen.clear();
    assertEquals(outcomes, run.in(watching(Volatility.USER)).onJson("[1]", "[2]", "[3]"));
    assertThat(seen, contains(1, 2, 3));
  }

  @Test
  void aSharedCallRunsOnceForEachRowThatNeedsIt() {
    RuleRun run =
        RuleRun.of("a INT", "IF(a = 2, SEEN(a), 0) AS x, IF(a >= 2, SEEN(a), 0) AS y")
            .where("a < 4")
            .in(watching(Volatility.IMMUTABLE));
    assertThat(
        run.onJson("[1]", "[2]", "[3]", "[4]"), contains("0, 0", "2, 2", "0, 3", RuleRun.FILTERED));
    assertThat(seen, contains(2, 3));
  }

  @Test
  void aCallOnTheClockRunsOnceForABatchHoweverOftenItIsUsed() {
    // NULLIF uses its first argument twice, and so do the filter and the projection.
    RuleRun run =
        RuleRun.of("a INT", "NULLIF(SEEN(CAST(YEAR(NOW()) * 0 + 7 AS INT)), a) AS v")
            .where("v > a")
            .in(watching(Volatility.IMMUTABLE));
    assertThat(run.onJson("[1]", "[7]", "[2]"), contains("7", RuleRun.FILTERED, "7"));
    assertThat(seen, contains(7));
  }

  @Test
  void aUsersCallIsNeitherSharedNorFolded() {
    RuleRun.of("a INT", "SEEN(5) AS x, SEEN(5) AS y")
        .in(watching(Volatility.USER))
        .onJson("[1]", "[2]");
    assertThat(seen, contains(5, 5, 5, 5));
  }

  @Test
  void aFilterSeesTheValueThatIsWritten() {
    List<String> kept =
        RuleRun.of("a INT", "LEFT(UUID(), 1) AS v")
            .where("v < '8'")
            .on(Collections.nCopies(500, List.of(1)));
    assertEquals(
        Set.of(
            RuleRun.FILTERED,
            "\"0\"",
            "\"1\"",
            "\"2\"",
            "\"3\"",
            "\"4\"",
            "\"5\"",
            "\"6\"",
            "\"7\""),
        Set.copyOf(kept));
  }

  @Test
  void whatNeedsAnAbsentValueIsAbsent() {
    Program program =
        Program.compile(
            RuleRun.of(
                    "a INT, b INT",
                    "a + 1 AS p, TRY(a) AS q, a IS NULL AS r, COALESCE(a, 0) AS s, COALESCE(b, a) AS t, a = 1 OR b = 2 AS u")
                .plan());
    ColumnSource columns =
        (index, rows) ->
            index == 0 ? Vector.absent(DataType.INT) : Vector.constant(DataType.INT, 2);
    Evaluation evaluation = program.start(columns, Environment.DEFAULT.open().newCall());
    assertThat(
        RuleRun.outcomes(program, evaluation, 1, ", "),
        contains("absent, absent, absent, absent, 2, true"));
  }

  @Test
  void errorsDoNotQuoteTheRow() {
    String projection =
        "CAST(s AS INT) a, CAST(s AS DATE) b, PARSE_JSON(s) c, FROM_BASE64(s) d, JSON_VALUE('1', s) e";
    String outcome = RuleRun.of("s STRING", projection).onJson("[\"secret!\"]").get(0);
    assertEquals(5, Pattern.compile("error: ").matcher(outcome).results().count());
    assertThat(outcome, not(containsString("secret")));
  }

  private Environment watching(Volatility volatility) {
    FunctionDefinition function =
        new FunctionDefinition() {
          @Override
          public String name() {
            return "SEEN";
          }

          @Override
          public Term bind(Binding call, List<Term> arguments) {
            Kernel kernel =
                ScalarKernel.ofValue(
                    value -> {
                      seen.add(value);
                      return value;
                    });
            return call.withVolatility(volatility).apply(kernel, DataType.INT, arguments.get(0));
          }
        };
    return Environment.DEFAULT.withExtension(() -> List.of(function));
  }
}
