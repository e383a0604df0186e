package dev.beamcdc.change.merge;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.change.BeforeImages;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.TableLayout;
import dev.beamcdc.types.ValueException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits the changes of one batch into what they do to each key. */
public final class ChangeSplitter {
  private static final String NEEDS_OLD_ROW =
      "the table has no key, so an update or delete needs the whole old row, and the event may not"
          + " hold it; name the key in primary-keys, or have the source log whole rows";
  private static final String CANNOT_FIND_OLD_ROW =
      "the table has no key, so an update or delete finds its row by all values, and the rule"
          + " computes one from the event, the clock, chance or a model; name the key in primary-keys";

  private final ChangeBatch batch;
  private final @Nullable TableLayout layout;
  private final Image oldKeys;
  private final Image newKeys;

  /** For a sink that passes events on, and so goes by each batch's own columns. */
  public ChangeSplitter(ChangeBatch batch) {
    this(batch, null);
  }

  /** For a sink that keeps a table. A batch without a key goes by the layout's key and columns. */
  public ChangeSplitter(ChangeBatch batch, @Nullable TableLayout layout) {
    int[] key = batch.schema().primaryKeyIndexes();
    this.batch =
        key.length == 0 && batch.operations().hasDoubtfulImage()
            ? new BeforeImages(batch.schema(), new BitSet(0)).settle(batch)
            : batch;
    this.layout = layout;
    this.oldKeys = batch.before().project(key);
    this.newKeys = batch.after().project(key);
  }

  ChangeBatch batch() {
    return batch;
  }

  boolean hasLayout() {
    return layout != null;
  }

  /**
   * A row's removal, its write, or both in that order. It gives nothing for a statement, or if the
   * layout says that the table was dropped after the change.
   *
   * @throws ValueException if the change is a bad event
   */
  public List<KeyChange> split(int row) {
    Operation operation = batch.operation(row);
    if (!operation.changesRow() || (layout != null && layout.columnsOf(batch, row) == null)) {
      return List.of();
    }
    if (operation == Operation.DELETE) {
      return List.of(change(row, true));
    }
    KeyChange write = change(row, false);
    if (operation != Operation.UPDATE) {
      return List.of(write);
    }
    return write.keyless() || (batch.hasBefore(row) && moves(write))
        ? List.of(change(row, true), write)
        : List.of(write);
  }

  private boolean moves(KeyChange write) {
    int row = write.row();
    if (newKeys.columnCount() == 0) {
      return !change(row, true).key().equals(write.key());
    }
    return oldKeys.differs(newKeys, row)
        || batch.sourceKeyBefore().differs(batch.sourceKeyAfter(), row);
  }

  private KeyChange change(int row, boolean removes) {
    var order = new ChangeOrder(batch.position(row), removes);
    if (newKeys.columnCount() > 0) {
      Image keys = removes ? oldKeys : newKeys;
      for (int i = 0; i < keys.columnCount(); i++) {
        if (!keys.column(i).hasValue(row)) {
          throw noValue(batch.schema().primaryKey().get(i));
        }
      }
      return new KeyChange(batch, row, order, RowKey.of(keys, row), false);
    }
    Image image = removes ? batch.before() : batch.after();
    boolean keyless = layout == null || layout.schema().primaryKey().isEmpty();
    if (keyless
        && batch.operation(row) != Operation.INSERT
        && batch.operation(row) != Operation.READ) {
      checkWhole(image, row);
    }
    if (keyless && order.position().origin().equals(Origin.NOT_GIVEN)) {
      throw ChangeException.at(
          batch,
          row,
          "the table has no key, so in its snapshot equal rows cannot be told from repeats; give it a key, or give each message an Origin");
    }
    if (layout != null && !keyless && !layout.hasKeyedRowsSince(batch.sourceTable(), order)) {
      // Rows from before a table got its key go by that key. Rows after it lost it may repeat it.
      throw ChangeException.at(
          batch,
          row,
          "the table had the key (%s), and this change has none; name that key in primary-keys, or %s"
              .formatted(String.join(", ", layout.schema().primaryKey()), KeyDerivation.RELOAD));
    }
    if (layout == null) {
      int[] all = IntStream.range(0, image.columnCount()).toArray();
      RowKey whole =
          RowKey.ofWholeRow(batch.sourceTable(), image.values(row), batch.schema().columns(), all);
      return new KeyChange(batch, row, order, whole, true);
    }
    List<@Nullable Object> values = requireNonNull(layout.columnsOf(batch, row)).values(image, row);
    return new KeyChange(batch, row, order, keyIn(layout, batch.sourceTable(), values), keyless);
  }

  private void checkWhole(Image image, int row) {
    KeyDerivation derivation = batch.metadata().keyDerivation;
    if (derivation != null && derivation.is(KeyDerivation.UNREPEATABLE)) {
      throw new ValueException(CANNOT_FIND_OLD_ROW);
    }
    if (batch.beforeImage(row) != BeforeImage.KNOWN
        || IntStream.range(0, image.columnCount()).anyMatch(i -> image.column(i).isAbsent(row))) {
      throw new ValueException(NEEDS_OLD_ROW);
    }
  }

  /** The key of a row that has a layout's columns. */
  public static RowKey keyIn(TableLayout layout, TableId source, List<@Nullable Object> values) {
    TableSchema schema = layout.schema();
    int[] key = schema.primaryKeyIndexes();
    for (int column : key) {
      if (values.get(column) == null) {
        throw noValue(schema.columns().get(column).name());
      }
    }
    return key.length > 0
        ? RowKey.of(values, schema.columns(), key)
        : RowKey.ofWholeRow(source, values, schema.columns(), layout.currentColumns(source));
  }

  private static ValueException noValue(String column) {
    return new ValueException("the key column '" + column + "' has no value");
  }
}
