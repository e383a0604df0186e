package dev.beamcdc.change;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.error.ErrorCode;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A column's type in the database that it was captured from, by which a sink of the same kind keeps
 * that type. It travels among a schema's {@link TableSchema#logicalTypes}. A schema that merges
 * several has each type that the column has had, oldest first.
 *
 * @param vendor {@link #POSTGRES} or {@link #MYSQL}
 * @param schema that of a PostgreSQL type which is not built in; else empty
 * @param name the OID, for one that is built in; empty if the type is not known
 * @param sizes MySQL's lengths and precisions, or PostgreSQL's type modifier
 * @param array whether the column holds arrays of a type that is not built in
 * @param collation that of MySQL's text; else empty
 * @param labels those of an enum or a set, in order
 */
@Internal
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"vendor", "schema", "name", "sizes", "array", "collation", "labels"})
public record NativeType(
    String vendor,
    String schema,
    String name,
    List<Integer> sizes,
    boolean array,
    String collation,
    List<Label> labels) {
  public static final String POSTGRES = "postgres";
  public static final String MYSQL = "mysql";

  /** Stands for the versions in which a rule computed the column, or its source told no type. */
  public static final NativeType NONE = unknown("");

  private static final String PREFIX = "beamcdc.native.";

  /** Checkpoints and ledgers hold the text, so every later release must read each version. */
  private static final String VERSION_1 = PREFIX + "1:";

  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * An enum's label.
   *
   * @param id what a rename keeps; 0 in MySQL
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonPropertyOrder({"id", "text"})
  public record Label(long id, String text) {}

  /** For a column that passes unchanged, but whose type no sink can keep. */
  public static NativeType unknown(String vendor) {
    return new NativeType(vendor, "", "", List.of(), false, "", List.of());
  }

  public static boolean isNative(String logicalType) {
    return logicalType.startsWith(PREFIX);
  }

  /** The schema with these types for its columns, by their names. */
  public static TableSchema addTo(TableSchema schema, Function<String, NativeType> types) {
    Map<String, String> texts = new LinkedHashMap<>();
    schema.columnNames().forEach(name -> texts.put(name, encode(List.of(types.apply(name)))));
    return schema.withLogicalTypes(texts);
  }

  /** The types that a column has had. There is at least {@link #NONE}. */
  public static List<NativeType> of(TableSchema schema, int column) {
    return decode(schema.logicalTypes().getOrDefault(schema.columns().get(column).name(), ""));
  }

  /** The logical type of a column that has had all of these. */
  public static String merge(List<String> logicalTypes) {
    return logicalTypes.size() == 1
        ? logicalTypes.get(0)
        : encode(logicalTypes.stream().flatMap(text -> decode(text).stream()).distinct().toList());
  }

  private static String encode(List<NativeType> types) {
    try {
      return VERSION_1 + JSON.writeValueAsString(types);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<NativeType> decode(String text) {
    if (!isNative(text)) {
      return List.of(NONE);
    }
    if (!text.startsWith(VERSION_1)) {
      throw new ChangeException(
          ErrorCode.UNUSABLE_STATE, "a later release wrote a column's stored type");
    }
    try {
      return List.of(JSON.readValue(text.substring(VERSION_1.length()), NativeType[].class));
    } catch (JsonProcessingException e) {
      throw new ChangeException(ErrorCode.UNUSABLE_STATE, "a column's stored type is damaged");
    }
  }
}
