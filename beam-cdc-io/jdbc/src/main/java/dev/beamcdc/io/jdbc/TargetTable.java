package dev.beamcdc.io.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.Migration;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.RowWrite;
import dev.beamcdc.change.merge.KeyHistory;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueSize;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The user's table, with one column for each of a layout's, and the statements that write it. */
final class TargetTable {
  private static final Logger LOG = LoggerFactory.getLogger(TargetTable.class);
  private static final int BYTES_PER_CHARACTER = 3;

  /**
   * How to write.
   *
   * @param expectsRows whether a key that is new to the ledger is likely to have a row
   */
  record Manner(boolean inBulk, boolean expectsRows) {
    static final Manner ROW_BY_ROW = new Manner(false, false);
  }

  private final TargetConnection connection;
  private final Dialect dialect;
  private final String name;
  private final List<Field> fields;
  private final List<TargetColumn> columns = new ArrayList<>();
  private final int[] key;

  /** Also those that the layout lacks. */
  private final List<TargetColumn> actual;

  private final Set<String> warnedOf = new HashSet<>();

  /** Whether a key that is new to the ledger may have a row, which an INSERT would not find out. */
  private boolean updatesFirst;

  private final boolean enforcesKey;
  private @Nullable PostgresBulk bulk;
  private long missingValues;

  /** The names are those that the layout's columns have in the database. */
  TargetTable(
      TargetConnection connection, List<String> place, TableSchema layout, List<String> names)
      throws SQLException {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.name = dialect.quote(place);
    this.fields = layout.columns();
    this.key = layout.primaryKeyIndexes();
    this.actual = dialect.describe(connection, place);
    for (int i = 0; i < names.size(); i++) {
      String wanted = names.get(i);
      TargetColumn found =
          find(actual, wanted, names).orElseThrow(() -> new TransactionException(SqlError.ALTERED));
      boolean inKey = Ints.contains(key, i);
      columns.add(found.withKey(inKey));
      updatesFirst |= inKey && !found.isKey();
    }
    updatesFirst |=
        key.length > 0 && actual.stream().filter(TargetColumn::isKey).count() > key.length;
    this.enforcesKey = !updatesFirst;
  }

  /** A table whose columns are as the ledger's state says. */
  static TargetTable of(TargetConnection connection, List<String> place, LedgerTable state)
      throws SQLException {
    TableSchema layout = state.layout().schema();
    return new TargetTable(connection, place, layout, layout.columnNames());
  }

  /** The column of this name, else one that differs in case alone and that no other name wants. */
  static Optional<TargetColumn> find(List<TargetColumn> actual, String name, List<String> all) {
    return actual.stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .or(
            () ->
                actual.stream()
                    .filter(it -> it.name().equalsIgnoreCase(name) && !all.contains(it.name()))
                    .findFirst());
  }

  List<TargetColumn> columns() {
    return columns;
  }

  DataType type(int column) {
    return fields.get(column).type();
  }

  int[] writableColumns() {
    return IntStream.range(0, columns.size()).filter(i -> columns.get(i).isWritable()).toArray();
  }

  /** Only for a table that {@link TableConstraints#takesBulk takes that}. */
  PostgresBulk inBulk() throws SQLException {
    if (bulk == null) {
      bulk = new PostgresBulk(connection, name, columns);
    }
    return bulk;
  }

  /** Whether its primary key refuses a second row of one of the layout's keys. */
  boolean enforcesKey() {
    return enforcesKey;
  }

  /** Whether it has shown that it holds rows which the ledger does not know. */
  boolean hasUnknownRows() {
    return updatesFirst;
  }

  /** Expects rows that the ledger does not know from now on. False if it already did. */
  boolean startUpdatingFirst() {
    boolean starts = !updatesFirst && key.length > 0;
    updatesFirst |= starts;
    return starts;
  }

