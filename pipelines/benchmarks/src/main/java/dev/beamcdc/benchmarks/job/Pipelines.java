package dev.beamcdc.benchmarks.job;

import static com.google.common.base.Preconditions.checkState;

import dev.beamcdc.benchmarks.Grid;
import dev.beamcdc.benchmarks.Jvm;
import dev.beamcdc.benchmarks.Page;
import dev.beamcdc.benchmarks.job.FileJob.Cost;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code bin/bench pipelines} command. */
@Command(
    name = "pipelines",
    description = "Compares whole jobs from files to files with DuckDB's and Beam SQL's.")
public final class Pipelines implements Callable<Integer> {
  private static final String HEAP = "1g";
  private static final String RULES_JOB = RulesJob.class.getName();
  private static final String SQL_JOB = "dev.beamcdc.benchmarks.beamsql.SqlJob";

  /** A job, and how many copies of the file its two inputs have. */
  private record Entrant(String name, Jvm jvm, String mainClass, int fewCopies, int manyCopies) {}

  private static final List<Entrant> SCHEMALESS =
      List.of(
          new Entrant("Beam CDC", Jvm.OWN, RULES_JOB, 10, 30),
          new Entrant("DuckDB", Jvm.OWN, DuckDbJob.class.getName(), 10, 30),
          new Entrant("Beam SQL", Jvm.BEAM_SQL, SQL_JOB, 2, 5));
  private static final List<Entrant> INLINE =
      List.of(
          new Entrant("Beam CDC", Jvm.OWN, RULES_JOB, 4, 12),
          new Entrant("Beam SQL", Jvm.BEAM_SQL, SQL_JOB, 1, 3));

  @Option(names = "--events", description = "The events in each file; by default ${DEFAULT-VALUE}.")
  int events = 200_000;

  @Mixin public Page page = new Page();

  private final Grid table =
      new Grid(
          "input",
          "job",
          "events",
          "time, s",
          "CPU, s",
          "more events",
          "time, s",
          "CPU, s",
          "CPU µs for each further event");

  @Override
  public Integer call() throws IOException, InterruptedException {
    compare(false, SCHEMALESS);
    compare(true, INLINE);
    page.show("files", table.toString());
    return ExitCode.OK;
  }

  private void compare(boolean inline, List<Entrant> entrants)
      throws IOException, InterruptedException {
    String style = inline ? "inline schemas" : "schemaless";
    try (Scratch scratch = Scratch.create()) {
      var input = new EventFile(scratch.resolve(style), inline);
      input.write(events, ShopTable.values().length);
      var job = new FileJob(input, scratch.resolve("out"), 1);
      Digest first = null;
      for (Entrant entrant : entrants) {
        input.repeat(entrant.fewCopies);
        Cost few = job.launch(entrant.jvm, entrant.mainClass, HEAP);
        Digest written = Digest.of(job.output());
        first = first == null ? written : first;
        checkState(
            written.changes() > 0
                && written.times(entrants.get(0).fewCopies).equals(first.times(entrant.fewCopies)),
            "%s wrote other changes than %s",
            entrant.name,
            entrants.get(0).name);
        Scratch.delete(job.output());
        // Further copies hold the same events, and reading their output would take minutes.
        input.repeat(entrant.manyCopies);
        Cost many = job.launch(entrant.jvm, entrant.mainClass, HEAP);
        Scratch.delete(job.output());
        addRow(style, entrant, few, many);
      }
    }
  }

  private void addRow(String style, Entrant entrant, Cost few, Cost many) {
    long fewEvents = (long) events * entrant.fewCopies;
    long manyEvents = (long) events * entrant.manyCopies;
    double micros = 1e6 * (many.cpuSeconds() - few.cpuSeconds()) / (manyEvents - fewEvents);
    table.add(
        style,
        entrant.name,
        Grid.count(fewEvents),
        Grid.number(few.seconds()),
        Grid.number(few.cpuSeconds()),
        Grid.count(manyEvents),
        Grid.number(many.seconds()),
        Grid.number(many.cpuSeconds()),
        String.format(Locale.ROOT, "%.2f", micros));
  }
}
