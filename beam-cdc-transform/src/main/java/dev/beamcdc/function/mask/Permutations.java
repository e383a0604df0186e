package dev.beamcdc.function.mask;

import com.google.common.primitives.Longs;
import dev.beamcdc.function.MaskKey;
import java.math.BigInteger;
import java.util.function.Supplier;

/**
 * Keyed permutations of the numbers from 0 up to any size. Each tweak chooses an unrelated one. For
 * one thread.
 *
 * <p>A number is encrypted among all those with as many bits as the largest, and again until it is
 * in range, which more than half of them are. This is known as cycle walking.
 */
final class Permutations {
  private final Ff1 large;
  private final Rankings small;

  private Permutations(byte[] largeKey, byte[] smallKey) {
    large = new Ff1(largeKey);
    small = new Rankings(smallKey);
  }

  static Supplier<Permutations> keyed(MaskKey key, String purpose) {
    byte[] largeKey = key.derive(purpose + " ff1");
    byte[] smallKey = key.derive(purpose + " ranking");
    return () -> new Permutations(largeKey, smallKey);
  }

  /** Whether each tweak costs a table at this size. */
  static boolean isSmall(BigInteger size) {
    return bitsFor(size) < Ff1.FEWEST_BITS;
  }

  private static int bitsFor(BigInteger size) {
    return size.subtract(BigInteger.ONE).bitLength();
  }

  BigInteger permute(BigInteger value, BigInteger size, long tweak) {
    if (isSmall(size)) {
      int[] table = small.of(bitsFor(size), tweak);
      int result = value.intValue();
      do {
        result = table[result];
      } while (result >= size.intValue());
      return BigInteger.valueOf(result);
    }
    byte[] bits = new byte[bitsFor(size)];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = (byte) (value.testBit(bits.length - 1 - i) ? 1 : 0);
    }
    BigInteger result;
    do {
      bits = large.encrypt(2, Longs.toByteArray(tweak), bits);
      result = number(bits);
    } while (result.compareTo(size) >= 0);
    return result;
  }

  private static BigInteger number(byte[] bits) {
    byte[] bytes = new byte[(bits.length + 7) / 8];
    for (int place = 0; place < bits.length; place++) {
      bytes[bytes.length - 1 - place / 8] |= (byte) (bits[bits.length - 1 - place] << (place % 8));
    }
    return new BigInteger(1, bytes);
  }
}
