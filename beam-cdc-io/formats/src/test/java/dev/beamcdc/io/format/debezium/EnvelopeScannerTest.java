package dev.beamcdc.io.format.debezium;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.io.Events;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.DebeziumSettings;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeScannerTest {
  /** One character for each byte, so that some are not UTF-8. */
  private static final List<String> PIECES =
      List.of(
          "",
          " ",
          "\t",
          "\n",
          "\0",
          "\"",
          "\\",
          ",",
          ":",
          "{",
          "}",
          "[",
          "]",
          "{}",
          "-",
          "0",
          "9",
          "123456789",
          ".",
          "e",
          "E+",
          "=",
          "/",
          "null",
          "true",
          "\\u0041",
          "\\ud83d",
          "\\\"",
          "\303\251",
          "\303",
          "\300\200",
          "\355\240\200",
          "\357\277\275",
          "\377",
          "\177",
          ",\"op\":\"m\"",
          ",\"id\":2",
          ",\"source\":null",
          ",\"after\":{}",
          ",\"ddl\":1",
          ",\"lsn\":99999999999999999999",
          ",\"ts_ms\":-9223372036854775808",
          ",\"schema\":{}");

  private final EnvelopeScannerFuzzer decoders = new EnvelopeScannerFuzzer();

  @Test
  void damagedEventsGiveWhatJacksonGives() {
    var random = new Random(1);
    int changes = 0;
    for (int round = 0; round < 10_000; round++) {
      List<String> samples = EnvelopeScannerFuzzer.SAMPLES;
      String sample = samples.get(random.nextInt(samples.size()));
      var text = new StringBuilder(new String(sample.getBytes(UTF_8), ISO_8859_1));
      int first =
          sample.startsWith("{\"schema\"") && !sample.contains("|")
              ? sample.indexOf("\"payload")
              : 0;
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = first + random.nextInt(text.length() - first);
        text.replace(at, at + random.nextInt(3), PIECES.get(random.nextInt(PIECES.size())));
      }
      int length = random.nextInt(20) == 0 ? random.nextInt(text.length()) : text.length();
      // What follows a message in its array must never be read as a part of it.
      text.append(random.nextBoolean() ? "\n\"}}" + sample : "");
      changes +=
          decoders.agreeOn(new Bytes(text.toString().getBytes(ISO_8859_1), 0, length)) ? 1 : 0;
    }
    assertTrue(changes > 2500 && changes < 7500, "changes: " + changes);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres-types",
        "mariadb-types",
        "postgres-shop.schemaless",
        "mariadb-shop.schemaless"
      })
  void realEventsAreScannedAndGiveWhatJacksonGives(String capture) throws IOException {
    var scanner = new EnvelopeScanner();
    var cache = new EnvelopeCache();
    var plain = new PlainEvents(DebeziumSettings.UNSTATED);
    int rows = 0;
    for (String line : Events.capture(capture)) {
      Bytes json = Bytes.of(line.replace('|', '/'));
      if (decoders.agreeOn(json) && !line.contains("\"ddl\"")) {
        SchemaAndPayload parts = SchemaAndPayload.parse(json, cache);
        assertNotNull(
            parts.envelope() instanceof RowEnvelope envelope
                ? scanner.readPayload(parts.payload(), envelope)
                : scanner.readPlain(json, plain));
        rows++;
      }
    }
    assertTrue(rows > 10);
  }

  @Test
  void usualKeysAreScanned() {
    var keys = new KeyScanner();
    for (String key :
        Events.lines(
            """
            {'a':1,'b':'x','__dbz__physicalTableIdentifier':'t'}
            {'schema':{'fields':[]},'payload':{'a':1,'b':2}}
            {'schema':{'fields':[]},'payload':{'a':3,'b':4}}
            """)) {
      assertEquals(List.of("a", "b"), keys.columns(Bytes.of(key)));
    }
  }

  @Test
  void valuesAndShapesPastTheScannersLimitsGiveWhatJacksonGives() {
    String event = "{\"after\":{%s},\"source\":{\"table\":\"t\"},\"op\":\"c\"}";
    for (int size : new int[] {63, 65, 498, 499, 1001, 16_370, 16_390}) {
      for (String value :
          List.of(
              "[".repeat(size) + "]".repeat(size),
              "1".repeat(size),
              "\"\\n" + "é".repeat(size / 2) + "\"")) {
        var unused = decoders.agreeOn(Bytes.of(event.formatted("\"v\":" + value)));
      }
    }
    for (int shape = 0; shape < 34; shape++) {
      String name = "x".repeat(500_000) + shape;
      assertTrue(
          decoders.agreeOn(
              Bytes.of(
                  event.formatted("\"id\":1").replace("\"op\"", "\"" + name + "\":1,\"op\""))));
    }
  }
}
