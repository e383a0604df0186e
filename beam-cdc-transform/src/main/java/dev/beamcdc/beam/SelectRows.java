package dev.beamcdc.beam;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import dev.beamcdc.beam.row.EvaluateRowsFn;
import dev.beamcdc.beam.row.RowRule;
import dev.beamcdc.beam.row.TimedRowsCoder;
import dev.beamcdc.beam.row.UnbatchFn;
import dev.beamcdc.beam.schema.DateFields;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.ai.Models;
import dev.beamcdc.function.media.FetchAccess;
import dev.beamcdc.function.udf.Udf;
import dev.beamcdc.function.udf.UserFunctions;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Function;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.errorhandling.ErrorHandler;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Projects and filters any {@link PCollection} that has a schema. See {@link Cdc#select} and {@link
 * Cdc#where}.
 *
 * <p>The output's schema is known when the transform is applied, and a mistake in the rule is
 * thrown then, as a {@link dev.beamcdc.syntax.MistakeException}. Each row keeps its timestamp,
 * window and pane. A value that cannot be computed fails the job, unless there is an error handler.
 */
public final class SelectRows extends PTransform<PCollection<?>, PCollection<Row>> {
  private static final long serialVersionUID = 1;

  private final RowRule rule;
  private final BadEvents badEvents;

  SelectRows(@Nullable String projection) {
    this(new RowRule(projection, null, Environment.DEFAULT), BadEvents.FAIL);
  }

  private SelectRows(RowRule rule, BadEvents badEvents) {
    this.rule = rule;
    this.badEvents = badEvents;
  }

  /** Keeps the rows for which this is TRUE. It reads the projection's aliases, then the input. */
  public SelectRows where(String filter) {
    checkArgument(filter != null, "the filter is null");
    checkState(rule.filter() == null, "there is a filter already: join the two with AND");
    return new SelectRows(
        new RowRule(rule.projection(), filter, rule.environment(), rule.declared()), badEvents);
  }

  /**
   * Gives Rows of this schema. Its fields are matched to the rule's columns by name when the
   * transform is applied. A value is never rounded or cut: one that does not fit is that row's
   * error.
   *
   * <pre>{@code
   * Schema visits = Schema.builder().addInt64Field("id").addDateTimeField("seen").build();
   * PCollection<String> json =
   *     customers.apply(Cdc.select("id, NOW() AS seen").into(visits)).apply(ToJson.of());
   * }</pre>
   */
  public SelectRows into(Schema schema) {
    checkArgument(schema != null, "the schema is null");
    checkState(rule.declared() == null, "into() was called already");
    return new SelectRows(
        new RowRule(rule.projection(), rule.filter(), rule.environment(), schema), badEvents);
  }

  /**
   * Gives objects of a class that has a Beam schema, as {@link #into(Schema)} gives Rows. Call it
   * last.
   *
   * <pre>{@code
   * PCollection<Contact> contacts =
   *     customers.apply(Cdc.select("id, LOWER(email) AS email").into(Contact.class));
   * }</pre>
   */
  public <T> PTransform<PCollection<?>, PCollection<T>> into(Class<T> type) {
    checkArgument(type != null, "the class is null");
    checkArgument(type != Row.class, "give into() the schema of the Rows, not their class");
    checkState(rule.declared() == null, "into() was called already");
    return new SelectObjects<>(this, type);
  }

  /** Sets the zone of calendar operations on TIMESTAMP_LTZ values, which is UTC by default. */
  public SelectRows withTimeZone(ZoneId zone) {
    checkArgument(zone != null, "the time zone is null");
    return withEnvironment(rule.environment().withZone(zone));
  }

  /**
   * Sets the secret of MASK_ID, FAKE, SCRAMBLE and SHIFT_DATE.
   *
   * @throws IllegalArgumentException if it has fewer than 32 characters
   */
  public SelectRows withMaskKey(String key) {
    return withEnvironment(rule.environment().withMaskKey(key));
  }

  /**
   * Lets rules call a Flink CDC {@code UserDefinedFunction} or a Flink SQL {@code ScalarFunction}
   * by this name, in place of any built-in function of that name.
   *
   * @throws IllegalArgumentException if the class is not fit to be a function, or the name is taken
   */
  public SelectRows withFunction(String name, Class<?> udf) {
    return withFunction(name, udf, Map.of());
  }

  /** Adds a UDF that reads these options from its context. */
  public SelectRows withFunction(String name, Class<?> udf, Map<String, String> options) {
    return withEnvironment(UserFunctions.withFunction(rule.environment(), name, udf, options));
  }

  /** Lets the rule call a lambda, a serializable object or a Python function. See {@link Udf}. */
  public SelectRows withFunction(String name, Udf udf) {
    return withEnvironment(UserFunctions.withFunction(environment(), name, udf));
  }

  /** See {@link dev.beamcdc.change.Rules#withUdfDebugging}. Errors can then show row values. */
  public SelectRows withUdfDebugging() {
    return withEnvironment(environment().withUdfDebugging(true));
  }

  /** Adds the functions that a class declares with {@link dev.beamcdc.function.SqlFunction}. */
  public SelectRows withFunctions(Class<?> declarations) {
    return withEnvironment(UserFunctions.withFunctions(rule.environment(), declarations));
  }

  /** See {@link dev.beamcdc.change.Rules#withModel}. */
  public SelectRows withModel(String name, String type, Map<String, String> options) {
    return withEnvironment(Models.withModel(rule.environment(), name, type, options));
  }

  /** Hands each row on which the rule fails over to the handler, and goes on with the others. */
  public SelectRows withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
    return new SelectRows(rule, BadEvents.to(handler));
  }

  /** The time zone, the clock, the functions and the models. */
  public Environment environment() {
    return rule.environment();
  }

  public SelectRows withEnvironment(Environment environment) {
    return new SelectRows(
        new RowRule(rule.projection(), rule.filter(), environment, rule.declared()), badEvents);
  }

  /**
   * Lets FETCH_CONTENT read below these URIs too, such as {@code gs://bucket/photos/}, {@code
   * file:///data/} or a server with a private address.
   *
   * @throws IllegalArgumentException if one is no URI of a server, a bucket or a folder
   */
  public SelectRows withFetchAllowed(String... prefixes) {
    return withEnvironment(FetchAccess.allow(rule.environment(), prefixes));
  }

  @Override
  public PCollection<Row> expand(PCollection<?> input) {
    return select(input);
  }

  private <T> PCollection<Row> select(PCollection<T> input) {
    return evaluate(input, inputSchema(input), input.getToRowFunction(), RowCoder::of);
  }

  /** The schema as the rule sees it, in which Avro's dates are dates. */
  Schema inputSchema(PCollection<?> input) {
    checkArgument(
        input.hasSchema(),
        "%s has no schema: call setRowSchema on a PCollection<Row>, or give its class a"
            + " @DefaultSchema",
        input.getName());
    DateFields dates = DateFields.of((SchemaCoder<?>) input.getCoder());
    ZoneId zone = rule.environment().zone();
    for (String column : dates.ambiguous()) {
      checkArgument(
          zone.normalized().equals(ZoneOffset.UTC) || !rule.computesWith(dates.schema(), column),
          "the coder of %s does not say whether '%s' holds Avro dates or timestamps, and a date"
              + " would shift in the zone %s: call setCoder(AvroUtils.schemaCoder(avroSchema)) on it",
          input.getName(),
          column,
          zone);
    }
    return dates.schema();
  }

  /**
   * There are two steps because what a DoFn outputs at the end of a bundle loses its pane. So
   * results travel in batches to a second DoFn, which restores it.
   */
  <T> PCollection<Row> evaluate(
      PCollection<T> input,
      Schema schema,
      SerializableFunction<T, Row> toRow,
      Function<Schema, Coder<Row>> outputCoder) {
    Schema output = rule.outputSchema(schema);
    Coder<Row> rowCoder = outputCoder.apply(output);
    var evaluateFn =
        new EvaluateRowsFn<>(
            rule, schema, output, toRow, badEvents.failsJob() ? null : BadEvents.TAG);
    return badEvents
        .apply("Evaluate", input, ParDo.of(evaluateFn))
        .setCoder(new TimedRowsCoder(rowCoder))
        .apply("Unbatch", ParDo.of(new UnbatchFn()))
        .setCoder(rowCoder);
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder
        .addIfNotNull(DisplayData.item("projection", rule.projection()).withLabel("Projection"))
        .addIfNotNull(DisplayData.item("filter", rule.filter()).withLabel("Filter"))
        .add(
            DisplayData.item("timeZone", rule.environment().zone().getId()).withLabel("Time zone"));
  }
}
