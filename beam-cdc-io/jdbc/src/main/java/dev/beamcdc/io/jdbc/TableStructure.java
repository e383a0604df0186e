package dev.beamcdc.io.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.Migration;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.RowWrite;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates a table, or carries a {@link Migration} out on it. Columns are added and widened, then
 * rows are repaired. Renames and drops come last, as steps that the ledger can hold: a line each,
 * of a column's URL-encoded name and then its new one, if any.
 */
final class TableStructure {
  private static final Logger LOG = LoggerFactory.getLogger(TableStructure.class);
  private static final String SPARE_NAME = "beam_cdc_moving_";

  private final TargetConnection connection;
  private final Dialect dialect;
  private final List<String> place;
  private final String table;
  private final Ledger ledger;

  TableStructure(TargetConnection connection, List<String> place, Ledger ledger) {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.place = place;
    this.table = dialect.quote(place);
    this.ledger = ledger;
  }

  /**
   * Does all but the renames and drops, and gives those.
   *
   * @param checksRows whether any row may need a repair, whatever the migration expects
   */
  String change(LedgerTable before, LedgerTable after, boolean checksRows) throws SQLException {
    TableSchema layout = after.layout().schema();
    checkNames(layout.columnNames());
    List<TargetColumn> actual = dialect.describe(connection, place);
    if (layout.columns().isEmpty() || actual.isEmpty()) {
      create(layout);
      return "";
    }
    var migration = new Migration(before.layout(), after.layout());
    TableSchema old = before.layout().schema();
    List<TargetColumn> oldColumns =
        new TargetTable(connection, place, old, old.columnNames()).columns();
    List<String> oldNames = oldColumns.stream().map(TargetColumn::name).toList();
    BitSet replaced = migration.replacedColumns();
    boolean rewrites = !replaced.isEmpty() && !before.isKeyless() && migration.hasRowsOfLoad();
    boolean rekeys =
        migration.replacesKey()
            || (!dialect.retypesKeys() && retypesKey(layout, migration, oldColumns));
    if (rekeys) {
      if (rewrites && Arrays.stream(layout.primaryKeyIndexes()).anyMatch(replaced::get)) {
        deleteRowsOf(before);
      }
      dropPrimaryKey(actual, old);
      oldColumns =
          new TargetTable(connection, place, old.withPrimaryKey(List.of()), oldNames).columns();
    }

    // A column gets the type of a key's only along with the primary key.
    TableSchema typed = rekeys ? layout.withPrimaryKey(List.of()) : layout;
    List<String> names = new ArrayList<>();
    for (int i = 0; i < layout.columns().size(); i++) {
      int origin = migration.origin(i);
      if (replaced.get(i)) {
        replace(oldColumns.get(origin), old.columns().get(origin).type(), typed, i);
      } else if (origin >= 0 && migration.widens(i)) {
        widen(oldColumns.get(origin), old.columns().get(origin).type(), typed, i, migration);
      }
      names.add(origin >= 0 ? oldNames.get(origin) : add(actual, oldNames, typed, i, migration));
    }
    dialect.forgetStatements(connection);

    if (rewrites) {
      rewrite(after, replaced, new TargetTable(connection, place, layout, names));
    }
    if (rekeys) {
      addPrimaryKey(layout, new TargetTable(connection, place, layout, names));
    }
    boolean repairs = migration.needsRepairs() || (checksRows && !old.columns().isEmpty());
    if (before.isKeyless() && (repairs || !replaced.isEmpty())) {
      refill(before, after, migration, new TargetTable(connection, place, layout, names));
    } else if (repairs) {
      repair(after, migration, new TargetTable(connection, place, layout, names), oldNames);
    }

    List<String> dropped =
        IntStream.range(0, oldNames.size())
            .filter(migration::drops)
            .mapToObj(oldNames::get)
            .toList();
    return steps(dropped, names, layout.columnNames());
  }

