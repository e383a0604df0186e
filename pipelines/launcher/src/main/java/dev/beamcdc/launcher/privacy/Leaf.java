package dev.beamcdc.launcher.privacy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.beamcdc.launcher.privacy.Step.Into;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.Variant;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A plain value or a key inside a column's value.
 *
 * @param named what the name that it stands under says it is
 * @param kind STRING or DECIMAL in JSON
 */
record Leaf(List<Step> path, Optional<Category> named, Kind kind, String text) {

  /** Goes through arrays, maps and rows, and through JSON in a VARIANT or in text. */
  static List<Leaf> allIn(String table, Field column, @Nullable Object value) {
    List<Leaf> leaves = new ArrayList<>();
    Position.of(table, column, leaves).visit(column.type(), value);
    return leaves;
  }

  /** The leaves that a column's type promises, with no text. */
  static List<Leaf> declaredIn(String table, Field column) {
    List<Leaf> leaves = new ArrayList<>();
    Position.of(table, column, leaves).declare(column.type());
    return leaves;
  }

  private record Position(
      List<Step> path, String name, Optional<Category> named, List<Leaf> leaves) {
    static Position of(String table, Field column, List<Leaf> leaves) {
      return new Position(
          List.of(), column.name(), PersonalNames.categoryOf(table, column.name()), leaves);
    }

    private Position down(Into into) {
      boolean isKey = into == Into.MAP_KEY || into == Into.MEMBER_KEY;
      return new Position(with(Step.of(into)), name, isKey ? Optional.empty() : named, leaves);
    }

    /** Under {@code address}, {@code line1} is read as {@code address_line1}. */
    private Position down(Step step, String child) {
      Optional<Category> category =
          PersonalNames.categoryOf(name, child)
              .or(() -> PersonalNames.categoryOf("", name + "_" + child));
      return new Position(with(step), child, category, leaves);
    }

    private Position down(Field field) {
      return down(new Step(Into.FIELD, field.name()), field.name());
    }

    private List<Step> with(Step step) {
      return ImmutableList.<Step>builder().addAll(path).add(step).build();
    }

    private void declare(DataType type) {
      switch (type.kind()) {
        case ARRAY -> down(Into.ELEMENT).declare(type.elementType());
        case MAP -> down(Into.MAP_VALUE).declare(type.valueType());
        case ROW -> type.fields().forEach(field -> down(field).declare(field.type()));
        // It may hold anything, or has only been NULL so far.
        case VARIANT, NULL -> add(Kind.STRING, "");
        default -> add(type.kind(), "");
      }
    }

    private void visit(DataType type, @Nullable Object value) {
      if (value instanceof Variant variant) {
        down(Into.JSON).visit(variant.json());
      } else if (value instanceof Map<?, ?> map && type.kind() == Kind.MAP) {
        map.forEach(
            (key, entry) -> {
              down(Into.MAP_KEY).visit(type.keyType(), key);
              down(Step.of(Into.MAP_VALUE), String.valueOf(key)).visit(type.valueType(), entry);
            });
      } else if (value instanceof List<?> fields && type.kind() == Kind.ROW) {
        for (int i = 0; i < fields.size(); i++) {
          down(type.fields().get(i)).visit(type.fields().get(i).type(), fields.get(i));
        }
      } else if (value instanceof List<?> elements && type.kind() == Kind.ARRAY) {
        Position each = down(Into.ELEMENT);
        elements.forEach(element -> each.visit(type.elementType(), element));
      } else if (value instanceof String text) {
        document(text)
            .ifPresentOrElse(json -> down(Into.JSON).visit(json), () -> add(Kind.STRING, text));
      } else if (value instanceof BigDecimal number) {
        add(Kind.DECIMAL, number.toString());
      } else if (value != null && (type.kind().isInteger() || type.kind().isTemporal())) {
        add(type.kind(), value.toString());
      }
    }

    private void visit(JsonNode json) {
      if (json.isObject()) {
        for (Map.Entry<String, JsonNode> member : json.properties()) {
          String key = member.getKey();
          Step step = new Step(Into.MEMBER, key);
          if (!PersonalNames.isCommon(key)) {
            down(Into.MEMBER_KEY).add(Kind.STRING, key);
            step = Step.of(Into.ANY_MEMBER);
          }
          down(step, key).visit(member.getValue());
        }
      } else if (json.isArray()) {
        json.forEach(down(Into.ELEMENT)::visit);
      } else if (json.isTextual() || json.isIntegralNumber()) {
        add(json.isTextual() ? Kind.STRING : Kind.DECIMAL, json.asText());
      }
    }

    private void add(Kind kind, String text) {
      leaves.add(new Leaf(path, named.filter(it -> it.fits(kind)), kind, text));
    }
  }

  private static Optional<JsonNode> document(String text) {
    String start = text.stripLeading();
    try {
      return start.startsWith("{") || start.startsWith("[")
          ? Optional.of(Variant.parse(text).json())
          : Optional.empty();
    } catch (ValueException e) {
      return Optional.empty();
    }
  }

  /** Leaves hold values, so they must not get into a message. */
  @Override
  public String toString() {
    return path.toString();
  }
}
