package dev.beamcdc.beam.connector;

import java.util.List;

/** A sink whose tables take new keys from sequences, which copied rows do not move. */
public interface SequenceSink {
  /**
   * A sequence that a column of a copied table takes its default from.
   *
   * @param moved false if it was already past the column's values
   */
  record Sequence(String name, String column, boolean moved) {}

  /**
   * Moves each sequence past its column's values, and never backwards.
   *
   * @throws dev.beamcdc.error.CdcException if the sink cannot be reached, or has had no table
   */
  List<Sequence> advanceSequences();
}
