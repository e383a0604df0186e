package dev.beamcdc.change;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.State;
import dev.beamcdc.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects one table's changes. A decoder writes straight into the vectors:
 *
 * <pre>{@code
 * int row = builder.startRow();
 * builder.after(0).setLong(row, 42);
 * builder.finishRow(Operation.INSERT, BeforeImage.NONE, position, opTs, line.length);
 * if (builder.isFull()) output(builder.build());
 * }</pre>
 *
 * <p>A cell that is not set is absent. A row that is not finished is forgotten.
 */
public final class ChangeBatchBuilder {
  private static final int FIRST_CAPACITY = 4;

  private final TableId table;
  private final TableSchema schema;
  private final Image absent;

  private int size;
  private long bytes;
  private boolean rowStarted;
  private byte[] codes = {};
  private Positions positions = new Positions(0);
  private Vector @Nullable [] before;
  private Vector @Nullable [] after;

  ChangeBatchBuilder(TableId table, TableSchema schema) {
    this.table = table;
    this.schema = schema;
    this.absent = Image.absent(schema.columns());
  }

  public TableId table() {
    return table;
  }

  public TableSchema schema() {
    return schema;
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** Whether it is time to {@link #build}. */
  public boolean isFull() {
    return size >= ChangeBatch.MAX_ROWS || bytes >= ChangeBatch.MAX_BYTES;
  }

  /** The number of the next row. Vectors that were asked for earlier are no longer valid. */
  public int startRow() {
    if (rowStarted) {
      forgetRow(before);
      forgetRow(after);
    } else if (size == codes.length) {
      reserve(Math.max(FIRST_CAPACITY, size * 4));
    }
    rowStarted = true;
    return size;
  }

  /** Makes room for so many rows in all. Call it between rows. */
  @Internal
  public void reserve(int capacity) {
    if (capacity > codes.length) {
      codes = Arrays.copyOf(codes, capacity);
      positions = positions.withCapacity(capacity);
      before = before == null ? null : grown(before);
      after = after == null ? null : grown(after);
    }
  }

  public Vector before(int column) {
    if (before == null) {
      before = allocate();
    }
    return before[column];
  }

  public Vector after(int column) {
    if (after == null) {
      after = allocate();
    }
    return after[column];
  }

  /**
   * Keeps the started row.
   *
   * @param opTs epoch milliseconds, or {@link ChangeBatch#NO_TIME}
   * @param eventBytes roughly how large the event is
   */
  public void finishRow(
      Operation operation, BeforeImage image, Position position, long opTs, long eventBytes) {
    checkState(rowStarted, "no row was started");
    checkArgument(
        operation == Operation.UPDATE
            || (operation == Operation.DELETE) == (image != BeforeImage.NONE),
        "a delete needs a before image, and only an update may also have one");
    codes[size] = Operations.code(operation, image);
    positions.set(size, position, opTs);
    bytes += eventBytes;
    size++;
    rowStarted = false;
  }

  /** Adds a change from Java values, one for each column. Null stands for a missing image. */
  public ChangeBatchBuilder add(
      Operation operation,
      @Nullable List<? extends @Nullable Object> beforeValues,
      @Nullable List<? extends @Nullable Object> afterValues,
      Position position) {
    int width = schema.columns().size();
    checkArgument(
        (beforeValues == null || beforeValues.size() == width)
            && (afterValues == null || afterValues.size() == width),
        "an image needs a value for each of the %s columns",
        width);
    int row = startRow();
    for (int column = 0; column < width; column++) {
      if (beforeValues != null) {
        before(column).set(row, beforeValues.get(column));
      }
      if (afterValues != null) {
        after(column).set(row, afterValues.get(column));
      }
    }
    BeforeImage image = beforeValues == null ? BeforeImage.NONE : BeforeImage.KNOWN;
    finishRow(operation, image, position, ChangeBatch.NO_TIME, 0);
    return this;
  }

  /** The finished rows. The builder is then empty, and can be used again. */
  public ChangeBatch build() {
    ChangeBatch batch =
        new ChangeBatch(
            table,
            schema,
            new Operations(codes, size),
            before == null ? absent : new Image(before),
            after == null ? absent : new Image(after),
            new EventMetadata(Provenance.of(table), positions, Image.NO_COLUMNS, Image.NO_COLUMNS));
    size = 0;
    bytes = 0;
    rowStarted = false;
    codes = new byte[0];
    positions = new Positions(0);
    before = null;
    after = null;
    if (schema.primaryKey().isEmpty() || !batch.operations().hasDoubtfulImage()) {
      return batch;
    }
    BitSet key = new BitSet();
    Arrays.stream(schema.primaryKeyIndexes()).forEach(key::set);
    return new BeforeImages(schema, key).settle(batch);
  }

  private Vector[] allocate() {
    List<Field> fields = schema.columns();
    Vector[] columns = new Vector[fields.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = Vector.allocate(fields.get(i).type(), codes.length);
      Arrays.fill(columns[i].states(), State.ABSENT);
    }
    return columns;
  }

  private Vector[] grown(Vector[] old) {
    Vector[] columns = allocate();
    for (int i = 0; i < columns.length; i++) {
      columns[i].copyRows(old[i], Selection.all(size));
    }
    return columns;
  }

  private void forgetRow(Vector @Nullable [] columns) {
    if (columns != null) {
      for (Vector column : columns) {
        column.setAbsent(size);
      }
    }
  }
}
