package dev.beamcdc.function.mask;

import com.google.common.primitives.Longs;
import dev.beamcdc.function.MaskKey;
import java.math.BigInteger;
import java.util.function.Supplier;

/**
 * Keyed permutations of the numbers from 0 up to any size. Each tweak chooses an unrelated one. For
 * one thread.
 */
final class Permutations {
  private static final BigInteger SMALLEST_FOR_FF1 = BigInteger.valueOf(Ff1.SMALLEST_DOMAIN);

  private final Ff1 large;
  private final SwapOrNot small;

  private Permutations(byte[] largeKey, byte[] smallKey) {
    large = new Ff1(largeKey);
    small = new SwapOrNot(smallKey);
  }

  static Supplier<Permutations> keyed(MaskKey key, String purpose) {
    byte[] largeKey = key.derive(purpose + " ff1");
    byte[] smallKey = key.derive(purpose + " swap-or-not");
    return () -> new Permutations(largeKey, smallKey);
  }

  BigInteger permute(BigInteger value, BigInteger size, long tweak) {
    if (size.compareTo(SMALLEST_FOR_FF1) < 0) {
      return BigInteger.valueOf(small.permute(value.intValue(), size.intValue(), tweak));
    }
    byte[] bits = new byte[size.subtract(BigInteger.ONE).bitLength()];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = (byte) (value.testBit(bits.length - 1 - i) ? 1 : 0);
    }
    // Cycle walking: encrypt until the number is in range, which more than half of them are.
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
