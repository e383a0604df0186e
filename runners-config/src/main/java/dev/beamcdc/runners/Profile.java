package dev.beamcdc.runners;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.joda.time.Duration;

/** A runner with the options that suit it. */
public enum Profile {
  FLINK_LOCAL("flink-local", "parallelism") {
    @Override
    void complete(PipelineOptions options) {
      FlinkPipelineOptions flink = options.as(FlinkPipelineOptions.class);
      checkArgument(
          flink.getFlinkMaster().equals("[local]") && flink.getSavepointPath() == null,
          "--flinkMaster and --savepointPath need --profile flink-cluster");
      Map<String, String> settings = new HashMap<>(Settings.load(this + ".flink"));
      settings.putAll(ManagedMemory.settings(flink));
      FlinkConfigFolder.attach(flink, settings);
      warmUp();
    }

    @Override
    public void warmUp() {
      FlinkWarmUp.start();
    }

    @Override
    public void warmUp(Pipeline pipeline) {
      FlinkWarmUp.generateInvokers(pipeline);
    }

    @Override
    public boolean checkpoints() {
      return true;
    }

    @Override
    public Optional<PipelineResult> runUnbounded(
        Supplier<Pipeline> pipelines,
        Checkpoints checkpoints,
        CompletableFuture<?> stop,
        Consumer<String> notices)
        throws IOException {
      return new FlinkStream(checkpoints, stop, notices).run(pipelines);
    }
  },
  FLINK_CLUSTER("flink-cluster", "parallelism") {
    @Override
    void complete(PipelineOptions options) {
      if (FlinkHost.isPresent()) {
        FlinkHost.prepare(options.as(FlinkPipelineOptions.class));
      } else {
        FlinkSession.address(options.as(FlinkPipelineOptions.class));
      }
    }

    @Override
    public boolean isRemote() {
      return true;
    }

    @Override
    public RemoteJob submit(Pipeline pipeline, boolean unbounded) {
      return FlinkHost.isPresent()
          ? FlinkHost.submit(pipeline, unbounded)
          : new FlinkSession(pipeline.getOptions().as(FlinkPipelineOptions.class))
              .submit(pipeline, unbounded);
    }
  },
  /** Needs {@code beam-runners-google-cloud-dataflow-java} on the class path. */
  DATAFLOW("dataflow", "maxNumWorkers") {
    @Override
    void complete(PipelineOptions options) {
      checkArgument(
          options.getTempLocation().startsWith("gs://"), "--tempLocation must start with gs://");
    }

    @Override
    public String jobName(String name) {
      return DataflowJob.validName(name);
    }

    @Override
    public boolean isRemote() {
      return true;
    }

    @Override
    public boolean mayShareFolders() {
      return false;
    }

    @Override
    public RemoteJob submit(Pipeline pipeline, boolean unbounded) {
      return DataflowJob.submit(pipeline, unbounded);
    }
  },
  DIRECT("direct", "targetParallelism");

  private final String label;
  private final String parallelismOption;

  Profile(String label, String parallelismOption) {
    this.label = label;
    this.parallelismOption = parallelismOption;
  }

  public static Optional<Profile> named(String name) {
    return Arrays.stream(values())
        .filter(profile -> profile.label.equalsIgnoreCase(name))
        .findFirst();
  }

  /** The version of Flink on the class path, whose minor version a cluster must have. */
  public static String flinkVersion() {
    return EnvironmentInformation.getVersion();
  }

  /** The time between the checkpoints of a streaming job on embedded Flink. */
  public static java.time.Duration checkpointInterval(PipelineOptions options) {
    return java.time.Duration.ofMillis(
        FlinkStream.checkpointMillis(options.as(FlinkPipelineOptions.class)));
  }

  /** The profile of the runner that called this process's main method, if one did. */
  public static Optional<Profile> ofHost() {
    return FlinkHost.isPresent() ? Optional.of(FLINK_CLUSTER) : Optional.empty();
  }

  /** As {@link #options(List)}, with a parallelism that an override may still change. */
  public PipelineOptions options(int parallelism, List<String> overrides) {
    return options(Map.of(parallelismOption, Integer.toString(parallelism)), overrides);
  }

  /**
   * This profile's options.
   *
   * @param overrides Beam options such as {@code --maxBundleSize=100}, which win over the profile's
   * @throws IllegalArgumentException if Beam does not know an override or cannot read its value
   */
  public PipelineOptions options(List<String> overrides) {
    return options(Map.of(), overrides);
  }

