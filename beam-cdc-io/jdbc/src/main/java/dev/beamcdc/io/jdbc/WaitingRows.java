package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.RowWrite;
import dev.beamcdc.change.ledger.Wait;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.error.ErrorKind;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of ledger entries, and lets those wait in the ledger that the table cannot take
 * yet.
 *
 * <p>If two rows meet in a unique index, one of them has a later change on its way. The one that is
 * refused leaves the table, so that its old values are in nobody's way, and its entry keeps all of
 * it. So does a row that a constraint refuses while some of its values have yet to arrive.
 */
final class WaitingRows {
  /** Longer than the change that frees a row usually takes to arrive. */
  static final Duration LONG_WAIT = Duration.ofSeconds(10);

  /** Halving a list this short would cost more than trying each of its rows. */
  private static final int FEW_ROWS = 16;

  /**
   * The rows that a retry has left waiting.
   *
   * @param longest the wait that began first
   */
  record Remaining(long rows, @Nullable Wait longest) {
    static final Remaining NONE = new Remaining(0, null);

    Remaining plus(Remaining other) {
      boolean keeps =
          other.longest == null || (longest != null && longest.since() <= other.longest.since());
      return new Remaining(rows + other.rows, keeps ? longest : other.longest);
    }

    String message(TableId table) {
      return "table %s lacks %s %s in the ledger until the table can take %s: %s"
          .formatted(
              table,
              rows,
              rows == 1 ? "row, which waits" : "rows, which wait",
              rows == 1 ? "it" : "them",
              longest);
    }
  }

  private final TargetConnection connection;
  private final Ledger ledger;
  private final LedgerTable table;
  private final TargetTable target;
  private final TableConstraints constraints;
  private final long now;
  private boolean expectsRows;

  WaitingRows(
      TargetConnection connection,
      Ledger ledger,
      LedgerTable table,
      TargetTable target,
      TableConstraints constraints,
      long now) {
    this.constraints = constraints;
    this.connection = connection;
    this.ledger = ledger;
    this.table = table;
    this.target = target;
    this.now = now;
  }

  /** Says that keys which are new to the ledger are likely to have rows, as packed ones do. */
  WaitingRows expectingRows(boolean expects) {
    expectsRows = expects;
    return this;
  }

  /**
   * Writes what has changed in entries that are locked and stored, and stores those again whose
   * waiting has changed.
   *
   * @param needsEqualRows whether it is a bad event if a row without a key is not there to delete
   * @return whether any of them waits
   * @throws TransactionException if the table refuses a row for good
   */
  boolean write(Map<EntryName, LedgerEntry> entries, boolean needsEqualRows) throws SQLException {
    Map<EntryName, LedgerEntry> waiting = new LinkedHashMap<>();
    List<Map.Entry<EntryName, LedgerEntry>> others = new ArrayList<>();
    for (Map.Entry<EntryName, LedgerEntry> entry : entries.entrySet()) {
      if (entry.getValue().waiting().isPresent()) {
        waiting.put(entry.getKey(), entry.getValue());
      } else {
        others.add(entry);
      }
    }
    Map<EntryName, SqlError> refused = new LinkedHashMap<>();
    writeOrSplit(others, needsEqualRows, refused);
    List<LedgerEntry> tries = new ArrayList<>(waiting.values());
    for (Map.Entry<EntryName, SqlError> refusal : refused.entrySet()) {
      LedgerEntry entry = requireNonNull(entries.get(refusal.getKey()));
      waiting.put(refusal.getKey(), entry);
      // Rows that have swapped values come straight back, so no reader misses them.
      if (setAside(entry, refusal.getValue())) {
        tries.add(entry);
      }
    }
    for (LedgerEntry entry : tries) {
      Optional<SqlError> refusal = putBack(entry);
      if (refusal.isPresent()) {
        requireTemporary(refusal.get(), entry);
      }
    }
    ledger.update(waiting, now);
    return waiting.values().stream().anyMatch(entry -> entry.waiting().isPresent());
  }

  private void writeOrSplit(
      List<Map.Entry<EntryName, LedgerEntry>> entries,
      boolean needsEqualRows,
      Map<EntryName, SqlError> refused)
      throws SQLException {
    List<RowWrite> writes = new ArrayList<>(entries.size());
    entries.forEach(entry -> writes.addAll(entry.getValue().writes()));
    if (writes.isEmpty()) {
      return;
    }
    var manner = new RowWriter.Manner(constraints.takesBulk(), expectsRows);
    SqlError error =
        connection
            .tryTo(
                needsEqualRows
                    ? () -> target.writer().write(writes, manner)
                    : () -> target.writer().writeIgnoringMissingRows(writes, manner))
            .orElse(null);
    if (error == null) {
      return;
    }
    if (error.code() == ErrorCode.DUPLICATE_KEY
        && !expectsRows
        && target.writer().startUpdatingFirst()) {
      writeOrSplit(entries, needsEqualRows, refused);
    } else if (entries.stream().noneMatch(it -> mayBeTemporary(error, it.getValue()))) {
      throw new TransactionException(error);
    } else if (entries.size() == 1) {
      refused.put(entries.get(0).getKey(), error);
    } else {
      for (var part :
          Lists.partition(entries, entries.size() <= FEW_ROWS ? 1 : (entries.size() + 1) / 2)) {
        writeOrSplit(part, needsEqualRows, refused);
      }
    }
  }

