package dev.beamcdc.runners;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.client.JobInitializationException;
import org.apache.flink.runtime.state.BackendBuildingException;

/** Runs an unbounded pipeline on embedded Flink, from the latest checkpoint of a folder. */
final class FlinkStream {
  private static final long CHECKPOINT_MILLIS = 5_000;
  private static final long LAST_CHECKPOINT_SECONDS = 60;

  private FlinkStream() {}

  static Optional<PipelineResult> run(
      Pipeline pipeline, Checkpoints checkpoints, CompletableFuture<?> stop) throws IOException {
    checkpoints.tidy();
    Optional<Path> latest = checkpoints.latest();
    String run = location(checkpoints.newRun());
    configure(pipeline.getOptions().as(FlinkPipelineOptions.class), run, latest);
    var submitted = new CompletableFuture<JobClient>();
    var unused = submitted.thenCompose(job -> stop.thenCompose(request -> stop(job, run)));

    try {
      PipelineResult result = FlinkJobListener.run(pipeline, submitted);
      checkpoints.tidy();
      return Optional.of(result);
    } catch (RuntimeException e) {
      if (stop.isDone() && isCausedBy(e, JobCancellationException.class)) {
        return Optional.empty();
      }
      if (latest.isPresent()
          && (isCausedBy(e, JobInitializationException.class)
              || isCausedBy(e, BackendBuildingException.class))) {
        throw new UnusableCheckpointException(latest.get(), e);
      }
      throw e;
    }
  }

  private static void configure(FlinkPipelineOptions options, String run, Optional<Path> latest) {
    if (options.getCheckpointingInterval() == -1) {
      options.setCheckpointingInterval(CHECKPOINT_MILLIS);
    }
    // Otherwise what a step holds back is stored in the checkpoint, and not written before it.
    options.setFinishBundleBeforeCheckpointing(true);
    Map<String, String> settings = new HashMap<>(Settings.load("flink-local.streaming"));
    settings.put("execution.checkpointing.dir", run);
    settings.put(FlinkJobListener.SETTING, FlinkJobListener.class.getName());
    latest.ifPresent(path -> settings.put("execution.state-recovery.path", location(path)));
    FlinkConfigFolder.attach(options, settings);
  }

  /**
   * Gives the savepoint's path. A job that is still starting, or whose sink is stuck, takes none
   * and is cancelled.
   */
  static CompletableFuture<Optional<String>> stop(JobClient job, String folder) {
    return job.stopWithSavepoint(false, folder, SavepointFormatType.NATIVE)
        .thenApply(Optional::of)
        .orTimeout(LAST_CHECKPOINT_SECONDS, SECONDS)
        .exceptionallyCompose(
            failure -> job.cancel().handle((cancelled, ended) -> Optional.empty()));
  }

  /** Flink does not decode a URI's escapes. */
  private static String location(Path path) {
    return "file://" + path.toAbsolutePath();
  }

  static boolean isCausedBy(Throwable failure, Class<?> type) {
    return Throwables.getCausalChain(failure).stream().anyMatch(type::isInstance);
  }
}
