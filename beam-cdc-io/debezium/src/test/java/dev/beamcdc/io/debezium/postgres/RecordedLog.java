package dev.beamcdc.io.debezium.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Follows all tables of a database's log, and notes what its reader reports. */
final class RecordedLog implements LogListener, AutoCloseable {
  /** Such as {@code UPDATE t [1, ?]}, with a row's new values, or {@code UNLOGGED t}. */
  final List<String> events = new ArrayList<>();

  final PostgresDatabase database;
  final LogReader reader;
  LogOffset reached;
  boolean wholeRows;
  private LogPosition last = LogPosition.NONE;

  RecordedLog(CaptureSettings settings) throws SQLException {
    database = new PostgresDatabase(settings);
    assertEquals(Set.of(), database.follow(database.catalog().selected()));
    reached = database.begin();
    reader = database.readLog(reached, this);
  }

  /** Reads up to the log's end, and takes the events so far. */
  List<String> catchUp() throws Exception {
    LogOffset mark = database.markLog();
    Instant deadline = Instant.now().plusSeconds(60);
    while (mark.isAfter(reached)) {
      assertTrue(Instant.now().isBefore(deadline), events::toString);
      reader.poll(10);
    }
    List<String> taken = List.copyOf(events);
    events.clear();
    return taken;
  }

  private void note(String event, LogPosition position) {
    assertTrue(position.isAfter(last), event);
    last = position;
    events.add(event);
  }

  @Override
  public boolean follows(TableId table) {
    return !table.tableName().equals("elsewhere");
  }

  @Override
  public boolean needsWholeRows(TableId table) {
    return wholeRows;
  }

  @Override
  public void row(TableId table, TableSchema schema, LoggedRow row, RowDecoder decoder) {
    String values = row.operation().hasAfter() ? " " + Sources.newRow(schema, decoder) : "";
    note(
        row.operation() + " " + table.tableName() + values.replaceAll("(\\w)\\1{99,}", "$1..."),
        row.position());
  }

  @Override
  public void statement(TableId table, Operation operation, LogPosition position, long time) {
    note(operation + " " + table.tableName(), position);
  }

  @Override
  public void alter(TableId table, ColumnChanges columns, LogPosition position, long time) {
    note("ALTER " + table.tableName(), position);
  }

  @Override
  public void unlogged(TableId table, String reason, LogPosition position) {
    note("UNLOGGED " + table.tableName(), position);
  }

  @Override
  public void unloggedInAnyTable(String reason, LogPosition position) {
    note("UNLOGGED", position);
  }

  @Override
  public void catalogChanged() {}

  @Override
  public void boundary(LogOffset offset, LogOffset restart, long time) {
    reached = offset;
  }

  @Override
  public void close() {
    reader.close();
    database.close();
  }
}
