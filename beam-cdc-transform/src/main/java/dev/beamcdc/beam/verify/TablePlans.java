package dev.beamcdc.beam.verify;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.change.rule.RepeatableRules;
import dev.beamcdc.change.rule.WithheldTableException;
import dev.beamcdc.syntax.MistakeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Works out which source tables make up each of the sink's tables. */
final class TablePlans {
  private final CompiledRules rules;
  private final Map<TableId, TableSchema> sources;
  private final SortedMap<TableId, List<TableId>> byTarget =
      new TreeMap<>(Comparator.comparing(TableId::toString));

  TablePlans(Rules rules, Map<TableId, TableSchema> sources) {
    this.rules = CompiledRules.of(rules);
    this.sources = sources;
    for (TableId source : sources.keySet()) {
      for (TableId target : this.rules.router().targets(source)) {
        byTarget.computeIfAbsent(target, unused -> new ArrayList<>()).add(source);
      }
    }
  }

  /** The sink's tables that are chosen by their own name, or by that of a source table. */
  List<TableId> targets(Predicate<TableId> chosen) {
    return byTarget.entrySet().stream()
        .filter(it -> chosen.test(it.getKey()) || it.getValue().stream().anyMatch(chosen))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Throws an {@link UnverifiableException} if the rules cannot be run again on the table. */
  TablePlan plan(TableId target) {
    return new TablePlan(
        target, byTarget.getOrDefault(target, List.of()).stream().map(this::shard).toList());
  }

  private TablePlan.Shard shard(TableId source) {
    if (rules.refuses(source)) {
      throw new UnverifiableException(source + " is held back: no rule matches it");
    }
    TableSchema input = requireNonNull(sources.get(source));
    RepeatableRules.Outline outline;
    try {
      outline = RepeatableRules.outline(rules, source, input);
    } catch (WithheldTableException e) {
      throw new UnverifiableException(source + " is held back: " + e.getMessage());
    } catch (MistakeException e) {
      throw new UnverifiableException(
          source + " is held back: its rule does not fit (" + e.mistakes().get(0).message() + ")");
    }
    if (outline.obstacle().isPresent()) {
      throw new UnverifiableException(outline.obstacle().get());
    }
    if (outline.softDeletes() && outline.output().primaryKey().isEmpty()) {
      throw new UnverifiableException(
          "it has no key, so a soft-deleted row cannot be told from an extra one");
    }
    return new TablePlan.Shard(
        source, input, outline.output(), outline.skipped(), outline.softDeletes());
  }
}
