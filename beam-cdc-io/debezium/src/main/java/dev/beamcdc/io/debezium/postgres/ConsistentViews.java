package dev.beamcdc.io.debezium.postgres;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.ConsistentRead;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Opens snapshots that fit the log, and knows which of its transactions they hold. */
final class ConsistentViews {
  private static final int MOST_UNCHECKED = 4096;

  /** What a table's snapshot holds. All of that committed before the LSN. */
  private record View(TransactionSnapshot snapshot, long end) {}

  private record Request(TransactionBarrier barrier, String definition) {}

  private final CaptureSettings settings;
  private final PostgresCatalog catalog;
  private final LazyConnection connection;
  private final Map<TableId, View> views = new HashMap<>();

  /**
   * A barrier waits out the transactions that wrote to a table before it was published, and those
   * that an earlier reader reported.
   */
  private final Map<TableId, Request> requests = new HashMap<>();

  /** The transactions that were reported, and are not known to be visible. */
  private final List<Integer> unchecked = new ArrayList<>();

  ConsistentViews(CaptureSettings settings, PostgresCatalog catalog, LazyConnection connection) {
    this.settings = settings;
    this.catalog = catalog;
    this.connection = connection;
  }

  Optional<ConsistentRead> open(List<PostgresTable> tables) throws SQLException {
    TransactionBarrier fresh = null;
    Set<TransactionBarrier> barriers = new HashSet<>();
    for (PostgresTable table : tables) {
      Request request = requests.get(table.id());
      if (request == null || !request.definition().equals(table.definition())) {
        fresh = fresh == null ? TransactionBarrier.raise(connection.get()) : fresh;
        request = new Request(fresh, table.definition());
        requests.put(table.id(), request);
      }
      barriers.add(request.barrier());
    }
    for (TransactionBarrier barrier : barriers) {
      if (!barrier.isPassed(connection.get())) {
        return Optional.empty();
      }
    }
    forgetVisible();
    if (!unchecked.isEmpty()) {
      return Optional.empty();
    }
    SnapshotRead read = SnapshotRead.open(settings, catalog, tables);
    for (PostgresTable table : tables) {
      views.put(table.id(), new View(read.snapshot(), read.offset().offset()));
      requests.remove(table.id());
    }
    return Optional.of(read);
  }

  boolean holds(TableId table, LogEvent.Transaction transaction) {
    View view = views.isEmpty() ? null : views.get(table);
    return view != null
        && transaction.commit() < view.end()
        && view.snapshot().sees(transaction.id());
  }

  void pass(LogEvent.Boundary boundary) throws SQLException {
    if (!views.isEmpty()) {
      views.values().removeIf(view -> view.end() <= boundary.lsn());
    }
    if (boundary.transaction() != null) {
      unchecked.add(boundary.transaction().id());
      if (unchecked.size() % MOST_UNCHECKED == 0) {
        forgetVisible();
      }
    }
  }

  private void forgetVisible() throws SQLException {
    unchecked.removeIf(TransactionSnapshot.current(connection.get())::sees);
  }
}
