package dev.beamcdc.beam.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.merge.ChangeSplitter;
import dev.beamcdc.change.merge.KeyChange;
import dev.beamcdc.change.merge.KeyShards;
import dev.beamcdc.change.merge.KeyState;
import dev.beamcdc.change.merge.LatestSnapshot;
import dev.beamcdc.change.merge.OrderBound;
import dev.beamcdc.change.merge.RowKey;
import dev.beamcdc.change.merge.SourceState;
import dev.beamcdc.types.ValueException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Merges changes into one shard of a table's keys, and writes what follows from them.
 *
 * <p>A TRUNCATE becomes a delete of each key, since no single change could be ordered against all
 * of a sink's partitions. A sweep does that, deletes the keys that a load has not brought again,
 * and forgets old deletes. It goes through the keys a few pages at a time, so that checkpoints can
 * be taken in between.
 */
@Internal
public final class ShardMerge {
  /**
   * How long a delete is remembered at least, so that a late change does not bring its row back.
   */
  public static final Duration DELETE_RETENTION = Duration.ofHours(24);

  /** The most keys that one step of a sweep visits, give or take a page. */
  public static final int KEYS_PER_STEP = 10_000;

  private static final int KEYS_PER_PAGE = 1_000;
  private static final Duration SWEEP_INTERVAL = Duration.ofHours(6);

  private final ShardState shard;
  private final ShardStore store;
  private final ChangeWriter writer;
  private final long now;

  // A batch often changes one key many times.
  private final Map<String, KeyWriter> open = new HashMap<>();
  private final List<String> unpaged = new ArrayList<>();
  private final Map<TableSchema, TableSchema> keyColumns = new HashMap<>();

  /** It changes the shard's state, which the caller must store afterwards. */
  public ShardMerge(ShardState shard, ShardStore store, ChangeWriter writer, long now) {
    this.shard = shard;
    this.store = store;
    this.writer = writer;
    this.now = now;
  }

  /**
   * Takes one of {@link KeyShards}' parts. A batch without rows only tells the table's columns.
   *
   * @return how many of its changes were superseded
   */
  public int apply(ChangeBatch given, SchemaChangePolicy policy, Consumer<DeadLetter> rejected) {
    if (!shard.hasPages) {
      store.keys().forEach(this::addToPage);
      shard.hasPages = true;
    }
    SourceState source = shard.source(given.sourceTable());
    ChangeBatch batch = source.snapshot().plus(LatestSnapshot.of(given)).adopt(given);
    shard.put(source.plusRows(batch, policy));
    learnColumns(batch);
    var splitter = new ChangeSplitter(batch);
    int superseded = 0;
    for (int row = 0; row < batch.size(); row++) {
      if (policy.clears(batch, row) || mustTruncateForLoad(batch, row, policy)) {
        truncate(batch, row);
      } else if (batch.operation(row).changesRow()) {
        try {
          superseded += apply(splitter.split(row), rejected) ? 0 : 1;
        } catch (ValueException e) {
          rejected.accept(DeadLetter.rejectedBySink(batch, row, e.getMessage()));
        }
      }
    }
    storeOpenKeys();
    if (shard.source(source.id()).loads().sweepsSince(source.loads())
        || (shard.hasDeletes && now - shard.sweptAt >= SWEEP_INTERVAL.toMillis())) {
      startSweep();
    }
    return superseded;
  }

  /** No sweep can remove rows that have no record. */
  private boolean mustTruncateForLoad(ChangeBatch batch, int row, SchemaChangePolicy policy) {
    KeylessRows rows = shard.keyless.get(batch.sourceTable());
    return rows != null && rows.untracked() && policy.clears(batch.operation(row));
  }

  /** A statement's batch is left out, since it can lack the key. */
  private void learnColumns(ChangeBatch batch) {
    if (batch.size() == 0
        || IntStream.range(0, batch.size()).anyMatch(row -> batch.operation(row).changesRow())) {
      shard.latest = ChangeBatch.builder(batch.table(), batch.schema()).build();
      shard.hadKey |= !batch.schema().primaryKey().isEmpty();
      shard.beganWithoutKey |= !shard.hadKey;
    }
  }

