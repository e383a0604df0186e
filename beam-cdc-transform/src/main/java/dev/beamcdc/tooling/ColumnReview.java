package dev.beamcdc.tooling;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.beamcdc.change.ReviewedColumns;
import dev.beamcdc.change.ReviewedLine;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.rule.CompiledRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A file of reviewed columns, brought up to date with the source's tables. It stays sorted, with a
 * line for each column, so a migration shows in a code review as the columns that it exposes.
 *
 * @param added the new lines
 * @param removed the lines of columns that are gone or masked
 */
public record ColumnReview(String text, List<String> added, List<String> removed) {
  private static final List<String> NEW_HEADING =
      List.of("# The columns that may reach the sink without a mask. All others are withheld.", "");

  /** A column's line, with the comments above it. */
  private record Entry(List<String> comments, ReviewedLine line) {}

  /**
   * Lists each column that has no mask.
   *
   * @param isCatalog whether these are all the columns that there are, so that others are gone
   */
  public static ColumnReview of(
      Rules rules, ReviewedColumns old, Map<TableId, Set<String>> tables, boolean isCatalog) {
    List<ReviewedLine> lines = old.lines();
    int body = headingLength(lines);
    List<String> heading =
        lines.isEmpty() ? NEW_HEADING : lines.stream().limit(body).map(ReviewedLine::text).toList();
    Map<String, Entry> entries = new TreeMap<>();
    List<String> comments = new ArrayList<>();
    for (ReviewedLine line : lines.subList(body, lines.size())) {
      if (line.namesColumn()) {
        entries.merge(key(line), new Entry(List.copyOf(comments), line), ColumnReview::both);
        comments.clear();
      } else if (!line.text().isEmpty()) {
        comments.add(line.text());
      }
    }

    List<List<String>> shards =
        lines.stream()
            .filter(ReviewedLine::hasWildcard)
            .map(ReviewedLine::table)
            .distinct()
            .toList();
    Map<String, ReviewedLine> added = new TreeMap<>();
    Set<String> needed = new HashSet<>();
    CompiledRules compiled = CompiledRules.of(rules);
    tables.forEach(
        (table, columns) -> {
          List<List<String>> names = namesOf(table, shards);
          Predicate<String> isListed = old.of(table);
          for (String column : unmasked(compiled, table, columns)) {
            names.forEach(name -> needed.add(key(ReviewedLine.of(name, column))));
            if (!isListed.test(column)) {
              ReviewedLine line = ReviewedLine.of(names.get(0), column);
              added.put(key(line), line);
            }
          }
        });

    List<String> removed = new ArrayList<>();
    for (String key : List.copyOf(entries.keySet())) {
      if (isCatalog && !needed.contains(key)) {
        removed.add(requireNonNull(entries.remove(key)).line().text());
      }
    }
    added.forEach((key, line) -> entries.put(key, new Entry(List.of(), line)));
    Stream<String> listed =
        entries.values().stream()
            .flatMap(it -> Stream.concat(it.comments().stream(), Stream.of(it.line().text())));
    return new ColumnReview(
        Stream.of(heading.stream(), listed, comments.stream())
            .flatMap(part -> part)
            .map(line -> line + "\n")
            .collect(joining()),
        added.values().stream().map(ReviewedLine::text).toList(),
        removed);
  }

  /** Comments that a blank line sets off from the first column are about the whole file. */
  private static int headingLength(List<ReviewedLine> lines) {
    int length = 0;
    for (int i = 0; i < lines.size() && !lines.get(i).namesColumn(); i++) {
      length = lines.get(i).text().isEmpty() ? i + 1 : length;
    }
    return length;
  }

  /** A column that is listed twice keeps the comments of both lines. */
  private static Entry both(Entry first, Entry second) {
    List<String> comments = new ArrayList<>(first.comments());
    comments.addAll(second.comments());
    if (!second.line().text().equals(first.line().text()) && second.line().text().contains("#")) {
      comments.add("# " + second.line().text());
    }
    return new Entry(comments, first.line());
  }

  /** Sorts by table, and then by column. */
  private static String key(ReviewedLine line) {
    return ReviewedLine.fold(String.join("\1", line.table()) + "\1\1" + line.column());
  }

  /**
   * The names under which a table may be listed, the one for a new line first. That leaves out
   * PostgreSQL's database, whose name differs between a test and production.
   */
  private static List<List<String>> namesOf(TableId table, List<List<String>> shards) {
    List<List<String>> names = new ArrayList<>();
    shards.stream().filter(it -> ReviewedLine.matches(it, table)).forEach(names::add);
    List<String> parts = table.parts();
    names.add(parts.subList(Math.max(0, parts.size() - 2), parts.size()));
    names.add(parts);
    names.add(List.of(table.tableName()));
    return names;
  }

  private static List<String> unmasked(
      CompiledRules rules, TableId table, Collection<String> columns) {
    if (rules.drops(table)) {
      return List.of();
    }
    Set<String> masked = rules.policy().of(table, columns).masks().keySet();
    return columns.stream().filter(column -> !masked.contains(column)).toList();
  }
}