  /** Throws a {@link ValueException} unless the table would hold these values as they are. */
  void check(List<@Nullable Object> values) {
    long size = 0;
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value != null) {
        check(value, i);
        size += ValueSize.of(value);
      }
    }
    if (size * BYTES_PER_CHARACTER > dialect.rowLimit() && bytesOf(values) > dialect.rowLimit()) {
      throw new ValueException(
          "the row is over the database's limit of " + dialect.rowLimit() + " bytes");
    }
  }

  void check(Object value, int column) {
    try {
      if (value instanceof String text) {
        checkEncodable(text);
      }
      dialect.check(value, fields.get(column).type(), columns.get(column));
    } catch (ValueException e) {
      throw new ValueException("column '" + fields.get(column).name() + "': " + e.getMessage());
    }
  }

  /** Drivers write a question mark for half of a surrogate pair. */
  private static void checkEncodable(String text) {
    try {
      var unused = Utf8.encodedLength(text);
    } catch (IllegalArgumentException e) {
      throw new ValueException("the text is not valid Unicode");
    }
  }

  private long bytesOf(List<@Nullable Object> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> parameter(values.get(i), i))
        .mapToLong(it -> it instanceof String text ? text.getBytes(UTF_8).length : ValueSize.of(it))
        .sum();
  }

  long countRows() throws SQLException {
    return connection.query("SELECT COUNT(*) FROM " + name, row -> row.getLong(1)).get(0);
  }

  void deleteAll() throws SQLException {
    connection.execute("DELETE FROM " + name);
  }

  /** As {@link #writeIgnoringMissingRows}, but it is a bad event if a row without a key is gone. */
  void write(List<? extends RowWrite> writes) throws SQLException {
    write(writes, Manner.ROW_BY_ROW);
  }

  void write(List<? extends RowWrite> writes, Manner manner) throws SQLException {
    if (!writeIgnoringMissingRows(writes, manner)) {
      throw new TransactionException(
          new SqlError(ErrorCode.INVALID_CHANGE, KeyHistory.NO_EQUAL_ROW));
    }
  }

  /**
   * Writes what each key needs. There is no upsert: MySQL's would overwrite a row that merely
   * shares a unique value, and any would overwrite one whose key a collation equates.
   *
   * @return whether it found each row without a key that it was to delete
   */
  boolean writeIgnoringMissingRows(List<? extends RowWrite> writes) throws SQLException {
    return writeIgnoringMissingRows(writes, Manner.ROW_BY_ROW);
  }

  boolean writeIgnoringMissingRows(List<? extends RowWrite> writes, Manner manner)
      throws SQLException {
    boolean expectsRows = updatesFirst || (manner.expectsRows() && key.length > 0);
    List<@Nullable Object[]> deletes = new ArrayList<>();
    Map<BitSet, List<RowWrite.Upsert>> updates = new LinkedHashMap<>();
    List<RowWrite.Upsert> inserts = new ArrayList<>();
    List<RowWrite.DeleteEqual> equalRows = new ArrayList<>();
    for (RowWrite write : writes) {
      if (write instanceof RowWrite.Delete delete) {
        deletes.add(parameters(delete.values(), key));
      } else if (write instanceof RowWrite.DeleteEqual equal) {
        equalRows.add(equal);
      } else if (write instanceof RowWrite.Upsert upsert && (upsert.existed() || expectsRows)) {
        updates.computeIfAbsent(upsert.columns(), unused -> new ArrayList<>()).add(upsert);
      } else {
        inserts.add((RowWrite.Upsert) write);
      }
    }
    if (goesInBulk(manner, deletes)) {
      inBulk().delete(key, deletes);
    } else {
      connection.batch("DELETE FROM " + name + whereKey(), withTextKeysTwice(0, deletes));
    }
    for (Map.Entry<BitSet, List<RowWrite.Upsert>> alike : updates.entrySet()) {
      inserts.addAll(update(alike.getKey(), alike.getValue(), manner));
    }
    insert(inserts, manner);
    boolean foundAll = true;
    for (RowWrite.DeleteEqual equal : equalRows) {
      foundAll &= delete(equal) >= equal.required();
    }
    return foundAll;
  }

  private static boolean goesInBulk(Manner manner, List<@Nullable Object[]> rows) {
    return manner.inBulk() && !rows.isEmpty() && PostgresBulk.takes(rows);
  }

  private int delete(RowWrite.DeleteEqual equal) throws SQLException {
    StringJoiner condition = new StringJoiner(" AND ");
    List<@Nullable Object> parameters = new ArrayList<>();
    for (int i : equal.columns()) {
      Object value = parameter(equal.values().get(i), i);
      condition.add(value == null ? quote(i) + " IS NULL" : dialect.sameValue(columns.get(i)));
      if (value != null) {
        parameters.add(value);
      }
    }
    long limit = equal.known();
    if (equal.unknown() > 0) {
      String count = "SELECT COUNT(*) FROM " + name + " WHERE " + condition;
      long found = connection.query(count, row -> row.getLong(1), parameters.toArray()).get(0);
      limit = Math.max(limit, Math.min(limit + equal.unknown(), found - equal.remaining()));
    }
    return limit == 0
        ? 0
        : connection.update(
            dialect.deleteSome(name, condition.toString(), limit), parameters.toArray());
  }

  /** Gives the writes that found no row. */
  private List<RowWrite.Upsert> update(BitSet changed, List<RowWrite.Upsert> writes, Manner manner)
      throws SQLException {
    int[] others =
        changed.stream()
            .filter(i -> !columns.get(i).isKey() && columns.get(i).isWritable())
            .toArray();
    // A row with another identity is not met, so it conflicts with its insert, and is replaced.
    int[] identities = Arrays.stream(others).filter(this::isIdentity).toArray();
    int[] set = Arrays.stream(others).filter(i -> !isIdentity(i)).toArray();
    int[] all = Ints.concat(set, key, identities);
    List<@Nullable Object[]> rows = new ArrayList<>(writes.size());
    for (RowWrite.Upsert write : writes) {
      rows.add(parameters(write.values(), all));
    }
    int[] counts =
        set.length > 0 && goesInBulk(manner, rows)
            ? inBulk().update(set, Ints.concat(key, identities), rows)
            : updateEach(set, identities, withTextKeysTwice(set.length, rows));
    List<RowWrite.Upsert> unmet = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] == 0) {
        unmet.add(writes.get(i));
      } else {
        writes.get(i).missing().stream().filter(changed::get).forEach(this::reportMissing);
      }
    }
    return unmet;
  }

  private int[] updateEach(int[] set, int[] identities, List<@Nullable Object[]> rows)
      throws SQLException {
    String where =
        whereKey()
            + Arrays.stream(identities)
                .mapToObj(i -> " AND " + quote(i) + " = ?")
                .collect(joining());
    String assignments = Arrays.stream(set).mapToObj(i -> quote(i) + " = ?").collect(joining(", "));
    return set.length == 0
        ? count(where, rows)
        : connection.batch(
            "UPDATE " + name + " SET " + assignments + keepingTimestamps(set) + where, rows);
  }

  private boolean isIdentity(int column) {
    return columns.get(column).generation() == TargetColumn.Generation.IDENTITY;
  }

  /** How many rows meet a condition, for each set of its parameters. */
  private int[] count(String where, List<@Nullable Object[]> parameterSets) throws SQLException {
    // One batch is quicker than many queries, but it needs a column that can be set to itself.
    Optional<String> any =
        actual.stream()
            .filter(it -> it.generation() == TargetColumn.Generation.NONE)
            .map(it -> dialect.quote(it.name()))
            .findFirst();
    if (any.isPresent()) {
      return connection.batch(
          "UPDATE " + name + " SET " + any.get() + " = " + any.get() + keepingTimestamps() + where,
          parameterSets);
    }
    int[] counts = new int[parameterSets.size()];
    for (int i = 0; i < counts.length; i++) {
      counts[i] =
          connection.query("SELECT 1 FROM " + name + where, row -> 1, parameterSets.get(i)).size();
    }
    return counts;
  }

  /** The assignments that keep the database from stamping a copied column which is not set. */
  private String keepingTimestamps(int... set) {
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                columns.get(i).generation() == TargetColumn.Generation.ON_UPDATE
                    && !Ints.contains(set, i))
        .mapToObj(i -> ", " + quote(i) + " = " + quote(i))
        .collect(joining());
  }

  void insert(List<RowWrite.Upsert> writes) throws SQLException {
    insert(writes, Manner.ROW_BY_ROW);
  }

  private void insert(List<RowWrite.Upsert> writes, Manner manner) throws SQLException {
    int[] all = writableColumns();
    List<@Nullable Object[]> rows = new ArrayList<>(writes.size());
    for (RowWrite.Upsert write : writes) {
      rows.add(parameters(write.values(), all));
    }
    if (goesInBulk(manner, rows)) {
      inBulk().copy(rows);
    } else {
      connection.batch(
          insertInto(Arrays.stream(all).mapToObj(i -> columns.get(i).name()).toList()), rows);
    }
    for (RowWrite.Upsert write : writes) {
      if (!write.missing().isEmpty()) {
        write.missing().stream().forEach(this::reportMissing);
      }
    }
  }

  private String insertInto(Collection<String> names) {
    return dialect.insertInto(name, names.stream().map(dialect::quote).collect(joining(", ")))
        + "VALUES ("
        + String.join(", ", Collections.nCopies(names.size(), "?"))
        + ")";
  }

  /** The names of the table's columns that a row keeps: these of the layout, and the user's own. */
  List<String> keptColumns(BitSet ofLayout) {
    List<String> copied = columns.stream().map(TargetColumn::name).toList();
    return actual.stream()
        .filter(TargetColumn::isWritable)
        .map(TargetColumn::name)
        .filter(column -> !copied.contains(column) || ofLayout.get(copied.indexOf(column)))
        .toList();
  }

  /**
   * Deletes the row that has the key among these values.
   *
   * @return what it had in the named columns, for {@link #putBack}; empty if there was no such row
   */
  Optional<Map<String, @Nullable Object>> takeOut(List<@Nullable Object> values, List<String> saved)
      throws SQLException {
    List<TargetColumn> read = actual.stream().filter(it -> saved.contains(it.name())).toList();
    @Nullable Object[] keyValues = withKey(new ArrayList<>(), values);
    String list = read.stream().map(it -> dialect.savedValue(it) + ", ").collect(joining());
    List<Map<String, @Nullable Object>> rows =
        connection.query(
            "SELECT " + list + "1 FROM " + name + whereKey() + dialect.forUpdate(),
            row -> savedValues(row, read),
            keyValues);
    if (!rows.isEmpty()) {
      connection.update("DELETE FROM " + name + whereKey(), keyValues);
    }
    return rows.stream().findFirst();
  }

  private static Map<String, @Nullable Object> savedValues(ResultSet row, List<TargetColumn> read)
      throws SQLException {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < read.size(); i++) {
      Object value = row.getObject(i + 1);
      boolean isBytes = value instanceof byte[] || value instanceof Blob;
      values.put(read.get(i).name(), isBytes ? row.getBytes(i + 1) : Objects.toString(value, null));
    }
    return values;
  }

  /** Inserts a row, with the saved values in place of its own. */
  void putBack(List<@Nullable Object> values, Map<String, @Nullable Object> saved)
      throws SQLException {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).isWritable()) {
        row.put(columns.get(i).name(), parameter(values.get(i), i));
      }
    }
    row.putAll(saved);
    connection.update(insertInto(row.keySet()), row.values().toArray());
  }

  /** Repairs these rows. The names are those that the old layout's columns have in the database. */
  void repair(Migration.Repair repair, List<String> oldNames, List<RowWrite.Upsert> rows)
      throws SQLException {
    StringJoiner assignments = new StringJoiner(", ");
    List<@Nullable Object> constants = new ArrayList<>();
    boolean readsFirst = dialect.assignsInTurn() && !repair.copies().isEmpty();
    StringJoiner before = new StringJoiner(", ", ", (SELECT ", " FROM " + name + whereKey());
    repair
        .copies()
        .forEach(
            (to, from) -> {
              if (!columns.get(to).isWritable()) {
                return;
              }
              String old = dialect.quote(oldNames.get(from));
              before.add(old + " AS beam_cdc_" + to);
              assignments.add(quote(to) + " = " + (readsFirst ? "beam_cdc_" + to : old));
            });
    repair
        .constants()
        .forEach(
            (to, value) -> {
              if (columns.get(to).isWritable()) {
                assignments.add(quote(to) + " = ?");
                constants.add(parameter(value, to));
              }
            });
    if (assignments.length() == 0) {
      return;
    }
    int[] set = Ints.toArray(Sets.union(repair.copies().keySet(), repair.constants().keySet()));
    List<@Nullable Object[]> keys = new ArrayList<>();
    for (RowWrite.Upsert row : rows) {
      List<@Nullable Object> parameters = new ArrayList<>();
      if (readsFirst) {
        Collections.addAll(parameters, withKey(new ArrayList<>(), row.values()));
      }
      parameters.addAll(constants);
      keys.add(withKey(parameters, row.values()));
    }
    // The limit makes the server copy the old values before it changes any.
    String tables = readsFirst ? name + before + " LIMIT 1) AS beam_cdc_before" : name;
    connection.batch(
        "UPDATE " + tables + " SET " + assignments + keepingTimestamps(set) + whereKey(), keys);
  }

  /** How many values it has left NULL for lack of them, since the last call. */
  long takeMissingValues() {
    long count = missingValues;
    missingValues = 0;
    return count;
  }

  private void reportMissing(int column) {
    missingValues++;
    if (warnedOf.add(fields.get(column).name())) {
      LOG.warn(
          "table {}: some changes lack the value of column '{}', which is NULL until an earlier"
              + " change brings it; REPLICA IDENTITY FULL makes PostgreSQL always send it",
          name,
          fields.get(column).name());
    }
  }

  /**
   * The plain comparison finds the row by its index, and the exact one rules out its lookalikes.
   */
  private String whereKey() {
    return Arrays.stream(key)
        .mapToObj(
            i ->
                quote(i)
                    + " = ?"
                    + (columns.get(i).holdsText() ? " AND " + dialect.sameText(quote(i)) : ""))
        .collect(joining(" AND ", " WHERE ", ""));
  }

  private @Nullable Object[] withKey(List<@Nullable Object> start, List<@Nullable Object> values) {
    for (int i : key) {
      start.addAll(
          Collections.nCopies(columns.get(i).holdsText() ? 2 : 1, parameter(values.get(i), i)));
    }
    return start.toArray();
  }

  /** The rows, whose key starts at this place, as {@link #whereKey} takes them. */
  private List<@Nullable Object[]> withTextKeysTwice(int start, List<@Nullable Object[]> rows) {
    return Lists.transform(
        rows,
        row -> {
          List<@Nullable Object> all = new ArrayList<>(Arrays.asList(row));
          for (int i = key.length - 1; i >= 0; i--) {
            if (columns.get(key[i]).holdsText()) {
              all.add(start + i, row[start + i]);
            }
          }
          return all.toArray();
        });
  }

  @Nullable Object[] parameters(List<@Nullable Object> values, int[] chosen) {
    @Nullable Object[] parameters = new Object[chosen.length];
    for (int i = 0; i < chosen.length; i++) {
      parameters[i] = parameter(values.get(chosen[i]), chosen[i]);
    }
    return parameters;
  }

  private @Nullable Object parameter(@Nullable Object value, int column) {
    return value == null
        ? null
        : dialect.parameter(value, fields.get(column).type(), columns.get(column));
  }

  private String quote(int column) {
    return dialect.quote(columns.get(column).name());
  }
}
