package dev.beamcdc.change.ledger;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.merge.ChangeSplitter;
import dev.beamcdc.change.merge.KeyChange;
import dev.beamcdc.change.merge.RowKey;
import dev.beamcdc.types.ValueException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The changes of one transaction, on their way into a table's entries. */
public final class LedgerUpdate {
  /** One change, with a part for each key that it touches. */
  private record SplitChange(ChangeBatch batch, int row, List<LedgerChange> parts) {}

  private final LedgerTable table;
  private final List<SplitChange> changes = new ArrayList<>();
  private final List<LedgerChange> parts = new ArrayList<>();
  private final List<DeadLetter> deadLetters = new ArrayList<>();
  private final Map<TableId, Integer> superseded = new LinkedHashMap<>();
  private long nextId;

  /**
   * Splits the batches, whose schemas and statements the table must know.
   *
   * @param firstId from which to number the events without key, position or origin
   * @param check throws a {@link ValueException} for values that the sink cannot store
   */
  public LedgerUpdate(
      LedgerTable table,
      List<ChangeBatch> batches,
      long firstId,
      Consumer<List<@Nullable Object>> check) {
    this.table = table;
    this.nextId = firstId;
    for (ChangeBatch batch : batches) {
      var splitter = new ChangeSplitter(batch, table.layout());
      int schemaVersion = table.indexOf(batch.schema());
      for (int row = 0; row < batch.size(); row++) {
        try {
          List<LedgerChange> own = prepare(splitter.split(row), schemaVersion);
          own.forEach(part -> check.accept(part.values()));
          if (batch.operation(row).changesRow()) {
            changes.add(new SplitChange(batch, row, own));
            own.forEach(parts::add);
          }
        } catch (ValueException e) {
          deadLetters.add(DeadLetter.rejectedBySink(batch, row, e.getMessage()));
        }
      }
    }
  }

  private List<LedgerChange> prepare(List<KeyChange> split, int schemaVersion) {
    List<LedgerChange> prepared = new ArrayList<>(split.size());
    for (KeyChange part : split) {
      if (!table.source(part.batch().sourceTable()).removes(part.order())) {
        long writer = part.keyless() && part.isAnonymous() ? nextId++ : part.writer();
        prepared.add(new LedgerChange(table, schemaVersion, part, writer));
      }
    }
    return prepared;
  }

  /** The names of the entries that it needs. */
  public Set<EntryName> keys() {
    Set<EntryName> names = Sets.newHashSetWithExpectedSize(parts.size());
    for (LedgerChange part : parts) {
      names.add(part.name);
      if (part.overflowName != null) {
        names.add(part.overflowName);
      }
    }
    return names;
  }

  /**
   * The keys whose changes can be merged only once no {@link Pack} has them. An entry that has a
   * whole row or a delete is newer than any pack's, so it is enough.
   */
  public Set<RowKey> keysThatNeedPacks(Map<EntryName, LedgerEntry> known) {
    if (!table.mayHavePacks()) {
      return Set.of();
    }
    return parts.stream()
        .filter(part -> !table.isAfterPacks(part.change.order()))
        .filter(part -> !known.containsKey(part.name) || known.get(part.name).hasAbsentValues())
        .map(part -> part.change.key())
        .collect(toSet());
  }

  /** Whether it only inserts rows with keys, so that it is likely that none of them exists. */
  public boolean onlyInserts() {
    return parts.stream().allMatch(LedgerChange::inserts);
  }

  /** Whether entries that have had no change are sure to take all of it, and so to be stored. */
  public boolean suitsNewEntries() {
    return parts.stream().allMatch(part -> part.suitsNewEntry(table));
  }

  /**
   * Adds the changes to the entries that exist, and gives the new ones.
   *
   * @throws ChangeException if two source tables write one key
   */
  public Map<EntryName, LedgerEntry> applyTo(Map<EntryName, LedgerEntry> known) {
    Map<EntryName, LedgerEntry> all = Maps.newLinkedHashMapWithExpectedSize(parts.size());
    all.putAll(known);
    Function<LedgerChange, LedgerEntry> entryOf =
        part ->
            LedgerEntry.find(
                all,
                part.name,
                part.overflowName,
                part.writer,
                table,
                part.change.batch().sourceTable());
    for (SplitChange change : changes) {
      try {
        change.parts().forEach(part -> entryOf.apply(part).check(part));
      } catch (ValueException e) {
        deadLetters.add(DeadLetter.rejectedBySink(change.batch(), change.row(), e.getMessage()));
        continue;
      }
      boolean applied = false;
      for (LedgerChange part : change.parts()) {
        applied |= entryOf.apply(part).add(part);
      }
      if (!applied) {
        superseded.merge(change.batch().sourceTable(), 1, Integer::sum);
      }
    }
    all.keySet().removeAll(known.keySet());
    return all;
  }

  public List<DeadLetter> deadLetters() {
    return deadLetters;
  }

  /** How many changes of each source table were repeats, or older than what the ledger had. */
  public Map<TableId, Integer> superseded() {
    return superseded;
  }
}
