package dev.beamcdc.launcher.inspect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.beamcdc.beam.connector.BrowsableSource;
import dev.beamcdc.beam.connector.CatalogSource;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.ChangeRow;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.console.Printer.Style;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.tooling.RuleInspector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** The tables, schemas and changes found in the first events of a pipeline's source. */
final class SourceSample implements BrowsableSource.Visitor {
  static final int DEFAULT_LIMIT = 10_000;

  /** Each table's schemas, oldest first. */
  final Map<TableId, Set<TableSchema>> versions = new LinkedHashMap<>();

  /** The tables in which some column types were inferred from JSON values. */
  final Set<TableId> inferred = new HashSet<>();

  /** The first changes of each table, in the order in which they were read. */
  final List<ChangeRow> changes = new ArrayList<>();

  private final Predicate<TableId> wanted;
  private final int changesPerTable;
  private final Map<TableId, Integer> seen = new HashMap<>();
  private final Consumer<ChangeBatch> listener;
  private long malformed;
  private String firstCause = "";
  private boolean complete = true;

  SourceSample(Predicate<TableId> wanted, int changesPerTable) {
    this(wanted, changesPerTable, batch -> {});
  }

  /** The listener gets every batch that is read. */
  SourceSample(Predicate<TableId> wanted, int changesPerTable, Consumer<ChangeBatch> listener) {
    this.listener = listener;
    this.wanted = wanted;
    this.changesPerTable = changesPerTable;
  }

  void read(PipelineFile file, int limit) {
    if (limit < 1) {
      throw new UsageException("the number of events must be at least 1");
    }
    if (!(file.source() instanceof BrowsableSource source)) {
      throw new UsageException("this type of source can only be read by run");
    }
    FileSystems.setDefaultPipelineOptions(PipelineOptionsFactory.create());
    if (source instanceof CatalogSource catalog) {
      Maps.filterKeys(catalog.tables(), wanted::test)
          .forEach((table, schema) -> versions.put(table, new LinkedHashSet<>(List.of(schema))));
      // The catalog gave the schemas, so rows are read only if some are to be shown.
      if (changesPerTable > 0) {
        source.browse(Math.min(limit, changesPerTable), this);
      }
    } else {
      complete = source.browse(limit, this);
    }
  }

  @Override
  public boolean wants(TableId table) {
    return wanted.test(table);
  }

  @Override
  public void changes(ChangeBatch batch, boolean hasInferredTypes) {
    TableId table = batch.table();
    if (!wants(table)) {
      return;
    }
    if (!batch.schema().columns().isEmpty()) {
      versions.computeIfAbsent(table, unused -> new LinkedHashSet<>()).add(batch.schema());
      listener.accept(batch);
    }
    if (hasInferredTypes) {
      inferred.add(table);
    }
    for (ChangeRow change : ChangeRow.rowsOf(batch)) {
      if (seen.merge(table, 1, Integer::sum) <= changesPerTable) {
        changes.add(change);
      }
    }
  }

  @Override
  public void malformed(String cause) {
    if (malformed++ == 0) {
      firstCause = cause;
    }
  }

  boolean isComplete() {
    return complete;
  }

  /** Prints how many events could not be read, and returns whether there were any. */
  boolean reportMalformed(Printer printer) {
    if (malformed > 0) {
      printer.line(Style.RED, "Events that cannot be read: " + malformed + ". The first:");
      printer.line(Style.RED, "  " + firstCause);
    }
    return malformed > 0;
  }

  /**
   * A schema with every column that the table has had, or its latest schema if they cannot be
   * merged.
   */
  TableSchema merged(TableId table) {
    return RuleInspector.merge(List.copyOf(requireNonNull(versions.get(table))));
  }
}
