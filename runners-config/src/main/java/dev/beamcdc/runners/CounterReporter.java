package dev.beamcdc.runners;

import dev.beamcdc.annotation.Internal;
import java.util.Optional;
import java.util.Properties;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** The Flink metric reporter that feeds {@link LiveCounters}. Flink finds it as a service. */
@Internal
public final class CounterReporter implements MetricReporterFactory {
  @Override
  public MetricReporter createMetricReporter(Properties settings) {
    return new Reporter(LiveCounters.withId(settings.getProperty(LiveCounters.ID, "")));
  }

  private record Reporter(Optional<LiveCounters> counters) implements MetricReporter {
    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
      if (metric instanceof Counter counter) {
        counters.ifPresent(it -> it.add(name, counter));
      }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
      if (metric instanceof Counter counter) {
        counters.ifPresent(it -> it.remove(counter));
      }
    }

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}
  }
}
