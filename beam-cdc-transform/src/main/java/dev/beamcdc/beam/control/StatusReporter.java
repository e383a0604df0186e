package dev.beamcdc.beam.control;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.error.CdcException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job's end of its channels: publishes its status every second, and hands it requests. Each place
 * has a thread of its own, so one that hangs holds up neither the others nor the job.
 */
@Internal
public final class StatusReporter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StatusReporter.class);

  private static final long PAUSE_MILLIS = 1000;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;
  private static final long PAUSE_WHEN_REFUSED_MILLIS = 60_000;
  private static final Duration LONGEST_STOP = Duration.ofSeconds(3);

  /** A connection that was lost is no cause for a warning, if the next one works. */
  private static final int QUIET_FAILURES = 2;

  /** What is reported on. Several threads call it, and no method may block. */
  public interface Subject {
    JobStatus status();

    /** Gets each request again and again, until it is among {@link #checkpointedRequests}. */
    default void offer(ReloadRequest request) {}

    /** The ids of the requests that a checkpoint holds. */
    default Set<String> checkpointedRequests() {
      return Set.of();
    }

    /** Whether the runner may have dropped it without closing it, and started another. */
    default boolean mayBeAbandoned() {
      return false;
    }
  }

  private final Subject subject;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final List<Thread> threads;

  private StatusReporter(ControlChannel channel, Subject subject) {
    this.subject = subject;
    List<ControlChannel> places =
        channel instanceof ControlChannels several ? several.places() : List.of(channel);
    this.threads =
        places.stream().map(place -> new Thread(new Reports(place), "beam-cdc-status")).toList();
  }

  public static StatusReporter start(ControlChannel channel, Subject subject) {
    var reporter = new StatusReporter(channel, subject);
    for (Thread thread : reporter.threads) {
      thread.setDaemon(true);
      thread.start();
    }
    return reporter;
  }

  /** Reports that the reader is closed, to the places that answer within a few seconds. */
  @Override
  public void close() {
    closed.countDown();
    Instant deadline = Instant.now().plus(LONGEST_STOP);
    for (Thread thread : threads) {
      Uninterruptibles.joinUninterruptibly(thread, Duration.between(Instant.now(), deadline));
      thread.interrupt();
    }
  }

  private final class Reports implements Runnable {
    private final ControlChannel place;
    private Instant reportedAt = Instant.EPOCH;
    private long pauseMillis = PAUSE_MILLIS;
    private int failures;
    private boolean warned;

    Reports(ControlChannel place) {
      this.place = place;
    }

    @Override
    public void run() {
      try {
        reportUntilClosed();
      } finally {
        place.disconnect();
      }
    }

    private void reportUntilClosed() {
      boolean last = false;
      while (true) {
        try {
          if (subject.mayBeAbandoned() && hasSuccessor()) {
            return;
          }
          report(last);
          failures = 0;
        } catch (RuntimeException e) {
          noteFailure(e);
        }
        if (last) {
          return;
        }
        last = Uninterruptibles.awaitUninterruptibly(closed, pauseMillis, MILLISECONDS);
      }
    }

    private boolean hasSuccessor() {
      return place.status().filter(it -> it.reportedAt().isAfter(reportedAt)).isPresent();
    }

    private void report(boolean last) {
      // In this order, so that whoever finds a request gone also finds its effect in the status.
      Set<String> done = subject.checkpointedRequests();
      JobStatus status = subject.status();
      reportedAt = status.reportedAt();
      // The status of thousands of tables is large, and a database logs each write of it.
      pauseMillis = Math.min(PAUSE_MILLIS + 2L * status.tables().size(), LONGEST_PAUSE_MILLIS);
      place.publish(last ? status.closed() : status);
      for (ReloadRequest request : place.requests()) {
        if (done.contains(request.id())) {
          place.remove(request);
        } else {
          subject.offer(request);
        }
      }
    }

    private void noteFailure(RuntimeException failure) {
      if (++failures <= QUIET_FAILURES) {
        return;
      }
      // A server logs each attempt that it refuses.
      boolean refused = failure instanceof CdcException own && !own.code().isTransient();
      pauseMillis =
          refused
              ? PAUSE_WHEN_REFUSED_MILLIS
              : Math.min(failures * PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
      if (!warned) {
        // Another library's message could quote a secret.
        String cause =
            failure instanceof CdcException own ? own.getMessage() : failure.getClass().getName();
        LOG.warn("Commands cannot reach the job through {} for now: {}", place, cause);
        warned = true;
      }
    }
  }
}
