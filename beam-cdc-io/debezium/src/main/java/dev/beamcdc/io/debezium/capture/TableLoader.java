package dev.beamcdc.io.debezium.capture;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.error.Backoff;
import dev.beamcdc.io.debezium.database.ConsistentRead;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.TableChangedException;
import dev.beamcdc.io.debezium.database.TableReader;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads tables on threads of its own. The capture's thread hands it work and applies the results,
 * so that rows and the progress that covers them are delivered together.
 */
final class TableLoader {
  private static final Logger LOG = LoggerFactory.getLogger(TableLoader.class);

  static final long CHUNK_BYTES = 4 << 20;
  private static final Duration VISIBILITY_PAUSE = Duration.ofMillis(20);
  private static final Duration VISIBILITY_NOTICE = Duration.ofSeconds(30);

  /** About a second. */
  private static final int QUIET_TRIES = 6;

  private record Chunk(FollowedTable table, Stamp stamp, KeyRange range) {
    @SuppressWarnings("ReferenceEquality") // Each stamp is taken once.
    boolean isCurrent() {
      return table.stamp() == stamp;
    }
  }

  private final SourceDatabase database;
  private final RowCollector out;
  private final Workers workers;
  private final Tuning tuning;
  private final SourceContact contact;

  private final BlockingQueue<Chunk> chunks = new LinkedBlockingQueue<>();

  /** Small, since each may hold a chunk's rows. */
  private final BlockingQueue<Runnable> results = new ArrayBlockingQueue<>(2);

  // Only the capture's thread uses these.
  private final Deque<FollowedTable> loading = new ArrayDeque<>();
  private final Set<Chunk> inFlight = new HashSet<>();
  private int readers;
  private boolean hasConsistentRead;

  TableLoader(
      SourceDatabase database,
      RowCollector out,
      Workers workers,
      Tuning tuning,
      SourceContact contact) {
    this.database = database;
    this.out = out;
    this.workers = workers;
    this.tuning = tuning;
    this.contact = contact;
  }

  /** Reads the ranges that remain of a table that has just been stamped. */
  void readChunks(FollowedTable table) {
    loading.add(table);
    schedule();
  }

  /** Applies one result, if one comes within so many milliseconds. Returns whether one did. */
  boolean apply(long waitMillis) throws InterruptedException {
    Runnable result = results.poll(waitMillis, MILLISECONDS);
    if (result != null) {
      result.run();
      schedule();
    }
    return result != null;
  }

  boolean isBusy() {
    return !inFlight.isEmpty() || hasConsistentRead;
  }

  /** Tables take turns, so that a small one does not wait for a large one. */
  private void schedule() {
    for (int left = loading.size(); left > 0 && inFlight.size() < tuning.tableReaders(); left--) {
      FollowedTable table = loading.removeFirst();
      Stamp stamp = table.stamp();
      if (stamp != null
          && table.phase() instanceof Phase.Loading load
          && !load.inOnePiece()
          && !load.remaining().isEmpty()) {
        loading.add(table);
        load.remaining().stream()
            .map(range -> new Chunk(table, stamp, range))
            .filter(chunk -> !inFlight.contains(chunk))
            .findFirst()
            .ifPresent(this::submit);
      }
    }
  }

  private void submit(Chunk chunk) {
    inFlight.add(chunk);
    chunks.add(chunk);
    if (readers < inFlight.size()) {
      readers++;
      workers.start("beam-cdc-table-reader", this::readChunksAsTheyCome);
    }
  }

  /** It keeps a connection only while there is work, since the server would end an idle one. */
  private void readChunksAsTheyCome() throws SQLException, InterruptedException {
    while (true) {
      Chunk chunk = chunks.take();
      try (var reader = workers.own(database.tableReader())) {
        for (; chunk != null; chunk = chunks.poll(5, SECONDS)) {
          read(reader.get(), chunk);
        }
      }
    }
  }

  private void read(TableReader reader, Chunk whole) throws SQLException, InterruptedException {
    awaitVisibility(reader, whole.stamp());
    Chunk chunk = whole;
    try {
      chunk = split(reader, whole);
      Stamp stamp = chunk.stamp();
      var rows = new RowCollector();
      KeyRange range = chunk.range();
      List<KeyRange> rest =
          reader
              .read(stamp.table, range, CHUNK_BYTES, (bytes, row) -> stamp.add(rows, bytes, row))
              .map(last -> new KeyRange(last, range.upTo()))
              .stream()
              .toList();
      finish(chunk, rows.take(), rest);
    } catch (TableChangedException e) {
      abandon(chunk);
    }
  }

