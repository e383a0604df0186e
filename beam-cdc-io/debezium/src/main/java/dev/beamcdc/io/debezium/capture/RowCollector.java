package dev.beamcdc.io.debezium.capture;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.database.RowCells;
import dev.beamcdc.io.debezium.database.RowDecoder;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets decoders write straight into batches, and sets aside the changes that have a bad value. */
final class RowCollector {
  /** Small enough that several can wait in a queue, whatever the heap. */
  private static final long FULL_BYTES = 2 << 20;

  private final BatchBuffer buffer = new BatchBuffer();
  private final Cells cells = new Cells();
  private List<DeadLetter.Rejected> rejected = new ArrayList<>();
  private Map<TableId, Integer> zeroDates = new HashMap<>();
  private int changes;
  private long bytes;

  /** One change, apart from its values. */
  record Change(Operation operation, boolean hasBefore, Position position, long time, int bytes) {}

  void add(TableId table, TableSchema schema, Change change, RowDecoder decoder) {
    changes++;
    bytes += change.bytes();
    if (!tryToAdd(table, schema, change, decoder)) {
      // NOT NULL comes from today's catalog, and need not hold for an older change.
      TableSchema lenient =
          SourceTable.keyed(
                  schema.columns().stream().map(it -> Field.of(it.name(), it.type())).toList(),
                  schema.primaryKey())
              .withLogicalTypes(schema.logicalTypes());
      if (cells.rejectedColumn >= 0 || !tryToAdd(table, lenient, change, decoder)) {
        reject(table, lenient, change, decoder);
        return;
      }
    }
    if (cells.zeroDates > 0) {
      zeroDates.merge(table, cells.zeroDates, Integer::sum);
    }
  }

  private boolean tryToAdd(TableId table, TableSchema schema, Change change, RowDecoder decoder) {
    buffer.add(
        table,
        schema,
        change.bytes(),
        builder -> {
          cells.decode(builder, change, decoder);
          if (cells.fit()) {
            finish(builder, change);
          }
        });
    return cells.fit();
  }

  private static void finish(ChangeBatchBuilder builder, Change change) {
    BeforeImage image = change.hasBefore() ? BeforeImage.KNOWN : BeforeImage.NONE;
    builder.finishRow(change.operation(), image, change.position(), change.time(), change.bytes());
  }

  private void reject(TableId table, TableSchema schema, Change change, RowDecoder decoder) {
    ChangeBatchBuilder alone = ChangeBatch.builder(table, schema);
    cells.decode(alone, change, decoder);
    Field column = schema.columns().get(Math.max(cells.rejectedColumn, 0));
    String problem =
        cells.rejectedColumn < 0
            ? "the key has no value"
            : "column '%s': %s".formatted(column.name(), explain(column.type()));
    finish(alone, change);
    String cause = "table %s, %s (%s)".formatted(table, problem, change.position());
    rejected.add(new DeadLetter.Rejected(DeadLetter.Stage.SOURCE, alone.build(), cause));
  }

  private static String explain(DataType type) {
    String examples =
        switch (type.kind()) {
          case DECIMAL -> ", such as NaN or Infinity";
          case ARRAY -> ", such as NaN, a second dimension or a first index other than 1";
          case DATE, TIMESTAMP, TIMESTAMP_LTZ -> ", such as 30 February";
          default -> "";
        };
    return "the value is one that " + type + " cannot hold" + examples;
  }

  /** Adds a whole batch, such as a statement's, behind its table's earlier changes. */
  void add(ChangeBatch batch) {
    changes += batch.size();
    buffer.add(batch);
  }

  void addAll(CapturedChanges other) {
    other.batches().forEach(this::add);
    changes += other.rejected().size();
    rejected.addAll(other.rejected());
    other.zeroDates().forEach((table, count) -> zeroDates.merge(table, count, Integer::sum));
  }

  int size() {
    return changes;
  }

  boolean isEmpty() {
    return changes == 0;
  }

  boolean isFull(int maxChanges) {
    return changes >= maxChanges || bytes >= FULL_BYTES;
  }

  CapturedChanges take() {
    var taken = new CapturedChanges(buffer.takeAll(), rejected, zeroDates);
    rejected = new ArrayList<>();
    zeroDates = new HashMap<>();
    changes = 0;
    bytes = 0;
    return taken;
  }

  private static final class Cells implements RowCells {
    private @Nullable ChangeBatchBuilder builder;
    private int row;
    private int rejectedColumn;
    private int zeroDates;
    private boolean breaksNotNull;

    void decode(ChangeBatchBuilder into, Change change, RowDecoder decoder) {
      builder = into;
      row = into.startRow();
      rejectedColumn = -1;
      zeroDates = 0;
      decoder.decode(this);
      breaksNotNull = false;
      List<Field> columns = into.schema().columns();
      for (int i = 0; i < columns.size(); i++) {
        breaksNotNull |=
            !columns.get(i).nullable()
                && ((change.operation().hasAfter() && after(i).isNull(row))
                    || (change.hasBefore() && before(i).isNull(row)));
      }
    }

    boolean fit() {
      return rejectedColumn < 0 && !breaksNotNull;
    }

    @Override
    public int row() {
      return row;
    }

    @Override
    public Vector before(int column) {
      return requireNonNull(builder).before(column);
    }

    @Override
    public Vector after(int column) {
      return requireNonNull(builder).after(column);
    }

    @Override
    public void reject(int column) {
      rejectedColumn = rejectedColumn < 0 ? column : rejectedColumn;
    }

    @Override
    public void countZeroDate() {
      zeroDates++;
    }
  }
}
