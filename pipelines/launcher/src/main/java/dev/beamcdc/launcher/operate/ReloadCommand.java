package dev.beamcdc.launcher.operate;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.beamcdc.beam.connector.CatalogSource;
import dev.beamcdc.beam.connector.LiveSource;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlledSource;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TablePattern;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.syntax.NearestName;
import dev.beamcdc.syntax.SourceText;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "reload",
    description = "Have a job read some tables again: at once if it runs, or at its next start.")
public final class ReloadCommand implements Callable<Integer> {
  /** A few checkpoints at the usual interval. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private static final Duration PAUSE = Duration.ofMillis(250);
  private static final int MOST_TABLES_SHOWN = 20;

  private final Console console;

  @Parameters(paramLabel = "FILE", description = "The job's pipeline file.")
  Path path = Path.of("");

  @Option(
      names = "--table",
      paramLabel = "PATTERN",
      required = true,
      description = "The source tables, as in a rule's source-table.")
  List<String> patterns = new ArrayList<>();

  public ReloadCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    String tables = String.join(",", patterns);
    TablePattern pattern = TablePattern.parse(SourceText.of("--table", tables));
    PipelineFile file = PipelineFile.loadWithoutTransforms(path, console.variables());
    LiveSource source = reloadable(file);
    FoundJob job = FoundJob.of(file);
    List<String> matched = match(pattern, job, source);
    var request = ReloadRequest.of(tables);
    ControlChannel channel = channel(file, job);
    channel.request(request);

    Printer out = Printer.of(console);
    List<String> shown = new ArrayList<>(matched.stream().limit(MOST_TABLES_SHOWN).toList());
    if (matched.size() > shown.size()) {
      shown.add("and " + (matched.size() - shown.size()) + " more");
    }
    out.list(Printer.Style.PLAIN, "Asked the job to reload ", shown);
    out.line(outcome(job, channel, request));
    return ExitCode.OK;
  }

  private static LiveSource reloadable(PipelineFile file) {
    if (!(file.source() instanceof LiveSource live
        && live instanceof ControlledSource controlled)) {
      throw new UsageException("only a job whose source is a database can reload a table");
    }
    if (!controlled.followsLog()) {
      throw new UsageException("a job in the mode snapshot reads all tables whenever you run it");
    }
    if (!live.reloadsTables()) {
      throw new UsageException("only a job whose scan.startup.mode is initial can reload a table");
    }
    return live;
  }

  /**
   * A stopped job may find more tables than it last reported, and only then is its source asked.
   */
  private List<String> match(TablePattern pattern, FoundJob job, LiveSource source) {
    Collection<TableId> reported = tablesOf(job.status()).stream().map(TableStatus::table).toList();
    boolean suffices =
        (job.liveStatus().isPresent() && !reported.isEmpty())
            || pattern.alternatives().stream()
                .allMatch(it -> reported.stream().anyMatch(it::matches));
    Collection<TableId> captured =
        suffices
            ? reported
            : ((CatalogSource) source.forJob(Rules.of(), Optional.empty(), true)).tables().keySet();
    for (TablePattern one : pattern.alternatives()) {
      if (captured.stream().noneMatch(one::matches)) {
        throw unmatched(one.regexes().get(0), captured);
      }
    }
    List<TableId> matched = new ArrayList<>(captured.stream().filter(pattern::matches).toList());
    for (TableStatus table : tablesOf(job.liveStatus())) {
      if (table.phase() == TableStatus.Phase.HELD && matched.remove(table.table())) {
        Printer.of(console)
            .line(
                "%s is held back, because %s".formatted(table.table(), table.reason().orElse("")));
      }
    }
    if (matched.isEmpty()) {
      throw new UsageException("a table that is held back is loaded once the cause is gone");
    }
    return matched.stream().map(TableId::toString).toList();
  }

  private static List<TableStatus> tablesOf(Optional<JobStatus> status) {
    return status.map(JobStatus::tables).orElse(List.of());
  }

  private static UsageException unmatched(List<String> parts, Collection<TableId> captured) {
    String written = String.join(".", parts);
    List<String> names =
        captured.stream()
            .map(TableId::parts)
            .map(all -> all.subList(Math.max(0, all.size() - parts.size()), all.size()))
            .map(last -> String.join(".", last))
            .toList();
    return new UsageException(
        "'%s' matches none of the captured tables%s"
            .formatted(written, NearestName.hint(written, names)));
  }

  /** The job looks only in places where it has reported, or in its state folder. */
  private static ControlChannel channel(PipelineFile file, FoundJob job) {
    List<CdcException> failures = job.reading().failures();
    if (job.state() == FoundJob.State.UNKNOWN) {
      throw new CdcException(
          failures.get(0).code(), "cannot reach the job: " + failures.get(0).getMessage());
    }
    if (job.state() == FoundJob.State.NOT_FOUND) {
      throw new CdcException(
          ErrorCode.NOT_FOUND,
          ("cannot reach the job, since it has not reported to %s. A job that has never run loads"
                  + " every table when it starts")
              .formatted(file.control()));
    }
    return job.status().isPresent() ? job.channel() : file.stateSettings().control();
  }

  private static String outcome(FoundJob job, ControlChannel channel, ReloadRequest request) {
    if (job.state() == FoundJob.State.STOPPED) {
      return "The job is stopped, and will take the request when it starts.";
    }
    if (job.state() == FoundJob.State.SILENT) {
      return "The job is silent, and will take the request when it is back.";
    }
    Instant deadline = Instant.now().plus(PATIENCE);
    while (channel.requests().contains(request)) {
      if (Instant.now().isAfter(deadline)) {
        return "The job has not confirmed the request yet%s. The request stays until it has."
            .formatted(
                channel
                    .status()
                    .flatMap(JobStatus::waitingFor)
                    .map(cause -> ", and is waiting for " + cause)
                    .orElse(""));
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
    return "The job has taken the request. The command status shows its progress.";
  }
}
