package dev.beamcdc.io.iceberg;

import com.google.common.base.Stopwatch;
import dev.beamcdc.beam.SupersededChanges;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.Marker;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.LedgerUpdate;
import dev.beamcdc.change.ledger.RowWrite;
import dev.beamcdc.change.merge.KeyHistory;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;

/**
 * Writes one table's changes, beside any other writer. Each commit takes the table from one right
 * state to the next, and the ledger makes a repeat harmless, so there is nothing to recover after a
 * crash. It is for one thread.
 */
final class TableWriter {
  private static final int MOST_UPSETS = 3;

  private final TableStructure structure;
  private final SinkSettings settings;
  private final InstantSource clock;

  private enum Step {
    /** The changes are in the table. */
    WRITTEN,
    /** The table is one step nearer to taking them. */
    PREPARED,
    /** Someone else has changed the table. */
    CONFLICT,
    /**
     * They are too many to merge, or a table without a key lacks a row that one of them deletes.
     */
    SPLIT
  }

  /** What is done once the table has the batches' columns, and has followed their truncates. */
  private interface LastStep {
    Step take(TableUpdate update, LedgerTable stored, LedgerTable next, List<ChangeBatch> adopted);
  }

  TableWriter(Catalog catalog, TableId table, SinkSettings settings, InstantSource clock) {
    this.structure = new TableStructure(catalog, table, settings);
    this.settings = settings;
    this.clock = clock;
  }

  /**
   * Returns once every change is committed or rejected.
   *
   * @throws ValueException if the table cannot follow the changes' columns
   */
  void write(List<ChangeBatch> batches, Consumer<DeadLetter> rejected) {
    write(batches, ThreadLocalRandom.current().nextLong(), rejected);
  }

  /**
   * As the other, for a caller that repeats it after a failure.
   *
   * @param firstId a random number that each attempt shares. It names the events that nothing else
   *     does, so that they too are applied once.
   */
  void write(List<ChangeBatch> batches, long firstId, Consumer<DeadLetter> rejected) {
    writeChanges(batches, firstId, rejected);
    if (batches.stream().anyMatch(TableWriter::endsLoad)) {
      transact(batches, (update, stored, next, adopted) -> endLoads(update, stored, next));
    }
  }

  private static boolean endsLoad(ChangeBatch batch) {
    return IntStream.range(0, batch.size())
        .mapToObj(batch::marker)
        .anyMatch(it -> it == Marker.END_OF_LOAD || it == Marker.END_OF_SOFT_LOAD);
  }

  private void writeChanges(
      List<ChangeBatch> batches, long firstId, Consumer<DeadLetter> rejected) {
    Step rows =
        transact(
            batches,
            // The sweep comes after the rows, since the load's last ones may be among them.
            (update, stored, next, adopted) ->
                writeRows(update, stored, next.withEndsOf(stored), adopted, firstId, rejected));
    if (rows == Step.SPLIT) {
      isolate(batches, new SplittableRandom(firstId), rejected);
    }
  }

  /** Records the ends of loads, and removes the rows that those replace. */
  private Step endLoads(TableUpdate update, LedgerTable stored, LedgerTable next) {
    if (!next.outgrows(stored)) {
      return Step.WRITTEN;
    }
    if (next.sweepsSince(stored)) {
      new Clearing(update, next).sweep(clock.millis());
    }
    update.ledger().store(next);
    return update.publishClearing() ? Step.WRITTEN : Step.CONFLICT;
  }

  /**
   * Prepares the table for the batches, and makes the last step, however many attempts it takes.
   */
  private Step transact(List<ChangeBatch> batches, LastStep last) {
    int upsets = 0;
    try (var precedence = new Precedence()) {
      while (true) {
        try {
          Optional<Table> table = structure.tableFor(batches);
          if (table.isEmpty()) {
            return Step.WRITTEN;
          }
          precedence.giveWay(table.get());
          Stopwatch attempt = Stopwatch.createStarted();
          Step step = takeStep(table.get(), batches, last);
          if (step == Step.CONFLICT) {
            // Another writer has got further, so it never gives up.
            precedence.lost(table.get(), attempt.elapsed());
          } else if (step != Step.PREPARED) {
            return step;
          }
        } catch (RuntimeException e) {
          if (!TableCommit.callsForFreshStart(e) || ++upsets > MOST_UPSETS) {
            throw e;
          }
        }
      }
    }
  }

