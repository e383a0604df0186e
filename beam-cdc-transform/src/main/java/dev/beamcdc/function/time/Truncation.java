package dev.beamcdc.function.time;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;

/** DATE_TRUNC. */
public final class Truncation {
  private Truncation() {}

  public static Term of(Binding call, Unit unit, Term time) {
    if (time.kind() != Kind.TIME) {
      ZoneId zone = call.zone();
      return call.apply(
          ScalarKernel.ofValue((Temporal value) -> truncated(value, unit, zone)),
          time.type(),
          time);
    }
    if (unit.followsCalendar()) {
      throw new BindException(time, "a TIME has no " + unit);
    }
    long length = unit.nanos();
    return call.apply(ScalarKernel.ofLong(nanos -> nanos - nanos % length), time.type(), time);
  }

  private static Temporal truncated(Temporal value, Unit unit, ZoneId zone) {
    if (Temporals.infinitySign(value) != 0) {
      return value;
    }
    if (Civil.check(value) instanceof Instant instant) {
      return Civil.check(zoned(instant.atZone(zone), unit).toInstant());
    }
    if (value instanceof ZonedDateTime time) {
      return Civil.check(zoned(time, unit));
    }
    if (value instanceof LocalDateTime time) {
      return unit.followsCalendar()
          ? firstDay(time.toLocalDate(), unit).atStartOfDay()
          : time.minusNanos(time.toLocalTime().toNanoOfDay() % unit.nanos());
    }
    return firstDay((LocalDate) value, unit);
  }

  /** Going back by the excess keeps the two occurrences of a repeated hour apart. */
  private static ZonedDateTime zoned(ZonedDateTime time, Unit unit) {
    return unit.followsCalendar()
        ? firstDay(time.toLocalDate(), unit).atStartOfDay(time.getZone())
        : time.minusNanos(time.toLocalTime().toNanoOfDay() % unit.nanos());
  }

  private static LocalDate firstDay(LocalDate date, Unit unit) {
    return switch (unit) {
      case YEAR -> date.withDayOfYear(1);
      case QUARTER -> LocalDate.of(date.getYear(), date.getMonth().firstMonthOfQuarter(), 1);
      case MONTH -> date.withDayOfMonth(1);
      case WEEK -> date.with(DayOfWeek.MONDAY);
      default -> date;
    };
  }
}
