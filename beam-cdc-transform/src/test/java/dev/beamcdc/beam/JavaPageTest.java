package dev.beamcdc.beam;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.beam.sink.ChangeKey;
import dev.beamcdc.beam.sink.ChangeWriter;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeText;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.FlatMapElements;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Regex;
import org.apache.beam.sdk.transforms.ToJson;
import org.apache.beam.sdk.transforms.View;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionView;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/java.md, and of the Javadoc of {@link Cdc}. */
public class JavaPageTest {
  private static final Instant EVENING = Instant.parse("2024-01-01T20:00:00Z");
  private static final Schema CUSTOMERS =
      Schema.builder()
          .addInt64Field("id")
          .addStringField("email")
          .addStringField("country")
          .addLogicalTypeField("joined", SqlTypes.TIMESTAMP)
          .build();

  private final TestPipeline pipeline = TestPipeline.create().enableAbandonedNodeEnforcement(false);
  private final PCollection<Row> customers =
      pipeline.apply(
          Create.of(
                  row(CUSTOMERS, 1L, "al@example.com", "DE", EVENING),
                  row(CUSTOMERS, 2L, "bo@example.com", "FR", Instant.EPOCH))
              .withRowSchema(CUSTOMERS));

  @Test
  void everyExampleIsInThisFile() throws IOException {
    checkExamples(Files.readString(Path.of("../docs/java.md")), "```java\\R(.*?)```");
  }

  @Test
  void everyJavadocExampleIsInThisFile() throws IOException {
    String cdc = Files.readString(Path.of("src/main/java/dev/beamcdc/beam/Cdc.java"));
    checkExamples(cdc.replaceAll("(?m)^ *\\*", ""), "<pre>\\{@code(.*?)}</pre>");
  }

  private static void checkExamples(String text, String pattern) throws IOException {
    String source = Files.readString(Path.of("src/test/java/dev/beamcdc/beam/JavaPageTest.java"));
    List<String> examples =
        Pattern.compile(pattern, Pattern.DOTALL)
            .matcher(text)
            .results()
            .map(match -> match.group(1).replaceAll("\\s", ""))
            .toList();

    assertThat(examples, not(empty()));
    examples.forEach(example -> assertThat(source.replaceAll("\\s", ""), containsString(example)));
  }

  @Test
  void masksAndFilters() {
    String key = RuleRun.MASK_KEY;
    PCollection<Row> masked =
        customers.apply(
            Cdc.select("*, FAKE('email', email) AS email")
                .where("country = 'DE'")
                .withMaskKey(key));

    String fake = "frederic.treutel.qqxwv4szaxr7sd@example.org";
    PAssert.that(masked).containsInAnyOrder(row(masked.getSchema(), 1L, fake, "DE", EVENING));
    pipeline.run();
  }

  @Test
  void selectsFromRows() {
    Schema schema = Schema.builder().addStringField("email").addStringField("country").build();
    PCollection<Row> users =
        pipeline.apply(
            "Users",
            Create.of(Row.withSchema(schema).addValues("Al@example.com", "DE").build())
                .withRowSchema(schema));
    PCollection<Row> emails =
        users.apply(Cdc.select("LOWER(email) AS email").where("country = 'DE'"));

    PAssert.that(emails).containsInAnyOrder(row(emails.getSchema(), "al@example.com"));
    pipeline.run();
  }

  @Test
  void filtersRows() {
    PCollection<Row> german = customers.apply(Cdc.where("country = 'DE'"));

    PAssert.that(german).containsInAnyOrder(row(CUSTOMERS, 1L, "al@example.com", "DE", EVENING));
    pipeline.run();
  }

  private PCollection<ChangeBatch> oneCustomer() {
    return pipeline.apply(
        "Changes",
        Create.of(
            ChangeText.batch(
                    ChangeText.schema("(id INT, name STRING) key id"), "INSERT [1, \"al\"]")
                .withTable(TableId.parse("shop.customers"))));
  }

