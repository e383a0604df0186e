package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.io.debezium.database.Rename;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far a capture has come: what a checkpoint holds. Reading restarts at the beginning of a
 * transaction, and skips the changes up to {@code last}.
 *
 * @param restart null until the job has a place in the log
 * @param last the position of the last change that was passed on
 * @param epoch the latest that any table was given
 * @param formerTables those that the job has followed and no longer does, the latest last
 * @param allowed the only tables that may be captured; empty if new tables are added
 * @param watermark in epoch milliseconds
 * @param scopeOfVersion1 in place of the tables, if the checkpoint has format version 1
 * @param renames by which the source knows excluded columns under their new names
 * @param requests the ids of the latest requests to reload that were acted on
 */
public record CaptureProgress(
    @Nullable LogOffset restart,
    LogPosition last,
    long epoch,
    List<TableProgress> tables,
    List<TableId> formerTables,
    Set<TableId> allowed,
    long watermark,
    @Nullable List<String> scopeOfVersion1,
    List<Rename> renames,
    List<String> requests) {

  public static final CaptureProgress NONE =
      new CaptureProgress(
          null, LogPosition.NONE, 0, List.of(), List.of(), Set.of(), 0, null, List.of(), List.of());

  /** Whether the job follows the log, and no table is being loaded or waits for that. */
  public boolean isSettled() {
    return restart != null
        && scopeOfVersion1 == null
        && tables.stream()
            .map(TableProgress::phase)
            .allMatch(
                phase -> phase instanceof Phase.Streaming || phase.equals(Phase.Due.HELD_BACK));
  }
}
