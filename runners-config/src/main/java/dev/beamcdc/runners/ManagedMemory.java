package dev.beamcdc.runners;

import static org.apache.flink.configuration.TaskManagerOptions.MANAGED_MEMORY_FRACTION;
import static org.apache.flink.configuration.TaskManagerOptions.MANAGED_MEMORY_SIZE;

import java.util.Map;
import org.apache.beam.runners.flink.FlinkPipelineOptions;

/**
 * Sizes the memory in which embedded Flink sorts. Beam would take a share of the free heap however
 * large that is, after a full collection to measure it. Each sort allocates all of its part before
 * the first element.
 */
final class ManagedMemory {
  private static final long MOST_BYTES_PER_SLOT = 512L << 20;

  private ManagedMemory() {}

  /** A size or a share in the user's own settings wins. */
  static Map<String, String> settings(FlinkPipelineOptions options) {
    if (FlinkConfigFolder.ownSettings(options).contains(MANAGED_MEMORY_FRACTION)) {
      return Map.of();
    }
    Runtime runtime = Runtime.getRuntime();
    int slots =
        options.getParallelism() > 0 ? options.getParallelism() : runtime.availableProcessors();
    long share = (long) (runtime.maxMemory() * (double) MANAGED_MEMORY_FRACTION.defaultValue());
    long bytes = Math.min(share, slots * MOST_BYTES_PER_SLOT);
    return Map.of(MANAGED_MEMORY_SIZE.key(), bytes + " b");
  }
}