  @Test
  void appliesRulesAndGivesUpserts() {
    PCollection<ChangeBatch> changes = oneCustomer();

    Rules rules =
        Rules.of(
            TransformRule.forTables("shop.customers").withProjection("id, UPPER(name) AS name"));
    Schema columns = Schema.builder().addInt64Field("id").addStringField("name").build();
    PCollection<Row> upserts =
        changes.apply(Cdc.applyRules(rules)).apply(Cdc.toRows("shop.customers", columns, "id"));

    PAssert.that(
            upserts.apply(
                MapElements.into(TypeDescriptors.strings())
                    .via(row -> row.getValues().subList(0, 3).toString())))
        .containsInAnyOrder("[1, AL, UPSERT]");
    pipeline.run();
  }

  @Test
  void appliesRulesThatWereCheckedAgainstAKnownSchema() {
    PCollection<ChangeBatch> changes = oneCustomer();

    Rules rules =
        Rules.of(
            TransformRule.forTables("shop.customers").withProjection("id, UPPER(name) AS name"));
    PCollection<ChangeBatch> checked =
        changes.apply(
            Cdc.applyRules(rules).withKnownSchema("shop.customers", "id INT, name STRING", "id"));

    PAssert.that(
            checked.apply(
                FlatMapElements.into(TypeDescriptors.strings())
                    .via((ChangeBatch batch) -> ChangeText.of(batch))))
        .containsInAnyOrder("INSERT [1, \"AL\"]");
    pipeline.run();
  }

  @DefaultSchema(JavaFieldSchema.class)
  public static class Order {
    public int qty;
  }

  @DefaultSchema(JavaFieldSchema.class)
  public static class Contact {
    public long id;
    public String email = "";
  }

  @Test
  void filtersObjects() {
    Order three = new Order();
    three.qty = 3;
    PCollection<Order> orders = pipeline.apply("Orders", Create.of(new Order(), three));

    PCollection<Order> placed = orders.apply(Cdc.filter("qty > 0"));

    PAssert.that(placed.apply(MapElements.into(TypeDescriptors.integers()).via(order -> order.qty)))
        .containsInAnyOrder(3);
    pipeline.run();
  }

  @Test
  void declaresTheOutput() {
    Schema visits = Schema.builder().addInt64Field("id").addDateTimeField("seen").build();
    PCollection<String> json =
        customers.apply(Cdc.select("id, NOW() AS seen").into(visits)).apply(ToJson.of());
    PCollection<Contact> contacts =
        customers.apply(Cdc.select("id, LOWER(email) AS email").into(Contact.class));

    PAssert.that(json.apply(Regex.replaceAll("[-\\d]{10}T[:.\\d]{12}Z", "now")))
        .containsInAnyOrder("{\"id\":1,\"seen\":\"now\"}", "{\"id\":2,\"seen\":\"now\"}");
    PAssert.that(
            contacts.apply(
                MapElements.into(TypeDescriptors.strings()).via(c -> c.id + " " + c.email)))
        .containsInAnyOrder("1 al@example.com", "2 bo@example.com");
    pipeline.run();
  }

  @Test
  void usesATimeZone() {
    PCollection<Row> days =
        customers.apply(
            Cdc.select("id, CAST(joined AS DATE) AS day").withTimeZone(ZoneId.of("Asia/Tokyo")));
    Schema schema = days.getSchema();

    PAssert.that(days)
        .containsInAnyOrder(
            row(schema, 1L, LocalDate.of(2024, 1, 2)), row(schema, 2L, LocalDate.EPOCH));
    pipeline.run();
  }

  @Test
  void turnsChangesIntoRowsAndBack() {
    PCollection<ChangeBatch> changes =
        pipeline.apply(
            "Changes",
            Create.of(
                ChangeText.batch(
                        ChangeText.schema("(id INT, email STRING) key id"), "INSERT [1, \"a\"]")
                    .withTable(TableId.parse("shop.customers"))));

    Schema columns = Schema.builder().addInt64Field("id").addStringField("email").build();
    PCollection<Row> upserts = changes.apply(Cdc.toRows("shop.customers", columns, "id"));
    PCollection<ChangeBatch> again = upserts.apply(Cdc.fromRows("shop.customers", "id"));

    PAssert.that(
            again.apply(
                FlatMapElements.into(TypeDescriptors.strings())
                    .via((ChangeBatch batch) -> ChangeText.of(batch))))
        .containsInAnyOrder("UPDATE [1, \"a\"]");
    pipeline.run();
  }

