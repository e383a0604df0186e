package dev.beamcdc.runners;

import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTS_DIRECTORY;

import com.google.common.base.Throwables;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.runners.core.metrics.MetricsContainerStepMap;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.metrics.FlinkMetricContainer;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.client.JobInitializationException;
import org.apache.flink.runtime.rest.util.RestClientException;

/**
 * A job that a Flink cluster has taken.
 *
 * @param settings those that {@link ClusterSettings} gave it
 * @param resumedFrom the savepoint or checkpoint that it started from
 */
record ClusterJob(JobClient client, Configuration settings, Optional<String> resumedFrom) {
  static ClusterJob submit(
      Pipeline pipeline, Configuration settings, Optional<String> resumedFrom) {
    // Beam's own waiting reports no restart, and fails under flink run --detached.
    pipeline.getOptions().as(FlinkPipelineOptions.class).setAttachedMode(false);
    var submitted = new CompletableFuture<JobClient>();
    try {
      FlinkJobListener.run(pipeline, submitted);
    } catch (RuntimeException e) {
      if (resumedFrom.isPresent() && FlinkStream.isCausedBy(e, JobInitializationException.class)) {
        throw new RefusedJobException(
            "cannot resume from %s: %s"
                .formatted(resumedFrom.get(), Throwables.getRootCause(e).getMessage()));
      }
      if (Throwables.getRootCause(e) instanceof RestClientException answer) {
        // The rest of its message is the server's stack trace.
        throw new RemoteJobException(
            "the cluster did not take the job: "
                + answer.toString().lines().findFirst().orElseThrow(),
            e);
      }
      throw e;
    }
    if (!submitted.isDone()) {
      throw new RemoteJobException(
          "the job was submitted, but cannot be followed while %s is set"
              .formatted(FlinkJobListener.SETTING));
    }
    return new ClusterJob(submitted.join(), settings, resumedFrom);
  }

  boolean checkpoints() {
    return settings.contains(CHECKPOINTS_DIRECTORY);
  }

  String description(String place) {
    String submitted = "Submitted to " + place + " as job " + client.getJobID() + ".";
    if (!checkpoints()) {
      return submitted;
    }
    return submitted
        + "\n"
        + resumedFrom.map(point -> "Resuming from " + point).orElse("Starting anew")
        + ", with checkpoints in "
        + settings.get(CHECKPOINTS_DIRECTORY);
  }

  /** Waits for the job's end, and throws unless it finished. */
  MetricResults metrics() {
    MetricsContainerStepMap steps =
        client
            .getJobExecutionResult()
            .join()
            .getAccumulatorResult(FlinkMetricContainer.ACCUMULATOR_NAME);
    return MetricsContainerStepMap.asAttemptedOnlyMetricResults(
        steps == null ? new MetricsContainerStepMap() : steps);
  }
}
