package dev.beamcdc.beam;

import static dev.beamcdc.change.ChangeText.at;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.ChangeText;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.syntax.MistakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline.PipelineExecutionException;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.CoderProperties;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.GroupByKey;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Values;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.api.Test;

class ApplyRulesTest {
  private static final Schema ROWS =
      Schema.builder().addInt32Field("id").addStringField("name").build();
  private static final ChangeEvents CUSTOMERS =
      ChangeEvents.forTable(TableId.parse("shop.customers"), "id");
  private static final Rules KEEP =
      Rules.of(TransformRule.forTables("shop.customers").withFilter("id > 0"));

  private final TestPipeline pipeline = TestPipeline.create().enableAbandonedNodeEnforcement(false);

  private PCollection<ChangeBatch> oneInsert() {
    return pipeline.apply(Create.of(insert(1))).apply(Cdc.toBatches());
  }

  @Test
  void aKnownSchemaShowsATypoWhenTheGraphIsBuilt() {
    Rules typo = Rules.of(TransformRule.forTables("shop.customers").withProjection("id, nmae"));
    ApplyRules checked =
        Cdc.applyRules(typo).withKnownSchema("shop.customers", ROWS, "id").withFetchAllowed();

    String message =
        assertThrows(MistakeException.class, () -> oneInsert().apply(checked)).getMessage();

    assertThat(message, stringContainsInOrder("table shop.customers", "nmae", "'name'"));
  }

  @Test
  void aKnownTableThatNoRuleMatchesFailsWhenTheGraphIsBuilt() {
    ApplyRules checked = Cdc.applyRules(KEEP).withKnownSchema("shop.orders", "id INT");

    assertThrows(ChangeException.class, () -> oneInsert().apply(checked));
  }

  @Test
  void rulesThatFitTheKnownSchemaRun() {
    Rules rules =
        Rules.of(
            TransformRule.forTables("shop.customers").withProjection("id, UPPER(name) AS name"));
    PCollection<ChangeBatch> changes =
        oneInsert()
            .apply(
                Cdc.applyRules(rules)
                    .withKnownSchema("shop.customers", "id INT, name STRING", "id"));

    PAssert.that(changes.apply(MapElements.into(TypeDescriptors.integers()).via(ChangeBatch::size)))
        .containsInAnyOrder(1);
    pipeline.run().waitUntilFinish();
  }

  @Test
  void theManualsExampleRunsAndCounts() throws Exception {
    PCollection<ChangeEvent> events =
        pipeline.apply(
            Create.of(
                insert(1),
                insert(2),
                CUSTOMERS.update(row(2, "a"), row(3, "b"), at(5)),
                CUSTOMERS.delete(row(4, "c"), at(6))));
    Rules rules =
        Rules.of(
            TransformRule.forTables("shop.customers")
                .withProjection("id, UPPER(name) AS name")
                .withFilter("id > 1"));
    PCollection<ChangeEvent> masked =
        events.apply(Cdc.toBatches()).apply(Cdc.applyRules(rules)).apply(Cdc.toEvents());

    PAssert.that(
            masked.apply(
                MapElements.into(TypeDescriptors.strings())
                    .via(
                        event ->
                            event.operation()
                                + " "
                                + (event.after() == null ? event.before() : event.after())
                                    .getValues())))
        .containsInAnyOrder("INSERT [2, A]", "DELETE [2, A]", "INSERT [3, B]", "DELETE [4, C]");
    assertThat(
        TableMetrics.of(pipeline.run().metrics()),
        is(Map.of("shop.customers", new TableMetrics(4, 4, 1, 0))));
    String example =
        Files.readString(Path.of("../docs/rules.md")).split("```java|```\n\n\\| name", -1)[1];
    String source = Files.readString(Path.of("src/test/java/dev/beamcdc/beam/ApplyRulesTest.java"));
    assertThat(source.replaceAll("\\s", ""), containsString(example.replaceAll("\\s", "")));
  }

  @Test
  void aLoadsMarkersAreNotCountedAsChanges() {
    TableId table = TableId.parse("shop.customers");
    TableSchema schema = ChangeText.schema("(id INT, name STRING)");
    PCollection<ChangeBatch> markers =
        pipeline.apply(
            "Markers",
            Create.of(
                    ChangeBatch.startOfLoad(table, schema, at(0), 0),
                    ChangeBatch.endOfLoad(table, schema, at(0), 0))
                .withCoder(ChangeBatchCoder.of()));
    PCollectionList.of(markers)
        .and(oneInsert())
        .apply(Flatten.pCollections())
        .apply(Cdc.applyRules(KEEP));

    assertThat(
        TableMetrics.of(pipeline.run().metrics()),
        is(Map.of("shop.customers", new TableMetrics(1, 1, 0, 0))));
  }

