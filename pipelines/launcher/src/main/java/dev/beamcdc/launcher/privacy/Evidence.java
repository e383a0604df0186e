package dev.beamcdc.launcher.privacy;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.beamcdc.launcher.privacy.ValueFormat.Match;
import dev.beamcdc.tooling.Probe.Destination;
import dev.beamcdc.types.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the sampled rows tell of one path in one column. */
final class Evidence {
  /** One value that may be personal, and where the rules were found to take it. */
  static final class Sighting {
    final Category category;
    final SearchedText value;
    final Set<Destination> tried = EnumSet.noneOf(Destination.class);
    final Set<Destination> shown = EnumSet.noneOf(Destination.class);

    /** Null if a name says what it is. */
    private final @Nullable ValueFormat format;

    private final boolean inText;

    private Sighting(Category category, String text, @Nullable ValueFormat format, boolean inText) {
      this.category = category;
      this.value = SearchedText.of(category, text);
      this.format = format;
      this.inText = inText;
    }

    boolean isNamed() {
      return format == null;
    }
  }

  private final List<Sighting> sightings = new ArrayList<>();
  private final SetMultimap<ValueFormat, String> valid = HashMultimap.create();
  private final SetMultimap<ValueFormat, String> invalid = HashMultimap.create();
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);

  /** Other places' values that this one repeats. */
  private final List<Sighting> repeats = new ArrayList<>();

  /** Returns what is to be looked for in the rules' output. */
  List<Sighting> add(Leaf leaf) {
    List<Sighting> found = new ArrayList<>();
    leaf.named().ifPresent(it -> found.add(new Sighting(it, leaf.text(), null, false)));
    for (Match match : ValueFormat.findIn(leaf.text())) {
      ValueFormat format = match.format();
      (match.valid() ? valid : invalid).put(format, match.text());
      if (match.valid()) {
        boolean inText = match.text().length() < leaf.text().strip().length();
        found.add(new Sighting(format.category, match.text(), format, inText));
      }
    }
    if (!found.isEmpty()) {
      kinds.add(leaf.kind());
    }
    sightings.addAll(found);
    return found.stream().filter(it -> !it.value.isBlank()).toList();
  }

  /** Notes that a leaf repeats what a name elsewhere in its document marks as personal. */
  void addRepeat(Leaf leaf, Sighting original) {
    kinds.add(leaf.kind());
    repeats.add(original);
  }

  Optional<Place> place(String column, List<Step> path) {
    List<Sighting> own = own();
    Set<Category> categories = EnumSet.noneOf(Category.class);
    believed().forEach(it -> categories.add(it.category));
    boolean byValues = !own.stream().allMatch(Sighting::isNamed);
    boolean inText =
        own.stream().noneMatch(Sighting::isNamed)
            && (own.isEmpty() || own.stream().anyMatch(it -> it.inText));
    return categories.isEmpty()
        ? Optional.empty()
        : Optional.of(new Place(column, path, categories, kinds, byValues, inText));
  }

  /** Whether the values get there. Empty if none could be tried. */
  Optional<Boolean> reaches(Destination destination) {
    List<Sighting> tried =
        believed().stream().filter(it -> it.tried.contains(destination)).toList();
    List<Sighting> shown = tried.stream().filter(it -> it.shown.contains(destination)).toList();
    return tried.isEmpty()
        ? Optional.empty()
        : Optional.of(
            shown.size() * 4 > tried.size()
                || shown.stream().anyMatch(it -> it.value.isDistinctive()));
  }

  private List<Sighting> believed() {
    List<Sighting> own = own();
    return own.isEmpty() ? repeats : own;
  }

  private List<Sighting> own() {
    return sightings.stream()
        .filter(
            it ->
                it.format == null
                    || it.format.isShownBy(
                        valid.get(it.format).size(), invalid.get(it.format).size()))
        .toList();
  }
}
