package dev.beamcdc.runners;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.flink.metrics.Counter;

/**
 * The Beam counters of jobs on embedded Flink while they run, where Beam gives them only at the
 * end. They add up over all the pipelines that were attached, so a restart does not reset them.
 */
public final class LiveCounters implements AutoCloseable {
  private static final String REPORTER = "metrics.reporter.beam-cdc.";
  static final String ID = "id";

  /** Flink makes its reporters by name, so they find their way back by an id. */
  private static final Map<String, LiveCounters> OPEN = new ConcurrentHashMap<>();

  private final String id = UUID.randomUUID().toString();
  private final IdentityHashMap<Counter, Tally> running = new IdentityHashMap<>();
  private final Map<String, Long> ended = new HashMap<>();

  /** One task's counter. Beam updates it by way of zero, which must not look like a reset. */
  private static final class Tally {
    final String name;
    final Counter counter;
    long highest;

    Tally(String name, Counter counter) {
      this.name = name;
      this.counter = counter;
    }

    long count() {
      highest = Math.max(highest, counter.getCount());
      return highest;
    }
  }

  /** Counts the pipeline that will run with these options of {@link Profile#FLINK_LOCAL}. */
  public void attach(PipelineOptions options) {
    OPEN.put(id, this);
    FlinkConfigFolder.attach(
        options.as(FlinkPipelineOptions.class),
        Map.of(REPORTER + "factory.class", CounterReporter.class.getName(), REPORTER + ID, id));
  }

  /** A namespace's counters by name, as of each step's last bundle. */
  public synchronized SortedMap<String, Long> in(String namespace) {
    String prefix = namespace + ".";
    Map<String, Long> all = new HashMap<>(ended);
    running.values().forEach(tally -> all.merge(tally.name, tally.count(), Long::sum));
    SortedMap<String, Long> counts = new TreeMap<>();
    all.forEach(
        (name, count) -> {
          if (name.startsWith(prefix)) {
            counts.put(name.substring(prefix.length()), count);
          }
        });
    return counts;
  }

  static Optional<LiveCounters> withId(String id) {
    return Optional.ofNullable(OPEN.get(id));
  }

  synchronized void add(String name, Counter counter) {
    running.put(counter, new Tally(name, counter));
  }

  synchronized void remove(Counter counter) {
    Tally tally = running.remove(counter);
    if (tally != null) {
      ended.merge(tally.name, tally.count(), Long::sum);
    }
  }

  @Override
  public void close() {
    OPEN.remove(id);
  }
}
