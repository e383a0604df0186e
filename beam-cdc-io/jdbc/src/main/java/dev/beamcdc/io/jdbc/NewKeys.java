package dev.beamcdc.io.jdbc;

import dev.beamcdc.change.ledger.LedgerUpdate;

/**
 * Guesses when no key of a transaction has an entry yet, as in a snapshot or a backfill, so that
 * none needs looking up. A wrong guess aborts the transaction, so each makes the next one rarer.
 */
final class NewKeys {
  private long inARow;
  private long needed = 10_000;
  private boolean isGuessing;

  boolean guess(LedgerUpdate update) {
    if (isGuessing) {
      inARow = 0;
      needed *= 4;
    }
    isGuessing = inARow >= needed && update.suitsNewEntries();
    return isGuessing;
  }

  /** Notes that the ledger has taken so many new entries, and so many that it had. */
  void stored(int fresh, int known) {
    isGuessing = false;
    inARow = known == 0 ? inARow + fresh : 0;
  }
}
