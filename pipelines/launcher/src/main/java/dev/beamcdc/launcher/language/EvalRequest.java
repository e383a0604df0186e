package dev.beamcdc.launcher.language;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.function.Environment;
import dev.beamcdc.syntax.NearestName;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.tooling.Language;
import dev.beamcdc.tooling.RuleTrial;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.JsonValueReader;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.Variant;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one line of {@code eval --jsonl}, and tries its rule on its rows. */
final class EvalRequest {
  static final TransformRule ANY_TABLE = TransformRule.forTables("\\.*");
  static final TableId DEFAULT_TABLE = TableId.of("db", "t");

  private static final String FUNCTIONS = "user-defined-function";
  private static final List<String> KEYS =
      List.of(
          "table", "schema", "rows", "projection", "filter", "time-zone", "mask-key", FUNCTIONS);

  private EvalRequest() {}

  /**
   * Refuses a request with an IllegalArgumentException or a ValueException that names the cause.
   */
  static RuleTrial run(String line, boolean debugsUdfs) {
    JsonNode request = Variant.parse(line).json();
    checkObject(request, "the request", KEYS);
    TableSchema schema =
        TableSchema.of(source(request, "schema").map(Language::parseColumns).orElse(List.of()));
    Environment keyless = functions(request).withUdfDebugging(debugsUdfs);
    Environment environment = text(request, "mask-key").map(keyless::withMaskKey).orElse(keyless);
    return RuleTrial.run(
        ANY_TABLE
            .withProjection(source(request, "projection").orElse(null))
            .withFilter(source(request, "filter").orElse(null)),
        text(request, "time-zone")
            .map(EvalRequest::zone)
            .map(environment::withZone)
            .orElse(environment),
        text(request, "table").map(TableId::parse).orElse(DEFAULT_TABLE),
        schema,
        rows(request.path("rows"), schema));
  }

  /** JSON is YAML, so the list is read as that of a pipeline file. */
  private static Environment functions(JsonNode request) {
    return request.hasNonNull(FUNCTIONS)
        ? Rules.fromYaml("pipeline:\n  " + FUNCTIONS + ": " + request.get(FUNCTIONS)).environment()
        : Environment.DEFAULT;
  }

  private static List<List<@Nullable Object>> rows(JsonNode json, TableSchema schema) {
    checkArgument(json.isArray() || json.isMissingNode(), "'rows' must be an array");
    Set<String> names = new LinkedHashSet<>(schema.columnNames());
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (JsonNode row : json) {
      String place = "row " + (rows.size() + 1);
      checkObject(row, place, names);
      List<@Nullable Object> values = new ArrayList<>();
      for (Field column : schema.columns()) {
        values.add(value(row.get(column.name()), column, place));
      }
      rows.add(values);
    }
    return rows;
  }

  private static @Nullable Object value(@Nullable JsonNode json, Field column, String place) {
    try {
      Object value = JsonValueReader.read(json, column.type());
      checkArgument(value != null || column.nullable(), "%s has no value for %s", place, column);
      return value;
    } catch (ValueException e) {
      throw new ValueException(place + ", column " + column.name() + ": " + e.getMessage());
    }
  }

  private static void checkObject(JsonNode json, String place, Collection<String> keys) {
    checkArgument(json.isObject(), "%s must be a JSON object", place);
    for (Map.Entry<String, JsonNode> property : json.properties()) {
      String key = property.getKey();
      if (!keys.contains(key)) {
        throw new IllegalArgumentException(
            "unknown key '" + key + "' in " + place + NearestName.hint(key, keys));
      }
    }
  }

  private static Optional<SourceText> source(JsonNode request, String key) {
    return text(request, key).map(text -> SourceText.of(key, text));
  }

  private static Optional<String> text(JsonNode request, String key) {
    checkArgument(
        !request.hasNonNull(key) || request.path(key).isTextual(), "'%s' must be a string", key);
    return Optional.ofNullable(request.path(key).textValue()).filter(text -> !text.isBlank());
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("unknown time zone '" + name + "'", e);
    }
  }
}
