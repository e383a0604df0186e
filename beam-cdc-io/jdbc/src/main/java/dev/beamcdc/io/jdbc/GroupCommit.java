package dev.beamcdc.io.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.error.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Commits changes on a thread of its own, as soon as it is free. A trickle so reaches the database
 * at once, and under a backlog the transactions grow to their limit while the runner reads on.
 */
final class GroupCommit implements AutoCloseable {
  private static final int MOST_ROWS = 16_384;
  private static final long MOST_BYTES = 16 * 1024 * 1024;

  /** From one group to the next, unless someone waits. Each costs the server a commit. */
  private static final Duration INTERVAL = Duration.ofMillis(20);

  private final boolean isEager;
  private final Consumer<List<ChangeBatch>> writer;
  private final Thread thread = new Thread(this::run, "beam-cdc-jdbc-writer");

  // All of these are guarded by this object's lock.
  private List<ChangeBatch> gathered = new ArrayList<>();
  private int rows;
  private long bytes;
  private boolean isWriting;
  private boolean isAwaited;
  private boolean isClosed;
  private @Nullable Throwable failure;

  /**
   * Starts the thread.
   *
   * @param isEager false to commit only full groups, and when it is flushed
   * @param writer returns once it has committed the changes
   */
  GroupCommit(boolean isEager, Consumer<List<ChangeBatch>> writer) {
    this.isEager = isEager;
    this.writer = writer;
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits while a full group is waiting too. It throws what an earlier write has thrown. */
  void add(ChangeBatch batch) {
    long size =
        (long) Long.BYTES * batch.size() * batch.schema().columns().size() + batch.varyingBytes();
    synchronized (this) {
      await(() -> !isFull());
      gathered.add(batch);
      rows += batch.size();
      bytes += size;
      if (gathered.size() == 1 || isFull()) {
        notifyAll();
      }
    }
  }

  /** Returns once all that was added is committed. */
  synchronized void flush() {
    isAwaited = true;
    notifyAll();
    await(() -> gathered.isEmpty() && !isWriting);
    isAwaited = false;
  }

  private boolean isFull() {
    return rows >= MOST_ROWS || bytes >= MOST_BYTES;
  }

  private void await(BooleanSupplier condition) {
    try {
      while (failure == null && !condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
      throw new OutageException(
          ErrorCode.INTERRUPTED, "interrupted while waiting for the database");
    }
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw new OutageException(ErrorCode.INTERRUPTED, "the database's writer has been stopped");
    }
  }

  private void run() {
    try {
      for (long due = System.nanoTime(); ; ) {
        List<ChangeBatch> group = nextGroup(due);
        due = System.nanoTime() + INTERVAL.toNanos();
        writer.accept(group);
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      synchronized (this) {
        failure = e;
        notifyAll();
      }
    }
  }

  private synchronized List<ChangeBatch> nextGroup(long due) throws InterruptedException {
    isWriting = false;
    notifyAll();
    while (isClosed || gathered.isEmpty() || !(isAwaited || isFull())) {
      if (isClosed) {
        // A driver may have swallowed the interrupt.
        throw new InterruptedException();
      } else if (gathered.isEmpty() || !isEager) {
        wait();
      } else if (due - System.nanoTime() > 0) {
        NANOSECONDS.timedWait(this, due - System.nanoTime());
      } else {
        break;
      }
    }
    List<ChangeBatch> group = gathered;
    gathered = new ArrayList<>();
    rows = 0;
    bytes = 0;
    isWriting = true;
    notifyAll();
    return group;
  }

  /** Drops what is not committed, which the runner has not counted as done. */
  @Override
  public void close() {
    synchronized (this) {
      isClosed = true;
    }
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread);
  }
}
