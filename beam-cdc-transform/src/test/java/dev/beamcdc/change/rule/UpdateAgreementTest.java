package dev.beamcdc.change.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeText;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.function.FunctionSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Taking an old row's results from its new row changes no result. */
class UpdateAgreementTest {
  private static final TableSchema SCHEMA =
      ChangeText.schema(
          "(id INT, n INT, d DOUBLE, s STRING, b BYTES, v VARIANT, m DECIMAL(30, 2)) key id");

  /** For each column but the key. Some are equal, yet not the same. */
  private static final List<List<String>> VALUES =
      List.of(
          List.of("0", "1", "2", "null"),
          List.of("0.0", "\"-0.0\"", "1.5", "null"),
          List.of("\"1\"", "\"2\"", "\"x\"", "null"),
          List.of("\"AA==\"", "\"AQ==\"", "null"),
          List.of("{\"a\":1,\"b\":2}", "{\"b\":2,\"a\":1}", "1.0", "1.00"),
          List.of("\"1.00\"", "\"2.00\"", "null"));

  private final Random random = new Random(Long.getLong("seed", 1));

  /** A rule's filter, or null, and its columns after {@code id}. */
  private record Shape(String filter, List<String> columns) {
    Shape(String filter, String... columns) {
      this(filter, List.of(columns));
    }

    /** One form wraps each column, and the other the filter. */
    TransformRule rule(String form, String filterForm) {
      var projection = new StringBuilder("id");
      for (int i = 0; i < columns.size(); i++) {
        projection.append(", ").append(form.formatted(columns.get(i))).append(" AS c").append(i);
      }
      TransformRule rule = TransformRule.forTables("shop.t").withProjection(projection.toString());
      return filter == null ? rule : rule.withFilter(filterForm.formatted(filter));
    }
  }

  @Test
  void columns() {
    agree(new Shape(null, "n * 2", "-d", "COALESCE(s, 'none')", "n + d"));
    agree(new Shape(null, "CAST(d AS STRING)", "MD5(b)", "TO_JSON(v)", "m + 1", "op_ts + id"));
    agree(new Shape(null, "CAST(s AS INT)", "4 / n", "CONCAT(s, __data_event_type__)"));
  }

  @Test
  void filters() {
    agree(new Shape("n > 0", "UPPER(s)", "n + 1"));
    agree(new Shape("s IN ('1', 'x') AND m <> 2", "UPPER(s)", "s = '1'"));
    agree(new Shape("CAST(s AS INT) > 1 OR __data_event_type__ = '+U'", "d * 2"));
    agree(new Shape("CAST(s AS INT) > 1", "MD5(b)"), new Shape("n < 2", "MD5(s)", "n + 1"));
  }

  private void agree(Shape... shapes) {
    Rules plain = rules(shapes, "%s", "%s");
    // The event's type differs between the images of any update, so nothing that reads it is taken.
    Rules twice =
        rules(
            shapes,
            "IF(__data_event_type__ <> '', %s, NULL)",
            "__data_event_type__ <> '' AND (%s)");
    for (int round = 0; round < 40; round++) {
      ChangeBatch batch = batch(round % 2 == 0);
      assertEquals(outcome(twice, batch), outcome(plain, batch));
    }
  }

  private static Rules rules(Shape[] shapes, String form, String filterForm) {
    return Rules.of(Stream.of(shapes).map(shape -> shape.rule(form, filterForm)).toList());
  }

  /** Either updates of one column, or changes of all kinds. */
  private ChangeBatch batch(boolean uniform) {
    int column = random.nextInt(VALUES.size());
    String[] changes =
        new String
            [1 + random.nextInt(random.nextInt(4) == 0 ? 8 * OldImageEvaluation.SAMPLE_ROWS : 80)];
    for (int id = 0; id < changes.length; id++) {
      List<String> cells = new ArrayList<>(VALUES.stream().map(this::pick).toList());
      List<String> old = new ArrayList<>(cells);
      if (!uniform && random.nextInt(5) == 0) {
        old.set(random.nextInt(old.size()), "?");
      }
      String before = " [%s, %s]".formatted(id, String.join(", ", old));
      column = uniform ? column : random.nextInt(VALUES.size());
      cells.set(column, pick(VALUES.get(column)));
      String after = " [%s, %s]".formatted(id, String.join(", ", cells));
      String update = "UPDATE" + before + after;
      changes[id] =
          uniform
              ? update
              : pick(
                  List.of(update, update, "UPDATE" + after, "INSERT" + after, "DELETE" + before));
    }
    return ChangeText.batch(SCHEMA, changes);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> outcome(Rules rules, ChangeBatch batch) {
    try (FunctionSession session = rules.environment().open()) {
      return ChangeText.of(CompiledRules.of(rules).apply(batch, session.newCall()).output());
    }
  }
}
