package dev.beamcdc.benchmarks.job;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import dev.beamcdc.benchmarks.Figures;
import dev.beamcdc.benchmarks.Grid;
import dev.beamcdc.benchmarks.Jvm;
import dev.beamcdc.benchmarks.Names;
import dev.beamcdc.benchmarks.Page;
import dev.beamcdc.benchmarks.Workload;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bin/bench select} command. */
@Command(
    name = "select",
    description = "Compares Cdc.select with SqlTransform inside a running job.")
public final class SelectCost implements Callable<Integer> {
  private static final String PEER = "dev.beamcdc.benchmarks.beamsql.";

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      description = "The workloads of the Row transform. By default, all.")
  List<Workload> workloads = List.of(Workload.values());

  @Mixin public Page page = new Page();

  @Override
  public Integer call() throws IOException, InterruptedException {
    page.show("in-pipeline", "CPU ns per input row, inside a running job:\n\n" + compareRows());
    return ExitCode.OK;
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
