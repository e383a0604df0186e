package dev.beamcdc.launcher.operate;

import dev.beamcdc.beam.control.ControlledSource;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.Printer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Show whether a streaming job runs, how far behind it is, and its tables.")
public final class StatusCommand implements Callable<Integer> {
  private static final long TIMEOUT_SECONDS = 8;

  private final Console console;
  private final List<String> problems = new ArrayList<>();

  @Parameters(paramLabel = "FILE", description = "The job's pipeline file.")
  Path path = Path.of("");

  @Option(names = "--json", description = "Print one JSON object, for programs.")
  boolean json;

  public StatusCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws InterruptedException {
    PipelineFile file = PipelineFile.loadWithoutTransforms(path, console.variables());
    Future<SortedMap<String, Long>> waiting = ask(() -> waitingRows(file));
    FoundJob job = FoundJob.of(file);
    job.reading().failures().forEach(failure -> problems.add(failure.getMessage()));
    var report =
        new StatusReport(
            job,
            retainedLog(file, job),
            // A sink that has failed is named once.
            job.reading().failures().isEmpty() ? answer("sink", waiting) : Optional.empty(),
            requests(job),
            problems);
    if (json) {
      console.out().println(StatusJson.of(report, console.variables()).toPrettyString());
    } else {
      new StatusText(Printer.of(console), report).print(file);
    }
    return job.state() == FoundJob.State.UNKNOWN ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  /** The log goes on growing after a job's last report, so the server knows better. */
  private OptionalLong retainedLog(PipelineFile file, FoundJob job) throws InterruptedException {
    Optional<OptionalLong> asked = Optional.empty();
    if (file.source() instanceof ControlledSource source && source.followsLog()) {
      asked =
          answer(
              "source",
              ask(() -> source.retainedLogBytes(job.status().flatMap(JobStatus::logPosition))));
    }
    return asked
        .or(() -> job.liveStatus().map(JobStatus::retainedLogBytes))
        .orElse(OptionalLong.empty());
  }

  private static SortedMap<String, Long> waitingRows(PipelineFile file) {
    SortedMap<String, Long> byName = new TreeMap<>();
    file.waitingRows().forEach((table, rows) -> byName.merge(table.toString(), rows, Long::sum));
    return byName;
  }

  private static <T> Future<T> ask(Supplier<T> question) {
    return CompletableFuture.supplyAsync(question).orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS);
  }

  private <T> Optional<T> answer(String who, Future<T> asked) throws InterruptedException {
    try {
      return Optional.of(asked.get());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TimeoutException) {
        problems.add("the " + who + " did not answer within " + TIMEOUT_SECONDS + " s");
      } else if (e.getCause() instanceof CdcException failure) {
        problems.add(failure.getMessage());
      } else {
        throw new IllegalStateException(e);
      }
      return Optional.empty();
    }
  }

  private List<ReloadRequest> requests(FoundJob job) {
    try {
      return job.channel().requests();
    } catch (CdcException e) {
      problems.add(e.getMessage());
      return List.of();
    }
  }
}
