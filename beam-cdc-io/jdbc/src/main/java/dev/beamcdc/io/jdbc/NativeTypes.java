package dev.beamcdc.io.jdbc;

import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableSchema;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Gives a column the type that it has in a source of this database's kind. */
interface NativeTypes {
  /** For a database that is no source. */
  NativeTypes NONE = new NativeTypes() {};

  /**
   * A column's type.
   *
   * @param sqlType as the catalog spells it
   * @param collation empty for the table's own
   */
  record Type(String sqlType, String collation) {
    static Type of(String sqlType) {
      return new Type(sqlType, "");
    }

    String definition() {
      return collation.isEmpty() ? sqlType : sqlType + " COLLATE " + collation;
    }
  }

  /**
   * A column of a layout.
   *
   * @param types those that it has had, oldest first
   * @param keyColumns the width of the key if the column is part of it, else 0
   * @param findsRows whether rows are found by it, as by every column of a table without a key
   */
  record Column(List<NativeType> types, int keyColumns, boolean findsRows) {
    static Column of(TableSchema layout, int index) {
      boolean inKey = layout.primaryKey().contains(layout.columns().get(index).name());
      return new Column(
          NativeType.of(layout, index),
          inKey ? layout.primaryKey().size() : 0,
          inKey || layout.primaryKey().isEmpty());
    }

    NativeType newest() {
      return types.get(types.size() - 1);
    }

    boolean isFrom(String vendor) {
      return types.stream()
          .allMatch(type -> type.vendor().equals(vendor) && !type.name().isEmpty());
    }
  }

  /** The type that holds the values of all of a column's types, if the database has one. */
  default Optional<Type> find(Column column) throws SQLException {
    return Optional.empty();
  }

  /** As {@link #find}, once it has created the type or given it the labels that it lacks. */
  default Optional<Type> provide(Column column) throws SQLException {
    return find(column);
  }

  /**
   * Gives a column a type that holds its values, and keeps its default and its constraints.
   *
   * @return false if the database refuses that
   */
  default boolean widen(String table, TargetColumn column, Type from, Type to) throws SQLException {
    return false;
  }

  /**
   * Lets a column take a label that it has refused, if its source's type allows that label.
   *
   * @return whether it changed anything
   */
  default boolean admit(String table, TargetColumn column, NativeType type, String value)
      throws SQLException {
    return false;
  }
}
