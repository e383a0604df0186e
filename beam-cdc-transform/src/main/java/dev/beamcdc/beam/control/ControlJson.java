package dev.beamcdc.beam.control;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;

/** Statuses and requests as channels store them. Later releases must read what this one writes. */
final class ControlJson {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  private ControlJson() {}

  static String write(JobStatus status) {
    ObjectNode json = JSON.createObjectNode().put("version", VERSION);
    json.put("reportedAt", status.reportedAt().toString());
    json.put("state", status.state().name());
    status.caughtUpTo().ifPresent(time -> json.put("caughtUpTo", time.toString()));
    json.put("lagMillis", status.lag().toMillis());
    status.waitingFor().ifPresent(cause -> json.put("waitingFor", cause));
    status.retainedLogBytes().ifPresent(bytes -> json.put("retainedLogBytes", bytes));
    status.logPosition().ifPresent(position -> json.put("logPosition", position));
    ArrayNode tables = json.putArray("tables");
    for (TableStatus table : status.tables()) {
      ObjectNode entry = tables.addObject();
      table.table().parts().forEach(entry.putArray("table")::add);
      entry.put("phase", table.phase().name());
      table.reason().ifPresent(reason -> entry.put("reason", reason));
      entry.put("loadedRows", table.loadedRows());
      table.estimatedRows().ifPresent(rows -> entry.put("estimatedRows", rows));
      entry.put("changes", table.changes());
      if (!table.withheldColumns().isEmpty()) {
        table.withheldColumns().forEach(entry.putArray("withheldColumns")::add);
      }
      table.rules().ifPresent(digest -> entry.put("rules", digest));
    }
    return json.toString();
  }

  static String write(ReloadRequest request) {
    return JSON.createObjectNode()
        .put("version", VERSION)
        .put("id", request.id())
        .put("tables", request.tables())
        .toString();
  }

  /**
   * Reads what {@link #write(JobStatus)} wrote.
   *
   * @throws CdcException if it is damaged, or from a later release
   */
  static JobStatus readStatus(String text) {
    return read(text, "the job's status", ControlJson::status);
  }

  /**
   * Reads what {@link #write(ReloadRequest)} wrote.
   *
   * @throws CdcException if it is damaged, or from a later release
   */
  static ReloadRequest readRequest(String text) {
    return read(
        text,
        "a request",
        json -> new ReloadRequest(json.required("id").asText(), json.required("tables").asText()));
  }

  private static <T> T read(String text, String what, Function<JsonNode, T> reader) {
    try {
      JsonNode json = JSON.readTree(text);
      if (json.required("version").asInt() > VERSION) {
        throw new CdcException(ErrorCode.UNUSABLE_STATE, what + " is from a later release");
      }
      return reader.apply(json);
    } catch (JacksonException | IllegalArgumentException | DateTimeException e) {
      throw new CdcException(ErrorCode.UNUSABLE_STATE, what + " is damaged");
    }
  }

  private static JobStatus status(JsonNode json) {
    List<TableStatus> tables = new ArrayList<>();
    json.required("tables").forEach(table -> tables.add(table(table)));
    return new JobStatus(
        Instant.parse(json.required("reportedAt").asText()),
        JobStatus.State.valueOf(json.required("state").asText()),
        text(json, "caughtUpTo").map(Instant::parse),
        Duration.ofMillis(json.required("lagMillis").asLong()),
        text(json, "waitingFor"),
        number(json, "retainedLogBytes"),
        tables,
        text(json, "logPosition"));
  }

  private static TableStatus table(JsonNode json) {
    List<String> parts = new ArrayList<>();
    json.required("table").forEach(part -> parts.add(part.asText()));
    List<String> withheld = new ArrayList<>();
    json.path("withheldColumns").forEach(column -> withheld.add(column.asText()));
    return new TableStatus(
        new TableId(parts),
        TableStatus.Phase.valueOf(json.required("phase").asText()),
        text(json, "reason"),
        json.required("loadedRows").asLong(),
        number(json, "estimatedRows"),
        json.required("changes").asLong(),
        json.has("rules") ? OptionalInt.of(json.get("rules").asInt()) : OptionalInt.empty(),
        withheld);
  }

  private static Optional<String> text(JsonNode json, String key) {
    return Optional.ofNullable(json.get(key)).map(JsonNode::asText);
  }

  private static OptionalLong number(JsonNode json, String key) {
    return json.has(key) ? OptionalLong.of(json.get(key).asLong()) : OptionalLong.empty();
  }
}
