package dev.beamcdc.launcher.inspect;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.console.Printer.Style;
import dev.beamcdc.launcher.console.TextTable;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.tooling.TableOutline;
import dev.beamcdc.tooling.TableOutline.Derivation;
import dev.beamcdc.tooling.TableOutline.Exposure;
import dev.beamcdc.tooling.TableOutline.RemoteCall;
import dev.beamcdc.types.Field;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What {@code check} shows of one table. */
record TableReport(Printer printer, TableOutline outline) {
  private static final int LABEL_WIDTH = 14;

  void print(List<TableId> targets) {
    outline.masks().forEach((column, mask) -> text("mask", column + " with " + mask));
    if (outline.rules().isEmpty() && outline.masks().isEmpty()) {
      printItems(Style.PLAIN, "rule", List.of("none: it passes unchanged"));
    }
    outline.rules().forEach(this::rule);
    List<String> key = outline.output().primaryKey();
    printItems(Style.PLAIN, "sink table", targets.stream().map(TableId::toString).toList());
    printItems(
        key.isEmpty() ? Style.YELLOW : Style.PLAIN,
        "key",
        key.isEmpty()
            ? List.of("none: updates and deletes in a keyed sink need primary-keys")
            : key);
    printItems(Style.PLAIN, "partitions", outline.output().partitionKeys());
    exposure(Style.YELLOW, "unmasked", Exposure.UNCHANGED);
    exposure(Style.YELLOW, "computed", Exposure.REFORMATTED, Exposure.COMPUTED);
    exposure(Style.YELLOW, "hashed", Exposure.HASHED);
    exposure(Style.GREEN, "masked", Exposure.MASKED);
    exposure(Style.GREEN, "left out", Exposure.LEFT_OUT);
    outline.remoteCalls().forEach(this::call);
    printer.line("");
    var columns = new TextTable(printer, List.of("column", "type", "from"));
    for (int i = 0; i < outline.origins().size(); i++) {
      Field column = outline.output().columns().get(i);
      String from =
          outline.origins().get(i).stream().map(TableReport::origin).collect(joining("; or "));
      columns.add(Style.PLAIN, List.of(column.name(), column.typeText(), from));
    }
    columns.print();
  }

  private void rule(TransformRule rule) {
    SourceText pattern = rule.sourceTable();
    printItems(Style.PLAIN, "rule", List.of(pattern + " (line " + pattern.firstLine() + ")"));
    text("projection", Objects.toString(rule.projection(), ""));
    text("filter", Objects.toString(rule.filter(), ""));
    if (rule.softDelete()) {
      printItems(Style.PLAIN, "deletes", List.of("are written as rows (SOFT_DELETE)"));
    }
  }

  private void text(String label, String text) {
    if (!text.isEmpty()) {
      String oneLine = text.lines().map(String::strip).collect(joining(" "));
      printItems(Style.PLAIN, label, Splitter.on(", ").splitToList(oneLine));
    }
  }

  private void exposure(Style style, String label, Exposure... exposures) {
    printItems(
        style,
        label,
        List.copyOf(Maps.filterValues(outline.exposures(), Set.of(exposures)::contains).keySet()));
  }

  private void call(RemoteCall call) {
    String model = call.model().isEmpty() ? "" : " on the model '" + call.model() + "'";
    String inputs = call.inputs().isEmpty() ? "" : ", with " + String.join(", ", call.inputs());
    printItems(
        call.paid() ? Style.YELLOW : Style.PLAIN,
        call.paid() ? "costs money" : "calls",
        List.of(call.function() + model + inputs));
  }

  private void printItems(Style style, String label, List<String> items) {
    if (!items.isEmpty()) {
      printer.list(style, Strings.padEnd("  " + label, LABEL_WIDTH + 1, ' '), items);
    }
  }

  private static String origin(Derivation derivation) {
    String inputs = String.join(", ", derivation.inputs());
    String functions = String.join(", ", derivation.functions());
    if (inputs.isEmpty()) {
      return functions.isEmpty() ? "a constant" : functions;
    }
    return functions.isEmpty() ? inputs : inputs + " through " + functions;
  }
}
