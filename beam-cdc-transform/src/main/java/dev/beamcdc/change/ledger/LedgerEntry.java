package dev.beamcdc.change.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.primitives.Ints;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.Migration;
import dev.beamcdc.change.merge.ChangeSplitter;
import dev.beamcdc.change.merge.KeyChange;
import dev.beamcdc.change.merge.KeyState;
import dev.beamcdc.change.merge.MergedRow;
import dev.beamcdc.change.merge.RowKey;
import dev.beamcdc.change.merge.RowVersion;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.ValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's record of one key. It is read, takes in changes, and then tells what they do to the
 * sink's table.
 */
public final class LedgerEntry {
  private final LedgerTable table;
  private final KeyState<StoredRow> state;

  /** The rows as the sink's table holds them. In a table with a key, also a row that waits. */
  private final List<MergedRow<StoredRow>> written;

  /** What was deleted last. It may be a row that was there before the ledger. */
  private @Nullable List<@Nullable Object> deleted;

  /** Whether a live source made that delete. */
  private boolean deletedLive;

  private final int unmatchedDeletesAtRead;

  /** Whether its name is a {@link RowKey#overflow} key. */
  private final boolean isOverflow;

  private @Nullable Wait wait;

  LedgerEntry(LedgerTable table, KeyState<StoredRow> state, boolean isOverflow) {
    this.isOverflow = isOverflow;
    this.table = table;
    this.state = state;
    this.written = new ArrayList<>(state.rows());
    this.unmatchedDeletesAtRead = state.unmatchedDeletes().size();
  }

  /**
   * The entry that takes a change, which is added to the others if it is new.
   *
   * @param overflowName null in a table with a key
   */
  static LedgerEntry find(
      Map<EntryName, LedgerEntry> entries,
      EntryName name,
      @Nullable EntryName overflowName,
      long writer,
      LedgerTable table,
      TableId source) {
    LedgerEntry own = entries.get(name);
    boolean overflows =
        overflowName != null
            && (entries.containsKey(overflowName)
                || (own != null && !own.state.hasRoomFor(writer)));
    return entries.computeIfAbsent(
        overflows ? requireNonNull(overflowName) : name,
        unused -> new LedgerEntry(table, KeyState.empty(source, overflowName != null), overflows));
  }

  /** Throws as {@link KeyState#check} does. */
  void check(LedgerChange change) {
    state.check(change.change, change.writer, table.source(change.change.batch().sourceTable()));
  }

  /** Takes in a change that has been checked. Returns false if it is superseded. */
  boolean add(LedgerChange change) {
    if (change.change.removes()) {
      deleted = change.values();
      deletedLive = change.change.order().position().isFromLiveSource();
    }
    return state.add(change.writer, change.version);
  }

  /**
   * Takes in the key's entry from a {@link Pack}, whose row the sink's table has had. Returns false
   * if newer changes leave nothing of it.
   */
  public boolean addPacked(LedgerEntry packed) {
    return packed.source().equals(source())
        && state.add(KeyChange.ANY_WRITER, packed.versions().findFirst().orElseThrow());
  }

  /** Drops the changes that the table's truncates and loads remove. False if there are none. */
  public boolean clear() {
    return state.clear(table.source(state.source()));
  }

  /**
   * In a table without a key, the rows that this entry has added to the sink's table. The count is
   * negative for an overflow's delete, which took another entry's row.
   */
  public Optional<RowCount> equalRows() {
    int count = rowsInTable() - (isOverflow ? state.unmatchedDeletes().size() : 0);
    return versions()
        .findFirst()
        .map(any -> new RowCount(requireNonNull(any.change()).values(), count));
  }

  public TableId source() {
    return state.source();
  }

  /** Whether there is nothing left to remember. */
  public boolean isEmpty() {
    return state.isEmpty();
  }

  /** Whether it has a delete to forget. An overflow's stays, as the insert that it undoes does. */
  public boolean remembersDelete() {
    return !isOverflow && state.remembersDelete();
  }