  @Test
  void eventsKeepTheirTimestampsInSlidingWindows() {
    // One element fans out in one bundle, latest first, into more rows than a batch holds.
    PCollection<ChangeEvent> events =
        pipeline
            .apply(Create.of(ChangeBatch.MAX_ROWS + 2))
            .apply(ParDo.of(new FanOut()))
            .apply(
                Window.into(SlidingWindows.of(Duration.millis(4000)).every(Duration.millis(2000))));
    PCollection<ChangeBatch> batches = events.apply(Cdc.toBatches());
    PAssert.that(batches.apply(MapElements.into(TypeDescriptors.integers()).via(ChangeBatch::size)))
        .containsInAnyOrder(ChangeBatch.MAX_ROWS, 2, ChangeBatch.MAX_ROWS, 2);
    PAssert.that(describe(batches))
        .containsInAnyOrder(
            IntStream.rangeClosed(1, ChangeBatch.MAX_ROWS + 2)
                .boxed()
                .flatMap(
                    id ->
                        Stream.of(1999, 3999)
                            .map(end -> id + " at " + id + " until " + end + " UNKNOWN"))
                .toList());
    pipeline.run();
  }

  @Test
  void eventsKeepTheirPanes() {
    TestStream<ChangeEvent> stream =
        TestStream.create(ChangeEventCoder.of())
            .addElements(TimestampedValue.of(insert(1), Instant.ofEpochMilli(1)))
            .advanceWatermarkTo(Instant.ofEpochMilli(20))
            .addElements(TimestampedValue.of(insert(2), Instant.ofEpochMilli(2)))
            .advanceWatermarkToInfinity();
    PCollection<ChangeEvent> events =
        pipeline
            .apply(stream)
            .apply(
                Window.<ChangeEvent>into(FixedWindows.of(Duration.millis(10)))
                    .withAllowedLateness(Duration.standardHours(1))
                    .discardingFiredPanes())
            .apply(WithKeys.of(0))
            .apply(GroupByKey.create())
            .apply(Values.create())
            .apply(Flatten.iterables());
    PAssert.that(describe(events.apply(Cdc.toBatches())))
        .containsInAnyOrder("1 at 9 until 9 ON_TIME", "2 at 9 until 9 LATE");
    pipeline.run();
  }

  @Test
  void aRowErrorFailsTheJobWithoutTheValue() {
    Rules rules = Rules.of(TransformRule.forTables("shop.t").withProjection("CAST(v AS INT) AS n"));
    pipeline
        .apply(Create.of(ChangeText.batch(ChangeText.schema("(v STRING)"), "INSERT [\"secret\"]")))
        .apply(Cdc.applyRules(rules));
    String message = assertThrows(PipelineExecutionException.class, pipeline::run).getMessage();
    assertThat(message, containsString("table shop.t, rule 'shop.t', column 'n'"));
    assertThat(message, not(containsString("secret")));
  }

  @Test
  void aSyntaxMistakeIsThrownBeforeTheJobStarts() {
    Rules rules = Rules.of(TransformRule.forTables("shop.t").withFilter("id >"));
    PCollection<ChangeBatch> changes = pipeline.apply(Create.of(insert(1))).apply(Cdc.toBatches());
    assertThrows(MistakeException.class, () -> changes.apply(Cdc.applyRules(rules)));
  }

  @Test
  void rulesAreDisplayed() {
    List<String> items =
        DisplayData.from(Cdc.applyRules(KEEP)).items().stream()
            .map(item -> item.getKey() + "=" + item.getValue())
            .toList();
    assertThat(items, hasItem("rule1.filter=id > 0"));
  }

  @Test
  void anEventShowsItsRowsAndWhatIsAbsent() throws Exception {
    ChangeBatch batch =
        ChangeText.batch(
            ChangeText.schema("(id INT NOT NULL, name STRING NOT NULL) key id"),
            "UPDATE [1, ?] [1, \"b\"]");
    ChangeEvent event = new ChangeEvent(batch, 0);
    assertThat(event.after(), is(row(1, "b")));
    assertThat(event.before().getValues(), is(Arrays.asList(1, null)));
    assertThat(event.absentBefore(), is(List.of("name")));
    assertThat(event.absentAfter(), is(List.of()));
    CoderProperties.coderDecodeEncodeEqual(ChangeEventCoder.of(), event);
    CoderProperties.coderSerializable(ChangeEventCoder.of());
    CoderProperties.coderSerializable(ChangeBatchCoder.of());
  }

  private static PCollection<String> describe(PCollection<ChangeBatch> batches) {
    return batches
        .apply(Cdc.applyRules(KEEP))
        .apply(Cdc.toEvents())
        .apply(ParDo.of(new Describe()));
  }

  private static ChangeEvent insert(int id) {
    return CUSTOMERS.insert(row(id, "a"), at(id));
  }

  private static Row row(int id, String name) {
    return Row.withSchema(ROWS).addValues(id, name).build();
  }

  static final class FanOut extends DoFn<Integer, ChangeEvent> {
    @ProcessElement
    public void process(ProcessContext context) {
      for (int id = context.element(); id > 0; id--) {
        context.outputWithTimestamp(insert(id), Instant.ofEpochMilli(id));
      }
    }
  }

  static final class Describe extends DoFn<ChangeEvent, String> {
    @ProcessElement
    public void process(ProcessContext context, BoundedWindow window) {
      context.output(
          "%d at %d until %d %s"
              .formatted(
                  context.element().after().getInt32("id"),
                  context.timestamp().getMillis(),
                  window.maxTimestamp().getMillis(),
                  context.pane().getTiming()));
    }
  }
}
