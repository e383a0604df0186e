package dev.beamcdc.io.jdbc;

import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * One step of a {@link Sweep} or a {@link Truncation}: the ledger's next page, once its entries
 * have dropped the changes that truncates and loads remove.
 *
 * @param changed those of the entries that are to be stored
 * @param rowsBefore how many rows the entries had
 */
record ClearedPage(
    Map<EntryName, LedgerEntry> entries, Map<EntryName, LedgerEntry> changed, long rowsBefore) {
  /** The function clears an entry, and returns whether it is to be stored. */
  static ClearedPage next(
      Ledger ledger, LedgerTable table, LedgerPass pass, Predicate<LedgerEntry> clear)
      throws SQLException {
    Map<EntryName, LedgerEntry> entries = ledger.page(table, pass.after());
    long rows = rowsOf(entries);
    Map<EntryName, LedgerEntry> changed = new LinkedHashMap<>(entries);
    changed.values().removeIf(clear.negate());
    return new ClearedPage(entries, changed, rows);
  }

  private static long rowsOf(Map<EntryName, LedgerEntry> entries) {
    return entries.values().stream().mapToLong(LedgerEntry::rowCount).sum();
  }

  long rowsAfter() {
    return rowsOf(entries);
  }

  boolean isLast() {
    return entries.size() < Ledger.KEYS_PER_STEP;
  }
}
