package dev.beamcdc.launcher.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.monitor.JobMonitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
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

  private static final int TICKS_PER_LOG_LINE = 60;
  private static final String ERASE_LINE = "\033[K";

  // A line that wrapped could not be overwritten, so the terminal cuts it off instead.
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";

  private final Console console;
  private final JobMonitor monitor;
  private final long start = System.nanoTime();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> ticks;
  private boolean closed;
  private boolean unbounded;
  private @Nullable String remoteStatus;
  private long tick;
  private long readAtLastLine;
  private long lastLine = start;

  StatusLine(Console console, JobMonitor monitor) {
    this.monitor = monitor;
    this.console = console;
    CHANGES_READ.reset();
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

  /** The remote job is a streaming one. */
  synchronized void showStream() {
    unbounded = true;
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
    long recent = read - readAtLastLine;
    List<String> parts = new ArrayList<>();
    parts.add(remoteStatus != null ? remoteStatus : describe(read, recent, now - lastLine));
    parts.addAll(monitor.progress(recent > 0));
    readAtLastLine = read;
    lastLine = now;
    return String.join(", ", parts);
  }

  /** For a streaming job that read {@code recent} changes in the last {@code nanos}. */
  static String describe(long read, long recent, long nanos) {
    String total = String.format(Locale.ROOT, "%,d changes read", read);
    return recent == 0
        ? total
        : String.format(Locale.ROOT, "%s, %,.1f a second", total, recent * 1e9 / nanos);
  }

  /** Leaves the cursor at the line's start, so that a sink's output overwrites it. */
  private void show(String text) {
    if (console.terminal() && !closed) {
      console.err().print(WRAP_OFF + text + ERASE_LINE + WRAP_ON + "\r");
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
      context.output(batch);
    }
  }
}
