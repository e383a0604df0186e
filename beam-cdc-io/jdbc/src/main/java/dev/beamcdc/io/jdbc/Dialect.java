package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.ValueException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** All that differs between databases. An instance serves one {@link TargetConnection}. */
sealed interface Dialect permits PostgresDialect, MySqlDialect, SqliteDialect {
  String name();

  /** The timeout limits each wait, during the login and after it, unless the URL sets its own. */
  Connection connect(Endpoint endpoint, Duration timeout) throws SQLException;

  /** For a new connection. Empty if the database has no server. */
  Optional<ServerSession> newSession();

  /** Sets a new connection up. */
  void prepare(TargetConnection connection) throws SQLException;

  SqlError translate(SQLException error);

  /**
   * A name for use in SQL.
   *
   * @throws ValueException if the database would refuse or shorten it
   */
  String quote(String name);

  /** What two names have in common if the database may take them for one. */
  default String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** The table that holds this one's rows: its schema, if it has one here, and its name. */
  default List<String> placeOf(TableId table) {
    return List.of(table.tableName());
  }

  default String quote(List<String> place) {
    return place.stream().map(this::quote).collect(joining("."));
  }

  /** A table's columns, or none if it does not exist. */
  List<TargetColumn> describe(TargetConnection connection, List<String> place) throws SQLException;

  /** What a table has besides its columns and its primary key. */
  TableConstraints constraints(
      TargetConnection connection,
      List<String> place,
      LedgerTable table,
      SinkSettings.ExistingTables existing)
      throws SQLException;

  /** The columns that an INSERT must give a value. */
  List<String> requiredColumns(TargetConnection connection, List<String> place) throws SQLException;

  /** The statement that lets a column be NULL, and changes nothing else of it. */
  String allowNulls(TargetConnection connection, List<String> place, String column)
      throws SQLException;

  /** An expression for a column's value, as text or bytes that an INSERT turns into it again. */
  String savedValue(TargetColumn column);

  /** The start of a statement that inserts into these quoted columns, whatever their defaults. */
  default String insertInto(String table, String columns) {
    return "INSERT INTO " + table + " (" + columns + ") ";
  }

  /** The place of each table or view that the sink could write to. */
  List<List<String>> tables(TargetConnection connection) throws SQLException;

  /** A column whose type is spelled as {@link #sqlType} spells it. */
  TargetColumn column(String name, String sqlType, boolean isKey);

  void createTable(TargetConnection connection, List<String> place, String definitions)
      throws SQLException;

  /**
   * The column type that holds a type's values.
   *
   * @param keyColumns the width of the key if the column is part of it, else 0
   */
  String sqlType(DataType type, int keyColumns);

  NativeTypes nativeTypes(TargetConnection connection);

  /** The type of the ledger's digests. */
  String digestType();

  /** Gives a column the wider type, and converts its values. */
  void retype(
      TargetConnection connection, String table, TargetColumn column, DataType from, String sqlType)
      throws SQLException;

  /**
   * Refuses what this database cannot hold in any column.
   *
   * @throws ValueException with the reason
   */
  void check(Object value, DataType type, TargetColumn column);

  /** The most bytes of values that a row may have. */
  long rowLimit();

  /** A value as the driver is to get it. */
  Object parameter(Object value, DataType type, TargetColumn column);

  /** A {@link #parameter} as a column's default. */
  String literal(Object parameter);

  /** A condition with one parameter, under which text is equal only if every byte is. */
  String sameText(String column);

  /** Waits until nobody changes the table's structure, and keeps it so for the transaction. */
  void lockRows(TargetConnection connection, long table) throws SQLException;

  /** Takes the table for this connection alone, until {@link #unlockTable} and the commit. */
  void lockTable(TargetConnection connection, long table) throws SQLException;

  default void unlockTable(TargetConnection connection, long table) throws SQLException {}

  /** Whether DDL is part of a transaction, and does not end it. */
  default boolean hasTransactionalDdl() {
    return true;
  }

  default EntryStatements entryStatements(TargetConnection connection) {
    return new EntryStatements.Batches(connection);
  }

  boolean hasIndex(TargetConnection connection, String table, String index) throws SQLException;

  default boolean hasPartialIndexes() {
    return true;
  }

  /** The statement that makes these quoted columns a table's key. */
  default String addPrimaryKey(List<String> place, String columns) {
    return "ALTER TABLE " + quote(place) + " ADD PRIMARY KEY (" + columns + ")";
  }

  /**
   * Drops a table's primary key, if it has one, and lets its columns be NULL.
   *
   * @param types the key's columns, each with the type that it is to have
   */
  void dropPrimaryKey(
      TargetConnection connection, List<String> place, Map<TargetColumn, String> types)
      throws SQLException;

  /** Whether {@link #retype} works on a column of the primary key. */
  default boolean retypesKeys() {
    return true;
  }

  /**
   * An expression whose text is the same for rows that are equal in these columns, and only then.
   */
  String rowDigest(List<TargetColumn> columns);

  /** A type that holds a {@link #rowDigest}, and can be a key. */
  default String rowDigestType() {
    return "text";
  }

  /** A statement that can drop no other table, and does not commit. */
  String dropTemporaryTable(String name);

  /** A condition with one parameter, under which a column of any type has exactly that value. */
  default String sameValue(TargetColumn column) {
    String name = quote(column.name());
    return column.holdsText() ? sameText(name) : name + " = ?";
  }

  /** The statement that deletes at most so many of the rows that meet a condition. */
  String deleteSome(String table, String condition, long limit);

  /** What makes a SELECT lock its rows. */
  default String forUpdate() {
    return " FOR UPDATE";
  }

  /** Forgets prepared statements, whose parameters may have the types of an older table. */
  default void forgetStatements(TargetConnection connection) throws SQLException {}

  /** Whether an UPDATE's later assignments see the values that its earlier ones have set. */
  default boolean assignsInTurn() {
    return false;
  }
}
