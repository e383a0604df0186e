package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.beam.connector.SinkContents;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.change.rule.RuleFingerprint;
import dev.beamcdc.change.rule.TableOutput;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the source knows of the steps after it.
 *
 * @param rules each set that is applied to its output; none if it knows of none
 * @param isComplete whether nothing but those rules reads its output
 */
public record Downstream(List<Rules> rules, boolean isComplete, @Nullable SinkContents sink)
    implements Serializable {
  public static final Downstream UNKNOWN = new Downstream(List.of(), false, null);

  public Downstream plus(Rules more) {
    return new Downstream(
        Stream.concat(rules.stream(), Stream.of(more)).toList(), isComplete, sink);
  }

  boolean lacksRuleFor(TableId table) {
    return rules.stream().anyMatch(it -> CompiledRules.of(it).refuses(table));
  }

  /** Whether reading the table would be wasted. */
  boolean discards(TableId table) {
    return isComplete && rules.stream().allMatch(it -> CompiledRules.of(it).drops(table));
  }

  boolean hasMasks() {
    return rules.stream().anyMatch(it -> !it.masks().isEmpty());
  }

  /** The columns that are neither reviewed nor masked. */
  List<String> withheld(TableId table, TableSchema schema) {
    return rules.stream()
        .flatMap(it -> CompiledRules.of(it).policyOf(table, schema).withheld().stream())
        .distinct()
        .toList();
  }

  long fingerprint(TableId table, List<String> columns) {
    return known().mapToLong(it -> RuleFingerprint.of(it, table, columns)).sum();
  }

  /**
   * One for each set of rules.
   *
   * @throws MistakeException if a rule does not fit the schema
   */
  List<TableOutput> outputs(TableId table, TableSchema schema) {
    return known().map(it -> TableOutput.of(it, table, schema)).toList();
  }

  List<TableId> targets(TableId table) {
    return known().flatMap(it -> CompiledRules.of(it).router().targets(table).stream()).toList();
  }

  private Stream<Rules> known() {
    return rules.isEmpty() ? Stream.of(Rules.of()) : rules.stream();
  }
}
