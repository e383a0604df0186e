package dev.beamcdc.runners;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.client.JobInitializationException;
import org.apache.flink.runtime.state.BackendBuildingException;

/** Runs an unbounded pipeline on embedded Flink, from the latest checkpoint of a folder. */
final class FlinkStream {
  private static final long CHECKPOINT_MILLIS = 5_000;
  private static final int STOP_ATTEMPTS = 40;
  private static final long LAST_CHECKPOINT_SECONDS = 60;
  private static final long SAVEPOINT_RETRY_MILLIS = 200;

  private final Checkpoints checkpoints;
  private final CompletableFuture<?> stop;
  private final Consumer<String> notices;

  FlinkStream(Checkpoints checkpoints, CompletableFuture<?> stop, Consumer<String> notices) {
    this.checkpoints = checkpoints;
    this.stop = stop;
    this.notices = notices;
  }

  /**
   * Flink changes backends only through a canonical savepoint. So if the checkpoint is another
   * backend's, the job first runs on that one until it has stopped with such a savepoint. A crash
   * before then leaves a checkpoint of the old backend, and the next run starts the move again.
   */
  Optional<PipelineResult> run(Supplier<Pipeline> pipelines) throws IOException {
    Pipeline pipeline = pipelines.get();
    Optional<StateBackend> wanted = StateBackend.wanted(options(pipeline));
    Optional<StateBackend> stored = storedBackend();
    if (wanted.isPresent() && stored.isPresent() && !stored.equals(wanted)) {
      notices.accept(
          "Moving the job's state from %s to %s, through a savepoint."
              .formatted(stored.get(), wanted.get()));
      Optional<PipelineResult> result = runOn(stored, pipeline, this::stopForMove);
      if (stop.isDone()) {
        return result;
      }
      checkState(storedBackend().isEmpty(), "the job ended without a canonical savepoint");
      pipeline = pipelines.get();
    }
    return runOn(wanted, pipeline, this::stopOnRequest);
  }

  private Optional<StateBackend> storedBackend() throws IOException {
    Optional<Path> latest = checkpoints.latest();
    return latest.isEmpty() ? Optional.empty() : CheckpointMetadata.read(latest.get()).backend();
  }

