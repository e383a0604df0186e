package dev.beamcdc.io.iceberg;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Gathers changes into commits, table by table. The buffers of a JVM share a quarter of its heap,
 * however many tables and threads there are.
 */
final class ChangeBuffer {
  private static final long SHARED_BYTES = Runtime.getRuntime().maxMemory() / 4;
  private static final long MOST_BYTES = 256L << 20;

  /** What a commit needs for a change besides its values, most of it for the ledger's entry. */
  private static final int BYTES_PER_ROW = 600;

  private static final int BYTES_PER_VALUE = 32;
  private static final int BYTES_PER_VECTOR = 200;

  /** The same for a row that {@link NewRowWrites} takes, which makes one entry at a time. */
  private static final int BYTES_PER_NEW_ROW = 200;

  private static final int BYTES_PER_NEW_VALUE = 16;
  private static final AtomicInteger IN_USE = new AtomicInteger();

  private final Map<TableId, Table> tables = new LinkedHashMap<>();
  private long bytes;

  private static final class Table {
    final List<ChangeBatch> batches = new ArrayList<>();
    long bytes;
  }

  /** The weight of a commit for a step that keeps its changes elsewhere. */
  static long commitBytes() {
    return share(Runtime.getRuntime().availableProcessors());
  }

  private static long share(int buffers) {
    return Math.min(MOST_BYTES, SHARED_BYTES / Math.max(2, buffers));
  }

  /** Roughly the heap that it takes to commit the batch, if a load's rows turn out to be new. */
  static long weightOf(ChangeBatch batch) {
    return isLoad(batch)
        ? weightOf(batch, BYTES_PER_NEW_ROW, BYTES_PER_NEW_VALUE)
        : weightToMerge(batch);
  }

  /** Whether so many of these were weighed as new rows that they are too many to merge at once. */
  static boolean areTooManyToMerge(List<ChangeBatch> batches) {
    return batches.size() > 1
        && batches.stream()
                .filter(ChangeBuffer::isLoad)
                .mapToLong(ChangeBuffer::weightToMerge)
                .sum()
            > commitBytes();
  }

  static boolean isLoad(ChangeBatch batch) {
    return IntStream.range(0, batch.size()).allMatch(row -> batch.operation(row) == Operation.READ);
  }

  private static long weightToMerge(ChangeBatch batch) {
    return weightOf(batch, BYTES_PER_ROW, BYTES_PER_VALUE);
  }

  private static long weightOf(ChangeBatch batch, long bytesPerRow, long bytesPerValue) {
    int columns = batch.schema().columns().size();
    return (long) BYTES_PER_VECTOR * columns
        + batch.size() * (bytesPerRow + bytesPerValue * columns)
        + 2 * batch.varyingBytes();
  }

  /** Adds a batch, and hands over the largest tables' changes while there are too many. */
  void add(ChangeBatch batch, Consumer<List<ChangeBatch>> overflow) {
    if (tables.isEmpty()) {
      IN_USE.incrementAndGet();
    }
    Table table = tables.computeIfAbsent(batch.table(), unused -> new Table());
    long weight = weightOf(batch);
    table.batches.add(batch);
    table.bytes += weight;
    bytes += weight;
    while (bytes >= share(IN_USE.get())) {
      handOver(
          Collections.max(tables.entrySet(), comparingLong(it -> it.getValue().bytes)).getKey(),
          overflow);
    }
  }

  /** Hands over each table's changes. */
  void drain(Consumer<List<ChangeBatch>> target) {
    List.copyOf(tables.keySet()).forEach(table -> handOver(table, target));
  }

  void discard() {
    drain(batches -> {});
  }

  private void handOver(TableId id, Consumer<List<ChangeBatch>> target) {
    Table table = requireNonNull(tables.remove(id));
    bytes -= table.bytes;
    try {
      target.accept(table.batches);
    } finally {
      if (tables.isEmpty()) {
        IN_USE.decrementAndGet();
      }
    }
  }
}
