package dev.beamcdc.io.kafka;

import dev.beamcdc.beam.control.LocalReaders;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Works out one reader's lag: the age of the oldest record that no completed checkpoint covers,
 * whether it was read or is still in Kafka. Times are epoch milliseconds.
 */
final class ReaderLag implements LocalReaders.Reader {
  /** A reader that keeps up polls many times within this. */
  private static final long GRACE_MILLIS = 3_000;

  private static final long SLOW_CHECKPOINT_MILLIS = 5_000;

  /** A few checkpoints at the usual interval. */
  private static final long USUAL_LAG_MILLIS = 20_000;

  private static final long NONE = Long.MAX_VALUE;

  /** A checkpoint that is not complete, and the oldest record between it and the one before. */
  private record Pending(long begunAt, long oldest) {}

  private final LongSupplier clock;
  private final long startedAt;

  /** For each partition, a time that its unread records are not older than. */
  private final Map<TopicPartition, Long> readUpTo = new HashMap<>();

  private final NavigableMap<Long, Pending> pending = new TreeMap<>();
  private Set<TopicPartition> assigned = Set.of();
  private long checkpoints;
  private long oldestSinceCheckpoint = NONE;
  private long activeAt;
  private boolean asksKafka;

  ReaderLag(LongSupplier clock) {
    this.clock = clock;
    this.startedAt = clock.getAsLong();
    this.activeAt = startedAt;
  }

  synchronized void assign(Set<TopicPartition> partitions) {
    assigned = Set.copyOf(partitions);
    readUpTo.keySet().retainAll(assigned);
  }

  /** Says whether the reader's thread is waiting for Kafka from now on, or is the runner's. */
  synchronized void asksKafka(boolean asks) {
    asksKafka = asks;
    activeAt = clock.getAsLong();
  }

  /** A record's timestamp may be missing, or ahead of this machine's clock. */
  synchronized void read(TopicPartition partition, long timestamp) {
    activeAt = clock.getAsLong();
    long time = timestamp < 0 ? activeAt : Math.min(timestamp, activeAt);
    oldestSinceCheckpoint = Math.min(oldestSinceCheckpoint, time);
    readUpTo.merge(partition, time, Math::max);
  }

  /** All that the partition held at this time has been read. */
  synchronized void drained(TopicPartition partition, long time) {
    readUpTo.merge(partition, time, Math::max);
  }

  /** Gives what to run once a checkpoint that begins now is complete. */
  synchronized Runnable checkpoint() {
    long number = ++checkpoints;
    pending.put(number, new Pending(clock.getAsLong(), oldestSinceCheckpoint));
    oldestSinceCheckpoint = NONE;
    return () -> completed(number);
  }

  private synchronized void completed(long number) {
    pending.headMap(number, true).clear();
  }

  @Override
  public synchronized LocalReaders.Report report() {
    long now = clock.getAsLong();
    long unread =
        assigned.stream()
            .mapToLong(it -> readUpTo.getOrDefault(it, startedAt))
            .min()
            .orElse(activeAt);
    boolean hasBacklog = now - unread > GRACE_MILLIS;
    long unwritten =
        pending.values().stream()
            .mapToLong(Pending::oldest)
            .reduce(oldestSinceCheckpoint, Math::min);
    long lag = Math.max(0, now - Math.min(unwritten, hasBacklog ? unread : now));
    return new LocalReaders.Report(
        Instant.ofEpochMilli(Math.min(unwritten, unread)),
        Duration.ofMillis(lag),
        Optional.ofNullable(waitingFor(now, hasBacklog, lag)));
  }

  private @Nullable String waitingFor(long now, boolean hasBacklog, long lag) {
    if (now - activeAt > GRACE_MILLIS) {
      return asksKafka ? "the Kafka cluster" : "the sink";
    }
    if (!pending.isEmpty()
        && now - pending.firstEntry().getValue().begunAt() > SLOW_CHECKPOINT_MILLIS) {
      return "the sink";
    }
    if (hasBacklog) {
      return "a backlog in Kafka to be read";
    }
    return lag > USUAL_LAG_MILLIS ? "a checkpoint" : null;
  }
}
