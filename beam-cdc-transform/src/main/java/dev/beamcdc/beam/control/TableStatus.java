package dev.beamcdc.beam.control;

import dev.beamcdc.change.TableId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * Where one source table of a job stands.
 *
 * @param reason why it is not just streaming
 * @param loadedRows how many rows its present or last load has read
 * @param estimatedRows how many it has by the server's statistics
 * @param changes how many of its logged changes this run has read
 * @param rules the {@link #digestOf digest} of the rules that its rows go through, if it is known
 * @param withheldColumns those that the sink does not get, since they are not reviewed
 */
public record TableStatus(
    TableId table,
    Phase phase,
    Optional<String> reason,
    long loadedRows,
    OptionalLong estimatedRows,
    long changes,
    OptionalInt rules,
    List<String> withheldColumns) {
  public enum Phase {
    /** It is to be loaded. */
    WAITING,
    /** Its rows are being read, or the sink does not have the load's end yet. */
    LOADING,
    STREAMING,
    /** Nothing of it reaches the sink. */
    HELD,
    /** Its changes reach the sink, but its rows there may differ from the source's. */
    STALE
  }

  /** For a table that has no column withheld. */
  public TableStatus(
      TableId table,
      Phase phase,
      Optional<String> reason,
      long loadedRows,
      OptionalLong estimatedRows,
      long changes,
      OptionalInt rules) {
    this(table, phase, reason, loadedRows, estimatedRows, changes, rules, List.of());
  }

  /** For a source that does not know the rules. */
  public TableStatus(
      TableId table,
      Phase phase,
      Optional<String> reason,
      long loadedRows,
      OptionalLong estimatedRows,
      long changes) {
    this(table, phase, reason, loadedRows, estimatedRows, changes, OptionalInt.empty());
  }

  /** Enough of the rules' fingerprint to notice an edit. A rule may hold a secret, so no more. */
  public static int digestOf(long fingerprint) {
    return (int) (fingerprint & 0xffffff);
  }
}