  private void checkNames(List<String> names) {
    Map<String, String> seen = new HashMap<>();
    for (String name : names) {
      String other = seen.put(dialect.fold(dialect.quote(name)), name);
      if (other != null) {
        throw new ValueException(
            "the columns '%s' and '%s' have one name in %s; rename one in the projection"
                .formatted(other, name, dialect.name()));
      }
    }
  }

  /** Only the key is NOT NULL, since a value may arrive after its row. */
  private void create(TableSchema layout) throws SQLException {
    StringJoiner definitions = new StringJoiner(", ");
    for (Field column : layout.columns()) {
      definitions.add(
          dialect.quote(column.name())
              + " "
              + sqlType(column.type(), layout, column.name())
              + (layout.primaryKey().contains(column.name()) ? " NOT NULL" : ""));
    }
    if (!layout.primaryKey().isEmpty()) {
      definitions.add(
          layout.primaryKey().stream()
              .map(dialect::quote)
              .collect(joining(", ", "PRIMARY KEY (", ")")));
    }
    if (!layout.columns().isEmpty()) {
      dialect.createTable(connection, place, definitions.toString());
    }
  }

  private String sqlType(DataType type, TableSchema layout, String column) {
    return dialect.sqlType(
        type, layout.primaryKey().contains(column) ? layout.primaryKey().size() : 0);
  }

  /** Gives the column's name for now, which is another if its own is still in use. */
  private String add(
      List<TargetColumn> actual,
      List<String> oldNames,
      TableSchema layout,
      int i,
      Migration migration)
      throws SQLException {
    Field field = layout.columns().get(i);
    boolean taken =
        oldNames.stream().map(dialect::fold).anyMatch(dialect.fold(field.name())::equals);
    String name = taken ? SPARE_NAME + i : field.name();
    Optional<TargetColumn> existing = TargetTable.find(actual, name, layout.columnNames());
    if (existing.isPresent()) {
      return existing.get().name();
    }
    if (layout.primaryKey().contains(field.name())) {
      throw new ValueException("the existing table lacks the key column '" + field.name() + "'");
    }
    String type = dialect.sqlType(field.type(), 0);
    String definition = dialect.quote(name) + " " + type;
    Object initial = migration.initialValue(i);
    if (initial != null) {
      TargetColumn column = dialect.column(name, type, false);
      try {
        dialect.check(initial, field.type(), column);
      } catch (ValueException e) {
        throw new ValueException("the default of column '" + field.name() + "': " + e.getMessage());
      }
      definition += " DEFAULT " + dialect.literal(dialect.parameter(initial, field.type(), column));
    }
    connection.execute("ALTER TABLE " + table + " ADD COLUMN " + definition);
    return name;
  }

  /** A type that the user chose stays. Values that it cannot hold are then bad events. */
  private void widen(
      TargetColumn column, DataType from, TableSchema layout, int i, Migration migration)
      throws SQLException {
    Field field = layout.columns().get(i);
    String wider = sqlType(field.type(), layout, field.name());
    if (!column.sqlType().equals(sqlType(from, layout, field.name()))
        || column.sqlType().equals(wider)) {
      return;
    }
    boolean exact = from.kind().isInteger() || from.kind() == Kind.DECIMAL;
    if (exact && field.type().kind().isFloatingPoint() && !migration.expectsLoad()) {
      checkFits(column, dialect.column(column.name(), wider, false));
    }
    dialect.retype(connection, table, column, from, wider);
  }

  /**
   * Empties a column for a type that need not hold its values. A type that the user chose stays.
   */
  private void replace(TargetColumn column, DataType from, TableSchema layout, int i)
      throws SQLException {
    Field field = layout.columns().get(i);
    String type = sqlType(field.type(), layout, field.name());
    if (column.sqlType().equals(sqlType(from, layout, field.name()))
        && !column.sqlType().equals(type)) {
      connection.execute("UPDATE " + table + " SET " + dialect.quote(column.name()) + " = NULL");
      dialect.retype(connection, table, column, DataType.NULL, type);
    }
  }

