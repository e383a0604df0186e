package dev.beamcdc.vector;

import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Temporals;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** The array in which a vector holds a type's values. */
public enum Storage {
  /**
   * BOOLEAN as 0 or 1, integers, the digits of a DECIMAL of up to 18, DATE in epoch days, TIME in
   * nanoseconds, and TIMESTAMP and TIMESTAMP_LTZ of up to 6 digits in epoch microseconds.
   */
  LONGS,
  /** DOUBLE, and FLOAT widened exactly. */
  DOUBLES,
  /** Everything else, as {@code Kind.javaClass()}. */
  OBJECTS;

  public static Storage of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DATE, TIME -> LONGS;
      case DECIMAL ->
          type.precision() > 0 && type.precision() <= Decimals.LONG_DIGITS ? LONGS : OBJECTS;
      // One long of nanoseconds would span only the years 1678 to 2262.
      case TIMESTAMP, TIMESTAMP_LTZ -> type.precision() <= 6 ? LONGS : OBJECTS;
      case FLOAT, DOUBLE -> DOUBLES;
      default -> OBJECTS;
    };
  }

  /** The Java value that a long of this type stands for. */
  public static Object box(DataType type, long value) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.valueOf(value != 0);
      case TINYINT -> Byte.valueOf((byte) value);
      case SMALLINT -> Short.valueOf((short) value);
      case INT -> Integer.valueOf((int) value);
      case DECIMAL -> BigDecimal.valueOf(value, type.scale());
      case DATE -> LocalDate.ofEpochDay(value);
      case TIME -> Temporals.timeOfNanos(value);
      case TIMESTAMP -> Temporals.timestampOfMicros(value);
      case TIMESTAMP_LTZ -> Temporals.instantOfMicros(value);
      default -> Long.valueOf(value);
    };
  }

  /** The long that stands for a Java value of this type. */
  public static long unbox(DataType type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case DECIMAL -> Decimals.unscaled((BigDecimal) value, type);
      case DATE -> ((LocalDate) value).toEpochDay();
      case TIME -> Temporals.nanosOfTime(value);
      case TIMESTAMP -> Temporals.microsOfTimestamp((LocalDateTime) value);
      case TIMESTAMP_LTZ -> Temporals.microsOfInstant((Instant) value);
      default -> ((Number) value).longValue();
    };
  }
}
