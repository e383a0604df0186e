package dev.beamcdc.io.jdbc;

import dev.beamcdc.beam.verify.SinkTable.Outcome;
import dev.beamcdc.beam.verify.SinkTable.Repair;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerAudit;
import dev.beamcdc.change.ledger.LedgerAudit.PackedRow;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.RowWrite;
import dev.beamcdc.error.ErrorKind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Mends rows whose keys the job has not written since they were found wrong. A key without a ledger
 * entry has nothing to lock, so each transaction takes the whole table, as its upkeep does.
 *
 * @param state the ledger's, when the rows were found wrong
 */
record RowRepair(
    TargetConnection connection, Ledger ledger, VerifiedTable.State state, StoredRows rows) {

  /** If the database refuses a row, halves are written apart until that row is alone. */
  List<Outcome> repair(List<Repair> repairs) {
    try {
      return connection.transact(() -> alone(repairs));
    } catch (TransactionException e) {
      if (e.kind() != ErrorKind.DATA) {
        throw e;
      }
      int half = repairs.size() / 2;
      return half == 0
          ? List.of(Outcome.REFUSED)
          : Stream.of(repairs.subList(0, half), repairs.subList(half, repairs.size()))
              .flatMap(some -> repair(some).stream())
              .toList();
    }
  }

  private List<Outcome> alone(List<Repair> repairs) throws SQLException {
    connection.dialect.lockTable(connection, ledger.id);
    try {
      Optional<Ledger.Header> header =
          ledger
              .header()
              .filter(it -> it.unfinished() == null && Arrays.equals(it.state(), state.bytes()));
      List<Outcome> outcomes = Collections.nCopies(repairs.size(), Outcome.OVERTAKEN);
      if (header.isPresent()) {
        // In MySQL this waits for the workers that are writing, and keeps them out.
        ledger.store(header.get());
        outcomes = write(repairs);
      }
      connection.dialect.unlockTable(connection, ledger.id);
      return outcomes;
    } catch (SQLException | RuntimeException e) {
      // A rollback would not free a lock that belongs to the connection.
      connection.close();
      throw e;
    }
  }

  private List<Outcome> write(List<Repair> repairs) throws SQLException {
    LedgerAudit audit = state.audit();
    List<Optional<List<@Nullable Object>>> keys =
        repairs.stream().map(repair -> rows.valuesOfKey(repair.key())).toList();
    Map<EntryName, LedgerEntry> known =
        ledger.lock(
            audit.table(), keys.stream().flatMap(Optional::stream).map(audit::nameOf).toList());
    Map<EntryName, LedgerEntry> entries = new HashMap<>(known);
    long ofTable = state.version();
    List<RowWrite> writes = new ArrayList<>();
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < repairs.size(); i++) {
      List<@Nullable Object> key = keys.get(i).orElse(null);
      if (key == null) {
        outcomes.add(Outcome.REFUSED);
      } else if (isOvertaken(
          repairs.get(i), state.versionsOf(known.get(audit.nameOf(key)), ofTable))) {
        outcomes.add(Outcome.OVERTAKEN);
      } else {
        writes.addAll(prepare(repairs.get(i), key, entries));
        outcomes.add(Outcome.REPAIRED);
      }
    }
    long now = System.currentTimeMillis();
    entries.keySet().removeAll(known.keySet());
    ledger.insert(entries, now);
    ledger.update(known, now);
    rows.target().write(writes);
    return outcomes;
  }

  private static boolean isOvertaken(Repair repair, List<Long> now) {
    List<Long> before = repair.version().columns();
    return repair.columns().isEmpty()
        ? !before.equals(now)
        : repair.columns().stream().anyMatch(i -> !before.get(i).equals(now.get(i)));
  }

  /** Brings the key's entry in line, and gives what that leaves to do to the table. */
  private List<RowWrite> prepare(
      Repair repair, List<@Nullable Object> key, Map<EntryName, LedgerEntry> entries) {
    LedgerAudit audit = state.audit();
    if (repair.row().length == 0) {
      audit.recordRemoval(entries, audit.nameOf(key));
      return List.of(new RowWrite.Delete(key));
    }
    PackedRow row = PackedRow.unpack(repair.row());
    audit.recordRow(entries, audit.nameOf(key), row);
    List<@Nullable Object> values = rows.valuesOf(row.batch(), 0);
    var columns = new BitSet();
    repair.columns().forEach(columns::set);
    var write = new RowWrite.Upsert(!columns.isEmpty(), values, columns, new BitSet());
    return columns.isEmpty() ? List.of(new RowWrite.Delete(key), write) : List.of(write);
  }
}
