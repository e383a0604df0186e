package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.merge.RowKey;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shares a stream's backlog between two connections, since a stream may have only one worker, and
 * that and the server's process would take turns. Each key's changes go together, so they keep
 * their order. It is for one thread.
 */
final class SplitWriter implements AutoCloseable {
  private static final int FEWEST_ROWS = 8192;

  /** Runs of so many whole numbers go together, since their rows tend to share pages. */
  private static final int NEIGHBOURS = 1024;

  private final DatabaseWriter first;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("beam-cdc-jdbc-second").build());
  private @Nullable DatabaseWriter second;
  private boolean maySplit;

  SplitWriter(DatabaseWriter writer, boolean maySplit) {
    this.first = writer;
    this.maySplit = maySplit;
  }

  /** As {@link DatabaseWriter#write}. Two threads may reject changes at once. */
  void write(List<ChangeBatch> batches, Consumer<DeadLetter> rejected) {
    DatabaseWriter other = isWorthSplitting(batches) ? second() : null;
    if (other == null) {
      first.write(batches, rejected);
      return;
    }
    Future<?> otherHalf = thread.submit(() -> other.write(half(batches, 1), rejected));
    try {
      first.write(half(batches, 0), rejected);
      otherHalf.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new OutageException(
          ErrorCode.INTERRUPTED, "interrupted while waiting for the database");
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } finally {
      otherHalf.cancel(true);
    }
  }

  private boolean isWorthSplitting(List<ChangeBatch> batches) {
    return maySplit
        && batches.stream().mapToInt(ChangeBatch::size).sum() >= FEWEST_ROWS
        && batches.stream().allMatch(this::suitsSplitting);
  }

  /** A load is left whole, since a second COPY showed no gain on two cores. */
  private boolean suitsSplitting(ChangeBatch batch) {
    return !batch.schema().primaryKey().isEmpty()
        && !batch.continuesLoad(1)
        && first.hasIndependentRows(batch.table())
        && IntStream.range(0, batch.size()).allMatch(row -> batch.operation(row).changesRow());
  }

  /** Null if the server has refused another connection, as a user's limit may make it. */
  private @Nullable DatabaseWriter second() {
    if (second == null) {
      second = first.withOwnConnection().orElse(null);
      maySplit = second != null;
    }
    return second;
  }

  private static List<ChangeBatch> half(List<ChangeBatch> batches, int which) {
    List<ChangeBatch> half = new ArrayList<>();
    for (ChangeBatch batch : batches) {
      int[] key = batch.schema().primaryKeyIndexes();
      Image before = batch.before().project(key);
      Image after = batch.after().project(key);
      half.add(
          batch.select(
              Selection.all(batch.size())
                  .where(
                      row ->
                          halfOf(batch.operation(row).hasAfter() ? after : before, row) == which)));
    }
    return half;
  }

  private static int halfOf(Image key, int row) {
    Vector column = key.column(0);
    long number =
        key.columnCount() == 1 && column.type().kind().isInteger()
            ? column.getLong(row) / NEIGHBOURS
            : RowKey.of(key, row).hashCode();
    return Long.bitCount(number) & 1;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    Uninterruptibles.awaitTerminationUninterruptibly(thread);
    if (second != null) {
      second.close();
    }
    first.close();
  }
}
