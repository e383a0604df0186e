package dev.beamcdc.change.rule;

import dev.beamcdc.change.Cells;
import dev.beamcdc.change.Image;
import dev.beamcdc.eval.Evaluation;
import dev.beamcdc.eval.Program;
import dev.beamcdc.function.CallContext;
import dev.beamcdc.function.Term;
import dev.beamcdc.plan.InputSchema;
import dev.beamcdc.plan.OutputColumn;
import dev.beamcdc.plan.Plan;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.State;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the source's key, by which a sink tells rows apart if a rule has replaced it. It reads the
 * key through its masks: even a digest of the true one would give a small number away.
 */
final class SourceKey {
  private final int[] columns;
  private final @Nullable Program masks;

  SourceKey(int[] columns, MaskedColumns masked) {
    this.columns = columns;
    if (Arrays.stream(columns).noneMatch(masked::isMasked)) {
      masks = null;
      return;
    }
    List<OutputColumn> outputs = new ArrayList<>();
    for (int column : columns) {
      Field field = masked.schema.columns().get(column);
      Term term = masked.term(column);
      outputs.add(
          new OutputColumn(field, new Expression.Identifier(0, field.name(), true), term, -1));
    }
    masks = Program.compile(new Plan(InputSchema.of(masked.source.columns()), outputs, null));
  }

  /** Valid at these rows. A value that its mask fails on is absent. */
  Image of(Image image, Selection rows, CallContext context) {
    if (masks == null) {
      return image.project(columns);
    }
    Evaluation evaluation = masks.start((index, needed) -> image.column(index), context);
    Vector[] key = new Vector[columns.length];
    for (int i = 0; i < key.length; i++) {
      Vector values = evaluation.output(i, rows);
      key[i] = Cells.withAbsent(values, rows, rows.whereState(values, State.FAILED));
    }
    return new Image(key);
  }
}
