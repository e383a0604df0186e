package dev.beamcdc.launcher.run;

import com.google.common.base.CharMatcher;
import dev.beamcdc.beam.RuleCoverage;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.UnmatchedTables;
import dev.beamcdc.syntax.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The lines of a summary that name rules which matched no table, and tables which matched no rule.
 */
public final class CoverageNotes {
  private CoverageNotes() {}

  /** In a resumed live job, a rule is idle whenever its tables have had no change. */
  static String of(Rules rules, RuleCoverage coverage, boolean resumedLive) {
    List<String> notes = new ArrayList<>();
    if (!resumedLive) {
      coverage.idleRules().forEach(rule -> notes.add(unused("rule", rule.sourceTable())));
      coverage.idleRoutes().forEach(route -> notes.add(unused("route", route.sourceTable())));
      coverage.idleMasks().forEach(pattern -> notes.add(unusedMask(pattern)));
    }
    if (!rules.transforms().isEmpty()) {
      String treatment =
          rules.unmatchedTables() == UnmatchedTables.DROP
              ? "was dropped"
              : rules.masks().isEmpty() && rules.reviewedColumns() == null
                  ? "passed unchanged"
                  : "passed";
      coverage
          .tablesWithoutRule()
          .forEach(
              table -> notes.add("The table " + table + " has no rule, and " + treatment + "."));
    }
    coverage
        .withheldColumns()
        .forEach(
            column -> notes.add("The column " + column + " is not reviewed, and was withheld."));
    coverage
        .withheldTables()
        .forEach(
            table ->
                notes.add(
                    "Changes of "
                        + table
                        + " were withheld whole, since they need such a column."));
    // Table names come from the events, so keep their control characters from the terminal.
    return notes.isEmpty()
        ? ""
        : notes.stream()
            .map(note -> CharMatcher.javaIsoControl().replaceFrom(note, '?'))
            .collect(Collectors.joining("\n", "\n", "\n"));
  }

  public static String unusedMask(String pattern) {
    return "The mask for '" + pattern + "' matched no column.";
  }

  public static String unused(String kind, SourceText pattern) {
    return "The "
        + kind
        + " for '"
        + pattern
        + "' (line "
        + pattern.firstLine()
        + ") took no table.";
  }
}
