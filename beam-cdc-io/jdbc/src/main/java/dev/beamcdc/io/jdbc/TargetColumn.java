package dev.beamcdc.io.jdbc;

import com.google.common.primitives.Doubles;
import dev.beamcdc.io.sql.DatabaseTypes;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueText;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column as the database's catalog describes it, whether the sink or a user created it. Databases
 * silently round and cut values, so each value is checked against its column first.
 *
 * @param sqlType in lower case
 * @param size a text's length, or the digits after a number's or a second's point; -1 for any
 */
record TargetColumn(
    String name,
    String sqlType,
    boolean isKey,
    TypeClass typeClass,
    int size,
    Generation generation,
    boolean isNotNull) {
  /** How the database makes values of its own for a column. */
  enum Generation {
    NONE,
    /** GENERATED ALWAYS AS IDENTITY. An INSERT can override it, and an UPDATE cannot. */
    IDENTITY,
    /** It is computed from other columns, and no statement may set it. */
    EXPRESSION,
    /** MySQL's ON UPDATE CURRENT_TIMESTAMP, which acts unless the UPDATE sets the column. */
    ON_UPDATE
  }

  enum TypeClass {
    EXACT,
    FLOAT,
    DOUBLE,
    /** SQLite's numeric affinity, which keeps a whole number and turns any other into a double. */
    LOOSE_NUMBER,
    TEXT,
    PADDED_TEXT,
    PADDED_BYTES,
    DATE,
    TIME,
    TIMESTAMP,
    OTHER
  }

  private static final Pattern FRACTION = Pattern.compile(":\\d\\d\\.(\\d*[1-9])");
  private static final Pattern TIME_OF_DAY = Pattern.compile("[T ][0:.]*[1-9]\\d*[:.]?");
  private static final int LONGEST_NUMBER = 1000;

  TargetColumn(String name, String sqlType, boolean isKey, TypeClass typeClass, int size) {
    this(name, sqlType, isKey, typeClass, size, Generation.NONE, false);
  }

  TargetColumn withKey(boolean inKey) {
    return new TargetColumn(name, sqlType, inKey, typeClass, size, generation, isNotNull);
  }

  TargetColumn with(Generation other, boolean notNull) {
    return new TargetColumn(name, sqlType, isKey, typeClass, size, other, notNull);
  }

  boolean isWritable() {
    return generation != Generation.EXPRESSION;
  }

  /** A column of PostgreSQL or MySQL. For an array, the class and size are its elements'. */
  static TargetColumn of(String name, String sqlType, boolean isKey, DatabaseTypes types) {
    SqlType sql = SqlType.parse(sqlType);
    // A time with a zone is text to a source, but the server rounds it like any time.
    DataType type =
        types.find(sql.name().equals("timetz") ? SqlType.of("time", sql.argument(0, 6)) : sql);
    BiFunction<TypeClass, Integer, TargetColumn> column =
        (typeClass, size) ->
            new TargetColumn(name, sqlType.toLowerCase(Locale.ROOT), isKey, typeClass, size);
    if (type == null) {
      return column.apply(TypeClass.OTHER, -1);
    }
    return switch (type.kind()) {
      case TINYINT, SMALLINT, INT, BIGINT -> column.apply(TypeClass.EXACT, 0);
      // PostgreSQL's numeric(2, -3) has no DECIMAL(p, s), and still rounds.
      case DECIMAL ->
          column.apply(
              TypeClass.EXACT,
              type.isUnconstrainedDecimal() ? sql.argument(1, Integer.MAX_VALUE) : type.scale());
      // MySQL's FLOAT(7, 2) rounds too.
      case FLOAT -> column.apply(TypeClass.FLOAT, sql.argument(1, -1));
      case DOUBLE -> column.apply(TypeClass.DOUBLE, sql.argument(1, -1));
      case STRING, VARCHAR ->
          DatabaseTypes.parsesText(sql)
              ? column.apply(TypeClass.OTHER, -1)
              : column.apply(TypeClass.TEXT, sql.argument(0, -1));
      case CHAR -> column.apply(TypeClass.PADDED_TEXT, type.precision());
      case BINARY -> column.apply(TypeClass.PADDED_BYTES, type.precision());
      case DATE -> column.apply(TypeClass.DATE, 0);
      case TIME -> column.apply(TypeClass.TIME, type.precision());
      case TIMESTAMP, TIMESTAMP_LTZ -> column.apply(TypeClass.TIMESTAMP, type.precision());
      default -> column.apply(TypeClass.OTHER, -1);
    };
  }

  boolean holdsText() {
    return typeClass == TypeClass.TEXT || typeClass == TypeClass.PADDED_TEXT;
  }

  /** A value as text: JSON if it is nested. Keys that are equal have one text. */
  String text(Object value, DataType type) {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof ZonedDateTime zoned) {
      boolean named = !(zoned.getZone() instanceof ZoneOffset) && holdsText();
      return isKey
          ? ValueText.of(zoned.toInstant())
          : ValueText.of(zoned) + (named ? "[" + zoned.getZone() + "]" : "");
    }
    if (value instanceof BigDecimal decimal
        && ((isKey && holdsText()) || (typeClass == TypeClass.EXACT && size == 0))) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    if (typeClass == TypeClass.EXACT
        && type.kind().isFloatingPoint()
        && value instanceof Number number
        && Double.isFinite(number.doubleValue())) {
      return Decimals.shortest(number).stripTrailingZeros().toPlainString();
    }
    return type.kind().isNested() || type.kind() == Kind.VARIANT
        ? JsonValues.toJson(value, type)
        : ValueText.of(value);
  }

  /** Throws a {@link ValueException} if the column would not give this value back. */
  void check(Object value, DataType type) {
    boolean fits =
        switch (typeClass) {
          case EXACT, FLOAT, DOUBLE, LOOSE_NUMBER -> fitsNumber(value);
          case TEXT, PADDED_TEXT -> size < 0 || fitsLength(text(value, type));
          case PADDED_BYTES -> value instanceof byte[] bytes && bytes.length == size;
          case DATE, TIME, TIMESTAMP -> fitsTime(value, type);
          case OTHER -> true;
        };
    if (!fits) {
      throw new ValueException("its type " + sqlType + " would cut, round or pad the value");
    }
  }

  private boolean fitsLength(String text) {
    return text.length() <= size || text.codePointCount(0, text.length()) <= size;
  }

  private boolean fitsNumber(Object value) {
    if (value instanceof String text) {
      Double number = Doubles.tryParse(text.strip());
      return number == null || !Double.isFinite(number) || fitsNumeral(text);
    }
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      if (!Double.isFinite(number) || (typeClass != TypeClass.EXACT && size < 0)) {
        return typeClass != TypeClass.FLOAT || Double.compare((float) number, number) == 0;
      }
      return fitsDecimal(Decimals.shortest((Number) value));
    }
    if (value instanceof BigDecimal decimal) {
      return fitsDecimal(decimal);
    }
    return !(value instanceof Number whole)
        || (typeClass == TypeClass.EXACT && size >= 0)
        || fitsDecimal(BigDecimal.valueOf(whole.longValue()));
  }

  /** Text such as {@code 007} would come back as {@code 7}. */
  private boolean fitsNumeral(String text) {
    return text.length() <= LONGEST_NUMBER
        && text.matches("-?(0|[1-9]\\d*)(\\.\\d+)?")
        && fitsDecimal(new BigDecimal(text));
  }

  private boolean fitsDecimal(BigDecimal number) {
    boolean scaled = typeClass == TypeClass.EXACT || size >= 0;
    if (scaled
        && number.scale() > size
        && number.signum() != 0
        && number.stripTrailingZeros().scale() > size) {
      return false;
    }
    if (typeClass == TypeClass.EXACT
        || (typeClass == TypeClass.LOOSE_NUMBER
            && number.scale() <= 0
            && number.toBigInteger().bitLength() < Long.SIZE)) {
      return true;
    }
    Number stored =
        typeClass == TypeClass.FLOAT ? (Number) number.floatValue() : number.doubleValue();
    return Double.isFinite(stored.doubleValue())
        && Decimals.shortest(stored).compareTo(number) == 0;
  }

  private boolean fitsTime(Object value, DataType type) {
    Kind kind = type.kind();
    if (kind.isTemporal() && (kind == Kind.TIME) != (typeClass == TypeClass.TIME)) {
      return false;
    }
    if (kind == Kind.DATE || (kind.isTemporal() && typeClass != TypeClass.DATE)) {
      return type.precision() <= size || Temporals.truncate(value, size).equals(value);
    }
    String text = text(value, type);
    Matcher fraction = FRACTION.matcher(text);
    return (kind.isText() || kind.isTemporal())
        && !(fraction.find() && fraction.group(1).length() > size)
        && !(typeClass == TypeClass.DATE && TIME_OF_DAY.matcher(text).find());
  }
}
