package dev.beamcdc.change.rule;

import dev.beamcdc.change.ColumnChanges;
import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.ParsedRule;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.ProjectionItem;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What an ALTER of a source table means for the output of its rules. It is worked out from the
 * projections' text, since the statement comes without a schema.
 */
final class ProjectedChanges {
  private final List<ProjectionItem> items;

  ProjectedChanges(List<ParsedRule> rules) {
    items = rules.stream().flatMap(rule -> rule.syntax().projection().stream()).toList();
  }

  /** Only columns that {@code *} passes are renamed: the rule itself names the others. */
  static ColumnChanges of(ColumnChanges source, List<ParsedRule> rules) {
    ProjectedChanges output = new ProjectedChanges(rules);
    Map<String, String> renamed = new HashMap<>();
    Set<String> dropped = new HashSet<>();
    source
        .renamed()
        .forEach(
            (from, to) -> {
              if (output.starPasses(from) && output.starPasses(to)) {
                renamed.put(from, to);
              } else if (output.starPasses(from)) {
                dropped.add(from);
              }
            });
    for (String name : source.dropped()) {
      if (output.starPasses(name)) {
        dropped.add(name);
      }
      output
          .named()
          .map(ProjectedChanges::name)
          .filter(alias -> output.named(alias).allMatch(column -> isCopy(column, name)))
          .forEach(dropped::add);
    }
    return new ColumnChanges(renamed, dropped);
  }

  /**
   * Whether a projection has {@code *}, and leaves out or replaces this column or a field of it.
   */
  boolean keepsFromStar(String name) {
    return hasStar()
        && (!named(name).allMatch(column -> isCopy(column, name))
            || excepts(name)
            || editsFieldOf(name));
  }

  /** Whether whatever has this name goes into the output, by {@code *} or in a list of columns. */
  boolean takesAsItComes(String name) {
    if (hasStar()) {
      return starPasses(name) && !editsFieldOf(name);
    }
    return named()
        .anyMatch(
            column ->
                KeyExpressions.text(column.expression()).contains(KeyDerivation.column(name)));
  }

  boolean hasStar() {
    return stars().findAny().isPresent();
  }

  private Stream<ProjectionItem.AllColumns> stars() {
    return items.stream()
        .filter(ProjectionItem.AllColumns.class::isInstance)
        .map(ProjectionItem.AllColumns.class::cast);
  }

  private boolean excepts(String name) {
    return stars()
        .flatMap(all -> all.except().stream())
        .anyMatch(it -> it.name().equalsIgnoreCase(name));
  }

  private boolean editsFieldOf(String name) {
    return stars()
            .flatMap(all -> all.exceptFields().stream())
            .anyMatch(path -> path.names().get(0).name().equalsIgnoreCase(name))
        || items.stream()
            .anyMatch(
                item ->
                    item instanceof ProjectionItem.OneColumn column
                        && column.field() != null
                        && name(column).equalsIgnoreCase(name));
  }

  private boolean starPasses(String name) {
    return named(name).findAny().isEmpty()
        && items.stream()
            .anyMatch(
                item ->
                    item instanceof ProjectionItem.AllColumns all
                        && all.except().stream()
                            .noneMatch(except -> except.name().equalsIgnoreCase(name)));
  }

  private Stream<ProjectionItem.OneColumn> named() {
    return items.stream()
        .filter(ProjectionItem.OneColumn.class::isInstance)
        .map(ProjectionItem.OneColumn.class::cast)
        .filter(column -> column.field() == null);
  }

  private Stream<ProjectionItem.OneColumn> named(String name) {
    return named().filter(column -> name(column).equalsIgnoreCase(name));
  }

  private static String name(ProjectionItem.OneColumn column) {
    return (column.alias() != null ? column.alias() : (Expression.Identifier) column.expression())
        .name();
  }

  private static boolean isCopy(ProjectionItem.OneColumn column, String source) {
    return column.expression() instanceof Expression.Identifier read
        && read.name().equalsIgnoreCase(source);
  }
}
