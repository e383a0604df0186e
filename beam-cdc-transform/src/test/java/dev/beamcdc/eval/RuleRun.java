package dev.beamcdc.eval;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.FunctionSession;
import dev.beamcdc.plan.InputSchema;
import dev.beamcdc.plan.Plan;
import dev.beamcdc.plan.Planner;
import dev.beamcdc.plan.RuleSyntax;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.Syntax;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.JsonValueReader;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Variant;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One rule run over rows in memory, with each outcome as text. */
public record RuleRun(
    String schema,
    String projection,
    String filter,
    Environment environment,
    boolean optimised,
    int batchSize) {
  public static final String FILTERED = "filtered";

  /** The key of the examples in the manual. */
  public static final String MASK_KEY = "example-key-never-use-it-for-real-data";

  public static final Environment KEYED = Environment.DEFAULT.withMaskKey(MASK_KEY);

  public static RuleRun of(String schema, String projection) {
    return new RuleRun(schema, projection, null, Environment.DEFAULT, true, 1024);
  }

  public RuleRun where(String condition) {
    return new RuleRun(schema, projection, condition, environment, optimised, batchSize);
  }

  public RuleRun in(Environment other) {
    return new RuleRun(schema, projection, filter, other, optimised, batchSize);
  }

  public RuleRun optimised(boolean on) {
    return new RuleRun(schema, projection, filter, environment, on, batchSize);
  }

  public RuleRun inBatchesOf(int size) {
    return new RuleRun(schema, projection, filter, environment, optimised, size);
  }

  public Plan plan() {
    var rule =
        RuleSyntax.parse(
            SourceText.of("projection", projection),
            filter == null ? null : SourceText.of("filter", filter));
    var input = InputSchema.of(Syntax.schema(SourceText.of("schema", schema)));
    if (!optimised) {
      return Planner.planUnoptimised(rule, input, environment);
    }
    Plan plan = Planner.plan(rule, input, environment);
    assertDoesNotThrow(
        () -> Planner.checkWithoutSchema(rule, environment),
        "a rule that fits a schema is not refused without one");
    return plan;
  }

  /** Runs rows that are each a JSON array of the columns' values. */
  public List<String> onJson(String... rows) {
    List<Field> columns = plan().input().columns();
    List<List<Object>> values = new ArrayList<>();
    for (String row : rows) {
      JsonNode json = Variant.parse(row).json();
      values.add(
          IntStream.range(0, columns.size())
              .mapToObj(i -> JsonValueReader.read(json.get(i), columns.get(i).type()))
              .toList());
    }
    return on(values);
  }

  /**
   * For each row: {@link #FILTERED}, or its outputs in JSON or as "error: cause", comma-separated.
   */
  public List<String> on(List<List<Object>> rows) {
    return on(rows, ", ");
  }

  List<String> on(List<List<Object>> rows, String separator) {
    Program program = Program.compile(plan());
    List<String> outcomes = new ArrayList<>();
    try (FunctionSession session = environment.open()) {
      for (List<List<Object>> batch : Lists.partition(rows, batchSize)) {
        ColumnSource columns =
            (index, needed) ->
                Vector.of(
                    program.plan().input().field(index).type(),
                    Lists.transform(batch, row -> row.get(index)));
        outcomes.addAll(
            outcomes(program, program.start(columns, session.newCall()), batch.size(), separator));
      }
    }
    return outcomes;
  }

  static List<String> outcomes(Program program, Evaluation evaluation, int size, String separator) {
    ConditionResult verdict = evaluation.filter(Selection.all(size));
    Selection kept = verdict.passed();
    List<Vector> outputs =
        IntStream.range(0, program.plan().outputs().size())
            .mapToObj(i -> evaluation.output(i, kept))
            .toList();
    List<String> outcomes = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      int row = i;
      Selection alone = Selection.of(new int[] {row}, 1, size);
      if (verdict.undecided().containsAll(alone)) {
        outcomes.add(text(verdict.reasons(), row));
      } else if (kept.containsAll(alone)) {
        outcomes.add(
            outputs.stream()
                .map(output -> text(output, row))
                .collect(Collectors.joining(separator)));
      } else {
        outcomes.add(FILTERED);
      }
    }
    return outcomes;
  }

  private static String text(Vector vector, int row) {
    if (vector.isFailed(row)) {
      return "error: " + vector.error(row);
    }
    return vector.isAbsent(row) ? "absent" : JsonValues.toJson(vector.get(row), vector.type());
  }
}
