package dev.beamcdc.io.format.plain;

import dev.beamcdc.io.format.DebeziumSettings.TimePrecisionMode;
import dev.beamcdc.io.format.connect.Infinities;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * Reads the number that Debezium writes for a TIME or TIMESTAMP column. A unit is given here as its
 * digits of a second: 3, 6 or 9.
 *
 * @param type the column's type in events, whose precision is the unit of the default mode
 * @param digits the digits of a second that the column keeps
 */
record DebeziumTimes(DataType type, int digits, boolean mysql) {
  private static final String SETTING = "debezium.time.precision.mode";
  private static final int MILLIS = 3;
  private static final int MICROS = 6;
  private static final int NANOS = 9;
  private static final long DAY = 86_400;
  private static final long LONGEST_MYSQL_TIME = 839 * 3600;
  private static final long YEAR_1 = startOf(1);
  private static final long YEAR_1900 = startOf(1900);
  static final long YEAR_1979 = startOf(1979);
  private static final long YEAR_2200 = startOf(2200);
  static final long YEAR_3000 = startOf(3000);
  private static final long YEAR_10000 = startOf(10_000);

  /** Debezium counts in milli-, micro- or nanoseconds, whichever first holds the digits. */
  static int unitFor(int digits) {
    return digits <= MILLIS ? MILLIS : digits <= MICROS ? MICROS : NANOS;
  }

  /** The mode under which every time has this column's default unit. */
  TimePrecisionMode modeOfDefaultUnit() {
    return switch (type.precision()) {
      case MILLIS -> TimePrecisionMode.CONNECT;
      case MICROS -> TimePrecisionMode.MICROSECONDS;
      default -> TimePrecisionMode.NANOSECONDS;
    };
  }

  /** The unit under a mode; 0 if that writes text. */
  int unit(Optional<TimePrecisionMode> stated) {
    if (stated.isEmpty()) {
      return type.precision();
    }
    return switch (stated.get()) {
      case ADAPTIVE -> unitFor(digits);
      case ADAPTIVE_TIME_MICROSECONDS -> type.kind() == Kind.TIME ? MICROS : unitFor(digits);
      case CONNECT -> MILLIS;
      case MICROSECONDS -> MICROS;
      case NANOSECONDS -> NANOS;
      case ISOSTRING -> 0;
    };
  }

  Object read(long number, Optional<TimePrecisionMode> stated) {
    if (type.kind() == Kind.TIMESTAMP && Infinities.sign(number) != 0) {
      return Temporals.infinity(Kind.TIMESTAMP, Infinities.sign(number));
    }
    if (stated.isEmpty() && isInDoubt(number)) {
      throw new ValueException(
          "the number may count milli-, micro- or nanoseconds; set %s as the connector has it"
              .formatted(SETTING));
    }
    int unit = unit(stated);
    if (unit == 0 || !keeps(type.precision(), number, unit)) {
      throw new ValueException(
          "the value is not a valid %s under this %s".formatted(type, SETTING));
    }
    if (type.kind() == Kind.TIME) {
      return Temporals.timeOfNanos(Math.multiplyExact(number, Decimals.powerOfTen(NANOS - unit)));
    }
    return unit == NANOS
        ? LocalDateTime.ofInstant(Instant.ofEpochSecond(0, number), ZoneOffset.UTC)
        : Temporals.timestampOfMicros(
            Math.multiplyExact(number, Decimals.powerOfTen(MICROS - unit)));
  }

  /** Whether the number is surely in the default unit, and would be another in any other. */
  boolean showsDefaultUnit(long number) {
    int unit = type.precision();
    return type.kind() == Kind.TIME
        ? !isInDoubt(number) && seconds(number, unit) >= DAY / 1000 + 1
        : isRecent(seconds(number, unit));
  }

  /** Whether another mode may well have written this number, and meant another time. */
  boolean isInDoubt(long number) {
    int usual = type.precision();
    if (number == 0 || (type.kind() == Kind.TIMESTAMP && isRecent(seconds(number, usual)))) {
      return false;
    }
    for (int unit = MILLIS; unit <= NANOS; unit += MILLIS) {
      if (unit != usual
          && keeps(digits, number, unit)
          && (type.kind() == Kind.TIME ? mayBeTime(number, unit) : mayBeTimestamp(number, unit))) {
        return true;
      }
    }
    return false;
  }

  /** Any time in a finer unit is a moment after midnight, so it counts only as a last resort. */
  private boolean mayBeTime(long number, int unit) {
    return isTimeOfDay(number, unit)
        && (unit < type.precision() || !isTime(number, type.precision()));
  }

  private boolean isTime(long number, int unit) {
    return mysql
        ? Math.abs(seconds(number, unit)) <= LONGEST_MYSQL_TIME
        : isTimeOfDay(number, unit);
  }

  private static boolean isTimeOfDay(long number, int unit) {
    return number >= 0 && number <= DAY * Decimals.powerOfTen(unit);
  }

  /**
   * Nearly every number is some date in every unit, so this asks which dates tables really hold.
   * Those of the default unit stay readable, but for the months around 1970 on which all dates of a
   * coarser unit fall.
   */
  private boolean mayBeTimestamp(long number, int unit) {
    long usual = seconds(number, type.precision());
    long other = seconds(number, unit);
    boolean isCommon = other >= YEAR_1900 && other < YEAR_2200;
    if (unit > type.precision()) {
      return isCommon && (usual < YEAR_1 || usual >= YEAR_3000) && !isTurnOfYear(usual);
    }
    if (other == 0 || other == -1) {
      // It is within a second of the epoch in both units.
      return false;
    }
    if (!keeps(0, number, type.precision())) {
      return (other >= YEAR_1 && other < YEAR_2200) || isTurnOfYear(other);
    }
    // MySQL's first TIMESTAMP, a second after the epoch, often stands for "never".
    return (isCommon && (other < 0 || other >= DAY)) || (isTurnOfYear(other) && usual % DAY != 0);
  }

  /** No such date is a likely one in another unit. */
  private static boolean isRecent(long seconds) {
    return seconds >= YEAR_1979 && seconds < YEAR_3000;
  }

  /** Whether it is a date that stands for "always" or "never", such as 9999-12-31. */
  private static boolean isTurnOfYear(long seconds) {
    long ofDay = Math.floorMod(seconds, DAY);
    if (seconds < YEAR_1 || seconds >= YEAR_10000 || (ofDay != 0 && ofDay != DAY - 1)) {
      return false;
    }
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(seconds, DAY));
    return date.getDayOfYear() == 1 || date.getDayOfYear() == date.lengthOfYear();
  }

  /** Whether so many digits of a second hold the number. */
  private static boolean keeps(int digits, long number, int unit) {
    return unit <= digits || number % Decimals.powerOfTen(unit - digits) == 0;
  }

  private static long seconds(long number, int unit) {
    return Math.floorDiv(number, Decimals.powerOfTen(unit));
  }

  private static long startOf(int year) {
    return LocalDate.of(year, 1, 1).toEpochDay() * DAY;
  }
}
