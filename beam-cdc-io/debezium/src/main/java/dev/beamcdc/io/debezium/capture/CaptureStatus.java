package dev.beamcdc.io.debezium.capture;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.beam.control.StatusReporter;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out a capture's status and lag. No method waits for the source or the sink. */
final class CaptureStatus implements StatusReporter.Subject {
  /** A runner that takes nothing for this long is held up by its sink. */
  private static final Duration BLOCKED = Duration.ofSeconds(3);

  private static final Duration SLOW_CHECKPOINT = Duration.ofSeconds(5);

  /** A few checkpoints at the usual interval. */
  private static final Duration USUAL_LAG = Duration.ofSeconds(20);

  final SourceContact source;
  final SinkProgress sink;

  private final ServerFigures server;
  private final boolean knowsRules;
  private final Map<String, ReloadRequest> requests = new ConcurrentHashMap<>();
  private final Map<TableId, Long> changes = new ConcurrentHashMap<>();
  private volatile CaptureProgress latest;
  private volatile Map<TableId, List<Problem>> heldBack = Map.of();
  private volatile Map<TableId, List<String>> withheld = Map.of();
  private volatile boolean awaitsCheckpoint;
  private volatile long askedAt = System.nanoTime();
  private volatile long polledAt = System.nanoTime();

  CaptureStatus(Standing start, ServerFigures server, Downstream downstream) {
    this.knowsRules = downstream.rules().size() == 1;
    this.server = server;
    this.latest = start.progress();
    this.source = new SourceContact(latest);
    this.sink = new SinkProgress(start);
  }

  /** The runner has asked for changes, and takes them unless it must wait for a checkpoint. */
  void asked(boolean takesChanges) {
    askedAt = System.nanoTime();
    if (takesChanges) {
      polledAt = askedAt;
    }
  }

  boolean isIdleFor(Duration time) {
    return System.nanoTime() - askedAt > time.toNanos();
  }

  /** Takes in a delivery before it is offered to the runner. */
  void prepared(Delivery delivery, Map<TableId, List<Problem>> held, long oldestChange) {
    if (!delivery.changes().isEmpty()) {
      sink.expect(delivery.standing().delivery(), oldestChange);
    }
    for (ChangeBatch batch : delivery.changes().batches()) {
      long logged =
          IntStream.range(0, batch.size())
              .filter(row -> batch.operation(row).changesRow())
              .filter(row -> batch.operation(row) != Operation.READ)
              .count();
      changes.merge(batch.table(), logged, Long::sum);
    }
    latest = delivery.standing().progress();
    if (changes.size() > 2 * latest.tables().size()) {
      // Tables can come and go all day.
      changes.keySet().retainAll(Set.copyOf(Lists.transform(latest.tables(), TableProgress::id)));
    }
    heldBack = held;
    awaitsCheckpoint = delivery.awaitsCheckpoint();
  }

  void withhold(Map<TableId, List<String>> columns) {
    withheld = columns;
  }

  @Override
  public void offer(ReloadRequest request) {
    requests.put(request.id(), request);
  }

  /** Those that no checkpoint holds yet. A session that is lost may have taken some of them. */
  Collection<ReloadRequest> requests() {
    if (!requests.isEmpty()) {
      requests.keySet().removeAll(checkpointedRequests());
    }
    return requests.values();
  }

  @Override
  public Set<String> checkpointedRequests() {
    return Set.copyOf(sink.checkpointed().progress().requests());
  }

  @Override
  public boolean mayBeAbandoned() {
    return isIdleFor(Duration.ofMinutes(1));
  }

  private Optional<String> logPosition() {
    return Optional.ofNullable(sink.checkpointed().progress().restart()).map(LogOffset::notation);
  }

  private Duration lag() {
    long now = source.now();
    long oldest = Math.min(source.unreadSince().orElse(now), sink.oldestUnwritten().orElse(now));
    return Duration.ofMillis(Math.max(0, now - oldest));
  }

  @Override
  public JobStatus status() {
    server.refresh(logPosition(), !latest.isSettled());
    // First, so that the tables' phases are at least as new as the time that is claimed for them.
    Standing written = sink.written();
    Map<TableId, TableProgress> inSink =
        Maps.uniqueIndex(written.progress().tables(), TableProgress::id);
    Map<TableId, List<Problem>> held = heldBack;
    List<TableStatus> tables = new ArrayList<>();
    for (TableProgress table : latest.tables()) {
      if (!held.containsKey(table.id())) {
        tables.add(statusOf(table, inSink.get(table.id())));
      }
    }
    held.forEach((table, problems) -> tables.add(heldBack(table, problems.get(0))));
    Duration lag = lag();
    return new JobStatus(
        Instant.now(),
        JobStatus.State.RUNNING,
        Optional.of(written.readUpTo()).filter(time -> time > 0).map(Instant::ofEpochMilli),
        lag,
        Optional.ofNullable(waitingFor(lag)),
        server.retainedBytes(),
        tables,
        logPosition());
  }

  private @Nullable String waitingFor(Duration lag) {
    if (isIdleFor(BLOCKED) || sink.checkpointAge().compareTo(SLOW_CHECKPOINT) > 0) {
      return "the sink";
    }
    if (System.nanoTime() - polledAt > BLOCKED.toNanos()) {
      return "a checkpoint";
    }
    if (source.isAwaitingTransaction()) {
      return "an old transaction on the source to end";
    }
    if (source.isSilent()) {
      return "the source server";
    }
    if (awaitsCheckpoint) {
      return "a checkpoint";
    }
    if (source.unreadSince().isPresent()) {
      return "a backlog in the log to be read";
    }
    return lag.compareTo(USUAL_LAG) > 0 ? "a checkpoint" : null;
  }

  private TableStatus statusOf(TableProgress table, @Nullable TableProgress inSink) {
    TableStatus.Phase phase = TableStatus.Phase.LOADING;
    String reason = null;
    if (table.phase() instanceof Phase.Due due) {
      phase = TableStatus.Phase.WAITING;
      reason = due.reason();
    } else if (table.phase() instanceof Phase.Streaming streaming
        && (streaming.loadEpoch() == 0 || hasEnded(streaming.loadEpoch(), inSink))) {
      reason = streaming.stale();
      phase = reason == null ? TableStatus.Phase.STREAMING : TableStatus.Phase.STALE;
    }
    return new TableStatus(
        table.id(),
        phase,
        Optional.ofNullable(reason),
        table.loadedRows(),
        server.estimatedRows(table.id()),
        changes.getOrDefault(table.id(), 0L),
        knowsRules
            ? OptionalInt.of(TableStatus.digestOf(table.fingerprint()))
            : OptionalInt.empty(),
        withheld.getOrDefault(table.id(), List.of()));
  }

  private static boolean hasEnded(long loadEpoch, @Nullable TableProgress inSink) {
    return inSink != null
        && inSink.phase() instanceof Phase.Streaming streaming
        && streaming.loadEpoch() == loadEpoch;
  }

  private TableStatus heldBack(TableId table, Problem problem) {
    return new TableStatus(
        table,
        TableStatus.Phase.HELD,
        Optional.of(TableChoice.withoutRuleText(problem).toString().replaceAll("\\s*\\n\\s*", " ")),
        0,
        OptionalLong.empty(),
        0);
  }
}
