package dev.beamcdc.change;

import dev.beamcdc.annotation.Internal;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The source columns that may reach a sink without a mask, as {@code pipeline.reviewed-columns}
 * lists them. Rules that have such a list withhold every other column.
 *
 * <pre>{@code
 * rules.withReviewedColumns(ReviewedColumns.parse("columns.txt", Files.readString(path)))
 * }</pre>
 */
public final class ReviewedColumns implements Serializable {
  private static final long serialVersionUID = 1;

  /** Column names by table name, all in lower case. */
  private record Index(
      Map<List<String>, Set<String>> plain, Map<List<String>, Set<String>> withWildcards) {}

  private final String origin;
  private final String text;

  // Races are harmless, since nothing changes an index.
  private transient volatile @Nullable Index index;

  private ReviewedColumns(String origin, String text) {
    this.origin = origin;
    this.text = text;
  }

  /**
   * Reads the text of a file with one {@code schema.table.column} on each line.
   *
   * @param origin the name by which mistakes refer to the file
   * @throws dev.beamcdc.syntax.MistakeException with the lines that name no column
   */
  public static ReviewedColumns parse(String origin, String text) {
    var columns = new ReviewedColumns(origin, text);
    var unused = columns.index();
    return columns;
  }

  @Internal
  public List<ReviewedLine> lines() {
    return ReviewedLine.parseAll(origin, text);
  }

  /** Tells which of a table's columns are listed. */
  @Internal
  public Predicate<String> of(TableId table) {
    List<Set<String>> listed = columnsOf(table);
    return column -> listed.stream().anyMatch(names -> names.contains(ReviewedLine.fold(column)));
  }

  /** Whether any column of the table is listed. */
  @Internal
  public boolean knows(TableId table) {
    return !columnsOf(table).isEmpty();
  }

  private List<Set<String>> columnsOf(TableId table) {
    List<String> parts = table.parts().stream().map(ReviewedLine::fold).toList();
    List<Set<String>> listed = new ArrayList<>();
    for (int skipped = 0; skipped < parts.size(); skipped++) {
      Set<String> names = index().plain().get(parts.subList(skipped, parts.size()));
      if (names != null) {
        listed.add(names);
      }
    }
    index()
        .withWildcards()
        .forEach(
            (pattern, names) -> {
              if (ReviewedLine.matches(pattern, table)) {
                listed.add(names);
              }
            });
    return listed;
  }

  private Index index() {
    Index known = index;
    if (known == null) {
      known = new Index(new HashMap<>(), new LinkedHashMap<>());
      for (ReviewedLine line : lines()) {
        if (line.namesColumn()) {
          (line.hasWildcard() ? known.withWildcards() : known.plain())
              .computeIfAbsent(
                  line.table().stream().map(ReviewedLine::fold).toList(), table -> new HashSet<>())
              .add(ReviewedLine.fold(line.column()));
        }
      }
      index = known;
    }
    return known;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ReviewedColumns that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return origin;
  }
}