  private static boolean mayBeTemporary(SqlError error, LedgerEntry entry) {
    return error.code() == ErrorCode.DUPLICATE_KEY
        ? entry.rowCount() > 0
        : error.code() == ErrorCode.CONSTRAINT_VIOLATION && entry.hasAbsentValues();
  }

  private static void requireTemporary(SqlError error, LedgerEntry entry) {
    if (!mayBeTemporary(error, entry)) {
      throw new TransactionException(error);
    }
  }

  /** Makes an entry wait, and returns whether some of it may fit at once. */
  private boolean setAside(LedgerEntry entry, SqlError error) throws SQLException {
    var wait = new Wait(now, error.message(), Map.of());
    if (table.isKeyless()) {
      int rows = entry.writes().size();
      entry.startWaiting(wait, rows);
      return rows > 1;
    }
    Optional<Map<String, @Nullable Object>> saved =
        target.takeOut(entry.row().values(), target.keptColumns(entry.columnsLeftToTable()));
    if (saved.isPresent() && constraints.cascades()) {
      // Putting the row back would not bring back its children, so the transaction is undone.
      throw new TransactionException(error);
    }
    entry.startWaiting(saved.map(wait::withSaved).orElse(wait), 1);
    return saved.isPresent();
  }

  /**
   * Tries to insert an entry's waiting rows, and gives the refusal of one that must go on waiting.
   */
  private Optional<SqlError> putBack(LedgerEntry entry) throws SQLException {
    Wait wait = entry.waiting().orElseThrow();
    Map<String, @Nullable Object> saved = new LinkedHashMap<>(wait.saved());
    List<TargetConnection.Action> inserts = new ArrayList<>();
    if (table.isKeyless()) {
      entry.writes().forEach(row -> inserts.add(() -> target.writer().write(List.of(row))));
    } else {
      saved.keySet().retainAll(target.keptColumns(entry.columnsLeftToTable()));
      inserts.add(() -> target.putBack(entry.row().values(), saved));
    }
    for (int i = 0; i < inserts.size(); i++) {
      Optional<SqlError> refusal = connection.tryTo(inserts.get(i));
      if (refusal.isPresent()) {
        entry.startWaiting(
            new Wait(wait.since(), refusal.get().message(), saved), inserts.size() - i);
        return refusal;
      }
    }
    entry.stopWaiting();
    return Optional.empty();
  }

  /**
   * Locks these entries, and puts those of their rows back that the table now takes.
   *
   * @param since rows that began to wait before this time are not tried
   */
  Remaining retry(List<EntryName> names, long since) throws SQLException {
    Map<EntryName, LedgerEntry> changed = new HashMap<>();
    Remaining remaining = Remaining.NONE;
    for (Map.Entry<EntryName, LedgerEntry> named : ledger.lock(table, names).entrySet()) {
      LedgerEntry entry = named.getValue();
      if (entry.waiting().isEmpty()) {
        continue;
      }
      if (entry.waiting().get().since() < since) {
        remaining = remaining.plus(new Remaining(1, entry.waiting().get()));
        continue;
      }
      byte[] stored = entry.encode();
      Optional<SqlError> refusal = putBack(entry);
      if (refusal.filter(error -> error.code().kind() != ErrorKind.DATA).isPresent()) {
        throw new TransactionException(refusal.get());
      }
      if (refusal.isPresent()) {
        remaining = remaining.plus(new Remaining(1, entry.waiting().orElseThrow()));
      }
      if (!Arrays.equals(stored, entry.encode())) {
        changed.put(named.getKey(), entry);
      }
    }
    ledger.update(changed, now);
    return remaining;
  }

  /** Lets the saved values follow a column that is renamed, or dropped if it has no new name. */
  static void followColumn(
      Ledger ledger, LedgerTable table, String from, @Nullable String to, long now)
      throws SQLException {
    List<EntryName> names = ledger.waiting(null, Integer.MAX_VALUE);
    for (List<EntryName> some : Lists.partition(names, Ledger.KEYS_PER_QUERY)) {
      Map<EntryName, LedgerEntry> entries = ledger.lock(table, some);
      entries
          .values()
          .removeIf(entry -> entry.waiting().filter(it -> it.saved().containsKey(from)).isEmpty());
      for (LedgerEntry entry : entries.values()) {
        Wait wait = entry.waiting().orElseThrow();
        Map<String, @Nullable Object> saved = new LinkedHashMap<>(wait.saved());
        Object value = saved.remove(from);
        if (to != null) {
          saved.put(to, value);
        }
        entry.startWaiting(wait.withSaved(saved), 1);
      }
      ledger.update(entries, now);
    }
  }
}
