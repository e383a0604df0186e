package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.types.ValueException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the changes of any tables over one connection. It is for one thread. */
final class DatabaseWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseWriter.class);

  /** The most tables whose columns and history stay in memory. */
  private static final int RECENT_TABLES = 500;

  /** The steps of a sweep that are taken at once, which finish a small table's. */
  private static final int FIRST_SWEEP_STEPS = 4;

  final WriteCounts counts;

  private final Endpoint endpoint;
  private final TargetConnection connection;
  private final SinkSettings settings;
  private final InstantSource clock;
  private final Map<TableId, TableWriter> tables = new HashMap<>();
  private final Set<TableWriter> recent = new LinkedHashSet<>();
  private final @Nullable Sweeper sweeper;
  private final @Nullable Retrier retrier;

  /** A writer that finishes each sweep before it returns. */
  DatabaseWriter(Endpoint endpoint, SinkSettings settings, InstantSource clock) {
    this(endpoint, settings, clock, null, null, new WriteCounts());
  }

  /** A writer that leaves long sweeps to another thread, as only a job that never ends can. */
  static DatabaseWriter forStream(Endpoint endpoint, SinkSettings settings, InstantSource clock) {
    var retrier = new Retrier(endpoint, settings, clock);
    var sweeper = new Sweeper(endpoint, settings, clock, retrier::wake);
    sweeper.wake();
    return new DatabaseWriter(endpoint, settings, clock, sweeper, retrier, new WriteCounts());
  }

  private DatabaseWriter(
      Endpoint endpoint,
      SinkSettings settings,
      InstantSource clock,
      @Nullable Sweeper sweeper,
      @Nullable Retrier retrier,
      WriteCounts counts) {
    this.endpoint = endpoint;
    this.counts = counts;
    this.retrier = retrier;
    this.sweeper = sweeper;
    this.connection = new TargetConnection(endpoint, settings.retryTimeout());
    this.settings = settings;
    this.clock = clock;
  }

  /**
   * A writer that shares this one's threads and counts, so the two are to be closed together. It is
   * empty if the server takes no further connection.
   */
  Optional<DatabaseWriter> withOwnConnection() {
    var other = new DatabaseWriter(endpoint, settings, clock, sweeper, retrier, counts);
    try {
      return Optional.of(other.connection.attempt(() -> other));
    } catch (TransactionException e) {
      LOG.info("{} gets a backlog over one connection: {}", endpoint, e.getMessage());
      return Optional.empty();
    }
  }

  /** Whether it has written this table, and found that no row can be in another's way. */
  boolean hasIndependentRows(TableId table) {
    TableWriter writer = tables.get(table);
    return writer != null && writer.hasIndependentRows();
  }

  /**
   * Returns once every change is committed or rejected.
   *
   * @throws OutageException if the database is out for longer than the retry timeout
   * @throws ChangeException for whatever else is not one change's fault
   */
  void write(List<ChangeBatch> batches, Consumer<DeadLetter> rejected) {
    batches.stream()
        .filter(batch -> batch.size() > 0)
        .collect(groupingBy(ChangeBatch::table, LinkedHashMap::new, toList()))
        .forEach((table, changes) -> write(table, changes, rejected));
  }

  private void write(TableId table, List<ChangeBatch> changes, Consumer<DeadLetter> rejected) {
    try {
      try {
        writeAndSweep(table, changes, rejected);
      } catch (TransactionException e) {
        TableWriter failed = tables.get(table);
        if (e.code().isTransient() || failed == null || !failed.isGone()) {
          throw e;
        }
        LOG.warn(
            "table {} or the ledger is gone from {}, and is made again",
            table,
            connection.dialect.name());
        setUpLedger();
        tables.remove(table);
        writeAndSweep(table, changes, rejected);
      }
    } catch (TransactionException e) {
      throw failure(table, e);
    } catch (ValueException e) {
      throw new ChangeException("table " + table + ": " + e.getMessage());
    }
  }

  private CdcException failure(TableId table, TransactionException e) {
    String message = "table " + table + ", " + connection.dialect.name() + ": " + e.getMessage();
    return e.code().isTransient()
        ? new OutageException(
            e.code(), message + "; gave up after " + settings.retryTimeout().toSeconds() + " s")
        : new ChangeException(e.code(), message);
  }

  /** Tries all of a table's waiting rows again, once every change has been written. */
  WaitingRows.Remaining retryWaitingRows(TableId table) {
    try {
      return connection.transact(() -> Ledger.exists(connection))
          ? new TableWriter(connection, table, settings, clock)
              .retryWaitingRows()
              .orElse(WaitingRows.Remaining.NONE)
          : WaitingRows.Remaining.NONE;
    } catch (TransactionException e) {
      throw failure(table, e);
    }
  }

  private void writeAndSweep(
      TableId table, List<ChangeBatch> changes, Consumer<DeadLetter> rejected) {
    if (tables.isEmpty()) {
      setUpLedger();
    }
    TableWriter writer =
        tables.computeIfAbsent(table, id -> new TableWriter(connection, id, settings, clock));
    keepInMemory(writer);
    boolean wasSweeping = writer.isSweeping();
    writer.write(changes, rejected, counts);

    boolean done = !writer.isSweeping();
    for (int steps = wasSweeping ? FIRST_SWEEP_STEPS : 0; !done; steps++) {
      if (sweeper != null && !sweeper.isFailing() && steps >= FIRST_SWEEP_STEPS) {
        sweeper.wake();
        break;
      }
      done = writer.sweep();
    }
    boolean triedAll = writer.retryFewWaitingRows();
    if (retrier != null && !triedAll) {
      retrier.wake();
    } else if (retrier != null && writer.hasWaitingRows()) {
      retrier.wakeLater();
    }
  }

  private void keepInMemory(TableWriter writer) {
    recent.remove(writer);
    recent.add(writer);
    if (recent.size() > RECENT_TABLES) {
      TableWriter oldest = recent.iterator().next();
      recent.remove(oldest);
      oldest.forgetColumns();
    }
  }

  private void setUpLedger() {
    connection.transact(() -> Ledger.setUp(connection));
    try {
      connection.transact(() -> Ledger.indexDeletes(connection));
    } catch (TransactionException e) {
      if (e.code() != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      // Closing frees the lock. Without the index, forgetting deletes is only slower.
      connection.close();
      LOG.warn("This user may not index {} (deleted_at). Its owner should", Ledger.KEYS);
    }
  }

  @Override
  public void close() {
    if (sweeper != null) {
      sweeper.close();
    }
    if (retrier != null) {
      retrier.close();
    }
    connection.close();
  }
}
