package dev.beamcdc.eval;

import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;

/** One step of a {@link Program}. */
@FunctionalInterface
interface Node {
  /** A vector that is valid at these rows, of which there is at least one, and at no others. */
  Vector evaluate(Evaluation batch, Selection rows);

  /**
   * Whether each result is a full vector that nobody else holds. Its one user may then write into
   * it, which keeps a chain of operators within the CPU's nearest cache.
   */
  default boolean givesScratch() {
    return false;
  }

  /** The same as {@link #evaluate}, in a vector that the caller may change. */
  default Vector evaluateToChange(Evaluation batch, Selection rows) {
    Vector value = evaluate(batch, rows);
    return givesScratch() ? value : value.copyOf(rows, batch.scratch());
  }
}
