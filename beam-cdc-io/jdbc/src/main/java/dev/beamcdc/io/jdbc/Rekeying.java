package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The ledger names a row without a key after its values. When such a table's columns change, or a
 * rule gives it a key, this moves the entries to their new names.
 */
final class Rekeying {
  private final TableStructure structure;
  private final Ledger ledger;
  private final LedgerTable table;
  private final TargetTable target;

  Rekeying(TargetConnection connection, List<String> place, Ledger ledger, LedgerTable table)
      throws SQLException {
    this.structure = new TableStructure(connection, place, ledger);
    this.ledger = ledger;
    this.table = table;
    this.target = TargetTable.of(connection, place, table);
  }

  static LedgerPass start() {
    return LedgerPass.start(LedgerPass.Task.MOVE, LedgerPass.OtherRows.KEEP);
  }

  /** Takes one step, and gives what remains. An entry that moved ahead is met again, and stays. */
  Optional<LedgerPass> step(LedgerPass pass, long now) throws SQLException {
    Map<EntryName, LedgerEntry> page = ledger.page(table, pass.after());
    Map<EntryName, LedgerEntry> moving =
        new HashMap<>(Maps.filterEntries(page, it -> it.getValue().isMisplaced(it.getKey())));
    ledger.delete(moving.keySet());
    Map<EntryName, LedgerEntry> existing =
        ledger.lock(
            table, moving.values().stream().flatMap(it -> it.homes().stream()).collect(toSet()));
    Map<EntryName, LedgerEntry> homes = new HashMap<>(existing);
    moving.values().forEach(entry -> entry.moveInto(homes));
    ledger.update(existing, now);
    ledger.insert(Maps.filterKeys(homes, name -> !existing.containsKey(name)), now);
    target
        .writer()
        .writeIgnoringMissingRows(
            homes.values().stream().flatMap(entry -> entry.surplus().stream()).toList());
    if (!page.isEmpty()) {
      return Optional.of(pass.plus(page.keySet(), 0, 0));
    }
    // In a step of its own, since DDL may commit.
    structure.addPrimaryKey(table.layout().schema(), target);
    return Optional.empty();
  }
}