  @Test
  void addsAColumnFromASideInputAndKeepsAbsentValues() {
    PCollection<ChangeBatch> changes =
        pipeline.apply(
            "Changes",
            Create.of(
                ChangeText.batch(
                    ChangeText.schema("(id INT, country STRING, bio STRING) key id"),
                    "UPDATE [1, \"DE\", ?]",
                    "UPDATE [2, ?, \"b\"]",
                    "INSERT [3, \"FR\", \"c\"]",
                    "DELETE [4, ?, ?]")));
    PCollection<KV<String, String>> tierByCountry =
        pipeline.apply("Tiers", Create.of(KV.of("DE", "gold")));

    PCollectionView<Map<String, String>> tiers = tierByCountry.apply(View.asMap());
    PCollection<ChangeBatch> enriched =
        changes
            .apply(Cdc.toEvents())
            .apply(ParDo.of(new AddTier()).withSideInput("tiers", tiers))
            .apply(Cdc.toBatches());

    PAssert.that(
            enriched.apply(
                FlatMapElements.into(TypeDescriptors.strings())
                    .via((ChangeBatch batch) -> ChangeText.of(batch))))
        .containsInAnyOrder(
            "UPDATE [1, \"DE\", ?, \"gold\"]",
            "UPDATE [2, ?, \"b\", ?]",
            "INSERT [3, \"FR\", \"c\", null]",
            "DELETE [4, ?, ?, ?]");
    pipeline.run();
  }

  static final class AddTier extends DoFn<ChangeEvent, ChangeEvent> {
    @ProcessElement
    public void process(
        @Element ChangeEvent event,
        @SideInput("tiers") Map<String, String> tiers,
        OutputReceiver<ChangeEvent> out) {
      out.output(event.withColumnFrom("tier", FieldType.STRING, "country", tiers::get));
    }
  }

  private static Row row(Schema schema, Object... values) {
    return Row.withSchema(schema).addValues(values).build();
  }

  private static final Map<Object, Object> NAMES = new ConcurrentHashMap<>();

  static final class NameCache implements ChangeWriter {
    @Override
    public void write(ChangeBatch batch, int row, ChangeKey key) {
      Object id = key.values().get(0);
      if (batch.operation(row) == Operation.DELETE) {
        NAMES.remove(id);
      } else if (!batch.after().column(1).isAbsent(row)) {
        NAMES.put(id, batch.after().column(1).get(row));
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  @Test
  void aSinkOfYourOwnGetsEachKeysChangesInOrder() {
    var columns = List.of(Field.notNull("id", DataType.INT), Field.of("name", DataType.STRING));
    ChangeBatch late =
        ChangeBatch.builder(
                TableId.of("users"), TableSchema.of(columns).withPrimaryKey(List.of("id")))
            .add(Operation.UPDATE, null, List.of(1, "Anna"), Position.log(0, 3, 0, Origin.NONE))
            .add(Operation.DELETE, List.of(2, "Bo"), null, Position.log(0, 4, 0, Origin.NONE))
            .add(Operation.INSERT, null, List.of(1, "Ann"), Position.log(0, 1, 0, Origin.NONE))
            .add(Operation.INSERT, null, List.of(2, "Bo"), Position.log(0, 2, 0, Origin.NONE))
            .build();
    PCollection<ChangeBatch> changes =
        pipeline.apply("Changes", Create.of(late).withCoder(ChangeBatchCoder.of()));

    changes.apply(Cdc.inOrder().writeTo(NameCache::new));
    PipelineResult result = pipeline.run();

    assertEquals(Map.of(1, "Anna"), NAMES);
    assertEquals(Map.of("users", 2L), SupersededChanges.of(result.metrics()));
  }
}
