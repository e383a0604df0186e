package dev.beamcdc.beam;

import dev.beamcdc.change.Route;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.rule.CompiledRules;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.metrics.Metrics;

/**
 * The rules and routes that matched no table, and the tables that matched no rule. These reveal
 * typos in table patterns.
 *
 * @param idleRules rules that applied to no table, perhaps because an earlier pattern matched first
 * @param tablesWithoutRule tables that were passed on or dropped, as {@code unmatched-tables} says
 * @param idleMasks the patterns of masks that matched no column
 * @param withheldColumns those that are neither reviewed nor masked, each after its table's name
 * @param withheldTables those of which no row could be written without such columns
 */
public record RuleCoverage(
    List<TransformRule> idleRules,
    List<Route> idleRoutes,
    List<String> tablesWithoutRule,
    List<String> idleMasks,
    List<String> withheldColumns,
    List<String> withheldTables) {
  private static final String NAMESPACE = "dev.beamcdc.coverage";
  private static final String RULE = "rule:";
  private static final String ROUTE = "route:";
  private static final String NO_RULE = "none:";
  private static final String MASK = "mask:";
  private static final String WITHHELD_COLUMN = "column:";
  private static final String WITHHELD_TABLE = "table:";

  /** Records what matches a version of a table. Once for each worker is enough. */
  static void count(CompiledRules rules, TableId table, TableSchema schema) {
    rules
        .policy()
        .matching(table, schema)
        .forEach(mask -> Metrics.counter(NAMESPACE, MASK + mask).inc());
    if (rules.whyWithheld(table, schema).isPresent()) {
      Metrics.counter(NAMESPACE, WITHHELD_TABLE + table).inc();
    }
    for (String column : rules.policyOf(table, schema).withheld()) {
      Metrics.counter(NAMESPACE, WITHHELD_COLUMN + table + "." + column).inc();
    }
    List<Integer> taking = rules.rulesOf(table);
    taking.forEach(rule -> Metrics.counter(NAMESPACE, RULE + rule).inc());
    rules
        .router()
        .routesOf(table)
        .forEach(route -> Metrics.counter(NAMESPACE, ROUTE + route).inc());
    if (taking.isEmpty()) {
      Metrics.counter(NAMESPACE, NO_RULE + table).inc();
    }
  }

  /** The coverage of a job that applied these rules, and no others. */
  public static RuleCoverage of(Rules rules, MetricResults metrics) {
    Set<String> seen = Counters.in(NAMESPACE, metrics).keySet();
    return new RuleCoverage(
        idle(rules.transforms(), RULE, seen),
        idle(rules.routes(), ROUTE, seen),
        named(NO_RULE, seen),
        idle(CompiledRules.of(rules).policy().patterns(), MASK, seen).stream()
            .map(it -> it.pattern().text())
            .toList(),
        named(WITHHELD_COLUMN, seen),
        named(WITHHELD_TABLE, seen));
  }

  private static List<String> named(String prefix, Set<String> seen) {
    return seen.stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .toList();
  }

  private static <T> List<T> idle(List<T> entries, String prefix, Set<String> seen) {
    return IntStream.range(0, entries.size())
        .filter(i -> !seen.contains(prefix + i))
        .mapToObj(entries::get)
        .toList();
  }
}
