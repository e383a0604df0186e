package dev.beamcdc.change.rule;

import dev.beamcdc.change.ColumnChanges;
import dev.beamcdc.change.ColumnPattern;
import dev.beamcdc.change.Mask;
import dev.beamcdc.change.ParsedMask;
import dev.beamcdc.change.ReviewedColumns;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.syntax.Mistake;
import dev.beamcdc.syntax.Mistakes;
import dev.beamcdc.syntax.NearestName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The masks and the reviewed columns, which decide by a column's name what rules see of it. */
public final class ColumnPolicy {
  /** One of a mask's patterns. */
  public record MaskPattern(ParsedMask mask, ColumnPattern pattern) {}

  private final List<MaskPattern> patterns = new ArrayList<>();
  private final @Nullable ReviewedColumns reviewed;

  ColumnPolicy(Rules rules, Mistakes mistakes) {
    for (Mask mask : rules.masks()) {
      mistakes
          .attempt(() -> ParsedMask.checked(mask, rules.environment()))
          .ifPresent(
              parsed -> parsed.patterns().forEach(it -> patterns.add(new MaskPattern(parsed, it))));
    }
    reviewed = rules.reviewedColumns();
  }

  boolean isEmpty() {
    return patterns.isEmpty() && reviewed == null;
  }

  /** In the order in which they are tried. */
  public List<MaskPattern> patterns() {
    return List.copyOf(patterns);
  }

  public TablePolicy of(TableId table, Collection<String> columns) {
    if (isEmpty()) {
      return TablePolicy.NONE;
    }
    List<MaskPattern> own = patternsOf(table);
    Predicate<String> isListed = reviewed == null ? name -> true : reviewed.of(table);
    Map<String, ParsedMask> masks = new LinkedHashMap<>();
    List<String> withheld = new ArrayList<>();
    for (String name : columns) {
      own.stream()
          .filter(it -> it.pattern().matchesName(name))
          .findFirst()
          .ifPresent(first -> masks.put(name, first.mask()));
      if (!masks.containsKey(name) && !isListed.test(name)) {
        withheld.add(name);
      }
    }
    return new TablePolicy(masks, withheld);
  }

  private List<MaskPattern> patternsOf(TableId table) {
    return patterns.stream().filter(it -> it.pattern().table().matches(table)).toList();
  }

  /**
   * A column that gets a withheld name is gone for the sink, which never had one that was withheld.
   */
  ColumnChanges visible(TableId table, ColumnChanges changes) {
    if (reviewed == null) {
      return changes;
    }
    List<String> names = new ArrayList<>(changes.renamed().keySet());
    names.addAll(changes.renamed().values());
    List<String> withheld = of(table, names).withheld();
    Map<String, String> renamed = new LinkedHashMap<>();
    Set<String> dropped = new HashSet<>(changes.dropped());
    changes
        .renamed()
        .forEach(
            (from, to) -> {
              if (withheld.contains(from)) {
                return;
              }
              if (withheld.contains(to)) {
                dropped.add(from);
              } else {
                renamed.put(from, to);
              }
            });
    return new ColumnChanges(renamed, dropped);
  }

  /** Whether every column that the table might have is withheld. */
  boolean withholdsAllOf(TableId table) {
    return reviewed != null && !reviewed.knows(table) && patternsOf(table).isEmpty();
  }

  /** The places among {@link #patterns} of those that match a column, even after another has. */
  public IntStream matching(TableId table, TableSchema schema) {
    return IntStream.range(0, patterns.size())
        .filter(i -> matches(patterns.get(i).pattern(), table, schema));
  }

  private static boolean matches(ColumnPattern pattern, TableId table, TableSchema schema) {
    return pattern.table().matches(table)
        && schema.columns().stream().anyMatch(column -> pattern.matchesName(column.name()));
  }

  /** A mistake for each pattern that matches no column of a catalog. */
  public List<Mistake> unmatchedIn(Map<TableId, TableSchema> tables) {
    return patterns.stream()
        .filter(
            it ->
                tables.entrySet().stream()
                    .noneMatch(table -> matches(it.pattern(), table.getKey(), table.getValue())))
        .map(it -> unmatched(it, tables))
        .toList();
  }

  private static Mistake unmatched(MaskPattern unused, Map<TableId, TableSchema> tables) {
    ColumnPattern pattern = unused.pattern();
    List<String> names =
        tables.entrySet().stream()
            .filter(table -> pattern.table().matches(table.getKey()))
            .flatMap(table -> table.getValue().columnNames().stream())
            .distinct()
            .toList();
    String message =
        names.isEmpty()
            ? "'%s' matches none of the captured tables".formatted(pattern.text())
            : "'%s' matches no column%s. If the column was renamed, mask its new name"
                .formatted(pattern.text(), NearestName.hint(pattern.column().pattern(), names));
    return unused.mask().mask().columns().mistake(pattern.offset(), message);
  }
}
