package dev.beamcdc.types;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.beamcdc.annotation.Internal;
import java.util.ArrayList;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Roughly how much memory a value takes, in characters or bytes. */
@Internal
public final class ValueSize {
  /** What a scalar, or an entry in a collection, takes beside its content. */
  public static final int OF_ELEMENT = 16;

  private ValueSize() {}

  /** Whether values of this kind can be of any size. */
  public static boolean varies(Kind kind) {
    return kind.isText() || kind.isBinary() || kind.isNested() || kind == Kind.VARIANT;
  }

  public static long of(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    }
    return value instanceof byte[] bytes ? bytes.length : ofOther(value);
  }

  private static long ofOther(@Nullable Object value) {
    // Failed tests for interfaces are slow, so the usual scalars leave before them.
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return 0;
    }
    if (value instanceof ArrayList<?> list) {
      long size = 0;
      for (int i = 0; i < list.size(); i++) {
        size += OF_ELEMENT + of(list.get(i));
      }
      return size;
    }
    if (value instanceof Variant variant) {
      return ofJson(variant.json());
    }
    if (value instanceof Map<?, ?> map) {
      return ofAll(map.entrySet());
    }
    if (value instanceof Map.Entry<?, ?> entry) {
      return of(entry.getKey()) + OF_ELEMENT + of(entry.getValue());
    }
    return value instanceof Iterable<?> elements ? ofAll(elements) : 0;
  }

  private static long ofJson(JsonNode json) {
    long size = 0;
    if (json instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> member : object.properties()) {
        size += 2 * OF_ELEMENT + member.getKey().length() + ofJson(member.getValue());
      }
    } else if (json instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        size += OF_ELEMENT + ofJson(array.get(i));
      }
    }
    return json instanceof TextNode text ? text.textValue().length() : size;
  }

  private static long ofAll(Iterable<?> elements) {
    long size = 0;
    for (Object element : elements) {
      size += OF_ELEMENT + of(element);
    }
    return size;
  }
}
