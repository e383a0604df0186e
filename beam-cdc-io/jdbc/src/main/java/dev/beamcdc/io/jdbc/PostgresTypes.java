package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.beamcdc.io.jdbc.TargetColumn.TypeClass;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The column types that hold each CDC type in PostgreSQL, and values as those read them. */
final class PostgresTypes {
  private static final int NUMERIC_DIGITS = 1000;

  private static final Pattern BEFORE_YEAR_ONE = Pattern.compile("(0000|-\\d+)(-.*)");

  /** The types for which the operator = is missing, or takes different values for equal. */
  private static final Pattern WITHOUT_EQUALITY =
      Pattern.compile(
          "(json|jsonpath|xml|point|line|lseg|box|path|polygon|circle|interval.*)(\\[])?");

  private PostgresTypes() {}

  static boolean hasEquality(String sqlType) {
    return !WITHOUT_EQUALITY.matcher(sqlType).matches();
  }

  static String sqlType(DataType type, int keyColumns) {
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case TINYINT, SMALLINT -> "smallint";
      case INT -> "integer";
      case BIGINT -> "bigint";
      case DECIMAL ->
          type.isUnconstrainedDecimal() || type.precision() > NUMERIC_DIGITS
              ? "numeric"
              : "numeric(" + type.precision() + "," + type.scale() + ")";
      case FLOAT -> "real";
      case DOUBLE -> "double precision";
      case BINARY, VARBINARY, BYTES -> "bytea";
      case DATE -> "date";
      case TIME -> "time without time zone";
      case TIMESTAMP -> "timestamp without time zone";
      case TIMESTAMP_LTZ -> "timestamp with time zone";
      case ARRAY, MAP, ROW, VARIANT ->
          isArray(type) ? sqlType(type.elementType(), 0) + "[]" : keyColumns > 0 ? "text" : "json";
      case NULL, CHAR, VARCHAR, STRING, TIMESTAMP_TZ, OPAQUE -> "text";
    };
  }

  private static boolean isArray(DataType type) {
    return type.kind() == Kind.ARRAY && !type.elementType().kind().isNested();
  }

  static void check(Object value, DataType type, TargetColumn column) {
    if (isArray(type) && column.sqlType().endsWith("[]")) {
      for (Object item : (List<?>) value) {
        if (item != null) {
          check(item, type.elementType(), column);
        }
      }
      return;
    }
    column.check(value, type);
    if (value instanceof String text && text.indexOf('\0') >= 0) {
      throw new ValueException("PostgreSQL cannot store the character NUL in text");
    }
    if (value instanceof Duration time
        && column.typeClass() == TypeClass.TIME
        && !time.equals(Duration.ofDays(1))) {
      throw new ValueException("PostgreSQL's times lie between 00:00 and 24:00");
    }
    if (column.isKey() && column.typeClass() == TypeClass.PADDED_TEXT) {
      String text = column.text(value, type);
      if (text.codePointCount(0, text.length()) < column.size()) {
        throw new ValueException("its type would pad the key, and merge it with others; use text");
      }
    }
  }

  static Object parameter(Object value, DataType type, TargetColumn column) {
    if (value instanceof byte[] && column.sqlType().equals("bytea")) {
      return value;
    }
    if (value instanceof Boolean flag && column.sqlType().equals("bit(1)")) {
      return flag ? "1" : "0";
    }
    if (!isArray(type) || !column.sqlType().endsWith("[]")) {
      return text(value, type, column);
    }
    return ((List<?>) value)
        .stream()
            .map(item -> item == null ? "NULL" : element(text(item, type.elementType(), column)))
            .collect(joining(",", "{", "}"));
  }

  private static String element(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String text(Object value, DataType type, TargetColumn column) {
    if (value instanceof byte[] bytes && !column.holdsText()) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    // A float's shortest digits, read as a double, are another number.
    boolean widened = value instanceof Float && column.typeClass() == TypeClass.DOUBLE;
    String text = column.text(widened ? (Object) ((Float) value).doubleValue() : value, type);
    if (!type.kind().isTemporal() || type.kind() == Kind.TIME || column.holdsText()) {
      return text;
    }
    if (text.startsWith("+")) {
      return text.substring(1);
    }
    Matcher early = text.charAt(0) <= '0' ? BEFORE_YEAR_ONE.matcher(text) : null;
    return early != null && early.matches()
        ? Strings.padStart(Integer.toString(1 - Integer.parseInt(early.group(1))), 4, '0')
            + early.group(2)
            + " BC"
        : text;
  }
}
