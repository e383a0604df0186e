package dev.beamcdc.benchmarks.job;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.benchmarks.Grid;
import dev.beamcdc.benchmarks.Jvm;
import dev.beamcdc.benchmarks.Page;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bin/bench log} command. */
@Command(
    name = "log",
    description = "Drains a backlog from PostgreSQL and from MariaDB, beside Debezium's engine.")
public final class LogReaders implements Callable<Integer> {
  private static final String TRIAL = "dev.beamcdc.benchmarks.live.LogTrial";

  @Option(names = "--changes", description = "The backlog; by default ${DEFAULT-VALUE}.")
  int changes = 2_000_000;

  @Mixin public Page page = new Page();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkArgument(
        changes >= 100_000 && changes % 200 == 0,
        "--changes must be a multiple of 200, and at least 100,000");
    List<String> lines;
    try (Scratch scratch = Scratch.create()) {
      lines = Jvm.LIVE.run(List.of(), TRIAL, List.of(scratch.folder().toAbsolutePath(), changes));
    }
    var table =
        new Grid("server", "reader", "changes a second", "speed-up", "client CPU, µs a change");
    for (String line : lines) {
      String[] fields = line.split("\t", -1);
      String speedUp = Grid.times(Double.parseDouble(fields[1]) / Double.parseDouble(fields[3]));
      table.add(fields[0], "Debezium's engine", rate(fields[1]), "", micros(fields[2]));
      table.add("", "Beam CDC", rate(fields[3]), speedUp, micros(fields[4]));
    }
    page.show("log", table.toString());
    return ExitCode.OK;
  }

  private String rate(String nanos) {
    return Grid.count(Math.round(changes * 1e6 / Double.parseDouble(nanos)) * 1000);
  }

  private String micros(String nanos) {
    return Grid.number(Double.parseDouble(nanos) / 1e3 / changes);
  }
}
