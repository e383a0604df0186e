package dev.beamcdc.io.debezium.mysql;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.change.ColumnChanges;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.LogListener;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.io.debezium.database.LogReader;
import dev.beamcdc.io.debezium.database.LoggedRow;
import dev.beamcdc.io.debezium.database.RowDecoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Reads a binlog, and notes what it is told. It checks that positions rise. */
final class RecordedLog implements LogListener, AutoCloseable {
  final MysqlDatabase database;
  final List<DecodedRow> rows = new ArrayList<>();
  final List<LogPosition> positions = new ArrayList<>();
  final List<String> reasons = new ArrayList<>();
  final Map<String, TableSchema> schemas = new HashMap<>();
  LogReader reader;
  LogOffset reached;
  LogOffset restart;
  boolean wholeRows;

  private final Predicate<TableId> followed;
  private final List<String> calls = new ArrayList<>();
  private LogPosition last;

  /** Starts where a new job would. */
  RecordedLog(CaptureSettings settings) throws SQLException {
    followed = settings.tables().matcher();
    database = new MysqlDatabase(settings);
    database.catalog();
    readFrom(database.begin());
  }

  /** Opens another reader, to which all before the log's end is a backlog. */
  void readFrom(LogOffset from) throws SQLException {
    if (reader != null) {
      reader.close();
    }
    reached = null;
    restart = from;
    last = LogPosition.NONE;
    reader = database.readLog(from, this);
  }

  /** The calls up to the log's end, such as {@code t INSERT [1]} or {@code t unlogged}. */
  List<String> drain() throws Exception {
    LogOffset end = database.markLog();
    Sources.await(
        () -> {
          while ((reached == null || end.isAfter(reached)) && reader.poll(10)) {}
          return reached != null && !end.isAfter(reached);
        });
    List<String> drained = List.copyOf(calls);
    calls.clear();
    return drained;
  }

  private void note(String call, LogPosition position) {
    assertTrue(position.isAfter(last), () -> position + " is not after " + last);
    last = position;
    positions.add(position);
    calls.add(call);
  }

  @Override
  public boolean follows(TableId table) {
    return followed.test(table);
  }

  @Override
  public boolean needsWholeRows(TableId table) {
    return wholeRows;
  }

  @Override
  public void row(TableId table, TableSchema schema, LoggedRow row, RowDecoder decoder) {
    var cells = new DecodedRow(schema, decoder);
    rows.add(cells);
    schemas.put(table.tableName(), schema);
    note(
        table.tableName()
            + " "
            + row.operation()
            + (row.hasBefore() ? " " + cells.oldText() : "")
            + (row.operation().hasAfter() ? " " + cells : ""),
        row.position());
  }

  @Override
  public void statement(TableId table, Operation operation, LogPosition position, long time) {
    note(table.tableName() + " " + operation, position);
  }

  @Override
  public void alter(TableId table, ColumnChanges columns, LogPosition position, long time) {
    note(table.tableName() + " " + columns, position);
  }

  @Override
  public void unlogged(TableId table, String reason, LogPosition position) {
    reasons.add(reason);
    note(table.tableName() + " unlogged", position);
  }

  @Override
  public void unloggedInAnyTable(String reason, LogPosition position) {
    reasons.add(reason);
    note("any unlogged", position);
  }

  @Override
  public void catalogChanged() {}

  @Override
  public void boundary(LogOffset at, LogOffset next, long time) {
    reached = at;
    restart = next;
  }

  @Override
  public void close() {
    reader.close();
    database.close();
  }
}
