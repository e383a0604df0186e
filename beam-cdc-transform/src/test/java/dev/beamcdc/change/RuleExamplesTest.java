package dev.beamcdc.change;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.beamcdc.change.codec.BatchEncoding;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.change.rule.RuleResult;
import dev.beamcdc.function.FunctionSession;
import dev.beamcdc.syntax.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs each pair of a {@code yaml} and a {@code changes} block, as one batch and row by row. */
class RuleExamplesTest {
  private static final Path MANUAL = Path.of("../docs/rules.md");
  private static final Pattern EXAMPLE =
      Pattern.compile("```yaml\n([^~]*?)```\\s*```changes\n(.*?)```", Pattern.DOTALL);

  @TestFactory
  Stream<DynamicTest> manual() throws IOException {
    return examples(MANUAL);
  }

  @TestFactory
  Stream<DynamicTest> cases() throws IOException {
    return examples(Path.of("src/test/resources/changes/rules.md"));
  }

  @TestFactory
  Stream<DynamicTest> masks() throws IOException {
    return examples(Path.of("src/test/resources/changes/masks.md"));
  }

  @TestFactory
  Stream<DynamicTest> policyPage() throws IOException {
    return examples(Path.of("../docs/masking-policy.md"));
  }

  @Test
  void patternsMatchAsTheManualSays() throws IOException {
    List<MatchResult> rows =
        Pattern.compile("(?m)^\\| `([^`]+)` \\| (`.+`) \\| (`.+`) \\|$")
            .matcher(Files.readString(MANUAL).split("## Matching tables|The first pattern", -1)[1])
            .results()
            .toList();
    assertThat(rows.size(), is(6));
    for (MatchResult row : rows) {
      TablePattern pattern = TablePattern.parse(SourceText.of("pattern", row.group(1)));
      for (int column = 2; column <= 3; column++) {
        for (String table : row.group(column).replace("`", "").split(", ", -1)) {
          assertThat(row.group(1) + table, pattern.matches(TableId.parse(table)), is(column == 2));
        }
      }
    }
  }

  private static Stream<DynamicTest> examples(Path page) throws IOException {
    String text = Files.readString(page);
    List<MatchResult> examples = EXAMPLE.matcher(text).results().toList();
    assertThat(examples.size(), is(text.split("```changes", -1).length - 1));
    return examples.stream()
        .flatMap(
            example ->
                Stream.of(example.group(2).split("(?m)^(?=table )"))
                    .map(table -> dynamicTest(table, () -> check(example.group(1), table))));
  }

  private static void check(String yaml, String text) {
    List<String> lines = text.lines().toList();
    String[] heading = lines.get(0).split(" ", 3);
    TableId table = TableId.parse(heading[1]);
    TableSchema schema = ChangeText.schema(heading[2]);
    assertThat(lines.size(), greaterThan(1));
    ChangeBatchBuilder builder = ChangeBatch.builder(table, schema);
    List<String> expected = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] sides = line.split("=>", 2);
      if (sides[0].isBlank()) {
        checkSchema(yaml, table, schema, sides[1].strip());
      } else {
        ChangeText.add(builder, sides[0], ChangeText.at(expected.size()));
        expected.add(sides[1].strip());
      }
    }
    ChangeBatch batch = builder.build();
    if (batch.size() > 0) {
      checkChanges(Rules.fromYaml(yaml), batch, expected);
    }
    for (int row = 0; row < batch.size(); row++) {
      checkChanges(Rules.fromYaml(yaml), batch.row(row), expected);
    }
  }

  private static void checkSchema(String yaml, TableId table, TableSchema schema, String expected) {
    if (expected.startsWith("error: ")) {
      Exception refusal =
          assertThrows(
              RuntimeException.class,
              () -> CompiledRules.of(Rules.fromYaml(yaml)).outputSchema(table, schema));
      assertThat(refusal.getMessage(), containsString(expected.substring("error: ".length())));
    } else {
      assertThat(
          CompiledRules.of(Rules.fromYaml(yaml)).outputSchema(table, schema).orElseThrow(),
          is(ChangeText.schema(expected.substring("table ".length()))));
    }
  }

  private static void checkChanges(Rules rules, ChangeBatch batch, List<String> expected) {
    RuleResult applied;
    try (FunctionSession session = rules.environment().open()) {
      applied = CompiledRules.of(rules).apply(batch, session.newCall());
    }
    ChangeBatch output = BatchEncoding.decode(BatchEncoding.encode(applied.output()));
    int filtered = 0;
    for (int row = 0; row < batch.size(); row++) {
      Position position = batch.position(row);
      List<String> outcomes = new ArrayList<>();
      applied.rejections().stream()
          .filter(rejection -> rejection.position().equals(position))
          .forEach(rejection -> outcomes.add("error: " + rejection));
      for (int i = 0; i < output.size(); i++) {
        if (output.position(i).minor() == position.minor()) {
          outcomes.add(ChangeText.of(output, i));
        }
      }
      filtered += outcomes.isEmpty() ? 1 : 0;
      String actual = outcomes.isEmpty() ? "nothing" : String.join("; ", outcomes);
      String wanted = expected.get((int) position.minor());
      String change = ChangeText.of(batch, row);
      if (wanted.startsWith("error: ") && outcomes.size() == 1) {
        assertThat(change, actual, containsString(wanted.substring("error: ".length())));
      } else {
        assertThat(change, actual, is(wanted));
      }
    }
    assertThat(applied.filtered(), is(filtered));
  }
}
