package dev.beamcdc.beam.control;

import static java.util.Comparator.comparing;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * The readers that run in this process, for a source with several of them. None can report for the
 * whole job, so a launcher in the same process asks them all, and publishes the status.
 */
public final class LocalReaders {
  /** Weak, since a runner may drop a reader without closing it. */
  private static final Map<Reader, Long> OPTIONS_IDS = new WeakHashMap<>();

  /** How far one reader is. The parts mean what they do in {@link JobStatus}. */
  public record Report(Instant caughtUpTo, Duration lag, Optional<String> waitingFor) {}

  /** Another thread calls it, also while the reader is blocked, so it must not wait. */
  public interface Reader {
    Report report();
  }

  private LocalReaders() {}

  public static synchronized void add(PipelineOptions options, Reader reader) {
    OPTIONS_IDS.put(reader, options.getOptionsId());
  }

  /** Its pipeline's other readers go too, since the rest would understate the job's lag. */
  public static synchronized void remove(Reader reader) {
    Long id = OPTIONS_IDS.get(reader);
    OPTIONS_IDS.values().removeIf(other -> other.equals(id));
  }

  /** The report of the reader that is furthest behind, in the pipeline with these options. */
  public static synchronized Optional<Report> slowest(PipelineOptions options) {
    long id = options.getOptionsId();
    return OPTIONS_IDS.entrySet().stream()
        .filter(entry -> entry.getValue() == id)
        .map(entry -> entry.getKey().report())
        .max(comparing(Report::lag).thenComparing(report -> report.waitingFor().isPresent()));
  }
}
