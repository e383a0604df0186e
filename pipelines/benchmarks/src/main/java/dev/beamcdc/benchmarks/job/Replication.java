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

/** The {@code bin/bench replication} command. */
@Command(
    name = "replication",
    description = "Copies and follows a PostgreSQL table, beside PostgreSQL's own replication.")
public final class Replication implements Callable<Integer> {
  private static final String TRIAL = "dev.beamcdc.benchmarks.live.ReplicationTrial";

  @Option(names = "--rows", description = "The table's rows; by default ${DEFAULT-VALUE}.")
  int rows = 3_000_000;

  @Option(names = "--updates", description = "The backlog; by default ${DEFAULT-VALUE}.")
  int updates = 2_000_000;

  @Mixin public Page page = new Page();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkArgument(rows > 0 && updates <= rows, "--rows must be at least 1, and at least --updates");
    List<String> lines;
    try (Scratch scratch = Scratch.create()) {
      var arguments =
          List.of(scratch.folder().toAbsolutePath(), rows, updates, true, "bin/beam-cdc");
      lines = Jvm.LIVE.run(List.of(), TRIAL, arguments);
    }
    var table =
        new Grid(
            "job",
            "by",
            "time, s",
            "ratio",
            "client CPU, s",
            "source CPU, s",
            "sink CPU, s",
            "ledger, MB");
    for (int i = 0; i < lines.size(); i += 2) {
      String[] peer = lines.get(i).split("\t", -1);
      String[] own = lines.get(i + 1).split("\t", -1);
      String job =
          i == 0
              ? "Snapshot of " + Grid.count(rows) + " rows"
              : "Backlog of " + Grid.count(updates) + " updates";
      String ratio = Grid.times(Double.parseDouble(own[2]) / Double.parseDouble(peer[2]));
      table.add(job, peer[1], peer[2], "", "", peer[4], peer[5], "");
      table.add("", own[1], own[2], ratio, own[3], own[4], own[5], own[6]);
    }
    page.show("replication", table.toString());
    return ExitCode.OK;
  }
}
