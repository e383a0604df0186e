package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.error.Backoff;
import java.time.Duration;
import java.time.Instant;

/** Spaces out the loads of a table that keeps having the same cause, such as a cascade. */
final class Pacing {
  private static final Backoff PAUSES =
      Backoff.exponential(Duration.ofSeconds(1), Duration.ofMinutes(5));

  /** A cause that comes later than this after a load is not a repeat. */
  private static final Duration QUIET = Duration.ofMinutes(1);

  private String lastReason = "";
  private int repeats;
  private Instant startedAt = Instant.EPOCH;
  private Instant readAt = Instant.EPOCH;
  private Instant notBefore = Instant.EPOCH;

  void due(String reason) {
    boolean repeat = reason.equals(lastReason) && Instant.now().isBefore(readAt.plus(QUIET));
    repeats = repeat ? repeats + 1 : 0;
    lastReason = reason;
    if (repeat) {
      // Such loads then take at most half of the time.
      notBefore = readAt.plus(Duration.between(startedAt, readAt)).plus(PAUSES.pauseAfter(repeats));
    }
  }

  void reset() {
    lastReason = "";
    notBefore = Instant.EPOCH;
  }

  boolean allowsLoad() {
    return !Instant.now().isBefore(notBefore);
  }

  void started() {
    startedAt = Instant.now();
  }

  void read() {
    readAt = Instant.now();
  }
}
