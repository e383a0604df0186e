package dev.beamcdc.function.mask;

import dev.beamcdc.types.ValueException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** MASK_ID of a UUID. Its version and variant stay, and the other 122 bits are permuted. */
final class Uuids {
  private static final Pattern TEXT =
      Pattern.compile("\\p{XDigit}{8}(-?)(?:\\p{XDigit}{4}\\1){3}\\p{XDigit}{12}");

  private static final int BYTES = 16;
  private static final long VERSION = 0xF000L;
  private static final int LOW_BITS = 62;
  private static final long VARIANT = -1L << LOW_BITS;
  private static final BigInteger SIZE = BigInteger.ONE.shiftLeft(122);

  private Uuids() {}

  /** The result is in lower case, and has hyphens if the id has. */
  static String mask(Permutations permutations, String id) {
    if (!TEXT.matcher(id).matches()) {
      throw new ValueException(
          "the text is not a UUID; CAST a number to BIGINT first, and use SCRAMBLE for other text");
    }
    byte[] masked = mask(permutations, HexFormat.of().parseHex(id.replace("-", "")));
    ByteBuffer halves = ByteBuffer.wrap(masked);
    return id.length() == 2 * BYTES
        ? HexFormat.of().formatHex(masked)
        : new UUID(halves.getLong(), halves.getLong()).toString();
  }

  /** The nil UUID stays, as 0 does. */
  static byte[] mask(Permutations permutations, byte[] id) {
    if (id.length != BYTES) {
      throw new ValueException("the bytes are not a UUID, which has 16 of them");
    }
    long high = ByteBuffer.wrap(id).getLong(0);
    long low = ByteBuffer.wrap(id).getLong(Long.BYTES);
    if (high == 0 && low == 0) {
      return id;
    }
    long kept = (high & VERSION) | (low & VARIANT);
    BigInteger free =
        BigInteger.valueOf((high >>> 16 << 12) | (high & 0xFFF))
            .shiftLeft(LOW_BITS)
            .or(BigInteger.valueOf(low & ~VARIANT));
    BigInteger masked = permutations.permute(free, SIZE, kept);
    long upper = masked.shiftRight(LOW_BITS).longValue();
    return ByteBuffer.allocate(BYTES)
        .putLong((upper >>> 12 << 16) | (high & VERSION) | (upper & 0xFFF))
        .putLong((low & VARIANT) | (masked.longValue() & ~VARIANT))
        .array();
  }
}
