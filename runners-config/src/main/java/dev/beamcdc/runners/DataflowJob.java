package dev.beamcdc.runners;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import java.util.Locale;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.options.StreamingOptions;

/** A job on Dataflow. It names no class of that runner, which only one build has. */
record DataflowJob(String name, PipelineResult result, boolean unbounded) implements RemoteJob {
  /** Beam gives options of the same name the same value, so this reaches the runner's own. */
  public interface WorkerOptions extends StreamingOptions {
    int getNumberOfWorkerHarnessThreads();

    void setNumberOfWorkerHarnessThreads(int threads);
  }

  static DataflowJob submit(Pipeline pipeline, boolean unbounded) {
    WorkerOptions options = pipeline.getOptions().as(WorkerOptions.class);
    if (unbounded) {
      options.setStreaming(true);
      if (options.getNumberOfWorkerHarnessThreads() == 0) {
        String threads = Settings.load("dataflow.streaming").get("numberOfWorkerHarnessThreads");
        options.setNumberOfWorkerHarnessThreads(Integer.parseInt(requireNonNull(threads)));
      }
    }
    try {
      return new DataflowJob(options.getJobName(), pipeline.run(), unbounded);
    } catch (RuntimeException e) {
      // The outer exceptions say what was being done, and only the innermost why it failed.
      Throwable cause = Throwables.getRootCause(e);
      String why = cause == e ? e.getMessage() : e.getMessage() + "\n" + cause;
      throw new RemoteJobException("the job was not submitted: " + why, e);
    }
  }

  /** Dataflow takes small letters, digits and inner hyphens, and a letter must come first. */
  static String validName(String name) {
    String words =
        CharMatcher.is('-').trimFrom(name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"));
    return words.matches("[a-z].*") ? words : CharMatcher.is('-').trimFrom("job-" + words);
  }

  @Override
  public String description() {
    return "Submitted to Dataflow as the job "
        + name
        + (unbounded
            ? ". It runs until you drain or cancel it there."
            : ". Ctrl-C leaves it running.");
  }

  @Override
  public Optional<MetricResults> follow(Follower follower) {
    if (unbounded) {
      return Optional.empty();
    }
    follower.status("on Dataflow");
    PipelineResult.State end = result.waitUntilFinish();
    if (end == null || !end.isTerminal()) {
      throw new RemoteJobException("lost contact with the job " + name + ", which may still run");
    }
    if (end != PipelineResult.State.DONE) {
      throw new RemoteJobException(
          "the job " + name + " ended in the state " + end + "; its log on Dataflow has the cause");
    }
    return Optional.of(result.metrics());
  }
}
