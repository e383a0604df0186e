package dev.beamcdc.change.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.ParsedMask;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.Substitution;
import dev.beamcdc.function.Term;
import dev.beamcdc.plan.ColumnExpression;
import dev.beamcdc.plan.InputSchema;
import dev.beamcdc.plan.OutputColumn;
import dev.beamcdc.plan.Plan;
import dev.beamcdc.syntax.Mistake;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.Mistakes;
import dev.beamcdc.types.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A table's masks, bound to one version of it. Rules are planned on the masked columns, and each
 * mask's term then takes the place of its column. So a mask is computed only where a rule needs it,
 * and its errors and absent values are treated as the rule's own.
 */
final class MaskedColumns {
  final TableSchema source;

  /** The table as rules see it. */
  final TableSchema schema;

  private final TablePolicy policy;
  private final Map<Integer, Term> terms = new TreeMap<>();

  MaskedColumns(TableSchema source, TablePolicy policy, Environment environment) {
    this.source = source;
    this.policy = policy;
    var mistakes = new Mistakes();
    List<Field> fields = new ArrayList<>(source.columns());
    Set<String> retyped = new HashSet<>();
    for (int i = 0; i < fields.size(); i++) {
      int column = i;
      String name = fields.get(i).name();
      ParsedMask mask = policy.masks().get(name);
      if (mask == null || mask.keepsValue()) {
        continue;
      }
      Term term = mistakes.attempt(() -> bind(mask, column, environment)).orElse(null);
      if (term != null) {
        terms.put(column, term);
        if (!term.type().equals(fields.get(i).type()) || !MaskTraits.keepsForm(term)) {
          retyped.add(name);
        }
        fields.set(i, new Field(name, term.type(), MaskTraits.mayBeNull(term, source.columns())));
      }
    }
    mistakes.throwIfAny();
    // A default is one of the column's values.
    schema =
        source
            .withColumns(fields)
            .withDefaults(Maps.filterKeys(source.defaults(), name -> !policy.hides(name)))
            .withLogicalTypes(Maps.filterKeys(source.logicalTypes(), it -> !retyped.contains(it)));
  }

  private Term bind(ParsedMask mask, int column, Environment environment) {
    try {
      return ColumnExpression.bind(
          mask.mask().with(), mask.expression(), source.columns(), column, environment);
    } catch (MistakeException e) {
      Field field = source.columns().get(column);
      String misfit =
          "this mask does not fit the column '%s', which is %s: "
              .formatted(field.name(), field.type());
      throw new MistakeException(
          e.mistakes().stream()
              .map(
                  m ->
                      new Mistake(
                          m.origin(), m.line(), m.column(), misfit + m.message(), m.excerpt()))
              .toList());
    }
  }

  boolean isMasked(int column) {
    return terms.containsKey(column);
  }

  /** What rules get for a source column. */
  Term term(int column) {
    return isMasked(column)
        ? requireNonNull(terms.get(column))
        : Term.input(column, source.columns().get(column).type());
  }

  /** Refuses a mask under which different rows would get one key, and overwrite each other. */
  void checkKey(int column) {
    if (!isMasked(column)) {
      return;
    }
    boolean isConstant = term(column).reads().isEmpty();
    if (isConstant || MaskTraits.mergesValues(term(column), maskOf(column).expression())) {
      String message =
          "this mask gives %s rows the same value in the key column '%s'; use one that keeps them"
                  .formatted(isConstant ? "all" : "different", source.columns().get(column).name())
              + " apart: MASK_ID(value), SCRAMBLE(value) or FAKE('email', value)";
      throw new MistakeException(maskOf(column).mask().with().mistake(0, message));
    }
  }

  private ParsedMask maskOf(int column) {
    return requireNonNull(policy.masks().get(source.columns().get(column).name()));
  }

  /** A plan on {@link #schema}, as one on the source's own columns. */
  Plan underlie(Plan plan) {
    if (terms.isEmpty()) {
      return plan;
    }
    var masks = new Substitution(terms);
    List<OutputColumn> outputs = new ArrayList<>();
    for (OutputColumn column : plan.outputs()) {
      int unchanged = isMasked(column.sourceColumn()) ? -1 : column.sourceColumn();
      outputs.add(
          new OutputColumn(
              column.field(), column.written(), masks.apply(column.term()), unchanged));
    }
    Term filter = plan.filter();
    return new Plan(
        new InputSchema(source.columns(), plan.input().metadata()),
        outputs,
        filter == null ? null : masks.apply(filter));
  }

  /** The derivation of a key that rules compute from these columns of {@link #schema}. */
  KeyDerivation below(KeyDerivation ofRules, BitSet columns) {
    Set<String> masks = new TreeSet<>();
    columns.stream()
        .filter(this::isMasked)
        .forEach(
            column ->
                masks.add(
                    KeyDerivation.column(source.columns().get(column).name())
                        + KeyExpressions.text(maskOf(column).expression())));
    if (masks.isEmpty()) {
      return ofRules;
    }
    masks.add(Long.toString(ofRules.digest()));
    return KeyDerivation.of(List.copyOf(masks), false);
  }
}
