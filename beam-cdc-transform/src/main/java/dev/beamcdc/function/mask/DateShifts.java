package dev.beamcdc.function.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** The number of days by which SHIFT_DATE moves a time. */
final class DateShifts {
  private static final int MOST_DAYS = 36_500;

  private DateShifts() {}

  static long days(Hmac hmac, Temporal time, @Nullable Object subject, long most) {
    if (most < 1 || most > MOST_DAYS) {
      throw new ValueException("the number of days must be from 1 to " + MOST_DAYS);
    }
    if (isPlaceholder(time)) {
      return 0;
    }
    long random =
        (subject == null ? hmac.of(0, new byte[0]) : hmac.of(1, bytes(subject))).getLong();
    long days = Math.floorMod(random, 2 * most) - most;
    return days < 0 ? days : days + 1;
  }

  /**
   * Dates such as 9999-12-31 stand for "never". Moving one would show the subject's shift, and
   * could leave the range that databases take.
   */
  private static boolean isPlaceholder(Temporal time) {
    if (Temporals.infinitySign(time) != 0) {
      return true;
    }
    int year =
        (time instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : time)
            .get(ChronoField.YEAR);
    return year == 1 || year == 9999;
  }

  /** Equal numbers give equal bytes, whatever their types. */
  private static byte[] bytes(Object subject) {
    if (subject instanceof byte[] bytes) {
      return bytes;
    }
    return (subject instanceof BigDecimal number
            ? number.stripTrailingZeros().toPlainString()
            : subject.toString())
        .getBytes(UTF_8);
  }
}
