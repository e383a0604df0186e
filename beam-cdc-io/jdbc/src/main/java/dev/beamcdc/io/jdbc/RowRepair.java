package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.toSet;

import dev.beamcdc.beam.verify.SinkTable.Outcome;
import dev.beamcdc.beam.verify.SinkTable.Repair;
import dev.beamcdc.beam.verify.VerifiedLedger;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerAudit;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.RowWrite;
import dev.beamcdc.change.merge.RowKey;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.error.ErrorKind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * In a table with a key, mends the rows that the job has not written since they were found wrong.
 */
record RowRepair(RepairLock lock, StoredRows rows) {
  /** If the database refuses a row, halves are written apart until that row is alone. */
  List<Outcome> repair(List<Repair> repairs) {
    try {
      return lock.transact(() -> write(repairs))
          .orElse(Collections.nCopies(repairs.size(), Outcome.OVERTAKEN));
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

  private List<Outcome> write(List<Repair> repairs) throws SQLException {
    VerifiedLedger state = lock.state();
    Ledger ledger = lock.ledger();
    LedgerAudit audit = state.audit();
    List<Optional<List<@Nullable Object>>> keys =
        repairs.stream().map(repair -> rows.valuesOfKey(repair.key())).toList();
    List<EntryName> names = keys.stream().flatMap(Optional::stream).map(audit::nameOf).toList();
    long now = System.currentTimeMillis();
    Set<RowKey> wanted = names.stream().map(EntryName::key).collect(toSet());
    ledger.unpack(audit.table(), ledger.packs.holding(audit.table(), wanted), now);
    Map<EntryName, LedgerEntry> known = ledger.lock(audit.table(), names);
    Map<EntryName, LedgerEntry> entries = new HashMap<>(known);
    List<RowWrite> writes = new ArrayList<>();
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < repairs.size(); i++) {
      List<@Nullable Object> key = keys.get(i).orElse(null);
      LedgerEntry entry = key == null ? null : known.get(audit.nameOf(key));
      if (state.isOvertaken(repairs.get(i), entry)) {
        outcomes.add(Outcome.OVERTAKEN);
      } else if (key == null || (entry != null && entry.waiting().isPresent())) {
        // The job itself puts a waiting row back, with the user's own values, once it fits.
        outcomes.add(Outcome.REFUSED);
      } else {
        writes.addAll(state.record(repairs.get(i), key, entries));
        outcomes.add(Outcome.REPAIRED);
      }
    }
    entries.keySet().removeAll(known.keySet());
    ledger.insert(entries, now);
    ledger.update(known, now);
    SqlError refusal =
        lock.connection().tryTo(() -> rows.target().writer().write(writes)).orElse(null);
    if (refusal != null && refusal.code() == ErrorCode.DUPLICATE_KEY) {
      writeByMoving(writes);
    } else if (refusal != null) {
      throw new TransactionException(refusal);
    }
    return outcomes;
  }

  /**
   * Rows may have each other's values in a unique index, so all leave the table before any returns.
   */
  private void writeByMoving(List<RowWrite> writes) throws SQLException {
    TargetTable target = rows.target();
    List<TargetConnection.Action> returns = new ArrayList<>();
    List<RowWrite> others = new ArrayList<>();
    for (RowWrite write : writes) {
      if (write instanceof RowWrite.Upsert update && update.existed()) {
        BitSet unchanged = (BitSet) update.columns().clone();
        unchanged.flip(0, update.values().size());
        var saved = target.takeOut(update.values(), target.keptColumns(unchanged));
        returns.add(() -> target.putBack(update.values(), saved.orElse(Map.of())));
      } else {
        others.add(write);
      }
    }
    target.writer().write(others);
    for (TargetConnection.Action row : returns) {
      row.run();
    }
  }
}
