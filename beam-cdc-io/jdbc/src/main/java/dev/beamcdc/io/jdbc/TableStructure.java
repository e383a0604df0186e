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
import dev.beamcdc.types.ValueException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  private final ColumnTypes types;
  private final TableReload reload;

  TableStructure(TargetConnection connection, List<String> place, Ledger ledger) {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.place = place;
    this.table = dialect.quote(place);
    this.ledger = ledger;
    this.types = new ColumnTypes(connection, place);
    this.reload = new TableReload(connection, place, ledger, types);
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
            || (!dialect.retypesKeys() && reload.retypesKey(layout, migration, oldColumns));
    if (rekeys) {
      if (rewrites && Arrays.stream(layout.primaryKeyIndexes()).anyMatch(replaced::get)) {
        reload.deleteRowsOf(before);
      }
      reload.dropPrimaryKey(actual, old);
      oldColumns =
          new TargetTable(connection, place, old.withPrimaryKey(List.of()), oldNames).columns();
    }

    // A column gets the type of a key's only along with the primary key.
    TableSchema typed = rekeys ? layout.withPrimaryKey(List.of()) : layout;
    List<String> names = new ArrayList<>();
    for (int i = 0; i < layout.columns().size(); i++) {
      int origin = migration.origin(i);
      if (origin < 0) {
        names.add(add(actual, oldNames, typed, layout, i, migration));
        continue;
      }
      Field was = old.columns().get(origin);
      types.followNulls(oldColumns.get(origin), was, after, i);
      TargetColumn plain =
          types.follow(oldColumns.get(origin), before, migration, typed, layout, i).orElse(null);
      if (plain != null && replaced.get(i)) {
        reload.replace(plain, was.type(), typed, layout, i);
      } else if (plain != null && migration.widens(i)) {
        types.widen(plain, was.type(), typed, i, migration);
      }
      names.add(oldNames.get(origin));
    }
    dialect.forgetStatements(connection);

    if (rewrites) {
      reload.rewrite(after, replaced, new TargetTable(connection, place, layout, names));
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

  private void create(TableSchema layout) throws SQLException {
    List<String> plain = new ArrayList<>();
    List<String> kept = new ArrayList<>();
    for (Field column : layout.columns()) {
      String type = types.plain(column.type(), layout, column.name());
      kept.add(types.nativeDefinition(layout, plain.size()).orElse(type));
      plain.add(type);
    }
    // The source's types may be past a limit of this server, such as that of a row's size.
    if (!plain.isEmpty()
        && (kept.equals(plain) || connection.tryToAlter(() -> create(layout, kept)).isPresent())) {
      create(layout, plain);
    }
  }

  /** Only the key is NOT NULL, since a value may arrive after its row. */
  private void create(TableSchema layout, List<String> sqlTypes) throws SQLException {
    StringJoiner definitions = new StringJoiner(", ");
    for (int i = 0; i < sqlTypes.size(); i++) {
      String name = layout.columns().get(i).name();
      definitions.add(
          dialect.quote(name)
              + " "
              + sqlTypes.get(i)
              + (layout.primaryKey().contains(name) ? " NOT NULL" : ""));
    }
    if (!layout.primaryKey().isEmpty()) {
      definitions.add(
          layout.primaryKey().stream()
              .map(dialect::quote)
              .collect(joining(", ", "PRIMARY KEY (", ")")));
    }
    dialect.createTable(connection, place, definitions.toString());
  }

  /** Gives the column's name for now, which is another if its own is still in use. */
  private String add(
      List<TargetColumn> actual,
      List<String> oldNames,
      TableSchema typed,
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
    if (typed.primaryKey().contains(field.name())) {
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
    String add = "ALTER TABLE " + table + " ADD COLUMN ";
    Optional<String> kept = initial == null ? types.nativeDefinition(layout, i) : Optional.empty();
    if (kept.isEmpty()
        || connection
            .tryToAlter(() -> connection.execute(add + dialect.quote(name) + " " + kept.get()))
            .isPresent()) {
      connection.execute(add + definition);
    }
    return name;
  }

  private void repair(
      LedgerTable after, Migration migration, TargetTable target, List<String> oldNames)
      throws SQLException {
    Set<Integer> nullable = new HashSet<>();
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
            for (var constant : alike.getKey().constants().entrySet()) {
              if (constant.getValue() == null && nullable.add(constant.getKey())) {
                types.allowNulls(target.columns().get(constant.getKey()));
              }
            }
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
            target
                .writer()
                .insert(page.values().stream().flatMap(it -> it.rewrites().stream()).toList()));
    ledger.scan(
        after,
        page ->
            target
                .writer()
                .writeIgnoringMissingRows(LedgerEntry.deletesAfterRewrites(page.values())));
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
