package dev.beamcdc.change.rule;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.function.FunctionSession;
import dev.beamcdc.function.Term;
import dev.beamcdc.vector.Selection;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs rules on rows that a job has had before. It leaves absent each column that would not come
 * out the same, or that costs money: those that read the clock, chance, the event or a model.
 */
public final class RepeatableRules implements AutoCloseable {
  /**
   * What can be computed again of one table.
   *
   * @param obstacle why not even the rows and their keys can be
   */
  public record Outline(
      TableSchema output, List<String> skipped, boolean softDeletes, Optional<String> obstacle) {}

  private final CompiledRules rules;
  private final FunctionSession session;

  public RepeatableRules(Rules rules) {
    this.rules = CompiledRules.of(rules);
    // A session opens what it lacks at the first call, so no model is ever opened.
    this.session = rules.environment().withExtensions(List.of()).open();
  }

  /** It throws as {@link CompiledRules#apply} does. */
  public static Outline outline(CompiledRules rules, TableId table, TableSchema source) {
    TableRules bound = rules.bind(table, source).orElse(null);
    if (bound == null) {
      return new Outline(source, List.of(), false, Optional.empty());
    }
    int width = source.columns().size();
    BitSet skipped = bound.unrepeatableColumns(width);
    Optional<String> obstacle = Optional.empty();
    if (skipped.intersects(bound.keyColumns)) {
      obstacle = Optional.of("its key reads the event's metadata, which a table does not have");
    }
    for (BoundRule rule : bound.rules) {
      Term filter = rule.plan().filter();
      if (filter != null && !bound.isRepeatable(filter, width)) {
        obstacle =
            Optional.of(
                "its filter is volatile, is paid for or reads the event's metadata, so it cannot"
                    + " be run again");
      }
    }
    List<String> names = skipped.stream().mapToObj(bound.output.columnNames()::get).toList();
    return new Outline(bound.output, names, bound.softDelete, obstacle);
  }

  /** For a load's rows of a table whose {@link #outline} has no obstacle. */
  public void apply(ChangeBatch batch, Consumer<RuleResult> results) {
    TableRules bound = rules.bind(batch.table(), batch.schema()).orElse(null);
    if (bound == null) {
      results.accept(new RuleResult(batch, 0, List.of()));
      return;
    }
    BitSet skipped = bound.unrepeatableColumns(batch.schema().columns().size());
    session.runInParts(
        Selection.all(batch.size()),
        (rows, call) ->
            rules.withMaskCheck(
                BatchRules.applyWithout(skipped, bound, batch.select(rows), call), batch),
        results);
  }

  @Override
  public void close() {
    session.close();
  }
}
