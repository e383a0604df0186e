package dev.beamcdc.change.ledger;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import dev.beamcdc.change.codec.ValueEncoding;
import dev.beamcdc.change.evolution.MergedColumns;
import dev.beamcdc.change.merge.KeyChange;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A change's row as a ledger holds it: in the columns of its own schema version, so that it means
 * the same however the table evolves. The sink's table has the values, so most keep only the key.
 */
final class StoredRow {
  private static final Selection ONE_ROW = Selection.all(1);

  final int version;
  private final MergedColumns columns;
  private final TableSchema schema;
  private final Image image;
  private final int row;
  private final BitSet absent;
  private final boolean hasValues;
  private @Nullable List<@Nullable Object> values;

  private StoredRow(
      LedgerTable table,
      int version,
      MergedColumns columns,
      Image image,
      int row,
      BitSet absent,
      boolean hasValues) {
    this.version = version;
    this.columns = columns;
    this.schema = table.version(version);
    this.image = image;
    this.row = row;
    this.absent = absent;
    this.hasValues = hasValues;
  }

  /** The row of a change that has just arrived. */
  static StoredRow of(LedgerTable table, int version, KeyChange change) {
    return of(
        table,
        version,
        change,
        requireNonNull(
            table
                .layout()
                .columnsOf(change.batch().sourceTable(), change.batch().schema(), change.order())));
  }

  /** For a caller that has looked up how the layout reads the change. */
  static StoredRow of(LedgerTable table, int version, KeyChange change, MergedColumns columns) {
    Image image = change.image();
    BitSet absent = new BitSet(0);
    for (int i = 0; i < image.columnCount(); i++) {
      if (image.column(i).isAbsent(change.row())) {
        absent.set(i);
      }
    }
    return new StoredRow(table, version, columns, image, change.row(), absent, true);
  }

  /** The row of a change that had all its values, of which only the key is at hand. */
  static StoredRow ofKey(
      LedgerTable table, TableId source, int version, ChangeOrder order, Image keys, int row) {
    TableSchema schema = table.version(version);
    Vector[] cells = absentCells(schema);
    int[] key = schema.primaryKeyIndexes();
    for (int i = 0; i < key.length; i++) {
      cells[key[i]] = keys.column(i);
    }
    MergedColumns columns = requireNonNull(table.layout().columnsOf(source, schema, order));
    return new StoredRow(table, version, columns, new Image(cells), row, new BitSet(0), false);
  }

  private static Vector[] absentCells(TableSchema schema) {
    Vector[] cells = new Vector[schema.columns().size()];
    Arrays.setAll(cells, column -> Vector.absent(schema.columns().get(column).type()));
    return cells;
  }

  /** The layout's names for the columns that the change left as they were. */
  Set<String> absent() {
    return absent.isEmpty() ? Set.of() : columns.absent(absent::get);
  }

  /** Whether the layout holds some value in another kind of type than the change did. */
  boolean isConverted() {
    return columns.converts();
  }

  /** Whether {@link #values} has more than the key. */
  boolean hasValues() {
    return hasValues;
  }

  /** One for each column of the layout. It throws as {@link MergedColumns#values} does. */
  List<@Nullable Object> values() {
    if (values == null) {
      values = columns.values(image, row);
    }
    return values;
  }

  /** As {@link #values}, with null in all columns but these. */
  List<@Nullable Object> only(int[] chosen, int width) {
    @Nullable Object[] some = new Object[width];
    for (int column : chosen) {
      some[column] = columns.value(image, row, column);
    }
    return Arrays.asList(some);
  }

  void write(ByteWriter out, boolean withValues) {
    // A version from before the table had a key has no key of its own to be stored by.
    boolean all = hasValues && (withValues || schema.primaryKey().isEmpty());
    out.writeLong(version);
    out.writeBytes(absent.toByteArray());
    out.writeBoolean(all);
    for (int column : stored(schema, all)) {
      ValueEncoding.write(out, image.column(column), row);
    }
  }

  static StoredRow read(ByteReader in, LedgerTable table, TableId source, ChangeOrder order) {
    int version = in.readInt();
    BitSet absent = BitSet.valueOf(in.readBytes());
    boolean all = in.readBoolean();
    TableSchema schema = table.version(version);
    Vector[] cells = absentCells(schema);
    for (int column : stored(schema, all)) {
      cells[column] = ValueEncoding.read(in, schema.columns().get(column).type(), ONE_ROW);
    }
    MergedColumns columns = requireNonNull(table.layout().columnsOf(source, schema, order));
    return new StoredRow(table, version, columns, new Image(cells), 0, absent, all);
  }

  private static int[] stored(TableSchema schema, boolean all) {
    return all ? IntStream.range(0, schema.columns().size()).toArray() : schema.primaryKeyIndexes();
  }
}
