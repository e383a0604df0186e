package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.TableId;
import dev.beamcdc.change.rule.ColumnGuard;
import dev.beamcdc.io.debezium.database.Problem;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds hidden values that may have got another name. Masks go by names, so such values would flow
 * in the clear.
 *
 * @param guards one for each set of rules
 */
record MovedColumns(List<ColumnGuard> guards) {
  static MovedColumns of(Downstream downstream, TableId table) {
    return new MovedColumns(
        downstream.rules().stream().map(rules -> new ColumnGuard(rules, table)).toList());
  }

  boolean hidesAny(Collection<String> columns) {
    return guards.stream().anyMatch(guard -> columns.stream().anyMatch(guard::hides));
  }

  /**
   * A hidden column that was dropped counts too, since many migrations copy a column and drop it.
   *
   * @param before the columns with which changes were last passed on
   * @param moved the names that were renamed from or to since then, or dropped
   */
  Optional<Problem> exposure(List<String> before, List<String> moved, List<String> now) {
    Set<String> kept = keptAmong(before, moved, now);
    for (ColumnGuard guard : guards) {
      List<String> gone =
          before.stream().filter(it -> !kept.contains(it) && guard.hides(it)).toList();
      List<String> suspects =
          gone.isEmpty()
              ? List.of()
              : now.stream().filter(it -> !kept.contains(it) && guard.exposes(it)).toList();
      if (!suspects.isEmpty()) {
        return problem(
            "the hidden column %s was renamed or replaced".formatted(gone.get(0)), suspects);
      }
    }
    return Optional.empty();
  }

  private static Set<String> keptAmong(List<String> before, List<String> moved, List<String> now) {
    Set<String> kept = new HashSet<>(before);
    kept.retainAll(Set.copyOf(now));
    // MySQL's statements need not spell a name as its table does.
    kept.removeIf(name -> moved.stream().anyMatch(name::equalsIgnoreCase));
    return kept;
  }

  /** For a new table, which may be another one under a new name, or a backup of it. */
  Optional<Problem> exposureAsCopy(
      List<String> now, Map<TableId, List<String>> others, Downstream downstream) {
    Set<String> names = Set.copyOf(now);
    for (var other : others.entrySet()) {
      if (names.containsAll(other.getValue())) {
        List<ColumnGuard> theirs = of(downstream, other.getKey()).guards;
        for (int i = 0; i < guards.size(); i++) {
          List<String> suspects =
              other.getValue().stream()
                  .filter(theirs.get(i)::masks)
                  .filter(guards.get(i)::exposes)
                  .toList();
          if (!suspects.isEmpty() && !guards.get(i).listsColumnsApartFrom(theirs.get(i))) {
            return problem(
                "it has all the columns of the masked table " + other.getKey(), suspects);
          }
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Problem> problem(String event, List<String> suspects) {
    String names = String.join(", ", suspects);
    return Optional.of(
        new Problem(
            "%s, so hidden values could reach the sink in %s".formatted(event, names),
            "add a mask for %s ('with: value' lets a column pass as it is), and start the job again"
                .formatted(names)));
  }

  /**
   * PostgreSQL's log shows no rename, but it keeps columns in their order and adds new ones at the
   * end. So a hidden name with other columns in front of it may be on another column by now.
   *
   * @param moved the names of which the catalog has told already
   * @param strict whether a new name in front counts even if the hidden one has kept its place
   */
  boolean mayBeDisplaced(
      List<String> before, List<String> moved, List<String> now, boolean strict) {
    for (int was = 0; was < before.size(); was++) {
      int is = now.indexOf(before.get(was));
      if (is >= 0
          && !moved.contains(before.get(was))
          && (strict || is != was)
          && hidesAny(List.of(before.get(was)))) {
        List<String> inFront = before.subList(0, was);
        if (!inFront.containsAll(now.subList(0, is))
            || now.subList(is, now.size()).stream().anyMatch(inFront::contains)) {
          return true;
        }
      }
    }
    return false;
  }
}
