package dev.beamcdc.io.jdbc;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.Wait;
import dev.beamcdc.error.CdcException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tries a stream's {@link WaitingRows} again on a thread of its own: when they are too many for the
 * writer, and from time to time, since someone else may remove the row that is in their way. It
 * warns of those that have waited for longer than a change takes to arrive.
 */
final class Retrier implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Retrier.class);

  private static final Duration SOON = Duration.ofMillis(500);
  private static final Duration LATER = Duration.ofSeconds(15);
  private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(5);

  /** It rests so many times as long as it has worked. */
  private static final int REST = 4;

  /** During a load, more rows than this are left for its sweep, which frees their values. */
  private static final int MANY_ROWS = 1024;

  private final Endpoint endpoint;
  private final SinkSettings settings;
  private final InstantSource clock;
  private final Map<TableId, Long> warnedAt = new HashMap<>();
  private final AtomicBoolean isDueSoon = new AtomicBoolean();
  private final AtomicBoolean isDueLater = new AtomicBoolean();
  private final ScheduledExecutorService thread =
      new ScheduledThreadPoolExecutor(
          1,
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("beam-cdc-retrier").build(),
          new ThreadPoolExecutor.DiscardPolicy());

  private volatile long restMillis;

  Retrier(Endpoint endpoint, SinkSettings settings, InstantSource clock) {
    this.endpoint = endpoint;
    this.settings = settings;
    this.clock = clock;
  }

  void wake() {
    schedule(isDueSoon, SOON);
  }

  void wakeLater() {
    schedule(isDueLater, LATER);
  }

  private void schedule(AtomicBoolean isDue, Duration delay) {
    if (!isDue.getAndSet(true)) {
      var unused =
          thread.schedule(
              () -> {
                isDue.set(false);
                retryAll();
              },
              Math.max(delay.toMillis(), restMillis),
              TimeUnit.MILLISECONDS);
    }
  }

  private void retryAll() {
    Stopwatch time = Stopwatch.createStarted();
    boolean remain = false;
    try (var connection = new TargetConnection(endpoint, settings.retryTimeout())) {
      for (var table : connection.transact(() -> Ledger.countWaiting(connection)).entrySet()) {
        remain |= retry(connection, table.getKey(), table.getValue());
      }
    } catch (CdcException e) {
      LOG.debug("{}: cannot look for waiting rows: {}", endpoint, e.getMessage());
      remain = true;
    }
    restMillis = time.elapsed().toMillis() * REST;
    if (remain) {
      wakeLater();
    }
  }

  /** Returns whether some rows may still wait. */
  private boolean retry(TargetConnection connection, TableId table, long rows) {
    try {
      var writer = new TableWriter(connection, table, settings, clock);
      boolean isLoading = writer.isLoading();
      WaitingRows.Remaining left =
          isLoading && rows > MANY_ROWS ? null : writer.retryWaitingRows().orElse(null);
      Wait longest = left == null ? null : left.longest();
      if (left != null
          && longest != null
          && !isLoading
          && clock.millis() - longest.since() > WaitingRows.LONG_WAIT.toMillis()) {
        warn(table, left.message(table));
      }
      return left == null || left.rows() > 0;
    } catch (CdcException e) {
      warn(
          table,
          "table %s: its %s waiting rows cannot be written: %s"
              .formatted(table, rows, e.getMessage()));
      return true;
    }
  }

  private void warn(TableId table, String message) {
    Long last = warnedAt.get(table);
    if (!thread.isShutdown()
        && (last == null || clock.millis() - last > BETWEEN_WARNINGS.toMillis())) {
      warnedAt.put(table, clock.millis());
      LOG.warn("{}", message);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
