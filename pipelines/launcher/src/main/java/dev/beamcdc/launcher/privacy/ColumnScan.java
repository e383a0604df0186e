package dev.beamcdc.launcher.privacy;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.launcher.privacy.Evidence.Sighting;
import dev.beamcdc.launcher.privacy.Step.Into;
import dev.beamcdc.tooling.Probe;
import dev.beamcdc.tooling.Probe.Destination;
import dev.beamcdc.tooling.TableOutline.Exposure;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the personal places of one source column, and judges what the rules show of each. */
final class ColumnScan {
  /** How many values of one cell are followed. Each is compared with all of the output. */
  private static final int MOST_FOLLOWED = 200;

  /** Once a column's cells have had this many characters, no further one is searched. */
  private static final int MOST_CHARACTERS = 1 << 20;

  private final String table;
  private final Map<List<Step>, Evidence> byPath = new LinkedHashMap<>();
  private long characters;

  ColumnScan(String table) {
    this.table = table;
  }

  /**
   * Looks at one cell.
   *
   * @param probes those of the row's version of the table
   * @param results computes a probe for the row's batch
   */
  void add(
      Field column,
      @Nullable Object value,
      List<Probe> probes,
      Function<Probe, Vector> results,
      int row) {
    if (characters >= MOST_CHARACTERS) {
      return;
    }
    List<Leaf> leaves = Leaf.allIn(table, column, value);
    List<Sighting> followed = new ArrayList<>();
    for (Leaf leaf : leaves) {
      characters += leaf.text().length() + leaf.path().size();
      List<Sighting> found = evidence(leaf.path()).add(leaf);
      followed.addAll(found.subList(0, Math.min(found.size(), MOST_FOLLOWED - followed.size())));
    }
    if (followed.isEmpty()) {
      return;
    }
    noteRepeats(leaves, followed);
    for (Probe probe : probes) {
      if (probe.exposure(column.name()) == Exposure.COMPUTED) {
        follow(followed, probe.destination(), results.apply(probe), row);
      }
    }
  }

  /** A name in one member of a document is still readable if a greeting in another repeats it. */
  private void noteRepeats(List<Leaf> leaves, List<Sighting> sightings) {
    for (Leaf leaf : leaves) {
      if (leaf.named().isEmpty()) {
        var text = new SearchedText(leaf.text());
        sightings.stream()
            .filter(it -> it.isNamed() && text.shows(it.value))
            .forEach(it -> evidence(leaf.path()).addRepeat(leaf, it));
      }
    }
  }

  private static void follow(List<Sighting> sightings, Destination to, Vector results, int row) {
    if (results.hasValue(row) || results.isNull(row)) {
      var output =
          new SearchedText(
              Leaf.allIn("", Field.of("", results.type()), results.get(row)).stream()
                  .map(Leaf::text)
                  .collect(joining(" ")));
      for (Sighting sighting : sightings) {
        sighting.tried.add(to);
        if (output.shows(sighting.value)) {
          sighting.shown.add(to);
        }
      }
    }
  }

  private Evidence evidence(List<Step> path) {
    return byPath.computeIfAbsent(path, unused -> new Evidence());
  }

  /** Whether a sampled value was plain text at this path, which a JSON editor would refuse. */
  boolean hadPlainValueAt(List<Step> path) {
    return byPath.containsKey(path);
  }

  /** Each personal place, and what the rules show of it. */
  List<Finding> findings(Field column, List<Probe> probes) {
    Map<List<Step>, Evidence> all = new LinkedHashMap<>(byPath);
    for (Leaf leaf : Leaf.declaredIn(table, column)) {
      // Where there are values, they tell more: a column called address may hold JSON.
      if (byPath.keySet().stream().noneMatch(path -> startsWith(path, leaf.path()))) {
        all.computeIfAbsent(leaf.path(), unused -> new Evidence()).add(leaf);
      }
    }
    List<Finding> findings = new ArrayList<>();
    all.forEach(
        (path, evidence) ->
            evidence
                .place(column.name(), path)
                .ifPresent(
                    place -> findings.add(new Finding(place, judge(place, evidence, probes)))));
    return findings;
  }

  private static boolean startsWith(List<Step> path, List<Step> start) {
    return path.size() >= start.size() && path.subList(0, start.size()).equals(start);
  }

  private static Verdict judge(Place place, Evidence evidence, List<Probe> probes) {
    Verdict worst = Verdict.HIDDEN;
    for (Probe probe : probes) {
      Exposure exposure = probe.exposure(place.column());
      if (exposure.compareTo(Exposure.COMPUTED) < 0) {
        continue;
      }
      Optional<Boolean> reaches =
          exposure == Exposure.COMPUTED ? evidence.reaches(probe.destination()) : Optional.of(true);
      // Any mask of a ROW is computed from the whole of it, so only values can speak against one.
      boolean inRow = place.path().stream().anyMatch(step -> step.into() == Into.FIELD);
      if (reaches.orElse(!inRow)) {
        worst = worst.or(Verdict.of(probe.destination(), reaches.isPresent()));
      }
    }
    return worst;
  }
}
