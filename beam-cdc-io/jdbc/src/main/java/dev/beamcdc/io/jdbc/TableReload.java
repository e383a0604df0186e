package dev.beamcdc.io.jdbc;

import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.Migration;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.RowWrite;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes way in a table for a load that replaces its key, or the values of some columns. */
final class TableReload {
  private final TargetConnection connection;
  private final Dialect dialect;
  private final List<String> place;
  private final Ledger ledger;
  private final ColumnTypes types;

  TableReload(TargetConnection connection, List<String> place, Ledger ledger, ColumnTypes types) {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.place = place;
    this.ledger = ledger;
    this.types = types;
  }

  /**
   * Empties a column for a type that need not hold its values. A type that the user chose stays.
   *
   * @param typed the layout with the key that the table has now
   */
  void replace(TargetColumn column, DataType from, TableSchema typed, TableSchema layout, int i)
      throws SQLException {
    Field field = typed.columns().get(i);
    String type = types.plain(field.type(), typed, field.name());
    if (!column.sqlType().equals(types.plain(from, typed, field.name()))
        || column.sqlType().equals(type)) {
      return;
    }
    String table = dialect.quote(place);
    types.allowNulls(column);
    if (column.isWritable()) {
      connection.execute("UPDATE " + table + " SET " + dialect.quote(column.name()) + " = NULL");
    }
    String kept = types.nativeDefinition(layout, i).orElse(type);
    if (kept.equals(type)
        || connection
            .tryToAlter(() -> dialect.retype(connection, table, column, DataType.NULL, kept))
            .isPresent()) {
      dialect.retype(connection, table, column, DataType.NULL, type);
    }
  }

  /** Gives the replaced columns back to the rows that no load is going to bring again. */
  void rewrite(LedgerTable after, BitSet replaced, TargetTable target) throws SQLException {
    ledger.scan(
        after,
        page ->
            target
                .writer()
                .write(
                    page.values().stream().flatMap(it -> it.rewrite(replaced).stream()).toList()));
  }

  void deleteRowsOf(LedgerTable before) throws SQLException {
    TargetTable target = TargetTable.of(connection, place, before);
    ledger.scan(
        before,
        page ->
            target
                .writer()
                .write(
                    page.values().stream()
                        .flatMap(entry -> entry.rewrites().stream())
                        .map(row -> new RowWrite.Delete(row.values()))
                        .toList()));
  }

  boolean retypesKey(TableSchema layout, Migration migration, List<TargetColumn> oldColumns) {
    return Arrays.stream(layout.primaryKeyIndexes())
        .filter(i -> migration.origin(i) >= 0 && migration.widens(i))
        .anyMatch(
            i ->
                !oldColumns
                    .get(migration.origin(i))
                    .sqlType()
                    .equals(dialect.sqlType(layout.columns().get(i).type(), 1)));
  }

  /** Makes the old key's columns like any others. A primary key on other columns is the user's. */
  void dropPrimaryKey(List<TargetColumn> actual, TableSchema old) throws SQLException {
    Map<TargetColumn, String> plainTypes = new LinkedHashMap<>();
    for (int i : old.primaryKeyIndexes()) {
      Field field = old.columns().get(i);
      TargetColumn column = TargetTable.find(actual, field.name(), old.columnNames()).orElseThrow();
      boolean isOwnType = column.sqlType().equals(types.plain(field.type(), old, field.name()));
      plainTypes.put(column, isOwnType ? dialect.sqlType(field.type(), 0) : column.sqlType());
    }
    if (actual.stream().filter(TargetColumn::isKey).allMatch(plainTypes::containsKey)) {
      dialect.dropPrimaryKey(connection, place, plainTypes);
    }
  }
}
