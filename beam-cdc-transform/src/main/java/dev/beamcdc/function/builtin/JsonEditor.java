package dev.beamcdc.function.builtin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.beamcdc.function.builtin.JsonPath.Segment;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueSize;
import dev.beamcdc.types.Variant;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Edits JSON text at a path in one pass. It builds no tree, so numbers keep their digits and a key
 * that appears twice is edited twice.
 */
final class JsonEditor {
  enum Mode {
    SET,
    REPLACE,
    REMOVE
  }

  /** Gives the JSON for each place that is edited, in the order of the text. */
  @FunctionalInterface
  private interface NewValues {
    /** The parser is at the start of the old value, or null if there is none. */
    String next(@Nullable JsonParser old) throws IOException;
  }

  private final JsonParser in;
  private final JsonGenerator out;
  private final List<Segment> segments;
  private final Mode mode;
  private final NewValues values;
  private long written;

  private JsonEditor(
      JsonParser in, JsonGenerator out, JsonPath.Edited path, Mode mode, NewValues values) {
    this.in = in;
    this.out = out;
    this.segments = path.segments();
    this.mode = mode;
    this.values = values;
  }

  /**
   * @param values the JSON for each place; not called to remove
   */
  static String edit(String json, JsonPath.Edited path, Mode mode, Supplier<String> values) {
    var text = new StringWriter(json.length());
    run(json, path, mode, old -> values.get(), text);
    return Limits.checkValueSize(withLoneSurrogatesEscaped(text.toString()));
  }

  /** What {@link #edit} would overwrite at each place: null for JSON null and for a new place. */
  static List<@Nullable Variant> oldValues(String json, JsonPath.Edited path, Mode mode) {
    List<@Nullable Variant> found = new ArrayList<>();
    NewValues collect =
        old -> {
          Limits.checkValueSize((long) found.size() * ValueSize.OF_ELEMENT);
          found.add(
              old == null || old.hasToken(JsonToken.VALUE_NULL)
                  ? null
                  : Variant.parse(JsonSelection.compactJson(old)));
          return "0";
        };
    run(json, path, mode, collect, Writer.nullWriter());
    return found;
  }

  private static void run(
      String json, JsonPath.Edited path, Mode mode, NewValues values, Writer text) {
    try (JsonParser in = JsonValues.FACTORY.createParser(json);
        JsonGenerator out = JsonValues.FACTORY.createGenerator(text)) {
      if (in.nextToken() == null) {
        throw invalid();
      }
      new JsonEditor(in, out, path, mode, values).document();
      if (in.nextToken() != null) {
        throw invalid();
      }
    } catch (StreamConstraintsException e) {
      throw JsonValues.pastLimit();
    } catch (IOException e) {
      throw invalid();
    }
  }

  private static ValueException invalid() {
    return new ValueException("the text is not valid JSON");
  }

  private void document() throws IOException {
    if (isRemoved(0)) {
      throw new ValueException("the path is the whole document, which cannot be removed");
    }
    value(0);
  }

  /** Writes the parser's value, which the first {@code reached} segments lead to. */
  private void value(int reached) throws IOException {
    int depth = afterWrapping(reached);
    if (depth == segments.size()) {
      if (mode == Mode.REMOVE) {
        JsonSelection.copy(in, out);
      } else {
        write(values.next(in));
        in.skipChildren();
      }
      return;
    }
    Segment segment = segments.get(depth);
    boolean inserts = mode == Mode.SET && depth == segments.size() - 1 && !segment.isWildcard();
    if (segment.index() == Segment.MEMBER) {
      if (in.hasToken(JsonToken.START_OBJECT)) {
        object(segment, depth + 1, inserts);
      } else {
        JsonSelection.copy(in, out);
      }
    } else if (in.hasToken(JsonToken.START_ARRAY)) {
      array(segment, depth + 1, inserts);
    } else if (inserts) {
      out.writeStartArray();
      JsonSelection.copy(in, out);
      write(values.next(null));
      out.writeEndArray();
    } else {
      JsonSelection.copy(in, out);
    }
  }

  /**
   * A value that is not an array counts as an array of one, so {@code [0]} and {@code [*]} lead to
   * the value itself. JSON null in place of an array has no elements for {@code [*]}.
   */
  private int afterWrapping(int reached) {
    int depth = reached;
    while (depth < segments.size() && !in.hasToken(JsonToken.START_ARRAY)) {
      int index = segments.get(depth).index();
      if (index != 0 && (index != Segment.ANY_ELEMENT || in.hasToken(JsonToken.VALUE_NULL))) {
        break;
      }
      depth++;
    }
    return depth;
  }

  /** As in MySQL, a last step {@code [0]} removes only from a real array. */
  private boolean isRemoved(int reached) {
    return mode == Mode.REMOVE
        && afterWrapping(reached) == segments.size()
        && (reached == segments.size() || segments.get(segments.size() - 1).isWildcard());
  }

  private void object(Segment segment, int reached, boolean inserts) throws IOException {
    boolean found = false;
    out.writeStartObject();
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      in.nextToken();
      boolean onPath = segment.takes(key);
      found |= onPath;
      if (onPath && isRemoved(reached)) {
        in.skipChildren();
      } else {
        out.writeFieldName(key);
        child(onPath, reached);
      }
    }
    if (inserts && !found) {
      out.writeFieldName(segment.key());
      write(values.next(null));
    }
    out.writeEndObject();
  }

  private void array(Segment segment, int reached, boolean inserts) throws IOException {
    int index = 0;
    out.writeStartArray();
    for (; in.nextToken() != JsonToken.END_ARRAY; index++) {
      if (segment.takes(index) && isRemoved(reached)) {
        in.skipChildren();
      } else {
        child(segment.takes(index), reached);
      }
    }
    if (inserts && segment.index() >= index) {
      write(values.next(null));
    }
    out.writeEndArray();
  }

  private void child(boolean onPath, int reached) throws IOException {
    if (onPath) {
      value(reached);
    } else {
      JsonSelection.copy(in, out);
    }
  }

  private void write(String json) throws IOException {
    written = Limits.checkValueSize(written + json.length());
    out.writeRawValue(json);
  }

  /** Half of a surrogate pair is valid JSON as an escape, but UTF-8 would turn it into '?'. */
  static String withLoneSurrogatesEscaped(String json) {
    StringBuilder escaped = null;
    int copied = 0;
    int at = 0;
    while (at < json.length() && !Character.isSurrogate(json.charAt(at))) {
      at++;
    }
    while (at < json.length()) {
      int point = json.codePointAt(at);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        escaped = escaped == null ? new StringBuilder() : escaped;
        escaped.append(json, copied, at).append("\\u").append(Integer.toHexString(point));
        copied = at + 1;
      }
      at += Character.charCount(point);
    }
    return escaped == null ? json : escaped.append(json, copied, json.length()).toString();
  }
}
