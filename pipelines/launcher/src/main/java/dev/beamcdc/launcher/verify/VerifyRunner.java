package dev.beamcdc.launcher.verify;

import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.failure.RemoteFailure;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.runners.RemoteJob;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;

/** Makes a verification's pipelines on a profile, and runs each to its end. */
record VerifyRunner(Console console, Profile profile, Supplier<PipelineOptions> options)
    implements RemoteJob.Follower {
  /** It refuses wrong options at once, before any table is read. */
  VerifyRunner {
    if (options.get().getTempLocation() == null && profile.isRemote()) {
      throw new UsageException(
          "verify needs --tempLocation=…, a place that the workers share with this machine");
    }
  }

  Pipeline newPipeline() {
    PipelineOptions own = options.get();
    // Under the job's own name it would be taken for a second launch of the job.
    own.setJobName("beam-cdc-verify-" + UUID.randomUUID());
    return Pipeline.create(own);
  }

  void run(Pipeline pipeline) {
    if (profile.isRemote()) {
      RemoteJob job = profile.submit(pipeline, false);
      tell(job.description());
      var unused = job.follow(this);
      return;
    }
    tell("Reading on " + profile);
    PipelineResult.State end = pipeline.run().waitUntilFinish();
    if (end != PipelineResult.State.DONE) {
      throw new IllegalStateException("it ended in the state " + end);
    }
  }

  @Override
  public void tell(String message) {
    console.err().println(message);
  }

  @Override
  public void status(String words) {}

  @Override
  public void failed(String stackTrace) {
    throw RemoteFailure.parse(stackTrace);
  }

  @Override
  public CompletableFuture<?> stopRequest() {
    return new CompletableFuture<>();
  }
}
