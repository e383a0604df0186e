package dev.beamcdc.change.evolution;

import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.InventedValues;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Kind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a table that holds rows gets from one {@link TableLayout} to the next. Most of it is DDL on
 * whole columns. Single rows need a {@link Repair} where that is not enough, for example if they
 * were made after a rename but arrived before it.
 */
public final class Migration {
  /**
   * What to set in some rows, by column of the new layout.
   *
   * @param copies the column of the old layout that holds the value
   */
  public record Repair(
      SortedMap<Integer, Integer> copies, SortedMap<Integer, @Nullable Object> constants) {
    boolean isEmpty() {
      return copies.isEmpty() && constants.isEmpty();
    }
  }

  /** How rows of one version and age were read, and how they are read now. */
  private record Rereading(MergedColumns before, MergedColumns after) {}

  private final TableLayout from;
  private final TableLayout to;
  private final List<Rereading> rereadings;
  private final int[] origins;
  private final boolean dropsColumns;
  private final Map<Rereading, Repair> repairs = new HashMap<>();

  public Migration(TableLayout from, TableLayout to) {
    this.from = from;
    this.to = to;
    dropsColumns = to.followsStatements();
    rereadings =
        to.history().versions().entrySet().stream()
            .filter(version -> from.history().versions().containsKey(version.getKey()))
            .flatMap(
                version ->
                    Stream.of(version.getValue().first(), version.getValue().last())
                        .map(order -> Map.entry(order, version.getKey())))
            .sorted(Comparator.comparing(Map.Entry::getKey))
            .flatMap(
                at -> reread(at.getValue().source(), at.getValue().schema(), at.getKey()).stream())
            .distinct()
            .toList();
    origins = new int[to.schema().columns().size()];
    Arrays.fill(origins, -1);
    for (Rereading rereading : rereadings) {
      IntStream.range(0, origins.length).forEach(i -> claim(i, holder(rereading, i)));
    }
    int[] byName = LenientMerge.match(to.schema(), from.schema());
    IntStream.range(0, origins.length).forEach(i -> claim(i, byName[i]));
  }

  private void claim(int column, int origin) {
    if (origins[column] < 0 && !isKept(origin)) {
      origins[column] = origin;
    }
  }

  private Optional<Rereading> reread(TableId source, TableSchema version, ChangeOrder order) {
    MergedColumns before = from.columnsOf(source, version, order);
    MergedColumns after = to.columnsOf(source, version, order);
    return before == null || after == null
        ? Optional.empty()
        : Optional.of(new Rereading(before, after));
  }

  /** The old column in which such rows have the value for a new one, or -1. */
  private int holder(Rereading rereading, int column) {
    int own = rereading.after().source(column);
    return IntStream.range(0, from.schema().columns().size())
        .filter(old -> own >= 0 && rereading.before().source(old) == own)
        .findFirst()
        .orElse(-1);
  }

  /** The column of the old layout that becomes this one, or -1 if it is to be added. */
  public int origin(int column) {
    return origins[column];
  }

  /** Whether to drop an old column: the policy follows drops, or a new column needs its name. */
  public boolean drops(int oldColumn) {
    return !isKept(oldColumn)
        && (dropsColumns
            || to.schema().indexOf(from.schema().columns().get(oldColumn).name()) >= 0);
  }

  private boolean isKept(int oldColumn) {
    return Arrays.stream(origins).anyMatch(origin -> origin == oldColumn);
  }

  /**
   * Whether the column starts again, empty and with a type that need not hold its origin's values.
   * A load is to fill it.
   */
  public boolean replaces(int column) {
    Field field = to.schema().columns().get(column);
    if (origins[column] < 0 || to.replacement().filter(it -> it.retypes(field.name())).isEmpty()) {
      return false;
    }
    DataType old = from.schema().columns().get(origins[column]).type();
    return Widening.holds(field.type(), old)
        ? Widening.mayRound(old, field.type())
            && !to.history().loads().equals(from.history().loads())
        : forgetsRows()
            || !(Widening.isAlike(field.type(), old) && Widening.holds(old, field.type()));
  }

