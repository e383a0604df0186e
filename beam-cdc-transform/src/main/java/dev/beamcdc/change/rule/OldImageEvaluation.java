package dev.beamcdc.change.rule;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Image;
import dev.beamcdc.eval.ConditionResult;
import dev.beamcdc.function.CallContext;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.vector.SameCells;
import dev.beamcdc.vector.Scratch;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a table's rules on the before images of one batch. Where an update has changed nothing
 * that an expression reads, it takes the result from the after image. A {@link CheapTerms cheap}
 * expression does so for all rows or for none.
 */
final class OldImageEvaluation {
  static final int SAMPLE_ROWS = 32;

  /** What a filter made of old rows. */
  record Verdict(Selection passed, Selection undecided) {}

  /** The rows at which a column has been compared, and those of them at which it has changed. */
  private record Comparison(Selection compared, Selection changed) {}

  private final TableRules rules;
  private final Image before;
  private final Image after;
  private final ImageEvaluation oldRows;
  private final ImageEvaluation newRows;
  private final @Nullable Comparison[] comparisons;
  private final BitSet checked = new BitSet();
  private final BitSet untouched = new BitSet();

  OldImageEvaluation(
      TableRules rules,
      ChangeBatch batch,
      Image before,
      ImageEvaluation newRows,
      CallContext context) {
    this.rules = rules;
    this.before = before;
    this.after = batch.after();
    this.oldRows = new ImageEvaluation(rules, batch, before, true, context);
    this.newRows = newRows;
    this.comparisons = new Comparison[before.columnCount()];
  }

  Verdict filter(int rule, Selection rows) {
    ImageEvaluation.Filtered known = newRows.filtered(rule);
    if (known == null) {
      return evaluateFilter(rule, rows);
    }
    Term filter = requireNonNull(rules.rules.get(rule).plan().filter());
    Selection same = unchanged(filter, rows, known.rows());
    Verdict rest = evaluateFilter(rule, rows.minus(same));
    return new Verdict(
        rest.passed().union(same.intersection(known.result().passed())),
        rest.undecided().union(same.intersection(known.result().undecided())));
  }

  private Verdict evaluateFilter(int rule, Selection rows) {
    ConditionResult result = oldRows.filter(rule, rows);
    return new Verdict(result.passed(), result.undecided());
  }

  /** As {@link ImageEvaluation#output}. */
  Vector output(int rule, int column, Selection rows) {
    ImageEvaluation.Computed known = newRows.computed(rule, column);
    if (known == null) {
      return oldRows.output(rule, column, rows);
    }
    Selection same = unchanged(rules.term(rule, column), rows, known.rows());
    if (same.isEmpty()) {
      return oldRows.output(rule, column, rows);
    }
    Selection rest = rows.minus(same);
    if (rest.isEmpty()) {
      return known.values();
    }
    Vector values = known.values().copyOf(same, Scratch.NONE);
    values.copyRows(oldRows.output(rule, column, rest), rest);
    return values;
  }

  /** Rows at which the term's result for the new row, where that is known, holds for the old. */
  private Selection unchanged(Term term, Selection rows, Selection known) {
    Selection none = Selection.none(rows.batchSize());
    boolean cheap = rules.cheapTerms.contains(term);
    // Calls of a user's function are never merged, since it may keep state.
    if (term.volatility() != Volatility.IMMUTABLE
        || (cheap && !(rows.isDense() && known.containsAll(rows)))) {
      return none;
    }
    Selection same = rows.intersection(known);
    BitSet reads = term.reads();
    for (int i = reads.nextSetBit(0); i >= 0 && !same.isEmpty(); i = reads.nextSetBit(i + 1)) {
      if (i >= comparisons.length) {
        same = rules.metadata.get(i - comparisons.length).isSameForBothImages() ? same : none;
      } else if (cheap) {
        same = isUntouched(i, rows.batchSize()) ? same : none;
      } else {
        same = same.minus(changed(i, same));
      }
    }
    return same;
  }

  /** Whether a column is known to be the same in the whole batch. */
  private boolean isUntouched(int column, int size) {
    if (!checked.get(column)) {
      checked.set(column);
      untouched.set(
          column, SameCells.throughout(before.column(column), after.column(column), size));
    }
    return untouched.get(column);
  }

  /** The rows at which a column may have changed, valid at these. No cell is compared twice. */
  private Selection changed(int column, Selection rows) {
    Comparison known = comparisons[column];
    Selection fresh = known == null ? rows : rows.minus(known.compared());
    Selection changed = isMostlyChanged(column, fresh) ? fresh : fresh.minus(same(column, fresh));
    Comparison all =
        known == null
            ? new Comparison(fresh, changed)
            : new Comparison(known.compared().union(fresh), known.changed().union(changed));
    comparisons[column] = all;
    return all.changed();
  }

  /** Whether the first rows say that comparing these rows would cost more than it saves. */
  private boolean isMostlyChanged(int column, Selection rows) {
    if (rows.count() < 4 * SAMPLE_ROWS) {
      return false;
    }
    Selection sample = Selection.of(rows.rows(), SAMPLE_ROWS, rows.batchSize());
    return same(column, sample).count() * 3 < SAMPLE_ROWS;
  }

  private Selection same(int column, Selection rows) {
    return rows.whereSame(before.column(column), after.column(column));
  }
}
