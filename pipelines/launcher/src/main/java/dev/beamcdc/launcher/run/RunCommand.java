package dev.beamcdc.launcher.run;

import com.google.common.io.MoreFiles;
import dev.beamcdc.beam.ApplyRules;
import dev.beamcdc.beam.Cdc;
import dev.beamcdc.beam.DeadLetters;
import dev.beamcdc.beam.RuleCoverage;
import dev.beamcdc.beam.SupersededChanges;
import dev.beamcdc.beam.TableMetrics;
import dev.beamcdc.beam.ZeroDates;
import dev.beamcdc.beam.connector.JobTables;
import dev.beamcdc.beam.connector.LiveSource;
import dev.beamcdc.beam.connector.StreamOptions;
import dev.beamcdc.beam.sink.KeyedSink;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.launcher.config.DeadLetterFolder;
import dev.beamcdc.launcher.config.MetricsSettings;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.config.RunnerChoice;
import dev.beamcdc.launcher.config.UdfDebugging;
import dev.beamcdc.launcher.config.UserJars;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.launcher.monitor.JobMonitor;
import dev.beamcdc.runners.Profile;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.values.PCollection;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;

@Command(
    name = "run",
    description = "Run a pipeline file, and show what became of each table's changes.",
    footer = "Any other --name=value is a Beam pipeline option.")
public final class RunCommand implements Callable<Integer> {
  private static final long HOLDING_CHECKPOINT_MILLIS = 500;

  // A checkpoint finds its steps by these names, so they must stay.
  private static final String SOURCE = "Source";
  private static final String RULES = "Rules";
  private static final String SINK = "Sink";

  private final Console console;
  private boolean resumed;

  @Parameters(paramLabel = "FILE", description = "The pipeline file.")
  Path path = Path.of("");

  @Option(
      names = "--profile",
      paramLabel = "NAME",
      description = "flink-local (the default), flink-cluster, dataflow or direct.")
  String profileName = Profile.ofHost().orElse(Profile.FLINK_LOCAL).toString();

  @Option(
      names = "--keep-old-records",
      description = "Load into topics that have records, although this job can never delete those.")
  boolean keepsOldRecords;

  @Mixin UserJars jars = new UserJars();

  @Mixin UdfDebugging debugging = new UdfDebugging();

  @Unmatched List<String> beamOptions = new ArrayList<>();

