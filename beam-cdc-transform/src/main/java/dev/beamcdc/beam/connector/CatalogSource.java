package dev.beamcdc.beam.connector;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TablePattern;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.Mistakes;
import dev.beamcdc.syntax.NearestName;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A source that knows its tables before the job starts. */
public interface CatalogSource {
  /** Asks the database for the captured tables as they are now. It changes nothing there. */
  Map<TableId, TableSchema> tables();

  /** Asks the database for the triggers of those tables. It may give others too. */
  default SourceTriggers triggers() {
    return SourceTriggers.NONE;
  }

  /** Asks the database for the foreign keys between the captured tables. */
  default List<ForeignKey> foreignKeys() {
    return List.of();
  }

  /**
   * Checks that each of a rule's patterns matches a captured table, that each table has a rule
   * unless the rules allow unmatched tables, that each of a mask's patterns matches a column, and
   * that the rules and masks fit their tables.
   *
   * @throws MistakeException with every mistake that was found
   */
  default void check(Rules rules) {
    Map<TableId, TableSchema> tables = tables();
    CompiledRules compiled = CompiledRules.of(rules);
    Mistakes mistakes = new Mistakes();
    for (TransformRule rule : rules.transforms()) {
      mistakes.attempt(() -> requireMatches(rule, tables.keySet()));
    }
    compiled.policy().unmatchedIn(tables).forEach(mistakes::add);
    mistakes.throwIfAny();
    List<TableId> unmatched = tables.keySet().stream().filter(compiled::refuses).toList();
    if (!unmatched.isEmpty()) {
      mistakes.add(rules.transforms().get(0).sourceTable().mistake(0, withoutRule(unmatched)));
    }
    Maps.filterKeys(tables, id -> !compiled.refuses(id))
        .forEach((id, schema) -> mistakes.attempt(() -> compiled.outputSchema(id, schema)));
    mistakes.throwIfAny();
  }

  private static String withoutRule(List<TableId> tables) {
    int shown = Math.min(tables.size(), 20);
    return ("no rule matches these captured tables: %s%s. Add rules for them, list them in"
            + " tables.exclude, or set unmatched-tables to pass or drop")
        .formatted(
            Joiner.on(", ").join(tables.subList(0, shown)),
            tables.size() > shown ? " and " + (tables.size() - shown) + " more" : "");
  }

  private static TransformRule requireMatches(TransformRule rule, Set<TableId> tables) {
    List<TablePattern> patterns = TablePattern.parse(rule.sourceTable()).alternatives();
    for (int i = 0; i < patterns.size(); i++) {
      TablePattern pattern = patterns.get(i);
      if (tables.stream().noneMatch(pattern::matches)) {
        List<String> parts = pattern.regexes().get(0);
        List<String> names = tables.stream().map(id -> lastParts(id, parts.size())).toList();
        String message =
            (patterns.size() == 1 ? "this rule" : "pattern " + (i + 1) + " of this rule")
                + " matches none of the captured tables"
                + NearestName.hint(String.join(".", parts), names);
        throw new MistakeException(rule.sourceTable().mistake(0, message));
      }
    }
    return rule;
  }

  private static String lastParts(TableId table, int count) {
    List<String> parts = table.parts();
    return String.join(".", parts.subList(Math.max(0, parts.size() - count), parts.size()));
  }
}
