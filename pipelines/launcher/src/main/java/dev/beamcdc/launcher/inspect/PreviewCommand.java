package dev.beamcdc.launcher.inspect;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TablePattern;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.config.UdfDebugging;
import dev.beamcdc.launcher.config.UserJars;
import dev.beamcdc.launcher.console.ChangeRow;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.console.Printer.Style;
import dev.beamcdc.launcher.console.TextTable;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.tooling.DryRun;
import dev.beamcdc.tooling.DryRunResult;
import dev.beamcdc.tooling.RuleInspector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "preview",
    description = "Show each table's first events before and after the rules, and write nothing.")
public final class PreviewCommand implements Callable<Integer> {
  private final Console console;
  private final Printer printer;

  @Parameters(paramLabel = "FILE", description = "The pipeline file.")
  Path path = Path.of("");

  @Option(
      names = "--events",
      paramLabel = "N",
      description = "How many events to show of each table (default: 3).")
  int events = 3;

  @Option(
      names = "--table",
      paramLabel = "PATTERN",
      description = "Only the source tables that match, as in source-table.")
  @Nullable String tables;

  @Option(
      names = "--scan",
      paramLabel = "N",
      description = "How many events to read of each file or partition (default: 10000).")
  int limit = SourceSample.DEFAULT_LIMIT;

  @Mixin UserJars jars = new UserJars();

  @Mixin UdfDebugging debugging = new UdfDebugging();

  public PreviewCommand(Console console) {
    this.console = console;
    this.printer = Printer.of(console);
  }

  @Override
  public Integer call() {
    return jars.runWith(this::preview);
  }

  private int preview() {
    if (events < 1) {
      throw new UsageException("--events must be at least 1");
    }
    Predicate<TableId> wanted =
        tables == null
            ? table -> true
            : TablePattern.parse(SourceText.of("--table", tables))::matches;
    PipelineFile file =
        debugging.applyTo(PipelineFile.load(path, console.variables()).get()).checked();
    var source = new SourceSample(wanted, events);
    source.read(file, limit);
    boolean bad = false;
    try (var rules = new DryRun(file.rules())) {
      for (ChangeRow change : source.changes) {
        DryRunResult applied = rules.apply(change.alone());
        show(change, applied, new RuleInspector(file.rules()));
        bad |= !applied.rejections().isEmpty();
      }
    }
    if (source.changes.isEmpty()) {
      printer.line("No event was found" + (source.isComplete() ? "." : "; --scan reads more."));
    }
    bad |= source.reportMalformed(printer);
    return bad && file.deadLetters().isEmpty() ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private void show(ChangeRow in, DryRunResult applied, RuleInspector inspector) {
    List<ChangeBatch> routed = applied.routed();
    List<ChangeRow> outs = ChangeRow.rowsOf(applied.output());
    String targets = routed.stream().map(batch -> batch.table().toString()).collect(joining(", "));
    String table = in.batch().table().toString();
    printer.line(
        Style.BOLD,
        table
            + (outs.isEmpty() || targets.equals(table) ? "" : " → " + targets)
            + " ("
            + in.batch().position(in.row())
            + ")");
    List<ChangeRow> sides = Stream.concat(Stream.of(in), outs.stream()).toList();
    List<String> headings = new ArrayList<>(List.of("column", "in: " + in.operation()));
    outs.forEach(out -> headings.add("out: " + out.operation()));
    var comparison = new TextTable(printer, headings);
    List<Map<String, String>> cells = sides.stream().map(PreviewCommand::cells).toList();
    conceal(cells.get(0), in.batch(), inspector);
    for (String column : cells.stream().flatMap(row -> row.keySet().stream()).distinct().toList()) {
      List<String> values = cells.stream().map(row -> row.getOrDefault(column, "")).toList();
      comparison.add(
          Set.copyOf(values).size() > 1 ? Style.YELLOW : Style.PLAIN,
          Stream.concat(Stream.of(column), values.stream()).toList());
    }
    comparison.fitToWidth();
    comparison.print();
    if (!in.batch().columnChanges().isEmpty()) {
      printer.line("  " + in.batch().columnChanges());
    }
    if (applied.filtered() > 0) {
      Optional<String> withheld =
          in.batch().schema().columns().isEmpty()
              ? Optional.empty()
              : inspector.whyWithheld(in.batch().table(), in.batch().schema());
      printer.line(
          Style.YELLOW, withheld.map(why -> "  withheld: " + why).orElse("  filtered out"));
    }
    applied.rejections().forEach(it -> printer.line(Style.RED, "  rejected: " + DryRun.reason(it)));
    printer.line("");
  }

  /**
   * A preview ends up in terminals and CI logs, which are no place for what the sink may not have.
   */
  private static void conceal(Map<String, String> cells, ChangeBatch in, RuleInspector inspector) {
    inspector.masks(in.table(), in.schema()).keySet().forEach(it -> cells.replace(it, "(masked)"));
    inspector.withheld(in.table(), in.schema()).forEach(it -> cells.replace(it, "(withheld)"));
  }

  /** The values to show. A column that an update changed also shows its old value. */
  private static Map<String, String> cells(ChangeRow change) {
    Map<String, String> old = change.oldCells();
    Map<String, String> cells = new LinkedHashMap<>(change.cells());
    cells.replaceAll(
        (column, value) -> {
          String was = old.getOrDefault(column, ChangeRow.ABSENT);
          return was.equals(value) || was.equals(ChangeRow.ABSENT)
              ? value
              : value + " (was " + was + ")";
        });
    return cells;
  }
}
