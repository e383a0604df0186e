package dev.beamcdc.launcher.privacy;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.tooling.Probe;
import dev.beamcdc.tooling.RuleInspector;
import dev.beamcdc.tooling.TableOutline.Exposure;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Looks for personal data in one table's columns and sampled rows. It keeps the values it finds.
 */
final class TableScan {
  /**
   * A column with personal data that reaches the sink.
   *
   * @param findings also those that are hidden now, since a new mask would replace the present one
   */
  record FlaggedColumn(TableId table, String name, List<Finding> findings, MaskProposal mask) {}

  private final RuleInspector rules;
  private final TableId table;
  private final Map<String, ColumnScan> columns = new HashMap<>();
  private final Map<TableSchema, Map<String, List<Probe>>> probes = new HashMap<>();
  private int rows;

  TableScan(RuleInspector rules, TableId table) {
    this.rules = rules;
    this.table = table;
  }

  /** Whether values can tell anything: they cannot if every column is masked or left out. */
  boolean needsRows(TableSchema schema) {
    return !probes(schema).isEmpty();
  }

  /** Looks at new rows, until it has seen so many. */
  void add(ChangeBatch batch, int limit) {
    Selection withRow = Selection.all(batch.size()).where(row -> batch.operation(row).hasAfter());
    int count = Math.min(withRow.count(), limit - rows);
    if (count <= 0) {
      return;
    }
    rows += count;
    int last = withRow.row(count - 1);
    Selection taken = withRow.where(row -> row <= last);
    Image image = batch.after();
    Map<Probe, Vector> results = new HashMap<>();
    for (int i = 0; i < image.columnCount(); i++) {
      Field column = batch.schema().columns().get(i);
      List<Probe> readers = probes(batch.schema()).getOrDefault(column.name(), List.of());
      for (int at = 0; at < count && !readers.isEmpty(); at++) {
        int row = taken.row(at);
        if (image.column(i).hasValue(row)) {
          scanOf(column)
              .add(
                  column,
                  image.column(i).get(row),
                  readers,
                  probe -> results.computeIfAbsent(probe, it -> it.run(image, taken)),
                  row);
        }
      }
    }
  }

  List<FlaggedColumn> flagged(TableSchema schema) {
    List<FlaggedColumn> flagged = new ArrayList<>();
    for (Field column : schema.columns()) {
      ColumnScan scan = scanOf(column);
      List<Finding> findings =
          scan.findings(column, probes(schema).getOrDefault(column.name(), List.of()));
      if (findings.stream().anyMatch(Finding::isFlagged)) {
        List<Place> places = findings.stream().map(Finding::place).toList();
        flagged.add(
            new FlaggedColumn(
                table, column.name(), findings, MaskProposal.of(schema, column, places, scan)));
      }
    }
    return flagged;
  }

  private ColumnScan scanOf(Field column) {
    return columns.computeIfAbsent(column.name(), unused -> new ColumnScan(table.tableName()));
  }

  /** By source column, the probes that may show it. */
  private Map<String, List<Probe>> probes(TableSchema schema) {
    return probes.computeIfAbsent(
        schema,
        unused -> {
          Map<String, List<Probe>> byInput = new HashMap<>();
          for (Probe column : rules.sinkProbes(table, schema)) {
            for (Probe part : column.parts()) {
              part.inputs().stream()
                  .filter(input -> part.exposure(input).compareTo(Exposure.COMPUTED) >= 0)
                  .forEach(it -> byInput.computeIfAbsent(it, name -> new ArrayList<>()).add(part));
            }
          }
          return byInput;
        });
  }
}
