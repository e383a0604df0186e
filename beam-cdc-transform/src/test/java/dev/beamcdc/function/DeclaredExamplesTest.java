package dev.beamcdc.function;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.emptyArray;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.function.ai.CannedModels;
import dev.beamcdc.function.catalog.FunctionCatalog;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DeclaredExamplesTest {
  private static final Environment ENVIRONMENT =
      CannedModels.ENVIRONMENT
          .withMaskKey(RuleRun.MASK_KEY)
          .withClock(Clock.fixed(Instant.parse("2024-02-29T23:05:09.123Z"), ZoneOffset.UTC));

  @TestFactory
  Stream<DynamicTest> everySignatureHasExamplesThatHold() {
    return FunctionCatalog.builtInFunctions().stream()
        .flatMap(function -> function.signatures().stream())
        .distinct()
        .map(
            signature ->
                DynamicTest.dynamicTest(
                    signature.usage(), () -> check(signature.declaration().examples())));
  }

  private static void check(String[] examples) {
    assertThat(examples, not(emptyArray()));
    for (String example : examples) {
      String[] halves = example.split(" => ", 2);
      assertEquals(
          List.of(halves[1]),
          RuleRun.of("unused INT", halves[0] + " AS v").in(ENVIRONMENT).onJson("[0]"),
          example);
    }
  }
}