  private Step takeStep(Table table, List<ChangeBatch> given, LastStep last) {
    try (var update = new TableUpdate(table)) {
      long now = clock.millis();
      LedgerTable stored = structure.header(update);
      List<ChangeBatch> batches = stored.adopt(given);
      LedgerTable next = stored.plus(batches, settings.policy());
      boolean hasRows = stored.isAdopted() || !stored.layout().schema().columns().isEmpty();
      List<ChangeOrder> truncates = next.truncatesSince(stored);
      if (hasRows && !truncates.isEmpty()) {
        LedgerTable truncated = stored.withTruncatesOf(next.withEndsOf(stored));
        new Clearing(update, truncated).truncate(truncates, now);
        update.ledger().store(truncated);
        return update.publishClearing() ? Step.PREPARED : Step.CONFLICT;
      }
      if (next.changesStructureOf(stored)) {
        return structure.change(update, stored, next.withEndsOf(stored), now)
            ? Step.PREPARED
            : Step.CONFLICT;
      }
      return last.take(update, stored, next, batches);
    }
  }

  private Step writeRows(
      TableUpdate update,
      LedgerTable stored,
      LedgerTable table,
      List<ChangeBatch> batches,
      long firstId,
      Consumer<DeadLetter> rejected) {
    Optional<NewRowWrites> fresh = NewRowWrites.of(update, table, batches);
    if (fresh.isPresent()) {
      return writeNewRows(update, stored, table, fresh.get(), rejected);
    }
    if (ChangeBuffer.areTooManyToMerge(batches)) {
      return Step.SPLIT;
    }
    TargetColumns columns = update.columnsOf(table);
    Ledger ledger = update.ledger();
    var changes = new LedgerUpdate(table, batches, firstId, columns::check);
    Set<EntryName> keys = changes.keys();
    Map<EntryName, byte[]> before = ledger.findEncoded(keys);
    Map<EntryName, LedgerEntry> entries = new LinkedHashMap<>();
    before.forEach((name, bytes) -> entries.put(name, LedgerEntry.decode(table, bytes)));
    entries.putAll(changes.applyTo(entries));
    // A repeat leaves its entry as it was, and is no reason to write a row again.
    before.forEach(
        (name, bytes) ->
            entries.computeIfPresent(
                name, (unused, entry) -> Arrays.equals(bytes, entry.encode()) ? null : entry));

    if (!entries.isEmpty() || table.outgrows(stored)) {
      List<RowWrite> writes =
          entries.values().stream().flatMap(it -> it.writes().stream()).toList();
      Predicate<List<StoredFile>> meetsRowIn;
      if (!table.isKeyless()) {
        var keyed = new KeyedWrites(columns, writes);
        keyed.applyTo(update.edits());
        meetsRowIn = keyed::meetsRowIn;
      } else if (KeylessWrites.apply(columns, writes, update.edits())) {
        meetsRowIn = files -> false;
      } else {
        return Step.SPLIT;
      }
      ledger.put(entries, clock.millis());
      if (table.outgrows(stored)) {
        ledger.store(table);
      }
      if (!update.publishKeys(Ledger.keysOf(keys), meetsRowIn)) {
        return Step.CONFLICT;
      }
    }
    changes.deadLetters().forEach(rejected);
    changes.superseded().forEach(SupersededChanges::count);
    return Step.WRITTEN;
  }

  private static Step writeNewRows(
      TableUpdate update,
      LedgerTable stored,
      LedgerTable table,
      NewRowWrites rows,
      Consumer<DeadLetter> rejected) {
    List<DeadLetter> letters = rows.applyTo(update);
    if (table.outgrows(stored)) {
      update.ledger().store(table);
    }
    if (!update.publishKeys(rows.keys(), rows::meetsRowIn)) {
      return Step.CONFLICT;
    }
    letters.forEach(rejected);
    return Step.WRITTEN;
  }

  /** Writes halves apart, until they can be applied or the change that cannot is alone. */
  private void isolate(
      List<ChangeBatch> batches, SplittableRandom ids, Consumer<DeadLetter> rejected) {
    ChangeBatch first = batches.get(0);
    if (batches.size() > 1 || first.size() > 1) {
      ChangeBatch.halves(batches).forEach(half -> writeChanges(half, ids.nextLong(), rejected));
    } else {
      rejected.accept(DeadLetter.rejectedBySink(first, 0, KeyHistory.NO_EQUAL_ROW));
    }
  }
}
