package dev.beamcdc.change.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.TableId;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueText;
import dev.beamcdc.vector.Vector;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A key's values as one text that is the same in every JVM, and stays the same when a number or a
 * date is widened.
 */
public record RowKey(String text) implements Comparable<RowKey>, Serializable {
  /** The key of a row of an image that holds the key's columns alone. */
  public static RowKey of(Image key, int row) {
    if (key.columnCount() == 1
        && key.column(0).type().kind().isInteger()
        && key.column(0).hasValue(row)) {
      // The usual key, without a builder or a box.
      String digits = Long.toString(key.column(0).getLong(row));
      return new RowKey(digits.length() + ":" + digits);
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < key.columnCount(); i++) {
      Vector column = key.column(i);
      append(text, column.get(row), column.type());
    }
    return new RowKey(text.toString());
  }

  /** The key in these columns of a row. */
  static RowKey of(List<@Nullable Object> row, List<Field> fields, int[] key) {
    StringBuilder text = new StringBuilder();
    for (int column : key) {
      append(text, row.get(column), fields.get(column).type());
    }
    return new RowKey(text.toString());
  }

  /**
   * What equal rows of a table without a key have in common. NULLs are left out, so that adding a
   * column changes nothing. It is a digest, since rows can be long.
   */
  static RowKey ofWholeRow(
      TableId source, List<@Nullable Object> row, List<Field> fields, int[] columns) {
    StringBuilder text = new StringBuilder();
    append(text, source.toString(), DataType.STRING);
    for (int column : columns) {
      if (row.get(column) != null) {
        append(text, fields.get(column).name().toLowerCase(Locale.ROOT), DataType.STRING);
        append(text, row.get(column), fields.get(column).type());
      }
    }
    return new RowKey("=" + Hashing.sha256().hashString(text, UTF_8));
  }

  /**
   * A key for one event of a row without a key, if the row's own state is full. Such an event still
   * takes effect only once, but it does so as it arrives, whatever the other events of the row.
   */
  public RowKey overflow(long event) {
    return new RowKey(text + "#" + event);
  }

  /** The text of the whole row's key, given that or the text of one of its {@link #overflow}s. */
  public static String withoutOverflow(String text) {
    return text.contains("#") ? text.substring(0, text.indexOf('#')) : text;
  }

  private static void append(StringBuilder text, @Nullable Object value, DataType type) {
    if (value == null) {
      text.append('-');
    } else {
      String part = text(value, type);
      text.append(part.length()).append(':').append(part);
    }
  }

  private static String text(Object value, DataType type) {
    Kind kind = type.kind();
    if (kind.isInteger()) {
      return value.toString();
    }
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return Decimals.shortest(number.doubleValue()).stripTrailingZeros().toPlainString();
    }
    if (value instanceof LocalDate date) {
      return ValueText.of(date.atStartOfDay());
    }
    if (value instanceof ZonedDateTime zoned) {
      return zoned.toInstant().toString();
    }
    return kind.isTemporal() ? ValueText.of(value) : JsonValues.toJson(value, type);
  }

  /** Its values, if all are whole numbers. */
  public Optional<long[]> asWholeNumbers() {
    LongStream.Builder numbers = LongStream.builder();
    for (int at = 0; at < text.length(); ) {
      int colon = text.indexOf(':', at);
      Integer length = colon < 0 ? null : Ints.tryParse(text.substring(at, colon));
      if (length == null || length < 0) {
        return Optional.empty();
      }
      at = colon + 1 + length;
      Long number = Longs.tryParse(text.substring(colon + 1, at));
      if (number == null) {
        return Optional.empty();
      }
      numbers.add(number);
    }
    return Optional.of(numbers.build().toArray());
  }

  /** Shorter keys first, which puts whole numbers from zero up in their order. */
  @Override
  public int compareTo(RowKey other) {
    int order = Integer.compare(text.length(), other.text.length());
    return order != 0 ? order : text.compareTo(other.text);
  }

  /** Hides the values. */
  @Override
  public String toString() {
    return "a key";
  }
}
