package dev.beamcdc.io.debezium.postgres;

import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.ConsistentRead;
import dev.beamcdc.io.debezium.database.LogListener;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.io.debezium.database.LogReader;
import dev.beamcdc.io.debezium.database.LoggedRow;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.SourceTable;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports a slot's changes in their order. Where the log lacks values it reads ahead, so that one
 * query serves many changes.
 */
final class PostgresLogReader implements LogReader {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresLogReader.class);
  private static final int POLL_BYTES = 1 << 20;
  private static final int RETRY_MILLIS = 8;
  private static final int MOST_EVENTS_AHEAD = 2000;
  private static final int MOST_BYTES_AHEAD = 2 << 20;
  private static final int MOST_BYTES_HELD = 8 << 20;

  /** What is known of a logged table, from a catalog that was read after the snapshot. */
  private record Binding(
      LoggedTable table, MissingValues missing, EnumLabels labels, TransactionSnapshot snapshot) {}

  private final ReplicationStream stream;
  private final CaptureSettings settings;

  private final PostgresCatalog catalog;
  private final LogListener listener;
  private final PgOutput parser;
  private final LazyConnection queries;
  private final ConsistentViews views;
  private final UnloggedDdl ddl;
  private final Map<Long, Binding> bindings = new HashMap<>();
  private final Deque<LogEvent> pending = new ArrayDeque<>();
  private @Nullable Binding lastBinding;
  private LogOffset reached;
  private long waitingSince;
  private boolean waitIsReported;

  /** The supplier gives the selected tables of the last catalog, by OID. */
  PostgresLogReader(
      ReplicationStream stream,
      CaptureSettings settings,
      PostgresCatalog catalog,
      Supplier<Map<Long, PostgresTable>> latest,
      Map<Long, TableId> formerNames,
      LogListener listener) {
    this.stream = stream;
    this.settings = settings;

    this.catalog = catalog;
    this.listener = listener;
    this.parser = new PgOutput(settings, stream.moneyScale);
    this.queries = new LazyConnection(settings);
    this.views = new ConsistentViews(settings, catalog, queries);
    this.ddl = new UnloggedDdl(latest, formerNames, listener);
    this.reached = ReplicationSlot.offset(settings, stream.start, stream.timeline);
  }

  @Override
  public boolean poll(int waitMillis) throws SQLException, InterruptedException {
    long bytes = 0;
    while (bytes < POLL_BYTES) {
      stream.keepAlive();
      LogEvent event = pending.isEmpty() ? receive(waitMillis) : pending.getFirst();
      if (event instanceof LogEvent.Boundary boundary) {
        pending.removeFirst();
        pass(boundary);
        return true;
      }
      if (event instanceof LogEvent.Truncate truncate) {
        report(truncate);
      } else if (event instanceof LogEvent.RowChange change && report(change)) {
        bytes += change.bytes;
      } else {
        if (event != null && bytes == 0) {
          Thread.sleep(RETRY_MILLIS);
        }
        return bytes > 0;
      }
      pending.removeFirst();
      waitingSince = 0;
    }
    return true;
  }

  /** Adds the next event to those that are pending; null if none comes in time. */
  private @Nullable LogEvent receive(int waitMillis) throws SQLException {
    byte[] message;
    while ((message = stream.read(waitMillis)) != null) {
      LogEvent event = parser.parse(message);
      if (event != null) {
        pending.add(event);
        return event;
      }
    }
    return null;
  }

  /** While the server finds its way back to the start, it tells of earlier LSNs. */
  private void pass(LogEvent.Boundary boundary) throws SQLException {
    if (boundary.lsn() > reached.offset()) {
      reached = new LogOffset(reached.log(), "", boundary.lsn(), reached.gtids());
    }
    views.pass(boundary);
    ddl.endTransaction();
    listener.boundary(
        reached, reached, boundary.transaction() == null ? 0 : boundary.transaction().time());
  }

  private void report(LogEvent.Truncate truncate) {
    for (int i = 0; i < truncate.relations().size(); i++) {
      LogEvent.Relation relation = truncate.relations().get(i);
      LogEvent.Place place = truncate.places().get(i);
      if (!views.holds(relation.id(), place.transaction())) {
        boolean followed = listener.follows(relation.id());
        ddl.checkName(relation, followed, place);
        if (followed) {
          listener.statement(
              relation.id(),
              Operation.TRUNCATE,
              place.position(LogEvent.Step.CHANGE),
              place.transaction().time());
        }
      }
    }
  }

  /** Returns false if the change has to wait. */
  private boolean report(LogEvent.RowChange change) throws SQLException {
    TableId id = change.relation.id();
    if (views.holds(id, change.place.transaction())) {
      return true;
    }
    if (!listener.follows(id)) {
      ddl.check(change.relation, null, change.place);
      return true;
    }
    Binding binding = bind(change);
    if (binding == null) {
      return waitFor(id);
    }
    LoggedTable table = binding.table();
    boolean mayLackValues =
        !table.generated.isEmpty() || (change.after != null && !change.after.has(table.captured));
    boolean wholeRows = mayLackValues && listener.needsWholeRows(id);
    if (binding.missing().areNeeded(change, wholeRows)) {
      complete(binding, change, wholeRows);
      if (binding.missing().areNeeded(change, wholeRows)) {
        return waitFor(id);
      }
    }
    if (change.partition != 0) {
      ddl.checkPartition(queries.get(), table, change.partition);
    }
    ddl.check(change.relation, table, change.place);
    if (!binding.labels().cover(change.after)
        && binding.snapshot().sees(change.place.transaction().id())) {
      listener.unlogged(
          id, "a label of an enum was renamed", change.place.position(LogEvent.Step.OLD_LABEL));
    }
    deliver(table, change, wholeRows);
    return true;
  }

  /**
   * Finds how to read a change, and prepares it. Returns null until the change is visible. A commit
   * that waits for a synchronous standby is in the log first, and until then the catalog may be
   * older than the change.
   */
  @SuppressWarnings("ReferenceEquality") // The server describes a table anew after any DDL on it.
  private @Nullable Binding bind(LogEvent.RowChange change) throws SQLException {
    LogEvent.Relation relation = change.relation;
    Binding earlier =
        lastBinding != null && lastBinding.table().relation == relation
            ? lastBinding
            : bindings.get(relation.oid());
    lastBinding = earlier;
    int transaction = change.place.transaction().id();
    if (earlier != null && earlier.table().relation == relation) {
      earlier.table().prepare(change);
      // A new label comes without a new description.
      if (earlier.labels().cover(change.after) || earlier.snapshot().sees(transaction)) {
        return earlier;
      }
      listener.catalogChanged();
    }
    PostgresConnection connection = queries.get();
    TransactionSnapshot snapshot = TransactionSnapshot.current(connection);
    if (!snapshot.sees(transaction)) {
      return null;
    }
    PostgresTable current =
        connection
            .reading(() -> catalog.tables(connection, List.of(relation.oid())))
            .get(relation.oid());
    var table =
        new LoggedTable(
            relation, current, catalog.excluded, earlier == null ? null : earlier.table().schema);
    table.prepare(change);
    var binding =
        new Binding(table, new MissingValues(table, catalog), new EnumLabels(table), snapshot);
    bindings.put(relation.oid(), binding);
    lastBinding = binding;
    return binding;
  }

  @SuppressWarnings("ReferenceEquality")
  private void complete(Binding binding, LogEvent.RowChange first, boolean wholeRows)
      throws SQLException {
    long held = readAhead();
    TransactionSnapshot visible = TransactionSnapshot.current(queries.get());
    if (!visible.sees(first.place.transaction().id())) {
      return;
    }
    List<LogEvent.RowChange> changes = new ArrayList<>();
    for (LogEvent event : pending) {
      if (event instanceof LogEvent.RowChange change
          && change.relation == first.relation
          && visible.sees(change.place.transaction().id())) {
        binding.table().prepare(change);
        if (binding.missing().areNeeded(change, wholeRows)) {
          changes.add(change);
        }
      }
    }
    binding.missing().find(queries.get(), changes, wholeRows, MOST_BYTES_HELD - held);
  }

  /** Returns the size of the pending changes. */
  private long readAhead() throws SQLException {
    long bytes = pending.stream().mapToLong(PostgresLogReader::size).sum();
    while (pending.size() < MOST_EVENTS_AHEAD && bytes < MOST_BYTES_AHEAD) {
      LogEvent event = receive(1);
      if (event == null) {
        break;
      }
      bytes += size(event);
    }
    return bytes;
  }

  private static long size(LogEvent event) {
    return event instanceof LogEvent.RowChange change ? change.bytes : 0;
  }

  private boolean waitFor(TableId table) throws SQLException {
    if (waitingSince == 0) {
      waitingSince = System.nanoTime();
      waitIsReported = false;
    } else if (System.nanoTime() - waitingSince > stream.timeout.toNanos() / 4) {
      waitingSince = System.nanoTime();
      // The commit that the job waits for may wait for the job, and all later ones behind it.
      if (queries.get().takesAnyStandby()) {
        CaptureException.refuse(
            settings,
            List.of(
                new Problem(
                    "synchronous_standby_names has a *, so commits can wait for the job while it waits for them",
                    "ALTER SYSTEM SET synchronous_standby_names = '<the standbys, by name>'; SELECT pg_reload_conf();")));
      }
      if (!waitIsReported) {
        LOG.warn(
            "Reading the log waits for a synchronous standby, or for DDL that has locked {}.",
            table);
        waitIsReported = true;
      }
    }
    return false;
  }

  private void deliver(LoggedTable table, LogEvent.RowChange change, boolean wholeRows) {
    boolean identified = table.identifies(change);
    if (change.state == LogEvent.RowChange.State.UNKNOWN || !identified) {
      listener.unlogged(
          table.relation.id(),
          "the log lacks values of a row, and the table cannot supply them",
          change.place.position(LogEvent.Step.UNKNOWN_VALUES));
    }
    if (!identified) {
      return;
    }
    TextRow before = change.before;
    boolean newKey = table.changesKey(change);
    if (change.after == null || newKey) {
      deliver(table, change, Operation.DELETE, before, null);
    }
    // Such rules can do nothing with part of a row. A later delete or a load makes up for it.
    if (change.after != null && (!wholeRows || change.after.has(table.captured))) {
      boolean inserts = newKey || change.operation == Operation.INSERT;
      deliver(
          table,
          change,
          inserts ? Operation.INSERT : Operation.UPDATE,
          inserts ? null : before,
          change.after);
    }
  }

  private void deliver(
      LoggedTable table,
      LogEvent.RowChange change,
      Operation operation,
      @Nullable TextRow before,
      @Nullable TextRow after) {
    LogPosition position =
        change.place.position(after == null ? LogEvent.Step.OLD_KEY : LogEvent.Step.CHANGE);
    listener.row(
        table.relation.id(),
        table.schema,
        new LoggedRow(
            operation, before != null, position, change.place.transaction().time(), change.bytes),
        cells -> table.write(before, after, cells));
  }

  @Override
  public void keepAlive() throws SQLException {
    stream.keepAlive();
  }

  /** After a failover, an offset of the old server may lie past changes that were never read. */
  @Override
  public void confirm(LogOffset checkpointed) throws SQLException {
    if (checkpointed.gtids().equals(stream.timeline) || checkpointed.offset() <= stream.start) {
      stream.confirm(checkpointed.offset());
    }
  }

  @Override
  public Optional<ConsistentRead> openConsistentRead(List<SourceTable> tables) throws SQLException {
    return views.open(PostgresDatabase.own(tables));
  }

  @Override
  public void close() {
    stream.close();
    queries.close();
  }
}
