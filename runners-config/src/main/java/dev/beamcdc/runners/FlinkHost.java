package dev.beamcdc.runners;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Submits jobs from a main method that Flink called, as {@code flink run} and an application
 * cluster do. Flink has then chosen the cluster, the job jar and the savepoint.
 */
final class FlinkHost {
  private FlinkHost() {}

  /** By name, so that asking loads none of Flink. */
  static boolean isPresent() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        frame
                            .getClassName()
                            .equals("org.apache.flink.client.program.PackagedProgram")));
  }

  /** Refuses the options that Beam would ignore here. */
  static void prepare(FlinkPipelineOptions options) {
    checkArgument(
        options.getFlinkMaster().equals("[auto]")
            && options.getFlinkConfDir() == null
            && options.getSavepointPath() == null
            && !options.getAllowNonRestoredState()
            && options.getStateBackend() == null
            && options.getNumberOfExecutionRetries() == -1,
        "Flink started this jar, so give Flink the cluster, the savepoint, the state backend and"
            + " the restart strategy, as with flink run's -m, -s, -n and -D");
    if (options.getFilesToStage() == null) {
      options.setFilesToStage(List.of());
    }
  }

  static RemoteJob submit(Pipeline pipeline, boolean unbounded) {
    FlinkPipelineOptions options = pipeline.getOptions().as(FlinkPipelineOptions.class);
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    Configuration given = Configuration.fromMap(environment.getConfiguration().toMap());
    Configuration settings = ClusterSettings.complete(options, given, unbounded);
    if (!options.getFilesToStage().isEmpty()) {
      Staging.fitToCluster(options);
      List<String> jars =
          new ArrayList<>(given.getOptional(PipelineOptions.JARS).orElse(List.of()));
      options.getFilesToStage().forEach(jar -> jars.add(Path.of(jar).toUri().toString()));
      settings.set(PipelineOptions.JARS, jars);
    }
    environment.configure(settings, Thread.currentThread().getContextClassLoader());
    Context.offer(environment);
    ClusterJob job =
        ClusterJob.submit(
            pipeline, settings, given.getOptional(StateRecoveryOptions.SAVEPOINT_PATH));
    return new HostedJob(job, given.get(DeploymentOptions.ATTACHED));
  }

  private record HostedJob(ClusterJob job, boolean attached) implements RemoteJob {
    @Override
    public String description() {
      return job.description("Flink");
    }

    @Override
    public Optional<MetricResults> follow(Follower follower) {
      return attached ? Optional.of(job.metrics()) : Optional.empty();
    }
  }

  /**
   * Beam asks Flink for an environment and passes it no settings, so it must be handed one that has
   * them. Flink clears the offer when the main method returns.
   */
  private static final class Context extends StreamExecutionEnvironment {
    static void offer(StreamExecutionEnvironment environment) {
      initializeContextEnvironment(unused -> environment);
    }
  }
}