  /** The old rows' wider types go with them. A column that kept one would pass for the user's. */
  private boolean forgetsRows() {
    return to.replacement().map(Replacement::rowsBefore).orElse(0L)
        > from.replacement().map(Replacement::rowsBefore).orElse(0L);
  }

  /** The columns that it {@link #replaces}. */
  public BitSet replacedColumns() {
    BitSet columns = new BitSet();
    IntStream.range(0, origins.length).filter(this::replaces).forEach(columns::set);
    return columns;
  }

  /**
   * Whether the table holds rows that overtook the start of their load, which will not repeat them.
   */
  public boolean hasRowsOfLoad() {
    long replaced = to.replacement().map(Replacement::valuesBefore).orElse(Long.MAX_VALUE);
    return from.history().lastEpochs().values().stream().anyMatch(epoch -> epoch >= replaced);
  }

  /** Whether the newest rows are a live source's, which follows a changed type with a load. */
  public boolean expectsLoad() {
    return to.history().versions().values().stream()
        .map(SchemaHistory.Span::last)
        .max(Comparator.naturalOrder())
        .filter(last -> last.position().isFromLiveSource())
        .isPresent();
  }

  /** Whether a later epoch has given the table another key, or none. */
  public boolean replacesKey() {
    int[] key = to.schema().primaryKeyIndexes();
    return to.replacement().filter(it -> it.rowsBefore() > 0).isPresent()
        && (!Arrays.equals(
                Arrays.stream(key).map(this::origin).toArray(), from.schema().primaryKeyIndexes())
            || Arrays.stream(key).anyMatch(this::replaces));
  }

  /** Whether the column needs a wider type than its origin has. */
  public boolean widens(int column) {
    DataType old = from.schema().columns().get(origins[column]).type();
    DataType type = to.schema().columns().get(column).type();
    return !old.equals(type)
        && (old.kind() == Kind.NULL || type.equals(DataType.STRING) || Widening.holds(type, old));
  }

  /** What a column that is added holds in the rows that are there. */
  public @Nullable Object initialValue(int column) {
    return InventedValues.trueDefault(to.schema(), column);
  }

  /** Whether rows at the start or end of some schema version need a repair. */
  public boolean needsRepairs() {
    return rereadings.stream().anyMatch(rereading -> !repair(rereading).isEmpty());
  }

  /** The repair of a row that this change wrote last, if it needs one. */
  public Optional<Repair> repair(TableId source, TableSchema version, ChangeOrder order) {
    return reread(source, version, order)
        .map(rereading -> repairs.computeIfAbsent(rereading, this::repair))
        .filter(repair -> !repair.isEmpty());
  }

  private Repair repair(Rereading rereading) {
    var repair = new Repair(new TreeMap<>(), new TreeMap<>());
    for (int i = 0; i < origins.length; i++) {
      if (replaces(i)) {
        continue;
      }
      int holder = holder(rereading, i);
      Object constant = rereading.after().defaultValue(i);
      if (holder >= 0 && holder != origins[i]) {
        repair.copies().put(i, holder);
      } else if (holder < 0 && !holds(rereading, i, constant)) {
        repair.constants().put(i, constant);
      }
    }
    return repair;
  }

  private boolean holds(Rereading rereading, int column, @Nullable Object constant) {
    Field field = to.schema().columns().get(column);
    int origin = origins[column];
    if (origin < 0) {
      return same(initialValue(column), field, constant, field);
    }
    Field old = from.schema().columns().get(origin);
    return rereading.before().source(origin) < 0
        && same(rereading.before().defaultValue(origin), old, constant, field);
  }

  private static boolean same(@Nullable Object a, Field ofA, @Nullable Object b, Field ofB) {
    return JsonValues.toJson(a, ofA.type()).equals(JsonValues.toJson(b, ofB.type()));
  }
}
