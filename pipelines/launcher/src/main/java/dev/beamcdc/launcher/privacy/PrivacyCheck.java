package dev.beamcdc.launcher.privacy;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.connector.ForeignKey;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.console.Printer.Style;
import dev.beamcdc.launcher.console.TextTable;
import dev.beamcdc.launcher.privacy.TableScan.FlaggedColumn;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.tooling.RuleInspector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells which personal data a pipeline lets through, and which foreign keys its masks break. */
public final class PrivacyCheck {
  private final RuleInspector inspector;
  private final Rules rules;
  private final int rowsPerTable;
  private final Map<TableId, TableScan> scans = new HashMap<>();
  private final Map<TableId, List<FlaggedColumn>> finished = new HashMap<>();

  public PrivacyCheck(Rules rules, int rowsPerTable) {
    this.inspector = new RuleInspector(rules);
    this.rules = rules;
    this.rowsPerTable = rowsPerTable;
  }

  /** Whether reading rows of this table could tell anything. */
  public boolean needsRows(TableId table, TableSchema schema) {
    return new TableScan(inspector, table).needsRows(schema);
  }

  /** Takes sampled changes. */
  public void add(ChangeBatch batch) {
    if (rowsPerTable == 0) {
      return;
    }
    try {
      scans
          .computeIfAbsent(batch.table(), table -> new TableScan(inspector, table))
          .add(batch, rowsPerTable);
    } catch (MistakeException | ChangeException e) {
      // The rule does not fit this table, which the table's own report says.
    }
  }

  /** Says that no more of a table's rows will come, so that their values need not be kept. */
  public void finish(TableId table, TableSchema schema) {
    if (!finished.containsKey(table)) {
      TableScan scan = scans.remove(table);
      finished.put(table, (scan == null ? new TableScan(inspector, table) : scan).flagged(schema));
    }
  }

  /**
   * Prints nothing if there is nothing to point out.
   *
   * @param tables those whose rules fit them
   */
  public void print(Printer printer, Map<TableId, TableSchema> tables, List<ForeignKey> keys) {
    List<FlaggedColumn> flagged = new ArrayList<>();
    tables.forEach(
        (table, schema) -> {
          finish(table, schema);
          flagged.addAll(requireNonNull(finished.get(table)));
        });
    if (!flagged.isEmpty()) {
      printFindings(printer, flagged);
      printer.line(
          Style.BOLD,
          (rules.masks().isEmpty() ? "Masks to start from." : "Masks to put before your own.")
              + " They need a secret in pipeline.mask-key.");
      MaskBlock.lines(flagged, keys).forEach(printer::line);
      printer.line("");
    }
    Set<String> broken = new LinkedHashSet<>();
    keys.forEach(key -> broken.addAll(differences(key, tables)));
    if (!broken.isEmpty()) {
      printer.line(
          Style.BOLD, "These foreign keys will not join, since their ends are masked differently:");
      broken.forEach(line -> printer.line(Style.YELLOW, "  " + line));
      printer.line("");
    }
  }

  private static void printFindings(Printer printer, List<FlaggedColumn> flagged) {
    printer.line(Style.BOLD, "This looks personal, and reaches the sink:");
    var table = new TextTable(printer, List.of("column", "looks like", "in the sink"));
    for (FlaggedColumn column : flagged) {
      for (Finding finding : column.findings()) {
        if (finding.isFlagged()) {
          Place place = finding.place();
          table.add(
              Style.YELLOW,
              List.of(
                  column.table() + "." + place.name(),
                  place.description(),
                  finding.verdict().label));
        }
      }
    }
    table.print();
    printer.line("");
  }

  private List<String> differences(ForeignKey key, Map<TableId, TableSchema> tables) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < key.columns().size(); i++) {
      for (KeyEnd child : ends(key.table(), key.columns().get(i), tables)) {
        for (KeyEnd parent : ends(key.parent(), key.parentColumns().get(i), tables)) {
          if (!child.joins(parent)) {
            lines.add(
                "%s.%s (%s) refers to %s.%s (%s)"
                    .formatted(
                        key.table(),
                        child.column(),
                        child.description(),
                        key.parent(),
                        parent.column(),
                        parent.description()));
          }
        }
      }
    }
    return lines;
  }

  private List<KeyEnd> ends(TableId table, String column, Map<TableId, TableSchema> tables) {
    TableSchema schema = tables.get(table);
    return schema == null || schema.indexOf(column) < 0
        ? List.of()
        : KeyEnd.of(inspector, table, schema, schema.columnNames().get(schema.indexOf(column)));
  }
}