  public int rowCount() {
    return state.rowCount();
  }

  /** Empty if the sink's table is to hold all of its rows. */
  public Optional<Wait> waiting() {
    return Optional.ofNullable(wait).filter(it -> rowsInTable() < state.rowCount());
  }

  private int rowsInTable() {
    if (wait == null) {
      return state.rowCount();
    }
    return state.isKeyless() ? Math.min(written.size(), state.rowCount()) : 0;
  }

  /** Notes that the sink's table has taken its {@link #writes}, but lacks so many of its rows. */
  public void startWaiting(Wait reason, int rows) {
    List<MergedRow<StoredRow>> all = state.rows();
    wait = reason;
    deleted = null;
    written.clear();
    written.addAll(state.isKeyless() ? all.subList(0, all.size() - rows) : all);
  }

  /** Notes that the sink's table has all of its rows. */
  public void stopWaiting() {
    wait = null;
  }

  /** Whether its row has values that its last change left out, and so may not be its real ones. */
  public boolean hasAbsentValues() {
    return state.rows().stream().anyMatch(row -> !row.newest().absent().isEmpty());
  }

  /** In a table with a key, the key's row, with the columns that have changed since it was read. */
  public RowWrite.Upsert row() {
    return upsert(state.rows().get(0), written.isEmpty() ? null : written.get(0));
  }

  /** The columns of that {@link #row} whose values only the sink's table has, if anyone does. */
  public BitSet columnsLeftToTable() {
    MergedRow<StoredRow> row = state.rows().get(0);
    TableSchema layout = table.layout().schema();
    BitSet columns = new BitSet();
    for (int i = 0; i < layout.columns().size(); i++) {
      RowVersion<StoredRow> from = row.supplierOf(layout.columns().get(i).name());
      columns.set(i, from == null || !requireNonNull(from.change()).hasValues());
    }
    Arrays.stream(layout.primaryKeyIndexes()).forEach(columns::clear);
    // A delete in between has ended the values that the table had.
    BitSet ended = row().columns();
    ended.stream()
        .filter(
            i ->
                row.supplierOf(layout.columns().get(i).name()) != null
                    || versions().anyMatch(RowVersion::removes))
        .forEach(columns::clear);
    return columns;
  }

  KeyState<StoredRow> state() {
    return state;
  }

  /** What the changes since it was read do to the sink's table. */
  public List<RowWrite> writes() {
    List<MergedRow<StoredRow>> rows = state.rows();
    if (state.isKeyless()) {
      return writesOfEqualRows(rows);
    }
    if (rows.isEmpty()) {
      var key = written.isEmpty() ? deleted : rowOf(written.get(0)).values();
      return key == null ? List.of() : List.of(new RowWrite.Delete(key));
    }
    RowWrite.Upsert write = upsert(rows.get(0), written.isEmpty() ? null : written.get(0));
    return write.columns().isEmpty() ? List.of() : List.of(write);
  }

  private List<RowWrite> writesOfEqualRows(List<MergedRow<StoredRow>> rows) {
    List<RowWrite> writes = new ArrayList<>();
    rows.stream().skip(written.size()).forEach(row -> writes.add(upsert(row, null)));
    int known = Math.max(0, written.size() - rows.size());
    int unknown =
        deleted == null ? 0 : Math.max(0, state.unmatchedDeletes().size() - unmatchedDeletesAtRead);
    // An unmatched delete may be waiting for its insert, unless no later insert could match it.
    // A live source loads its table again where that could be so.
    boolean missed = !deletedLive && table.rowsDiffer(state.source());
    int required = known + (isOverflow || missed ? unknown : 0);
    known += isOverflow ? unknown : 0;
    // Among several source tables, an equal row that this entry does not know may be another's.
    // After a load it is the user's.
    boolean loaded = deletedLive && table.source(state.source()).loads().started() > 0;
    unknown = isOverflow || loaded || table.sourceTables().size() > 1 ? 0 : unknown;
    if (required + unknown > 0) {
      var values = deleted != null ? deleted : rowOf(written.get(0)).values();
      writes.add(
          new RowWrite.DeleteEqual(
              values, comparedColumns(), known, unknown, rows.size(), required));
    }
    return writes;
  }

