package dev.beamcdc.io.iceberg;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.RowCount;
import dev.beamcdc.change.ledger.RowWrite;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Removes the rows that a source table wrote before a truncate, a drop or a load that has ended.
 */
final class Clearing {
  private final TableUpdate update;
  private final LedgerTable table;
  private final TargetColumns columns;

  /** The table's state must have the truncates and loads, and the columns that Iceberg has. */
  Clearing(TableUpdate update, LedgerTable table) {
    this.update = update;
    this.table = table;
    this.columns = update.columnsOf(table);
  }

  /** Applies these new truncates. */
  void truncate(List<ChangeOrder> truncates, long now) {
    if (!table.removesOthersRows(truncates) || hasSurvivors()) {
      sweep(now);
      return;
    }
    update.edits().files().forEach(update.edits()::drop);
    update.ledger().rewrite(table, page -> clear(page, entry -> entry.clear()), now);
  }

  void sweep(long now) {
    if (table.isKeyless()) {
      sweepEqualRows(now);
    } else {
      update.ledger().rewrite(table, this::clearKeys, now);
    }
  }

  private boolean hasSurvivors() {
    return update
        .ledger()
        .anyMatch(
            table,
            entry -> {
              entry.clear();
              return entry.rowCount() > 0;
            });
  }

  private Set<EntryName> clearKeys(Map<EntryName, LedgerEntry> page) {
    Set<EntryName> changed = clear(page, LedgerEntry::clear);
    List<RowWrite> writes =
        page.entrySet().stream()
            .filter(it -> changed.contains(it.getKey()))
            .flatMap(it -> it.getValue().writes().stream())
            .toList();
    new KeyedWrites(columns, writes).applyTo(update.edits());
    return changed;
  }

  /**
   * An overflow's delete that is cleared gives a row back, which the insert's entry may take away
   * on any page. So those rows are gathered first.
   */
  private void sweepEqualRows(long now) {
    List<RowWrite.Upsert> restored = new ArrayList<>();
    update
        .ledger()
        .scan(
            table,
            page -> {
              List<RowWrite> writes = new ArrayList<>();
              page.values().forEach(entry -> clearEqualRows(entry, writes));
              Iterables.addAll(restored, Iterables.filter(writes, RowWrite.Upsert.class));
            });
    update
        .ledger()
        .rewrite(
            table,
            page -> {
              List<RowWrite> writes = new ArrayList<>();
              Set<EntryName> changed = clear(page, entry -> clearEqualRows(entry, writes));
              KeylessWrites.applyDeletes(columns, writes, restored, update.edits());
              return changed;
            },
            now);
    KeylessWrites.apply(columns, restored, update.edits());
  }

  private boolean clearEqualRows(LedgerEntry entry, List<RowWrite> writes) {
    Optional<RowCount> before = entry.equalRows();
    if (!entry.clear()) {
      return false;
    }
    List<@Nullable Object> values = before.orElseThrow().values();
    int gone = before.get().count() - entry.equalRows().map(RowCount::count).orElse(0);
    if (gone > 0) {
      List<Integer> compared = Ints.asList(table.layout().currentColumns(entry.source()));
      writes.add(new RowWrite.DeleteEqual(values, compared, gone, 0, 0, 0));
    }
    for (int i = gone; i < 0; i++) {
      writes.add(new RowWrite.Upsert(false, values, new BitSet(), new BitSet()));
    }
    return true;
  }

  private static Set<EntryName> clear(
      Map<EntryName, LedgerEntry> page, Predicate<LedgerEntry> clears) {
    Set<EntryName> changed = new HashSet<>();
    page.forEach(
        (name, entry) -> {
          if (clears.test(entry)) {
            changed.add(name);
          }
        });
    return changed;
  }
}
