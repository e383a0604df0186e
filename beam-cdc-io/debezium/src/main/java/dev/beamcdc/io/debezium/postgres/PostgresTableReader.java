package dev.beamcdc.io.debezium.postgres;

import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.ConsistentRead;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.RowListener;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.TableReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Reads tables with COPY. */
final class PostgresTableReader implements TableReader {
  private static final int FIRST_LIMIT = 16;
  private static final int LIMIT_GROWTH = 32;

  private interface Read<T> {
    T run(PostgresConnection connection) throws SQLException;
  }

  private final CaptureSettings settings;
  private final PostgresCatalog catalog;
  private final LazyConnection connection;

  /** The stamps that are not visible yet, by LSN. */
  private final NavigableMap<Long, TransactionBarrier> awaited = new TreeMap<>();

  private long visibleUpTo = -1;

  /** For each table, about how many rows fit in one read. */
  private final Map<Long, Long> limits = new HashMap<>();

  PostgresTableReader(CaptureSettings settings, PostgresCatalog catalog) {
    this.settings = settings;
    this.catalog = catalog;
    this.connection = new LazyConnection(settings);
  }

  @Override
  public boolean sees(LogOffset stamp) throws SQLException {
    long lsn = stamp.offset();
    if (lsn <= visibleUpTo) {
      return true;
    }
    TransactionBarrier barrier = awaited.get(lsn);
    if (barrier == null) {
      barrier = TransactionBarrier.raise(connection.get());
      awaited.put(lsn, barrier);
    }
    if (!barrier.isPassed(connection.get())) {
      return false;
    }
    visibleUpTo = lsn;
    awaited.headMap(lsn, true).clear();
    return true;
  }

  @Override
  public Optional<List<String>> keyAfter(SourceTable source, KeyRange range, int rows)
      throws SQLException {
    PostgresTable table = (PostgresTable) source;
    var order = new KeyOrder(table);
    String query =
        "SELECT %s FROM %s%s OFFSET %s LIMIT 2"
            .formatted(order.columns(), table.ownRows(), order.clauses(range), rows - 1);
    int columns = table.key().size();
    List<List<String>> keys = new ArrayList<>();
    return locked(
        table,
        open -> {
          open.copy(query, line -> keys.add(key(new TextRow(columns).parseLine(line))));
          return keys.size() < 2 ? Optional.empty() : Optional.of(keys.get(0));
        });
  }

  /**
   * A result cannot be ended cheaply, so the range is asked for in pieces that are sized by the
   * rows so far.
   */
  @Override
  public Optional<List<String>> read(
      SourceTable source, KeyRange range, long maxBytes, RowListener rows) throws SQLException {
    PostgresTable table = (PostgresTable) source;
    var order = new KeyOrder(table);
    var chunk = new Chunk(table, maxBytes, rows);
    return locked(
        table,
        open -> {
          KeyRange rest = range;
          long limit = limits.getOrDefault(table.oid(), (long) FIRST_LIMIT);
          while (true) {
            long before = chunk.count;
            open.copyBinary(chunk.row.selectAll() + order.clauses(rest) + " LIMIT " + limit, chunk);
            limits.put(table.oid(), chunk.rowsIn(maxBytes));
            if (chunk.isFull()) {
              return Optional.of(chunk.row.key());
            }
            if (chunk.count - before < limit) {
              return Optional.empty();
            }
            rest = new KeyRange(chunk.row.key(), range.upTo());
            limit = chunk.rowsIn(maxBytes - chunk.bytes);
          }
        });
  }

  private static final class Chunk implements PostgresConnection.CopyListener {
    final BinaryRow row;
    private final long maxBytes;
    private final RowListener rows;
    long count;
    long bytes;

    Chunk(PostgresTable table, long maxBytes, RowListener rows) {
      this.row = new BinaryRow(table);
      this.maxBytes = maxBytes;
      this.rows = rows;
    }

    @Override
    public boolean take(byte[] message) {
      int size = row.parse(message);
      if (size > 0) {
        rows.row(size, row);
        count++;
        bytes += size;
      }
      return !isFull();
    }

    boolean isFull() {
      return bytes >= maxBytes;
    }

    /** How many more rows it may take to reach so many bytes. A few rows say little about that. */
    long rowsIn(long room) {
      return count == 0 ? FIRST_LIMIT : Math.min(room / (bytes / count), count * LIMIT_GROWTH) + 1;
    }
  }

  private static List<String> key(TextRow row) {
    return IntStream.range(0, row.size()).mapToObj(row::text).toList();
  }

  @Override
  public void sample(SourceTable source, int limit, RowListener rows) throws SQLException {
    PostgresTable table = (PostgresTable) source;
    locked(table, open -> copyAll(open, table, " LIMIT " + limit, rows));
  }

  /** Returns how many rows there were. */
  static long copyAll(
      PostgresConnection connection, PostgresTable table, String clauses, RowListener rows)
      throws SQLException {
    var chunk = new Chunk(table, Long.MAX_VALUE, rows);
    connection.copyBinary(chunk.row.selectAll() + clauses, chunk);
    return chunk.count;
  }

  @Override
  public ConsistentRead openConsistentRead(List<SourceTable> tables) throws SQLException {
    return SnapshotRead.open(settings, catalog, PostgresDatabase.own(tables));
  }

  private <T> T locked(PostgresTable table, Read<T> read) throws SQLException {
    PostgresConnection open = connection.get();
    try {
      return open.reading(
          () -> {
            // Planning the catalog's queries would take longer than running them.
            open.sql.execute("SET LOCAL plan_cache_mode = force_generic_plan");
            ReadLock.acquire(open, catalog, List.of(table));
            return read.run(open);
          });
    } catch (SQLException e) {
      throw ReadLock.explain(e, table);
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
