package dev.beamcdc.benchmarks.job;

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

/** The {@code bin/bench latency} command. */
@Command(
    name = "latency",
    description = "Times changes from their commit in PostgreSQL to PostgreSQL and to Kafka.")
public final class Latency implements Callable<Integer> {
  private static final String TRIAL = "dev.beamcdc.benchmarks.live.LatencyTrial";

  /** It logs an error whenever it is closed. */
  private static final String QUIET_BROKER =
      "-Dorg.slf4j.simpleLogger.log.org.apache.kafka.controller=off";

  @Option(names = "--rate", description = "Changes a second; by default ${DEFAULT-VALUE}.")
  int rate = 5_000;

  @Option(names = "--seconds", description = "The measured time; by default ${DEFAULT-VALUE}.")
  int seconds = 20;

  @Mixin public Page page = new Page();

  @Override
  public Integer call() throws IOException, InterruptedException {
    var table =
        new Grid(
            "sink", "by", "changes a second", "median, ms", "99th percentile, ms", "client cores");
    try (Scratch scratch = Scratch.create()) {
      var arguments =
          List.of(
              scratch.folder().toAbsolutePath(),
              rate,
              seconds,
              "native,jdbc,kafka",
              "bin/beam-cdc");
      // The broker is in this JVM, where the optimising compiler would take the job's cores.
      Jvm.LIVE
          .run(List.of("-XX:TieredStopAtLevel=1", QUIET_BROKER), TRIAL, arguments)
          .forEach(line -> table.add(line.split("\t", -1)));
    }
    page.show("latency", table.toString());
    return ExitCode.OK;
  }
}
