package dev.beamcdc.beam;

import dev.beamcdc.change.CompiledRules;
import dev.beamcdc.change.Route;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TransformRule;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.beam.sdk.metrics.MetricResults;
import org.apache.beam.sdk.metrics.Metrics;

/**
 * Where a job's rules and its tables missed each other, which is how a typo in a pattern shows.
 *
 * @param idleRules those that took no table, also because an earlier pattern took it
 * @param tablesWithoutRule those that passed or were dropped, as {@code unmatched-tables} says
 */
public record RuleCoverage(
    List<TransformRule> idleRules, List<Route> idleRoutes, List<String> tablesWithoutRule) {
  private static final String NAMESPACE = "dev.beamcdc.coverage";
  private static final String RULE = "rule:";
  private static final String ROUTE = "route:";
  private static final String NO_RULE = "none:";

  /** Notes what takes a table. Once for each worker is enough. */
  static void count(CompiledRules rules, TableId table) {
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
        seen.stream()
            .filter(name -> name.startsWith(NO_RULE))
            .map(name -> name.substring(NO_RULE.length()))
            .toList());
  }

  private static <T> List<T> idle(List<T> entries, String prefix, Set<String> seen) {
    return IntStream.range(0, entries.size())
        .filter(i -> !seen.contains(prefix + i))
        .mapToObj(entries::get)
        .toList();
  }
}
