package dev.beamcdc.launcher.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.launcher.console.Console;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** A line on standard error that shows the job's progress. */
final class StatusLine implements AutoCloseable {
  /**
   * Embedded Flink reports metrics only at the end. Its tasks run in this process, so they count
   * here instead.
   */
  private static final LongAdder CHANGES_READ = new LongAdder();

  /** The milliseconds between the latest change at the source and the job reading it. */
  private static final AtomicLong LAG = new AtomicLong();

  private static final int TICKS_PER_LOG_LINE = 60;
  private static final String ERASE_LINE = "\033[K";

  private final Console console;
  private final long start = System.nanoTime();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> ticks;
  private boolean closed;
  private boolean unbounded;
  private @Nullable String remoteStatus;
  private long tick;
  private long readAtLastLine;
  private long lastLine = start;

  StatusLine(Console console) {
    this.console = console;
    CHANGES_READ.reset();
    LAG.set(ChangeBatch.NO_TIME);
    this.ticks = clock.scheduleAtFixedRate(this::draw, 0, 1, SECONDS);
  }

  synchronized PCollection<ChangeBatch> countChanges(PCollection<ChangeBatch> changes) {
    unbounded = changes.isBounded() == PCollection.IsBounded.UNBOUNDED;
    return changes.apply("Progress", ParDo.of(new CountChanges())).setCoder(changes.getCoder());
  }

  /** Shows a remote job's status, since its changes cannot be counted in this process. */
  synchronized void showRemoteStatus(String status) {
    remoteStatus = status;
  }

  private synchronized void draw() {
    long read = CHANGES_READ.sum();
    if (unbounded) {
      if (console.terminal()) {
        show(streamLine(read));
      } else if (++tick % TICKS_PER_LOG_LINE == 0 && !closed) {
        console.err().println(streamLine(read));
      }
      return;
    }
    String stage = read == 0 ? "Starting" : String.format(Locale.ROOT, "%,d changes read", read);
    show(
        requireNonNullElse(remoteStatus, stage)
            + ", "
            + NANOSECONDS.toSeconds(System.nanoTime() - start)
            + " s");
  }

  private String streamLine(long read) {
    long now = System.nanoTime();
    String line = describe(read, read - readAtLastLine, now - lastLine, LAG.get());
    readAtLastLine = read;
    lastLine = now;
    return line;
  }

  /** The line for a streaming job that read {@code recent} changes in the last {@code nanos}. */
  static String describe(long read, long recent, long nanos, long lagMillis) {
    String total = String.format(Locale.ROOT, "%,d changes read", read);
    if (recent == 0) {
      return total + ", idle";
    }
    String rate = String.format(Locale.ROOT, "%s, %,.1f a second", total, recent * 1e9 / nanos);
    return lagMillis == ChangeBatch.NO_TIME
        ? rate
        : String.format(Locale.ROOT, "%s, lag %,.1f s", rate, lagMillis / 1000.0);
  }

  /** Leaves the cursor at the line's start, so that a sink's output overwrites it. */
  private void show(String text) {
    if (console.terminal() && !closed) {
      console.err().print(text + ERASE_LINE + "\r");
      console.err().flush();
    }
  }

  @Override
  public synchronized void close() {
    ticks.cancel(false);
    clock.shutdown();
    show("");
    closed = true;
  }

  static final class CountChanges extends DoFn<ChangeBatch, ChangeBatch> {
    @ProcessElement
    public void process(ProcessContext context) {
      ChangeBatch batch = context.element();
      CHANGES_READ.add(batch.changeCount());
      long changedAt = batch.size() == 0 ? ChangeBatch.NO_TIME : batch.opTs(batch.size() - 1);
      if (changedAt != ChangeBatch.NO_TIME) {
        LAG.set(Math.max(0, System.currentTimeMillis() - changedAt));
      }
      context.output(batch);
    }
  }
}
