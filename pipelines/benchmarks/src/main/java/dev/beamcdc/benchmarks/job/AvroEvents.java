package dev.beamcdc.benchmarks.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beamcdc.io.testdb.RegistryServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Turns events with {@link InlineSchema}s into the records that an Avro converter would write. */
record AvroEvents(RegistryServer registry) {
  private static final JsonMapper JSON = new JsonMapper();

  List<byte[]> of(List<byte[]> events) throws IOException {
    Map<JsonNode, Integer> ids = new HashMap<>();
    List<byte[]> records = new ArrayList<>();
    for (byte[] line : events) {
      JsonNode event = JSON.readTree(line);
      JsonNode schema = event.path("schema");
      int id =
          ids.computeIfAbsent(
              schema, it -> registry.register(it.path("name").asText(), type(it).toString()));
      var record = new ByteArrayOutputStream();
      record.write(ByteBuffer.allocate(1 + Integer.BYTES).putInt(1, id).array());
      write(schema, event.path("payload"), EncoderFactory.get().directBinaryEncoder(record, null));
      records.add(record.toByteArray());
    }
    return records;
  }

  private static JsonNode type(JsonNode connect) {
    String name = connect.path("name").asText();
    String carrier = connect.path("type").asText();
    ObjectNode type =
        JSON.createObjectNode()
            .put(
                "type",
                Map.of("struct", "record", "int32", "int", "int64", "long")
                    .getOrDefault(carrier, carrier));
    for (String property : List.of("name", "version", "parameters")) {
      if (connect.has(property)) {
        type.set("connect." + property, connect.get(property));
      }
    }
    for (JsonNode field : connect.path("fields")) {
      String member = field.path("field").asText();
      // The old row has already defined the record.
      JsonNode present = member.equals("after") ? field.path("name") : type(field);
      type.put("name", name)
          .withArray("fields")
          .addObject()
          .put("name", member)
          .set(
              "type",
              field.path("optional").asBoolean()
                  ? JSON.createArrayNode().add("null").add(present)
                  : present);
    }
    return type;
  }

  private static void write(JsonNode connect, JsonNode value, BinaryEncoder out)
      throws IOException {
    if (connect.path("optional").asBoolean()) {
      out.writeIndex(value.isNull() ? 0 : 1);
    }
    if (value.isNull()) {
      return;
    }
    switch (connect.path("type").asText()) {
      case "struct" -> {
        for (JsonNode field : connect.path("fields")) {
          write(field, value.path(field.path("field").asText()), out);
        }
      }
      case "string" -> out.writeString(value.textValue());
      case "bytes" -> out.writeBytes(value.binaryValue());
      case "double" -> out.writeDouble(value.doubleValue());
      default -> out.writeLong(value.longValue());
    }
  }
}
