package dev.beamcdc.function.builtin;

import dev.beamcdc.function.builtin.JsonEditor.Mode;
import dev.beamcdc.function.builtin.JsonPath.Segment;
import dev.beamcdc.types.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the usual edit, of one member that is there, by cutting and joining the text. It leaves all
 * else to {@link JsonEditor}, whose results it gives. It is for one thread.
 */
final class JsonSplicer {
  private static final int DOCUMENT = 0;
  private static final int MEMBER = 1;

  private final JsonPath.Edited path;
  private final Mode mode;

  /** The path's last key, or null if the path does not end in one or has a wildcard. */
  private final @Nullable String key;

  private final JsonScanner scanner;

  JsonSplicer(JsonPath.Edited path, Mode mode) {
    List<Segment> segments = path.segments();
    var place = new JsonPath(segments);
    this.path = path;
    this.mode = mode;
    this.key =
        segments.isEmpty() || place.hasWildcard() ? null : segments.get(segments.size() - 1).key();
    this.scanner = new JsonScanner(List.of(new JsonPath(List.of()), place));
  }

  /** The value is JSON, and is not used to remove. */
  String edit(String json, String value) {
    String spliced = key == null ? null : splice(json, key.length(), value);
    return spliced == null
        ? JsonEditor.edit(json, path, mode, () -> value)
        : Limits.checkValueSize(JsonEditor.withLoneSurrogatesEscaped(spliced));
  }

  private @Nullable String splice(String json, int keyLength, String value) {
    // The editor rewrites escapes.
    if (json.indexOf('\\') >= 0) {
      return null;
    }
    JsonScan scan = scanner.scan(json);
    if (!scan.exists(MEMBER)) {
      return null;
    }
    String text = scan.json(DOCUMENT);
    if (text.length() != json.length()) {
      scan = scanner.scan(text);
    }
    int start = scan.start(MEMBER);
    int end = scan.end(MEMBER);
    if (mode != Mode.REMOVE) {
      return text.substring(0, start) + value + text.substring(end);
    }
    start -= keyLength + "\"\":".length();
    if (text.charAt(end) == ',') {
      end++;
    } else if (text.charAt(start - 1) == ',') {
      start--;
    }
    return text.substring(0, start) + text.substring(end);
  }
}
