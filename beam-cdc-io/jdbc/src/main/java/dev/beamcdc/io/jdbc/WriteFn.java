package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.BadEvents;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.TableId;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.jspecify.annotations.Nullable;

/**
 * Hands changes to a {@link GroupCommit}. All are committed before the bundle ends, which is when a
 * runner counts them as done. The ledger orders them, so they need no shuffle. In a job that ends,
 * it outputs the names of its tables.
 */
final class WriteFn extends DoFn<ChangeBatch, List<String>> {
  private static final long serialVersionUID = 1;

  private final Endpoint endpoint;
  private final SinkSettings settings;
  private final BadEvents badEvents;
  private final boolean bounded;

  private transient @Nullable Bundle bundle;
  private transient @Nullable Writing writing;

  private static final class Bundle {
    final Set<TableId> tables = new HashSet<>();
    // Bad records leave their windows on the way to the handler, so any element's will do.
    org.joda.time.Instant timestamp = BoundedWindow.TIMESTAMP_MIN_VALUE;
    BoundedWindow window = GlobalWindow.INSTANCE;
  }

  private record Writing(
      SplitWriter writer, GroupCommit commits, WriteCounts counts, Queue<DeadLetter> rejected) {
    /** Passes on what only the runner's thread may. */
    void report(Consumer<DeadLetter> handler) {
      counts.moveToMetrics();
      for (DeadLetter letter = rejected.poll(); letter != null; letter = rejected.poll()) {
        handler.accept(letter);
      }
    }
  }

  WriteFn(Endpoint endpoint, SinkSettings settings, BadEvents badEvents, boolean bounded) {
    this.bounded = bounded;
    this.endpoint = endpoint;
    this.settings = settings;
    this.badEvents = badEvents;
  }

  @Setup
  public void open() {
    DatabaseWriter writer =
        bounded
            ? new DatabaseWriter(endpoint, settings, InstantSource.system())
            : DatabaseWriter.forStream(endpoint, settings, InstantSource.system());
    Queue<DeadLetter> rejected = new ConcurrentLinkedQueue<>();
    Consumer<DeadLetter> handler = badEvents.failsJob() ? badEvents::toRecord : rejected::add;
    var split = new SplitWriter(writer, !bounded);
    var commits = new GroupCommit(!bounded, group -> split.write(group, handler));
    writing = new Writing(split, commits, writer.counts, rejected);
  }

  @StartBundle
  public void start() {
    bundle = new Bundle();
  }

  @ProcessElement
  public void write(ProcessContext context, BoundedWindow window) {
    Bundle current = requireNonNull(bundle);
    ChangeBatch batch = context.element();
    if (bounded && current.tables.add(batch.table())) {
      context.output(batch.table().parts());
    }
    current.timestamp = context.timestamp();
    current.window = window;
    requireNonNull(writing).commits().add(batch);
    writing.report(letter -> badEvents.report(letter, context));
  }

  @FinishBundle
  public void finish(FinishBundleContext context) {
    Bundle last = requireNonNull(bundle);
    requireNonNull(writing).commits().flush();
    writing.report(
        letter ->
            context.output(BadEvents.TAG, badEvents.toRecord(letter), last.timestamp, last.window));
  }

  @Teardown
  public void close() {
    if (writing != null) {
      writing.commits().close();
      writing.writer().close();
    }
  }
}
