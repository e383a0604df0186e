package dev.beamcdc.beam;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.TableId;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/**
 * The transforms that apply rules. They run on any runner, and need Java 17 or later.
 *
 * <h2>Rules on elements that have a schema</h2>
 *
 * <p>{@link #select}, {@link #where} and {@link #filter} take Rows, POJOs or Avro records. A
 * mistake in the rule is thrown when the transform is applied.
 *
 * <pre>{@code
 * Schema schema = Schema.builder().addStringField("email").addStringField("country").build();
 * PCollection<Row> users =
 *     pipeline.apply(
 *         "Users",
 *         Create.of(Row.withSchema(schema).addValues("Al@example.com", "DE").build())
 *             .withRowSchema(schema));
 * PCollection<Row> emails = users.apply(Cdc.select("LOWER(email) AS email").where("country = 'DE'"));
 * }</pre>
 *
 * <h2>Rules on a change stream</h2>
 *
 * <p>A change stream is a {@code PCollection<ChangeBatch>}, which can hold many tables. It comes
 * from a source under {@code dev.beamcdc.io}, from {@code ChangeMessages.decode} after any Beam
 * source, or from {@link #fromRows}. This applies a rule to a table, and gives its changes as Rows
 * for a sink that upserts:
 *
 * <pre>{@code
 * Rules rules =
 *     Rules.of(TransformRule.forTables("shop.customers").withProjection("id, UPPER(name) AS name"));
 * Schema columns = Schema.builder().addInt64Field("id").addStringField("name").build();
 * PCollection<Row> upserts =
 *     changes.apply(Cdc.applyRules(rules)).apply(Cdc.toRows("shop.customers", columns, "id"));
 * }</pre>
 *
 * <p>To edit changes in a DoFn of your own, use {@link #toEvents} and {@link #toBatches}. To write
 * them with a client of your own, use {@link #inOrder}.
 *
 * <h2>Errors</h2>
 *
 * <p>A value that cannot be computed fails the job. With {@code withBadRecordErrorHandler}, its row
 * goes to one of Beam's error handlers instead.
 */
public final class Cdc {
  private Cdc() {}

  /**
   * Computes columns from each row of a {@code PCollection} that has a schema.
   *
   * <pre>{@code
   * PCollection<Row> masked =
   *     customers.apply(
   *         Cdc.select("*, FAKE('email', email) AS email").where("country = 'DE'").withMaskKey(key));
   * }</pre>
   */
  public static SelectRows select(String projection) {
    checkArgument(projection != null, "the projection is null");
    return new SelectRows(projection);
  }

  /**
   * Keeps the rows for which a condition is TRUE, with all their columns. If the rows are changes,
   * an update that leaves the filter becomes a delete.
   *
   * <pre>{@code
   * PCollection<Row> german = customers.apply(Cdc.where("country = 'DE'"));
   * }</pre>
   */
  public static SelectRows where(String filter) {
    return new SelectRows(null).where(filter);
  }

  /**
   * Keeps the elements for which a condition is TRUE. Unlike {@link #where}, it gives the elements
   * themselves, with their coder.
   *
   * <pre>{@code
   * PCollection<Order> placed = orders.apply(Cdc.filter("qty > 0"));
   * }</pre>
   *
   * <p>Before an option, Java needs the type spelled out, as in {@code
   * Cdc.<Order>filter(condition).withTimeZone(zone)}.
   */
  public static <T> FilterElements<T> filter(String condition) {
    return new FilterElements<>(where(condition));
  }

