package dev.beamcdc.io.debezium.postgres;

import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.types.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something in the log that its reader must act on. */
sealed interface LogEvent {
  /**
   * A transaction, which the server sends only once it has committed.
   *
   * @param commit the LSN of its commit record
   * @param time in epoch milliseconds
   */
  record Transaction(int id, long commit, long time) {}

  /**
   * A table as it was when the changes that follow were made.
   *
   * @param fullIdentity whether the table logs its old rows whole
   */
  record Relation(long oid, TableId id, boolean fullIdentity, List<Column> columns) {
    /** A column, and whether it is part of the replica identity. */
    record Column(String name, long typeOid, int modifier, DataType type, boolean identifies) {}
  }

  /** What can be reported of one change, in the order of its positions. */
  enum Step {
    OTHER_NAME,
    DDL,
    OLD_LABEL,
    UNKNOWN_VALUES,
    OLD_KEY,
    CHANGE
  }

  /** A change's place: several rows of one COPY, or tables of one TRUNCATE, share an LSN. */
  record Place(Transaction transaction, long lsn, long index) {
    private static final int STEPS = Step.values().length;

    @SuppressWarnings("EnumOrdinal")
    LogPosition position(Step step) {
      return new LogPosition(transaction.commit(), lsn, index * STEPS + step.ordinal());
    }
  }

  /**
   * All transactions before an LSN have been sent.
   *
   * @param transaction the one that ends here; null if the server only says how far it has read
   */
  record Boundary(long lsn, @Nullable Transaction transaction) implements LogEvent {}

  record Truncate(List<Relation> relations, List<Place> places) implements LogEvent {}

  /** An insert, update or delete. Its rows are completed where the log lacks values. */
  final class RowChange implements LogEvent {
    enum State {
      AS_LOGGED,
      /** Its generated columns have been computed, where that is possible. */
      COMPUTED,
      COMPLETE,
      /** The table no longer has the row, so a later change in the log removes it. */
      ROW_GONE,
      /** DDL is in the way of finding its values. */
      UNKNOWN
    }

    final Operation operation;
    final Relation relation;

    /** The OID of the row's partition, if the server has just described that; else 0. */
    final long partition;

    final Place place;
    final @Nullable TextRow before;
    final @Nullable TextRow after;
    int bytes;
    State state = State.AS_LOGGED;

    RowChange(
        Operation operation,
        Relation relation,
        long partition,
        Place place,
        @Nullable TextRow before,
        @Nullable TextRow after,
        int bytes) {
      this.operation = operation;
      this.relation = relation;
      this.partition = partition;
      this.place = place;
      this.before = before;
      this.after = after;
      this.bytes = bytes;
    }
  }
}
