package dev.beamcdc.io.jdbc;

import com.google.common.primitives.Ints;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.RowCount;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Removes the rows that a source table wrote before a load which has ended, and has not written
 * since. The table may be written between its steps.
 */
final class Sweep {
  private final TargetConnection connection;
  private final List<String> place;
  private final Ledger ledger;
  private final LedgerTable table;
  private final TargetTable target;

  Sweep(TargetConnection connection, List<String> place, Ledger ledger, LedgerTable table)
      throws SQLException {
    this.connection = connection;
    this.place = place;
    this.ledger = ledger;
    this.table = table;
    this.target = TargetTable.of(connection, place, table);
  }

  static LedgerPass start() {
    return LedgerPass.start(LedgerPass.Task.SWEEP, LedgerPass.OtherRows.KEEP);
  }

  /** Takes one step, and gives what remains. The pass counts the entries that it has put off. */
  Optional<LedgerPass> step(LedgerPass pass, TableConstraints constraints, long now)
      throws SQLException {
    List<RowCount> putOff = new ArrayList<>();
    ClearedPage page =
        ClearedPage.next(
            ledger,
            table,
            pass,
            entry -> table.isKeyless() ? clearEqualRows(entry, putOff) : entry.clear());
    ledger.update(page.changed(), now);
    if (!table.isKeyless()) {
      new WaitingRows(connection, ledger, table, target, constraints, now)
          .write(page.changed(), false);
    }
    LedgerPass done = pass.plus(page.entries().keySet(), putOff.size(), 0);
    if (!page.isLast()) {
      return Optional.of(done);
    }
    if (done.rows() > 0) {
      removeEqualRows(now);
    }
    return Optional.empty();
  }

  /**
   * Returns whether the entry has changed and has all its rows. Otherwise they join the surplus.
   */
  private static boolean clearEqualRows(LedgerEntry entry, List<RowCount> surplus) {
    Optional<RowCount> before = entry.equalRows();
    if (!entry.clear()) {
      return false;
    }
    int gone = before.orElseThrow().count() - entry.equalRows().map(RowCount::count).orElse(0);
    if (gone != 0) {
      surplus.add(new RowCount(before.get().values(), gone));
    }
    return gone == 0;
  }

  /** Clears all entries of a table without a key, and deletes their rows at once. */
  void removeEqualRows(long now) throws SQLException {
    for (TableId source : table.sourceTables()) {
      var surplus =
          new SurplusRows(
              connection, place, target, Ints.asList(table.layout().currentColumns(source)));
      ledger.scan(
          table,
          page -> {
            List<RowCount> rows = new ArrayList<>();
            Map<EntryName, LedgerEntry> changed = new HashMap<>();
            page.forEach(
                (name, entry) -> {
                  int known = rows.size();
                  if (entry.source().equals(source)
                      && (clearEqualRows(entry, rows) || rows.size() > known)) {
                    changed.put(name, entry);
                  }
                });
            ledger.update(changed, now);
            surplus.add(rows);
          });
      surplus.delete();
    }
  }
}
