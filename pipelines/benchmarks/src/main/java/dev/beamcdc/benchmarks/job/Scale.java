package dev.beamcdc.benchmarks.job;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import dev.beamcdc.benchmarks.Grid;
import dev.beamcdc.benchmarks.Jvm;
import dev.beamcdc.benchmarks.Page;
import dev.beamcdc.benchmarks.job.FileJob.Cost;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bin/bench scale} command. */
@Command(
    name = "scale",
    description = "Measures growth with events, tables and parallelism, and start-up.")
public final class Scale implements Callable<Integer> {
  private static final int GROWTH = 10;
  private static final int MANY_TABLES = 1000;
  private static final int STARTS = 3;

  @Option(
      names = "--events",
      description = "The events of the smaller jobs; by default ${DEFAULT-VALUE}.")
  int events = 1_000_000;

  @Mixin public Page page = new Page();

  private final Grid table = new Grid("events", "tables", "parallelism", "time, s", "CPU, s");

  @Override
  public Integer call() throws IOException, InterruptedException {
    int few = ShopTable.values().length;
    try (Scratch scratch = Scratch.create()) {
      var many = new EventFile(scratch.resolve("many-tables"), false);
      many.write(events, MANY_TABLES);
      run(many, events, MANY_TABLES, 1);
      var input = new EventFile(scratch.resolve("few-tables"), false);
      input.write(events, few);
      double small = run(input, events, few, 1);
      input.repeat(GROWTH);
      double large = run(input, (long) events * GROWTH, few, 1);
      double parallel = run(input, (long) events * GROWTH, few, 2);
      page.show(
          "scale",
          String.format(
              Locale.ROOT,
              """
              %s
              - Each of these jobs ended within a heap of 512 MB.
              - Ten times the events took %s the time.
              - Parallelism 2 was %s as fast as parallelism 1.
              - The README's example printed its first result %.1f s after the command.
              """,
              table,
              Grid.times(large / small),
              Grid.times(large / parallel),
              typicalStart()));
    }
    return ExitCode.OK;
  }

  private double run(EventFile input, long size, int tables, int parallelism)
      throws IOException, InterruptedException {
    var job = new FileJob(input, input.folder().resolveSibling("out"), parallelism);
    Cost cost = job.launch(Jvm.OWN, RulesJob.class.getName(), "512m");
    Scratch.delete(job.output());
    table.add(
        Grid.count(size),
        Grid.count(tables),
        Grid.count(parallelism),
        Grid.number(cost.seconds()),
        Grid.number(cost.cpuSeconds()));
    return cost.seconds();
  }

  private static double typicalStart() throws IOException, InterruptedException {
    // The first run may have to build the launcher.
    secondsToFirstResult();
    double[] seconds = new double[STARTS];
    for (int i = 0; i < STARTS; i++) {
      seconds[i] = secondsToFirstResult();
    }
    return Quantiles.median().compute(seconds);
  }

  private static double secondsToFirstResult() throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder("bin/beam-cdc", "run", "pipelines/examples/mask-customers.yaml")
            .redirectError(Redirect.INHERIT)
            .start();
    try (BufferedReader out = process.inputReader(UTF_8)) {
      String first = out.readLine();
      double seconds = (System.nanoTime() - start) / 1e9;
      out.transferTo(Writer.nullWriter());
      checkState(process.waitFor() == 0 && first != null, "the README's example failed");
      return seconds;
    }
  }
}
