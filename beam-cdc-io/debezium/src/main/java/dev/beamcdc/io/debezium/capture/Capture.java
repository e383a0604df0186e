package dev.beamcdc.io.debezium.capture;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.StatusReporter;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Follows a database from a checkpoint on, and reconnects after an outage. All network calls are on
 * threads of its own, so the runner's thread never waits for a server.
 */
public final class Capture implements AutoCloseable {
  private static final long WAIT_MILLIS = 10;
  private static final Duration LONGEST_STOP = Duration.ofSeconds(5);

  private final CaptureJob job;
  private final SourceDatabase.Connector connector;
  private final CheckpointGate checkpoints = new CheckpointGate();
  private final BlockingQueue<Delivery> deliveries = new ArrayBlockingQueue<>(2);
  private final CaptureStatus status;
  private final CaptureMetrics metrics = new CaptureMetrics();
  private final ServerFigures figures;
  private final ControlChannel control;
  private final Sessions sessions;
  private volatile @Nullable Thread thread;

  private volatile @Nullable Workers workers;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable StatusReporter reporter;
  private volatile boolean closed;

  // What the runner has taken.
  private Standing taken;

  /** It publishes its status to the channel, and takes requests from it, until it is closed. */
  public Capture(
      CaptureJob job,
      SourceDatabase.Connector connector,
      ControlChannel control,
      CaptureProgress progress) {
    this.control = control;
    this.figures = new ServerFigures(job.settings(), connector);
    this.job = job;
    this.connector = connector;
    // The checkpoint that it starts from may have rows that the sink still holds.
    this.taken = new Standing(0, progress, 0, job.sinkForgets() ? 1 : 0);
    this.status = new CaptureStatus(taken, figures, job.downstream());
    this.sessions = new Sessions(taken);
  }

  /**
   * The next changes, if some arrive within a few milliseconds. They can be none while the source
   * waits for a checkpoint, since some runners take one only after an element.
   *
   * @throws CaptureException if going on could lose changes, or an outage has lasted too long
   */
  public Optional<CapturedChanges> poll() throws InterruptedException {
    status.asked(true);
    if (reporter == null && !closed) {
      reporter = StatusReporter.start(control, status);
    }
    startUnlessRunning();
    Delivery delivery = deliveries.poll(WAIT_MILLIS, MILLISECONDS);
    metrics.refresh(status);
    if (delivery == null) {
      Throwable cause = failure;
      if (cause != null && deliveries.isEmpty()) {
        throw CaptureException.of(job.settings(), cause);
      }
      return Optional.empty();
    }
    taken = delivery.standing();

    metrics.count(delivery);
    return Optional.of(delivery.changes())
        .filter(changes -> !changes.isEmpty() || delivery.awaitsCheckpoint());
  }

  /** The thread ends when nobody asks for changes, so a dropped reader leaves nothing behind. */
  private void startUnlessRunning() {
    Thread last = thread;
    if ((last == null || !last.isAlive()) && failure == null && !closed) {
      var next = new Thread(sessions, "beam-cdc-capture");
      next.setDaemon(true);
      thread = next;
      next.start();
    }
  }

  /** The runner still uses this reader, although it takes no changes for now. */
  public void keep() {
    status.asked(false);
    metrics.refresh(status);
  }

  public CaptureProgress progress() {
    return taken.progress();
  }

  /** What to run, on any thread, once a checkpoint of the present progress has been finalized. */
  public Runnable acknowledgement() {
    Standing covered = taken;
    Runnable inSink = status.sink.checkpoint(covered);
    return () -> {
      inSink.run();
      checkpoints.finalized(covered.delivery(), covered.progress().restart());
    };
  }

  @Override
  public void close() {
    closed = true;
    figures.close();
    stopReading();
    StatusReporter reporting = reporter;
    if (reporting != null) {
      reporting.close();
    }
  }

  private void stopReading() {
    Thread running = thread;
    if (running == null) {
      return;
    }
    running.interrupt();
    Workers current = workers;
    if (current != null) {
      current.close();
    }
    Uninterruptibles.joinUninterruptibly(running, LONGEST_STOP);
  }

  /** Runs one session after another, each from what the one before has delivered. */
  private final class Sessions implements Runnable, CaptureSession.Outlet {
    private final Outage outage = new Outage();
    private final TableWarnings warnings = new TableWarnings();
    private Standing delivered;

    Sessions(Standing start) {
      this.delivered = start;
    }

    @Override
    public void run() {
      try {
        while (!closed && !status.isIdleFor(Duration.ofSeconds(30))) {
          runOne();
        }
      } catch (InterruptedException | RuntimeException | Error e) {
        failure = e;
      }
    }

    private void runOne() throws InterruptedException {
      try (var own = new Workers()) {
        workers = own;
        if (closed) {
          return;
        }
        SourceDatabase database = own.own(connector.connect(job.settings())).get();
        status.source.watch(database::waitsForTransactions);
        new CaptureSession(job, database, own, checkpoints, warnings, status, delivered, this)
            .run();
      } catch (SQLException | CaptureException e) {
        if (!closed) {
          outage.waitOut(CaptureException.of(job.settings(), e));
        }
      }
    }

    @Override
    public boolean offer(Delivery delivery) throws InterruptedException {
      if (closed) {
        throw new InterruptedException("the capture is closed");
      }
      boolean hasRoom = deliveries.offer(delivery, 100, MILLISECONDS);
      if (hasRoom) {
        if (delivery.standing().progress().last().isAfter(delivered.progress().last())) {
          outage.end();
        }
        delivered = delivery.standing();
      }
      return hasRoom;
    }

    @Override
    public void caughtUp() {
      outage.end();
    }
  }
}
