package dev.beamcdc.launcher.verify;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.failure.RemoteFailure;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.runners.RemoteJob;
import dev.beamcdc.runners.Staging;
import dev.beamcdc.syntax.NearestName;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;

/** Makes a verification's pipelines on a profile, and runs each to its end. */
record VerifyRunner(
    Console console,
    Profile profile,
    Optional<Integer> parallelism,
    List<String> beamOptions,
    List<Path> jars)
    implements RemoteJob.Follower {

  /** It refuses wrong options at once, before any table is read. */
  static VerifyRunner of(
      Console console,
      String name,
      Optional<Integer> parallelism,
      List<String> beamOptions,
      List<Path> jars) {
    List<String> names = Arrays.stream(Profile.values()).map(Profile::toString).toList();
    Profile profile =
        Profile.named(name)
            .orElseThrow(
                () ->
                    new UsageException(
                        "the profile must be one of "
                            + String.join(", ", names)
                            + NearestName.hint(name, names)));
    var runner = new VerifyRunner(console, profile, parallelism, beamOptions, jars);
    if (runner.options().getTempLocation() == null && profile.isRemote()) {
      throw new UsageException(
          "verify needs --tempLocation=…, a place that the workers share with this machine");
    }
    return runner;
  }

  private PipelineOptions options() {
    int processors = Runtime.getRuntime().availableProcessors();
    try {
      PipelineOptions options =
          profile.isRemote() && parallelism.isEmpty()
              ? profile.options(beamOptions)
              : profile.options(parallelism.orElse(processors), beamOptions);
      // Under the job's own name it would be taken for a second launch of the job.
      options.setJobName("beam-cdc-verify-" + UUID.randomUUID());
      Staging.addJars(options, jars);
      return options;
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          requireNonNull(e.getMessage())
              .replaceFirst("Class .* missing a property named '", "unknown option '--"));
    }
  }

  Pipeline newPipeline() {
    return Pipeline.create(options());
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
