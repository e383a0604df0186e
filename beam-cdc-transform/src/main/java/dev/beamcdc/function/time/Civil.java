package dev.beamcdc.function.time;

import static dev.beamcdc.types.Temporals.MICROS_PER_SECOND;

import dev.beamcdc.types.Integers;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueException;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;

/** The proleptic Gregorian calendar of the years 1 to 9999, on primitives. */
final class Civil {
  static final int SECONDS_PER_DAY = 86_400;
  static final long MICROS_PER_DAY = SECONDS_PER_DAY * MICROS_PER_SECOND;

  private static final long FIRST_SECOND = epochDay(1, 1, 1) * SECONDS_PER_DAY;
  private static final long END_SECOND = epochDay(10_000, 1, 1) * SECONDS_PER_DAY;
  private static final long FIRST_DAY = FIRST_SECOND / SECONDS_PER_DAY;
  private static final long END_DAY = END_SECOND / SECONDS_PER_DAY;
  static final long FIRST_MICROS = FIRST_DAY * MICROS_PER_DAY;
  static final long LAST_MICROS = END_DAY * MICROS_PER_DAY - 1;

  /** From 1 March of the year 0. In years that start in March, a leap day comes last. */
  private static final int DAYS_BEFORE_EPOCH = 719_468;

  private static final int DAYS_PER_400_YEARS = 146_097;
  private static final int DAYS_PER_4_YEARS = 1461;

  /** From 1901 to 2096 the dates repeat every four years, so a table of them is quickly filled. */
  private static final long FIRST_CYCLE_DAY = epochDay(1901, 1, 1);

  private static final int CYCLES = 49;
  private static final int[] DATES = dates();

  private Civil() {}

  /** A day past the month's end runs on into the next. */
  static long epochDay(int year, int month, int day) {
    int marchYear = month > 2 ? year : year - 1;
    int marchMonth = month > 2 ? month - 3 : month + 9;
    int leapDays = marchYear / 4 - marchYear / 100 + marchYear / 400;
    return 365L * marchYear + leapDays + daysBefore(marchMonth) + day - 1 - DAYS_BEFORE_EPOCH;
  }

  /** A day's {@link #year}, {@link #month} and {@link #day} in one int. */
  static int date(long epochDay) {
    return isInCycles(epochDay) ? lookUp(epochDay) : computeDate(epochDay);
  }

  /** The {@link #date} of a day that passes {@link #checkDay}. */
  static int checkedDate(long epochDay) {
    return isInCycles(epochDay) ? lookUp(epochDay) : computeDate(checkDay(epochDay));
  }

  private static boolean isInCycles(long epochDay) {
    return Integers.isWithin(
        epochDay, FIRST_CYCLE_DAY, FIRST_CYCLE_DAY + CYCLES * DAYS_PER_4_YEARS - 1);
  }

  private static int lookUp(long epochDay) {
    return DATES[(int) (epochDay - FIRST_CYCLE_DAY)];
  }

  private static int[] dates() {
    int[] dates = new int[CYCLES * DAYS_PER_4_YEARS];
    for (int day = 0; day < dates.length; day++) {
      dates[day] =
          day < DAYS_PER_4_YEARS
              ? computeDate(FIRST_CYCLE_DAY + day)
              : dates[day - DAYS_PER_4_YEARS] + (4 << 9);
    }
    return dates;
  }

  private static int computeDate(long epochDay) {
    int quarterDays = 4 * ((int) epochDay + DAYS_BEFORE_EPOCH) + 3;
    int inCentury = (quarterDays % DAYS_PER_400_YEARS) | 3;
    int marchYear = quarterDays / DAYS_PER_400_YEARS * 100 + inCentury / DAYS_PER_4_YEARS;
    int inYear = inCentury % DAYS_PER_4_YEARS / 4;
    int marchMonth = (5 * inYear + 2) / 153;
    int yearsOn = marchMonth / 10;
    int month = marchMonth + 3 - 12 * yearsOn;
    return (marchYear + yearsOn) << 9 | month << 5 | (inYear - daysBefore(marchMonth) + 1);
  }

  private static int daysBefore(int marchMonth) {
    return (153 * marchMonth + 2) / 5;
  }

  static int year(int date) {
    return date >> 9;
  }

  static int month(int date) {
    return (date >> 5) & 15;
  }

  static int day(int date) {
    return date & 31;
  }

  /** A day that the later month lacks becomes its last. */
  static long plusMonths(long epochDay, int months) {
    int date = date(epochDay);
    int count = year(date) * 12 + month(date) - 1 + months;
    if (count < 12 || count >= 10_000 * 12) {
      throw overflow();
    }
    long later = epochDay(count / 12, count % 12 + 1, day(date));
    return day(date) <= 28 ? later : Math.min(later, epochDay(count / 12, count % 12 + 2, 0));
  }

  static int dayOfYear(long epochDay) {
    return (int) (epochDay - epochDay(year(date(epochDay)), 1, 0));
  }

  /** Monday is 1 and Sunday 7. */
  static int dayOfWeek(long epochDay) {
    return Math.floorMod(epochDay + 3, 7) + 1;
  }

  static long dayOfSecond(long second) {
    return Math.floorDiv(second, SECONDS_PER_DAY);
  }

  /** For a time within the years 1 to 9999. */
  static long dayOfMicros(long micros) {
    return (micros - FIRST_MICROS) / MICROS_PER_DAY + FIRST_DAY;
  }

  static boolean hasDay(long epochDay) {
    return epochDay >= FIRST_DAY && epochDay < END_DAY;
  }

  static boolean hasMicros(long micros) {
    return Integers.isWithin(micros, FIRST_MICROS, LAST_MICROS);
  }

  static long checkDay(long epochDay) {
    if (!hasDay(epochDay)) {
      throw WallClock.isInfiniteDay(epochDay) ? infinite() : overflow();
    }
    return epochDay;
  }

  static boolean inRange(long second) {
    return second >= FIRST_SECOND && second < END_SECOND;
  }

  static long checkSecond(long second) {
    if (!inRange(second)) {
      throw overflow();
    }
    return second;
  }

  static long checkMicros(long micros) {
    if (!hasMicros(micros)) {
      throw Temporals.isInfinite(micros) ? infinite() : overflow();
    }
    return micros;
  }

  /** A date or timestamp that is finite and within the years 1 to 9999. */
  static Temporal check(Temporal value) {
    if (Temporals.infinitySign(value) != 0) {
      throw infinite();
    }
    if (value instanceof Instant instant) {
      checkSecond(instant.getEpochSecond());
    } else {
      checkSecond(value.getLong(ChronoField.EPOCH_DAY) * SECONDS_PER_DAY);
    }
    return value;
  }

  static ValueException overflow() {
    return new ValueException("overflow: the date is outside the years 1 to 9999");
  }

  private static ValueException infinite() {
    return new ValueException("infinity has no place in the calendar; TRY gives NULL instead");
  }
}
