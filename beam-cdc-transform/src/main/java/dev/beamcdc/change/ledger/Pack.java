package dev.beamcdc.change.ledger;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import dev.beamcdc.change.codec.PositionCodec;
import dev.beamcdc.change.codec.StoredFormat;
import dev.beamcdc.change.evolution.MergedColumns;
import dev.beamcdc.change.merge.KeyChange;
import dev.beamcdc.change.merge.KeyState;
import dev.beamcdc.change.merge.RowKey;
import dev.beamcdc.change.merge.RowVersion;
import dev.beamcdc.change.merge.SourceState;
import dev.beamcdc.vector.State;
import dev.beamcdc.vector.Vector;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One record that stands for the {@link LedgerEntry entries} of a batch of a table's first load.
 * Those would differ only in their keys and row numbers, so the record is small.
 *
 * <p>A change from the log is newer than any of these rows, so its entry can be made without them.
 * Before any {@link LedgerUpdate#keysThatNeedPacks other change} is merged, and before entries are
 * removed, a sink must replace the pack by its entries.
 *
 * <p>A pack outlives the deletes of its rows. So it takes only keys of whole numbers, which an
 * entry's name would not hide either.
 */
public final class Pack {
  private static final StoredFormat FORMAT = new StoredFormat("a pack of the ledger", 1);

  private final LedgerTable table;
  private final TableId source;
  private final int version;
  private final Position start;
  private final long[] rowNumbers;
  private final Image keys;

  private Pack(
      LedgerTable table,
      TableId source,
      int version,
      Position start,
      long[] rowNumbers,
      Image keys) {
    this.table = table;
    this.source = source;
    this.version = version;
    this.start = start;
    this.rowNumbers = rowNumbers;
    this.keys = keys;
  }

  /**
   * Whether a live source has read these rows together, and a pack can tell all about them. Their
   * keys must ascend: packs of keys in any order would overlap, and each search would read them
   * all.
   */
  public static boolean suits(ChangeBatch batch) {
    Image keys = keysOf(batch);
    return batch.size() > 0
        && batch.operation(0) == Operation.READ
        && batch.position(0).isInLiveLoad()
        && takesKeyOf(batch.schema())
        && batch.sourceKeyAfter().columnCount() == 0
        && everyColumn(keys, it -> it.worstState(batch.size()) == State.VALUE)
        && everyColumn(batch.after(), it -> it.worstState(batch.size()) < State.ABSENT)
        && IntStream.range(1, batch.size())
            .allMatch(row -> batch.continuesLoad(row) && compare(keys, row - 1, row) < 0);
  }

  static boolean takesKeyOf(TableSchema schema) {
    return !schema.primaryKey().isEmpty()
        && Arrays.stream(schema.primaryKeyIndexes())
            .allMatch(column -> schema.columns().get(column).type().kind().isInteger());
  }

  private static boolean everyColumn(Image image, Predicate<Vector> test) {
    return IntStream.range(0, image.columnCount()).mapToObj(image::column).allMatch(test);
  }

  private static int compare(Image keys, int row, int other) {
    int order = 0;
    for (int i = 0; order == 0 && i < keys.columnCount(); i++) {
      order = Long.compare(keys.column(i).getLong(row), keys.column(i).getLong(other));
    }
    return order;
  }

  private static Image keysOf(ChangeBatch batch) {
    return batch.after().project(batch.schema().primaryKeyIndexes());
  }

  /**
   * How the layout reads a batch that {@link #suits}, and whose schema the table knows. It is empty
   * unless the batch is of the table's first load, since a later one finds its rows there.
   */
  public static Optional<MergedColumns> columnsOf(LedgerTable table, ChangeBatch batch) {
    SourceState source = table.source(batch.sourceTable());
    ChangeOrder first = batch.order(0);
    boolean isFirstLoad =
        table.sourceTables().size() == 1
            && first.position().epoch() == source.loads().first()
            && !source.removes(first)
            && !source.isBeforeHorizon(first);
    return Optional.ofNullable(table.layout().columnsOf(batch, 0))
        .filter(columns -> isFirstLoad && !columns.converts());
  }

  /** The pack of a batch that has {@link #columnsOf columns}. */
  public static Pack of(LedgerTable table, ChangeBatch batch) {
    long[] rowNumbers = new long[batch.size()];
    Arrays.setAll(rowNumbers, row -> batch.position(row).row());
    return new Pack(
        table,
        batch.sourceTable(),
        table.indexOf(batch.schema()),
        batch.position(0),
        rowNumbers,
        keysOf(batch));
  }

  public int size() {
    return rowNumbers.length;
  }

  public RowKey key(int row) {
    return RowKey.of(keys, row);
  }

  public long[] lowestKey() {
    return extremeKey(-1);
  }

  public long[] highestKey() {
    return extremeKey(1);
  }

  private long[] extremeKey(int sign) {
    int best = 0;
    for (int row = 1; row < size(); row++) {
      best = compare(keys, row, best) * sign > 0 ? row : best;
    }
    int row = best;
    return IntStream.range(0, keys.columnCount())
        .mapToLong(i -> keys.column(i).getLong(row))
        .toArray();
  }

  /** The entries of the chosen keys, as a {@link LedgerUpdate} would have stored them. */
  public Map<EntryName, LedgerEntry> entries(Predicate<RowKey> chosen) {
    Map<EntryName, LedgerEntry> entries = new LinkedHashMap<>();
    for (int row = 0; row < size(); row++) {
      RowKey key = key(row);
      if (chosen.test(key)) {
        var order = new ChangeOrder(start.withRow(rowNumbers[row]), false);
        StoredRow stored = StoredRow.ofKey(table, source, version, order, keys, row);
        KeyState<StoredRow> state = KeyState.empty(source, false);
        state.add(KeyChange.ANY_WRITER, new RowVersion<>(order, Set.of(), 0, stored));
        entries.put(EntryName.of(key), new LedgerEntry(table, state, false));
      }
    }
    return entries;
  }

  public byte[] encode() {
    ByteWriter out = FORMAT.start();
    out.writeLong(table.indexOf(source));
    out.writeLong(version);
    PositionCodec.write(out, start);
    out.writeLong(size());
    writeSteps(out, row -> rowNumbers[row]);
    for (int i = 0; i < keys.columnCount(); i++) {
      writeSteps(out, keys.column(i)::getLong);
    }
    return out.toArray();
  }

  /** Each step from one number to the next, with how many times in a row it is taken. */
  private void writeSteps(ByteWriter out, IntToLongFunction numbers) {
    for (int row = 0; row < size(); ) {
      long step = numbers.applyAsLong(row) - (row == 0 ? 0 : numbers.applyAsLong(row - 1));
      int end = row + 1;
      while (end < size() && numbers.applyAsLong(end) - numbers.applyAsLong(end - 1) == step) {
        end++;
      }
      out.writeLong(step);
      out.writeLong(end - row);
      row = end;
    }
  }

  /**
   * The pack that {@link #encode} gave.
   *
   * @throws ChangeException if the bytes are damaged, or a later release wrote them
   */
  public static Pack decode(LedgerTable table, byte[] bytes) {
    return FORMAT.decode(bytes, in -> read(in, table));
  }

  private static Pack read(ByteReader in, LedgerTable table) {
    TableId source = table.sourceTables().get(in.readInt());
    int version = in.readInt();
    Position start = PositionCodec.read(in);
    int size = in.readInt();
    checkArgument(size > 0);
    long[] rowNumbers = new long[size];
    readSteps(in, rowNumbers);
    TableSchema schema = table.version(version);
    Vector[] keys =
        Arrays.stream(schema.primaryKeyIndexes())
            .mapToObj(column -> Vector.allocate(schema.columns().get(column).type(), size))
            .toArray(Vector[]::new);
    for (Vector key : keys) {
      readSteps(in, key.longs());
    }
    return new Pack(table, source, version, start, rowNumbers, new Image(keys));
  }

  private static void readSteps(ByteReader in, long[] numbers) {
    long number = 0;
    for (int row = 0; row < numbers.length; ) {
      long step = in.readLong();
      for (int left = in.readInt(); left > 0; left--) {
        number += step;
        numbers[row++] = number;
      }
    }
  }
}
