package dev.beamcdc.launcher.inspect;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.connector.CatalogSource;
import dev.beamcdc.change.RulesYaml;
import dev.beamcdc.change.TableId;
import dev.beamcdc.launcher.config.ConfigFile;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.console.Printer.Style;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.syntax.yaml.Variables;
import dev.beamcdc.tooling.ColumnReview;
import dev.beamcdc.tooling.RuleInspector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What {@code check} does about {@code pipeline.reviewed-columns}. */
final class ReviewFile {
  private ReviewFile() {}

  /** Lists each column that is not masked, and prints what has changed. */
  static void write(Path pipeline, Variables variables, int limit, Printer printer) {
    ConfigFile config = ConfigFile.load(pipeline);
    Path path =
        config
            .read(variables, file -> RulesYaml.reviewedColumnsFile(file, config.folder()))
            .orElseThrow(
                () ->
                    new UsageException(
                        "--review needs a file to write; add reviewed-columns: columns.txt under"
                            + " pipeline"));
    try {
      if (Files.notExists(path)) {
        Files.createFile(path);
      }
      ColumnReview review = review(PipelineFile.load(pipeline, variables).get(), limit);
      // Other line ends would make a one-line change look like a new file.
      boolean crlf = Files.readString(path).contains("\r\n");
      Files.writeString(path, crlf ? review.text().replace("\n", "\r\n") : review.text());
      review.added().forEach(line -> printer.line(Style.YELLOW, "+ " + line));
      review.removed().forEach(line -> printer.line("- " + line));
      printer.line(
          "Wrote %s: %d added, %d removed."
              .formatted(path.getFileName(), review.added().size(), review.removed().size()));
      printer.line("");
    } catch (IOException e) {
      throw new UsageException(path + " cannot be written: " + e);
    }
  }

  private static ColumnReview review(PipelineFile file, int limit) {
    var source = new SourceSample(table -> true, 0);
    source.read(file, limit);
    Map<TableId, Set<String>> columns = new LinkedHashMap<>();
    source.versions.forEach(
        (table, versions) -> {
          Set<String> names = new LinkedHashSet<>();
          versions.forEach(version -> names.addAll(version.columnNames()));
          columns.put(table, names);
        });
    return ColumnReview.of(
        file.rules(),
        requireNonNull(file.rules().reviewedColumns()),
        columns,
        file.source() instanceof CatalogSource);
  }

  /** Names the columns that a job would withhold, and returns whether there are any. */
  static boolean reportWithheld(RuleInspector inspector, SourceSample source, Printer errors) {
    List<String> withheld =
        source.versions.entrySet().stream()
            .flatMap(
                table ->
                    table.getValue().stream()
                        .flatMap(version -> inspector.withheld(table.getKey(), version).stream())
                        .map(column -> table.getKey() + "." + column))
            .distinct()
            .toList();
    if (!withheld.isEmpty()) {
      errors.line("These columns are neither masked nor reviewed, so a job withholds them:");
      withheld.forEach(column -> errors.line("  " + column));
      errors.line("Mask those that are personal, and list the rest with check --review.");
    }
    return !withheld.isEmpty();
  }
}
