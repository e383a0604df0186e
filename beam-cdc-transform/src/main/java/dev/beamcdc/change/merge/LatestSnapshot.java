package dev.beamcdc.change.merge;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import java.io.Serializable;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Where a live source last began to read a table.
 *
 * <p>Its epoch outranks every change that has none, as those from other producers' files and topics
 * do. So that a user can load a snapshot and then follow a topic, such changes join the epoch,
 * unless the snapshot is known to hold them already.
 *
 * @param major with {@code minor}, the snapshot's position in the log; 0 if that is not known
 */
public record LatestSnapshot(long epoch, long major, long minor)
    implements Comparable<LatestSnapshot>, Serializable {
  public static final LatestSnapshot NONE = new LatestSnapshot(0, 0, 0);

  private static final Duration LONGEST_TRANSACTION = Duration.ofHours(1);
  private static final Duration BINLOG_PRECISION = Duration.ofSeconds(1);

  private static final Comparator<LatestSnapshot> ORDER =
      Comparator.comparingLong(LatestSnapshot::epoch)
          .thenComparingLong(LatestSnapshot::major)
          .thenComparingLong(LatestSnapshot::minor);

  /** What a batch tells. */
  public static LatestSnapshot of(ChangeBatch batch) {
    LatestSnapshot latest = NONE;
    for (int row = 0; row < batch.size(); row++) {
      if (!batch.continuesLoad(row)) {
        Position position = batch.position(row);
        boolean mayBeLater =
            position.epoch() > latest.epoch || position.phase() == Position.Phase.SNAPSHOT;
        latest = mayBeLater ? latest.plus(of(position)) : latest;
      }
    }
    return latest;
  }

  public static LatestSnapshot of(Position position) {
    if (!position.isLive()) {
      return NONE;
    }
    return position.phase() == Position.Phase.SNAPSHOT
        ? new LatestSnapshot(position.epoch(), position.major(), position.minor())
        : new LatestSnapshot(position.epoch(), 0, 0);
  }

  public LatestSnapshot plus(LatestSnapshot other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /** The batch, with those of its changes that have no epoch placed after this snapshot. */
  public ChangeBatch adopt(ChangeBatch batch) {
    boolean some =
        epoch != 0 && IntStream.range(0, batch.size()).anyMatch(it -> batch.epoch(it) == 0);
    return some ? batch.withPositions(row -> adopt(batch, row)) : batch;
  }

  /** Several batches, after the latest snapshots among them and in the map, which is updated. */
  public static List<ChangeBatch> adopt(
      List<ChangeBatch> batches, Map<TableId, LatestSnapshot> bySource) {
    batches.forEach(it -> bySource.merge(it.sourceTable(), of(it), LatestSnapshot::plus));
    return batches.stream()
        .map(it -> requireNonNull(bySource.get(it.sourceTable())).adopt(it))
        .toList();
  }

  private Position adopt(ChangeBatch batch, int row) {
    Position position = batch.position(row);
    if (position.epoch() != 0 || holds(batch, row)) {
      return position;
    }
    if (position.phase() != Position.Phase.SNAPSHOT) {
      return position.withEpoch(epoch);
    }
    // The other producer's own snapshot comes after this one, and before all of the log.
    long place = Math.max(position.major(), position.minor());
    return Position.log(-1, place, position.row(), position.origin()).withEpoch(epoch);
  }

  /**
   * Both position and time must say so. A transaction that commits after the snapshot can have an
   * earlier position in PostgreSQL, and an earlier time in MySQL.
   */
  private boolean holds(ChangeBatch batch, int row) {
    Position position = batch.position(row);
    long opTs = batch.opTs(row);
    if (opTs == ChangeBatch.NO_TIME) {
      return false;
    }
    if (position.isKnown()) {
      return opTs < epoch
          && compareTo(new LatestSnapshot(epoch, position.major(), position.minor())) > 0;
    }
    // Applying an older change once more does no lasting harm, unless its table has no key.
    boolean keyless = batch.operation(row).changesRow() && batch.schema().primaryKey().isEmpty();
    return opTs < epoch - (keyless ? BINLOG_PRECISION : LONGEST_TRANSACTION).toMillis();
  }

  @Override
  public int compareTo(LatestSnapshot other) {
    return ORDER.compare(this, other);
  }
}
