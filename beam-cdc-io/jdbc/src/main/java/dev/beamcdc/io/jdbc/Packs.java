package dev.beamcdc.io.jdbc;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.Pack;
import dev.beamcdc.change.merge.RowKey;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One table's {@link Pack}s, which only PostgreSQL has. They are stored beside its entries, under
 * the complement of its id and then their lowest and highest key.
 */
final class Packs {
  /** As many as one transaction turns into entries. */
  static final int PER_STEP = Ledger.KEYS_PER_STEP / ChangeBatch.MAX_ROWS;

  /** Sorts after the keys of any pack, since PostgreSQL allows a key 32 columns. */
  private static final byte[] LAST = new byte[2 * 32 * Long.BYTES + 1];

  static {
    Arrays.fill(LAST, (byte) 0xFF);
  }

  private final TargetConnection connection;
  private final byte[] prefix;

  Packs(TargetConnection connection, long table) {
    this.connection = connection;
    this.prefix = Longs.toByteArray(~table);
  }

  boolean mayExist(LedgerTable table) {
    return connection.dialect instanceof PostgresDialect && table.mayHavePacks();
  }

  void insert(List<Pack> packs) throws SQLException {
    List<@Nullable Object[]> rows = new ArrayList<>();
    packs.forEach(pack -> rows.add(new Object[] {null, pack.encode(), idOf(pack)}));
    connection.dialect.entryStatements(connection).insert(rows);
  }

  /** The packs that follow one, or else the first ones, in order. */
  List<Pack> page(LedgerTable table, @Nullable Pack after) throws SQLException {
    return !mayExist(table)
        ? List.of()
        : connection.query(
            Ledger.SELECT_ENTRIES + Ledger.BETWEEN + " ORDER BY entry_id LIMIT " + PER_STEP,
            row -> Pack.decode(table, row.getBytes(2)),
            after == null ? prefix : idOf(after),
            Bytes.concat(prefix, LAST));
  }

  /** Those that have any of these keys, in order. */
  List<Pack> holding(LedgerTable table, Set<RowKey> keys) throws SQLException {
    return holding(table, keys, Integer.MAX_VALUE);
  }

  List<Pack> holding(LedgerTable table, Set<RowKey> keys, int limit) throws SQLException {
    NavigableSet<byte[]> sorted = new TreeSet<>(Arrays::compareUnsigned);
    if (mayExist(table)) {
      keys.forEach(key -> key.asWholeNumbers().ifPresent(it -> sorted.add(sortable(it))));
    }
    if (sorted.isEmpty()) {
      return List.of();
    }
    List<byte[]> ids = new ArrayList<>();
    connection.forEach(
        "SELECT entry_id FROM %s WHERE %s AND substr(entry_id, length(entry_id) / 2 + 5) >= ?"
            .formatted(Ledger.KEYS, Ledger.BETWEEN),
        row -> {
          byte[] id = row.getBytes(1);
          int middle = (id.length + prefix.length) / 2;
          byte[] key = sorted.ceiling(Arrays.copyOfRange(id, prefix.length, middle));
          boolean spans =
              key != null && Arrays.compareUnsigned(key, 0, key.length, id, middle, id.length) <= 0;
          return spans && ids.add(id);
        },
        prefix,
        Bytes.concat(prefix, sorted.last(), LAST),
        sorted.first());
    List<Pack> packs = new ArrayList<>();
    for (int from = 0; from < ids.size() && packs.size() < limit; from += PER_STEP) {
      connection.forEach(
          Ledger.SELECT_ENTRIES + "entry_id = ANY (?::bytea[]) ORDER BY entry_id",
          row -> {
            Pack pack = Pack.decode(table, row.getBytes(2));
            return IntStream.range(0, pack.size()).mapToObj(pack::key).anyMatch(keys::contains)
                && packs.add(pack);
          },
          (Object) ids.subList(from, Math.min(from + PER_STEP, ids.size())).toArray(byte[][]::new));
    }
    return packs;
  }

  /** Returns false if another worker has deleted it first. */
  boolean delete(Pack pack) throws SQLException {
    return connection.update("DELETE FROM " + Ledger.KEYS + " WHERE entry_id = ?", idOf(pack)) > 0;
  }

  void deleteAll() throws SQLException {
    connection.update(
        "DELETE FROM " + Ledger.KEYS + " WHERE " + Ledger.BETWEEN,
        prefix,
        Bytes.concat(prefix, LAST));
  }

  private byte[] idOf(Pack pack) {
    return Bytes.concat(prefix, sortable(pack.lowestKey()), sortable(pack.highestKey()));
  }

  /** Bytes that sort as the numbers do. */
  private static byte[] sortable(long[] key) {
    ByteBuffer bytes = ByteBuffer.allocate(key.length * Long.BYTES);
    Arrays.stream(key).forEach(number -> bytes.putLong(number ^ Long.MIN_VALUE));
    return bytes.array();
  }
}
