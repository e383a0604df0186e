package dev.beamcdc.function.time;

import static dev.beamcdc.function.time.Civil.checkDay;
import static dev.beamcdc.types.Temporals.MICROS_PER_SECOND;
import static dev.beamcdc.types.Temporals.NANOS_PER_SECOND;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.WeekFields;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What EXTRACT takes from a date, time or timestamp. */
public enum DatePart {
  YEAR,
  ISOYEAR,
  QUARTER,
  MONTH,
  WEEK,
  DAY,
  DOY,
  DOW,
  ISODOW,
  HOUR,
  MINUTE,
  SECOND;

  public static DatePart of(Term word) {
    return Unit.named(DatePart.class, word);
  }

  /** This part as a BIGINT. */
  public Term from(Binding call, Term time) {
    if (time.kind() == Kind.TIME) {
      if (compareTo(HOUR) < 0) {
        throw new BindException(time, "a TIME has no " + this);
      }
      return call.apply(
          ScalarKernel.ofLong(nanos -> ofTime(nanos / NANOS_PER_SECOND)), DataType.BIGINT, time);
    }
    Term zone = Zone.term(call);
    if (!call.optimised()) {
      return call.apply(
          ScalarKernel.ofValue((Temporal local) -> plain(Civil.check(local))),
          DataType.BIGINT,
          WallClock.of(call, time, zone));
    }
    LongUnaryOperator direct = time.kind() == Kind.DATE ? null : onTimestamps();
    if (direct != null) {
      return call.apply(
          ScalarKernel.ofLong(direct).withoutBranches(),
          DataType.BIGINT,
          WallClock.of(call, time, zone));
    }
    Term input =
        compareTo(HOUR) >= 0
            ? WallClock.of(call, time, zone)
            : time.kind() == Kind.DATE ? time : WallClock.date(call, time, zone);
    return call.apply(ScalarKernel.ofLong(onLongs()).withoutBranches(), DataType.BIGINT, input);
  }

  private long ofTime(long seconds) {
    return this == HOUR ? seconds / 3600 : this == MINUTE ? seconds / 60 % 60 : seconds % 60;
  }

  /** Takes microseconds for a part of the time, else a day. Each lambda gets a loop of its own. */
  private LongUnaryOperator onLongs() {
    return switch (this) {
      case YEAR -> day -> Civil.year(Civil.checkedDate(day));
      case ISOYEAR -> day -> Civil.year(Civil.date(thursdayOfWeek(checkDay(day))));
      case QUARTER -> day -> (Civil.month(Civil.checkedDate(day)) + 2) / 3;
      case MONTH -> day -> Civil.month(Civil.checkedDate(day));
      case WEEK -> day -> (Civil.dayOfYear(thursdayOfWeek(checkDay(day))) + 6) / 7;
      case DAY -> day -> Civil.day(Civil.checkedDate(day));
      case DOY -> day -> Civil.dayOfYear(checkDay(day));
      case DOW -> day -> Civil.dayOfWeek(checkDay(day)) % 7 + 1;
      case ISODOW -> day -> Civil.dayOfWeek(checkDay(day));
      case HOUR -> micros -> (int) (elapsed(micros) / (3600 * MICROS_PER_SECOND)) % 24;
      case MINUTE -> micros -> elapsed(micros) / (60 * MICROS_PER_SECOND) % 60;
      case SECOND -> micros -> elapsed(micros) / MICROS_PER_SECOND % 60;
    };
  }

  /** The commonest parts of a timestamp's date in one loop, without a vector of days. */
  private @Nullable LongUnaryOperator onTimestamps() {
    return switch (this) {
      case YEAR -> micros -> Civil.year(date(micros));
      case MONTH -> micros -> Civil.month(date(micros));
      case DAY -> micros -> Civil.day(date(micros));
      default -> null;
    };
  }

  private static int date(long micros) {
    return Civil.date(Civil.dayOfMicros(Civil.checkMicros(micros)));
  }

  /** The microseconds since the calendar's first midnight, which are never negative. */
  private static long elapsed(long micros) {
    return Civil.checkMicros(micros) - Civil.FIRST_MICROS;
  }

  /** An ISO week belongs to the year of its Thursday. */
  private static long thursdayOfWeek(long epochDay) {
    return epochDay + 4 - Civil.dayOfWeek(epochDay);
  }

  private long plain(Temporal local) {
    return local.getLong(
        switch (this) {
          case YEAR -> ChronoField.YEAR;
          case ISOYEAR -> IsoFields.WEEK_BASED_YEAR;
          case QUARTER -> IsoFields.QUARTER_OF_YEAR;
          case MONTH -> ChronoField.MONTH_OF_YEAR;
          case WEEK -> IsoFields.WEEK_OF_WEEK_BASED_YEAR;
          case DAY -> ChronoField.DAY_OF_MONTH;
          case DOY -> ChronoField.DAY_OF_YEAR;
          case DOW -> WeekFields.SUNDAY_START.dayOfWeek();
          case ISODOW -> ChronoField.DAY_OF_WEEK;
          case HOUR -> ChronoField.HOUR_OF_DAY;
          case MINUTE -> ChronoField.MINUTE_OF_HOUR;
          case SECOND -> ChronoField.SECOND_OF_MINUTE;
        });
  }
}