  /** Returns false if the change is superseded. */
  private boolean apply(List<KeyChange> parts, Consumer<DeadLetter> rejected) {
    KeyChange change = parts.get(parts.size() - 1);
    if (change.keyless()) {
      return isRefused(change, ChangeKey.NONE, rejected) || applyKeyless(parts);
    }
    KeyWriter key = open(change.key(), change);
    // Within an epoch the key's columns were renamed. Between two, they may be other ones.
    long epoch = change.order().position().epoch();
    int age = key.hasOtherKeyThan(change) ? key.compareEpochTo(epoch) : 0;
    if (age > 0) {
      return false;
    }
    if (age < 0) {
      key.deleteRow(epoch);
      key = new KeyWriter(emptyRecord(change), shard, writer);
      open.put(change.key().text(), key);
    }
    return applyKeyed(key, parts, rejected);
  }

  private boolean applyKeyed(KeyWriter key, List<KeyChange> parts, Consumer<DeadLetter> rejected) {
    KeyChange change = parts.get(parts.size() - 1);
    parts.forEach(part -> key.check(part, KeyWriter.writerOf(part)));
    if (isRefused(change, key.key(), rejected)) {
      return true;
    }
    boolean applied = key.applyKeyed(parts);
    if (applied) {
      key.record().changedAt(now);
    }
    return applied;
  }

  private boolean isRefused(KeyChange change, ChangeKey key, Consumer<DeadLetter> rejected) {
    try {
      writer.check(change.batch(), change.row(), key);
      return false;
    } catch (ChangeException e) {
      rejected.accept(DeadLetter.rejectedBySink(change.batch(), change.row(), e));
      return true;
    }
  }

  private boolean applyKeyless(List<KeyChange> parts) {
    List<KeyChange> needed = new ArrayList<>(2);
    boolean isNew = false;
    // Both halves of an update have one position, so if the first is not refused, neither is.
    for (KeyChange part : parts) {
      long event = part.isAnonymous() ? ThreadLocalRandom.current().nextLong() : part.writer();
      RowKey overflow = part.key().overflow(event);
      KeyWriter own = open(part.key(), part);
      boolean overflows = !own.record().state().hasRoomFor(event) || isStored(overflow);
      KeyWriter key = overflows ? open(overflow, part) : own;
      if (!overflows) {
        key.checkHasRow(part, event);
      }
      key.check(part, event);
      key.record().changedAt(now);

      int before = key.record().state().rowCount();
      if (key.applyKeyless(part, event)) {
        isNew |= !part.removes() && part.batch().operation(part.row()) == Operation.READ;
        noteKeyless(part);
        if (key.record().state().rowCount() != before
            || (part.removes() && before == 0 && (overflows || mayHaveOlderRows(part)))) {
          needed.add(part);
        }
        if (overflows && part.removes()) {
          own.record().overflowDeletes().add(part.order());
        }
      }
    }
    if (!needed.isEmpty()) {
      KeyChange last = needed.get(needed.size() - 1);
      writeKeyless(last, needed.size() == parts.size());
    }
    return isNew || !needed.isEmpty();
  }

  /** Whether a delete that matches no insert may be of a row that is older than this state. */
  private boolean mayHaveOlderRows(KeyChange delete) {
    TableId source = delete.batch().sourceTable();
    KeylessRows rows = shard.keyless.get(source);
    return !delete.order().position().isFromLiveSource()
        || shard.source(source).loads().started() == 0
        || (rows != null && rows.untracked());
  }

  private void noteKeyless(KeyChange part) {
    if (!part.removes()) {
      shard.keyless.merge(
          part.batch().sourceTable(),
          new KeylessRows(part.order(), OrderBound.NONE, false),
          (rows, first) -> rows.plus(part.order()));
    }
  }

  private void writeKeyless(KeyChange change, boolean whole) {
    Position at = change.order().position();
    if (!whole) {
      writer.write(change.asBatch(), 0, ChangeKey.NONE);
    } else if (at.isLive()
        && at.phase() == Position.Phase.SNAPSHOT
        && at.epoch() > shard.source(change.batch().sourceTable()).loads().first()) {
      // This row adds to the earlier ones. As a load's, a reader would let it take one's place.
      Position beforeLog =
          Position.log(-1, at.minor(), at.row(), at.origin()).withEpoch(at.epoch());
      writer.write(
          change.batch().row(change.row()).withPositions(row -> beforeLog), 0, ChangeKey.NONE);
    } else {
      writer.write(change.batch(), change.row(), ChangeKey.NONE);
    }
  }

  private boolean isStored(RowKey key) {
    return open.containsKey(key.text()) || store.get(key.text()) != null;
  }

  private KeyWriter open(RowKey rowKey, KeyChange change) {
    String name = rowKey.text();
    KeyWriter key = open.get(name);
    if (key == null) {
      byte[] stored = store.get(name);
      if (stored == null) {
        addToPage(name);
      }
      KeyRecord record = stored == null ? emptyRecord(change) : KeyRecord.decode(stored);
      key = new KeyWriter(record, shard, writer);
      // The sweep may not have reached this key yet.
      if (removeOldRows(name, key)) {
        record.changedAt(now);
      }
      open.put(name, key);
    }
    return key;
  }