  /** Gives the replaced columns back to the rows that no load is going to bring again. */
  private void rewrite(LedgerTable after, BitSet replaced, TargetTable target) throws SQLException {
    ledger.scan(
        after,
        page ->
            target.write(
                page.values().stream().flatMap(it -> it.rewrite(replaced).stream()).toList()));
  }

  private void deleteRowsOf(LedgerTable before) throws SQLException {
    TargetTable target = TargetTable.of(connection, place, before);
    ledger.scan(
        before,
        page ->
            target.write(
                page.values().stream()
                    .flatMap(entry -> entry.rewrites().stream())
                    .map(row -> new RowWrite.Delete(row.values()))
                    .toList()));
  }

  private boolean retypesKey(
      TableSchema layout, Migration migration, List<TargetColumn> oldColumns) {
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
  private void dropPrimaryKey(List<TargetColumn> actual, TableSchema old) throws SQLException {
    Map<TargetColumn, String> plainTypes = new LinkedHashMap<>();
    for (int i : old.primaryKeyIndexes()) {
      Field field = old.columns().get(i);
      TargetColumn column = TargetTable.find(actual, field.name(), old.columnNames()).orElseThrow();
      boolean isOwnType = column.sqlType().equals(sqlType(field.type(), old, field.name()));
      plainTypes.put(column, isOwnType ? dialect.sqlType(field.type(), 0) : column.sqlType());
    }
    if (actual.stream().filter(TargetColumn::isKey).allMatch(plainTypes::containsKey)) {
      dialect.dropPrimaryKey(connection, place, plainTypes);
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

  private void repair(
      LedgerTable after, Migration migration, TargetTable target, List<String> oldNames)
      throws SQLException {
    ledger.scan(
        after,
        page -> {
          Map<Migration.Repair, List<RowWrite.Upsert>> rows = new HashMap<>();
          for (LedgerEntry entry : page.values()) {
            entry
                .repair(migration)
                .ifPresent(
                    repair ->
                        rows.computeIfAbsent(repair, unused -> new ArrayList<>())
                            .add(entry.rewrites().get(0)));
          }
          for (Map.Entry<Migration.Repair, List<RowWrite.Upsert>> alike : rows.entrySet()) {
            target.repair(alike.getKey(), oldNames, alike.getValue());
          }
        });
  }

  /** Rows without a key cannot be picked out, so all are written again from the ledger. */
  private void refill(
      LedgerTable before, LedgerTable after, Migration migration, TargetTable target)
      throws SQLException {
    long[] own = {0};
    ledger.scan(
        after, page -> own[0] += page.values().stream().mapToLong(LedgerEntry::rowCount).sum());
    if (own[0] == 0) {
      return;
    }
    if (target.countRows() <= own[0]) {
      target.deleteAll();
    } else {
      deleteEqualRowsOf(before, migration, after.layout().schema());
    }
    ledger.scan(
        after,
        page ->
            target.insert(page.values().stream().flatMap(it -> it.rewrites().stream()).toList()));
    ledger.scan(
        after,
        page -> target.writeIgnoringMissingRows(LedgerEntry.deletesAfterRewrites(page.values())));
  }

  /** Finds the sink's rows among the user's by the columns that have kept their type. */
  private void deleteEqualRowsOf(LedgerTable before, Migration migration, TableSchema layout)
      throws SQLException {
    List<Integer> unchanged =
        IntStream.range(0, layout.columns().size())
            .filter(i -> migration.origin(i) >= 0 && !migration.replaces(i) && !migration.widens(i))
            .mapToObj(migration::origin)
            .toList();
    if (unchanged.isEmpty()) {
      throw new ValueException(
          "it has no key and holds rows that this sink did not write, so its own cannot be changed;"
              + " name a key in primary-keys");
    }
    var rows =
        new SurplusRows(connection, place, TargetTable.of(connection, place, before), unchanged);
    ledger.scan(
        before,
        page -> rows.add(page.values().stream().flatMap(it -> it.equalRows().stream()).toList()));
    rows.delete();
  }

  /** Drops the table unless it holds a row, and returns whether it is gone. */
  boolean dropIfEmpty() throws SQLException {
    if (dialect.describe(connection, place).isEmpty()) {
      return true;
    }
    boolean empty = connection.query("SELECT 1 FROM " + table + " LIMIT 1", row -> 1).isEmpty();
    if (empty) {
      connection.execute("DROP TABLE " + table);
    }
    return empty;
  }

  /** Gives a table without a primary key the layout's, if that has one and the rows allow it. */
  void addPrimaryKey(TableSchema layout, TargetTable target) throws SQLException {
    if (layout.primaryKey().isEmpty()
        || dialect.describe(connection, place).stream().anyMatch(TargetColumn::isKey)) {
      return;
    }
    List<String> key = new ArrayList<>();
    for (int i : layout.primaryKeyIndexes()) {
      TargetColumn column = target.columns().get(i);
      DataType type = layout.columns().get(i).type();
      String indexable = dialect.sqlType(type, layout.primaryKey().size());
      if (column.sqlType().equals(dialect.sqlType(type, 0))
          && !column.sqlType().equals(indexable)) {
        dialect.retype(
            connection,
            table,
            dialect.column(column.name(), column.sqlType(), false),
            type,
            indexable);
      }
      key.add(dialect.quote(column.name()));
    }
    String obstacles =
        "SELECT 1 FROM %s GROUP BY %s HAVING COUNT(*) > 1 OR %s IS NULL LIMIT 1"
            .formatted(table, String.join(", ", key), String.join(" IS NULL OR ", key));
    if (connection.query(obstacles, row -> 1).isEmpty()) {
      connection.execute(dialect.addPrimaryKey(place, String.join(", ", key)));
    } else {
      LOG.warn(
          "table {} gets no primary key, since some rows repeat the key or have NULL in it", table);
    }
  }

  /** Columns go by way of spare names, since they may swap. */
  private static String steps(List<String> dropped, List<String> names, List<String> wanted) {
    StringBuilder first = new StringBuilder();
    StringBuilder then = new StringBuilder();
    dropped.forEach(name -> first.append(step(name)));
    for (int i = 0; i < names.size(); i++) {
      if (!names.get(i).equalsIgnoreCase(wanted.get(i))) {
        if (!names.get(i).equals(SPARE_NAME + i)) {
          first.append(step(names.get(i), SPARE_NAME + i));
        }
        then.append(step(SPARE_NAME + i, wanted.get(i)));
      }
    }
    return first.append(then).toString();
  }

  private static String step(String... names) {
    return Arrays.stream(names)
        .map(name -> URLEncoder.encode(name, UTF_8))
        .collect(joining(" ", "", "\n"));
  }

  /** Runs the first step, unless its column is already gone, and gives the rest. */
  String runFirst(String steps, LedgerTable state, long now) throws SQLException {
    int end = steps.indexOf('\n');
    List<String> names =
        Splitter.on(' ')
            .splitToStream(steps.substring(0, end))
            .map(it -> URLDecoder.decode(it, UTF_8))
            .toList();
    if (dialect.describe(connection, place).stream()
        .anyMatch(it -> it.name().equals(names.get(0)))) {
      String column = dialect.quote(names.get(0));
      connection.execute(
          names.size() == 1
              ? "ALTER TABLE " + table + " DROP COLUMN " + column
              : "ALTER TABLE "
                  + table
                  + " RENAME COLUMN "
                  + column
                  + " TO "
                  + dialect.quote(names.get(1)));
    }
    WaitingRows.followColumn(ledger, state, names.get(0), Iterables.get(names, 1, null), now);
    return steps.substring(end + 1);
  }
}
