package dev.beamcdc.function.builtin;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.types.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The scanner and the fusing of calls change no result and no error of Jackson's. */
class JsonScannerTest {
  private static final int TEXTS = Integer.getInteger("texts", 3000);

  private final RandomJson json = new RandomJson(new Random(Long.getLong("seed", 1)));

  @Test
  void takesMostValidTextsAndAgreesOnAllThatItTakes() {
    int taken = 0;
    for (int i = 0; i < TEXTS; i++) {
      taken += JsonScannerFuzzer.takesAndAgrees(json.valid()) ? 1 : 0;
      JsonScannerFuzzer.takesAndAgrees(json.damaged());
      JsonScannerFuzzer.takesAndAgrees(json.damaged());
    }
    assertTrue(taken > TEXTS * 0.7, "it took only " + taken);
  }

  @Test
  void callsOnOneTextAgreeInFiltersBranchesAndLambdas() {
    List<String> calls = new ArrayList<>();
    for (String path : RandomJson.PATHS) {
      calls.add("IF(n > 0, JSON_EXISTS(j, '%s'), NULL)".formatted(path));
      calls.add("JSON_VALUE(j, '%s')".formatted(path));
      calls.add("JSON_VALUE(JSON_VALUE(j, '$.a'), '%s')".formatted(path));
      calls.add("JSON_VALUE(IF(6 / n > 2, j, NULL), '%s')".formatted(path));
    }
    calls.add("TRANSFORM(ARRAY[j], x -> ARRAY[JSON_VALUE(x, '$.a'), JSON_VALUE(x, '$.b')])");
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      texts.addAll(List.of(json.valid(), json.valid(), json.damaged()));
    }
    texts.add(null);
    agreed(rule(calls).where("n = 0 OR n = 2 OR JSON_EXISTS(j, '$.a')"), texts);
  }

  @Test
  void editsAgreeWithTheEditor() {
    List<String> calls = new ArrayList<>();
    for (String path : RandomJson.PATHS.subList(1, RandomJson.PATHS.size())) {
      calls.add("JSON_REMOVE(j, '%s')".formatted(path));
      calls.add("JSON_REPLACE(j, '%s', n)".formatted(path));
      calls.add("JSON_SET(j, '%s', j, '$.b', NULL)".formatted(path));
    }
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < TEXTS / 20; i++) {
      // A text with an escape is left to the editor.
      texts.addAll(List.of(json.valid(), json.valid().replaceAll("\\\\.", ""), json.damaged()));
    }
    agreed(rule(calls), texts);
  }

  @Test
  void agreesAroundTheLimits() {
    List<String> texts = new ArrayList<>();
    for (int depth : List.of(63, 64, 65, Limits.JSON_DEPTH - 1, Limits.JSON_DEPTH)) {
      texts.add("[1," + "[".repeat(depth) + "]".repeat(depth) + "]");
    }
    for (int digits : List.of(100, 101, Limits.NUMBER_DIGITS, Limits.NUMBER_DIGITS + 1)) {
      texts.add("[1," + "9".repeat(digits) + "]");
    }
    texts.add("[" + "1,".repeat(2000) + "2]");
    RuleRun rule =
        rule(List.of("JSON_VALUE(j, '$[0]')", "JSON_VALUE(j, '$[*]')", "JSON_EXISTS(j, '$.a')"));
    assertThat(agreed(rule, texts), hasItem(containsString("limit")));
  }

  @Test
  void takesMorePathsThanOneScanHolds() {
    List<Integer> numbers = IntStream.range(0, 129).boxed().toList();
    List<String> calls = numbers.stream().map("JSON_VALUE(j, '$[%s]')"::formatted).toList();
    assertEquals(
        List.of(numbers.stream().map("\"%s\""::formatted).collect(Collectors.joining(", "))),
        agreed(rule(calls), List.of(numbers.toString())));
  }

  private static RuleRun rule(List<String> calls) {
    return RuleRun.of(
        "j STRING, n INT",
        IntStream.range(0, calls.size())
            .mapToObj(i -> calls.get(i) + " AS c" + i)
            .collect(Collectors.joining(", ")));
  }

  private static List<String> agreed(RuleRun rule, List<String> texts) {
    List<List<Object>> rows =
        IntStream.range(0, texts.size())
            .mapToObj(i -> Arrays.<Object>asList(texts.get(i), i % 4))
            .toList();
    List<String> expected = rule.optimised(false).on(rows);
    List<String> actual = rule.on(rows);
    for (int i = 0; i < texts.size(); i++) {
      assertEquals(expected.get(i), actual.get(i), texts.get(i));
    }
    return actual;
  }
}
