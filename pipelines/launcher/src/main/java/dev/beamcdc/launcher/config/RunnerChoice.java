package dev.beamcdc.launcher.config;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.runners.Staging;
import dev.beamcdc.syntax.NearestName;
import java.util.Arrays;
import java.util.List;
import org.apache.beam.sdk.options.PipelineOptions;

/** Turns a command's {@code --profile} and Beam options into a runner's options. */
public final class RunnerChoice {
  /** More tasks only make a small job start more slowly, and a large job sets its parallelism. */
  private static final int MAX_DEFAULT_PARALLELISM = 4;

  private RunnerChoice() {}

  public static Profile profile(String name) {
    List<String> names = Arrays.stream(Profile.values()).map(Profile::toString).toList();
    return Profile.named(name)
        .orElseThrow(
            () ->
                new UsageException(
                    "the profile must be one of "
                        + String.join(", ", names)
                        + NearestName.hint(name, names)));
  }

  public static PipelineOptions options(
      Profile profile, PipelineFile file, List<String> beamOptions, UserJars jars) {
    int localParallelism =
        Math.min(MAX_DEFAULT_PARALLELISM, Runtime.getRuntime().availableProcessors());
    try {
      PipelineOptions options =
          profile.isRemote() && file.parallelism().isEmpty()
              ? profile.options(beamOptions)
              : profile.options(file.parallelism().orElse(localParallelism), beamOptions);
      Staging.addJars(options, jars.paths());
      return options;
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          requireNonNull(e.getMessage())
              .replaceFirst("Class .* missing a property named '", "unknown option '--"));
    }
  }
}
