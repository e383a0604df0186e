package dev.beamcdc.beam.verify;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;

/** Tells the user what is going on, but only every few seconds. Threads share it. */
final class Progress {
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  private final Consumer<String> listener;
  private long toldAt = System.nanoTime();
  private String task = "";
  private long sourceRows;
  private long sinkRows;

  Progress(Consumer<String> listener) {
    this.listener = listener;
  }

  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  synchronized void tell(String line) {
    toldAt = System.nanoTime();
    listener.accept(line);
  }

  synchronized void begin(String newTask) {
    task = newTask;
    sourceRows = 0;
    sinkRows = 0;
    tellIfDue();
  }

  synchronized void readInSource(long rows) {
    sourceRows += rows;
    tellIfDue();
  }

  synchronized void readInSink(long rows) {
    sinkRows += rows;
    tellIfDue();
  }

  private void tellIfDue() {
    if (System.nanoTime() - toldAt >= INTERVAL.toNanos()) {
      tell(
          task
              + (sourceRows == 0 ? "" : "; " + count(sourceRows, "row") + " read in the source")
              + (sinkRows == 0 ? "" : "; " + count(sinkRows, "row") + " read in the sink"));
    }
  }
}
