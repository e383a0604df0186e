package dev.beamcdc.io.format.debezium;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.beamcdc.change.BeforeImage;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.DebeziumSettings;
import dev.beamcdc.io.format.DebeziumSettings.BinaryHandlingMode;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.json.EventScanner;
import dev.beamcdc.io.format.plain.JsonMembers;
import dev.beamcdc.io.format.plain.PlainChange;
import dev.beamcdc.io.format.plain.PlainRows;
import dev.beamcdc.io.format.plain.PlainTable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads row events that have no inline schema, in one pass over their bytes. */
final class PlainEvents implements EventRows {
  /** The member in which this library's own events name their key. */
  static final String KEY = "beamcdc_key";

  /** This library and Flink have no modes, and write bytes as base64. */
  private static final DebeziumSettings NO_CONNECTOR =
      DebeziumSettings.UNSTATED.withBinaryHandlingMode(BinaryHandlingMode.BYTES);

  private final PlainRows connectorRows;
  private final PlainRows otherRows = new PlainRows(NO_CONNECTOR);
  private final boolean isStated;
  private boolean isFromConnector;
  private final JsonImage before = new JsonImage(new JsonMembers());
  private final JsonImage after = new JsonImage(new JsonMembers());

  PlainEvents(DebeziumSettings settings) {
    connectorRows = new PlainRows(settings);
    isStated = !settings.equals(DebeziumSettings.UNSTATED);
  }

  private record JsonImage(JsonMembers members) implements Image {
    void read(JsonParser in, Bytes json) throws IOException {
      if (in.currentToken() == JsonToken.VALUE_STRING) {
        throw SourceBlock.mongoDbError();
      }
      members.read(in, json);
    }

    @Override
    public void read(EventScanner in) throws IOException {
      members.read(in);
    }

    @Override
    public void markAbsent(List<String> columns) {
      members.markAbsent(columns);
    }

    @Override
    public void markPlaceholdersAbsent(Placeholders placeholders) {
      members.markAbsentIf(placeholders::isPlaceholderJson);
    }

    @Override
    public boolean isNull(String column) {
      return members.isNull(column);
    }
  }

  /** Null unless the JSON is a row's event with nothing around it. */
  @Nullable RowEvent read(Bytes json) throws IOException {
    try (JsonParser in = Json.parser(json)) {
      if (in.nextToken() != JsonToken.START_OBJECT) {
        return null;
      }
      var event = new RowEvent();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        if (name.equals("schema") || name.equals("payload") || name.equals("ddl")) {
          return null;
        }
        if (in.nextToken() == JsonToken.VALUE_NULL) {
          continue;
        }
        switch (name) {
          case "before" -> {
            before.read(in, json);
            event.hasBefore = true;
          }
          case "after" -> {
            after.read(in, json);
            event.hasAfter = true;
          }
          case KEY -> event.key = readKey(in);
          default -> event.read(name, in);
        }
      }
      Json.expectEnd(in);
      return ifRowEvent(event);
    }
  }

  /** The event that was just read into these rows, unless it is of another kind. */
  @Nullable RowEvent ifRowEvent(RowEvent event) {
    isFromConnector = event.extension == null && (event.source != null || isStated);
    return event.op.isEmpty() || event.op.equals("m") ? null : event;
  }

  static List<String> readKey(JsonParser in) throws IOException {
    return Streams.stream(Json.tree(in)).map(JsonNode::asText).toList();
  }

  @Override
  public Image before() {
    return before;
  }

  @Override
  public Image after() {
    return after;
  }

  @Override
  public BeforeImage doubtedBefore() {
    return BeforeImage.KEY_ONLY;
  }

  @Override
  public void add(PlainTable table, Change change, int bytes, BatchBuffer changes)
      throws IOException {
    var plain =
        new PlainChange(
            change.operation(),
            change.before() == BeforeImage.NONE ? null : before.members,
            after.members,
            change.before(),
            change.position(),
            change.millis(),
            change.provenance());
    (isFromConnector ? connectorRows : otherRows).add(table, plain, bytes, changes);
  }
}