  private List<Integer> comparedColumns() {
    return Ints.asList(table.layout().currentColumns(state.source()));
  }

  /** The table's rows as if they were new. They have all values only in a table without a key. */
  public List<RowWrite.Upsert> rewrites() {
    return state.rows().stream().limit(rowsInTable()).map(row -> upsert(row, null)).toList();
  }

  /** What writes these columns of the key's row again, if it has their values. */
  public Optional<RowWrite.Upsert> rewrite(BitSet columns) {
    return state.rows().stream()
        .limit(rowsInTable())
        .filter(row -> rowOf(row).hasValues())
        .map(row -> upsert(row, null))
        .map(row -> new RowWrite.Upsert(true, row.values(), columns, row.missing()))
        .findFirst();
  }

  /** What undoes the {@link #rewrites} of rows that these entries, being overflows, deleted. */
  public static List<RowWrite> deletesAfterRewrites(Collection<LedgerEntry> entries) {
    Map<RowKey, List<LedgerEntry>> byRow = new HashMap<>();
    for (LedgerEntry entry : entries) {
      if (entry.isOverflow && entry.state.remembersDelete()) {
        entry.forEachEvent(
            (key, event, version) ->
                byRow.computeIfAbsent(key, unused -> new ArrayList<>()).add(entry));
      }
    }
    return byRow.values().stream().map(equal -> equal.get(0).deleteOwnRow(equal.size())).toList();
  }

  private RowWrite deleteOwnRow(int times) {
    StoredRow row = requireNonNull(versions().findFirst().orElseThrow().change());
    return new RowWrite.DeleteEqual(row.values(), comparedColumns(), times, 0, 0, times);
  }

  private RowWrite.Upsert upsert(MergedRow<StoredRow> row, @Nullable MergedRow<StoredRow> before) {
    List<Field> fields = table.layout().schema().columns();
    @Nullable Object[] values = rowOf(row).values().toArray();
    BitSet columns = new BitSet(values.length);
    BitSet missing = new BitSet(0);
    for (int i = 0; i < values.length; i++) {
      RowVersion<StoredRow> from = row.supplierOf(fields.get(i).name());
      RowVersion<StoredRow> had = before == null ? null : before.supplierOf(fields.get(i).name());
      // A value that no change carried may be in a row that was there before the ledger.
      columns.set(
          i,
          !Objects.equals(from, had) || (from == null && versions().anyMatch(RowVersion::removes)));
      if (from != null && requireNonNull(from.change()).hasValues()) {
        values[i] = from.change().values().get(i);
      } else {
        missing.set(i, values[i] == null);
      }
    }
    return new RowWrite.Upsert(before != null, Arrays.asList(values), columns, missing);
  }

  private static StoredRow rowOf(MergedRow<StoredRow> row) {
    return requireNonNull(row.newest().change());
  }

  Stream<RowVersion<StoredRow>> versions() {
    return state.versions().values().stream().flatMap(List::stream);
  }

  /** What a migration must set in the key's row, if it has one. */
  public Optional<Migration.Repair> repair(Migration migration) {
    return state.rows().stream()
        .limit(rowsInTable())
        .findFirst()
        .flatMap(
            row ->
                migration.repair(
                    state.source(), table.version(rowOf(row).version), row.newest().order()));
  }

  /**
   * The entries where the events of a table without a key may belong, now that its columns have
   * changed or it has a key. It leaves out an event without a value in that key.
   */
  public Set<EntryName> homes() {
    Set<EntryName> homes = new HashSet<>();
    forEachEvent(
        (key, event, version) -> {
          homes.add(EntryName.of(key));
          homes.add(EntryName.of(key.overflow(event)));
        });
    return homes;
  }

