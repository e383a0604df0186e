package dev.beamcdc.benchmarks;

import com.google.common.math.Quantiles;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Times passes by the calling thread's CPU time, for about {@code period} each. */
public record CpuTimer(Duration period) {
  private static final int LEAST_ROUNDS = 3;

  public void warmUp(List<Runnable> passes) {
    var unused = medians(passes);
  }

  /** The median nanoseconds of each pass. They take turns, so that load affects all alike. */
  public double[] medians(List<Runnable> passes) {
    List<List<Long>> times = new ArrayList<>();
    passes.forEach(pass -> times.add(new ArrayList<>()));
    long end = now() + period.toNanos() * passes.size();
    for (int round = 0; round < LEAST_ROUNDS || now() < end; round++) {
      for (int i = 0; i < passes.size(); i++) {
        long start = now();
        passes.get(i).run();
        times.get(i).add(now() - start);
      }
    }
    return times.stream().mapToDouble(Quantiles.median()::compute).toArray();
  }

  private static long now() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }
}
