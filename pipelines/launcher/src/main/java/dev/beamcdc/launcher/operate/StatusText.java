package dev.beamcdc.launcher.operate;

import dev.beamcdc.beam.control.ControlledSource;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.console.Printer.Style;
import dev.beamcdc.launcher.console.TextTable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What {@code status} prints for people. */
record StatusText(Printer out, StatusReport report) {
  private static final List<String> BYTE_UNITS = List.of("kB", "MB", "GB", "TB");

  void print(PipelineFile file) {
    FoundJob job = report.job();
    out.line(Style.BOLD, headline(file));
    Optional<JobStatus> live = job.liveStatus();
    live.ifPresent(it -> fact("Lag", span(it.lag())));
    live.flatMap(JobStatus::waitingFor).ifPresent(cause -> fact("Waiting for", cause));
    job.status().flatMap(JobStatus::caughtUpTo).ifPresent(time -> fact("Caught up to", time(time)));
    report.retainedLogBytes().ifPresent(bytes -> fact("Retained log", size(bytes)));
    report
        .waitingRows()
        .ifPresent(
            tables ->
                tables.forEach(
                    (table, rows) ->
                        fact(
                            "Waiting rows",
                            number(rows) + " of " + table + ", which the table cannot take yet")));
    report.requests().forEach(request -> fact("To reload", request.tables()));
    report.problems().forEach(problem -> out.line(Style.YELLOW, "Could not ask: " + problem));
    List<TableStatus> tables = report.tables();
    if (!tables.isEmpty()) {
      out.line("");
      printTables(tables);
      printWithheld(tables);
    }
  }

  private String headline(PipelineFile file) {
    FoundJob job = report.job();
    Optional<String> last =
        job.status()
            .map(JobStatus::reportedAt)
            .map(at -> "%s, %s ago".formatted(time(at), span(Duration.between(at, Instant.now()))));
    String lastReport = last.map(it -> " It last reported at " + it + ".").orElse("");
    return switch (job.state()) {
      case RUNNING ->
          job.liveStatus().isPresent()
              ? "The job is running."
              : "The job's process is running, and is not reporting." + lastReport;
      case STOPPED -> "The job is stopped." + lastReport;
      case SILENT -> "The job has been silent since " + last.orElseThrow() + ".";
      case NOT_FOUND ->
          "No job has reported to %s.%s"
              .formatted(
                  file.control(),
                  file.source() instanceof ControlledSource && file.control().places().size() > 1
                      ? ""
                      : " With this source and sink, a job on a cluster does not report.");
      case UNKNOWN -> "It is not known whether the job runs.";
    };
  }

  private void fact(String label, String value) {
    out.line("%-14s%s".formatted(label, value));
  }

  private void printTables(List<TableStatus> tables) {
    var grid = new TextTable(out, List.of("table", "phase", "loaded rows", "changes"));
    for (TableStatus table : tables) {
      grid.add(
          needsAttention(table) ? Style.YELLOW : Style.PLAIN,
          List.of(
              table.table().toString(),
              StatusJson.lowerCase(table.phase()),
              loaded(table),
              number(table.changes())));
    }
    grid.print();
    List<TableStatus> troubled = tables.stream().filter(StatusText::needsAttention).toList();
    if (!troubled.isEmpty()) {
      out.line("");
    }
    for (TableStatus table : troubled) {
      out.line(
          "%s is %s, because %s"
              .formatted(
                  table.table(),
                  table.phase() == TableStatus.Phase.HELD ? "held back" : "stale",
                  table.reason().orElse("")));
    }
  }

  private void printWithheld(List<TableStatus> tables) {
    List<String> columns =
        tables.stream()
            .flatMap(it -> it.withheldColumns().stream().map(column -> it.table() + "." + column))
            .toList();
    if (!columns.isEmpty()) {
      out.line("");
    }
    columns.forEach(
        column -> out.line(Style.YELLOW, column + " is withheld, because it is not reviewed"));
  }

  private static boolean needsAttention(TableStatus table) {
    return table.phase() == TableStatus.Phase.HELD || table.phase() == TableStatus.Phase.STALE;
  }

  private static String loaded(TableStatus table) {
    boolean loads =
        table.phase() == TableStatus.Phase.WAITING || table.phase() == TableStatus.Phase.LOADING;
    long estimate = table.estimatedRows().orElse(0);
    return number(table.loadedRows())
        + (loads && estimate > table.loadedRows() ? " of about " + number(estimate) : "");
  }

  private static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  private static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String span(Duration time) {
    long seconds = Math.max(0, time.toSeconds());
    if (seconds < 120) {
      return seconds + " s";
    }
    return time.toMinutes() < 120 ? time.toMinutes() + " min" : time.toHours() + " h";
  }

  private static String size(long bytes) {
    double amount = bytes / 1000.0;
    int unit = 0;
    for (; amount >= 1000 && unit < BYTE_UNITS.size() - 1; unit++) {
      amount /= 1000;
    }
    return String.format(Locale.ROOT, "%.1f %s", amount, BYTE_UNITS.get(unit));
  }
}
