package dev.beamcdc.io.format.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.format.connect.ConnectSchemas;
import dev.beamcdc.io.format.json.Literal;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The JSON that all written events of one table and schema version share, made once. */
final class EventTemplate {
  private static final Field SOURCE =
      Field.notNull(
          "source",
          DataType.row(
              List.of(
                  Field.notNull("connector", DataType.STRING),
                  Field.of("ts_ms", DataType.BIGINT),
                  Field.of("snapshot", DataType.STRING),
                  Field.of("db", DataType.STRING),
                  Field.of("schema", DataType.STRING),
                  Field.notNull("table", DataType.STRING))));

  /** All that comes before the payload of a statement's event. */
  static final byte[] STATEMENT_PREFIX = prefix(statement());

  /** All that comes before the payload of a row's event. */
  final byte[] prefix;

  /** What comes before each column's value: a brace or a comma, and its name. */
  final Literal[] columns;

  /** The last members of the source block, each after a comma. */
  final Literal tableMembers;

  /** The member that names the key where no schema does, after a comma. */
  final Literal keyMember;

  EventTemplate(TableId table, TableSchema schema) {
    prefix = prefix(envelope(table, schema));
    columns = new Literal[schema.columns().size()];
    Arrays.setAll(
        columns,
        i ->
            Literal.of(
                (i == 0 ? "{" : ",") + TextNode.valueOf(schema.columns().get(i).name()) + ":"));
    tableMembers = tableMembers(table);
    ObjectNode key = JsonNodeFactory.instance.objectNode();
    schema.primaryKey().forEach(key.putArray(PlainEvents.KEY)::add);
    keyMember = members(key);
  }

  static Literal tableMembers(TableId table) {
    List<String> parts = table.parts();
    return members(
        JsonNodeFactory.instance
            .objectNode()
            .put("db", parts.size() > 1 ? parts.get(0) : null)
            .put("schema", parts.size() > 2 ? parts.get(1) : null)
            .put("table", table.tableName()));
  }

  private static Literal members(ObjectNode object) {
    String json = object.toString();
    return Literal.of("," + json.substring(1, json.length() - 1));
  }

  private static byte[] prefix(ObjectNode envelope) {
    return ("{\"schema\":" + envelope + ",\"payload\":").getBytes(UTF_8);
  }

  static ObjectNode statement() {
    return ConnectSchemas.struct(
            Stream.of(
                    SOURCE,
                    Field.of("ts_ms", DataType.BIGINT),
                    Field.of("databaseName", DataType.STRING),
                    Field.of("ddl", DataType.STRING),
                    EventExtension.FIELD)
                .map(ConnectSchemas::field)
                .toList())
        .put("optional", false)
        .put("name", "dev.beamcdc.SchemaChangeValue")
        .set("parameters", SchemaParameters.of(TableSchema.of(List.of())));
  }

  static ObjectNode envelope(TableId table, TableSchema schema) {
    return ConnectSchemas.struct(
            List.of(
                image("before", table, schema),
                image("after", table, schema),
                ConnectSchemas.field(SOURCE),
                ConnectSchemas.field(Field.notNull("op", DataType.STRING)),
                ConnectSchemas.field(Field.of("ts_ms", DataType.BIGINT)),
                ConnectSchemas.field(EventExtension.FIELD)))
        .put("optional", false)
        .put("name", table + ".Envelope")
        .set("parameters", SchemaParameters.of(schema));
  }

  private static ObjectNode image(String name, TableId table, TableSchema schema) {
    List<ObjectNode> columns = new ArrayList<>();
    for (Field column : schema.columns()) {
      // An absent value without a placeholder is written as null, which Connect must accept.
      boolean neverNull =
          Placeholders.of(column.type()) != null || schema.primaryKey().contains(column.name());
      ObjectNode member =
          neverNull ? ConnectSchemas.field(column) : ConnectSchemas.optionalField(column);
      String logicalType = schema.logicalTypes().get(column.name());
      columns.add(
          logicalType == null || NativeType.isNative(logicalType) || member.has("name")
              ? member
              : member.put("name", logicalType).put("version", 1));
    }
    return ConnectSchemas.struct(columns)
        .put("optional", true)
        .put("name", table + ".Value")
        .put("field", name);
  }
}
