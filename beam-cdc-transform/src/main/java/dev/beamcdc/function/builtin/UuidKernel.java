package dev.beamcdc.function.builtin;

import dev.beamcdc.function.Invocation;
import dev.beamcdc.function.Kernel;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.UUID;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Random version 4 UUIDs. SecureRandom is slow, so a large batch takes only a key from it, and its
 * bits from AES in counter mode. Those are as hard to guess.
 */
final class UuidKernel implements Kernel {
  private static final int FEWEST_ROWS = 64;
  private static final int BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  @Override
  public void apply(Invocation call) {
    ByteBuffer bits = ByteBuffer.wrap(randomBlocks(call.selectedRows().count()));
    call.computeEachRow(row -> version4(bits.getLong(), bits.getLong()).toString());
  }

  private static UUID version4(long high, long low) {
    return new UUID((high & ~0xF000L) | 0x4000L, (low >>> 2) | Long.MIN_VALUE);
  }

  private static byte[] randomBlocks(int count) {
    if (count < FEWEST_ROWS) {
      return random(count * BYTES);
    }
    try {
      Cipher aes = Cipher.getInstance("AES/CTR/NoPadding");
      aes.init(
          Cipher.ENCRYPT_MODE,
          new SecretKeySpec(random(BYTES), "AES"),
          new IvParameterSpec(random(BYTES)));
      return aes.doFinal(new byte[count * BYTES]);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM has no AES", e);
    }
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
