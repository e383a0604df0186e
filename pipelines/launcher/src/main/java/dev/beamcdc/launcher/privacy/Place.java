package dev.beamcdc.launcher.privacy;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.types.Kind;
import java.util.List;
import java.util.Set;

/**
 * A column, or a part of its values, that looks personal.
 *
 * @param kinds the types of the values there
 * @param byValues whether sampled values show it; else a name does
 * @param inText whether it is only a part of a longer text
 */
record Place(
    String column,
    List<Step> path,
    Set<Category> categories,
    Set<Kind> kinds,
    boolean byValues,
    boolean inText) {

  /** As in {@code details $.contacts[*].email}. */
  String name() {
    return column + path.stream().map(Step::toString).collect(joining());
  }

  String description() {
    return categories.stream().sorted().map(it -> it.label).collect(joining(", "))
        + (inText ? ", within text" : byValues ? "" : ", by its name");
  }
}
