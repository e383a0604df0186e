package dev.beamcdc.function.mask;

import static java.math.BigInteger.ONE;

import dev.beamcdc.types.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.TreeSet;

/**
 * MASK_ID of a number. It is permuted within a band of magnitudes, and no band crosses the limit of
 * any integer or decimal type. So the result fits every type that the number fits.
 */
final class IntegerIds {
  /** As many as MySQL's widest DECIMAL has. */
  private static final int MOST_DIGITS = 65;

  /** The sizes in bits of the signed and unsigned types' positive ranges, MEDIUMINT's included. */
  private static final int[] TYPE_BITS = {7, 8, 15, 16, 23, 24, 31, 32, 63, 64};

  private static final BigInteger[] POSITIVE_BANDS = bandStarts(BigInteger.ZERO);

  /** A signed type holds one more negative number than positive ones. */
  private static final BigInteger[] NEGATIVE_BANDS = bandStarts(ONE);

  private IntegerIds() {}

  private static BigInteger[] bandStarts(BigInteger extra) {
    TreeSet<BigInteger> starts = new TreeSet<>();
    for (int digits = 0; digits <= MOST_DIGITS; digits++) {
      starts.add(BigInteger.TEN.pow(digits));
    }
    for (int bits : TYPE_BITS) {
      BigInteger limit = ONE.shiftLeft(bits);
      starts.add(limit.add(extra));
      if (bits > Byte.SIZE) {
        // Ids that are well below a type's limit stay so, which leaves room for new rows.
        starts.add(limit.subtract(limit.shiftRight(2)));
        starts.add(limit.subtract(limit.shiftRight(4)));
      }
    }
    return starts.toArray(BigInteger[]::new);
  }

  static BigDecimal mask(Permutations permutations, BigDecimal id) {
    if (id.signum() == 0) {
      return id;
    }
    long digits = (long) id.precision() - id.scale();
    if (digits > MOST_DIGITS) {
      throw new ValueException("the id is past the limit of " + MOST_DIGITS + " digits");
    }
    if (digits <= 0 || (id.scale() > 0 && id.remainder(BigDecimal.ONE).signum() != 0)) {
      throw new ValueException("the id is not a whole number");
    }
    return new BigDecimal(mask(permutations, id.toBigInteger())).setScale(Math.max(0, id.scale()));
  }

  /** Zero stays, since applications use it for "none". */
  static BigInteger mask(Permutations permutations, BigInteger id) {
    if (id.signum() == 0) {
      return id;
    }
    BigInteger[] starts = id.signum() > 0 ? POSITIVE_BANDS : NEGATIVE_BANDS;
    BigInteger magnitude = id.abs();
    int found = Arrays.binarySearch(starts, magnitude);
    int band = found >= 0 ? found : -found - 2;
    BigInteger start = starts[band];
    BigInteger masked =
        permutations
            .permute(
                magnitude.subtract(start),
                starts[band + 1].subtract(start),
                id.signum() * (band + 1L))
            .add(start);
    return id.signum() > 0 ? masked : masked.negate();
  }
}