  private PipelineOptions options(Map<String, String> more, List<String> overrides) {
    Map<String, String> settings = new HashMap<>(Settings.load(label));
    settings.putAll(more);
    List<String> given =
        overrides.stream()
            .map(
                override ->
                    override.replaceFirst("^--parallelism=", "--" + parallelismOption + "="))
            .toList();
    for (String override : given) {
      String name = override.replaceAll("^--|=.*", "");
      checkArgument(
          !name.equals("runner"), "the profile chooses the runner, so --runner cannot be set");
      checkArgument(
          !name.equals(parallelismOption) || !override.matches(".*=(0+|-.*)"),
          "the parallelism must be at least 1");
      settings.remove(name);
    }
    List<String> missing =
        settings.entrySet().stream()
            .filter(setting -> setting.getValue().isEmpty())
            .map(setting -> "--" + setting.getKey() + "=…")
            .sorted()
            .toList();
    checkArgument(missing.isEmpty(), "the profile %s needs %s", this, String.join(" ", missing));
    Stream<String> defaults =
        settings.entrySet().stream()
            .map(setting -> "--" + setting.getKey() + "=" + setting.getValue());
    PipelineOptions options =
        PipelineOptionsFactory.fromArgs(
                Stream.concat(defaults, given.stream()).toArray(String[]::new))
            .withValidation()
            .create();
    complete(options);
    return options;
  }

  /** Starts to load the runner in the background, so that a job starts sooner. It is optional. */
  public void warmUp() {}

  /** As {@link #warmUp()}, for the steps of a pipeline that is about to run. */
  public void warmUp(Pipeline pipeline) {}

  /** The nearest name that the runner accepts. */
  public String jobName(String name) {
    return name;
  }

  /** Whether a local path can be the same folder here and on every worker. */
  public boolean mayShareFolders() {
    return true;
  }

  /** Whether jobs run elsewhere, and so start with {@link #submit}. */
  public boolean isRemote() {
    return false;
  }

  /**
   * Hands a pipeline with this profile's options to its cluster or service.
   *
   * @param unbounded whether it has an unbounded source
   * @throws RefusedJobException if the job would not be safe as it is
   */
  public RemoteJob submit(Pipeline pipeline, boolean unbounded) {
    throw new IllegalStateException("the profile " + this + " runs jobs in this process");
  }

  /** Whether {@link #runUnbounded} uses its checkpoints. */
  public boolean checkpoints() {
    return false;
  }

  /** Whether {@link #endBundlesAtCheckpoints} has an effect. */
  public boolean hasLongBundles(PipelineOptions options) {
    return options.getRunner() == FlinkRunner.class;
  }

  /** Sets the time between checkpoints, where a runner has one and the options leave it open. */
  public void suggestCheckpointMillis(PipelineOptions options, long millis) {
    if (hasLongBundles(options)) {
      FlinkPipelineOptions flink = options.as(FlinkPipelineOptions.class);
      if (flink.getCheckpointingInterval() == -1) {
        flink.setCheckpointingInterval(millis);
      }
    }
  }

  /** Makes an unbounded job keep a bundle open until the next checkpoint, where a runner can. */
  public void endBundlesAtCheckpoints(PipelineOptions options) {
    if (hasLongBundles(options)) {
      FlinkPipelineOptions flink = options.as(FlinkPipelineOptions.class);
      flink.setMaxBundleSize(Long.MAX_VALUE);
      flink.setMaxBundleTimeMills(Duration.standardHours(1).getMillis());
    }
  }

  /**
   * Runs a pipeline that has an unbounded source in this process, from the latest checkpoint, until
   * it fails or {@code stop} completes.
   *
   * @param pipelines gives a new pipeline, with new options, at each call. Moving the state to
   *     another backend takes two
   * @param notices gets lines for the user, about work that can take a while
   * @return empty if the job had to be cancelled, without a last checkpoint or metrics
   * @throws UnusableCheckpointException if the checkpoint cannot be restored
   */
  public Optional<PipelineResult> runUnbounded(
      Supplier<Pipeline> pipelines,
      Checkpoints checkpoints,
      CompletableFuture<?> stop,
      Consumer<String> notices)
      throws IOException {
    Pipeline pipeline = pipelines.get();
    pipeline.getOptions().as(DirectOptions.class).setBlockOnRun(false);
    PipelineResult result = pipeline.run();
    while (!stop.isDone()) {
      PipelineResult.State state = result.waitUntilFinish(Duration.millis(100));
      if (state != null && state.isTerminal()) {
        return Optional.of(result);
      }
    }
    result.cancel();
    return Optional.of(result);
  }

  /** Sets what cannot be written as a Beam option. */
  void complete(PipelineOptions options) {}

  @Override
  public String toString() {
    return label;
  }
}
