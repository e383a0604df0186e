package dev.beamcdc.change.rule;

import dev.beamcdc.change.ParsedRule;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.eval.Program;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.plan.InputSchema;
import dev.beamcdc.plan.OutputColumn;
import dev.beamcdc.plan.Plan;
import dev.beamcdc.plan.Planner;
import dev.beamcdc.syntax.MistakeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One rule compiled for one version of a table.
 *
 * @param seen as the rule reads it, over the masked columns
 * @param plan the same over the source's own columns, with the masks in it
 * @param output the rule's own columns, before they merge with other rules'
 */
public record BoundRule(
    ParsedRule parsed, Plan seen, Plan plan, Program program, TableSchema output) {
  static BoundRule of(ParsedRule parsed, MaskedColumns masked, Environment environment) {
    TableSchema source = masked.schema;
    InputSchema input =
        new InputSchema(
            source.columns(),
            MetadataColumns.visibleIn(source, environment).stream()
                .map(metadata -> metadata.field)
                .toList());
    Plan seen = Planner.plan(parsed.syntax(), input, environment);
    return of(parsed, seen, masked.underlie(seen));
  }

  private static BoundRule of(ParsedRule parsed, Plan seen, Plan plan) {
    return new BoundRule(
        parsed, seen, plan, Program.compile(plan), TableSchema.of(plan.outputFields()));
  }

  /** Without the output columns that are computed in these ways. */
  BoundRule without(Predicate<Term> leftOut) {
    int[] kept =
        IntStream.range(0, plan.outputs().size())
            .filter(i -> !leftOut.test(column(i).term()))
            .toArray();
    return kept.length == plan.outputs().size()
        ? this
        : of(parsed, only(kept, seen), only(kept, plan));
  }

  private static Plan only(int[] columns, Plan plan) {
    return new Plan(
        plan.input(), Arrays.stream(columns).mapToObj(plan.outputs()::get).toList(), plan.filter());
  }

  /** The source column that an output column copies, through its mask if it has one; else -1. */
  int copied(int index) {
    return seen.outputs().get(index).sourceColumn();
  }

  /** The same, but also where the rule edits a jsonb or masks a uuid, which it then still is. */
  int copiedOrEdited(int index) {
    Term output = seen.outputs().get(index).term();
    Term term = output;
    while (MaskTraits.keepsFormOfArgument(term)) {
      term = term.arguments().get(0);
    }
    return term.operation() instanceof TermOperation.Input input
            && input.index() < seen.input().columns().size()
            && term.type().equals(output.type())
        ? input.index()
        : -1;
  }

  public OutputColumn column(int index) {
    return plan.outputs().get(index);
  }

  /** What these source columns have become in the output; nothing unless all of them are there. */
  List<String> follow(List<String> names, TableSchema source) {
    List<String> followed = new ArrayList<>();
    for (String name : names) {
      int index = follow(name, source.indexOf(name));
      if (index < 0) {
        return List.of();
      }
      followed.add(column(index).field().name());
    }
    return followed.stream().distinct().toList();
  }

  /**
   * Prefers an output column of the same name that is computed from it, then one that renames it,
   * then any of the same name.
   */
  private int follow(String name, int sourceColumn) {
    int namesake = output.indexOf(name);
    if (namesake >= 0 && seen.outputs().get(namesake).term().reads().get(sourceColumn)) {
      return namesake;
    }
    return IntStream.range(0, plan.outputs().size())
        .filter(index -> copied(index) == sourceColumn)
        .findFirst()
        .orElse(namesake);
  }

  MistakeException mistake(String message) {
    return new MistakeException(parsed.rule().sourceTable().mistake(0, message));
  }
}
