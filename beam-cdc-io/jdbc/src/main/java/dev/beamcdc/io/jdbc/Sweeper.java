package dev.beamcdc.io.jdbc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.CdcException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finishes a stream's long {@link Sweep}s on a thread and a connection of its own, so that changes
 * and checkpoints go on. It finds them in the ledger, also those that a stopped job has left.
 */
final class Sweeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  /** Lets SQLite's other writers in, which poll for the lock. */
  private static final Duration BETWEEN_STEPS = Duration.ofMillis(50);

  private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);

  private final Endpoint endpoint;
  private final SinkSettings settings;
  private final InstantSource clock;
  private final Runnable afterSweeps;
  private final AtomicBoolean isDue = new AtomicBoolean();
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("beam-cdc-sweeper").build());
  private volatile boolean isFailing;

  Sweeper(Endpoint endpoint, SinkSettings settings, InstantSource clock, Runnable afterSweeps) {
    this.afterSweeps = afterSweeps;
    this.endpoint = endpoint;
    this.settings = settings;
    this.clock = clock;
  }

  /** Has it look for sweeps. */
  void wake() {
    if (!isDue.getAndSet(true)) {
      thread.execute(this::run);
    }
  }

  /** Whether its last attempt failed. A writer must then sweep itself, and so meet the cause. */
  boolean isFailing() {
    return isFailing;
  }

  private void run() {
    try {
      isDue.set(false);
      while (!sweepAll()) {
        Thread.sleep(AFTER_FAILURE.toMillis());
      }
      afterSweeps.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean sweepAll() throws InterruptedException {
    boolean failed = false;
    try (var connection = new TargetConnection(endpoint, settings.retryTimeout())) {
      for (TableId table : connection.transact(() -> Ledger.sweptTables(connection))) {
        failed |= !sweep(connection, table);
      }
    } catch (CdcException e) {
      LOG.debug("{}: cannot look for unfinished sweeps: {}", endpoint, e.getMessage());
      failed = true;
    }
    isFailing = failed;
    return !failed;
  }

  private boolean sweep(TargetConnection connection, TableId table) throws InterruptedException {
    try {
      var writer = new TableWriter(connection, table, settings, clock);
      while (!writer.sweep()) {
        Thread.sleep(BETWEEN_STEPS.toMillis());
      }
      return true;
    } catch (CdcException e) {
      LOG.warn(
          "table {}: the rows from before its load cannot be removed yet: {}",
          table,
          e.getMessage());
      return false;
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
