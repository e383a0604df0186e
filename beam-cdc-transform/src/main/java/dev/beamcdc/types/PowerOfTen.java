package dev.beamcdc.types;

import dev.beamcdc.annotation.Internal;
import java.math.BigInteger;
import java.util.stream.IntStream;

/** Divides by a power of ten. It multiplies, which is faster than dividing by a variable. */
@Internal
public final class PowerOfTen {
  private static final PowerOfTen[] ALL =
      IntStream.rangeClosed(1, Decimals.LONG_DIGITS)
          .mapToObj(PowerOfTen::new)
          .toArray(PowerOfTen[]::new);

  private final long half;
  private final int shift;

  /** 2^(64 + shift) divided by the power, and rounded up. */
  private final long reciprocal;

  private PowerOfTen(int exponent) {
    long power = Decimals.powerOfTen(exponent);
    half = power / 2;
    shift = 62 - Long.numberOfLeadingZeros(power);
    reciprocal =
        BigInteger.ONE.shiftLeft(64 + shift).divide(BigInteger.valueOf(power)).longValue() + 1;
  }

  /** The exponent is from 1 to 18. */
  public static PowerOfTen of(int exponent) {
    return ALL[exponent - 1];
  }

  /** The quotient of a value of at most 18 digits, with halves rounded away from zero. */
  public long roundOff(long value) {
    long sign = value >> 63;
    return cutOff(value + ((half ^ sign) - sign));
  }

  /** The quotient of a value between -2^62 and 2^62, rounded towards zero. */
  public long cutOff(long value) {
    return (Math.multiplyHigh(value, reciprocal) >> shift) - (value >> 63);
  }
}
