package dev.beamcdc.io.jdbc;

import com.google.common.primitives.Bytes;
import dev.beamcdc.io.jdbc.TargetColumn.TypeClass;
import dev.beamcdc.io.sql.DatabaseTypes;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/** The column types that hold each CDC type in MySQL, and values as those read them. */
final class MySqlTypes {
  private static final int DECIMAL_DIGITS = 65;
  private static final int DECIMAL_SCALE = 30;

  /** An index holds 3072 bytes, and a character takes up to four. */
  private static final int KEY_CHARACTERS = 760;

  private static final Duration LONGEST_TIME = Duration.ofHours(839);

  private MySqlTypes() {}

  /** The longest text in a key of so many columns. */
  static int keyLength(int keyColumns) {
    return KEY_CHARACTERS / Math.max(keyColumns, 1);
  }

  /** A column whose type is spelled as the catalog does. */
  static TargetColumn column(String name, String sqlType, boolean isKey) {
    // MariaDB shows the display width of whole numbers, which means nothing but in a BOOLEAN.
    String type =
        sqlType.equals("tinyint(1)")
            ? sqlType
            : sqlType.replaceFirst("^(\\w*int|year)\\(\\d+\\)", "$1");
    // Labels follow other rules of quoting than the parser's.
    TargetColumn parsed =
        TargetColumn.of(
            name, type.replaceFirst("(?s)^(enum|set)\\(.*", "$1"), isKey, DatabaseTypes.MYSQL);
    return new TargetColumn(
        name, type.toLowerCase(Locale.ROOT), isKey, parsed.typeClass(), parsed.size());
  }

  static String sqlType(DataType type, int keyColumns) {
    String length = "(" + keyLength(keyColumns) + ")";
    String text = keyColumns > 0 ? "varchar" + length : "longtext";
    return switch (type.kind()) {
      case BOOLEAN -> "tinyint(1)";
      case TINYINT, SMALLINT -> "smallint";
      case INT -> "int";
      case BIGINT -> "bigint";
      case DECIMAL ->
          type.isUnconstrainedDecimal()
                  || type.precision() > DECIMAL_DIGITS
                  || type.scale() > DECIMAL_SCALE
              ? text
              : "decimal(" + type.precision() + "," + type.scale() + ")";
      case FLOAT -> "float";
      case DOUBLE -> "double";
      case BINARY, VARBINARY, BYTES -> keyColumns > 0 ? "varbinary" + length : "longblob";
      case DATE -> "date";
      case TIME -> "time(6)";
      case TIMESTAMP, TIMESTAMP_LTZ -> "datetime(6)";
      case NULL, CHAR, VARCHAR, STRING, TIMESTAMP_TZ, ARRAY, MAP, ROW, VARIANT, OPAQUE -> text;
    };
  }

  static void check(Object value, DataType type, TargetColumn column) {
    column.check(value, type);
    if (column.typeClass() == TypeClass.PADDED_TEXT
        && column.isKey()
        && column.text(value, type).endsWith(" ")) {
      throw new ValueException("its type would drop the key's last spaces; use varchar");
    }
    if (column.holdsText()) {
      return;
    }
    if (column.sqlType().startsWith("year") && isTwoDigitYear(value, column.text(value, type))) {
      throw new ValueException("its type would add a century to a year of one or two digits");
    }
    if (type.kind().isFloatingPoint() && !Double.isFinite(((Number) value).doubleValue())) {
      throw new ValueException("MySQL cannot store NaN or an infinity");
    }
    if (value instanceof Duration time && time.abs().compareTo(LONGEST_TIME) >= 0) {
      throw new ValueException("MySQL's times are shorter than 839 hours");
    }
    if (type.kind().isTemporal() && type.kind() != Kind.TIME && !hasPlainYear(value)) {
      throw new ValueException("MySQL cannot store infinity, or a year outside 1 to 9999");
    }
  }

  /** The number 0 is the year 0000, but the text 0 is 2000. */
  private static boolean isTwoDigitYear(Object value, String text) {
    return text.matches("\\d\\d?") && !(value instanceof Number && text.equals("0"));
  }

  private static boolean hasPlainYear(Object value) {
    if (Temporals.infinitySign(value) != 0) {
      return false;
    }
    int year = ((TemporalAccessor) inUtc(value)).get(ChronoField.YEAR);
    return year >= 1 && year <= 9999;
  }

  private static Object inUtc(Object value) {
    Object point = value instanceof ZonedDateTime zoned ? zoned.toInstant() : value;
    return point instanceof Instant instant
        ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
        : point;
  }

  static Object parameter(Object value, DataType type, TargetColumn column) {
    if (column.holdsText()) {
      return column.text(value, type);
    }
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (value instanceof byte[] bytes && column.sqlType().startsWith("bit(")) {
      return bits(bytes);
    }
    // The largest float, bound as one, is taken for out of range.
    if (value instanceof Float number) {
      return number.doubleValue();
    }
    return value instanceof Number || value instanceof byte[]
        ? value
        : column.text(inUtc(value), type);
  }

  /** Sources give a BIT's lowest byte first. */
  private static Number bits(byte[] lowestFirst) {
    byte[] bytes = lowestFirst.clone();
    Bytes.reverse(bytes);
    var number = new BigInteger(1, bytes);
    return number.bitLength() < Long.SIZE ? (Number) number.longValue() : new BigDecimal(number);
  }
}
