package dev.beamcdc.vector;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The digits of a wide DECIMAL's values that fit in a long, as nearly all do. A vector reads them
 * where a row has no object, so a BigDecimal is made only if somebody needs one.
 */
final class UnboxedDecimals {
  private final long[] digits;
  private final int scale;
  private volatile boolean boxed;

  UnboxedDecimals(long[] digits, int scale) {
    this.digits = digits;
    this.scale = scale;
  }

  BigDecimal get(int row) {
    return BigDecimal.valueOf(digits[row], scale);
  }

  UnboxedDecimals gather(int[] rows, int count) {
    long[] packed = new long[count];
    for (int i = 0; i < count; i++) {
      packed[i] = digits[rows[i]];
    }
    return new UnboxedDecimals(packed, scale);
  }

  /** Gives every row an object. Threads may race here, since they store equal, immutable values. */
  void boxInto(@Nullable Object[] objects) {
    if (!boxed) {
      for (int row = 0; row < digits.length; row++) {
        if (objects[row] == null) {
          objects[row] = get(row);
        }
      }
      boxed = true;
    }
  }
}
