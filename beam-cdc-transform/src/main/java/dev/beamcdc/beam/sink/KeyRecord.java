package dev.beamcdc.beam.sink;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Provenance;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.codec.BatchEncoding;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import dev.beamcdc.change.codec.PositionCodec;
import dev.beamcdc.change.codec.SchemaEncoding;
import dev.beamcdc.change.codec.StoredFormat;
import dev.beamcdc.change.merge.KeyChange;
import dev.beamcdc.change.merge.KeyState;
import dev.beamcdc.change.merge.RowVersion;
import dev.beamcdc.types.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** What the ordering step stores for one key. A version's change is an encoded batch of one row. */
@Internal
public final class KeyRecord {
  /**
   * Version 1 was the Kafka sink's own, and is converted when it is read. Version 3 added the
   * loads, and the {@link OverflowDeletes}. Version 4 added the mask key's check value, and version
   * 5 the stamps of positions.
   */
  static final StoredFormat FORMAT = new StoredFormat("the ordering step's state", 5);

  /** The source table and the key's columns alone, as a batch of one row. */
  private final ChangeBatch keyRow;

  /** The key's row never changes, so it is encoded only once. */
  private final byte[] keyRowBytes;

  private final KeyState<byte[]> state;
  private final OverflowDeletes overflowDeletes = new OverflowDeletes();
  private long changedAt;

  /** The time is the worker's, in epoch milliseconds. */
  public KeyRecord(ChangeBatch keyRow, KeyState<byte[]> state, long changedAt) {
    this(keyRow, BatchEncoding.encode(keyRow), state, changedAt);
  }

  private KeyRecord(
      ChangeBatch keyRow, byte[] keyRowBytes, KeyState<byte[]> state, long changedAt) {
    this.keyRow = keyRow;
    this.keyRowBytes = keyRowBytes;
    this.state = state;
    this.changedAt = changedAt;
  }

  /** The key's columns alone, which all new keys of a batch share. */
  static TableSchema keyColumns(TableSchema schema) {
    return TableSchema.of(
        Arrays.stream(schema.primaryKeyIndexes()).mapToObj(schema.columns()::get).toList());
  }

  static KeyRecord empty(KeyChange first, TableSchema keyColumns, long now) {
    ChangeBatch batch = first.batch();
    int[] key = batch.schema().primaryKeyIndexes();
    ChangeBatch keyRow =
        ChangeBatch.builder(batch.sourceTable(), keyColumns)
            .add(
                Operation.INSERT,
                null,
                first.image().project(key).values(first.row()),
                Position.unknown(Origin.NONE))
            .build();
    return new KeyRecord(keyRow, KeyState.empty(batch.sourceTable(), first.keyless()), now);
  }

  public KeyState<byte[]> state() {
    return state;
  }

  OverflowDeletes overflowDeletes() {
    return overflowDeletes;
  }

  /** Whether a schema's key has the columns of this one, whatever their types. */
  boolean hasKeyOf(TableSchema schema) {
    List<Field> columns = keyRow.schema().columns();
    int[] indexes = new int[columns.size()];
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = schema.indexOf(columns.get(i).name());
    }
    return Arrays.equals(indexes, schema.primaryKeyIndexes());
  }

  long changedAt() {
    return changedAt;
  }

  void changedAt(long now) {
    changedAt = now;
  }

  public ChangeKey key(boolean tableInSequence) {
    List<Object> values = new ArrayList<>();
    keyRow.after().values(0).forEach(value -> values.add(requireNonNull(value)));
    return new ChangeKey(keyRow.schema().columns(), values, tableInSequence || values.isEmpty());
  }

  /**
   * A delete of this key. It has all of the table's columns, absent but for the key, since a reader
   * would take fewer for a change of the schema.
   *
   * @param latest has the table's name and its latest columns
   */
  ChangeBatch delete(ChangeBatch latest, Position position) {
    List<Field> columns = new ArrayList<>(latest.schema().columns());
    List<Field> key = keyRow.schema().columns();
    for (Field column : key) {
      int index = latest.schema().indexOf(column.name());
      if (index < 0) {
        columns.add(column);
      } else {
        columns.set(index, column);
      }
    }
    TableSchema schema =
        columns.equals(latest.schema().columns()) ? latest.schema() : TableSchema.of(columns);
    ChangeBatchBuilder delete =
        ChangeBatch.builder(latest.table(), schema.withPrimaryKey(keyRow.schema().columnNames()));
    int row = delete.startRow();
    for (int i = 0; i < key.size(); i++) {
      delete.before(columns.indexOf(key.get(i))).copy(row, keyRow.after().column(i), 0);
    }
    delete.finishRow(Operation.DELETE, BeforeImage.KNOWN, position, ChangeBatch.NO_TIME, 0);
    return delete.build().withProvenance(Provenance.of(state.source()));
  }

  public byte[] encode() {
    ByteWriter out = FORMAT.start();
    out.writeBytes(keyRowBytes);
    out.writeLong(changedAt);
    out.writeAll(
        state.versions().entrySet(),
        writer -> {
          out.writeLong(writer.getKey());
          out.writeAll(writer.getValue(), version -> write(out, version));
        });
    overflowDeletes.write(out);
    return out.toArray();
  }

  private static void write(ByteWriter out, RowVersion<byte[]> version) {
    PositionCodec.writeOrder(out, version.order());
    Set<String> absent = version.absent();
    SchemaEncoding.writeNames(
        out, absent.isEmpty() ? List.of() : absent.stream().sorted().toList());
    out.writeLong(version.digest());
    out.writeOptional(version.change(), out::writeBytes);
  }

  public static KeyRecord decode(byte[] bytes) {
    return FORMAT.decode(bytes, KeyRecord::read);
  }

  private static KeyRecord read(ByteReader in, int format) {
    byte[] keyRowBytes = in.readBytes();
    ChangeBatch keyRow = BatchEncoding.decode(keyRowBytes);
    long changedAt = in.readLong();
    KeyState<byte[]> state = KeyState.empty(keyRow.table(), keyRow.schema().columns().isEmpty());
    for (int left = in.readCount(); left > 0; left--) {
      state.restore(in.readLong(), in.readAll(() -> readVersion(in)));
    }
    var record = new KeyRecord(keyRow, keyRowBytes, state, changedAt);
    if (format > 2) {
      record.overflowDeletes.read(in);
    }
    return record;
  }

  private static RowVersion<byte[]> readVersion(ByteReader in) {
    return new RowVersion<>(
        PositionCodec.readOrder(in),
        Set.copyOf(SchemaEncoding.readNames(in)),
        in.readLong(),
        in.readOptional(in::readBytes));
  }
}
