package dev.beamcdc.io.jdbc;

import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies truncates and drops: it removes the rows that a source table wrote before them. */
final class Truncation {
  private static final Logger LOG = LoggerFactory.getLogger(Truncation.class);

  /** From so many rows on, it is quicker to find those without a key all at once. */
  private static final int MANY_ROWS = 64;

  private final TargetConnection connection;
  private final List<String> place;
  private final Ledger ledger;
  private final LedgerTable table;
  private final TargetTable target;

  /** The table's state must have the truncates, and the columns that the database has. */
  Truncation(TargetConnection connection, List<String> place, Ledger ledger, LedgerTable table)
      throws SQLException {
    this.connection = connection;
    this.place = place;
    this.ledger = ledger;
    this.table = table;
    this.target = TargetTable.of(connection, place, table);
  }

  /** The pass that applies these new truncates. */
  static LedgerPass start(LedgerTable table, List<ChangeOrder> truncates) {
    LedgerPass.OtherRows otherRows;
    if (truncates.stream().allMatch(it -> it.position().phase() == Position.Phase.SNAPSHOT)) {
      // The source's table was not emptied. A snapshot only replaces what the sink wrote earlier.
      otherRows = LedgerPass.OtherRows.KEEP;
    } else if (table.removesOthersRows(truncates)) {
      otherRows = LedgerPass.OtherRows.REMOVE;
    } else {
      otherRows = LedgerPass.OtherRows.KEEP_AND_WARN;
    }
    return LedgerPass.start(
        table.isKeyless() ? LedgerPass.Task.COUNT : LedgerPass.Task.CLEAR, otherRows);
  }

  /** Takes one step, and gives what remains. */
  Optional<LedgerPass> step(LedgerPass pass, TableConstraints constraints, long now)
      throws SQLException {
    ClearedPage page = ClearedPage.next(ledger, table, pass, LedgerEntry::clear);
    if (pass.task() != LedgerPass.Task.COUNT) {
      ledger.update(page.changed(), now);
    }
    if (pass.task() == LedgerPass.Task.REFILL) {
      target
          .writer()
          .writeIgnoringMissingRows(
              page.entries().values().stream()
                  .flatMap(entry -> entry.rewrites().stream())
                  .toList());
    } else if (pass.task() == LedgerPass.Task.CLEAR) {
      new WaitingRows(connection, ledger, table, target, constraints, now)
          .write(page.changed(), false);
    }
    LedgerPass done = pass.plus(page.entries().keySet(), page.rowsBefore(), page.rowsAfter());
    return page.isLast() ? finish(done, now) : Optional.of(done);
  }

  private Optional<LedgerPass> finish(LedgerPass pass, long now) throws SQLException {
    boolean removesAll = pass.otherRows() == LedgerPass.OtherRows.REMOVE && pass.survivors() == 0;
    if (pass.task() == LedgerPass.Task.COUNT) {
      // Without a key, deleting one row reads the whole table, so it is the last resort.
      boolean refills =
          removesAll || (pass.survivors() < pass.rows() && target.countRows() <= pass.rows());
      if (refills) {
        target.deleteAll();
      } else if (pass.otherRows() == LedgerPass.OtherRows.KEEP
          && pass.rows() - pass.survivors() >= MANY_ROWS) {
        new Sweep(connection, place, ledger, table).removeEqualRows(now);
      }
      return Optional.of(
          LedgerPass.start(
              refills ? LedgerPass.Task.REFILL : LedgerPass.Task.CLEAR, pass.otherRows()));
    }
    if (pass.task() == LedgerPass.Task.REFILL) {
      ledger.scan(
          table,
          page ->
              target
                  .writer()
                  .writeIgnoringMissingRows(LedgerEntry.deletesAfterRewrites(page.values())));
    }
    if (removesAll) {
      target.deleteAll();
    } else if (pass.otherRows() != LedgerPass.OtherRows.KEEP) {
      long others = target.countRows() - pass.survivors();
      if (others > 0) {
        LOG.warn(
            "table {}: {} rows that this sink did not write remain after a truncate",
            table.id(),
            others);
      }
    }
    return Optional.empty();
  }
}
