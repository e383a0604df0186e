package dev.beamcdc.launcher;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.io.Resources;
import com.google.common.reflect.ClassPath;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.LibraryOutput;
import dev.beamcdc.runners.Checkpoints;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.syntax.yaml.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;

/**
 * Loads the classes that jobs commonly need, so that Java puts them into the class archive of
 * {@code bin/beam-cdc}. It runs small jobs of its own, since Java keeps only the lambdas that ran.
 */
final class TrainingRun {
  /** What a live job needs, and only a server could make it load. */
  private static final Pattern LOADED_BY_NAME =
      Pattern.compile(
          "(dev\\.beamcdc\\.(?!io\\.iceberg|model)|org\\.postgresql|org\\.mariadb"
              + "|com\\.github\\.shyiko|org\\.apache\\.kafka\\.(clients(?!\\.admin)|common(?!\\.message))).*");

  private static final CompletableFuture<Boolean> HAS_STATE = new CompletableFuture<>();

  private TrainingRun() {}

  /** Takes an empty folder for the jobs' files. */
  public static void main(String[] args) throws IOException {
    // Nobody watches this process, so it must end by itself.
    CompletableFuture.delayedExecutor(30, MINUTES).execute(() -> Runtime.getRuntime().halt(1));
    LibraryOutput.configure(false, System.err);
    try {
      run(Path.of(args[0]));
    } catch (IOException | RuntimeException e) {
      System.err.println("The training run failed: " + e);
      Runtime.getRuntime().halt(1);
    }
    System.exit(0);
  }

  static void run(Path folder) throws IOException {
    Files.writeString(folder.resolve("events.jsonl"), resource("events.jsonl"));
    for (String sink : List.of("{type: values}", "{type: jdbc, url: 'jdbc:sqlite:copy.db'}")) {
      Path job =
          Files.writeString(folder.resolve("job.yaml"), resource("job.yaml") + "sink: " + sink);
      var console = new Console(System.in, System.out, System.err, new Variables(Map.of()), false);
      checkState(BeamCdc.execute(console, "run", job.toString()) == 0, "a job failed");
    }
    var checkpoints = new Checkpoints(Files.createDirectory(folder.resolve("checkpoints")));
    Profile.FLINK_LOCAL.runUnbounded(TrainingRun::stream, checkpoints, HAS_STATE, notice -> {});
    loadByName();
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(TrainingRun.class, "training/" + name), UTF_8);
  }

  private static Pipeline stream() {
    Pipeline pipeline = Pipeline.create(Profile.FLINK_LOCAL.options(1, List.of()));
    pipeline
        .apply(GenerateSequence.from(0).withRate(1, Duration.millis(50)))
        .apply(WithKeys.of(0))
        .apply(ParDo.of(new KeepLatest()));
    return pipeline;
  }

  static final class KeepLatest extends DoFn<KV<Integer, Long>, Void> {
    private static final long serialVersionUID = 1;

    @StateId("latest")
    final StateSpec<ValueState<Long>> latest = StateSpecs.value();

    @ProcessElement
    public void process(
        @Element KV<Integer, Long> element, @StateId("latest") ValueState<Long> state) {
      state.write(element.getValue());
      HAS_STATE.complete(true);
    }
  }

  private static void loadByName() throws IOException {
    for (ClassPath.ClassInfo type :
        ClassPath.from(TrainingRun.class.getClassLoader()).getAllClasses()) {
      if (LOADED_BY_NAME.matcher(type.getName()).matches()) {
        try {
          var unused = type.load();
        } catch (LinkageError e) {
          // It needs an optional library, so no job loads it either.
        }
      }
    }
  }
}
