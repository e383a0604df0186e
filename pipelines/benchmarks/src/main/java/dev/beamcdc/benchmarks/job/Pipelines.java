package dev.beamcdc.benchmarks.job;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import dev.beamcdc.benchmarks.Figures;
import dev.beamcdc.benchmarks.Grid;
import dev.beamcdc.benchmarks.Jvm;
import dev.beamcdc.benchmarks.Names;
import dev.beamcdc.benchmarks.Page;
import dev.beamcdc.benchmarks.Workload;
import dev.beamcdc.benchmarks.job.FileJob.Cost;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bin/bench pipelines} command. */
@Command(name = "pipelines", description = "Compares whole jobs on embedded Flink with Beam SQL's.")
public final class Pipelines implements Callable<Integer> {
  private static final String PEER = "dev.beamcdc.benchmarks.beamsql.";
  private static final String HEAP = "1g";
  private static final int START_UP_EVENTS = 1000;
  private static final List<Integer> COPIES = List.of(1, 5);

  @Option(names = "--events", description = "The events in each file; by default ${DEFAULT-VALUE}.")
  int events = 1_000_000;

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description = "The workloads of the Row transform. By default, all.")
  List<Workload> workloads = List.of(Workload.values());

  @Mixin public Page page = new Page();

  @Override
  public Integer call() throws IOException, InterruptedException {
    var table =
        new Grid(
            "input",
            "events",
            "Beam SQL, s",
            "its CPU, s",
            "Beam CDC, s",
            "its CPU, s",
            "speed-up",
            "target");
    compareFiles(false, START_UP_EVENTS, List.of(1), table, speedUp -> "none: this is start-up");
    compareFiles(false, events, COPIES, table, speedUp -> "2×, " + Grid.verdict(speedUp >= 2));
    compareFiles(true, events, COPIES, table, speedUp -> "5×, " + Grid.verdict(speedUp >= 5));
    page.show("files", table.toString());
    page.show("in-pipeline", "CPU ns per input row, inside a running job:\n\n" + compareRows());
    return ExitCode.OK;
  }

  private static void compareFiles(
      boolean inline, int size, List<Integer> copies, Grid table, DoubleFunction<String> verdict)
      throws IOException, InterruptedException {
    String style = inline ? "inline schemas" : "schemaless";
    try (Scratch scratch = Scratch.create()) {
      var input = new EventFile(scratch.resolve(style), inline);
      input.write(size, ShopTable.values().length);
      var job = new FileJob(input, scratch.resolve("out"), 1);
      for (int times : copies) {
        input.repeat(times);
        // Further copies hold the same events, and reading their output would take minutes.
        Outcome rules = outcome(job, Jvm.OWN, RulesJob.class.getName(), times == 1);
        Outcome sql = outcome(job, Jvm.BEAM_SQL, PEER + "SqlJob", times == 1);
        checkState(Objects.equals(rules.written, sql.written), "the jobs wrote different changes");
        double speedUp = sql.cost.seconds() / rules.cost.seconds();
        table.add(
            style,
            Grid.count((long) size * times),
            Grid.number(sql.cost.seconds()),
            Grid.number(sql.cost.cpuSeconds()),
            Grid.number(rules.cost.seconds()),
            Grid.number(rules.cost.cpuSeconds()),
            Grid.times(speedUp),
            verdict.apply(speedUp));
      }
    }
  }

  private record Outcome(Cost cost, @Nullable Digest written) {}

  private static Outcome outcome(FileJob job, Jvm jvm, String mainClass, boolean readOutput)
      throws IOException, InterruptedException {
    Cost cost = job.launch(jvm, mainClass, HEAP);
    Digest written = readOutput ? Digest.of(job.output()) : null;
    checkState(written == null || written.changes() > 0, "%s wrote nothing", mainClass);
    Scratch.delete(job.output());
    return new Outcome(cost, written);
  }

  private Grid compareRows() throws IOException, InterruptedException {
    List<RowFigure> ours = rowFigures(Jvm.OWN, RowJob.class.getName());
    List<RowFigure> theirs = rowFigures(Jvm.BEAM_SQL, PEER + "SqlRowJob");
    var table = new Grid("workload", "SqlTransform", "Cdc.select", "speed-up");
    double[] speedUps = new double[workloads.size()];
    for (int i = 0; i < speedUps.length; i++) {
      checkState(
          ours.get(i).outputs == theirs.get(i).outputs,
          "the row counts of %s differ",
          workloads.get(i));
      speedUps[i] = theirs.get(i).nanos / ours.get(i).nanos;
      table.add(
          workloads.get(i).toString(),
          Grid.number(theirs.get(i).nanos),
          Grid.number(ours.get(i).nanos),
          Grid.times(speedUps[i]));
    }
    table.add(
        "geometric mean", "", "", Grid.times(Figures.geometricMean(DoubleStream.of(speedUps))));
    return table;
  }

  private record RowFigure(double nanos, double outputs) {}

  private List<RowFigure> rowFigures(Jvm jvm, String mainClass)
      throws IOException, InterruptedException {
    System.err.println("running " + mainClass);
    return jvm
        .run(
            List.of("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC"),
            mainClass,
            List.of(Names.join(workloads)))
        .stream()
        .map(Splitter.on(' ')::splitToList)
        .map(
            words ->
                new RowFigure(Double.parseDouble(words.get(0)), Double.parseDouble(words.get(1))))
        .toList();
  }
}
