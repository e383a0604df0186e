package dev.beamcdc.change;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.types.ValueSize;
import dev.beamcdc.vector.Selection;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Changes to one table under one schema version, column by column. It is immutable, and each row
 * describes itself, so batches can be repeated and reordered.
 */
public final class ChangeBatch {
  /** The rows at which a builder is full. Rules can double them, by changing every key. */
  public static final int MAX_ROWS = 1024;

  /** The bytes of events at which a builder is full. */
  public static final int MAX_BYTES = 4 * 1024 * 1024;

  /** The {@link #opTs} of an event that does not say when it happened. */
  public static final long NO_TIME = Long.MIN_VALUE;

  private final TableId table;
  private final TableSchema schema;
  private final Operations operations;
  private final Image before;
  private final Image after;
  private final EventMetadata metadata;

  @Internal
  public ChangeBatch(
      TableId table,
      TableSchema schema,
      Operations operations,
      Image before,
      Image after,
      EventMetadata metadata) {
    this.table = table;
    this.schema = schema;
    this.operations = operations;
    this.before = before;
    this.after = after;
    this.metadata = metadata;
  }

  public static ChangeBatchBuilder builder(TableId table, TableSchema schema) {
    return new ChangeBatchBuilder(table, schema);
  }

  /** A TRUNCATE or a DROP. A statement needs no schema, so the batch has no columns. */
  public static ChangeBatch statement(
      TableId table, Operation operation, Position position, long opTs) {
    checkArgument(!operation.changesRow(), "%s needs a row", operation);
    ChangeBatchBuilder builder = builder(table, TableSchema.of(List.of()));
    builder.startRow();
    builder.finishRow(operation, BeforeImage.NONE, position, opTs, 0);
    return builder.build();
  }

  /** An ALTER, as a batch without columns. */
  public static ChangeBatch alter(
      TableId table, ColumnChanges changes, Position position, long opTs) {
    return statement(table, Operation.ALTER, position, opTs).withColumnChanges(changes);
  }

  /**
   * Opens a load of the table, whose rows have this position's epoch or a later one.
   *
   * @param position the first of its epoch, in the phase SNAPSHOT
   */
  public static ChangeBatch startOfLoad(
      TableId table, TableSchema schema, Position position, long opTs) {
    return marker(table, schema, Marker.START_OF_LOAD, position, opTs);
  }

  /**
   * Ends a load. It may only be sent once the sinks have all of the load's rows.
   *
   * @param position that of the load's start
   */
  public static ChangeBatch endOfLoad(
      TableId table, TableSchema schema, Position position, long opTs) {
    return marker(table, schema, Marker.END_OF_LOAD, position, opTs);
  }

  /** Tells of new columns that no row has brought yet. */
  public static ChangeBatch columns(
      TableId table, TableSchema schema, Position position, long opTs) {
    return marker(table, schema, Marker.COLUMNS, position, opTs);
  }

  private static ChangeBatch marker(
      TableId table, TableSchema schema, Marker marker, Position position, long opTs) {
    ChangeBatchBuilder builder = builder(table, schema);
    builder.startRow();
    builder.finishRow(marker.operation(), BeforeImage.NONE, position, opTs, 0);
    return builder
        .build()
        .gather(new int[] {0}, new Operations(new byte[] {Operations.code(marker)}, 1));
  }

  public TableId table() {
    return table;
  }

  public TableSchema schema() {
    return schema;
  }

  public int size() {
    return operations.size();
  }

  public Operation operation(int row) {
    return operations.operation(row);
  }

  /** Null for all but a live source's marks. */
  public @Nullable Marker marker(int row) {
    return operations.marker(row);
  }

  public BeforeImage beforeImage(int row) {
    return operations.beforeImage(row);
  }

  public boolean hasBefore(int row) {
    return beforeImage(row) != BeforeImage.NONE;
  }

  /** Valid at the rows that {@link #hasBefore have one}. A delete's row is here. */
  public Image before() {
    return before;
  }

