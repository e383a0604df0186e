package dev.beamcdc.function.builtin;

import dev.beamcdc.function.FromText;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A path such as {@code $.legs[0].to}, {@code $.legs[*]} or {@code $['first name']}.
 *
 * @param segments each a key, an index from 0, or a wildcard
 */
record JsonPath(List<Segment> segments) {
  private static final Pattern ROOT = Pattern.compile("(?i:lax\\s++|strict\\s++)?\\$");
  private static final Pattern SEGMENT = segmentPattern("[^\"]*+");
  private static final Pattern SEGMENT_WITH_ESCAPES = segmentPattern("(?:[^\"\\\\]++|\\\\.)*+");

  /** Where an unquoted key has run into the next step or the next path. */
  private static final Pattern RUN_ON = Pattern.compile(",|\\s\\$?$");

  /**
   * The path of an edit. As in MySQL, the key in {@code $."a\"b"} is a JSON string. It is stricter
   * too, since a path that misses leaves a value unmasked.
   */
  record Edited(List<Segment> segments) {
    @FromText
    static Edited parse(String text) {
      return new Edited(read(text, true));
    }
  }

  record Segment(@Nullable String key, int index) {
    /** The index of {@code [*]}. */
    static final int ANY_ELEMENT = -1;

    /** The index of {@code .*}, and of a key. */
    static final int MEMBER = -2;

    boolean isWildcard() {
      return key == null && index < 0;
    }

    boolean takes(String member) {
      return isWildcard() || member.equals(key);
    }

    boolean takes(int element) {
      return isWildcard() || element == index;
    }
  }

  private static Pattern segmentPattern(String quotedKey) {
    return Pattern.compile(
        "\\.(?<key>[^.\\[\\]*\"'\\s][^.\\[\\]*]*+)|\\.\"(?<quoted>"
            + quotedKey
            + ")\"|\\.\\*"
            + "|\\.?\\[\\s*+(?:(?<index>\\d{1,9})|'(?<single>[^']*+)'|\"(?<double>[^\"]*+)\"|\\*)\\s*+]");
  }

  @FromText
  static JsonPath parse(String text) {
    return new JsonPath(read(text, false));
  }

  private static List<Segment> read(String text, boolean edits) {
    Pattern step = edits ? SEGMENT_WITH_ESCAPES : SEGMENT;
    String path = text.strip();
    Matcher matcher = ROOT.matcher(path);
    if (!matcher.lookingAt()) {
      throw new ValueException("a JSON path starts with $");
    }
    List<Segment> segments = new ArrayList<>();
    for (int at = matcher.end(); at < path.length(); at = matcher.end()) {
      if (!matcher.usePattern(step).region(at, path.length()).lookingAt()) {
        throw new ValueException(
            "the JSON path is not valid at character "
                + (at + 1)
                + "; it takes .name, ['name'], [0] and [*]");
      }
      if (segments.size() == Limits.JSON_DEPTH) {
        throw JsonValues.pastLimit();
      }
      segments.add(segment(matcher, edits));
    }
    return List.copyOf(segments);
  }

  private static Segment segment(Matcher matcher, boolean edits) {
    if (matcher.group("index") != null) {
      return new Segment(null, Integer.parseInt(matcher.group("index")));
    }
    if (edits && matcher.group("key") != null && RUN_ON.matcher(matcher.group("key")).find()) {
      throw new ValueException(
          "a key in the JSON path has a comma or ends in a space; give each path as an argument of"
              + " its own, and quote such a key");
    }
    if (edits && matcher.group("quoted") != null) {
      return new Segment(unescaped(matcher.group("quoted")), Segment.MEMBER);
    }
    String key =
        Stream.of("key", "quoted", "single", "double")
            .map(matcher::group)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    boolean elements = key == null && matcher.group().endsWith("]");
    return new Segment(key, elements ? Segment.ANY_ELEMENT : Segment.MEMBER);
  }

  private static String unescaped(String quoted) {
    if (quoted.indexOf('\\') < 0) {
      return quoted;
    }
    try {
      return Variant.parse('"' + quoted + '"').json().asText();
    } catch (ValueException e) {
      throw new ValueException(
          "a quoted key in the JSON path has an escape that JSON does not have");
    }
  }

  boolean hasWildcard() {
    return segments.stream().anyMatch(Segment::isWildcard);
  }
}
