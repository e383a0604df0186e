package dev.beamcdc.io.jdbc;

import static dev.beamcdc.error.ErrorCode.LOCK_CONFLICT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.Pack;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.types.DataType;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One table's share of the ledger: its row in {@value #TABLES}, and one in {@value #KEYS} for each
 * of its keys. Whoever has written or locked a key's row there owns the user's row until the
 * commit. The keys of a first load may be in {@link Packs} instead.
 */
final class Ledger {
  static final String TABLES = "beam_cdc_tables";
  static final String KEYS = "beam_cdc_keys";

  /** The lock under which what all tables share is created. */
  static final long SET_UP = 0x6265616d5f636463L;

  static final String SELECT_ENTRIES = "SELECT entry_id, state FROM " + KEYS + " WHERE ";
  static final String INSERT_ENTRIES = "INSERT INTO " + KEYS + " (deleted_at, state, entry_id) ";
  static final int KEYS_PER_QUERY = 1024;

  /** The most entries that one transaction clears, moves or forgets. */
  static final int KEYS_PER_STEP = 8192;

  static final String DELETES_INDEX = KEYS + "_deleted_at";

  /** With a range of ids in place of substr, a planner may choose the primary key and read all. */
  static final String SELECT_OLD_DELETES =
      SELECT_ENTRIES
          + "deleted_at < ? AND substr(entry_id, 1, 8) = ? ORDER BY deleted_at LIMIT "
          + KEYS_PER_STEP;

  /**
   * An entry whose row waits has a {@code deleted_at} from here on, which is no time. Its lower
   * bits are from the entry's id, so that the column's index gives each table's waiting rows in
   * order.
   */
  private static final long WAITING = 1L << 62;

  static final String BETWEEN = "entry_id > ? AND entry_id <= ?";
  private static final int DIGEST_BYTES = EntryName.BYTES;

  /**
   * The table's own row.
   *
   * @param state an encoded {@link LedgerTable}
   * @param unfinished the steps that remain of a truncate, a sweep or a change of columns, a line
   *     each; null if none is under way
   * @param sweptAt when old deletes were last forgotten
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
  record Header(byte[] state, @Nullable String unfinished, long sweptAt) {
    /** Whether a {@link Sweep} is under way, which alone lets the table be written meanwhile. */
    boolean isSweeping() {
      return unfinished != null && unfinished.startsWith(LedgerPass.SWEEP_PREFIX);
    }

