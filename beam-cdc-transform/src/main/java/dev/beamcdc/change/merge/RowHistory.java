package dev.beamcdc.change.merge;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The versions of one source row that still matter: the newest, and older ones that hold a column
 * which has been absent since. Neither the order of arrival nor a repeat changes the result.
 */
final class RowHistory<T> {
  // Changes with and without a position have no single order. So each kind is kept in its own
  // order, newest first, and the two meet only when the history is read.
  private final List<RowVersion<T>> positioned = new ArrayList<>(1);
  private final List<RowVersion<T>> unpositioned = new ArrayList<>(0);

  /** Returns false if the version repeats one that is here. */
  boolean add(RowVersion<T> version) {
    List<RowVersion<T>> versions = version.order().position().isKnown() ? positioned : unpositioned;
    if (versions.isEmpty()) {
      return versions.add(version);
    }
    for (RowVersion<T> known : versions) {
      if (known.repeats(version) && known.isAfter(version)) {
        return false;
      }
    }
    boolean repeat = versions.removeIf(version::repeats);
    int place = 0;
    // Between equals the later arrival wins, so that a rerun with an edited rule takes effect.
    while (place < versions.size() && versions.get(place).isAfter(version)) {
      place++;
    }
    versions.add(place, version);
    if (versions.size() > 1) {
      prune(versions);
    }
    return !repeat;
  }

  private static <T> void prune(List<RowVersion<T>> versions) {
    Set<String> absent = versions.get(0).absent();
    Set<String> missing = absent.isEmpty() ? absent : new HashSet<>(absent);
    int kept = 1;
    for (int i = 1; i < versions.size() && !missing.isEmpty(); i++) {
      if (missing.retainAll(versions.get(i).absent())) {
        versions.set(kept++, versions.get(i));
      }
    }
    versions.subList(kept, versions.size()).clear();
  }

  boolean removeIf(Predicate<RowVersion<T>> unwanted) {
    boolean some = positioned.removeIf(unwanted);
    return unpositioned.removeIf(unwanted) || some;
  }

  boolean isEmpty() {
    return positioned.isEmpty() && unpositioned.isEmpty();
  }

  List<RowVersion<T>> newestFirst() {
    if (positioned.size() == 1 && unpositioned.isEmpty()) {
      return List.of(positioned.get(0));
    }
    List<RowVersion<T>> merged = new ArrayList<>(positioned);
    int at = 0;
    for (RowVersion<T> version : unpositioned) {
      while (at < merged.size() && merged.get(at).isAfter(version)) {
        at++;
      }
      merged.add(at++, version);
    }
    return merged;
  }
}
