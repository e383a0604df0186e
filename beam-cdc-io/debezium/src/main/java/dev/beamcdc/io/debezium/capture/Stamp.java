package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.RowDecoder;
import dev.beamcdc.io.debezium.database.SourceTable;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The place in the log that a load's rows are given. All changes after it are newer than they. */
final class Stamp {
  final SourceTable table;
  final LogOffset offset;
  private final long epoch;
  private final Position first;
  private final long takenAt = System.nanoTime();
  private final AtomicLong rows = new AtomicLong();

  Stamp(SourceTable table, LogOffset offset, long epoch) {
    this.table = table;
    this.offset = offset;
    this.epoch = epoch;
    this.first = offset.snapshotPosition(epoch, 0);
  }

  /** Comes before all of an epoch's changes, and after all of earlier epochs. */
  static Position startOf(long epoch) {
    return Position.snapshot(0, 0, 0, Origin.NONE).withEpoch(epoch);
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - takenAt);
  }

  /** Rows are numbered, since a table without a key can have equal ones. */
  void add(RowCollector into, int bytes, RowDecoder decoder) {
    Position position = first.withRow(rows.getAndIncrement());
    // An epoch is the time at which it began.
    var change = new RowCollector.Change(Operation.READ, false, position, epoch, bytes);
    into.add(table.id(), table.schema(), change, decoder);
  }
}
