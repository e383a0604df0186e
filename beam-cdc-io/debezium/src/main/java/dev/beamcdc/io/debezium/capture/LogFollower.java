package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ColumnChanges;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.database.LogListener;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.io.debezium.database.LoggedRow;
import dev.beamcdc.io.debezium.database.RowDecoder;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Passes on the log's changes of the followed tables, each in its table's epoch. */
final class LogFollower implements LogListener {
  private final FollowedTables tables;
  private final RowCollector out;
  private final Predicate<TableId> isCaptured;
  private final boolean passesSchemaChanges;

  /** Tables that the log has and the job does not take, as of the last catalog. */
  private final Set<TableId> ignored = new HashSet<>();

  private LogPosition last;
  private LogOffset restart;
  private @Nullable LogOffset boundary;
  private long commitTime;
  private long markTime;
  private long oldestCommit = Long.MAX_VALUE;

  /** The predicate decides about a table that the log shows before the catalog does. */
  LogFollower(
      FollowedTables tables,
      RowCollector out,
      Predicate<TableId> isCaptured,
      LogOffset restart,
      LogPosition last) {
    this.tables = tables;
    this.out = out;
    this.isCaptured = isCaptured;
    this.passesSchemaChanges = tables.job.tuning().passesSchemaChanges();
    this.restart = restart;
    this.last = last;
  }

  LogPosition last() {
    return last;
  }

  LogOffset restart() {
    return restart;
  }

  long commitTime() {
    return commitTime;
  }

  /** All that is read from now on was committed after this time. */
  void reachedMark(long time) {
    markTime = time;
  }

  /** Of the changes since the last call; the greatest long if there were none. */
  long takeOldestCommit() {
    long oldest = oldestCommit;
    oldestCommit = Long.MAX_VALUE;
    return oldest;
  }

  /** A binlog's times can be whole seconds, and those at which a statement began. */
  private void noteCommit(long time) {
    oldestCommit = Math.min(oldestCommit, Math.max(time, markTime));
  }

  /** Where the reader is, if it is between two transactions. */
  @Nullable LogOffset boundary() {
    return boundary;
  }

  /** Call it before each poll. */
  void leaveBoundary() {
    boundary = null;
  }

  void forgetIgnored() {
    ignored.clear();
  }

  @Override
  public boolean follows(TableId table) {
    if (tables.get(table) == null) {
      if (ignored.contains(table) || !isCaptured.test(table)) {
        ignored.add(table);
        return false;
      }
      tables.addNew(table).touch();
    }
    return true;
  }

  @Override
  public boolean needsWholeRows(TableId id) {
    FollowedTable table = tables.get(id);
    return table != null && table.needsWholeRows();
  }

  @Override
  public void row(TableId id, TableSchema schema, LoggedRow row, RowDecoder decoder) {
    FollowedTable table = advance(id, row.position());
    if (table != null && table.admits(schema)) {
      noteCommit(row.time());
      Position position = row.position().inEpoch(table.epoch());
      out.add(
          id,
          schema,
          new RowCollector.Change(
              row.operation(), row.hasBefore(), position, row.time(), row.bytes()),
          decoder);
    }
  }

  @Override
  public void statement(TableId id, Operation operation, LogPosition position, long time) {
    FollowedTable table = advance(id, position);
    if (table == null) {
      return;
    }
    if (operation == Operation.TRUNCATE || passesSchemaChanges) {
      noteCommit(time);
      out.add(ChangeBatch.statement(id, operation, position.inEpoch(table.epoch()), time));
    }
    if (operation == Operation.DROP) {
      table.dropped();
    }
  }

  @Override
  public void alter(TableId id, ColumnChanges columns, LogPosition position, long time) {
    FollowedTable table = advance(id, position);
    if (table != null) {
      if (passesSchemaChanges) {
        noteCommit(time);
        out.add(ChangeBatch.alter(id, columns, position.inEpoch(table.epoch()), time));
      }
      table.lose(columns.dropped());
      table.renamed(columns.renamed());
      table.dropStamp();
    }
  }

  @Override
  public void unlogged(TableId id, String reason, LogPosition position) {
    FollowedTable table = advance(id, position);
    if (table != null) {
      table.reload(reason);
    }
  }

  @Override
  public void unloggedInAnyTable(String reason, LogPosition position) {
    if (position.isAfter(last)) {
      last = position;
      tables.all().forEach(table -> table.reload(reason));
    }
  }

  @Override
  public void committedPrepared(LogPosition position) {
    if (position.isAfter(last)) {
      last = position;
    }
  }

  /** The table of a change; null if it is not followed, or had the change before a restart. */
  private @Nullable FollowedTable advance(TableId id, LogPosition position) {
    if (!position.isAfter(last)) {
      return null;
    }
    last = position;
    return tables.get(id);
  }

  @Override
  public void catalogChanged() {
    tables.hurry();
  }

  @Override
  public void boundary(LogOffset reached, LogOffset next, long time) {
    boundary = reached;
    restart = next;
    commitTime = Math.max(commitTime, time);
  }
}
