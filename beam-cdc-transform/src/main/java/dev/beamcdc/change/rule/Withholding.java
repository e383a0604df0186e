package dev.beamcdc.change.rule;

import dev.beamcdc.change.ColumnList;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.function.Term;
import dev.beamcdc.plan.OutputColumn;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps all that is computed from an unreviewed column out of a table's output. */
final class Withholding {
  private final TableSchema source;
  private final BitSet withheld = new BitSet();

  Withholding(TableSchema source, TablePolicy policy) {
    this.source = source;
    policy.withheld().forEach(name -> withheld.set(source.indexOf(name)));
  }

  private boolean affects(Term term) {
    return term.reads().intersects(withheld);
  }

  /** Throws if no row can be written without the withheld columns, whatever the rules are. */
  void check(MaskedColumns masked) {
    obstacle(masked).ifPresent(Withholding::refuse);
  }

  /** The rule without its withheld columns. It throws if it can write no row without them. */
  BoundRule applyTo(BoundRule rule) {
    obstacle(rule).ifPresent(Withholding::refuse);
    return rule.without(this::affects);
  }

  private static void refuse(String reason) {
    throw new WithheldTableException(reason);
  }

  private Optional<String> obstacle(MaskedColumns masked) {
    if (!withheld.isEmpty() && withheld.cardinality() == source.columns().size()) {
      return Optional.of("none of its columns is reviewed");
    }
    return needs("its key", Arrays.stream(source.primaryKeyIndexes()).mapToObj(masked::term));
  }

  private Optional<String> obstacle(BoundRule rule) {
    List<OutputColumn> outputs = rule.plan().outputs();
    return needs("its filter", Stream.ofNullable(rule.plan().filter()))
        .or(() -> needs("its key", terms(rule, rule.parsed().primaryKeys())))
        .or(() -> needs("its partition key", terms(rule, rule.parsed().partitionKeys())))
        .or(() -> needs("its key", followedKey(rule)))
        .or(
            () ->
                outputs.stream().map(OutputColumn::term).allMatch(this::affects)
                    ? needs("its rule", outputs.stream().map(OutputColumn::term))
                    : Optional.empty());
  }

  private Stream<Term> followedKey(BoundRule rule) {
    return rule.parsed().primaryKeys().isEmpty()
        ? terms(rule, rule.follow(source.primaryKey(), source).stream())
        : Stream.empty();
  }

  private static Stream<Term> terms(BoundRule rule, ColumnList names) {
    return terms(rule, names.names().stream().map(ColumnList.Name::text));
  }

  private static Stream<Term> terms(BoundRule rule, Stream<String> names) {
    return names.map(rule.output()::indexOf).filter(i -> i >= 0).map(i -> rule.column(i).term());
  }

  private Optional<String> needs(String part, Stream<Term> terms) {
    return terms
        .flatMap(term -> term.reads().stream().boxed())
        .filter(withheld::get)
        .findFirst()
        .map(
            column ->
                "%s needs the column %s, which is not reviewed"
                    .formatted(part, source.columns().get(column).name()));
  }
}
