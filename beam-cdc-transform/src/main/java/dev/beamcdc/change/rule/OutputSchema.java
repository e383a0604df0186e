package dev.beamcdc.change.rule;

import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.ColumnList;
import dev.beamcdc.change.ParsedRule;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.LenientMerge;
import dev.beamcdc.types.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;

/** Works out the one schema that the rules of one pattern give a table. */
final class OutputSchema {
  private OutputSchema() {}

  static TableSchema of(List<BoundRule> rules, TableSchema source) {
    ColumnList declaredKey = firstDeclared(rules, ParsedRule::primaryKeys);
    TableSchema merged = keyed(rules.get(0), declaredKey, source);
    for (BoundRule rule : rules.subList(1, rules.size())) {
      try {
        merged = LenientMerge.of(merged, keyed(rule, declaredKey, source));
      } catch (ChangeException e) {
        throw rule.mistake("this rule does not fit the one before it: " + e.getMessage());
      }
    }
    List<String> key = merged.primaryKey();
    List<Field> columns =
        merged.columns().stream()
            .map(
                field ->
                    key.contains(field.name()) ? Field.notNull(field.name(), field.type()) : field)
            .toList();
    ColumnList partitions = firstDeclared(rules, ParsedRule::partitionKeys);
    Map<String, String> options = new LinkedHashMap<>(source.options());
    rules.forEach(rule -> options.putAll(rule.parsed().rule().tableOptions()));
    return TableSchema.of(columns)
        .withPrimaryKey(key)
        .withPartitionKeys(
            partitions.isEmpty()
                ? rules.get(0).follow(source.partitionKeys(), source)
                : partitions.resolve(merged))
        .withOptions(options)
        .withDefaults(passedOn(source.defaults(), BoundRule::copied, rules, merged, source))
        .withLogicalTypes(
            passedOn(source.logicalTypes(), BoundRule::copiedOrEdited, rules, merged, source));
  }

  private static ColumnList firstDeclared(
      List<BoundRule> rules, Function<ParsedRule, ColumnList> option) {
    return rules.stream()
        .map(rule -> option.apply(rule.parsed()))
        .filter(list -> !list.isEmpty())
        .findFirst()
        .orElseGet(() -> new ColumnList(List.of()));
  }

  private static TableSchema keyed(BoundRule rule, ColumnList declared, TableSchema source) {
    ColumnList names =
        rule.parsed().primaryKeys().isEmpty() ? declared : rule.parsed().primaryKeys();
    List<String> key =
        names.isEmpty() ? rule.follow(source.primaryKey(), source) : names.resolve(rule.output());
    for (int i = 0; i < key.size(); i++) {
      if (!rule.column(rule.output().indexOf(key.get(i))).term().volatility().isRepeatable()) {
        String message =
            "the key column '%s' can differ each time it is computed, so no later change would find its row"
                .formatted(key.get(i));
        throw names.isEmpty() ? rule.mistake(message) : names.names().get(i).mistake(message);
      }
    }
    return rule.output().withPrimaryKey(key);
  }

  /** What is known of source columns, for the output columns that pass them through. */
  private static Map<String, String> passedOn(
      Map<String, String> bySourceColumn,
      ToIntBiFunction<BoundRule, Integer> origin,
      List<BoundRule> rules,
      TableSchema merged,
      TableSchema source) {
    Map<String, String> passed = new LinkedHashMap<>();
    for (int column = 0; column < merged.columns().size(); column++) {
      int from = sharedSourceColumn(rules, merged, column, origin);
      String fact = from < 0 ? null : bySourceColumn.get(source.columns().get(from).name());
      if (fact != null) {
        passed.put(merged.columns().get(column).name(), fact);
      }
    }
    return passed;
  }

  /** The source column that every rule passes through as this merged one, masked or not; or -1. */
  static int sharedSourceColumn(List<BoundRule> rules, TableSchema merged, int column) {
    return sharedSourceColumn(rules, merged, column, BoundRule::copied);
  }

  private static int sharedSourceColumn(
      List<BoundRule> rules,
      TableSchema merged,
      int column,
      ToIntBiFunction<BoundRule, Integer> origin) {
    int[] sources =
        rules.stream()
            .mapToInt(
                rule -> {
                  int own = LenientMerge.match(merged, column, rule.output());
                  return own < 0 ? -1 : origin.applyAsInt(rule, own);
                })
            .distinct()
            .toArray();
    return sources.length == 1 ? sources[0] : -1;
  }
}