  /**
   * Applies rules to a change stream of any number of tables. A change that a rule cannot be
   * applied to fails the job, unless there is an error handler. {@link TableMetrics} has the
   * counts.
   *
   * <pre>{@code
   * Rules rules =
   *     Rules.of(
   *         TransformRule.forTables("shop.customers").withProjection("id, UPPER(name) AS name"));
   * PCollection<ChangeBatch> checked =
   *     changes.apply(
   *         Cdc.applyRules(rules).withKnownSchema("shop.customers", "id INT, name STRING", "id"));
   * }</pre>
   *
   * <p>Applying it throws a {@link dev.beamcdc.syntax.MistakeException} for the mistakes that show
   * without a schema, or with a known one.
   */
  public static ApplyRules applyRules(Rules rules) {
    return new ApplyRules(rules, BadEvents.FAIL, List.of());
  }

  /**
   * Gives one table's changes as Rows of these columns, followed by {@link ToRows#CHANGE_TYPE} and
   * {@link ToRows#SEQUENCE_NUMBER}. Columns outside the key become nullable.
   *
   * <pre>{@code
   * Schema columns = Schema.builder().addInt64Field("id").addStringField("email").build();
   * PCollection<Row> upserts = changes.apply(Cdc.toRows("shop.customers", columns, "id"));
   * }</pre>
   *
   * @param table its dotted name, after any route. As in a rule, case does not matter and leading
   *     parts can be left out.
   */
  public static ToRows toRows(String table, Schema columns, String... primaryKey) {
    return ToRows.of(TableId.parse(table), columns, List.of(primaryKey));
  }

  /**
   * Turns Rows like those of {@link #toRows} into changes. The sequence number may also be an
   * INT64. If the Rows have no {@link ToRows#CHANGE_TYPE}, their {@code ValueKind} says what each
   * one does.
   *
   * <pre>{@code
   * PCollection<ChangeBatch> again = upserts.apply(Cdc.fromRows("shop.customers", "id"));
   * }</pre>
   */
  public static PTransform<PCollection<Row>, PCollection<ChangeBatch>> fromRows(
      String table, String... primaryKey) {
    return new FromRows(TableId.parse(table), List.of(primaryKey));
  }

  /**
   * Drops what is stale or repeated, for each key. Whoever applies the remaining changes of a key
   * one after another ends with its right row, in whatever order they reached this step. A TRUNCATE
   * becomes a delete of each key, and an update of a key a delete and an insert.
   *
   * <pre>{@code
   * changes.apply(Cdc.inOrder().writeTo(NameCache::new));
   * }</pre>
   *
   * <p>The output is in the global window. Beam promises no order between two steps: Flink and
   * Dataflow keep it up to the next shuffle, and the Direct runner does not. {@link
   * InOrder#writeTo} keeps it on every runner.
   */
  public static InOrder inOrder() {
    return new InOrder(SchemaChangePolicy.DEFAULT, BadEvents.FAIL);
  }

  /**
   * Takes batches apart into events with Beam Rows. This looks a column up in a side input:
   *
   * <pre>{@code
   * static final class AddTier extends DoFn<ChangeEvent, ChangeEvent> {
   *   @ProcessElement
   *   public void process(
   *       @Element ChangeEvent event,
   *       @SideInput("tiers") Map<String, String> tiers,
   *       OutputReceiver<ChangeEvent> out) {
   *     out.output(event.withColumnFrom("tier", FieldType.STRING, "country", tiers::get));
   *   }
   * }
   * }</pre>
   *
   * <pre>{@code
   * PCollectionView<Map<String, String>> tiers = tierByCountry.apply(View.asMap());
   * PCollection<ChangeBatch> enriched =
   *     changes
   *         .apply(Cdc.toEvents())
   *         .apply(ParDo.of(new AddTier()).withSideInput("tiers", tiers))
   *         .apply(Cdc.toBatches());
   * }</pre>
   */
  public static ToEvents toEvents() {
    return new ToEvents(EventTime.OF_ELEMENT);
  }

  /**
   * Joins events into batches. {@link #toEvents} gives each its timestamp, window and pane back,
   * and has an example.
   */
  public static PTransform<PCollection<ChangeEvent>, PCollection<ChangeBatch>> toBatches() {
    return new ToBatches();
  }
}
