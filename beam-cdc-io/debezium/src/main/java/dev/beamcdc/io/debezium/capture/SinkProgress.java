package dev.beamcdc.io.debezium.capture;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;

/**
 * Tells from finalized checkpoints which deliveries the sink has. A sink has written all that came
 * before a checkpoint, except what it holds. That passes two steps, each of which releases it after
 * a checkpoint, and is written by the third. Any thread may call it.
 */
final class SinkProgress {
  /** Deliveries this close together are noted as one. */
  private static final long GRAIN_MILLIS = 100;

  /** Bounds the memory of a job that takes no checkpoints. */
  private static final int MOST_NOTED = 10_000;

  /** Deliveries up to this one, and the time of their oldest change by the server's clock. */
  private record Unwritten(long delivery, long oldest) {}

  private final Deque<Unwritten> unwritten = new ArrayDeque<>();
  private Standing checkpointed;
  private Standing releasedOnce;
  private Standing written;
  private long begun;
  private long finalized;
  private long begunAt;

  SinkProgress(Standing start) {
    this.checkpointed = start;
    this.releasedOnce = start;
    this.written = start;
  }

  /** Call it before the runner can take the delivery. */
  synchronized void expect(long delivery, long oldestChange) {
    Unwritten last = unwritten.peekLast();
    if (last != null
        && (oldestChange < last.oldest() + GRAIN_MILLIS || unwritten.size() >= MOST_NOTED)) {
      unwritten.removeLast();
      unwritten.add(new Unwritten(delivery, Math.min(last.oldest(), oldestChange)));
    } else {
      unwritten.add(new Unwritten(delivery, oldestChange));
    }
  }

  /** Gives what to run once a checkpoint that begins now has been finalized. */
  synchronized Runnable checkpoint(Standing taken) {
    if (begun == finalized) {
      begunAt = System.nanoTime();
    }
    long number = ++begun;
    Standing pastFirstStep = checkpointed;
    Standing pastSecondStep = releasedOnce;
    return () -> finalized(number, taken, pastFirstStep, pastSecondStep);
  }

  private synchronized void finalized(
      long number, Standing taken, Standing pastFirstStep, Standing pastSecondStep) {
    finalized = Math.max(finalized, number);
    begunAt = System.nanoTime();
    checkpointed = checkpointed.later(taken);
    releasedOnce = releasedOnce.later(pastFirstStep);
    written = written.later(taken.lastHeld() <= pastSecondStep.delivery() ? taken : pastSecondStep);
    while (!unwritten.isEmpty() && unwritten.getFirst().delivery() <= written.delivery()) {
      unwritten.removeFirst();
    }
  }

  synchronized Standing checkpointed() {
    return checkpointed;
  }

  synchronized Standing written() {
    return written;
  }

  /** The time of the oldest change that was read and is not known to be in the sink. */
  synchronized OptionalLong oldestUnwritten() {
    return unwritten.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(unwritten.getFirst().oldest());
  }

  /** For how long a checkpoint has been on its way from the source through the sink. */
  synchronized Duration checkpointAge() {
    return begun == finalized ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - begunAt);
  }
}
