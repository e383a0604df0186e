package dev.beamcdc.io.format.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Origin;
import dev.beamcdc.io.Events;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.io.format.ByteSearch;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.ChangeDecoder;
import dev.beamcdc.io.format.DebeziumSettings;
import dev.beamcdc.io.format.Declarations;
import dev.beamcdc.io.format.MalformedEventException;
import dev.beamcdc.io.format.Message;
import dev.beamcdc.io.format.ReplicaIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A target for {@code bin/fuzz}: the decoder gives the same changes and errors with its scanners as
 * with Jackson alone. Each line is an event, with its key before a bar if it has one.
 */
public final class EnvelopeScannerFuzzer {
  private static final String SOURCE =
      "'source':{'connector':'postgresql','db':'d','table':'t','snapshot':false,'sequence':'[\\'1\\',\\'20\\']','lsn':20,'ts_ms':1750000000000}";
  private static final String KEY = "{'schema':{'type':'struct','fields':[]},'payload':{'id':1}}";

  /** Small events with every kind of value. */
  static final List<String> SAMPLES = samples();

  private final ChangeDecoder scanning = decoder(true);
  private final ChangeDecoder parsing = decoder(false);

  private static List<String> samples() {
    List<String> samples =
        new ArrayList<>(
            List.of(
                "{'id':1}|{'before':null,'after':{'id':-12,'é':'a\\n\\u00e9é😀','f':-1.5e3,'n':{'a':[1]},'b':true},%s,'op':'c','ts_ns':1750000000000000000}",
                KEY
                    + "|{'before':{'id':9223372036854775807},'after':{'id':9223372036854775808},%s,'op':'u','transaction':{'total_order':2}}",
                "{ 'before' : {'id': 0.10, 'b': false}, 'after': null, %s, 'op': 'd' }\r",
                "{'after':{'id':1},'source':{'connector':'mysql','db':'d','table':'t','file':'b.01','pos':4,'row':0,'server_id':1},'op':'c','ts_us':1,'transaction':{'total_order':2}}",
                "{'after':{'id':1,'v':'x'},%s,'op':'r','beamcdc':{'phase':'LOG','absent_after':['v']},'beamcdc_key':['id']}"));
    List.of(
            "'type':'int16'} 32767",
            "'type':'boolean'} true",
            "'type':'double'} 1.5e300",
            "'type':'float'} 0.1",
            "'type':'string'} '__debezium_unavailable_value'",
            "'type':'bytes'} 'AQI='",
            "'type':'array','items':{'type':'int32'}} [1,2]",
            "'type':'string','name':'io.debezium.time.ZonedTimestamp'} '2024-02-29T07:04:56.78Z'",
            "'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2','connect.decimal.precision':'5'}} 'B8Y='")
        .forEach(
            column -> {
              int end = column.lastIndexOf("} ");
              String row = "{'id':1,'v':" + column.substring(end + 2) + "}";
              samples.add(
                  Events.event(column.substring(0, end), "'after':" + row + ",%s,'op':'c'"));
            });
    return samples.stream().map(it -> it.replace("%s", SOURCE).replace('\'', '"')).toList();
  }

  /** Writes a first corpus into a folder. */
  public static void main(String[] arguments) throws IOException {
    for (int i = 0; i < SAMPLES.size(); i++) {
      Files.writeString(
          Path.of(arguments[0], "seed-" + i), (SAMPLES.get(i) + "\n").repeat(2), UTF_8);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) {
    var decoders = new EnvelopeScannerFuzzer();
    for (int start = 0, end; start < input.length; start = end + 1) {
      end = ByteSearch.lineFeed(input, start, input.length);
      var unused = decoders.agreeOn(new Bytes(input, start, end));
    }
  }

  /** Whether the line gave a change. */
  boolean agreeOn(Bytes line) {
    int bar = 0;
    while (bar < line.length() && line.array()[line.start() + bar] != '|') {
      bar++;
    }
    @Nullable Bytes key = bar < line.length() ? line.first(bar) : null;
    var message = new Message(key == null ? line : line.skip(bar + 1), key, Origin.NONE);
    Object expected = outcome(parsing, message);
    assertEquals(
        expected,
        outcome(scanning, message),
        () -> new String(line.array(), line.start(), line.length(), UTF_8));
    return expected instanceof List<?> changes && !changes.isEmpty();
  }

  private static Object outcome(ChangeDecoder decoder, Message message) {
    var buffer = new BatchBuffer();
    try {
      decoder.decode(message, buffer);
    } catch (MalformedEventException e) {
      return String.valueOf(e.getMessage());
    }
    List<ChangeBatch> batches = buffer.takeAll();
    List<Object> changes = new ArrayList<>(Events.describe(batches));
    batches.forEach(it -> changes.add(List.of(it.schema(), it.position(0), it.provenance())));
    return changes;
  }

  private static ChangeDecoder decoder(boolean scans) {
    return new DebeziumDecoder(
        ReplicaIdentity.DEFAULT, Declarations.NONE, DebeziumSettings.UNSTATED, scans);
  }
}
