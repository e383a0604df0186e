package dev.beamcdc.function;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.beamcdc.eval.Program;
import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the tables in {@code src/test/resources/functions}. A line is one of:
 *
 * <pre>
 * {7} / {2}    => INT 3                   the type, then the value in JSON
 * {7} / {0}    => error division by zero  a row error, or a refusal of the literal, that says this
 * TRUE + 1     => refused BOOLEAN         a refusal that says this
 * zone Asia/Tokyo                         the pipeline's zone from here on
 * </pre>
 *
 * A case runs with each {operand} as a constant and as a column, optimised and not.
 */
class FunctionTablesTest {
  private static final Pattern TEXT_OR_OPERAND =
      Pattern.compile("'[^']*'|\\{((?:'[^']*'|[^'}])*)}");
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2024-02-29T23:05:09.123456Z"), ZoneOffset.UTC);

  @TestFactory
  List<DynamicNode> tables() throws IOException {
    List<DynamicNode> tables = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/functions"))) {
      for (Path file : files.sorted().toList()) {
        tables.add(DynamicContainer.dynamicContainer(file.getFileName().toString(), cases(file)));
      }
    }
    return tables;
  }

  private static List<DynamicTest> cases(Path file) throws IOException {
    List<DynamicTest> cases = new ArrayList<>();
    Environment current = RuleRun.KEYED.withClock(CLOCK);
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith("zone ")) {
        current = current.withZone(ZoneId.of(line.substring("zone ".length())));
      } else if (!line.isBlank() && !line.startsWith("#")) {
        Environment environment = current;
        String[] halves = line.split(" +=> ", 2);
        cases.add(DynamicTest.dynamicTest(line, () -> check(halves[0], halves[1], environment)));
      }
    }
    assertFalse(cases.isEmpty(), file + " has no cases");
    return cases;
  }

  private static void check(String template, String expected, Environment environment) {
    List<String> operands =
        TEXT_OR_OPERAND
            .matcher(template)
            .results()
            .map(match -> match.group(1))
            .filter(Objects::nonNull)
            .toList();
    List<String> schema = new ArrayList<>(List.of("unused INT"));
    List<Object> row = new ArrayList<>(List.of(0));
    for (String operand : operands) {
      Program program =
          Program.compile(RuleRun.of("unused INT", operand + " AS v").in(environment).plan());
      Vector value =
          program
              .start((index, rows) -> null, environment.open().newCall())
              .output(0, Selection.all(1));
      assertFalse(value.isFailed(0), operand + " has no value");
      schema.add(Field.of("c" + (row.size() - 1), value.type()).toString());
      row.add(value.get(0));
    }
    for (int asColumns = 0; asColumns < 1 << operands.size(); asColumns++) {
      String expression = fill(template, asColumns);
      RuleRun run = RuleRun.of(String.join(", ", schema), expression + " AS v").in(environment);
      expect(run, row, expected);
      expect(run.optimised(false), row, expected);
    }
  }

  private static String fill(String template, int asColumns) {
    int[] next = {0};
    return TEXT_OR_OPERAND
        .matcher(template)
        .replaceAll(
            match -> {
              if (match.group(1) == null) {
                return Matcher.quoteReplacement(match.group());
              }
              int operand = next[0]++;
              return (asColumns >> operand & 1) == 1
                  ? "c" + operand
                  : Matcher.quoteReplacement("(" + match.group(1) + ")");
            });
  }

  private static void expect(RuleRun run, List<Object> row, String expected) {
    String[] sort = expected.split(" ", 2);
    String actual;
    try {
      actual = run.on(List.of(row, row)).get(1);
    } catch (MistakeException e) {
      actual = "refused: " + e.mistakes().get(0).message();
    }
    if (sort[0].equals("refused") || sort[0].equals("error")) {
      assertThat(
          run + " gave " + actual,
          actual.startsWith("refused: ") || actual.startsWith(sort[0] + ": "));
      assertThat(run.toString(), actual, containsString(sort[1]));
    } else {
      String type =
          actual.startsWith("refused: ") ? "" : run.plan().outputFields().get(0).type() + " ";
      assertEquals(expected, type + actual, run.toString());
    }
  }
}
