package dev.beamcdc.plan;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.types.Limits;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rules at the limits run, and rules past them are refused, on a worker thread's usual stack. */
class LimitsTest {
  private static final long STACK_BYTES = 1024 * 1024;

  @Test
  void thousandsOfTermsRun() throws Exception {
    assertThat(run(joined(5000, " OR ", i -> "a = " + i)), contains("true"));
    assertThat(run("a IN (" + joined(20_000, ", ", i -> "" + (i + 8)) + ")"), contains("false"));
    assertThat(run("CHAR_LENGTH(" + joined(5000, " || ", i -> "a") + ")"), contains("5000"));
    assertThat(
        run("CASE a " + joined(3000, " ", i -> "WHEN " + i + " THEN -" + i) + " END"),
        contains("-7"));
  }

  @Test
  void theDeepestRulesRun() throws Exception {
    int depth = Limits.EXPRESSION_DEPTH;
    int nesting = Limits.EXPRESSION_NESTING;
    assertThat(run("a" + " + a".repeat(depth)), contains("" + 7 * (depth + 1)));
    assertThat(run("CAST(a AS FLOAT)" + " * 1".repeat(depth - 1)), contains("7.0"));
    assertThat(run("a = 7" + " IS DISTINCT FROM FALSE".repeat(depth - 1)), contains("true"));
    assertThat(run("COALESCE(NULL, ".repeat(nesting) + "a" + ")".repeat(nesting)), contains("7"));
    assertThat(
        run("CASE WHEN a > 0 THEN ".repeat(nesting) + "a" + " END".repeat(nesting)), contains("7"));
    assertThat(run("NULLIF(".repeat(nesting) + "a" + ", 0)".repeat(nesting)), contains("7"));
  }

  @Test
  void theDeepestLambdasRun() throws Exception {
    assertThat(
        run("TRANSFORM(ARRAY[a], x -> ".repeat(140) + "x" + ")[1]".repeat(140)), contains("7"));
    assertThat(
        run(
            "JSON_SET(PARSE_JSON('0'), '$', x -> ".repeat(160)
                + "a"
                + ")".repeat(160)
                + " IS NULL"),
        contains("false"));
    assertThat(run("JSON_SET(a" + ", '$', x -> x".repeat(240) + ")"), contains("\"7\""));
  }

  @Test
  void deeperRulesAreRefused() throws Exception {
    int many = 50_000;
    List<String> expressions =
        List.of(
            "(".repeat(many) + "a" + ")".repeat(many),
            "ABS(".repeat(many),
            "ARRAY[".repeat(many),
            "TRANSFORM(a, x -> ".repeat(many),
            "JSON_SET(a" + ", '$', x -> x".repeat(many) + ")",
            "a" + ".a".repeat(many) + ".*, a",
            "TRIM(".repeat(many),
            "TRIM(BOTH(".repeat(many),
            "CASE WHEN ".repeat(many),
            "CAST(a AS " + "ARRAY<".repeat(many),
            "a" + " + a".repeat(many),
            "a" + "[1]".repeat(many),
            "NOT ".repeat(many) + "TRUE",
            "- ".repeat(many) + "a",
            "a" + " IS NULL".repeat(many),
            "INTERVAL '1' DAY" + " * 1".repeat(many),
            "CASE a WHEN 1, 2 THEN ".repeat(100) + "a" + " END".repeat(100),
            "1".repeat(many),
            "'" + "x".repeat(Limits.EXPRESSION_LENGTH) + "'");
    for (String expression : expressions) {
      String message =
          onSmallStack(
              () ->
                  assertThrows(
                          MistakeException.class,
                          () -> RuleRun.of("a INT", expression + " AS v").plan())
                      .getMessage());
      assertThat(message, containsString("limit"));
      assertThat("the excerpt is short", message.length() < 1000);
    }
  }

  @Test
  void theLongestRuleOfOpenCommentsIsReadOnce() {
    String projection = "/* ".repeat(Limits.EXPRESSION_LENGTH / 3);
    assertThat(
        assertThrows(MistakeException.class, () -> RuleRun.of("a INT", projection).plan())
            .getMessage(),
        containsString("1:1: this comment has no closing */"));
  }

  private static String joined(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }

  private static List<String> run(String expression) throws Exception {
    return onSmallStack(() -> RuleRun.of("a INT", expression + " AS v").onJson("[7]"));
  }

  private static <T> T onSmallStack(Callable<T> work) throws Exception {
    var task = new FutureTask<>(work);
    new Thread(null, task, "small-stack", STACK_BYTES).start();
    return task.get();
  }
}
