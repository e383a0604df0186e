package dev.beamcdc.change.rule;

import dev.beamcdc.change.ParsedRule;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import java.util.List;

/**
 * Tells by a column's name alone whether the masks and rules of a table hide it. A live source asks
 * when columns have changed their names, since values can then turn up under the wrong one.
 */
public final class ColumnGuard {
  private final CompiledRules rules;
  private final TableId table;
  private final List<ParsedRule> taking;

  public ColumnGuard(Rules rules, TableId table) {
    this.rules = CompiledRules.of(rules);
    this.table = table;
    this.taking = this.rules.parsedRulesOf(table);
  }

  /** Whether a mask hides the column. */
  public boolean masks(String column) {
    TablePolicy policy = policy(column);
    return policy.withheld().isEmpty() && policy.hides(column);
  }

  /** Whether it is masked or withheld, or a rule keeps it from its {@code *}. */
  public boolean hides(String column) {
    return policy(column).hides(column) || new ProjectedChanges(taking).keepsFromStar(column);
  }

  /** Whether it can reach the sink as it is, and no mask says that it may. */
  public boolean exposes(String column) {
    TablePolicy policy = policy(column);
    return policy.masks().isEmpty()
        && policy.withheld().isEmpty()
        && (taking.isEmpty() || new ProjectedChanges(taking).takesAsItComes(column));
  }

  /** Whether this table has other rules than that one, which name each column that they take. */
  public boolean listsColumnsApartFrom(ColumnGuard other) {
    return !taking.isEmpty()
        && !rules.rulesOf(table).equals(rules.rulesOf(other.table))
        && !new ProjectedChanges(taking).hasStar();
  }

  private TablePolicy policy(String column) {
    return rules.policy().of(table, List.of(column));
  }
}
