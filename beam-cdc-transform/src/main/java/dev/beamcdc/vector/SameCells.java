package dev.beamcdc.vector;

import dev.beamcdc.annotation.Internal;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Arrays;

/**
 * Finds the rows at which no function could tell two vectors apart. That is stricter than equality:
 * 0.0 and -0.0 are not the same, nor are maps in a different order.
 */
@Internal
public final class SameCells {
  private SameCells() {}

  /**
   * Whether two vectors of numbers are the same in all of their first rows. It is far quicker than
   * asking for each row. It is false for constants and for vectors of objects.
   */
  public static boolean throughout(Vector a, Vector b, int size) {
    if (a.isConstant() || b.isConstant() || a.mayHaveErrors()) {
      return false;
    }
    return switch (a.storage()) {
          case LONGS -> Arrays.equals(a.longs(), 0, size, b.longs(), 0, size);
          case DOUBLES -> Arrays.equals(a.doubles(), 0, size, b.doubles(), 0, size);
          case OBJECTS -> false;
        }
        && Arrays.equals(a.states(), 0, size, b.states(), 0, size);
  }

  /** Those of the wanted rows that are the same, where bit 0 is the row {@code first}. */
  static long among(long wanted, Vector a, Vector b, int first) {
    // Rows without a value have a loop of their own, since the CPU cannot predict a test for NULL.
    long withValues = wanted & withValue(a, first) & withValue(b, first);
    long same = 0;
    for (long left = withValues; left != 0; left &= left - 1) {
      int row = first + Long.numberOfTrailingZeros(left);
      same |= (haveSameValue(a, b, row) ? 1L : 0L) << row;
    }
    for (long left = wanted & ~withValues; left != 0; left &= left - 1) {
      int row = first + Long.numberOfTrailingZeros(left);
      same |= (a.state(row) == b.state(row) && !a.isFailed(row) ? 1L : 0L) << row;
    }
    return same;
  }

  private static long withValue(Vector vector, int first) {
    if (vector.isConstant()) {
      return vector.hasValue(0) ? -1L : 0;
    }
    return States.equalTo(State.VALUE, vector.states(), first);
  }

  private static boolean haveSameValue(Vector a, Vector b, int row) {
    return switch (a.storage()) {
      case LONGS -> a.getLong(row) == b.getLong(row);
      case DOUBLES -> Double.compare(a.getDouble(row), b.getDouble(row)) == 0;
      case OBJECTS -> isSame(a.getObject(row), b.getObject(row));
    };
  }

  /** Nested values count only as one object, since their own equality ignores order. */
  private static boolean isSame(Object a, Object b) {
    if (a instanceof String text) {
      return text.equals(b);
    }
    if (a instanceof byte[] x && b instanceof byte[] y) {
      return Arrays.equals(x, y);
    }
    return (a instanceof BigDecimal || a instanceof Temporal) ? a.equals(b) : a == b;
  }
}