  private void awaitVisibility(TableReader reader, Stamp stamp)
      throws SQLException, InterruptedException {
    Instant noticeAt = Instant.now().plus(VISIBILITY_NOTICE);
    Backoff pauses = Backoff.exponential(VISIBILITY_PAUSE, Duration.ofSeconds(1));
    for (int tries = 1; !reader.sees(stamp.offset); tries++) {
      if (tries > QUIET_TRIES) {
        contact.awaitsTransaction();
      }
      if (Instant.now().isAfter(noticeAt)) {
        LOG.warn("Reading {} waits for a long transaction on the source to end.", stamp.table.id());
        noticeAt = Instant.now().plus(VISIBILITY_NOTICE.multipliedBy(10));
      }
      Thread.sleep(pauses.pauseAfter(tries).toMillis());
    }
  }

  /** Cuts the first chunk off the end of a table, so that another reader can take the rest. */
  private Chunk split(TableReader reader, Chunk whole) throws SQLException, InterruptedException {
    KeyRange range = whole.range();
    Optional<List<String>> end =
        range.upTo().isEmpty()
            ? reader.keyAfter(whole.stamp().table, range, tuning.chunkRows())
            : Optional.empty();
    if (end.isEmpty()) {
      return whole;
    }
    var first = new Chunk(whole.table(), whole.stamp(), new KeyRange(range.after(), end.get()));
    results.put(
        () -> {
          inFlight.remove(whole);
          inFlight.add(first);
          if (whole.isCurrent()) {
            var rest = new KeyRange(end.get(), List.of());
            whole.table().replaceRange(range, List.of(first.range(), rest));
          }
        });
    return first;
  }

  private void finish(Chunk chunk, CapturedChanges rows, List<KeyRange> rest)
      throws InterruptedException {
    results.put(
        () -> {
          inFlight.remove(chunk);
          if (chunk.isCurrent()) {
            pass(chunk, rows);
            chunk.table().replaceRange(chunk.range(), rest);
          }
        });
  }

  private void pass(Chunk chunk, CapturedChanges rows) {
    out.addAll(rows);
    chunk
        .table()
        .countLoaded(
            rows.batches().stream().mapToInt(ChangeBatch::size).sum() + rows.rejected().size());
  }

  private void abandon(Chunk chunk) throws InterruptedException {
    results.put(
        () -> {
          inFlight.remove(chunk);
          if (chunk.isCurrent()) {
            chunk.table().dropStamp();
          }
        });
  }

  boolean hasConsistentRead() {
    return hasConsistentRead;
  }

  /** Takes over the view, and reads the tables that have just been stamped for it. */
  void readInOnePiece(ConsistentRead view, List<FollowedTable> tables) {
    hasConsistentRead = true;
    List<Chunk> pieces =
        tables.stream().map(it -> new Chunk(it, requireNonNull(it.stamp()), KeyRange.ALL)).toList();
    Workers.Owned<ConsistentRead> owned = workers.own(view);
    workers.start(
        "beam-cdc-table-reader",
        () -> {
          try (owned) {
            for (Chunk piece : pieces) {
              readWhole(view, piece);
            }
          }
          results.put(() -> hasConsistentRead = false);
        });
  }

  private void readWhole(ConsistentRead view, Chunk piece)
      throws SQLException, InterruptedException {
    var rows = new RowCollector();
    try {
      view.read(
          piece.stamp().table,
          (bytes, row) -> {
            piece.stamp().add(rows, bytes, row);
            if (rows.isFull(tuning.batchRows())) {
              handOver(piece, rows.take());
            }
          });
      finish(piece, rows.take(), List.of());
    } catch (TableChangedException e) {
      abandon(piece);
    }
  }

  private void handOver(Chunk piece, CapturedChanges rows) {
    try {
      results.put(
          () -> {
            if (piece.isCurrent()) {
              pass(piece, rows);
            }
          });
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the capture is closing");
    }
  }
}
