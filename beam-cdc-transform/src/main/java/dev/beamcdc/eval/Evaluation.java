package dev.beamcdc.eval;

import dev.beamcdc.function.CallContext;
import dev.beamcdc.types.DataType;
import dev.beamcdc.vector.Scratch;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of a {@link Program} while it evaluates one batch. Call {@link #filter} first and then
 * {@link #output} for the rows that passed, so that a filtered row costs nothing more and raises no
 * error.
 */
public final class Evaluation {
  /** A vector and the rows at which it is valid. */
  private record PartialVector(Vector vector, Selection rows) {}

  private final Program program;
  private final ColumnSource columns;
  private final CallContext context;
  private final Scratch scratch;
  private final @Nullable PartialVector[] inputs;
  private final @Nullable PartialVector[] shared;
  private final Map<Node, Vector> constants = new HashMap<>();

  /** The rows that the caller last asked for. Inputs are loaded for these rows only. */
  private Selection scope = Selection.none(0);

  @SuppressWarnings("UnusedVariable") // Without this store, the JIT would drop the prefetching.
  private int prefetchedSum;

  Evaluation(
      Program program,
      ColumnSource columns,
      CallContext context,
      Scratch scratch,
      int inputCount,
      int sharedCount) {
    this.program = program;
    this.columns = columns;
    this.context = context;
    this.scratch = scratch;
    this.inputs = new PartialVector[inputCount];
    this.shared = new PartialVector[sharedCount];
  }

  /** Which of these rows pass. Without a filter all do. */
  public ConditionResult filter(Selection rows) {
    scope = rows;
    return rows.isEmpty()
        ? new ConditionResult(rows, rows, Vector.absent(DataType.BOOLEAN))
        : program.filter().test(this, rows);
  }

  /** An output column, valid at these rows. It is absent where it needed an absent input. */
  public Vector output(int index, Selection rows) {
    scope = rows;
    return rows.isEmpty()
        ? Vector.constant(program.plan().outputs().get(index).field().type(), null)
        : program.output(index).evaluate(this, rows);
  }

  /**
   * Continues with only these rows, renumbered from 0 so that vectors and loops have no gaps.
   * Shared values that are already computed are kept.
   */
  public Evaluation packed(Selection rows, ColumnSource packedColumns) {
    var packed =
        new Evaluation(program, packedColumns, context, scratch, inputs.length, shared.length);
    for (int slot = 0; slot < shared.length; slot++) {
      PartialVector known = shared[slot];
      if (known != null) {
        packed.shared[slot] =
            new PartialVector(
                known.vector().gather(rows.rows(), rows.count()),
                Selection.all(rows.count()).where(i -> known.rows().contains(rows.row(i))));
      }
    }
    packed.constants.putAll(constants);
    return packed;
  }

  /** The state of a lambda's body, whose rows are elements and whose inputs are its own. */
  Evaluation nested(Selection elements, ColumnSource source, int inputCount, int sharedCount) {
    var nested = new Evaluation(program, source, context, Scratch.NONE, inputCount, sharedCount);
    nested.scope = elements;
    return nested;
  }

  CallContext context() {
    return context;
  }

  Scratch scratch() {
    return scratch;
  }

  /**
   * Brings a column's strings into the CPU's cache. They lie all over the heap, and this short loop
   * waits for many at once, where a function's loop would wait for each in turn.
   */
  void prefetch(Vector texts, Selection rows) {
    if (texts.isConstant()) {
      return;
    }
    @Nullable Object[] objects = texts.objects();
    int[] listed = rows.rows();
    int sum = 0;
    for (int i = 0; i < rows.count(); i++) {
      // The middle and the end may lie in other cache lines than the length.
      sum +=
          objects[listed[i]] instanceof String text && !text.isEmpty()
              ? text.charAt(text.length() - 1) + text.charAt(text.length() >> 1)
              : 0;
    }
    prefetchedSum = sum;
  }

  Vector input(int index) {
    PartialVector known = inputs[index];
    if (known == null || !known.rows().containsAll(scope)) {
      known = new PartialVector(columns.column(index, scope), scope);
      inputs[index] = known;
    }
    return known.vector();
  }

  /** Evaluates a node that is the same in all rows, once however often it is used. */
  Vector once(Node node) {
    Vector constant = constants.get(node);
    if (constant == null) {
      constant = node.evaluate(this, Selection.all(1)).firstRowAsConstant();
      constants.put(node, constant);
    }
    return constant;
  }

  /** Evaluates a shared node, skipping the rows for which it has been computed already. */
  Vector shared(int slot, Node node, Selection rows) {
    PartialVector known = shared[slot];
    Selection missing = known == null ? rows : rows.minus(known.rows());
    if (known != null && missing.isEmpty()) {
      return known.vector();
    }
    Vector computed = node.evaluate(this, missing);
    if (known == null) {
      shared[slot] = new PartialVector(computed, rows);
      return computed;
    }
    Vector merged = known.vector().copyOf(known.rows(), scratch);
    merged.copyRows(computed, missing);
    shared[slot] = new PartialVector(merged, known.rows().union(missing));
    return merged;
  }
}
