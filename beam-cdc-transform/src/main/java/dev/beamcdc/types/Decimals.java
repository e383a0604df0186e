package dev.beamcdc.types;

import dev.beamcdc.annotation.Internal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/** Fitting numbers to decimal types. */
@Internal
public final class Decimals {
  /** The most digits that always fit in a long. */
  public static final int LONG_DIGITS = 18;

  /** Decimals of up to this many digits stay distinct as doubles, and integers stay exact. */
  public static final int DOUBLE_DIGITS = 15;

  /** The bound on the results of {@link #roundedDigits}. */
  public static final double ROUNDED_LIMIT = 1e13;

  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private Decimals() {}

  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** The number rounded half-up to the type's scale, if it then has few enough digits. */
  public static BigDecimal fit(BigDecimal number, DataType type) {
    if (type.isUnconstrainedDecimal()) {
      return number;
    }
    BigDecimal scaled =
        number.scale() == type.scale()
            ? number
            : Limits.checkDigits(number).setScale(type.scale(), RoundingMode.HALF_UP);
    if (scaled.precision() > type.precision()) {
      throw overflow(type);
    }
    return scaled;
  }

  /** The unscaled value. The type must have at most {@link #LONG_DIGITS} digits. */
  public static long unscaled(BigDecimal number, DataType type) {
    return fit(number, type).scaleByPowerOfTen(type.scale()).longValue();
  }

  /** The shortest decimal that reads back as this FLOAT or DOUBLE. */
  public static BigDecimal shortest(Number floatingPoint) {
    checkFinite(floatingPoint);
    return new BigDecimal(ValueText.of(floatingPoint));
  }

  public static void checkFinite(Number floatingPoint) {
    if (!Double.isFinite(floatingPoint.doubleValue())) {
      throw new ValueException("NaN and infinity have no exact value");
    }
  }

  /**
   * The {@link #shortest} decimal of a double, times a power of ten, with halves rounded away from
   * zero. The product must be below {@link #ROUNDED_LIMIT}.
   */
  public static long roundedDigits(double value, double unit) {
    double size = Math.abs(value);
    double below = Math.floor(size * unit);
    // The halfway point has at most 15 digits, so it is the shortest form of its nearest double.
    // The difference is +0.0 there. Its sign bit saves a branch that the CPU could not predict.
    long isBelowHalf = Double.doubleToRawLongBits(size - (below + 0.5) / unit) >>> 63;
    long sign = Double.doubleToRawLongBits(value) >> 63;
    return (((long) below + 1 - isBelowHalf) ^ sign) - sign;
  }

  /** A value of any numeric type as a decimal. */
  public static BigDecimal of(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    return number instanceof Double || number instanceof Float
        ? shortest(number)
        : BigDecimal.valueOf(number.longValue());
  }

  public static ValueException overflow(DataType type) {
    return new ValueException("overflow: the value does not fit " + type);
  }
}
