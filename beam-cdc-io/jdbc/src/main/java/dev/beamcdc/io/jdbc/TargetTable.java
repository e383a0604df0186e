package dev.beamcdc.io.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Utf8;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.Migration;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.RowWrite;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The user's table, with one column for each of a layout's, and what its values must be. */
final class TargetTable {
  private static final int BYTES_PER_CHARACTER = 3;

  private final TargetConnection connection;
  private final Dialect dialect;
  private final List<String> place;
  private final String name;
  private final List<Field> fields;
  private final List<TargetColumn> columns = new ArrayList<>();
  private final int[] key;

  /** Also those that the layout lacks. */
  private final List<TargetColumn> actual;

  private final boolean enforcesKey;
  private @Nullable RowWriter writer;

  /** The names are those that the layout's columns have in the database. */
  TargetTable(
      TargetConnection connection, List<String> place, TableSchema layout, List<String> names)
      throws SQLException {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.place = place;
    this.name = dialect.quote(place);
    this.fields = layout.columns();
    this.key = layout.primaryKeyIndexes();
    this.actual = dialect.describe(connection, place);
    boolean lacksKey = false;
    for (int i = 0; i < names.size(); i++) {
      String wanted = names.get(i);
      TargetColumn found =
          find(actual, wanted, names).orElseThrow(() -> new TransactionException(SqlError.ALTERED));
      boolean inKey = Ints.contains(key, i);
      columns.add(found.withKey(inKey));
      lacksKey |= inKey && !found.isKey();
    }
    this.enforcesKey =
        !lacksKey
            && (key.length == 0
                || actual.stream().filter(TargetColumn::isKey).count() == key.length);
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

  /** Whether someone has changed the table's columns or its primary key since they were read. */
  boolean wasAltered() throws SQLException {
    return !dialect.describe(connection, place).equals(actual);
  }

  RowWriter writer() {
    if (writer == null) {
      writer = new RowWriter(connection, name, this);
    }
    return writer;
  }

  int[] key() {
    return key;
  }

  /** A quoted column that an UPDATE can set to itself, also one that the layout lacks. */
  Optional<String> settableColumn() {
    return actual.stream()
        .filter(it -> it.generation() == TargetColumn.Generation.NONE)
        .map(it -> dialect.quote(it.name()))
        .findFirst();
  }

  String nameInLayout(int column) {
    return fields.get(column).name();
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

  /** Whether its primary key refuses a second row of one of the layout's keys. */
  boolean enforcesKey() {
    return enforcesKey;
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

  /** The assignments that keep the database from stamping a copied column which is not set. */
  String keepingTimestamps(int... set) {
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                columns.get(i).generation() == TargetColumn.Generation.ON_UPDATE
                    && !Ints.contains(set, i))
        .mapToObj(i -> ", " + quote(i) + " = " + quote(i))
        .collect(joining());
  }

  String insertInto(Collection<String> names) {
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

  /**
   * The plain comparison finds the row by its index, and the exact one rules out its lookalikes.
   */
  String whereKey() {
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

  @Nullable Object[] parameters(List<@Nullable Object> values, int[] chosen) {
    @Nullable Object[] parameters = new Object[chosen.length];
    for (int i = 0; i < chosen.length; i++) {
      parameters[i] = parameter(values.get(chosen[i]), chosen[i]);
    }
    return parameters;
  }

  @Nullable Object parameter(@Nullable Object value, int column) {
    return value == null
        ? null
        : dialect.parameter(value, fields.get(column).type(), columns.get(column));
  }

  String quote(int column) {
    return dialect.quote(columns.get(column).name());
  }
}
