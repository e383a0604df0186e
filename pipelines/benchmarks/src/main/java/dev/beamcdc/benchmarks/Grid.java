package dev.beamcdc.benchmarks;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Stream.concat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A Markdown table whose columns line up, so that it also reads well on a terminal. */
public final class Grid {
  private final List<List<String>> rows = new ArrayList<>();

  public Grid(String... headings) {
    add(headings);
  }

  Grid(Stream<String> headings) {
    add(headings);
  }

  public void add(String... cells) {
    rows.add(List.of(cells));
  }

  void add(Stream<String> cells) {
    rows.add(cells.toList());
  }

  boolean isEmpty() {
    return rows.size() == 1;
  }

  public static String number(double value) {
    return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
  }

  public static String count(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  public static String times(double ratio) {
    return (ratio < 10 ? String.format(Locale.ROOT, "%.2f", ratio) : number(ratio)) + "×";
  }

  @Override
  public String toString() {
    List<StringBuilder> lines =
        Stream.generate(() -> new StringBuilder("|")).limit(rows.size()).toList();
    var rule = new StringBuilder("|");
    for (int i = 0; i < rows.get(0).size(); i++) {
      int column = i;
      List<String> cells = rows.stream().map(row -> row.get(column)).toList();
      int width = cells.stream().mapToInt(String::length).max().orElseThrow();
      boolean numeric = cells.stream().skip(1).allMatch(cell -> cell.matches("[0-9.,×]*"));
      rule.append("-".repeat(width + 1)).append(numeric ? ":|" : "-|");
      for (int row = 0; row < cells.size(); row++) {
        lines
            .get(row)
            .append(String.format(" %" + (numeric ? width : -width) + "s |", cells.get(row)));
      }
    }
    return concat(Stream.of(lines.get(0), rule), lines.stream().skip(1))
        .collect(joining("\n", "", "\n"));
  }
}
