package dev.beamcdc.benchmarks;

import dev.beamcdc.benchmarks.job.FormatCost;
import dev.beamcdc.benchmarks.job.Latency;
import dev.beamcdc.benchmarks.job.LogReaders;
import dev.beamcdc.benchmarks.job.Pipelines;
import dev.beamcdc.benchmarks.job.Replication;
import dev.beamcdc.benchmarks.job.Scale;
import dev.beamcdc.benchmarks.job.SelectCost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The {@code bin/bench} command. */
@Command(
    name = "bin/bench",
    subcommands = {
      DuckDbCost.class,
      PythonCost.class,
      MaskingCost.class,
      Pipelines.class,
      SelectCost.class,
      FormatCost.class,
      Scale.class,
      Latency.class,
      LogReaders.class,
      Replication.class
    },
    description = "Checks that the contenders agree, measures them, and writes target/bench.json.")
public final class Bench implements Callable<Integer> {
  private static final Path JSON = Path.of("target", "bench.json");

  enum Sharing {
    APART,
    TOGETHER
  }

  @Option(names = "--quick", description = "One short run for each figure instead of two.")
  private boolean quick;

  @Option(
      names = {"-c", "--contenders"},
      split = ",",
      paramLabel = "NAME",
      description = "Any of ${COMPLETION-CANDIDATES}. By default, all.")
  private List<Contender> contenders = List.of(Contender.values());

  @Option(
      names = "--only",
      paramLabel = "apart|together",
      description = "Only each workload in its own JVM, or only all in one.")
  private @Nullable Sharing only;

  @Option(
      names = "--help",
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Any of ${COMPLETION-CANDIDATES}. By default, all.")
  private List<Workload> workloads = List.of(Workload.values());

  @Mixin Page page = new Page();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException, RunnerException {
    var runs = new RuleRuns(workloads, contenders, quick);
    runs.checkAgreement();
    if (only != Sharing.TOGETHER) {
      Figures figures = runs.apart();
      show("apart", "each workload in a JVM of its own", figures);
      page.draw(figures);
      Files.createDirectories(JSON.getParent());
      Files.writeString(JSON, figures.toJson());
    }
    if (only != Sharing.APART) {
      show("together", "all workloads in one JVM", runs.together());
    }
    return CommandLine.ExitCode.OK;
  }

  @Command(name = "all", description = "Runs every benchmark at its default size.")
  int all(@Mixin Page results) throws IOException, InterruptedException, RunnerException {
    var pipelines = new Pipelines();
    var select = new SelectCost();
    var formats = new FormatCost();
    var scale = new Scale();
    var replication = new Replication();
    var latency = new Latency();
    var logReaders = new LogReaders();
    var python = new PythonCost();
    var masking = new MaskingCost();
    var duckDb = new DuckDbCost();
    page = results;
    duckDb.page = results;
    python.page = results;
    masking.page = results;
    pipelines.page = results;
    select.page = results;
    formats.page = results;
    scale.page = results;
    replication.page = results;
    latency.page = results;
    logReaders.page = results;
    call();
    duckDb.call();
    python.call();
    masking.call();
    pipelines.call();
    select.call();
    formats.call();
    replication.call();
    latency.call();
    logReaders.call();
    return scale.call();
  }

  private void show(String name, String how, Figures figures) throws IOException {
    page.show(
        name,
        "CPU ns per input row, " + how + ":\n\n" + figures.toTable() + SpeedUps.table(figures));
  }
}
