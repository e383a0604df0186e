package dev.beamcdc.change.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of a key in a table that has one.
 *
 * <p>If a rule replaced the source's key, several source rows can write this key. Each such writer
 * has a history of its own, and the newest row that is not deleted wins. A change by {@link
 * KeyChange#ANY_WRITER} is part of every writer's history. So a row stays the same row when an edit
 * of the rule starts or stops telling writers apart.
 */
final class SingleRow<T> extends KeyState<T> {
  private static final long ANY = KeyChange.ANY_WRITER;

  private final Map<Long, RowHistory<T>> writers = new LinkedHashMap<>(2);

  /** Null since the last change. A sink asks for them several times after each. */
  private @Nullable List<MergedRow<T>> rows;

  SingleRow(TableId source) {
    super(source);
  }

  @Override
  public boolean add(long writer, RowVersion<T> version) {
    rows = null;
    boolean repeat = false;
    for (long other : sharersOf(writer)) {
      // The same event, delivered again under an edited rule.
      RowHistory<T> history = requireNonNull(writers.get(other));
      repeat |= history.newestFirst().stream().anyMatch(version::repeats);
      history.removeIf(known -> known.order().compareTo(version.order()) == 0);
      if (history.isEmpty()) {
        writers.remove(other);
      }
    }
    repeat |= !writers.computeIfAbsent(writer, unused -> new RowHistory<>()).add(version);
    return !repeat && matters(version, historyOf(writer));
  }

  private static <T> boolean matters(RowVersion<T> version, List<RowVersion<T>> history) {
    if (history.get(0).equals(version)) {
      return true;
    }
    MergedRow<T> row = MergedRow.of(history);
    // A delete between a row's versions keeps it from taking absent values from older ones.
    return row != null
        && (version.removes()
            ? !row.absent().isEmpty() && history.contains(version)
            : row.versions().contains(version));
  }

  /** The other writers whose versions are part of this one's history. */
  private List<Long> sharersOf(long writer) {
    if (writer != ANY) {
      return writers.containsKey(ANY) ? List.of(ANY) : List.of();
    }
    return writers.isEmpty() || (writers.size() == 1 && writers.containsKey(ANY))
        ? List.of()
        : writers.keySet().stream().filter(other -> other != ANY).toList();
  }

  /** A writer's own versions and those that it shares, newest first. */
  private List<RowVersion<T>> historyOf(long writer) {
    RowHistory<T> own = writers.get(writer);
    List<Long> sharers = sharersOf(writer);
    if (own != null && sharers.isEmpty()) {
      return own.newestFirst();
    }
    RowHistory<T> shared = new RowHistory<>();
    Stream.concat(sharers.stream().map(writers::get), Stream.ofNullable(own))
        .forEach(history -> Lists.reverse(history.newestFirst()).forEach(shared::add));
    return shared.newestFirst();
  }

  /** Null if the writer's row is deleted, or a change that it shares has replaced it. */
  private @Nullable MergedRow<T> rowOf(long writer) {
    MergedRow<T> row = MergedRow.of(historyOf(writer));
    return row == null
            || writers.size() == 1
            || requireNonNull(writers.get(writer)).newestFirst().contains(row.newest())
        ? row
        : null;
  }

  @Override
  public List<MergedRow<T>> rows() {
    if (rows == null) {
      rows = writers.isEmpty() ? List.of() : findRows();
    }
    return rows;
  }

  private List<MergedRow<T>> findRows() {
    MergedRow<T> positioned = null;
    MergedRow<T> unpositioned = null;
    for (long writer : writers.keySet()) {
      MergedRow<T> row = rowOf(writer);
      if (row != null && row.newest().order().position().isKnown()) {
        positioned = newer(positioned, row);
      } else {
        unpositioned = newer(unpositioned, row);
      }
    }
    MergedRow<T> newest = newer(positioned, unpositioned);
    return newest == null ? List.of() : List.of(newest);
  }

  private static <T> @Nullable MergedRow<T> newer(
      @Nullable MergedRow<T> one, @Nullable MergedRow<T> other) {
    return other == null || (one != null && one.newest().isAfter(other.newest())) ? one : other;
  }

  /** A row that has lived since before the horizon cannot have had a delete that was forgotten. */
  @Override
  boolean canPlace(ChangeOrder order, long writer, SourceState state) {
    List<RowVersion<T>> history = historyOf(writer);
    return order.removes()
        || history.stream()
            .anyMatch(
                known ->
                    (!known.removes() && state.isBeforeHorizon(known.order()))
                        || (known.absent().isEmpty() && known.order().isAfter(order)));
  }

  /**
   * A delete that stands for one of the truncates stays, as a sink's record of having applied it.
   */
  @Override
  public boolean clear(OrderBound truncates) {
    rows = null;
    boolean changed = false;
    for (RowHistory<T> history : writers.values()) {
      changed |=
          history.removeIf(it -> truncates.covers(it.order()) && !truncates.contains(it.order()));
    }
    writers.values().removeIf(RowHistory::isEmpty);
    return changed;
  }

  @Override
  public boolean sweep(Loads loads) {
    if (loads.lastEnded() == 0) {
      return false;
    }
    rows = null;
    boolean changed = false;
    for (RowHistory<T> history : writers.values()) {
      if (!loads.keeps(history.newestFirst().get(0).order())) {
        changed |= history.removeIf(it -> loads.replaces(it.order()));
      }
    }
    writers.values().removeIf(RowHistory::isEmpty);
    return changed;
  }

  @Override
  public boolean remembersDelete() {
    // The usual key has one writer, which has left only if it has no row.
    return writers.size() == 1 ? rows().isEmpty() : !departedWriters().isEmpty();
  }

  @Override
  public List<ChangeOrder> forgetDeletes() {
    rows = null;
    List<ChangeOrder> deletes = new ArrayList<>();
    for (long writer : departedWriters()) {
      requireNonNull(writers.remove(writer)).newestFirst().stream()
          .map(RowVersion::order)
          .filter(ChangeOrder::removes)
          .forEach(deletes::add);
    }
    return deletes;
  }

  /** Those without a row, whose history no existing row shares. */
  private List<Long> departedWriters() {
    Set<Long> living =
        writers.keySet().stream().filter(writer -> rowOf(writer) != null).collect(toSet());
    return writers.keySet().stream()
        .filter(
            writer ->
                !living.contains(writer) && sharersOf(writer).stream().noneMatch(living::contains))
        .toList();
  }

  @Override
  public Map<Long, List<RowVersion<T>>> versions() {
    return Maps.transformValues(writers, RowHistory::newestFirst);
  }

  @Override
  public boolean isEmpty() {
    return writers.isEmpty();
  }
}
