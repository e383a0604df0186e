package dev.beamcdc.beam;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItems;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.beamcdc.beam.schema.BeamTypes;
import dev.beamcdc.beam.schema.EveryType;
import dev.beamcdc.beam.schema.RowConverter;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline.PipelineExecutionException;
import org.apache.beam.sdk.metrics.MetricNameFilter;
import org.apache.beam.sdk.metrics.MetricsFilter;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;

class SelectRowsTest {
  private static final Schema USERS =
      Schema.builder()
          .addInt64Field("id")
          .addNullableStringField("email")
          .addNullableInt32Field("visits")
          .build();

  private final TestPipeline pipeline = TestPipeline.create().enableAbandonedNodeEnforcement(false);

  @Test
  void projectsAndFiltersByAnAlias() {
    PCollection<Row> result =
        users().apply(Cdc.select("UPPER(email) AS mail, id, id * 10 AS big").where("big > 10"));

    Schema schema = result.getSchema();
    assertThat(schema.getFieldNames(), is(List.of("mail", "id", "big")));
    assertThat(schema.getField("big").getType().getTypeName(), is(Schema.TypeName.INT64));
    PAssert.that(result)
        .containsInAnyOrder(row(schema, "BO@SECRET.EXAMPLE", 2L, 20L), row(schema, null, 3L, 30L));
    pipeline.run();
  }

  @Test
  void editsFieldsOfRowsAndElementsOfArrays() {
    Schema phone = Schema.builder().addStringField("kind").addStringField("number").build();
    Schema people =
        Schema.builder()
            .addNullableRowField("main", phone)
            .addIterableField("others", FieldType.row(phone))
            .build();
    Row home = row(phone, "home", "5550123");
    PCollection<Row> result =
        pipeline
            .apply(
                Create.of(
                        row(people, home, List.of(home, row(phone, "work", "5560199"))),
                        row(people, null, List.of()))
                    .withRowSchema(people))
            .apply(
                Cdc.select(
                    "* EXCEPT (main.kind), LEFT(main.number, 3) AS main.number,"
                        + " TRANSFORM(FILTER(others, p -> p <> main), p -> LEFT(p.number, 3)) AS others"));

    Schema schema = result.getSchema();
    Schema masked = Schema.builder().addNullableStringField("number").build();
    assertThat(schema.getField("main").getType().getRowSchema(), is(masked));
    PAssert.that(result)
        .containsInAnyOrder(
            row(schema, row(masked, "555"), List.of("556")), row(schema, null, List.of()));
    pipeline.run();
  }

  @Test
  void aReplacedColumnNeverKeepsItsOldValue() {
    PCollection<Row> result =
        users().apply(Cdc.select("*, CASE WHEN id = 1 THEN 'hidden' END AS email"));

    Schema schema = result.getSchema();
    PAssert.that(result)
        .containsInAnyOrder(
            row(schema, 1L, "hidden", 5), row(schema, 2L, null, 0), row(schema, 3L, null, null));
    pipeline.run();
  }

  @Test
  void aFilterAloneKeepsTheSchemaAndOnlyTrueRowsAndCountsThem() {
    PCollection<Row> result = users().apply(Cdc.where("visits > 0"));

    assertThat(result.getSchema(), is(USERS));
    PAssert.that(result).containsInAnyOrder(row(USERS, 1L, "al@secret.example", 5));
    Map<String, Long> counts = new HashMap<>();
    pipeline
        .run()
        .metrics()
        .queryMetrics(
            MetricsFilter.builder()
                .addNameFilter(MetricNameFilter.inNamespace("dev.beamcdc"))
                .build())
        .getCounters()
        .forEach(counter -> counts.put(counter.getName().getName(), counter.getCommitted()));
    assertThat(counts, is(Map.of("rows_read", 3L, "rows_written", 1L, "rows_filtered", 2L)));
  }

  @Test
  void everyTypeSurvivesBeingComputed() {
    // IF gives STRING for CHAR and VARCHAR, which are computed here inside an array and a map.
    List<EveryType> samples =
        EveryType.all().stream()
            .filter(s -> s.type().kind() != Kind.CHAR && s.type().kind() != Kind.VARCHAR)
            .toList();
    List<Field> columns =
        IntStream.range(0, samples.size())
            .mapToObj(i -> Field.of("c" + i, samples.get(i).type()))
            .toList();
    RowConverter converter = new RowConverter(columns);
    List<Row> rows = new ArrayList<>();
    rows.add(converter.toRow(Collections.nCopies(samples.size(), null)));
    for (int n = 0; n < 3; n++) {
      int nth = n;
      rows.add(
          converter.toRow(
              samples.stream().map(s -> s.values().get(nth % s.values().size())).toList()));
    }
    String projection =
        columns.stream()
            .map(column -> "IF(c0 IS NULL, NULL, #) AS #".replace("#", column.name()))
            .collect(Collectors.joining(", "));

    PCollection<Row> result =
        pipeline
            .apply(Create.of(rows).withRowSchema(converter.schema()))
            .apply(Cdc.select(projection));

    assertThat(BeamTypes.toColumns(result.getSchema()), is(columns));
    PAssert.that(result).containsInAnyOrder(rows);
    pipeline.run();
  }

