package dev.beamcdc.io.jdbc;

import com.google.common.primitives.Ints;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.MergedColumns;
import dev.beamcdc.change.evolution.Migration;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Chooses the types of a table's columns, and widens them. A column has its source's {@link
 * NativeTypes native type} if there is one, and else the plain type of its values. Any other is the
 * user's choice, and stays.
 */
final class ColumnTypes {
  private final TargetConnection connection;
  private final Dialect dialect;
  private final List<String> place;
  private final String table;
  private final NativeTypes natives;

  ColumnTypes(TargetConnection connection, List<String> place) {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.place = place;
    this.table = dialect.quote(place);
    this.natives = dialect.nativeTypes(connection);
  }

  String plain(DataType type, TableSchema layout, String column) {
    return dialect.sqlType(
        type, layout.primaryKey().contains(column) ? layout.primaryKey().size() : 0);
  }

  /** The native type for a new column, which it creates if need be. */
  Optional<String> nativeDefinition(TableSchema layout, int i) throws SQLException {
    return natives
        .provide(NativeTypes.Column.of(layout, i))
        // MySQL would otherwise make a TIMESTAMP NOT NULL.
        .map(
            type ->
                type.definition()
                    + (type.sqlType().matches("timestamp(\\(\\d\\))?") ? " NULL" : ""));
  }

  /**
   * Lets a column that has its native type follow its source.
   *
   * @param typed the new layout with the key that the table has now
   * @return the column, if it is left to be widened or replaced by its plain type
   */
  Optional<TargetColumn> follow(
      TargetColumn column,
      LedgerTable before,
      Migration migration,
      TableSchema typed,
      TableSchema layout,
      int i)
      throws SQLException {
    TableSchema old = before.layout().schema();
    NativeTypes.Column was = NativeTypes.Column.of(old, migration.origin(i));
    NativeTypes.Column now = NativeTypes.Column.of(layout, i);
    if (was.equals(now) && !migration.replaces(i) && !migration.widens(i)) {
      return Optional.empty();
    }
    NativeTypes.Type own =
        natives
            .find(was)
            .filter(type -> type.sqlType().equalsIgnoreCase(column.sqlType()))
            .orElse(null);
    // A rule says nothing about the types in a table that someone else has made.
    if (own == null || (before.isAdopted() && now.types().contains(NativeType.NONE))) {
      return Optional.of(column);
    }
    if (!migration.replaces(i) && now.types().containsAll(was.types())) {
      NativeTypes.Type wider = natives.provide(now).orElse(null);
      if (wider != null && (wider.equals(own) || natives.widen(table, column, own, wider))) {
        return Optional.empty();
      }
    }
    DataType from = old.columns().get(migration.origin(i)).type();
    var plain = NativeTypes.Type.of(plain(from, typed, layout.columns().get(i).name()));
    if (!plain.equals(own) && !natives.widen(table, column, own, plain)) {
      dialect.retype(connection, table, column, from, plain.sqlType());
    }
    return Optional.of(
        dialect
            .column(column.name(), plain.sqlType(), column.isKey())
            .with(column.generation(), column.isNotNull()));
  }

  /** Drops NOT NULL where the source has dropped that, or the column. */
  void followNulls(TargetColumn column, Field old, LedgerTable after, int i) throws SQLException {
    TableSchema layout = after.layout().schema();
    if (!column.isNotNull()
        || NativeType.of(layout, i).contains(NativeType.NONE)
        || layout.primaryKey().contains(layout.columns().get(i).name())) {
      return;
    }
    boolean isGone =
        after.sourceTables().stream()
            .noneMatch(source -> Ints.contains(after.layout().currentColumns(source), i));
    if (isGone || (!old.nullable() && layout.columns().get(i).nullable())) {
      allowNulls(column);
    }
  }

  void allowNulls(TargetColumn column) throws SQLException {
    if (column.isNotNull() && !column.isKey()) {
      connection.execute(dialect.allowNulls(connection, place, column.name()));
    }
  }

  /**
   * Lets the table take the labels of a change that it has refused. Returns whether it does now.
   */
  boolean admitLabels(LedgerTable state, ChangeBatch change) throws SQLException {
    MergedColumns merged = state.layout().columnsOf(change, 0);
    List<TargetColumn> columns = TargetTable.of(connection, place, state).columns();
    boolean admitted = false;
    for (int i = 0; merged != null && i < columns.size(); i++) {
      NativeType type =
          merged.source(i) < 0
              ? NativeType.NONE
              : NativeTypes.Column.of(change.schema(), merged.source(i)).newest();
      Image row = change.operation(0).hasAfter() ? change.after() : change.before();
      if (!type.labels().isEmpty() && merged.value(row, 0, i) instanceof String value) {
        admitted |= natives.admit(table, columns.get(i), type, value);
      }
    }
    return admitted;
  }

  /** A type that the user chose stays. Values that it cannot hold are then bad events. */
  void widen(TargetColumn column, DataType from, TableSchema layout, int i, Migration migration)
      throws SQLException {
    Field field = layout.columns().get(i);
    String wider = plain(field.type(), layout, field.name());
    if (!column.sqlType().equals(plain(from, layout, field.name()))
        || column.sqlType().equals(wider)) {
      return;
    }
    boolean exact = from.kind().isInteger() || from.kind() == Kind.DECIMAL;
    if (exact && field.type().kind().isFloatingPoint() && !migration.expectsLoad()) {
      checkFits(column, dialect.column(column.name(), wider, false));
    }
    boolean staysExact =
        exact && (field.type().kind().isInteger() || field.type().kind() == Kind.DECIMAL);
    // Such a column keeps its default, which may be a sequence's.
    if (!staysExact
        || !natives.widen(
            table, column, NativeTypes.Type.of(column.sqlType()), NativeTypes.Type.of(wider))) {
      dialect.retype(connection, table, column, from, wider);
    }
  }

  private void checkFits(TargetColumn column, TargetColumn wider) throws SQLException {
    String name = dialect.quote(column.name());
    try {
      connection.forEach(
          "SELECT " + name + " FROM " + table + " WHERE " + name + " IS NOT NULL",
          row -> {
            wider.check(new BigDecimal(row.getString(1)), DataType.UNCONSTRAINED_DECIMAL);
            return wider;
          });
    } catch (ValueException e) {
      throw new ValueException(
          "column '%s' holds numbers that would lose digits as %s; CAST it to DECIMAL"
              .formatted(column.name(), wider.sqlType()));
    }
  }
}
