package dev.beamcdc.io.debezium.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.database.RowCells;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.types.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read a table's logged rows. Their columns and types are the log's. The catalog adds what
 * the log does not say: the key under a full replica identity, NOT NULL, and generated columns.
 *
 * <p>Columns are numbered as in the rows: the logged ones, and then the generated ones.
 */
final class LoggedTable {
  final LogEvent.Relation relation;

  /** The table as the catalog had it at some time after the change; null if it was gone. */
  final @Nullable PostgresTable current;

  final List<String> names = new ArrayList<>();

  /** The captured generated columns that the log lacks. */
  final List<PostgresColumn> generated;

  final TableSchema schema;

  /** The row's column for each of the schema's. */
  final int[] captured;

  final int[] key;

  /** Whether it or a column had another name in the catalog than in the log. */
  final boolean wasRenamed;

  private final int logged;
  private final boolean partitioned;
  private final boolean logsWholeRows;

  /** It keeps the earlier schema object if the columns are the same. */
  LoggedTable(
      LogEvent.Relation relation,
      @Nullable PostgresTable current,
      ExcludedColumns excluded,
      @Nullable TableSchema earlier) {
    this.relation = relation;
    this.current = current;
    this.logged = relation.columns().size();
    relation.columns().forEach(column -> names.add(column.name()));
    this.wasRenamed = current != null && !hasNamesOf(current);
    List<Field> fields = new ArrayList<>();
    for (LogEvent.Relation.Column column : relation.columns()) {
      if (captures(column, excluded)) {
        boolean nullable =
            current == null
                || current.column(column.name()).map(PostgresColumn::nullable).orElse(true);
        fields.add(new Field(column.name(), column.type(), nullable));
      }
    }
    this.generated =
        current == null
            ? List.of()
            : current.captured().stream()
                .filter(
                    it ->
                        it.isGenerated()
                            && !names.contains(it.name())
                            && excluded.allow(relation.id(), it.name()))
                .toList();
    generated.forEach(
        column -> addGenerated(column.name(), requireNonNull(current).schema(), fields));
    TableSchema own =
        NativeType.addTo(
            SourceTable.keyed(fields, keyNames(relation, current, names)),
            name -> nativeType(name, relation, current));
    this.schema = earlier != null && own.equals(earlier) ? earlier : own;
    this.captured = schema.columnNames().stream().mapToInt(names::indexOf).toArray();
    this.key = schema.primaryKey().stream().mapToInt(names::indexOf).toArray();
    this.partitioned = current != null && current.isPartitioned();
    this.logsWholeRows =
        partitioned
            ? requireNonNull(current).leaves().stream().allMatch(PostgresRelation::logsWholeRows)
            : relation.fullIdentity();
  }

  /**
   * The log has no column numbers, so a name that no catalog showed may be an excluded column's.
   */
  private boolean captures(LogEvent.Relation.Column column, ExcludedColumns excluded) {
    String name = column.name();
    if (!excluded.allow(relation.id(), name)) {
      return false;
    }
    PostgresColumn now = current == null ? null : current.column(name).orElse(null);
    if (now != null) {
      return now.captured() && !(wasRenamed && excluded.hadName(relation.oid(), name));
    }
    return !excluded.hadName(relation.oid(), name)
        && ((column.identifies() && !relation.fullIdentity())
            || excluded.areAllAmong(relation.oid(), names));
  }

  /** The column may have another name or type by now, so the catalog is only asked for the type. */
  private static NativeType nativeType(
      String name, LogEvent.Relation relation, @Nullable PostgresTable current) {
    for (LogEvent.Relation.Column logged : relation.columns()) {
      if (logged.name().equals(name)) {
        return Stream.ofNullable(current)
            .flatMap(table -> table.columns.stream())
            .map(PostgresColumn::type)
            .filter(type -> type.oid() == logged.typeOid())
            .findFirst()
            .map(type -> type.nativeType(logged.modifier()))
            .orElseGet(() -> PostgresType.nativeType(logged.typeOid(), logged.modifier()));
      }
    }
    return requireNonNull(current).column(name).orElseThrow().nativeType();
  }