  /** Valid at the rows whose operation {@link Operation#hasAfter has one}. */
  public Image after() {
    return after;
  }

  public Position position(int row) {
    return metadata.positions.position(metadata.event(row));
  }

  /** The epoch of the change's position, without making that. */
  @Internal
  public long epoch(int row) {
    return metadata.positions.number(metadata.event(row), 0);
  }

  /**
   * Whether this row and the one above are of one read by a live source, in that order. Nothing
   * comes between two such rows.
   */
  @Internal
  public boolean continuesLoad(int row) {
    return row > 0
        && row < size()
        && operation(row) == Operation.READ
        && operation(row - 1) == Operation.READ
        && metadata.positions.continuesLoad(metadata.event(row - 1), metadata.event(row));
  }

  public ChangeOrder order(int row) {
    return new ChangeOrder(position(row), !operation(row).hasAfter());
  }

  /** When the source made the change, in epoch milliseconds; or {@link #NO_TIME}. */
  public long opTs(int row) {
    return metadata.positions.opTs(metadata.event(row));
  }

  /**
   * The timestamp that the change had as a pipeline's element before it joined this batch, in epoch
   * milliseconds; or {@link #NO_TIME}.
   */
  public long elementTime(int row) {
    return metadata.positions.elementTime(metadata.event(row));
  }

  /** The table that the changes were captured from, wherever they were routed since. */
  public TableId sourceTable() {
    return metadata.provenance.table();
  }

  public Provenance provenance() {
    return metadata.provenance;
  }

  /** The same changes, as an earlier pipeline that wrote them had routed or re-keyed them. */
  public ChangeBatch withProvenance(Provenance provenance) {
    int[] key = provenance.key().stream().mapToInt(schema::indexOf).toArray();
    return new ChangeBatch(
        table,
        schema,
        operations,
        before,
        after,
        metadata.withProvenance(provenance).withKey(before.project(key), after.project(key)));
  }

  /**
   * The source's key before each change. It has no columns unless a rule replaced that key, or left
   * a table without one: then it can be a digest of the source's row. It may be what the rule
   * hides, so a sink stores no more than a digest of it.
   */
  public Image sourceKeyBefore() {
    return metadata.keyBefore;
  }

  /** As {@link #sourceKeyBefore}, after each change. */
  public Image sourceKeyAfter() {
    return metadata.keyAfter;
  }

  /** What the batch's {@link Operation#ALTER} does; nothing if it has none. */
  public ColumnChanges columnChanges() {
    return metadata.columnChanges;
  }

  @Internal
  public ChangeBatch withColumnChanges(ColumnChanges changes) {
    return new ChangeBatch(
        table, schema, operations, before, after, metadata.withColumnChanges(changes));
  }

  public RuleStage ruleStage() {
    return metadata.ruleStage;
  }

  public ChangeBatch withRuleStage(RuleStage ruleStage) {
    return new ChangeBatch(
        table, schema, operations, before, after, metadata.withRuleStage(ruleStage));
  }

  /** The same changes, bound for another table. */
  public ChangeBatch withTable(TableId target) {
    return new ChangeBatch(target, schema, operations, before, after, metadata);
  }

  /** The same changes, each with the {@link #elementTime} that the function gives for its row. */
  @Internal
  public ChangeBatch withElementTimes(IntToLongFunction timeOfRow) {
    Positions timed = new Positions(size());
    for (int row = 0; row < size(); row++) {
      timed.set(row, position(row), opTs(row));
      timed.setElementTime(row, timeOfRow.applyAsLong(row));
    }
    return new ChangeBatch(table, schema, operations, before, after, metadata.withPositions(timed));
  }

  /** The same changes, each at the position that the function gives for its row. */
  @Internal
  public ChangeBatch withPositions(IntFunction<Position> positionOfRow) {
    Positions moved = new Positions(size());
    for (int row = 0; row < size(); row++) {
      moved.set(row, positionOfRow.apply(row), opTs(row));
      moved.setElementTime(row, elementTime(row));
    }
    return new ChangeBatch(table, schema, operations, before, after, metadata.withPositions(moved));
  }

