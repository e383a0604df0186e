package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.verify.SinkTable.Outcome;
import dev.beamcdc.beam.verify.SinkTable.Row;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.RowWrite;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Mends a table without a key, by giving it as many of some equal rows as its ledger has. A change
 * that the job has yet to write would add or remove a row once more, so it does so only where the
 * ledger agrees with the source. The ledger stays as it is.
 *
 * @param wanted how many the source has of each row
 * @param placeOf a row's place among those, or -1
 */
record EqualRowsRepair(
    RepairLock lock, StoredRows rows, List<Long> wanted, ToIntFunction<Row> placeOf) {
  private static final int ROWS_PER_INSERT = 1024;

  List<Outcome> repair() {
    return lock.transact(this::countAndWrite)
        .orElse(Collections.nCopies(wanted.size(), Outcome.OVERTAKEN));
  }

  private List<Outcome> countAndWrite() throws SQLException {
    long[] inTable = new long[wanted.size()];
    Map<Integer, List<@Nullable Object>> surplus = new HashMap<>();
    rows.scan(
        (row, result) -> {
          int place = placeOf.applyAsInt(row);
          if (place >= 0 && inTable[place]++ == wanted.get(place)) {
            surplus.put(place, rows.storedValues(result));
          }
        });
    long[] inLedger = new long[wanted.size()];
    Map<Integer, RowWrite.Upsert> lacking = new HashMap<>();
    lock.ledger()
        .scan(
            lock.state().audit().table(),
            page -> {
              for (Map.Entry<LedgerEntry, Row> entry : rows.rowsOf(page.values()).entrySet()) {
                int place = placeOf.applyAsInt(entry.getValue());
                if (place >= 0) {
                  inLedger[place] += entry.getKey().equalRows().orElseThrow().count();
                  if (inTable[place] < wanted.get(place)) {
                    entry.getKey().rewrites().forEach(write -> lacking.put(place, write));
                  }
                }
              }
            });
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      outcomes.add(
          inLedger[i] != wanted.get(i)
              ? Outcome.NEEDS_LOAD
              : write(wanted.get(i) - inTable[i], lacking.get(i), surplus.get(i)));
    }
    return outcomes;
  }

  private Outcome write(
      long more, RowWrite.@Nullable Upsert lacking, @Nullable List<@Nullable Object> surplus)
      throws SQLException {
    long[] undeleted = {Math.max(0, -more)};
    Optional<SqlError> refusal =
        lock.connection()
            .tryTo(
                () -> {
                  for (long left = more; left > 0; left -= ROWS_PER_INSERT) {
                    int count = (int) Math.min(left, ROWS_PER_INSERT);
                    rows.target()
                        .writer()
                        .insert(Collections.nCopies(count, requireNonNull(lacking)));
                  }
                  if (more < 0) {
                    undeleted[0] -= rows.deleteEqual(requireNonNull(surplus), -more);
                  }
                });
    return refusal.isEmpty() && undeleted[0] == 0 ? Outcome.REPAIRED : Outcome.REFUSED;
  }
}