  @Test
  void aColumnThatPassesThroughKeepsItsBeamField() {
    Schema.Field field =
        Schema.Field.nullable("at", FieldType.DATETIME)
            .withDescription("when it was seen")
            .withOptions(Schema.Options.builder().setOption("owner", FieldType.STRING, "sales"));

    PCollection<Row> result =
        pipeline.apply(Create.empty(Schema.of(field))).apply(Cdc.select("at AS seen, at"));

    assertThat(result.getSchema().getFields(), is(List.of(field.withName("seen"), field)));
    assertThat(result.getSchema().getField("seen").getDescription(), is("when it was seen"));
  }

  @Test
  void calendarOperationsUseTheTimeZoneOrElseUtc() {
    Schema schema = Schema.builder().addLogicalTypeField("at", SqlTypes.TIMESTAMP).build();
    PCollection<Row> input =
        pipeline.apply(
            Create.of(row(schema, Instant.parse("2024-01-01T20:00:00Z"))).withRowSchema(schema));
    SelectRows local = Cdc.select("CAST(at AS TIMESTAMP) AS wall");

    PCollection<Row> utc = input.apply("UTC", local);
    PCollection<Row> tokyo = input.apply("Tokyo", local.withTimeZone(ZoneId.of("Asia/Tokyo")));

    PAssert.that(utc).containsInAnyOrder(row(utc.getSchema(), LocalDateTime.of(2024, 1, 1, 20, 0)));
    PAssert.that(tokyo)
        .containsInAnyOrder(row(tokyo.getSchema(), LocalDateTime.of(2024, 1, 2, 5, 0)));
    pipeline.run();
  }

  @Test
  void aMistakeIsThrownWhenTheGraphIsBuilt() {
    PCollection<Row> users = users();

    MistakeException mistake =
        assertThrows(MistakeException.class, () -> users.apply(Cdc.select("id, emial")));

    assertThat(
        mistake.getMessage(), allOf(containsString("projection:1:5"), containsString("email")));
  }

  @Test
  void refusesAnInputWithoutASchemaAndASecondFilter() {
    PCollection<String> text = pipeline.apply(Create.of("a"));

    assertThat(
        assertThrows(IllegalArgumentException.class, () -> text.apply(Cdc.where("TRUE")))
            .getMessage(),
        containsString("has no schema"));
    assertThrows(IllegalStateException.class, () -> Cdc.where("id > 1").where("id < 5"));
  }

  @Test
  void aRowErrorNamesColumnFunctionAndCauseButNoValue() {
    users().apply(Cdc.select("id, CAST(email AS INT) AS number"));

    assertThat(
        failure(),
        allOf(
            containsString("column number failed on a row: CAST: "),
            containsString("TRY_CAST"),
            not(containsString("secret"))));
  }

  @Test
  void anErrorInTheFilterFailsTheJob() {
    users().apply(Cdc.where("10 / visits > 1"));

    assertThat(
        failure(), allOf(containsString("the filter failed"), containsString("division by zero")));
  }

  @Test
  void aRowThatIsFilteredOutRaisesNoError() {
    PCollection<Row> result = users().apply(Cdc.select("10 / visits AS v").where("visits <> 0"));

    PAssert.that(result).containsInAnyOrder(row(result.getSchema(), 2));
    pipeline.run();
  }

  @Test
  void showsItsRuleAsDisplayData() {
    List<String> items =
        DisplayData.from(Cdc.select("id").where("id > 1")).items().stream()
            .map(item -> item.getKey() + "=" + item.getValue())
            .toList();

    assertThat(items, hasItems("projection=id", "filter=id > 1"));
  }

  private PCollection<Row> users() {
    return pipeline.apply(
        Create.of(
                row(USERS, 1L, "al@secret.example", 5),
                row(USERS, 2L, "bo@secret.example", 0),
                row(USERS, 3L, null, null))
            .withRowSchema(USERS));
  }

  private String failure() {
    return Throwables.getStackTraceAsString(
        assertThrows(PipelineExecutionException.class, pipeline::run));
  }

  private static Row row(Schema schema, Object... values) {
    return Row.withSchema(schema).addValues(values).build();
  }
}
