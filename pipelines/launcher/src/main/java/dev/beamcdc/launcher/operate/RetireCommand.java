package dev.beamcdc.launcher.operate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.beamcdc.beam.connector.InspectableSink;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlChannels;
import dev.beamcdc.beam.control.ControlledSource;
import dev.beamcdc.beam.control.ControlledSource.Resource;
import dev.beamcdc.beam.control.ControlledSource.Use;
import dev.beamcdc.beam.sink.KeyedSink;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.run.StateFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "retire",
    description = "Remove a stopped job's slot, publication and state. The sink's rows stay.")
public final class RetireCommand implements Callable<Integer> {
  private static final String IF_SURE = "If you know that it has ended, add --force.";

  private final Console console;

  @Parameters(paramLabel = "FILE", description = "The job's pipeline file.")
  Path path = Path.of("");

  @Option(names = "--yes", description = "Do not ask for confirmation at a terminal.")
  boolean yes;

  @Option(names = "--dry-run", description = "Only show what would be removed.")
  boolean dryRun;

  @Option(
      names = "--force",
      description =
          "Go on although the job is silent or not found, or its source or sink cannot be asked.")
  boolean force;

  /**
   * What a job has left.
   *
   * @param source empty if it keeps nothing for a job, or cannot be asked
   * @param records the places that hold its status or requests
   */
  private record Remains(
      Optional<ControlledSource> source,
      List<Resource> resources,
      ControlChannels records,
      StateFiles folder) {}

  public RetireCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    PipelineFile file = PipelineFile.loadWithoutTransforms(path, console.variables());
    Printer out = Printer.of(console);
    Remains remains = find(file, out);
    List<String> removals = describe(remains, file);
    out.line(removals.isEmpty() ? "There is nothing to remove." : "Retiring the job removes:");
    removals.forEach(removal -> out.line("  " + removal));
    for (Resource resource : remains.resources()) {
      if (resource.use() == Use.FOREIGN) {
        out.line("It leaves " + resource.name() + ", which may not be this job's alone.");
      }
    }
    if (removals.isEmpty()) {
      return ExitCode.OK;
    }
    out.line("The job can never resume after that. The sink keeps its rows.");
    if (file.sink() instanceof KeyedSink sink
        && sink.isKeyed()
        && !(sink instanceof InspectableSink)) {
      out.line(
          Printer.Style.YELLOW,
          "Only this job's state knows which keys it has sent. A new job could not delete those,"
              + " so it will need empty topics.");
    }
    if (dryRun) {
      return ExitCode.OK;
    }
    if (console.terminal() && !yes) {
      if (!isConfirmed()) {
        out.line("Nothing was removed.");
        return ExitCode.SOFTWARE;
      }
      // The job may have been started while the question was open.
      remains = find(file, out);
    }
    remove(remains);
    out.line("The job is retired.");
    return ExitCode.OK;
  }

  /** Refuses a job that runs, or may run for all that can be found out. */
  private Remains find(PipelineFile file, Printer out) {
    FoundJob job = FoundJob.of(file);
    if (job.state() == FoundJob.State.RUNNING) {
      throw running("");
    }
    if (job.state() == FoundJob.State.SILENT && !force) {
      throw new CdcException(
          ErrorCode.LOCK_CONFLICT,
          "the job fell silent at %s, and its runner may start it again. %s"
              .formatted(job.status().orElseThrow().reportedAt(), IF_SURE));
    }
    job.reading().failures().forEach(failure -> unreachable(failure, out));
    Optional<ControlledSource> source = Optional.empty();
    List<Resource> resources = List.of();
    if (file.source() instanceof ControlledSource it && it.followsLog()) {
      try {
        resources = it.resources();
        source = Optional.of(it);
      } catch (CdcException e) {
        unreachable(e, out);
      }
    }
    for (Resource resource : resources) {
      if (resource.use() == Use.ACTIVE) {
        throw running(", since " + resource.name() + " is in use");
      }
    }
    Optional<Resource> idle = resources.stream().filter(it -> it.use() == Use.IDLE).findFirst();
    if (job.state() == FoundJob.State.NOT_FOUND && idle.isPresent() && !force) {
      throw new CdcException(
          ErrorCode.LOCK_CONFLICT,
          "the source has %s, but no job has reported to %s. It may run elsewhere, and be between two tries. %s"
              .formatted(idle.get().name(), file.control(), IF_SURE));
    }
    List<ControlChannel> places = new ArrayList<>(job.reading().found().keySet());
    var folder = new StateFiles(file.stateSettings().folder());
    if (folder.holdsJob() && !places.contains(file.stateSettings().control())) {
      places.add(file.stateSettings().control());
    }
    return new Remains(source, resources, new ControlChannels(places), folder);
  }

  private static CdcException running(String evidence) {
    return new CdcException(
        ErrorCode.LOCK_CONFLICT, "the job is running" + evidence + "; stop it first");
  }

  private void unreachable(CdcException failure, Printer out) {
    if (!force) {
      throw new CdcException(
          failure.code(),
          failure.getMessage()
              + "\nWithout an answer it is not known whether the job runs. "
              + IF_SURE);
    }
    out.line(Printer.Style.YELLOW, "Leaving what is out of reach: " + failure.getMessage());
  }

  private static List<String> describe(Remains remains, PipelineFile file) {
    List<String> removals = new ArrayList<>();
    remains.resources().stream()
        .filter(resource -> resource.use() != Use.FOREIGN)
        .forEach(resource -> removals.add(resource.name()));
    boolean hasFolder = remains.folder().holdsJob();
    remains.records().places().stream()
        .filter(place -> !hasFolder || !place.equals(file.stateSettings().control()))
        .forEach(place -> removals.add("its status and requests in " + place));
    if (hasFolder) {
      removals.add("its checkpoints and other files in " + remains.folder().folder());
    }
    return removals;
  }

  private boolean isConfirmed() throws IOException {
    console.err().print("Retire it? [y/N] ");
    console.err().flush();
    String answer = new BufferedReader(new InputStreamReader(console.in(), UTF_8)).readLine();
    return requireNonNullElse(answer, "").strip().matches("(?i)y|yes");
  }

  /** The source comes first, since its server refuses while a job still reads from it. */
  private static void remove(Remains remains) {
    remains
        .folder()
        .remove(
            () -> {
              remains.source().ifPresent(ControlledSource::removeResources);
              remains.records().clear();
            });
  }
}
