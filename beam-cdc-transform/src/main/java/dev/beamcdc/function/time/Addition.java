package dev.beamcdc.function.time;

import static dev.beamcdc.function.time.Civil.MICROS_PER_DAY;
import static dev.beamcdc.types.Temporals.MICROS_PER_SECOND;
import static dev.beamcdc.types.Temporals.NANOS_PER_DAY;

import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Integers;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.vector.Storage;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.Temporal;

/** TIMESTAMPADD, and so INTERVAL arithmetic. */
public final class Addition {
  private Addition() {}

  public static Term of(Binding call, Unit unit, Term amount, Term time) {
    boolean leavesDate = time.kind() == Kind.DATE && !unit.followsCalendar();
    DataType type =
        DataType.of(
            leavesDate ? Kind.TIMESTAMP : time.kind(),
            Math.max(time.type().precision(), unit.precision()));
    Term start = call.cast(time, type);
    if (type.kind() == Kind.TIME) {
      return call.apply(toTime(unit), type, amount, start);
    }
    if (call.optimised() && unit.isWholeMicros() && Storage.of(type) == Storage.LONGS) {
      boolean fixedLength = type.kind() == Kind.TIMESTAMP || !unit.followsCalendar();
      long most = (Civil.LAST_MICROS - Civil.FIRST_MICROS) / unit.micros();
      if (fixedLength
          && amount.constantValue() instanceof Number count
          && Integers.isWithin(count.longValue(), -most, most)) {
        return call.apply(byConstant(count.longValue() * unit.micros()), type, start);
      }
      return call.apply(onLongs(unit, type.kind(), Zone.of(call)), type, amount, start);
    }
    ZoneId zone = call.zone();
    if (call.optimised() && unit.countsMonths() && WallClock.isLocalLong(type)) {
      return call.apply(monthsOnLongs(unit, type, zone), type, amount, start);
    }
    return call.apply(
        ScalarKernel.ofValues(
            (Number count, Temporal value) -> plain(unit, count.longValue(), value, zone)),
        type,
        amount,
        start);
  }

  private static Temporal plain(Unit unit, long amount, Temporal value, ZoneId zone) {
    if (Temporals.infinitySign(value) != 0) {
      return value;
    }
    Temporal sum =
        Civil.check(value) instanceof Instant instant
            ? Instant.from(unit.add(amount, instant.atZone(zone)))
            : unit.add(amount, value);
    if (Temporals.infinitySign(sum) != 0) {
      throw Civil.overflow();
    }
    return Civil.check(sum);
  }

  private static ScalarKernel onLongs(Unit unit, Kind kind, Zone zone) {
    long length = unit.micros();
    if (kind == Kind.DATE) {
      return ScalarKernel.ofLongs(
          (amount, day) ->
              WallClock.isInfiniteDay(day)
                  ? day
                  : sum(Math.multiplyExact(day, MICROS_PER_DAY), amount, length) / MICROS_PER_DAY);
    }
    if (kind == Kind.TIMESTAMP_LTZ && unit.followsCalendar()) {
      return ScalarKernel.ofLongs(
          (amount, micros) ->
              Temporals.isInfinite(micros) ? micros : daysLater(micros, amount, length, zone));
    }
    return ScalarKernel.ofLongs(
            (amount, micros) -> Temporals.isInfinite(micros) ? micros : sum(micros, amount, length))
        .withoutBranches();
  }

  /** One comparison tells that both the start and the sum are within the calendar. */
  private static ScalarKernel byConstant(long length) {
    long first = Civil.FIRST_MICROS - Math.min(length, 0);
    long last = Civil.LAST_MICROS - Math.max(length, 0);
    return ScalarKernel.ofLong(
            micros -> {
              if (Integers.isWithin(micros, first, last)) {
                return micros + length;
              }
              return Temporals.isInfinite(micros) ? micros : sum(micros, 1, length);
            })
        .withoutBranches();
  }

  private static ScalarKernel monthsOnLongs(Unit unit, DataType type, ZoneId zone) {
    int months = unit.months();
    boolean isDate = type.kind() == Kind.DATE;
    return ScalarKernel.ofLongs(
        (amount, stored) -> {
          if (amount == (short) amount
              && (isDate ? Civil.hasDay(stored) : Civil.hasMicros(stored))) {
            long day = isDate ? stored : Civil.dayOfMicros(stored);
            long days = Civil.plusMonths(day, (int) amount * months) - day;
            return stored + (isDate ? days : days * MICROS_PER_DAY);
          }
          return Storage.unbox(
              type, plain(unit, amount, (Temporal) Storage.box(type, stored), zone));
        });
  }

  private static long sum(long micros, long amount, long length) {
    return inRange(Math.addExact(Civil.checkMicros(micros), Math.multiplyExact(amount, length)));
  }

  /** A sum that equals the marker for infinity is an overflow too. */
  private static long inRange(long micros) {
    if (!Civil.hasMicros(micros)) {
      throw Civil.overflow();
    }
    return micros;
  }

  /** The same time on the wall clock. Where that occurs twice, the start's offset is kept. */
  private static long daysLater(long micros, long amount, long length, Zone zone) {
    int before = zone.offsetAt(Math.floorDiv(Civil.checkMicros(micros), MICROS_PER_SECOND));
    long moved = Math.addExact(micros, Math.multiplyExact(amount, length));
    long second = Math.floorDiv(moved, MICROS_PER_SECOND);
    int after = zone.offsetAt(second) == before ? before : zone.offsetOfLocal(second + before);
    return inRange(Math.addExact(moved, (before - after) * MICROS_PER_SECOND));
  }

  /** A time of day wraps at midnight. A database's time outside one day is a duration. */
  private static ScalarKernel toTime(Unit unit) {
    long length = unit.nanos();
    long perDay = unit.followsCalendar() ? 1 : NANOS_PER_DAY / length;
    return ScalarKernel.ofLongs(
        (amount, nanos) -> {
          if (nanos >= 0 && nanos <= NANOS_PER_DAY) {
            return (nanos + Math.floorMod(amount, perDay) * length) % NANOS_PER_DAY;
          }
          if (unit.countsMonths()) {
            throw Temporals.outsideOneDay();
          }
          return Math.addExact(nanos, Math.multiplyExact(amount, length));
        });
  }
}
