package dev.beamcdc.io.avro.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamcdc.beam.ChangeBatchCoder;
import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.codec.BatchEncoding;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.avro.DebeziumAvro;
import dev.beamcdc.io.avro.registry.RegistrySettings;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.ChangeDecoder;
import dev.beamcdc.io.format.ChangeEncoder;
import dev.beamcdc.io.format.ChangeMessages;
import dev.beamcdc.io.format.Declarations;
import dev.beamcdc.io.format.InputFormat;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.Message;
import dev.beamcdc.io.format.ReplicaIdentity;
import dev.beamcdc.io.format.debezium.ConnectEvents;
import dev.beamcdc.io.format.debezium.DebeziumJson;
import dev.beamcdc.io.testdb.RegistryServer;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.JsonValueReader;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Variant;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DebeziumAvroOutputTest {
  private static final TableId ITEMS = TableId.of("shop", "items");
  private static final Position POSITION =
      Position.log(1, 2, 3, new Origin("topic", 4, 0)).withEpoch(5);

  private final RegistryServer registry = RegistryServer.start();
  private final RegistrySettings settings = RegistrySettings.at(registry.url());
  private final DebeziumAvroOutput format = new DebeziumAvroOutput().withRegistry(settings);

  /** BACKWARD, a registry's default, as Apache Avro judges it. */
  @BeforeEach
  void requireBackwardCompatibility() {
    registry.requireCompatibility(
        (next, latest) ->
            SchemaCompatibility.checkReaderWriterCompatibility(parse(next), parse(latest)).getType()
                == SchemaCompatibilityType.COMPATIBLE);
  }

  @AfterEach
  void stop() {
    registry.close();
  }

  private static Schema parse(String schema) {
    return new Schema.Parser().parse(schema);
  }

  private static ChangeBatch insert(TableId table, List<Field> columns, @Nullable Object... row) {
    return ChangeBatch.builder(table, TableSchema.of(columns))
        .add(Operation.INSERT, null, Arrays.asList(row), POSITION)
        .build();
  }

  private static List<byte[]> encode(ChangeEncoder encoder, List<ChangeBatch> batches)
      throws IOException {
    List<byte[]> messages = new ArrayList<>();
    for (ChangeBatch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        var out = new ByteArrayOutputStream();
        encoder.encode(batch, row, out);
        messages.add(out.toByteArray());
      }
    }
    return messages;
  }

  private static List<ChangeBatch> decode(InputFormat format, List<byte[]> messages) {
    ChangeDecoder decoder = format.newDecoder(ReplicaIdentity.DEFAULT, Declarations.NONE);
    var buffer = new BatchBuffer();
    messages.forEach(it -> decoder.decode(Message.of(null, it, Origin.NONE), buffer));
    return buffer.takeAll();
  }

  /** Reads as Confluent's deserializer does, with Apache Avro's reader and strictest parser. */
  private GenericRecord read(byte[] framed) throws IOException {
    assertThat(framed[0], is((byte) 0));
    Schema schema = parse(registry.schemas().get(ByteBuffer.wrap(framed).getInt(1)));
    BinaryDecoder in = DecoderFactory.get().binaryDecoder(framed, 5, framed.length - 5, null);
    GenericRecord record = new GenericDatumReader<GenericRecord>(schema).read(null, in);
    assertThat(in.isEnd(), is(true));
    return record;
  }

  private GenericRecord newRow(ChangeBatch batch) throws IOException {
    return (GenericRecord) read(encode(format.newEncoder(), List.of(batch)).get(0)).get("after");
  }

  private void assertHoldsWhatJsonDoes(List<ChangeBatch> batches) throws IOException {
    List<byte[]> avro = encode(format.newEncoder(), batches);
    List<byte[]> json = encode(new DebeziumJson().newEncoder(), batches);
    for (int i = 0; i < avro.size(); i++) {
      assertSame("event " + i, read(avro.get(i)), Json.tree(Bytes.of(json.get(i))).path("payload"));
    }
    assertSameBytesAsThroughJson(batches, avro);
    assertThat(
        describe(decode(new DebeziumAvro().withRegistry(settings), avro)),
        is(describe(decode(new DebeziumJson(), json))));
  }

  private void assertSameBytesAsThroughJson(List<ChangeBatch> batches, List<byte[]> avro)
      throws IOException {
    var events = new ConnectEvents();
    Iterator<byte[]> messages = avro.iterator();
    Map<Integer, PayloadWriter> writers = new HashMap<>();
    for (ChangeBatch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        byte[] framed = messages.next();
        var datum = new ByteArrayOutputStream();
        writers
            .computeIfAbsent(
                ByteBuffer.wrap(framed).getInt(1),
                id -> PayloadWriter.of(parse(registry.schemas().get(id))))
            .transcode(
                events.payload(batch, row), EncoderFactory.get().directBinaryEncoder(datum, null));
        assertThat(Arrays.copyOfRange(framed, 5, framed.length), is(datum.toByteArray()));
      }
    }
  }

  /** Each change with all that it holds, whatever batch it is in. */
  private static List<List<?>> describe(List<ChangeBatch> batches) {
    List<List<?>> changes = new ArrayList<>();
    for (ChangeBatch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        changes.add(
            List.of(
                batch.schema(),
                batch.position(row),
                Base64.getEncoder().encodeToString(BatchEncoding.encode(batch.row(row)))));
      }
    }
    return changes;
  }

  private static void assertSame(String path, @Nullable Object avro, JsonNode json) {
    if (avro == null) {
      assertThat(path, json.isNull() || json.isMissingNode(), is(true));
    } else if (avro instanceof GenericRecord record) {
      for (Schema.Field field : record.getSchema().getFields()) {
        String name = AvroSchemas.originalName(field);
        JsonNode member = json.isArray() ? json.path(field.pos()) : json.path(name);
        assertSame(path + "." + name, record.get(field.pos()), member);
      }
    } else if (avro instanceof Map<?, ?> map) {
      assertThat(path, map.size(), is(json.size()));
      map.forEach((key, value) -> assertSame(path, value, json.path(key.toString())));
    } else if (avro instanceof List<?> list) {
      assertThat(path, list.size(), is(json.size()));
      for (int i = 0; i < list.size(); i++) {
        if (json.isObject() && list.get(i) instanceof GenericRecord entry) {
          assertSame(path, entry.get("value"), json.path(entry.get("key").toString()));
        } else {
          assertSame(path, list.get(i), json.path(i));
        }
      }
    } else if (avro instanceof ByteBuffer bytes) {
      assertThat(
          path, UTF_8.decode(Base64.getEncoder().encode(bytes)).toString(), is(json.asText()));
    } else if (avro instanceof Float number) {
      assertThat(path, number, is(Float.valueOf(json.asText())));
    } else if (avro instanceof Double number) {
      assertThat(path, number, is(Double.valueOf(json.asText())));
    } else {
      assertThat(path, avro.toString(), is(json.asText()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres-types", "postgres-default-identity", "mariadb-types"})
  void apacheAvroReadsACapture(String name) throws IOException {
    Path file = Path.of("../../pipelines/examples/captures", name + ".jsonl.gz");
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      List<byte[]> lines =
          new String(in.readAllBytes(), UTF_8).lines().map(it -> it.getBytes(UTF_8)).toList();
      assertHoldsWhatJsonDoes(decode(new DebeziumJson(), lines));
    }
  }

  @Test
  void apacheAvroReadsTheTypesThatOnlyRulesMake() throws IOException {
    DataType point = DataType.row(List.of(Field.notNull("a b", DataType.UNCONSTRAINED_DECIMAL)));
    List<Field> columns = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    Stream.of(
            Map.entry(DataType.NULL, "null"),
            Map.entry(DataType.TINYINT, "-128"),
            Map.entry(DataType.of(Kind.VARCHAR, 3), "'a😀'"),
            Map.entry(DataType.of(Kind.BINARY, 1), "'AA=='"),
            Map.entry(DataType.decimal(3, 0), "'128'"),
            Map.entry(DataType.DOUBLE, "'-Infinity'"),
            Map.entry(DataType.time(9), "'01:02:03.000000004'"),
            Map.entry(DataType.timestamp(9), "'9999-12-31T23:59:59.999999999'"),
            Map.entry(DataType.timestampLtz(9), "'0001-01-01T00:00:00.000000001Z'"),
            Map.entry(DataType.timestampTz(9), "'2024-07-01T00:00:00+02:00[Europe/Paris]'"),
            Map.entry(DataType.VARIANT, "{'a':[1.10,null]}"),
            Map.entry(DataType.array(DataType.array(DataType.INT)), "[[1,null],[],null,[2]]"),
            Map.entry(DataType.map(DataType.STRING, DataType.FLOAT), "{'a':1.1,'b':null}"),
            Map.entry(DataType.map(DataType.of(Kind.VARCHAR, 2), point), "{'a':{'a b':'1.50'}}"),
            Map.entry(
                DataType.map(DataType.DATE, DataType.array(DataType.time(3), false)),
                "{'2024-01-01':['01:00'],'2024-01-02':[]}"),
            Map.entry(point, "{'a b':'-7'}"))
        .forEach(
            it -> {
              columns.add(Field.of("c" + columns.size(), it.getKey()));
              JsonNode json = Variant.parse(it.getValue().replace('\'', '"')).json();
              values.add(JsonValueReader.read(json, it.getKey()));
            });

    assertHoldsWhatJsonDoes(
        List.of(
            insert(ITEMS, columns, values.toArray()),
            insert(ITEMS, columns, new Object[columns.size()]),
            ChangeBatch.statement(ITEMS, Operation.TRUNCATE, POSITION, 7),
            ChangeBatch.statement(ITEMS, Operation.DROP, POSITION, 8)));
  }

  @Test
  void namesThatAvroForbidsAreReplacedAndKept() throws IOException {
    List<Field> columns =
        Stream.of("odd-name", "a b", "a-b", "a_b", "1st", "_1st", "名", "前", "int")
            .map(name -> Field.notNull(name, DataType.INT))
            .toList();
    TableSchema schema = TableSchema.of(columns).withPrimaryKey(List.of("a b"));
    ChangeBatchBuilder builder = ChangeBatch.builder(TableId.of("my-shop", "2 t"), schema);
    int row = builder.startRow();
    builder.before(1).setLong(row, 1);
    builder.after(1).setLong(row, 1);
    builder.finishRow(Operation.UPDATE, BeforeImage.KNOWN, POSITION, ChangeBatch.NO_TIME, 0);
    ChangeBatch mostlyAbsent = builder.build();

    Schema written = newRow(mostlyAbsent).getSchema();

    assertThat(written.getFullName(), is("my_shop._2_t.Value"));
    assertThat(
        written.getFields().stream().map(Schema.Field::name).toList(),
        contains(
            "odd_name",
            "a_u0020b",
            "a_u002db",
            "a_b",
            "__u0031st",
            "_1st",
            "_u540d",
            "_u524d",
            "int"));
    assertHoldsWhatJsonDoes(List.of(mostlyAbsent));
  }

  @Test
  void columnsComeGoAndWidenInAnyOrder() throws IOException {
    Field id = Field.notNull("id", DataType.INT);
    newRow(insert(ITEMS, List.of(id, Field.of("old", DataType.STRING)), 1, "a"));
    newRow(insert(ITEMS, List.of(id, Field.notNull("added", DataType.DATE)), 1, LocalDate.EPOCH));
    newRow(insert(ITEMS, List.of(Field.notNull("id", DataType.BIGINT)), 1L));

    assertThat(newRow(insert(ITEMS, List.of(id), 7)).get("id"), is(7L));
    assertThat(registry.subjects().keySet(), contains("shop.items-value"));
  }

  @Test
  void aFloatThatFollowsADoubleKeepsItsValue() throws IOException {
    newRow(insert(ITEMS, List.of(Field.of("v", DataType.DOUBLE)), 0.5));

    assertThat(
        newRow(insert(ITEMS, List.of(Field.of("v", DataType.FLOAT)), 0.1f)).get("v"),
        is((double) 0.1f));
  }

  @Test
  void anIncompatibleTypeStopsTheJobAndSaysWhatToDo() throws IOException {
    newRow(insert(ITEMS, List.of(Field.of("v", DataType.INT)), 1));
    ChangeBatch text = insert(ITEMS, List.of(Field.of("v", DataType.STRING)), "private");

    CdcException refusal = assertThrows(CdcException.class, () -> newRow(text));

    assertThat(refusal.code(), is(ErrorCode.SINK_NOT_READY));
    assertThat(
        refusal.getMessage(), stringContainsInOrder("'shop.items-value'", "incompatible", "NONE"));
  }

  @Test
  void tablesInOneTopicHaveSubjectsOfTheirOwnAndTheFirstHasTheTopicsToo() throws IOException {
    ChangeBatch item = insert(ITEMS, List.of(Field.of("id", DataType.INT)), 1);
    ChangeBatch user = insert(TableId.of("users"), List.of(Field.of("id", DataType.STRING)), "a");

    encode(format.newEncoder(table -> "all"), List.of(item, user));
    ChangeBatch wider = insert(ITEMS, List.of(Field.of("id", DataType.BIGINT)), 1L);
    encode(format.newEncoder(table -> "all"), List.of(user, wider, item));

    assertThat(
        registry.subjects().keySet(),
        contains("all-shop.items.Envelope", "all-users.Envelope", "all-value"));
    assertThat(registry.subjects().get("all-value"), hasSize(2));
    assertThat(
        registry.subjects().get("all-value"),
        is(registry.subjects().get("all-shop.items.Envelope")));
  }

  @Test
  void aKeyKeepsItsBytesWhenItsColumnsWiden() throws IOException {
    LocalDateTime time = LocalDateTime.of(1970, 1, 1, 0, 0, 1);
    var price = new BigDecimal("1.50");

    byte[] narrow =
        key(
            List.of(
                DataType.SMALLINT,
                DataType.of(Kind.VARCHAR, 2),
                DataType.decimal(5, 2),
                DataType.timestamp(0)),
            List.of((short) 7, "a", price, time));
    byte[] wide =
        key(
            List.of(
                DataType.BIGINT, DataType.STRING, DataType.decimal(30, 2), DataType.timestamp(6)),
            List.of(7L, "a", price, time));

    assertThat(wide, is(narrow));
    assertSame(
        "key", read(narrow), Variant.parse("[7,\"a\",\"AJY=\",1000000,\"shop.items\"]").json());
    assertThat(registry.subjects().get("shop.items-key"), hasSize(1));
  }

  private byte[] key(List<DataType> types, List<Object> values) {
    List<Field> columns = new ArrayList<>();
    types.forEach(type -> columns.add(Field.notNull("k" + columns.size(), type)));
    return format.newEncoder().encodeKey(ITEMS, columns, values, true);
  }

  @Test
  void changeMessagesGivesKeysAndValuesForATopic() {
    ChangeBatch insert =
        ChangeBatch.builder(
                ITEMS,
                TableSchema.of(List.of(Field.notNull("id", DataType.INT)))
                    .withPrimaryKey(List.of("id")))
            .add(Operation.INSERT, null, List.of(7), POSITION)
            .build();
    Pipeline pipeline = Pipeline.create();

    PAssert.that(
            pipeline
                .apply(Create.of(insert).withCoder(ChangeBatchCoder.of()))
                .apply(ChangeMessages.encode(format).forTopic("out").keyValues())
                .apply(
                    ChangeMessages.decode(new DebeziumAvro().withRegistry(settings))
                        .from(
                            (KV<byte[], byte[]> it) ->
                                Message.of(it.getKey(), it.getValue(), Origin.NONE)))
                .apply(
                    MapElements.into(TypeDescriptors.strings())
                        .via((ChangeBatch batch) -> batch.after().values(0).toString())))
        .containsInAnyOrder("[7]");
    pipeline.run().waitUntilFinish();

    assertThat(
        registry.subjects().keySet(),
        contains("out-key", "out-shop.items.Envelope", "out-shop.items.Key", "out-value"));
  }

  @Test
  void avroIsNotOfferedAsStrings() {
    assertThat(
        assertThrows(IllegalStateException.class, () -> ChangeMessages.encode(format).strings())
            .getMessage(),
        containsString("not text"));
  }
}