  /** {@code stopper} gets the job once Flink has it, and the folder for its savepoint. */
  private Optional<PipelineResult> runOn(
      Optional<StateBackend> backend, Pipeline pipeline, BiConsumer<JobClient, String> stopper)
      throws IOException {
    checkpoints.tidy();
    Optional<Path> latest = checkpoints.latest();
    if (latest.isPresent()) {
      notices.accept("Restoring " + CheckpointMetadata.read(latest.get()).size() + " of state.");
    }
    Path run = checkpoints.newRun();
    configure(options(pipeline), backend, run, latest);
    var submitted = new CompletableFuture<JobClient>();
    var unused = submitted.thenAccept(job -> stopper.accept(job, location(run)));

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
              || isCausedBy(e, BackendBuildingException.class))
          && !isCausedBy(e, OutOfMemoryError.class)) {
        throw new UnusableCheckpointException(latest.get(), e);
      }
      throw e;
    }
  }

  private static FlinkPipelineOptions options(Pipeline pipeline) {
    return pipeline.getOptions().as(FlinkPipelineOptions.class);
  }

  static long checkpointMillis(FlinkPipelineOptions options) {
    long given = options.getCheckpointingInterval();
    return given == -1 ? CHECKPOINT_MILLIS : given;
  }

  private static void configure(
      FlinkPipelineOptions options, Optional<StateBackend> backend, Path run, Optional<Path> latest)
      throws IOException {
    options.setCheckpointingInterval(checkpointMillis(options));
    // Otherwise what a step holds back is stored in the checkpoint, and not written before it.
    options.setFinishBundleBeforeCheckpointing(true);

    Map<String, String> defaults = new HashMap<>(Settings.load("flink-local.streaming"));
    defaults.put(FlinkJobListener.SETTING, FlinkJobListener.class.getName());
    defaults.put(ShortManifest.SETTING, ShortManifest.class.getName());
    if (latest.isPresent()) {
      Path metadata = CheckpointMetadata.forRestore(latest.get());
      defaults.put("execution.state-recovery.path", BufferedCheckpointFiles.location(metadata));
    }
    String workFolder = Checkpoints.workFolder(run).toAbsolutePath().toString();
    // Flink would split the path at these. RocksDB then uses Flink's temporary folder.
    if (!workFolder.contains(",") && !workFolder.contains(File.pathSeparator)) {
      defaults.put("state.backend.rocksdb.localdir", workFolder);
    }

    Map<String, String> fixed = new HashMap<>(Settings.load("flink-local.fixed"));
    fixed.put("execution.checkpointing.dir", location(run));
    options.setStateBackendStoragePath(location(run));
    if (backend.isPresent()) {
      options.setStateBackend(null);
      options.setStateBackendFactory(null);
      fixed.put(StateBackendOptions.STATE_BACKEND.key(), backend.get().type);
    }
    FlinkConfigFolder.attach(options, defaults, fixed);
  }

  private void stopOnRequest(JobClient job, String folder) {
    var unused = stop.thenCompose(request -> stop(job, folder));
  }

  /**
   * Gives the savepoint's path. A job that is still starting, or whose sink is stuck, takes none
   * and is cancelled.
   */
  static CompletableFuture<Optional<String>> stop(JobClient job, String folder) {
    return savepoint(job, folder, STOP_ATTEMPTS)
        .thenApply(Optional::of)
        .orTimeout(LAST_CHECKPOINT_SECONDS, SECONDS)
        .exceptionallyCompose(
            failure -> job.cancel().handle((cancelled, ended) -> Optional.empty()));
  }

  /** Flink refuses while any task is starting, which can be after others have begun to write. */
  private static CompletableFuture<String> savepoint(JobClient job, String folder, int attempts) {
    return job.stopWithSavepoint(false, folder, SavepointFormatType.NATIVE)
        .exceptionallyComposeAsync(
            failure ->
                attempts > 1 && isStarting(failure)
                    ? savepoint(job, folder, attempts - 1)
                    : CompletableFuture.failedFuture(failure),
            delayedExecutor(SAVEPOINT_RETRY_MILLIS, MILLISECONDS));
  }

  private static boolean isStarting(Throwable failure) {
    // The failure may have crossed a class loader as text.
    return Throwables.getStackTraceAsString(failure)
        .contains(CheckpointFailureReason.NOT_ALL_REQUIRED_TASKS_RUNNING.message());
  }

  /** A request to stop meanwhile waits for the move's savepoint as it would for its own. */
  private void stopForMove(JobClient job, String folder) {
    stopWithCanonicalSavepoint(job, folder);
    var unused =
        stop.thenComposeAsync(
            request -> job.cancel(), delayedExecutor(LAST_CHECKPOINT_SECONDS, SECONDS));
  }

  /** Flink refuses until every task has restored its state, so it is asked until the job ends. */
  private void stopWithCanonicalSavepoint(JobClient job, String folder) {
    var unused =
        job.stopWithSavepoint(false, folder, SavepointFormatType.CANONICAL)
            .whenCompleteAsync(
                (path, failure) -> {
                  if (failure == null || job.getJobExecutionResult().isDone()) {
                    return;
                  }
                  if (stop.isDone()) {
                    var unusedEnd = job.cancel();
                  } else {
                    stopWithCanonicalSavepoint(job, folder);
                  }
                },
                delayedExecutor(SAVEPOINT_RETRY_MILLIS, MILLISECONDS));
  }

  /** Flink does not decode a URI's escapes. */
  private static String location(Path path) {
    return "file://" + path.toAbsolutePath();
  }

  static boolean isCausedBy(Throwable failure, Class<?> type) {
    return Throwables.getCausalChain(failure).stream().anyMatch(type::isInstance);
  }
}
