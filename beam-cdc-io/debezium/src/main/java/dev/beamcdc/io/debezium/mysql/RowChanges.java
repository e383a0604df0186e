package dev.beamcdc.io.debezium.mysql;

import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.RowDecoder;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** Reports the rows of row events, and the tables that they change without saying so. */
final class RowChanges {
  private static final String PARTIAL = "rows were logged while binlog_row_image was not FULL";

  private final Reports reports;
  private final MappedTables tables;
  private final Cascades cascades;

  RowChanges(Reports reports, MappedTables tables, Cascades cascades) {
    this.reports = reports;
    this.tables = tables;
    this.cascades = cascades;
  }

  void report(RowsEvent event) throws SQLException {
    MappedTables.Mapped mapped = tables.get(event.tableNumber());
    if (!mapped.isSequence() && reports.wants(mapped.id)) {
      try {
        reportRows(event, mapped);
      } catch (UndecodableException e) {
        reports.unlogged(mapped.id, e.reason());
      }
    }
    if (event.checksForeignKeys() && event.operation() == Operation.DELETE) {
      cascades.afterDelete(mapped.id);
    } else if (event.checksForeignKeys() && event.operation() == Operation.UPDATE) {
      cascades.afterUpdate(
          mapped.id,
          column -> mayChange(event, mapped, map -> List.of(map.indexOf(column))),
          () -> mayChange(event, mapped, TableMap::key));
    }
  }

  private void reportRows(RowsEvent event, MappedTables.Mapped mapped) throws SQLException {
    TableId id = mapped.id;
    LoggedTable table = mapped.table();
    RowsEvent.Rows rows = event.rows(mapped.map());
    RowDecoder oldRow = cells -> table.decodeOld(rows.before, cells);
    RowDecoder newRow = cells -> table.decodeNew(rows.after, cells);
    RowDecoder bothRows = cells -> table.decodeBoth(rows.before, rows.after, cells);
    reports.writes(id);
    while (rows.next()) {
      boolean removes = event.operation() != Operation.INSERT && !table.isHistory(rows.before);
      boolean adds = event.operation() != Operation.DELETE && !table.isHistory(rows.after);
      boolean updates = removes && adds && !table.changesKey(rows.before, rows.after);
      if ((removes && !table.identifies(rows.before))
          || (adds && !suffices(id, table, rows.after, updates))) {
        reports.unlogged(id, PARTIAL);
        reports.skipRow();
      } else if (updates) {
        boolean hasBefore = table.isWhole(rows.before);
        RowDecoder decoder = hasBefore ? bothRows : newRow;
        reports.row(id, table.schema(), Operation.UPDATE, hasBefore, rows.bytes(), decoder);
      } else {
        if (removes) {
          reports.row(id, table.schema(), Operation.DELETE, true, rows.bytes(), oldRow);
        }
        if (adds) {
          reports.row(id, table.schema(), Operation.INSERT, false, rows.bytes(), newRow);
        }
      }
    }
  }

  /** Only an update in place can do without the values that it left alone. */
  private boolean suffices(TableId id, LoggedTable table, RowImage after, boolean updates) {
    return table.isWhole(after)
        || (updates && table.hasGeneratedColumns(after) && !reports.needsWholeRows(id));
  }

  /** Whether an update may have changed one of some columns in any of its rows. */
  private static boolean mayChange(
      RowsEvent event, MappedTables.Mapped mapped, Function<TableMap, List<Integer>> columns) {
    try {
      TableMap map = mapped.map();
      List<Integer> indexes = columns.apply(map);
      if (indexes.contains(-1) || map.columns().stream().anyMatch(it -> it.type.isOldTemporal())) {
        return true;
      }
      RowsEvent.Rows rows = event.rows(map);
      while (rows.next()) {
        if (!indexes.stream().allMatch(index -> rows.before.hasSame(index, rows.after))) {
          return true;
        }
      }
      return false;
    } catch (UndecodableException e) {
      return true;
    }
  }
}
