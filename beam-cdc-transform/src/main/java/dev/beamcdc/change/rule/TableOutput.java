package dev.beamcdc.change.rule;

import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.LenientMerge;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What rules make of one version of a table, as far as a live source must know it.
 *
 * @param key how the key is computed, or all columns if there is none
 * @param callsRemotely whether computing a row again may cost money
 * @param needsWholeRows whether an update cannot do without the values that it left unchanged
 */
public record TableOutput(
    TableSchema schema, KeyDerivation key, boolean callsRemotely, boolean needsWholeRows) {

  /** That of a table which no rule changes. */
  public static TableOutput unchanged(TableSchema source) {
    return new TableOutput(source, KeyDerivation.ofSource(source), false, false);
  }

  /** It throws as {@link CompiledRules#apply} does. */
  public static TableOutput of(Rules rules, TableId table, TableSchema source) {
    CompiledRules compiled = CompiledRules.of(rules);
    return compiled
        .bind(table, source)
        .map(bound -> of(bound, source, compiled.maskCheck(table, source)))
        .orElseGet(() -> unchanged(source));
  }

  private static TableOutput of(TableRules bound, TableSchema source, long maskCheck) {
    List<Term> terms = new ArrayList<>();
    for (BoundRule rule : bound.rules) {
      rule.plan().outputs().forEach(column -> terms.add(column.term()));
      Optional.ofNullable(rule.plan().filter()).ifPresent(terms::add);
    }
    int width = source.columns().size();
    return new TableOutput(
        bound.output,
        bound.keyDerivation.withMaskCheck(maskCheck),
        terms.stream().anyMatch(term -> term.volatility() == Volatility.REMOTE),
        // A row that enters a filter or moves to another key is new to the sink.
        bound.filters
            || bound.keyIsUnstable
            || bound.replacedKey.length > 0
            || terms.stream().anyMatch(term -> term.reads().get(0, width).cardinality() > 1));
  }

  public boolean hasKey() {
    return !schema.primaryKey().isEmpty();
  }

  /** Whether a sink that holds rows of an earlier output can take changes of this one. */
  public boolean canFollow(TableOutput earlier) {
    // The sink may hold rows of any key that was ever used, and refuses to mix them with these.
    if (key.maskCheck() != 0 && key.maskCheck() != earlier.key.maskCheck()) {
      return false;
    }
    if (!hasKey() || !earlier.hasKey()) {
      // Without a key, a change finds its row by all of its values.
      return hasKey() == earlier.hasKey()
          && key.digest() == earlier.key.digest()
          && schema.columnNames().equals(earlier.schema.columnNames())
          && types().equals(earlier.types());
    }
    try {
      LenientMerge.of(earlier.schema, schema);
      return key.givesSameKeysAs(earlier.key);
    } catch (ChangeException e) {
      return false;
    }
  }

  private List<DataType> types() {
    return schema.columns().stream().map(Field::type).toList();
  }
}