  public RunCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    return jars.runWith(this::run);
  }

  private int run() {
    Profile profile = RunnerChoice.profile(profileName);
    profile.warmUp();
    Supplier<PipelineFile> loaded =
        PipelineFile.load(path, console.variables(), profile.mayShareFolders());
    Supplier<PipelineFile> files = () -> debugging.applyTo(loaded.get());
    PipelineFile file = files.get();
    if (!file.tuningKeys().isEmpty()) {
      console
          .err()
          .println(
              "Note: these keys tune Flink CDC and have no effect here: "
                  + String.join(", ", file.tuningKeys()));
    }
    Optional<MetricResults> metrics;
    try (var monitor = new JobMonitor(console);
        var statusLine = new StatusLine(console, monitor)) {
      file.metrics().ifPresent(settings -> serveMetrics(profile, file, monitor, settings));
      metrics =
          profile.isRemote()
              ? runRemotely(profile, file, statusLine, monitor)
              : runLocally(profile, file, files, statusLine, monitor);
    }
    metrics.ifPresent(done -> summarise(file, done));
    return ExitCode.OK;
  }

  private void serveMetrics(
      Profile profile, PipelineFile file, JobMonitor monitor, MetricsSettings settings) {
    if (profile == Profile.FLINK_LOCAL) {
      monitor.serve(settings, file::waitingRows);
    } else {
      console
          .err()
          .println(
              "Note: only the profile flink-local serves pipeline.metrics. Use the runner's own"
                  + " metrics, and the command status.");
    }
  }

  private Optional<MetricResults> runLocally(
      Profile profile,
      PipelineFile first,
      Supplier<PipelineFile> files,
      StatusLine statusLine,
      JobMonitor monitor) {
    var job = new Job(console, profile, first.stateSettings(), monitor);
    resumed = job.hasCheckpoint();
    // Only once: after an outage the job must go on, whatever has become of the tables.
    var checked = new ArrayDeque<>(List.of(first.forJob(profile, resumed)));
    JobTables tables = check(checked.element());
    var records = new JobRecords(console, first, profile, resumed);
    try {
      return job.run(
              () -> options(profile, first),
              (pipeline, afterSource) -> {
                PipelineFile file =
                    checked.isEmpty()
                        ? files.get().forJob(profile, job.hasCheckpoint())
                        : checked.remove();
                PCollection<ChangeBatch> changes = pipeline.apply(SOURCE, file.source());
                afterSource.accept(changes);
                records.started();
                boolean reloads = file.source() instanceof LiveSource live && live.reloadsTables();
                job.checkMaskKey(file.rules(), reloads);
                if (file.sink() instanceof KeyedSink sink && sink.isKeyed() && !reloads) {
                  changes = job.watchKeys(changes, file.rules());
                }
                applyRulesAndSink(
                    profile, file.withTables(tables), statusLine.countChanges(changes));
                if (file.source() instanceof LiveSource) {
                  shortenHolds(profile, pipeline.getOptions());
                }
              })
          .map(PipelineResult::metrics);
    } finally {
      records.ended();
    }
  }

  private Optional<MetricResults> runRemotely(
      Profile profile, PipelineFile file, StatusLine statusLine, JobMonitor monitor) {
    statusLine.showRemoteStatus("Submitting");
    // Under flink run the savepoint is not among these options. The source itself still refuses a
    // first launch that it must.
    resumed =
        Profile.ofHost().isPresent()
            || beamOptions.stream()
                .anyMatch(it -> it.matches("--(savepointPath=.+|update(=true)?)"));
    PipelineFile told = file.forJob(profile, resumed);
    JobTables tables = check(told);
    Pipeline pipeline = Pipeline.create(options(profile, file));
    PCollection<ChangeBatch> changes = pipeline.apply(SOURCE, told.source());
    applyRulesAndSink(profile, file.withTables(tables), file.workerOutput().requireShared(changes));
    boolean unbounded = changes.isBounded() == PCollection.IsBounded.UNBOUNDED;
    if (unbounded) {
      statusLine.showStream();
      monitor.followRemote(file.control(profile));
    }
    return new RemoteRun(console, statusLine, new JobRecords(console, file, profile, resumed))
        .run(profile, pipeline, unbounded, file.workerOutput());
  }

  private JobTables check(PipelineFile file) {
    JobTables tables = file.checkWithSink();
    List<String> used = resumed || keepsOldRecords ? List.of() : file.placesWithOldRows();
    if (!used.isEmpty()) {
      throw new UsageException(
          ("there are records in %s%s. A job without a checkpoint does not know their keys, so rows"
                  + " that the source has lost would stay for good. Resume the job that wrote them,"
                  + " or use empty topics. If they are another job's and must stay, add"
                  + " --keep-old-records")
              .formatted(
                  used.get(0), used.size() > 1 ? " and " + (used.size() - 1) + " more" : ""));
    }
    return tables;
  }

  private void summarise(PipelineFile file, MetricResults metrics) {
    console.out().print(CountsTable.of(TableMetrics.of(metrics), SupersededChanges.of(metrics)));
    console
        .out()
        .print(
            CoverageNotes.of(
                file.rules(),
                RuleCoverage.of(file.rules(), metrics),
                resumed && file.source() instanceof LiveSource));
    ZeroDates.of(metrics)
        .forEach(
            (table, count) -> console.out().println(table + ": zero dates read as NULL: " + count));
    Map<DeadLetter.Stage, Long> rejected = DeadLetters.counts(metrics);
    file.deadLetters().ifPresent(folder -> console.out().print(folder.summary(rejected)));
  }

  /** Applies the rules and the sink. */
  private void applyRulesAndSink(
      Profile profile, PipelineFile file, PCollection<ChangeBatch> changes) {
    PipelineOptions options = changes.getPipeline().getOptions();
    options.as(StreamOptions.class).setLongBundlesOffered(profile.hasLongBundles(options));
    ApplyRules rules = Cdc.applyRules(file.rules());
    changes
        .apply(
            RULES,
            file.deadLetters()
                .map(DeadLetterFolder::handler)
                .map(rules::withBadRecordErrorHandler)
                .orElse(rules))
        .apply(SINK, file.sink());
    file.deadLetters().ifPresent(DeadLetterFolder::close);
    configureBundles(profile, options, beamOptions);
  }

  /** Gives a sink the bundles and checkpoints that it asks for, unless the user has set them. */
  static void configureBundles(Profile profile, PipelineOptions options, List<String> given) {
    StreamOptions stream = options.as(StreamOptions.class);
    if (stream.getCheckpointMillisWanted() > 0) {
      profile.suggestCheckpointMillis(options, stream.getCheckpointMillisWanted());
    }
    if (stream.getLongBundlesWanted()
        && given.stream().noneMatch(option -> option.startsWith("--maxBundle"))) {
      profile.endBundlesAtCheckpoints(options);
    }
  }

  /** A sink that holds a database's changes for two checkpoints is as prompt as those are. */
  static void shortenHolds(Profile profile, PipelineOptions options) {
    if (options.as(StreamOptions.class).getSinkHoldsChanges()) {
      profile.suggestCheckpointMillis(options, HOLDING_CHECKPOINT_MILLIS);
    }
  }

  private PipelineOptions options(Profile profile, PipelineFile file) {
    for (String option : beamOptions) {
      if (!option.startsWith("--")) {
        throw new UsageException(
            "unexpected argument '"
                + option
                + "'; run takes one file, and Beam options in the form --name=value");
      }
    }
    PipelineOptions options = RunnerChoice.options(profile, file, beamOptions, jars);
    if (beamOptions.stream().noneMatch(option -> option.startsWith("--jobName="))) {
      // A remote job needs a stable name, by which the next launch finds it.
      file.name()
          .or(
              () ->
                  Optional.of(MoreFiles.getNameWithoutExtension(path))
                      .filter(name -> profile.isRemote()))
          .map(profile::jobName)
          .ifPresent(options::setJobName);
    }
    return options;
  }
}