  private KeyRecord emptyRecord(KeyChange first) {
    TableSchema columns = keyColumns.computeIfAbsent(first.batch().schema(), KeyRecord::keyColumns);
    return KeyRecord.empty(first, columns, now);
  }

  /** Deletes a key's rows that a truncate or a load has removed. Returns whether it changed. */
  private boolean removeOldRows(String name, KeyWriter key) {
    String owner = key.record().state().isKeyless() ? RowKey.withoutOverflow(name) : name;
    if (owner.equals(name)) {
      return key.removeOldRows(key.record().overflowDeletes(), 0);
    }
    int number = Hashing.murmur3_32_fixed().hashString(name, UTF_8).asInt();
    if (open.containsKey(owner)) {
      return key.removeOldRows(requireNonNull(open.get(owner)).record().overflowDeletes(), number);
    }

    byte[] stored = store.get(owner);
    KeyRecord record = stored == null ? null : KeyRecord.decode(stored);
    if (record == null || record.overflowDeletes().isEmpty()) {
      return key.removeOldRows(new OverflowDeletes(), number);
    }
    boolean changed = key.removeOldRows(record.overflowDeletes(), number);
    store.put(owner, record.encode());
    return changed;
  }

  private void storeOpenKeys() {
    open.forEach(
        (name, key) -> {
          store.put(name, key.record().encode());
          shard.hasDeletes |=
              key.record().state().remembersDelete() || key.record().state().isEmpty();
        });
    open.clear();
    endPage();
  }

  private void truncate(ChangeBatch batch, int row) {
    ChangeOrder order = batch.order(row);
    SourceState source = shard.source(batch.sourceTable());
    if (source.truncates().covers(order)) {
      return;
    }
    storeOpenKeys();
    shard.put(source.truncatedAt(order));
    KeylessRows rows = shard.keyless.get(source.id());
    if (rows != null && !shard.hadKey && shard.keyless.size() == 1 && !rows.last().isAfter(order)) {
      // Such a table is written in one sequence, and here all of it is older than the statement.
      ChangeBatch truncate =
          batch.operation(row) == Operation.TRUNCATE
              ? batch.row(row).withoutMarkers()
              : ChangeBatch.statement(
                  batch.table(), Operation.TRUNCATE, order.position(), batch.opTs(row));
      writer.write(truncate, 0, ChangeKey.NONE);
      shard.keyless.put(source.id(), rows.truncatedAt(order));
    } else if (rows != null && rows.untracked()) {
      throw ChangeException.at(
          batch,
          row,
          "a TRUNCATE would also remove later rows, or another table's, and the rows that an earlier"
              + " release wrote without a key cannot be told from them; write the table afresh");
    }
    startSweep();
  }

  private void startSweep() {
    shard.sweepEnd = shard.tail;
    shard.sweptAt = now;
    shard.hasDeletes = false;
    sweep();
  }

  /** Takes one step of the sweep, if {@link ShardState#isSweeping one is under way}. */
  public void sweep() {
    int visited = 0;
    while (shard.isSweeping() && visited < KEYS_PER_STEP) {
      List<String> page = store.removePage(shard.head++);
      page.forEach(this::visit);
      visited += page.size();
    }
    endPage();
  }

  private void visit(String name) {
    KeyRecord record = KeyRecord.decode(requireNonNull(store.get(name)));
    KeyState<byte[]> state = record.state();
    boolean changed = removeOldRows(name, new KeyWriter(record, shard, writer));
    if (changed) {
      record.changedAt(now);
    } else if (now - record.changedAt() >= DELETE_RETENTION.toMillis() && state.remembersDelete()) {
      shard.put(shard.source(state.source()).forgetting(state.forgetDeletes()));
      changed = true;
    }
    if (state.isEmpty() && record.overflowDeletes().isEmpty()) {
      store.remove(name);
      return;
    }
    if (changed) {
      store.put(name, record.encode());
    }
    shard.hasDeletes |= state.remembersDelete();
    addToPage(name);
  }

  private void addToPage(String name) {
    unpaged.add(name);
    if (unpaged.size() == KEYS_PER_PAGE) {
      endPage();
    }
  }

  private void endPage() {
    if (!unpaged.isEmpty()) {
      store.putPage(shard.tail++, List.copyOf(unpaged));
      unpaged.clear();
    }
  }
}
