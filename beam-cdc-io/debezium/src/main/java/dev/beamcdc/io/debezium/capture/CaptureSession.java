package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.beam.connector.SinkContents;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogReader;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows a database for as long as its connections last. It runs on the capture's thread. */
final class CaptureSession {
  private static final int WAIT_MILLIS = 10;

  /** A log that is silent for this long has nothing more for the batch. */
  private static final int SILENCE_MILLIS = 1;

  /**
   * The longest that a change waits for others to fill its batch. It is shorter than {@link
   * Capture#poll} waits, since a runner that gets nothing there goes to sleep.
   */
  private static final long LINGER_NANOS = Duration.ofMillis(5).toNanos();

  /** How often progress is delivered while there are no changes. */
  private static final long IDLE_NANOS = Duration.ofMillis(100).toNanos();

  /** Where a session's work goes. */
  interface Outlet {
    /** Returns false if there is no room for it within a moment. */
    boolean offer(Delivery delivery) throws InterruptedException;

    /** The server answers, and the log has been read up to the present. */
    void caughtUp();
  }

  private final CaptureSettings settings;
  private final SourceDatabase database;
  private final Tuning tuning;
  private final Workers workers;
  private final Outlet outlet;
  private final CheckpointGate checkpoints;
  private final SessionStart start;
  private final FollowedTables tables;
  private final TableChoice chooser;
  private final RowCollector out = new RowCollector();
  private final TableWarnings warnings;
  private final CaptureStatus status;
  private final LogFollower follower;
  private final LogReader log;
  private final TableLoader loader;
  private final Reconciler reconciler;
  private final CatalogWatch catalog;
  private final @Nullable SinkWatch sink;

  private TableChoice.Choice choice;
  private Map<TableId, List<Problem>> held = Map.of();
  private long watermark;
  private long readUpTo;
  private long lastHeld;
  private long deliveredAt = System.nanoTime();
  private long confirmed;
  private boolean logIsIdle;
  private long polledAt;

  CaptureSession(
      CaptureJob job,
      SourceDatabase database,
      Workers workers,
      CheckpointGate checkpoints,
      TableWarnings warnings,
      CaptureStatus status,
      Standing delivered,
      Outlet outlet)
      throws SQLException {
    CaptureProgress stored = delivered.progress();
    this.settings = job.settings();
    this.database = database;
    this.tuning = job.tuning();
    this.workers = workers;
    this.outlet = outlet;
    this.checkpoints = checkpoints;
    this.warnings = warnings;
    this.status = status;
    this.readUpTo = delivered.readUpTo();
    this.lastHeld = delivered.lastHeld();
    this.watermark = stored.watermark();
    this.start = new SessionStart(job, database, checkpoints, stored);
    this.tables = start.tables;
    status.source.setClock(tables.epochs);
    status.source.heard(tuning.catalogInterval());
    this.choice = start.inspection.choice();
    this.chooser = start.chooser;
    this.follower = new LogFollower(tables, out, this::isCaptured, start.from, start.last);
    this.log = workers.own(database.readLog(start.from, follower)).get();
    this.loader = new TableLoader(database, out, workers, tuning, status.source);
    this.reconciler = new Reconciler(tables, out, loader, choice.held().keySet());
    this.catalog =
        new CatalogWatch(
            database,
            read -> chooser.choose(read, start::allows),
            tables.ticks,
            tables.epochs,
            status.source,
            tuning.catalogInterval(),
            start.inspection);
    SinkContents contents = job.downstream().sink();
    this.sink =
        contents == null || !settings.takesSnapshot()
            ? null
            : new SinkWatch(tables, contents, tuning.catalogInterval());
  }

  private boolean isCaptured(TableId table) {
    return start.allows(table)
        && !choice.held().containsKey(table)
        && chooser.captures(table, id -> choice.existing().contains(id) || tables.get(id) != null);
  }

  /** Returns if the runner has stopped asking for changes. */
  void run() throws SQLException, InterruptedException {
    workers.start("beam-cdc-catalog", catalog::run);
    if (sink != null) {
      workers.start("beam-cdc-sink-check", sink::run);
    }
    report();
    boolean wanted = deliver();
    while (wanted) {
      boolean skipsLog = checkpoints.isLogPaused() || givesWayToTables();
      if (skipsLog) {
        log.keepAlive();
      }
      boolean read = !skipsLog && readLog();
      boolean loaded = loader.apply(skipsLog ? WAIT_MILLIS : 0);
      upkeep();
      status.requests().forEach(tables::take);
      if (isDue(read, loaded)) {
        wanted = deliver();
      }
    }
  }

