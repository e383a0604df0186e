package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.BadEvents;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.TableId;
import dev.beamcdc.types.ValueSize;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.jspecify.annotations.Nullable;

/**
 * Gathers changes into transactions. All are committed before the bundle ends, which is when a
 * runner counts them as done. The ledger orders them, so they need no shuffle. In a job that ends,
 * it outputs the names of its tables.
 */
final class WriteFn extends DoFn<ChangeBatch, List<String>> {
  private static final long serialVersionUID = 1;
  private static final int ROWS_PER_FLUSH = 4096;
  private static final long BYTES_PER_FLUSH = 16 * 1024 * 1024;

  private final Endpoint endpoint;
  private final SinkSettings settings;
  private final BadEvents badEvents;
  private final boolean bounded;

  private transient @Nullable Bundle bundle;
  private transient @Nullable DatabaseWriter writer;

  private static final class Bundle {
    final List<ChangeBatch> batches = new ArrayList<>();
    final Set<TableId> tables = new HashSet<>();
    int rows;
    long bytes;

    // Bad records leave their windows on the way to the handler, so any element's will do.
    org.joda.time.Instant timestamp = BoundedWindow.TIMESTAMP_MIN_VALUE;
    BoundedWindow window = GlobalWindow.INSTANCE;
  }

  WriteFn(Endpoint endpoint, SinkSettings settings, BadEvents badEvents, boolean bounded) {
    this.bounded = bounded;
    this.endpoint = endpoint;
    this.settings = settings;
    this.badEvents = badEvents;
  }

  @Setup
  public void open() {
    writer =
        bounded
            ? new DatabaseWriter(endpoint, settings, InstantSource.system())
            : DatabaseWriter.forStream(endpoint, settings, InstantSource.system());
  }

  @StartBundle
  public void start() {
    bundle = new Bundle();
  }

  @ProcessElement
  public void gather(ProcessContext context, BoundedWindow window) {
    Bundle gathered = requireNonNull(bundle);
    ChangeBatch batch = context.element();
    if (bounded && gathered.tables.add(batch.table())) {
      context.output(batch.table().parts());
    }
    gathered.batches.add(batch);
    gathered.rows += batch.size();
    gathered.bytes += bytesOf(batch);
    gathered.timestamp = context.timestamp();
    gathered.window = window;
    if (gathered.rows >= ROWS_PER_FLUSH || gathered.bytes >= BYTES_PER_FLUSH) {
      flush(letter -> badEvents.report(letter, context));
    }
  }

  @FinishBundle
  public void finish(FinishBundleContext context) {
    Bundle last = requireNonNull(bundle);
    flush(
        letter ->
            context.output(BadEvents.TAG, badEvents.toRecord(letter), last.timestamp, last.window));
  }

  private void flush(Consumer<DeadLetter> rejected) {
    requireNonNull(writer).write(requireNonNull(bundle).batches, rejected);
    bundle = new Bundle();
  }

  private static long bytesOf(ChangeBatch batch) {
    long bytes = (long) Long.BYTES * batch.size() * batch.schema().columns().size();
    for (int i = 0; i < batch.schema().columns().size(); i++) {
      if (ValueSize.varies(batch.schema().columns().get(i).type().kind())) {
        for (int row = 0; row < batch.size(); row++) {
          bytes += batch.hasBefore(row) ? ValueSize.of(batch.before().column(i).get(row)) : 0;
          bytes +=
              batch.operation(row).hasAfter() ? ValueSize.of(batch.after().column(i).get(row)) : 0;
        }
      }
    }
    return bytes;
  }

  @Teardown
  public void close() {
    if (writer != null) {
      writer.close();
    }
  }
}
