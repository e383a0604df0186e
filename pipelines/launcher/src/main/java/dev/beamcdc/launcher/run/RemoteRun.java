package dev.beamcdc.launcher.run;

import dev.beamcdc.launcher.config.WorkerOutput;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.StopSignals;
import dev.beamcdc.launcher.failure.RemoteFailure;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.runners.RemoteJob;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.metrics.MetricResults;
import org.jspecify.annotations.Nullable;

/**
 * Submits a pipeline to a remote runner and follows it. The runner restarts it and keeps its state.
 */
final class RemoteRun implements RemoteJob.Follower {
  private final Console console;
  private final StatusLine statusLine;
  private final JobRecords records;
  private final CompletableFuture<Boolean> stop = new CompletableFuture<>();
  private @Nullable StopSignals signals;

  RemoteRun(Console console, StatusLine statusLine, JobRecords records) {
    this.records = records;
    this.console = console;
    this.statusLine = statusLine;
  }

  /** Empty if the job is still running, or ended without metrics. */
  Optional<MetricResults> run(
      Profile profile, Pipeline pipeline, boolean unbounded, WorkerOutput output) {
    output.makeFolders();
    RemoteJob job = profile.submit(pipeline, unbounded);
    records.started();
    tell(job.description());
    if (output.prints()) {
      tell("Note: the sink prints to the workers' standard output, not here.");
    }
    try {
      return job.follow(this);
    } finally {
      if (signals != null) {
        signals.close();
      }
    }
  }

  @Override
  public void tell(String message) {
    console.err().println(message);
  }

  @Override
  public void status(String words) {
    statusLine.showRemoteStatus("The job is " + words);
  }

  @Override
  public void failed(String stackTrace) {
    RemoteFailure failure = RemoteFailure.parse(stackTrace);
    if (!failure.code().isTransient()) {
      throw failure;
    }
    tell("Failed: " + failure.getMessage());
  }

  @Override
  public void ended() {
    records.ended();
  }

  @Override
  public CompletableFuture<?> stopRequest() {
    signals =
        new StopSignals(
            () -> {
              tell(
                  "Stopping. Press Ctrl-C again to quit at once, which may leave the job running.");
              stop.complete(true);
            });
    return stop;
  }
}
