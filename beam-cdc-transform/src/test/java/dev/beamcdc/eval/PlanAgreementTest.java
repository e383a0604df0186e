package dev.beamcdc.eval;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Kind;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Folding, sharing, fast kernels and the batch size change no value, and no row's failure. */
class PlanAgreementTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int ROUNDS = Integer.getInteger("rounds", 6);

  /** These have the most kernels to choose from. */
  private static final List<String> EXTRA =
      List.of(
          "CAST",
          "CAST",
          "CAST",
          "+",
          "-",
          "*",
          "/",
          "%",
          "=",
          "<",
          "ROUND",
          "CASE WHEN",
          "AND",
          "OR",
          "COALESCE");

  private final RandomData data = new RandomData(new Random(SEED));
  private final RandomExpressions expressions = new RandomExpressions(data);

  @Test
  void allPlansAgree() {
    List<String> functions = new ArrayList<>(RandomExpressions.functions());
    Collections.nCopies(3, EXTRA).forEach(functions::addAll);
    long values = 0;
    long errors = 0;
    for (int round = 0; round < ROUNDS; round++) {
      List<List<Object>> rows = data.rows(60);
      for (String function : functions) {
        List<String> outcomes = agreedOutcomes(rule(expressions.call(function)), rows);
        values +=
            outcomes.stream()
                .filter(outcome -> !outcome.matches("(.*\t)?(null|error|filtered)"))
                .count();
        errors += outcomes.stream().filter(outcome -> outcome.endsWith("error")).count();
      }
    }
    assertThat("some rows must fail, and more have values", errors > 0 && values > errors);
  }

  /** The expression stands in a branch and again outside it, so that it is shared across rows. */
  private RuleRun rule(String expression) {
    String projection =
        "IF(%s, %s, NULL) AS branch, %s AS whole"
            .formatted(expressions.operand(Kind.BOOLEAN), expression, expression);
    ZoneId zone = ZoneId.of(data.pick(List.of("UTC", "Europe/Berlin", "Australia/Lord_Howe")));
    return RuleRun.of(RandomExpressions.SCHEMA, projection)
        .where(data.pick(List.of("TRUE", "TRUE", "b OR " + expressions.operand(Kind.BOOLEAN))))
        .in(RuleRun.KEYED.withZone(zone).withClock(Clock.fixed(Instant.EPOCH, zone)));
  }

  private static List<String> agreedOutcomes(RuleRun rule, List<List<Object>> rows) {
    RuleRun plain = rule.optimised(false);
    assertEquals(plain.plan().outputFields(), rule.plan().outputFields(), rule.projection());
    List<String> expected = withoutCauses(plain.inBatchesOf(1).on(rows, "\t"));
    for (RuleRun other :
        List.of(plain.inBatchesOf(7), plain, rule.inBatchesOf(1), rule.inBatchesOf(7), rule)) {
      List<String> actual = withoutCauses(other.on(rows, "\t"));
      for (int i = 0; i < rows.size(); i++) {
        List<Object> row = rows.get(i);
        assertEquals(
            expected.get(i),
            actual.get(i),
            () ->
                other.toString().replace(RandomExpressions.SCHEMA, "")
                    + " on "
                    + JsonValues.toJson(row, DataType.row(RandomExpressions.COLUMNS)));
      }
    }
    return expected;
  }

  private static List<String> withoutCauses(List<String> outcomes) {
    return outcomes.stream().map(outcome -> outcome.replaceAll("error: [^\\t]*", "error")).toList();
  }
}
