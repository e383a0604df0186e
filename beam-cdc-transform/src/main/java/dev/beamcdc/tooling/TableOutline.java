package dev.beamcdc.tooling;

import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.explain.TermTrace;
import dev.beamcdc.change.explain.WrittenCall;
import dev.beamcdc.change.rule.BoundRule;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.change.rule.TableRules;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.ai.Models;
import dev.beamcdc.plan.OutputColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What rules do to one version of a table, found without running them.
 *
 * @param rules none if the table passes as it is
 * @param origins for each output column, how each of the rules that have it makes it
 * @param exposures for each source column, the most that any rule lets out of it
 */
public record TableOutline(
    List<TransformRule> rules,
    TableSchema output,
    List<List<Derivation>> origins,
    Map<String, Exposure> exposures,
    List<RemoteCall> remoteCalls) {

  /** How much of a source column reaches the sink, from least to most. */
  public enum Exposure {
    LEFT_OUT,
    /** Every way from it to the sink leads through a hash function. */
    HASHED,
    /** A function of it does, which may or may not hide it. */
    COMPUTED,
    UNCHANGED
  }

  /**
   * How a rule makes a column.
   *
   * @param inputs source and metadata columns
   */
  public record Derivation(List<String> inputs, List<String> functions) {}

  /**
   * A call that leaves the process: to a model, a server or another program.
   *
   * @param model its name, or empty
   * @param paid whether its provider is a service, which may charge for each request
   * @param inputs the columns that its arguments read
   */
  public record RemoteCall(String function, String model, boolean paid, List<String> inputs) {}

  /** Nothing if the table is dropped or withheld. It throws as {@link CompiledRules#apply} does. */
  static Optional<TableOutline> of(Rules rules, TableId table, TableSchema source) {
    CompiledRules compiled = CompiledRules.of(rules);
    if (compiled.whyWithheld(table, source).isPresent()) {
      return Optional.empty();
    }
    List<TransformRule> taking =
        compiled.rulesOf(table).stream().map(rules.transforms()::get).toList();
    return compiled
        .bind(table, source)
        .map(bound -> of(taking, bound, source, rules.environment()))
        .or(() -> compiled.outputSchema(table, source).map(TableOutline::unchanged));
  }

  private static TableOutline unchanged(TableSchema schema) {
    return new TableOutline(
        List.of(),
        schema,
        schema.columnNames().stream()
            .map(name -> List.of(new Derivation(List.of(name), List.of())))
            .toList(),
        exposures(schema, Exposure.UNCHANGED),
        List.of());
  }

  private static TableOutline of(
      List<TransformRule> taking, TableRules bound, TableSchema source, Environment environment) {
    Map<String, Exposure> exposures = exposures(source, Exposure.LEFT_OUT);
    List<List<Derivation>> origins = new ArrayList<>();
    for (int column = 0; column < bound.output.columns().size(); column++) {
      Set<Derivation> ways = new LinkedHashSet<>();
      for (int rule = 0; rule < bound.rules.size(); rule++) {
        int own = bound.ownColumns[rule][column];
        if (own >= 0) {
          ways.add(derive(bound.rules.get(rule), own, exposures));
        }
      }
      origins.add(List.copyOf(ways));
    }
    return new TableOutline(
        taking,
        bound.output,
        origins,
        exposures,
        bound.rules.stream().flatMap(rule -> remoteCalls(rule, environment)).distinct().toList());
  }

  private static Map<String, Exposure> exposures(TableSchema source, Exposure ofAll) {
    Map<String, Exposure> exposures = new LinkedHashMap<>();
    source.columnNames().forEach(name -> exposures.put(name, ofAll));
    return exposures;
  }

  /** Also raises the exposure of the columns that it reads. */
  private static Derivation derive(BoundRule rule, int column, Map<String, Exposure> exposures) {
    Term term = rule.column(column).term();
    TermTrace trace = TermTrace.of(term);
    List<String> inputs = new ArrayList<>();
    for (int input : term.reads().stream().toArray()) {
      String name = rule.plan().input().field(input).name();
      inputs.add(name);
      Exposure exposure =
          trace.functions().isEmpty()
              ? Exposure.UNCHANGED
              : trace.unhashed().get(input) ? Exposure.COMPUTED : Exposure.HASHED;
      exposures.computeIfPresent(name, (unused, old) -> Collections.max(List.of(old, exposure)));
    }
    return new Derivation(inputs, List.copyOf(trace.functions()));
  }

  private static Stream<RemoteCall> remoteCalls(BoundRule rule, Environment environment) {
    Set<String> remote = new HashSet<>();
    Stream.concat(
            rule.plan().outputs().stream().map(OutputColumn::term),
            Stream.ofNullable(rule.plan().filter()))
        .forEach(term -> remote.addAll(TermTrace.of(term).remoteFunctions()));
    return WrittenCall.in(rule.parsed().rule()).stream()
        .filter(call -> remote.contains(call.function()))
        .map(
            call -> {
              String model = call.function().startsWith("AI_") ? call.literal(0) : "";
              return new RemoteCall(
                  call.function(), model, Models.isService(environment, model), call.names());
            });
  }
}
