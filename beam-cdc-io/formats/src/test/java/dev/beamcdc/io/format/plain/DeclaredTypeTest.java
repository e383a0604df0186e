package dev.beamcdc.io.format.plain;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.DebeziumSettings;
import dev.beamcdc.io.format.DebeziumSettings.DecimalHandlingMode;
import dev.beamcdc.io.format.DebeziumSettings.TimePrecisionMode;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclaredTypeTest {
  private interface Store {
    void into(Vector out) throws IOException;
  }

  private static String outcome(DeclaredType type, Store store) throws IOException {
    Vector out = Vector.allocate(type.type(), 1);
    try {
      store.into(out);
      return String.valueOf(out.get(0));
    } catch (ValueException e) {
      return e.getMessage();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "boolean",
        "tinyint",
        "smallint",
        "decimal(12,2)",
        "decimal(5)",
        "decimal(18,0)",
        "decimal",
        "numeric(5,-2)",
        "money",
        "timestamptz",
        "timestamptz(9)",
        "time",
        "real",
        "int",
        "bigint",
        "bigint unsigned",
        "int[]",
        "double",
        "text",
        "date",
        "timestamp",
        "datetime",
        "datetime(3)",
        "datetime(6)",
        "timestamp(0)",
        "timestamp(9)"
      })
  void storingUnboxedEqualsStoringTheJavaValue(String sql) throws IOException {
    var random = new Random(1);
    List<Object> values =
        new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE, 2146033979, "\"7\"", 1.5, true));
    Stream.of(
            "",
            "====",
            "A===",
            "AA=A",
            "1234",
            "0123",
            "12.5",
            "2024-02-29T07:04:56.78Z",
            "0000-00-00T00:00:00Z")
        .forEach(text -> values.add('"' + text + '"'));
    for (int i = 0; i < 100; i++) {
      long number = random.nextLong() >> random.nextInt(Long.SIZE);
      values.add(number);
      values.add(
          '"' + Base64.getEncoder().encodeToString(BigInteger.valueOf(number).toByteArray()) + '"');
    }
    List<DeclaredType> types = new ArrayList<>();
    for (EventProducer producer : EventProducer.values()) {
      types.add(DeclaredType.of(SqlType.parse(sql), false, producer));
    }
    for (TimePrecisionMode times : TimePrecisionMode.values()) {
      DecimalHandlingMode decimals = List.of(DecimalHandlingMode.values()).get(types.size() % 3);
      types.add(
          types
              .get(0)
              .with(
                  DebeziumSettings.UNSTATED
                      .withTimePrecisionMode(times)
                      .withDecimalHandlingMode(decimals)));
    }
    for (Object value : values) {
      JsonCell cell = JsonMembers.ofMessage(Bytes.of("{\"v\":" + value + "}")).cells()[0];
      for (DeclaredType type : types) {
        Vector usual = Vector.allocate(type == null ? DataType.NULL : type.type(), 1);
        if (new UsualValues(type).store(cell, usual, 0)) {
          assertThat(
              type + " " + value,
              String.valueOf(usual.get(0)),
              is(outcome(type, out -> out.set(0, type.read(cell)))));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DEBEZIUM_MYSQL | serial     | -2                  | 18446744073709551614
          DEBEZIUM       | serial     | -2                  | -2
          DEBEZIUM_MYSQL | boolean    | 1                   | true
          DEBEZIUM_MYSQL | datetime   | 1709200800500       | 2024-02-29T10:00:00.500
          DEBEZIUM       | datetime2  | 1709200800000000100 | 2024-02-29T10:00:00.000000100
          """)
  void aTypeMeansWhatItDoesInTheEventsDatabase(
      EventProducer producer, String sql, String json, String expected) throws IOException {
    DeclaredType type = DeclaredType.of(SqlType.parse(sql), false, producer);
    JsonCell cell = JsonMembers.ofMessage(Bytes.of("{\"v\":" + json + "}")).cells()[0];

    assertThat(outcome(type, out -> out.set(0, type.read(cell))), is(expected));
  }
}
