package dev.beamcdc.launcher.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.beamcdc.beam.connector.StreamOptions;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Rules;
import dev.beamcdc.error.ErrorReport;
import dev.beamcdc.launcher.config.StateSettings;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.StopSignals;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.launcher.monitor.JobMonitor;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.tooling.KeyLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.values.PCollection;
import picocli.CommandLine.ExitCode;

/**
 * Runs a pipeline. One with an unbounded source resumes from its state folder, starts again after a
 * transient failure, and ends on a signal.
 */
final class Job {
  /** Builds the pipeline anew for each try. */
  interface Graph {
    /** Calls {@code afterSource} with the source's output, before it applies anything else. */
    void build(Pipeline pipeline, Consumer<PCollection<ChangeBatch>> afterSource);
  }

  /** A minute for the last checkpoint, and then time for the runner to cancel the job. */
  private static final Duration STOP_LIMIT = Duration.ofSeconds(90);

  private static final long SHUTDOWN_HOOK_SECONDS = 10;

  private final Console console;
  private final Profile profile;
  private final StateFolder state;
  private final ControlChannel control;
  private final JobMonitor monitor;
  private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
  private boolean unbounded;
  private boolean resumes;

  Job(Console console, Profile profile, StateSettings stateSettings, JobMonitor monitor) {
    this.console = console;
    this.profile = profile;
    this.state = new StateFolder(stateSettings);
    this.control = stateSettings.control();
    this.monitor = monitor;
  }

  /** Whether an unbounded source would go on from a checkpoint. */
  boolean hasCheckpoint() {
    try {
      return profile.checkpoints() && state.checkpoints().latest().isPresent();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Empty if the job was stopped in a way that leaves no metrics. */
  Optional<PipelineResult> run(Supplier<PipelineOptions> options, Graph graph) {
    try (state) {
      Pipeline pipeline = build(options.get(), graph);
      if (!unbounded) {
        return Optional.of(runBounded(pipeline));
      }
      try (var deadline = new StopDeadline(STOP_LIMIT, this::abandon);
          var signals = new StopSignals(() -> requestStop(deadline))) {
        console.err().println(opening());
        if (profile.checkpoints()) {
          monitor.followLocal(control, state.checkpoints());
        }
        Optional<PipelineResult> result = keepRunning(pipeline, options, graph);
        console.err().println(closing(result.isPresent()));
        return result;
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private Pipeline build(PipelineOptions options, Graph graph) throws IOException {
    if (profile.checkpoints()) {
      state.recall(options.as(StreamOptions.class));
      monitor.attach(options);
    }
    Pipeline pipeline = Pipeline.create(options);
    graph.build(pipeline, this::afterSource);
    profile.warmUp(pipeline);
    if (unbounded && profile.checkpoints()) {
      state.remember(pipeline);
    }
    return pipeline;
  }

  private void afterSource(PCollection<ChangeBatch> changes) {
    unbounded = changes.isBounded() == PCollection.IsBounded.UNBOUNDED;
    try {
      resumes = unbounded && profile.checkpoints() && state.claim();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /**
   * For a sink that finds its rows by key. It refuses to resume with rules that change the keys.
   */
  PCollection<ChangeBatch> watchKeys(PCollection<ChangeBatch> changes, Rules rules) {
    try {
      return unbounded && profile.checkpoints()
          ? KeyFile.watch(changes, rules, state.path(), resumes)
          : changes;
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Refuses to resume under another mask key, unless the source then loads its tables again. */
  void checkMaskKey(Rules rules, boolean reloads) {
    try {
      if (unbounded && profile.checkpoints()) {
        MaskKeyFile.update(state.path(), KeyLog.maskKeyCheck(rules), resumes && !reloads);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static PipelineResult runBounded(Pipeline pipeline) {
    PipelineResult result = pipeline.run();
    PipelineResult.State end = result.waitUntilFinish();
    if (end != PipelineResult.State.DONE) {
      throw new IllegalStateException("it ended in the state " + end);
    }
    return result;
  }

  private Optional<PipelineResult> keepRunning(
      Pipeline first, Supplier<PipelineOptions> options, Graph graph) throws IOException {
    var restarts = new Restarts();
    for (int tries = 0; !stop.isDone(); tries++) {
      long start = System.nanoTime();
      boolean built = false;
      try {
        Pipeline pipeline = tries == 0 ? first : build(options.get(), graph);
        built = true;
        return profile.runUnbounded(
            startingWith(pipeline, options, graph),
            state.checkpoints(),
            stop,
            console.err()::println);
      } catch (RuntimeException e) {
        // The file was sound a moment ago, so a check before launch now fails for the outage.
        ErrorReport error = ErrorReport.of(e);
        boolean isTransient = built ? error.code().isTransient() : !(e instanceof UsageException);
        Optional<Duration> pause = restarts.after(Duration.ofNanos(System.nanoTime() - start));
        if (!profile.checkpoints() || !isTransient || pause.isEmpty()) {
          throw e;
        }
        waitOut(error, pause.get());
      } finally {
        if (profile.checkpoints()) {
          state.afterRun();
        }
      }
    }
    return Optional.empty();
  }

  /** Gives the pipeline that is built already, and after that new ones. */
  private Supplier<Pipeline> startingWith(
      Pipeline built, Supplier<PipelineOptions> options, Graph graph) {
    var ready = new ArrayDeque<>(List.of(built));
    return () -> {
      try {
        return ready.isEmpty() ? build(options.get(), graph) : ready.remove();
      } catch (IOException e) {
        throw unusable(e);
      }
    };
  }

  private void waitOut(ErrorReport error, Duration pause) {
    monitor.failed(error.message());
    console.err().println("Failed: " + error.message());
    if (!stop.isDone()) {
      console.err().println("Starting again in " + pause.toSeconds() + " s.");
      stop.copy().completeOnTimeout(false, pause.toMillis(), MILLISECONDS).join();
    }
  }

  private void requestStop(StopDeadline deadline) {
    console.err().println("Stopping. Press Ctrl-C again to quit at once.");
    deadline.start();
    stop.complete(true);
  }

  /** Ends the process around a step that ignores the runner. The last checkpoint stays whole. */
  private void abandon() {
    console
        .err()
        .println("beam-cdc: the job did not stop within " + STOP_LIMIT.toSeconds() + " s.");
    console.err().println(closing(false));
    // The runner's shutdown hooks remove its scratch files, but may wait for that step too.
    CompletableFuture.delayedExecutor(SHUTDOWN_HOOK_SECONDS, SECONDS, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(ExitCode.SOFTWARE));
    System.exit(ExitCode.SOFTWARE);
  }

  private String opening() {
    if (!profile.checkpoints()) {
      return "Note: the profile "
          + profile
          + " does not checkpoint, so this job cannot resume and may lose changes when it stops.";
    }
    return (resumes ? "Resuming from the checkpoint in " : "Starting anew, with checkpoints in ")
        + state.path();
  }

  private String closing(boolean withCheckpoint) {
    if (!profile.checkpoints()) {
      return "Stopped.";
    }
    return withCheckpoint
        ? "Stopped. The same command goes on from here."
        : "Stopped without a last checkpoint. The same command goes on from the one before.";
  }

  private RuntimeException unusable(IOException cause) {
    return new UncheckedIOException(
        new IOException("cannot keep state in " + state.path() + " (" + cause + ")"));
  }
}
