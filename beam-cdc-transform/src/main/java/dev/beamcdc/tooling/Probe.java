package dev.beamcdc.tooling;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.explain.TermTrace;
import dev.beamcdc.eval.Program;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.FunctionSession;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.plan.InputSchema;
import dev.beamcdc.plan.OutputColumn;
import dev.beamcdc.plan.Plan;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.tooling.TableOutline.Exposure;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value that a rule computes from a source row, with the masks applied: a sink column, or a step
 * on the way to one. Probing never runs a UDF, a model or anything else outside the process.
 */
public final class Probe {
  /** Where the value goes. */
  public enum Destination {
    SINK,
    /** Into a hash without a key, and then to the sink. */
    HASH,
    /** To the sink, through something that cannot be tried. */
    UNTRIED
  }

  private final String column;
  private final Term term;
  private final Destination destination;
  private final TableSchema source;
  private final Environment environment;
  private final SetMultimap<String, Exposure> exposures = HashMultimap.create();
  private @Nullable Program program;

  Probe(
      String column,
      Term term,
      Destination destination,
      TableSchema source,
      Environment environment) {
    this.column = column;
    this.term = term;
    this.destination = destination;
    this.source = source;
    this.environment = environment;
    Lineage.of(term)
        .forEach(
            (input, exposure) -> {
              if (input < source.columns().size()) {
                exposures.put(source.columns().get(input).name(), exposure);
              }
            });
  }

  /** The sink column. */
  public String column() {
    return column;
  }

  public Destination destination() {
    return destination;
  }

  /** The source columns that it reads. */
  public Set<String> inputs() {
    return exposures.keySet();
  }

  /** The most that it shows of a source column. */
  public Exposure exposure(String input) {
    return exposures.get(input).stream().max(Exposure::compareTo).orElse(Exposure.LEFT_OUT);
  }

  public Set<String> functions() {
    return TermTrace.of(term).functions();
  }

  public boolean canRun() {
    return canRun(term);
  }

  private boolean canRun(Term part) {
    return callsOnlyBuiltIns(part, new HashSet<>())
        && part.reads().length() <= source.columns().size();
  }

  private static boolean callsOnlyBuiltIns(Term part, Set<Term> seen) {
    if (part.volatility() != Volatility.VOLATILE) {
      return part.volatility() == Volatility.IMMUTABLE;
    }
    // A clock function's volatility hides that of a UDF beside it.
    boolean builtIn =
        part.operation() instanceof TermOperation.ForEach each
            ? callsOnlyBuiltIns(each.body(), seen)
            : !(part.operation() instanceof TermOperation.Apply apply)
                || apply.volatility() == Volatility.IMMUTABLE
                || part.arguments().isEmpty();
    return builtIn
        && part.arguments().stream().allMatch(it -> !seen.add(it) || callsOnlyBuiltIns(it, seen));
  }

  /** The values to look at to learn what this sink column shows. Each of them can run. */
  public List<Probe> parts() {
    List<Probe> parts = new ArrayList<>();
    collect(term, Destination.SINK, false, parts, HashMultimap.create());
    return parts;
  }

  /**
   * @param covered whether a part above this one is looked at already
   */
  private void collect(
      Term part,
      Destination to,
      boolean covered,
      List<Probe> parts,
      SetMultimap<Term, List<?>> seen) {
    if (!seen.put(part, List.of(to, covered))) {
      return;
    }
    boolean runs = covered || canRun(part);
    if (runs && !covered) {
      parts.add(new Probe(column, part, to, source, environment));
    }
    List<Set<Exposure>> steps = Lineage.steps(part);
    for (int i = 0; i < steps.size(); i++) {
      Term argument = part.arguments().get(i);
      for (Exposure step : steps.get(i)) {
        if (step == Exposure.HASHED) {
          collect(argument, Destination.HASH, false, parts, seen);
        } else if (step != Exposure.MASKED) {
          boolean unsure = !runs && to == Destination.SINK && step == Exposure.COMPUTED;
          collect(argument, unsure ? Destination.UNTRIED : to, runs, parts, seen);
        }
      }
    }
  }

  /** Computes it for rows that have these values in one source column, and no other column. */
  public Vector run(String input, List<?> values) {
    Vector[] columns =
        source.columns().stream()
            .map(
                it ->
                    it.name().equals(input)
                        ? Vector.of(it.type(), values)
                        : Vector.absent(it.type()))
            .toArray(Vector[]::new);
    return run(new Image(columns), Selection.all(values.size()));
  }

  /** Computes it for source rows, whatever the filter says. It must be one that {@link #canRun}. */
  public Vector run(Image rows, Selection selected) {
    if (!canRun()) {
      throw new IllegalStateException("the column " + column + " cannot be tried");
    }
    if (program == null) {
      var output =
          new OutputColumn(
              Field.of(column, term.type()), new Expression.Identifier(0, column, true), term, -1);
      program = Program.compile(new Plan(InputSchema.of(source.columns()), List.of(output), null));
    }
    try (FunctionSession session = environment.withExtensions(List.of()).open()) {
      return program
          .start((index, needed) -> rows.column(index), session.newCall())
          .output(0, selected);
    }
  }
}
