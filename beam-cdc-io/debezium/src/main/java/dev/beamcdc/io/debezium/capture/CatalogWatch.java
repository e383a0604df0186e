package dev.beamcdc.io.debezium.capture;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.Catalog;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the catalog every few seconds, on a thread of its own. That also notices a server that has
 * stopped answering.
 */
final class CatalogWatch {
  /** A large catalog is read less often, so that the server spends little of its time on that. */
  private static final int PAUSE_PER_READ = 10;

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

  /**
   * A catalog, and the place in the log at which it is safe to act on.
   *
   * @param tick when reading it began
   * @param time the same in epoch milliseconds
   * @param serverTime the same by the server's clock
   * @param unpublished the captured tables that the log does not carry yet
   * @param mark the log up to here has all that was committed before the catalog was read
   */
  record Inspection(
      long tick,
      long time,
      long serverTime,
      TableChoice.Choice choice,
      Set<TableId> unpublished,
      LogOffset mark) {}

  private final SourceDatabase database;
  private final Function<Catalog, TableChoice.Choice> chooser;
  private final Ticks ticks;
  private final Epochs epochs;
  private final SourceContact contact;
  private final Duration interval;
  private final Semaphore hurry = new Semaphore(0);

  /** Replaced only when it is taken, so that a reader which lags far behind still reaches one. */
  private final AtomicReference<@Nullable Inspection> pending;

  CatalogWatch(
      SourceDatabase database,
      Function<Catalog, TableChoice.Choice> chooser,
      Ticks ticks,
      Epochs epochs,
      SourceContact contact,
      Duration interval,
      Inspection first) {
    this.database = database;
    this.chooser = chooser;
    this.ticks = ticks;
    this.epochs = epochs;
    this.contact = contact;
    this.interval = interval;
    this.pending = new AtomicReference<>(first);
  }

  void run() throws SQLException, InterruptedException {
    long pause = 0;
    while (true) {
      Thread.sleep(pause / 3);
      var unused = hurry.tryAcquire(Math.max(interval.toMillis(), pause), MILLISECONDS);
      hurry.drainPermits();
      long tick = ticks.next();
      long time = System.currentTimeMillis();
      long serverTime = database.serverTime();
      epochs.setClock(serverTime);
      TableChoice.Choice choice = chooser.apply(database.catalog());
      // At once, even while the reader lags: a table that has lost its key must leave the log.
      Set<TableId> unpublished = database.follow(choice.captured());
      if (pending.get() == null) {
        pending.set(
            new Inspection(tick, time, serverTime, choice, unpublished, database.markLog()));
      }
      long took = System.currentTimeMillis() - time;
      pause = Math.min(took * PAUSE_PER_READ, LONGEST_PAUSE.toMillis());
      contact.heard(Duration.ofMillis(pause / 3 + Math.max(interval.toMillis(), pause) + took));
    }
  }

  void hurry() {
    hurry.release();
  }

  boolean isPending() {
    return pending.get() != null;
  }

  /** The inspection that waits, if the log has been read up to its mark. */
  Optional<Inspection> takeAt(LogOffset reached) {
    Inspection next = pending.get();
    if (next == null || next.mark().isAfter(reached)) {
      return Optional.empty();
    }
    pending.set(null);
    return Optional.of(next);
  }
}
