package dev.beamcdc.io.jdbc;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * The sink's time limits. None limits a statement that the server is working on.
 *
 * @param retry how long an outage may last
 */
record Timeouts(Duration retry) {
  /**
   * How long the server keeps the locks of a worker that has gone silent. A restarted job does not
   * know its predecessor's sessions, so it may have to wait this long.
   */
  static final Duration IDLE_SESSION = Duration.ofMinutes(1);

  /** How long a call may wait without a sign of life. It leaves time for further attempts. */
  Duration silence() {
    return Comparators.max(retry.dividedBy(3), Duration.ofSeconds(3));
  }

  /** How long a call waits before the server is asked about it, and between such probes. */
  Duration probeInterval() {
    return Comparators.min(silence().dividedBy(4), IDLE_SESSION.dividedBy(4));
  }

  /** For what takes a moment on a healthy database: a login, a probe, or SQLite's file lock. */
  Duration shortCall() {
    return Comparators.min(silence(), Duration.ofSeconds(30));
  }
}
