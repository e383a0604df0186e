package dev.beamcdc.types;

import dev.beamcdc.annotation.Internal;

/** The four integer widths, which all compute in a long. */
@Internal
public final class Integers {
  private Integers() {}

  public static int bits(Kind kind) {
    return switch (kind) {
      case TINYINT -> Byte.SIZE;
      case SMALLINT -> Short.SIZE;
      case INT -> Integer.SIZE;
      default -> Long.SIZE;
    };
  }

  /** Whether a value is in a range that is not empty. It takes one comparison, without a sign. */
  public static boolean isWithin(long value, long first, long last) {
    return value - (first + Long.MIN_VALUE) <= last - first + Long.MIN_VALUE;
  }

  /** The value, if it fits in that many bits. */
  public static long fit(long value, int bits) {
    int unused = Long.SIZE - bits;
    if (value << unused >> unused != value) {
      throw new ArithmeticException("overflow");
    }
    return value;
  }
}
