package dev.beamcdc.io.debezium;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.codec.BatchEncoding;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Limits the changes that a reader has emitted and no finalized checkpoint covers. A sink that
 * holds them until a checkpoint keeps them on the heap, and exerts no back pressure while it does.
 */
final class InFlightLimit {
  /** The sink holds changes for two checkpoints, so they take up to a quarter of the heap. */
  private static final int SHARE_OF_HEAP = 8;

  // What a position and a value take on the heap, beyond their encoded bytes.
  private static final int BYTES_PER_ROW = 64;
  private static final int BYTES_PER_VALUE = 48;

  private final long limit;
  private long emitted;

  // Runners finalize checkpoints on other threads.
  private final AtomicLong checkpointed = new AtomicLong();

  /** The limit is in bytes of heap. */
  InFlightLimit(long limit) {
    this.limit = limit;
  }

  static InFlightLimit forThisHeap() {
    return new InFlightLimit(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP);
  }

  boolean isReached() {
    return emitted - checkpointed.get() >= limit;
  }

  void add(List<ChangeBatch> batches) {
    for (ChangeBatch batch : batches) {
      emitted += BatchEncoding.encode(batch).length;
      for (int row = 0; row < batch.size(); row++) {
        int images = (batch.hasBefore(row) ? 1 : 0) + (batch.operation(row).hasAfter() ? 1 : 0);
        emitted +=
            BYTES_PER_ROW + (long) BYTES_PER_VALUE * images * batch.schema().columns().size();
      }
    }
  }

  /** Gives what to run once a checkpoint that is taken now has been finalized. */
  Runnable checkpoint() {
    long covered = emitted;
    return () -> checkpointed.accumulateAndGet(covered, Math::max);
  }
}
