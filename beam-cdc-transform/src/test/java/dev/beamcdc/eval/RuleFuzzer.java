package dev.beamcdc.eval;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;

import dev.beamcdc.function.Volatility;
import dev.beamcdc.function.catalog.FunctionCatalog;
import dev.beamcdc.plan.InputSchema;
import dev.beamcdc.plan.OutputColumn;
import dev.beamcdc.plan.Plan;
import dev.beamcdc.plan.Planner;
import dev.beamcdc.plan.RuleSyntax;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.SourceText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A target for {@code bin/fuzz}: any text must plan and run, or be refused as a mistake. */
public final class RuleFuzzer {
  private static final RandomData DATA = new RandomData(new Random(1));
  private static final List<List<Object>> ROWS = DATA.rows(3);

  private RuleFuzzer() {}

  /** Writes a first corpus into a folder. */
  public static void main(String[] arguments) throws IOException {
    var expressions = new RandomExpressions(DATA);
    List<String> seeds =
        new ArrayList<>(
            List.of(
                "*, i AS j",
                "* EXCEPT (x), MD5(x) y",
                "* EXCEPT (r.a), MD5(r.b) AS r.b",
                "r.* EXCEPT (b), ROW(r AS q, 1) AS p, 2 AS p.q.a",
                "CAST(r AS ROW<a INT NOT NULL, b VARCHAR(2)>) AS v"));
    RandomExpressions.functions()
        .forEach(function -> seeds.add(expressions.call(function) + " AS v"));
    FunctionCatalog.builtInFunctions().stream()
        .flatMap(function -> function.signatures().stream())
        .flatMap(signature -> Stream.of(signature.declaration().examples()))
        .forEach(example -> seeds.add(example.split(" => ", 2)[0]));
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(Path.of(arguments[0], "seed-" + i), seeds.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, StandardCharsets.UTF_8);
    tryRule(text, null);
    tryRule(text + " AS v", text);
    tryRule(text + " AS v", null);
  }

  private static void tryRule(String projection, String filter) {
    try {
      var rule =
          RuleSyntax.parse(
              SourceText.of("projection", projection),
              filter == null ? null : SourceText.of("filter", filter));
      Plan plan = Planner.plan(rule, InputSchema.of(RandomExpressions.COLUMNS), RuleRun.KEYED);
      boolean local =
          Stream.concat(
                  plan.outputs().stream().map(OutputColumn::term), Stream.ofNullable(plan.filter()))
              .allMatch(term -> term.volatility() != Volatility.REMOTE);
      if (local) {
        RuleRun.of(RandomExpressions.SCHEMA, projection).where(filter).on(ROWS);
      }
    } catch (MistakeException refused) {
      assertThat(refused.getMessage(), containsString("^"));
    }
  }
}
