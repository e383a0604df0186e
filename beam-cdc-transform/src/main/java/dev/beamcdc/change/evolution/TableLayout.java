package dev.beamcdc.change.evolution;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.SchemaChangeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.SchemaHistory.Span;
import dev.beamcdc.change.evolution.SchemaHistory.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a sink's table has after a {@link SchemaHistory} under a policy, and how each
 * change's columns map to them. It is for one thread.
 */
public final class TableLayout {
  private record Reading(TableId source, TableSchema version, int stepsBefore) {
    @SuppressWarnings("ReferenceEquality") // The rows of a batch share these objects.
    boolean isOf(TableId otherSource, TableSchema otherVersion) {
      return source == otherSource && version == otherVersion;
    }
  }

  private record LastReading(Reading reading, SourceTimeline timeline, MergedColumns columns) {}

  private final SchemaHistory history;
  private final SchemaChangePolicy policy;
  private final Map<TableId, SourceTimeline> sources = new HashMap<>();
  private final Map<Reading, MergedColumns> readings = new HashMap<>();
  private final TableSchema schema;
  private @Nullable LastReading lastReading;

  TableLayout(SchemaHistory history, SchemaChangePolicy policy) {
    this.history = history;
    this.policy = policy;
    Map<TableId, List<Map.Entry<TableSchema, Span>>> versions = new HashMap<>();
    history
        .versions()
        .forEach(
            (version, span) ->
                versions
                    .computeIfAbsent(version.source(), source -> new ArrayList<>())
                    .add(Map.entry(version.schema(), span)));
    Map<TableId, Map<Statement, ChangeOrder>> statements = new HashMap<>();
    history
        .statements()
        .forEach(
            (statement, order) ->
                statements
                    .computeIfAbsent(statement.source(), source -> new HashMap<>())
                    .put(statement, order));
    List<TableSchema> shards = new ArrayList<>();
    for (TableId source :
        Sets.union(versions.keySet(), statements.keySet()).stream()
            .sorted(Comparator.comparing(TableId::toString))
            .toList()) {
      SourceTimeline timeline =
          new SourceTimeline(
              statements.getOrDefault(source, Map.of()),
              versions.getOrDefault(source, List.of()),
              history.loads().getOrDefault(source, 0L),
              policy);
      sources.put(source, timeline);
      Optional.ofNullable(timeline.schema()).ifPresent(shards::add);
    }
    schema =
        shards.stream()
            .reduce((a, b) -> SchemaEvolution.ofShards(a, b, policy))
            .orElseGet(() -> TableSchema.of(List.of()));
  }

  /** It has no columns if no row or snapshot was seen, or if the table {@link #isDropped}. */
  public TableSchema schema() {
    return schema;
  }

  public SchemaChangePolicy policy() {
    return policy;
  }

  SchemaHistory history() {
    return history;
  }

  /** Whether the policy applies any statement that renames or drops something. */
  public boolean followsStatements() {
    return policy.applies(SchemaChangeType.RENAME_COLUMN)
        || policy.applies(SchemaChangeType.DROP_COLUMN)
        || policy.applies(SchemaChangeType.DROP_TABLE);
  }

  /** Whether every source table was dropped, and none has had a row since. */
  public boolean isDropped() {
    return schema.columns().isEmpty()
        && !sources.isEmpty()
        && sources.values().stream().allMatch(SourceTimeline::wasDropped);
  }

  /** Whether both have the same columns, for the table and for each of its sources. */
  public boolean hasColumnsOf(TableLayout other) {
    return schema.equals(other.schema)
        && Maps.transformValues(sources, TableLayout::columnsIn)
            .equals(Maps.transformValues(other.sources, TableLayout::columnsIn));
  }

  private static List<Object> columnsIn(SourceTimeline source) {
    return List.of(Optional.ofNullable(source.schema()), source.replacement().blankColumns());
  }

  /** A source table's rows of epochs before this one had another key, and are gone. */
  public long rowsReplacedBefore(TableId source) {
    return sources.containsKey(source) ? replacementOf(source).rowsBefore() : 0;
  }

  /** Its rows of epochs before this one are gone, or have lost a value whose type has changed. */
  public long valuesReplacedBefore(TableId source) {
    return sources.containsKey(source) ? replacementOf(source).valuesBefore() : 0;
  }

  private Replacement replacementOf(TableId source) {
    return requireNonNull(sources.get(source)).replacement();
  }

  /** Empty if the table merges several, since what one of them replaces the others still need. */
  Optional<Replacement> replacement() {
    List<SourceTimeline> living =
        sources.values().stream().filter(it -> it.schema() != null).toList();
    return living.size() == 1 ? Optional.of(living.get(0).replacement()) : Optional.empty();
  }

  /** The columns that a source table still has. The rest are other tables', or were dropped. */
  public int[] currentColumns(TableId source) {
    SourceTimeline timeline = sources.get(source);
    TableSchema newest = timeline == null ? null : timeline.newestVersion();
    int[] inNewest = newest == null ? new int[0] : LenientMerge.match(schema, newest);
    return IntStream.range(0, inNewest.length).filter(i -> inNewest[i] >= 0).toArray();
  }

  /** Whether a source table's rows have not all had the same columns. */
  public boolean columnsChanged(TableId source) {
    return requireNonNull(sources.get(source)).columnsChanged();
  }

  /** Whether a source table has rows with a key that are no older than this change. */
  public boolean hasKeyedRowsSince(TableId source, ChangeOrder change) {
    return requireNonNull(sources.get(source)).hasKeyedRowsSince(change);
  }

  /** Whether this operation removes the earlier rows of its source table. */
  public boolean clears(Operation operation) {
    return policy.clears(operation);
  }

  /**
   * How to read a row's change, which the history must include. It is null if the change is to be
   * skipped, since its table was dropped later, or got another key.
   */
  public @Nullable MergedColumns columnsOf(ChangeBatch batch, int row) {
    return columnsOf(batch.sourceTable(), batch.schema(), batch.order(row));
  }

  public @Nullable MergedColumns columnsOf(TableId source, TableSchema version, ChangeOrder order) {
    LastReading last = lastReading;
    boolean isAlike = last != null && last.reading().isOf(source, version);
    SourceTimeline timeline =
        isAlike ? requireNonNull(last).timeline() : requireNonNull(sources.get(source));
    TableSchema shard = timeline.schema();
    if (shard == null
        || timeline.isDropped(order)
        || order.position().epoch() < timeline.replacement().rowsBefore()) {
      return null;
    }
    int stepsBefore = timeline.stepsBefore(order);
    if (last == null || !isAlike || last.reading().stepsBefore() != stepsBefore) {
      var reading = new Reading(source, version, stepsBefore);
      MergedColumns columns =
          readings.computeIfAbsent(
              reading,
              unused ->
                  new MergedColumns(
                      schema, shard, version, timeline.namesToRead(version, stepsBefore)));
      last = new LastReading(reading, timeline, columns);
      lastReading = last;
    }
    return last.columns();
  }
}