  /** Whether this entry, which has this name, must be moved to its {@link #homes}. */
  public boolean isMisplaced(EntryName name) {
    if (!state.isKeyless()) {
      return false;
    }
    Set<RowKey> keys = new HashSet<>();
    forEachEvent((key, event, version) -> keys.add(key));
    return !table.isKeyless() || keys.size() > 1 || !homes().contains(name);
  }

  /**
   * Moves its events to their {@link #homes}.
   *
   * @param entries those of the homes that exist; the others are added
   * @throws ChangeException if two source tables have a row of the same key
   */
  public void moveInto(Map<EntryName, LedgerEntry> entries) {
    Set<RowVersion<StoredRow>> living = written.stream().map(MergedRow::newest).collect(toSet());
    forEachEvent(
        (key, event, version) -> {
          LedgerEntry home = homeOf(key, event, version, entries);
          home.absorb(state.source(), event, version);
          home.wait = wait != null ? wait : home.wait;
          if (living.contains(version)) {
            home.written.add(new MergedRow<>(List.of(version), version.absent()));
          }
        });
  }

  /** Only a lone insert may change sides, or a delete would be applied twice or not at all. */
  private LedgerEntry homeOf(
      RowKey key, long event, RowVersion<StoredRow> version, Map<EntryName, LedgerEntry> entries) {
    EntryName name = EntryName.of(key);
    EntryName overflowName = table.isKeyless() ? EntryName.of(key.overflow(event)) : null;
    if (overflowName == null || (state.versions().size() == 1 && !version.removes())) {
      return find(entries, name, overflowName, event, table, state.source());
    }
    return entries.computeIfAbsent(
        isOverflow ? overflowName : name,
        unused -> new LedgerEntry(table, KeyState.empty(state.source(), true), isOverflow));
  }

  private interface EventVisitor {
    void visit(RowKey key, long event, RowVersion<StoredRow> version);
  }

  private void forEachEvent(EventVisitor visitor) {
    state
        .versions()
        .forEach(
            (event, versions) ->
                keyOf(versions.get(0))
                    .ifPresent(key -> visitor.visit(key, event, versions.get(0))));
  }

  private Optional<RowKey> keyOf(RowVersion<StoredRow> version) {
    try {
      var values = requireNonNull(version.change()).values();
      return Optional.of(ChangeSplitter.keyIn(table.layout(), state.source(), values));
    } catch (ValueException e) {
      return Optional.empty();
    }
  }

  private void absorb(TableId source, long event, RowVersion<StoredRow> version) {
    if (!source.equals(state.source())) {
      throw new ChangeException(
          "table " + table.id() + ": " + KeyState.clash(state.source(), source));
    }
    if (!state.isKeyless()) {
      state.add(
          KeyChange.ANY_WRITER,
          version.removes() ? RowVersion.removal(version.order().position()) : version);
      return;
    }
    // Two events that the table has taken as two stay two, even if they now look alike.
    long id = event;
    while (!state.add(id, version)) {
      id++;
    }
  }

  /** After {@link #moveInto}: what removes the rows that this entry's changes now replace. */
  public List<RowWrite> surplus() {
    List<MergedRow<StoredRow>> rows = state.rows();
    if (!state.isKeyless() && wait != null && !written.isEmpty()) {
      return List.of(new RowWrite.Delete(rowOf(written.get(0)).values()));
    }
    if (state.isKeyless() || rows.isEmpty() || written.size() == 1 || wait != null) {
      return written.size() > rows.size() ? writes() : List.of();
    }
    return List.of(new RowWrite.Delete(rowOf(rows.get(0)).values()), upsert(rows.get(0), null));
  }

  public byte[] encode() {
    return EntryEncoding.encode(
        table, state, isOverflow, waiting().orElse(null), state.rowCount() - rowsInTable());
  }

  /**
   * The entry that {@link #encode} gave.
   *
   * @throws ChangeException if the bytes are damaged, or a later release wrote them
   */
  public static LedgerEntry decode(LedgerTable table, byte[] bytes) {
    return EntryEncoding.decode(table, bytes);
  }
}
