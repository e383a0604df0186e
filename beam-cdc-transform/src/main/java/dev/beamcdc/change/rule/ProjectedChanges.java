package dev.beamcdc.change.rule;

import dev.beamcdc.change.ColumnChanges;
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

  private ProjectedChanges(List<ParsedRule> rules) {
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
