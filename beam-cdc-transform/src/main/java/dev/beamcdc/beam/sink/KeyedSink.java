package dev.beamcdc.beam.sink;

import dev.beamcdc.change.TableId;
import java.util.List;
import java.util.Set;

/**
 * Marks a sink's transform that finds its rows by their keys from one run to the next. The launcher
 * then refuses to resume a job whose edited rules would give those rows other keys.
 */
public interface KeyedSink {
  /** A transform that wraps another answers for that one. */
  default boolean isKeyed() {
    return true;
  }

  /**
   * Asks the destination where it has rows of these tables that a job without a checkpoint could
   * never delete. The launcher refuses to start such a job with a load.
   *
   * @return the names of those places, for users
   */
  default List<String> placesWithOldRows(Set<TableId> tables) {
    return List.of();
  }
}