  private boolean isDue(boolean read, boolean loaded) {
    long waited = System.nanoTime() - deliveredAt;
    // A sink that holds changes until a checkpoint gains no time from small batches.
    boolean prompt = !tables.job.sinkForgets() && (!read || waited > LINGER_NANOS);
    return waited > IDLE_NANOS
        || (!out.isEmpty() && (loaded || prompt || out.isFull(tuning.batchRows())));
  }

  /** Polling an idle log takes a while, in which the table readers would have to wait. */
  private boolean givesWayToTables() {
    return logIsIdle && loader.isBusy() && System.nanoTime() - polledAt < IDLE_NANOS;
  }

  private boolean readLog() throws SQLException, InterruptedException {
    follower.leaveBoundary();
    boolean hurries = loader.isBusy() || (!out.isEmpty() && !tables.job.sinkForgets());
    boolean read = log.poll(hurries ? SILENCE_MILLIS : WAIT_MILLIS);
    logIsIdle = !read;
    polledAt = System.nanoTime();
    LogOffset reached = follower.boundary();
    if (reached != null) {
      Optional<CatalogWatch.Inspection> inspection = catalog.takeAt(reached);
      if (inspection.isPresent()) {
        reconcile(inspection.get(), reached);
      }
    }
    return read;
  }

  private void reconcile(CatalogWatch.Inspection inspection, LogOffset reached)
      throws SQLException {
    choice = inspection.choice();
    if (reconciler.reconcile(inspection, reached, log)) {
      readUpTo = inspection.serverTime();
    }
    follower.reachedMark(inspection.serverTime());
    status.source.reachedMark(inspection.serverTime());
    follower.forgetIgnored();
    if (sink != null) {
      sink.exchange();
    }
    report();
    watermark = Math.max(watermark, inspection.time());
    outlet.caughtUp();
  }

  /** Tells of what the sink does not get. */
  private void report() {
    held = tables.withExposed(choice.held());
    warnings.update(tables, held);
    Map<TableId, List<String>> withheld = new HashMap<>();
    choice
        .captured()
        .forEach(
            it -> withheld.put(it.id(), tables.job.downstream().withheld(it.id(), it.schema())));
    status.withhold(withheld);
  }

  private void upkeep() throws SQLException {
    workers.throwIfFailed(settings);
    CheckpointGate.Finalized finalized = checkpoints.latest();
    if (finalized.delivery() > confirmed) {
      if (checkpoints.wasAwaitedAfter(confirmed)) {
        tables.hurry();
      }
      confirmed = finalized.delivery();
      checkpoints.forgetCovered();
      LogOffset offset = finalized.restart();
      if (offset != null && offset.log().equals(start.from.log())) {
        log.confirm(offset);
      }
    }
    checkpoints.warnIfOverdue();
    if (!catalog.isPending() && tables.takeHurry()) {
      catalog.hurry();
    }
  }

  /** Returns false if the runner does not want it. */
  private boolean deliver() throws SQLException, InterruptedException {
    watermark = Math.max(watermark, Math.min(follower.commitTime(), System.currentTimeMillis()));
    var progress =
        new CaptureProgress(
            follower.restart(),
            follower.last(),
            tables.epochs.next(),
            tables.progress(),
            tables.formerTables(),
            start.allowed,
            watermark,
            null,
            database.renames(),
            tables.requests());
    long number = checkpoints.nextDelivery();
    CapturedChanges changes = out.take();
    if (tables.job.sinkForgets() && !changes.batches().isEmpty()) {
      lastHeld = number;
    }
    var delivery =
        new Delivery(
            new Standing(number, progress, readUpTo, lastHeld),
            changes,
            checkpoints.isAnyAwaited(),
            tables.takeReloads());
    status.prepared(delivery, held, Math.min(follower.takeOldestCommit(), tables.epochs.now()));
    status.source.readCommit(follower.commitTime());
    while (!outlet.offer(delivery)) {
      log.keepAlive();
      upkeep();
      // A runner can drop a reader without closing it, and its successor needs the slot. Giving up
      // a consistent read costs more, so that waits longer for a sink that is only slow.
      if (status.isIdleFor(Duration.ofMinutes(loader.hasConsistentRead() ? 8 : 1))) {
        return false;
      }
    }
    deliveredAt = System.nanoTime();
    return true;
  }
}
