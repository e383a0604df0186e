package dev.beamcdc.io.format.debezium;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Provenance;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.format.BinlogPositions;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.connect.ValueWriter;
import dev.beamcdc.io.format.json.JsonOutput;
import dev.beamcdc.io.format.plain.PlainValues;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What the encoder writes as bytes is what Jackson's generator writes. */
class DirectOutputTest {
  private static final String LETTERS = "ab /\"\\\n\t\b\f\r\0\037\177\u0080é\u07ff\u0800€\uffff😀";

  private final Random random = new Random(1);

  private interface Writing<T> {
    void to(T out) throws IOException;
  }

  @Test
  void values() throws IOException {
    List<DataType> types =
        List.of(
            DataType.BOOLEAN,
            DataType.BIGINT,
            DataType.DOUBLE,
            DataType.STRING,
            DataType.DATE,
            DataType.time(6),
            DataType.timestamp(3),
            DataType.timestamp(6),
            DataType.timestampLtz(6),
            DataType.decimal(18, 0),
            DataType.decimal(18, 2),
            DataType.decimal(18, 18));
    for (int round = 0; round < 3000; round++) {
      for (DataType type : types) {
        Vector column = value(type);
        assertEquals(
            generated(out -> PlainValues.write(out, column, 0)),
            direct(out -> PlainValues.write(out, column, 0)));
        assertEquals(
            generated(out -> ValueWriter.write(out, column, 0)),
            direct(out -> ValueWriter.write(out, column, 0)));
      }
    }
  }

  @Test
  void extensions() throws IOException {
    for (int round = 0; round < 1000; round++) {
      var origin = new Origin(text(), number(), number());
      Position position =
          random.nextBoolean()
              ? Position.snapshot(number(), number(), number(), origin)
              : BinlogPositions.position(
                  "b.1", 4, BinlogPositions.stamp(1, 2, "0-1-5", 0, round), origin);
      var extension =
          new EventExtension(
              position,
              List.of(BeforeImage.values()).get(round % BeforeImage.values().length),
              names(),
              names(),
              random.nextBoolean() ? null : new Provenance(TableId.of("d", "t" + text()), names()));
      String expected =
          generated(
              out -> {
                out.writeStartObject();
                out.writeNumberField("a", 1);
                extension.write(out);
                extension.write(out);
              });

      assertEquals(
          expected,
          direct(
              out -> {
                var writer = new ExtensionWriter(out);
                out.ascii("{\"a\":1");
                writer.write(extension);
                writer.write(extension);
                out.write('}');
              }));
    }
  }

  @Test
  void nameThatUtf8CannotHoldIsRefused() {
    var schema = TableSchema.of(List.of(Field.of("a\ud83d", DataType.BIGINT)));
    ChangeBatch batch =
        ChangeBatch.builder(TableId.of("d", "t"), schema)
            .add(Operation.INSERT, null, List.of(1L), Position.unknown(Origin.NONE))
            .build();

    var refusal =
        assertThrows(
            ChangeException.class,
            () -> new DebeziumEncoder(false).encode(batch, 0, new JsonOutput()));

    assertThat(refusal.getMessage(), containsString("half of a surrogate pair"));
  }

  private Vector value(DataType type) {
    Vector column = Vector.allocate(type, 1);
    switch (type.kind()) {
      case STRING -> column.setObject(0, text());
      case DOUBLE ->
          column.setDouble(
              0, random.nextBoolean() ? Double.longBitsToDouble(number()) : number() / 100.0);
      case BOOLEAN -> column.setLong(0, random.nextInt(2));
      case DECIMAL -> column.setLong(0, number() % Decimals.powerOfTen(18));
      case DATE -> column.setLong(0, number() % 4_000_000);
      case TIME -> column.setLong(0, number() % Decimals.powerOfTen(15));
      default -> column.setLong(0, number());
    }
    return column;
  }

  /** Of any length, and often round or next to a round one. */
  private long number() {
    long any = random.nextLong() >> random.nextInt(64);
    long unit = Decimals.powerOfTen(random.nextInt(19));
    return switch (random.nextInt(8)) {
      case 0 -> unit + random.nextInt(3) - 1;
      case 1 -> any / unit * unit;
      case 2 -> Long.MAX_VALUE + random.nextInt(2);
      default -> any;
    };
  }

  private String text() {
    var text = new StringBuilder();
    for (int left = random.nextInt(6); left > 0; left--) {
      text.append(LETTERS.charAt(random.nextInt(LETTERS.length())));
    }
    return text.toString();
  }

  private List<String> names() {
    return List.of(text(), text()).subList(0, random.nextInt(3));
  }

  private static String generated(Writing<JsonGenerator> writing) throws IOException {
    return direct(
        bytes -> {
          try (JsonGenerator out = Json.generator(bytes)) {
            writing.to(out);
          }
        });
  }

  private static String direct(Writing<JsonOutput> writing) throws IOException {
    var out = new JsonOutput();
    try {
      writing.to(out);
    } catch (ValueException e) {
      return String.valueOf(e.getMessage());
    }
    Bytes bytes = out.bytes();
    return new String(bytes.array(), 0, bytes.length(), ISO_8859_1);
  }
}