  /** Puts it behind the column that it follows in the catalog. */
  private void addGenerated(String name, TableSchema inCatalog, List<Field> fields) {
    names.add(name);
    int index = inCatalog.indexOf(name);
    List<String> present = fields.stream().map(Field::name).toList();
    int place =
        inCatalog.columnNames().subList(0, index).stream()
            .mapToInt(present::indexOf)
            .max()
            .orElse(-1);
    fields.add(place + 1, inCatalog.columns().get(index));
  }

  private static List<String> keyNames(
      LogEvent.Relation relation, @Nullable PostgresTable current, List<String> names) {
    List<String> declared =
        current == null || current.keyIndex == null ? List.of() : current.keyIndex.columns();
    List<String> identity =
        relation.columns().stream()
            .filter(column -> column.identifies() && !relation.fullIdentity())
            .map(LogEvent.Relation.Column::name)
            .toList();
    boolean sameKey =
        !declared.isEmpty() && names.containsAll(declared) && identity.containsAll(declared);
    return sameKey || identity.isEmpty() ? declared : identity;
  }

  /**
   * Whether the logged columns can be a table's columns at an earlier time, with none renamed. A
   * dropped column leaves a gap in the numbers, and may have had any name.
   */
  boolean hasNamesOf(PostgresTable table) {
    if (!relation.id().equals(table.id())) {
      return false;
    }
    Publication.Member member = table.publication().members().get(table.oid());
    Map<Integer, PostgresColumn> byNumber = Maps.uniqueIndex(table.columns, PostgresColumn::number);
    int next = 0;
    for (int number = 1; number <= table.root().lastColumn() && next < logged; number++) {
      PostgresColumn column = byNumber.get(number);
      String name = names.get(next);
      int at = number;
      if (column == null) {
        boolean comesLater = table.column(name).filter(it -> it.number() > at).isPresent();
        next += comesLater ? 0 : 1;
      } else if (column.name().equals(name)) {
        next++;
      } else if (!column.isGenerated()
          && (member == null || member.columns().isEmpty() || member.columns().contains(number))) {
        return false;
      }
    }
    return next == logged;
  }

  /** Makes room for the generated columns, and sets what either row says of the other. */
  void prepare(LogEvent.RowChange change) {
    TextRow before = change.before;
    TextRow after = change.after;
    if (after != null) {
      after.growTo(names.size());
    }
    if (before == null) {
      return;
    }
    before.growTo(names.size());
    boolean whole = isWhole(before);
    for (int column = 0; column < logged; column++) {
      if (!whole && before.isNull(column)) {
        before.setMissing(column);
      }
      if (after != null && after.isMissing(column)) {
        after.copy(column, before, column);
      }
    }
  }

  /**
   * Outside the replica identity an old row is padded with NULLs. Each partition has an identity of
   * its own, which the log does not give, so there a row that has only its key is not trusted.
   */
  private boolean isWhole(TextRow before) {
    if (!logsWholeRows || !partitioned || key.length == 0) {
      return logsWholeRows;
    }
    return IntStream.range(0, logged)
        .anyMatch(
            column ->
                !before.isNull(column) && !before.isMissing(column) && !Ints.contains(key, column));
  }

  /** Whether a sink can tell which row it changes. */
  boolean identifies(LogEvent.RowChange change) {
    int[] needed = key.length == 0 ? captured : key;
    if (change.before == null) {
      // An update that keeps the key has no old row.
      return (key.length > 0 || change.operation == Operation.INSERT)
          && requireNonNull(change.after).has(needed);
    }
    return change.before.has(needed) && (change.after == null || change.after.has(needed));
  }

  boolean changesKey(LogEvent.RowChange change) {
    if (change.before != null && change.after != null) {
      for (int column : key) {
        if (!change.before.agrees(column, change.after)) {
          return true;
        }
      }
    }
    return false;
  }

  boolean isGenerated(int column) {
    return column >= logged;
  }

  /** A value that an update left alone is parsed once, and both rows share it. */
  void write(@Nullable TextRow before, @Nullable TextRow after, RowCells cells) {
    int row = cells.row();
    for (int i = 0; i < captured.length; i++) {
      int column = captured[i];
      if (after != null && !after.write(column, cells.after(i), row)) {
        cells.reject(i);
      } else if (before != null && after != null && before.hasValueOf(column, after)) {
        cells.before(i).copy(row, cells.after(i), row);
        continue;
      }
      if (before != null
          && !before.write(column, cells.before(i), row)
          && Ints.contains(key, column)) {
        cells.reject(i);
      }
    }
  }
}
