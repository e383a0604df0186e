package dev.beamcdc.io.debezium.capture;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * How recently a capture has heard from its server, and how far it has read. It outlives
 * reconnections. The capture's threads write it, and any thread may read it. Times are the
 * server's, in epoch milliseconds.
 */
final class SourceContact {
  /** What a busy machine may add to the time between two reads of the catalog. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private volatile LongSupplier clock = System::currentTimeMillis;
  private volatile BooleanSupplier serverWaits = () -> false;
  private volatile long patience = GRACE.toMillis();
  private volatile long heardAt;
  private volatile long markReached;
  private volatile long lastCommit;
  private volatile long transactionAwaitedAt;

  /** A job that resumes has read the log up to its watermark, and a new one owes nothing yet. */
  SourceContact(CaptureProgress start) {
    this.lastCommit = start.watermark() > 0 ? start.watermark() : System.currentTimeMillis();
  }

  long now() {
    return clock.getAsLong();
  }

  /** Takes what tells whether the server itself is waiting for a transaction. */
  void watch(BooleanSupplier waitsForTransactions) {
    serverWaits = waitsForTransactions;
  }

  void setClock(Epochs epochs) {
    clock = epochs::now;
  }

  /** The catalog was read just now, and will have been read again within this time. */
  void heard(Duration untilNext) {
    patience = untilNext.multipliedBy(2).plus(GRACE).toMillis();
    heardAt = now();
  }

  /** The log has been read up to a mark that was made after this time. */
  void reachedMark(long time) {
    markReached = Math.max(markReached, time);
  }

  void readCommit(long time) {
    lastCommit = Math.max(lastCommit, time);
  }

  void awaitsTransaction() {
    transactionAwaitedAt = now();
  }

  boolean isAwaitingTransaction() {
    return serverWaits.getAsBoolean() || now() - transactionAwaitedAt < GRACE.toMillis();
  }

  boolean isSilent() {
    return now() - heardAt > patience;
  }

  /** Since when there may be changes that were not read; empty while the reader keeps up. */
  OptionalLong unreadSince() {
    return now() - markReached > patience
        ? OptionalLong.of(Math.max(markReached, lastCommit))
        : OptionalLong.empty();
  }
}
