package dev.beamcdc.io.format.plain;

import dev.beamcdc.beam.ZeroDates;
import dev.beamcdc.change.Provenance;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.io.format.DebeziumSettings;
import dev.beamcdc.types.ValueException;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives plain JSON rows their types and adds them to batches, for one thread. */
public final class PlainRows {
  private static final int MAX_CACHED_COLUMNS = 200_000;

  /** The names are a list for the quick look-up, and a set for rows whose keys are reordered. */
  private record CacheKey(PlainTable table, Object names) {}

  private final Map<CacheKey, ColumnSet> columnSets = new HashMap<>();
  private final Map<PlainTable, ColumnSet> latest = new HashMap<>();
  private final DebeziumSettings settings;
  private int cachedColumns;

  /** The settings count only for the tables whose producer is Debezium. */
  public PlainRows(DebeziumSettings settings) {
    this.settings = settings;
  }

  /**
   * Adds all of a message's changes, or none.
   *
   * @param bytes the message's length
   * @throws ValueException if a value is not of its declared type
   */
  public void add(PlainTable table, List<PlainChange> changes, int bytes, BatchBuffer batches)
      throws IOException {
    if (changes.size() > 1) {
      var trialRun = new BatchBuffer();
      for (PlainChange change : changes) {
        write(table, change, 0, trialRun);
      }
    }
    for (PlainChange change : changes) {
      add(table, change, bytes / changes.size(), batches);
    }
  }

  /** Adds a message's only change. */
  public void add(PlainTable table, PlainChange change, int bytes, BatchBuffer batches)
      throws IOException {
    int zeroDates = write(table, change, bytes, batches);
    if (zeroDates > 0) {
      ZeroDates.count(table.id(), zeroDates);
    }
  }

  private int write(PlainTable table, PlainChange change, int bytes, BatchBuffer batches)
      throws IOException {
    ColumnSet columnSet = columnSet(table, change);
    @Nullable JsonCell[] before = columnSet.arrange(change.before());
    @Nullable JsonCell[] after = columnSet.arrange(change.after());
    if (!table.producer().isDebezium() && change.before() != null) {
      // The old row lists only what changed.
      for (int i = 0; i < columnSet.names.size(); i++) {
        before[i] = before[i] != null ? before[i] : after[i];
      }
    }
    TableSchema schema = columnSet.schema(before, after);
    Provenance provenance = change.provenance();
    if (provenance != null
        && provenance.key().stream().anyMatch(name -> schema.indexOf(name) < 0)) {
      throw new ValueException("the source's key names a column that the event lacks");
    }
    if (columnSet.infersTypes) {
      batches.noteInferredTypes();
    }
    int[] zeroDates = {0};
    batches.add(
        table.id(),
        schema,
        provenance,
        bytes,
        builder -> {
          int row = builder.startRow();
          if (change.before() != null) {
            columnSet.write(before, builder, false, row);
          }
          if (change.after() != null) {
            zeroDates[0] = columnSet.write(after, builder, true, row);
          }
          builder.finishRow(
              change.operation(), change.beforeImage(), change.position(), change.opTs(), bytes);
        });
    return zeroDates[0];
  }

  private ColumnSet columnSet(PlainTable table, PlainChange change) throws IOException {
    JsonMembers row = change.row();
    List<String> names = row == null ? List.of() : row.names;
    ColumnSet whole = latest.get(table);
    if (whole != null && whole.hasNames(names)) {
      return whole;
    }
    // A truncate, or a delete of a bare key, does not mean that the other columns were dropped.
    if (whole != null
        && change.after() == null
        && names.size() <= Math.max(1, table.declaration().primaryKey().size())
        && whole.names.containsAll(names)) {
      return whole;
    }
    ColumnSet columnSet = columnSets.get(new CacheKey(table, names));
    if (columnSet == null) {
      columnSet = learn(table, List.copyOf(names));
      if (change.after() != null) {
        latest.put(table, columnSet);
      }
    }
    return columnSet;
  }

  private ColumnSet learn(PlainTable table, List<String> names) throws IOException {
    cachedColumns += 1 + names.size() + table.declared().columns().size();
    if (cachedColumns > MAX_CACHED_COLUMNS) {
      columnSets.clear();
      latest.clear();
      cachedColumns = 0;
    }
    Set<String> distinct = new HashSet<>(names);
    ColumnSet columnSet = columnSets.get(new CacheKey(table, distinct));
    if (columnSet == null || distinct.size() < names.size()) {
      columnSet = new ColumnSet(table, names, settings);
      columnSets.put(new CacheKey(table, distinct), columnSet);
    }
    columnSets.put(new CacheKey(table, names), columnSet);
    return columnSet;
  }
}
