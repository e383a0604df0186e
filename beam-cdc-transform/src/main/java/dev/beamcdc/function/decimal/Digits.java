package dev.beamcdc.function.decimal;

import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Integers;
import dev.beamcdc.types.PowerOfTen;
import java.math.RoundingMode;
import java.util.Arrays;

/**
 * Arithmetic on arrays of unscaled decimals. Each method writes over its first array and returns
 * it. None throws: a result that a long cannot hold is {@link #UNKNOWN}, and stays so.
 */
public final class Digits {
  /** It is its own negation and absolute value. */
  static final long UNKNOWN = Long.MIN_VALUE;

  private Digits() {}

  public static long[] add(long[] a, long[] b) {
    for (int i = 0; i < a.length; i++) {
      long x = a[i];
      long y = b[i];
      long sum = x + y;
      a[i] = x == UNKNOWN || y == UNKNOWN || ((x ^ sum) & (y ^ sum)) < 0 ? UNKNOWN : sum;
    }
    return a;
  }

  public static long[] subtract(long[] a, long[] b) {
    for (int i = 0; i < a.length; i++) {
      long x = a[i];
      long y = b[i];
      long difference = x - y;
      a[i] =
          x == UNKNOWN || y == UNKNOWN || ((x ^ y) & (x ^ difference)) < 0 ? UNKNOWN : difference;
    }
    return a;
  }

  public static long[] multiply(long[] a, long[] b) {
    for (int i = 0; i < a.length; i++) {
      a[i] = product(a[i], b[i]);
    }
    return a;
  }

  /** Rounds halves away from zero. A quotient by zero is unknown. */
  public static long[] divide(long[] a, long[] b) {
    for (int i = 0; i < a.length; i++) {
      long x = a[i];
      long y = b[i];
      long dividend = Math.abs(x) + (Math.abs(y) >> 1);
      long sign = (x ^ y) >> 63;
      boolean known = x != UNKNOWN && y != UNKNOWN && y != 0 && dividend >= 0;
      a[i] = known ? ((dividend / Math.abs(y)) ^ sign) - sign : UNKNOWN;
    }
    return a;
  }

  public static long[] negate(long[] a) {
    for (int i = 0; i < a.length; i++) {
      a[i] = -a[i];
    }
    return a;
  }

  public static long[] abs(long[] a) {
    for (int i = 0; i < a.length; i++) {
      a[i] = Math.abs(a[i]);
    }
    return a;
  }

  public static long[] signum(long[] a) {
    for (int i = 0; i < a.length; i++) {
      a[i] = a[i] == UNKNOWN ? UNKNOWN : Long.signum(a[i]);
    }
    return a;
  }

  /**
   * Adds decimal places, or for a negative number drops them with halves rounded away from zero.
   */
  public static long[] shift(long[] a, int places) {
    return shift(a, places, RoundingMode.HALF_UP);
  }

  /** The mode is HALF_UP, FLOOR or CEILING. */
  public static long[] shift(long[] a, int places, RoundingMode mode) {
    if (Math.abs(places) > Decimals.LONG_DIGITS) {
      Arrays.fill(a, UNKNOWN);
    } else if (places > 0) {
      long factor = Decimals.powerOfTen(places);
      for (int i = 0; i < a.length; i++) {
        a[i] = product(a[i], factor);
      }
    } else if (places < 0) {
      long unit = Decimals.powerOfTen(-places);
      long up = mode == RoundingMode.HALF_UP ? unit / 2 : mode == RoundingMode.FLOOR ? 0 : unit - 1;
      long down = mode == RoundingMode.HALF_UP ? up : unit - 1 - up;
      long limit = (1L << 62) - unit;
      PowerOfTen divisor = PowerOfTen.of(-places);
      for (int i = 0; i < a.length; i++) {
        long x = a[i];
        a[i] =
            !Integers.isWithin(x, -limit, limit)
                ? UNKNOWN
                : divisor.cutOff(x + up - ((up + down) & (x >> 63)));
      }
    }
    return a;
  }

  static boolean allWithin(long[] a, long most) {
    for (long x : a) {
      if (!Integers.isWithin(x, -most, most)) {
        return false;
      }
    }
    return true;
  }

  private static long product(long x, long y) {
    long low = x * y;
    return x == UNKNOWN || y == UNKNOWN || Math.multiplyHigh(x, y) != low >> 63 ? UNKNOWN : low;
  }
}
