package dev.beamcdc.io.format.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.io.format.DebeziumSettings;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What Debezium sends in place of a big value that an update left unchanged. */
@Internal
public final class Placeholders {
  private static final byte[] DEFAULT_BYTES =
      DebeziumSettings.UNSTATED.unavailableValuePlaceholder();
  private static final String DEFAULT_TEXT = new String(DEFAULT_BYTES, UTF_8);

  private final byte[] bytes;
  private final String text;
  private final String base64;
  private final String inUuidArray;
  private final String hstoreAsJson;

  /** Each placeholder that is a JSON array or object. */
  private final List<String> nested;

  Placeholders(byte[] bytes) {
    this.bytes = bytes;
    text = new String(bytes, UTF_8);
    base64 = Base64.getEncoder().encodeToString(bytes);
    inUuidArray = UUID.nameUUIDFromBytes(bytes).toString();
    String quoted = JsonValues.toJson(text, DataType.STRING);
    hstoreAsJson = "{" + quoted + ":" + quoted + "}";
    nested =
        List.of(
            hstoreAsJson,
            "[" + quoted + "]",
            "[\"" + base64 + "\"]",
            "[\"" + inUuidArray + "\"]",
            Arrays.toString(bytes).replace(" ", ""));
  }

  /** Whether a JSON string's content, or the JSON of an array or object, is a placeholder. */
  boolean isPlaceholderJson(String value) {
    if (value.length() < text.length()) {
      return false;
    }
    if (value.equals(text) || value.equals(base64)) {
      return true;
    }
    if (value.length() > bytes.length && (value.charAt(0) == '[' || value.charAt(0) == '{')) {
      for (String json : nested) {
        if (isSameJson(value, json)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Compares without copying, since JSON documents are everyday values. */
  private static boolean isSameJson(String indented, String compact) {
    int matched = 0;
    boolean inString = false;
    for (int i = 0; i < indented.length(); i++) {
      char c = indented.charAt(i);
      if (matched < compact.length() && c == compact.charAt(matched)) {
        inString ^= c == '"' && compact.charAt(matched - 1) != '\\';
        matched++;
      } else if (c > ' ' || inString) {
        return false;
      }
    }
    return matched == compact.length();
  }

  /** The placeholder to write for a text or binary type; null for any other. */
  public static @Nullable Object of(DataType type) {
    return type.kind().isText() ? DEFAULT_TEXT : type.kind().isBinary() ? DEFAULT_BYTES : null;
  }

  boolean isPlaceholder(@Nullable Object value) {
    if (value instanceof String found) {
      return found.equals(text) || found.equals(hstoreAsJson);
    }
    if (value instanceof byte[] found) {
      return Arrays.equals(found, bytes);
    }
    if (value instanceof List<?> list) {
      return spellsPlaceholder(list)
          || (list.size() == 1 && (isPlaceholder(list.get(0)) || inUuidArray.equals(list.get(0))));
    }
    return value instanceof Map<?, ?> map && map.size() == 1 && text.equals(map.get(text));
  }

  /** An array of numbers, or of times that travel as numbers, has an element for each byte. */
  private boolean spellsPlaceholder(List<?> elements) {
    if (elements.size() != bytes.length) {
      return false;
    }
    for (int i = 0; i < bytes.length; i++) {
      if (!travelsAs(elements.get(i), bytes[i])) {
        return false;
      }
    }
    return true;
  }

  private static boolean travelsAs(@Nullable Object element, long number) {
    if (element instanceof LocalDate date) {
      return date.toEpochDay() == number;
    }
    if (element instanceof LocalDateTime timestamp) {
      return timestamp.toLocalDate().equals(LocalDate.EPOCH)
          && travelsAs(timestamp.toLocalTime(), number);
    }
    if (element instanceof LocalTime time) {
      return LongStream.of(1, 1000, 1_000_000)
          .anyMatch(unit -> time.toNanoOfDay() == number * unit);
    }
    return element instanceof Number found && found.doubleValue() == (double) number;
  }
}