    boolean allowsWrites() {
      return unfinished == null || isSweeping();
    }
  }

  interface PageReader {
    void read(Map<EntryName, LedgerEntry> entries) throws SQLException;
  }

  final long id;
  final Packs packs;

  private final TargetConnection connection;
  private final EntryStatements statements;
  private final String name;

  Ledger(TargetConnection connection, List<String> place) {
    this.connection = connection;
    this.statements = connection.dialect.entryStatements(connection);
    this.name = connection.dialect.quote(place);
    this.id = Hashing.sha256().hashString(connection.dialect.fold(name), UTF_8).asLong();
    this.packs = new Packs(connection, id);
  }

  /** Creates the two tables, unless they exist. */
  static boolean setUp(TargetConnection connection) throws SQLException {
    Dialect dialect = connection.dialect;
    String bytes = dialect.sqlType(DataType.BYTES, 0);
    String text = dialect.sqlType(DataType.STRING, 0);
    dialect.lockTable(connection, SET_UP);
    if (dialect.describe(connection, List.of(TABLES)).isEmpty()) {
      dialect.createTable(
          connection,
          List.of(TABLES),
          """
          table_id bigint PRIMARY KEY, name %s NOT NULL, state %s NOT NULL, unfinished %s,
          swept_at bigint NOT NULL"""
              .formatted(text, bytes, text));
    }
    if (dialect.describe(connection, List.of(KEYS)).isEmpty()) {
      dialect.createTable(
          connection,
          List.of(KEYS),
          """
          entry_id %s PRIMARY KEY, deleted_at bigint, state %s NOT NULL"""
              .formatted(dialect.digestType(), bytes));
    }
    dialect.unlockTable(connection, SET_UP);
    return true;
  }

  /** Indexes the entries that remember a delete, unless that is done. */
  static boolean indexDeletes(TargetConnection connection) throws SQLException {
    if (!connection.dialect.hasIndex(connection, KEYS, DELETES_INDEX)) {
      connection.dialect.lockTable(connection, SET_UP);
      if (!connection.dialect.hasIndex(connection, KEYS, DELETES_INDEX)) {
        connection.execute(
            "CREATE INDEX %s ON %s (deleted_at)%s"
                .formatted(
                    DELETES_INDEX,
                    KEYS,
                    connection.dialect.hasPartialIndexes() ? " WHERE deleted_at IS NOT NULL" : ""));
      }
      connection.dialect.unlockTable(connection, SET_UP);
    }
    return true;
  }

  static boolean exists(TargetConnection connection) throws SQLException {
    return !connection.dialect.describe(connection, List.of(TABLES)).isEmpty();
  }

  /** Reads the states of those of these tables that the ledger has, by their {@link #id}. */
  static void readStates(
      TargetConnection connection, Set<Long> ids, BiConsumer<Long, LedgerTable> reader)
      throws SQLException {
    if (!exists(connection)) {
      return;
    }
    for (List<Long> some : Iterables.partition(ids, KEYS_PER_QUERY)) {
      connection.forEach(
          "SELECT table_id, state FROM %s WHERE table_id IN (?%s)"
              .formatted(TABLES, ", ?".repeat(some.size() - 1)),
          row -> {
            reader.accept(row.getLong(1), LedgerTable.decode(row.getBytes(2)));
            return reader;
          },
          some.toArray());
    }
  }

  static List<TableId> tables(TargetConnection connection) throws SQLException {
    return exists(connection)
        ? connection.query(
            "SELECT state FROM " + TABLES + " ORDER BY name",
            row -> LedgerTable.decode(row.getBytes(1)).id())
        : List.of();
  }

  /** The tables whose {@link Sweep} is under way. */
  static List<TableId> sweptTables(TargetConnection connection) throws SQLException {
    return exists(connection)
        ? connection.query(
            "SELECT state FROM " + TABLES + " WHERE unfinished LIKE ?",
            row -> LedgerTable.decode(row.getBytes(1)).id(),
            LedgerPass.SWEEP_PREFIX + "%")
        : List.of();
  }

  Optional<Header> header() throws SQLException {
    return connection
        .query(
            "SELECT state, unfinished, swept_at FROM " + TABLES + " WHERE table_id = ?",
            row -> new Header(row.getBytes(1), row.getString(2), row.getLong(3)),
            id)
        .stream()
        .findFirst();
  }

  /** Only the holder of the table's lock may call this. */
  void store(Header header) throws SQLException {
    connection.update(
        header().isPresent()
            ? "UPDATE "
                + TABLES
                + " SET name = ?, state = ?, unfinished = ?, swept_at = ? WHERE table_id = ?"
            : "INSERT INTO "
                + TABLES
                + " (name, state, unfinished, swept_at, table_id) VALUES (?, ?, ?, ?, ?)",
        name,
        header.state(),
        header.unfinished(),
        header.sweptAt(),
        id);
  }

  /** Locks and reads those of these keys' entries that exist. */
  Map<EntryName, LedgerEntry> lock(LedgerTable table, Collection<EntryName> keys)
      throws SQLException {
    Map<EntryName, LedgerEntry> entries = new HashMap<>();
    statements.read(
        Lists.transform(inOrder(keys, key -> key), this::entryId),
        " ORDER BY entry_id" + connection.dialect.forUpdate(),
        into(entries, table));
    return entries;
  }

  /** Those of these keys' entries that exist, still encoded. It locks nothing. */
  Map<EntryName, byte[]> read(Collection<EntryName> keys) throws SQLException {
    Map<EntryName, byte[]> entries = new HashMap<>();
    statements.read(
        keys.stream().map(this::entryId).toList(),
        "",
        row -> {
          entries.put(nameOf(row.getBytes(1)), row.getBytes(2));
          return entries;
        });
    return entries;
  }

  /** The names of at most so many entries, and so of all if they are fewer. */
  Set<EntryName> firstNames(int limit) throws SQLException {
    return Set.copyOf(
        connection.query(
            "SELECT entry_id FROM %s WHERE %s ORDER BY entry_id LIMIT ?".formatted(KEYS, BETWEEN),
            row -> nameOf(row.getBytes(1)),
            Longs.toByteArray(id),
            highestEntryId(),
            limit));
  }

  /** Replaces some packs by their entries, and returns whether that was all of them. */
  boolean unpackSome(LedgerTable table, long now) throws SQLException {
    List<Pack> some = packs.page(table, null);
    unpack(table, some, now);
    return some.size() < Packs.PER_STEP;
  }

  void unpack(LedgerTable table, List<Pack> some, long now) throws SQLException {
    for (Pack pack : some) {
      if (packs.delete(pack)) {
        Map<EntryName, LedgerEntry> packed = pack.entries(key -> true);
        Map<EntryName, LedgerEntry> known = lock(table, packed.keySet());
        known
            .entrySet()
            .removeIf(it -> !it.getValue().addPacked(requireNonNull(packed.remove(it.getKey()))));
        insert(packed, now);
        update(known, now);
      }
    }
  }

  /** Reads all entries, a page at a time. Those that are packed cannot be stored again. */
  void scan(LedgerTable table, PageReader reader) throws SQLException {
    Map<EntryName, LedgerEntry> page = page(table, null);
    while (!page.isEmpty()) {
      reader.read(page);
      page = page(table, Iterables.getLast(page.keySet()));
    }
    List<Pack> some = packs.page(table, null);
    while (!some.isEmpty()) {
      Map<EntryName, LedgerEntry> packed = new LinkedHashMap<>();
      some.forEach(pack -> packed.putAll(pack.entries(key -> true)));
      packed.keySet().removeAll(read(packed.keySet()).keySet());
      reader.read(packed);
      some = packs.page(table, Iterables.getLast(some));
    }
  }

  /** The entries that follow a key, or else the first ones, in order. None is packed. */
  Map<EntryName, LedgerEntry> page(LedgerTable table, @Nullable EntryName after)
      throws SQLException {
    Map<EntryName, LedgerEntry> page = new LinkedHashMap<>();
    connection.forEach(
        SELECT_ENTRIES + BETWEEN + " ORDER BY entry_id LIMIT " + KEYS_PER_STEP,
        into(page, table),
        after == null ? Longs.toByteArray(id) : entryId(after),
        highestEntryId());
    return page;
  }

  /** Some of the entries that remember a delete, and have not been written since this time. */
  Map<EntryName, LedgerEntry> oldDeletes(LedgerTable table, long before) throws SQLException {
    Map<EntryName, LedgerEntry> page = new HashMap<>();
    connection.forEach(SELECT_OLD_DELETES, into(page, table), before, Longs.toByteArray(id));
    return page;
  }

  /**
   * The names of the entries whose rows wait, in the order of the index.
   *
   * @param from the first of them, or null to start at the beginning
   */
  List<EntryName> waiting(@Nullable EntryName from, int limit) throws SQLException {
    return connection.query(
        "SELECT entry_id FROM "
            + KEYS
            + " WHERE deleted_at BETWEEN ? AND ? AND substr(entry_id, 1, 8) = ? ORDER BY deleted_at LIMIT "
            + limit,
        row -> nameOf(row.getBytes(1)),
        placeOfWaiting(from == null ? 0 : from.high() >>> Integer.SIZE),
        placeOfWaiting(0xFFFF_FFFFL),
        Longs.toByteArray(id));
  }

  private long placeOfWaiting(long withinTable) {
    return WAITING | (id >>> 34) << Integer.SIZE | withinTable;
  }

  /** How many keys have a row that waits, for each table that has any. */
  static Map<TableId, Long> countWaiting(TargetConnection connection) throws SQLException {
    Map<Long, Long> byId = new HashMap<>();
    if (exists(connection)) {
      connection.forEach(
          "SELECT substr(entry_id, 1, 8), COUNT(*) FROM "
              + KEYS
              + " WHERE deleted_at >= "
              + WAITING
              + " GROUP BY 1",
          row -> byId.merge(Longs.fromByteArray(row.getBytes(1)), row.getLong(2), Long::sum));
    }
    Map<TableId, Long> counts = new HashMap<>();
    readStates(
        connection,
        byId.keySet(),
        (id, table) -> counts.put(table.id(), requireNonNull(byId.get(id))));
    return counts;
  }

  private static EntryName nameOf(byte[] entryId) {
    return EntryName.fromBytes(Arrays.copyOfRange(entryId, Long.BYTES, entryId.length));
  }

  private static TargetConnection.RowReader<?> into(
      Map<EntryName, LedgerEntry> entries, LedgerTable table) {
    return row -> {
      entries.put(nameOf(row.getBytes(1)), LedgerEntry.decode(table, row.getBytes(2)));
      return entries;
    };
  }

  /** One column, since a planner that has no statistics yet may use only the first of two. */
  private byte[] entryId(EntryName key) {
    return ByteBuffer.allocate(Long.BYTES + DIGEST_BYTES).putLong(id).put(key.asBytes()).array();
  }

  private byte[] highestEntryId() {
    return entryId(EntryName.fromString("ff".repeat(DIGEST_BYTES)));
  }

  /** Writes entries that were not there. It aborts, to be retried, if one is by now. */
  void insert(Map<EntryName, LedgerEntry> entries, long now) throws SQLException {
    try {
      statements.insert(rows(entries, now));
    } catch (SQLException e) {
      if (connection.dialect.translate(e).code() == ErrorCode.DUPLICATE_KEY) {
        throw new TransactionException(
            new SqlError(LOCK_CONFLICT, "other workers keep writing the same keys"));
      }
      throw e;
    }
  }

  /** Writes entries that were read, and deletes those that are now empty. */
  void update(Map<EntryName, LedgerEntry> entries, long now) throws SQLException {
    statements.update(rows(entries, now));
    delete(Maps.filterValues(entries, LedgerEntry::isEmpty).keySet());
  }

  void delete(Collection<EntryName> keys) throws SQLException {
    statements.delete(keys.stream().map(this::entryId).toList());
  }

  private List<@Nullable Object[]> rows(Map<EntryName, LedgerEntry> entries, long now) {
    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    record Row(EntryName name, @Nullable Object[] values) {}
    List<Row> rows = new ArrayList<>(entries.size());
    entries.forEach(
        (key, entry) -> {
          if (!entry.isEmpty()) {
            Long deletedAt = entry.remembersDelete() ? now : null;
            if (entry.waiting().isPresent()) {
              deletedAt = placeOfWaiting(key.high() >>> Integer.SIZE);
            }
            rows.add(new Row(key, new Object[] {deletedAt, entry.encode(), entryId(key)}));
          }
        });
    return Lists.transform(inOrder(rows, Row::name), Row::values);
  }

  /**
   * In one order for all workers, which keeps them from deadlocks. Numbers sort several times
   * faster than objects, so each holds the start of a digest, and its item's place.
   */
  private static <T> List<T> inOrder(Collection<T> items, Function<T, EntryName> nameOf) {
    List<T> listed = List.copyOf(items);
    long[] places = new long[listed.size()];
    Arrays.setAll(
        places,
        i -> ((nameOf.apply(listed.get(i)).high() ^ Long.MIN_VALUE) & -1L << Integer.SIZE) | i);
    Arrays.sort(places);
    return Arrays.stream(places).mapToObj(place -> listed.get((int) place)).toList();
  }

  void deleteAll() throws SQLException {
    packs.deleteAll();
    connection.update(
        "DELETE FROM " + KEYS + " WHERE " + BETWEEN, Longs.toByteArray(id), highestEntryId());
  }
}
