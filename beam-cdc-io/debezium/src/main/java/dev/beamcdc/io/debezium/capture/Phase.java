package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.io.debezium.database.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a table stands. Its logged changes are passed on in every phase, unless it is suspended.
 */
public sealed interface Phase {

  /**
   * The log alone keeps the table up to date.
   *
   * @param loadEpoch the first epoch of its last load; 0 if that is not known
   * @param stale why it differs from the source although it may not be loaded; or null
   */
  record Streaming(long loadEpoch, @Nullable String stale) implements Phase {}

  /**
   * It waits to be loaded.
   *
   * @param suspended whether its logged changes are left out, since the sink could not merge them
   *     with the rows that it has
   */
  record Due(String reason, boolean suspended) implements Phase {
    /** No load starts while it is in this phase. The table is followed only for its names. */
    static final Due HELD_BACK = new Due("it is held back", true);
  }

  /**
   * Its rows are being read.
   *
   * @param firstEpoch once all are read, the rows of earlier epochs are removed
   * @param inOnePiece whether it takes a consistent read, which cannot be resumed
   * @param again why it must be loaded once more afterwards; or null
   */
  record Loading(
      long firstEpoch, boolean inOnePiece, List<KeyRange> remaining, @Nullable String again)
      implements Phase {

    Loading withRemaining(List<KeyRange> ranges) {
      return new Loading(firstEpoch, inOnePiece, ranges, again);
    }
  }
}