  @Internal
  public KeyDerivation keyDerivation() {
    return metadata.keyDerivation != null ? metadata.keyDerivation : KeyDerivation.ofSource(schema);
  }

  /** The check value of the mask key that rules have used on these rows; 0 if they used none. */
  @Internal
  public long maskCheck() {
    return metadata.keyDerivation == null ? 0 : metadata.keyDerivation.maskCheck();
  }

  @Internal
  public ChangeBatch withMaskCheck(long check) {
    return new ChangeBatch(
        table,
        schema,
        operations,
        before,
        after,
        metadata.withKeyDerivation(keyDerivation().withMaskCheck(check)));
  }

  /** Only these rows. */
  public ChangeBatch select(Selection rows) {
    if (rows.isAll()) {
      return this;
    }
    int[] chosen = Arrays.copyOf(rows.rows(), rows.count());
    return gather(chosen, operations.gather(chosen));
  }

  /** Two lists that have these changes between them, which must be two or more. */
  @Internal
  public static List<List<ChangeBatch>> halves(List<ChangeBatch> batches) {
    if (batches.size() > 1) {
      return Lists.partition(batches, (batches.size() + 1) / 2);
    }
    ChangeBatch only = batches.get(0);
    Selection all = Selection.all(only.size());
    return List.of(
        List.of(only.select(all.where(row -> row < only.size() / 2))),
        List.of(only.select(all.where(row -> row >= only.size() / 2))));
  }

  /** Roughly the size of its texts, bytes and nested values. */
  @Internal
  public long varyingBytes() {
    long sum = 0;
    for (int i = 0; i < schema.columns().size(); i++) {
      if (ValueSize.varies(schema.columns().get(i).type().kind())) {
        for (int row = 0; row < size(); row++) {
          sum += hasBefore(row) ? ValueSize.of(before.column(i).get(row)) : 0;
          sum += operation(row).hasAfter() ? ValueSize.of(after.column(i).get(row)) : 0;
        }
      }
    }
    return sum;
  }

  /** The {@link #size} without the {@link Marker}s, which are not changes of the source. */
  public int changeCount() {
    return operations.hasMarker()
        ? (int) IntStream.range(0, size()).filter(row -> marker(row) == null).count()
        : size();
  }

  /**
   * The changes for whoever applies them as they arrive. A load's start becomes a plain TRUNCATE,
   * and the other {@link Marker}s are left out.
   */
  public ChangeBatch withoutMarkers() {
    if (!operations.hasMarker()) {
      return this;
    }
    var plain = new ChosenChanges(size());
    for (int row = 0; row < size(); row++) {
      if (marker(row) == null || marker(row) == Marker.START_OF_LOAD) {
        plain.add(row, operation(row), beforeImage(row));
      }
    }
    return plain.from(this);
  }

  /** One row alone, without an {@link #elementTime}. */
  public ChangeBatch row(int row) {
    ChangeBatch one = select(Selection.of(new int[] {row}, 1, size()));
    Positions own = new Positions(1);
    own.set(0, position(row), opTs(row));

    return new ChangeBatch(
        table, schema, one.operations, one.before, one.after, one.metadata.withPositions(own));
  }

  /** A row of this batch for each of the new operations. */
  ChangeBatch gather(int[] rows, Operations chosen) {
    int count = chosen.size();
    return new ChangeBatch(
        table,
        schema,
        chosen,
        before.gather(rows, count),
        after.gather(rows, count),
        metadata.gather(rows, count));
  }

  @Internal
  public Operations operations() {
    return operations;
  }

  @Internal
  public EventMetadata metadata() {
    return metadata;
  }

  /** Names no value, since batches end up in runners' logs. */
  @Override
  public String toString() {
    return size() + " changes of " + table;
  }
}
