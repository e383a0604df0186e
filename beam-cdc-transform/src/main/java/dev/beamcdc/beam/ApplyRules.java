package dev.beamcdc.beam;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.beamcdc.beam.schema.BeamTypes;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.Mask;
import dev.beamcdc.change.Rejection;
import dev.beamcdc.change.RuleStage;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.change.rule.RuleResult;
import dev.beamcdc.function.FunctionCounters;
import dev.beamcdc.function.FunctionSession;
import dev.beamcdc.function.udf.Udf;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.Syntax;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Selection;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.errorhandling.ErrorHandler;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * Applies rules to a change stream; see {@link Cdc#applyRules}. It keeps no state and holds nothing
 * back, so each batch keeps its timestamp, window and pane.
 */
public final class ApplyRules
    extends PTransform<PCollection<ChangeBatch>, PCollection<ChangeBatch>> {
  private static final long serialVersionUID = 1;

  private final Rules rules;
  private final BadEvents badEvents;
  private final ImmutableList<KnownSchema> knownSchemas;

  record KnownSchema(TableId table, TableSchema schema) implements Serializable {}

  ApplyRules(Rules rules, BadEvents badEvents, List<KnownSchema> knownSchemas) {
    this.rules = rules;
    this.badEvents = badEvents;
    this.knownSchemas = ImmutableList.copyOf(knownSchemas);
  }

  private ApplyRules withRules(Rules other) {
    return new ApplyRules(other, badEvents, knownSchemas);
  }

  /**
   * Checks the rules against a table's columns when the transform is applied, so that a misspelt
   * column or a wrong type fails before the job starts. Call it for each table, or for each version
   * of one. It is only a check: each change is still evaluated with its own schema.
   *
   * <pre>{@code
   * changes.apply(
   *     Cdc.applyRules(rules).withKnownSchema("shop.customers", "id INT, name STRING", "id"));
   * }</pre>
   *
   * @param table the whole name, as the changes have it
   * @param columns names and types, separated by commas
   */
  public ApplyRules withKnownSchema(String table, String columns, String... primaryKey) {
    return withKnownColumns(table, Syntax.schema(SourceText.of("columns", columns)), primaryKey);
  }

  /** The same check, for columns that a Beam schema describes. */
  public ApplyRules withKnownSchema(String table, Schema columns, String... primaryKey) {
    return withKnownColumns(table, BeamTypes.toColumns(columns), primaryKey);
  }

  private ApplyRules withKnownColumns(String table, List<Field> columns, String... primaryKey) {
    List<KnownSchema> all = new ArrayList<>(knownSchemas);
    all.add(
        new KnownSchema(
            TableId.parse(table), TableSchema.of(columns).withPrimaryKey(List.of(primaryKey))));
    return new ApplyRules(rules, badEvents, all);
  }

  /** See {@link Rules#withFunction(String, Class)}. */
  public ApplyRules withFunction(String name, Class<?> udf) {
    return withFunction(name, udf, Map.of());
  }

  /** Adds a UDF that reads these options from its context. */
  public ApplyRules withFunction(String name, Class<?> udf, Map<String, String> options) {
    return withRules(rules.withFunction(name, udf, options));
  }

  /** See {@link Rules#withFunction(String, Udf)}. */
  public ApplyRules withFunction(String name, Udf udf) {
    return withRules(rules.withFunction(name, udf));
  }

  /** See {@link Rules#withFunctions}. */
  public ApplyRules withFunctions(Class<?> declarations) {
    return withRules(rules.withFunctions(declarations));
  }

  /**
   * Hands each change that a rule cannot be applied to over to the handler, and goes on with the
   * others. A mistake in a rule and a table that matches none still fail the job.
   */
  public ApplyRules withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
    return new ApplyRules(rules, BadEvents.to(handler), knownSchemas);
  }

  /** See {@link Rules#withModel}. */
  public ApplyRules withModel(String name, String type, Map<String, String> options) {
    return withRules(rules.withModel(name, type, options));
  }

  /** See {@link Rules#withFetchAllowed}. */
  public ApplyRules withFetchAllowed(String... prefixes) {
    return withRules(rules.withFetchAllowed(prefixes));
  }

  @Override
  public PCollection<ChangeBatch> expand(PCollection<ChangeBatch> changes) {
    // Not earlier, since only now are all functions and models known.
    CompiledRules compiled = CompiledRules.of(rules);
    for (KnownSchema known : knownSchemas) {
      var unused = compiled.outputSchema(known.table(), known.schema());
    }
    RuleListeners.tell(changes, rules);
    return badEvents
        .apply("Evaluate", changes, ParDo.of(new RulesFn(rules, badEvents)))
        .setCoder(ChangeBatchCoder.of());
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    display.add(DisplayData.item("timeZone", rules.timeZone().getId()).withLabel("Time zone"));
    display.add(
        DisplayData.item("unmatchedTables", rules.unmatchedTables().name().toLowerCase(Locale.ROOT))
            .withLabel("Unmatched tables"));
    for (int i = 0; i < rules.masks().size(); i++) {
      Mask mask = rules.masks().get(i);
      display.add(
          DisplayData.item("mask" + (i + 1), mask.columns() + " with " + mask.with())
              .withLabel("Mask " + (i + 1)));
    }
    for (int i = 0; i < rules.transforms().size(); i++) {
      TransformRule rule = rules.transforms().get(i);
      show(display, i + 1, "source-table", rule.sourceTable());
      show(display, i + 1, "projection", rule.projection());
      show(display, i + 1, "filter", rule.filter());
      show(display, i + 1, "primary-keys", rule.primaryKeys());
    }
  }

  private static void show(
      DisplayData.Builder display, int rule, String key, @Nullable SourceText source) {
    if (source != null) {
      // Its toString leaves out what came from the environment, which may be a secret.
      String text = source.toString();
      display.add(
          DisplayData.item("rule" + rule + "." + key, text).withLabel("Rule " + rule + " " + key));
    }
  }

  static final class RulesFn extends DoFn<ChangeBatch, ChangeBatch> {
    private static final long serialVersionUID = 1;

    private final Rules rules;
    private final BadEvents badEvents;
    private transient @Nullable CompiledRules compiled;
    private transient @Nullable FunctionSession session;
    private transient @Nullable Set<Map.Entry<TableId, TableSchema>> covered;

    RulesFn(Rules rules, BadEvents badEvents) {
      this.rules = rules;
      this.badEvents = badEvents;
    }

    @Setup
    public void open() {
      compiled = CompiledRules.of(rules);
      compiled.checkWorker();
      session = rules.environment().open();
      covered = new HashSet<>();
    }

    @ProcessElement
    public void process(ProcessContext context) {
      ChangeBatch batch = context.element();
      if (batch.ruleStage() == RuleStage.FINAL) {
        TableMetrics.count(batch, new RuleResult(batch, 0, List.of()));
        context.output(batch);
        return;
      }
      CompiledRules bound = requireNonNull(compiled);
      if (!batch.schema().columns().isEmpty()) {
        if (requireNonNull(covered).add(Map.entry(batch.table(), batch.schema()))) {
          RuleCoverage.count(bound, batch.table(), batch.schema());
        }
        WithheldWarnings.warn(bound, batch.table(), batch.schema());
      }
      requireNonNull(session)
          .runInParts(
              Selection.all(batch.size()),
              (rows, call) -> {
                ChangeBatch part = batch.select(rows);
                return Map.entry(part, bound.apply(part, call));
              },
              result -> emit(result.getKey(), result.getValue(), context));
      session.counts().drain((name, n) -> Metrics.counter(FunctionCounters.NAMESPACE, name).inc(n));
    }

    private void emit(ChangeBatch batch, RuleResult applied, ProcessContext context) {
      TableMetrics.count(batch, applied);
      for (Rejection rejection : applied.rejections()) {
        badEvents.report(DeadLetter.rejectedByRules(batch, rejection), context);
      }
      if (applied.output().size() > 0) {
        ChangeBatch output = applied.output().withRuleStage(RuleStage.TRANSFORMED);
        requireNonNull(compiled).router().route(output).forEach(context::output);
      }
    }

    @Teardown
    public void close() {
      if (session != null) {
        session.close();
      }
    }
  }
}
