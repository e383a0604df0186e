package dev.beamcdc.function.builtin;

import dev.beamcdc.types.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes one value after another into lower-case hexadecimal, on one thread. */
final class HexDigest {
  private static final VarHandle FOUR =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle EIGHT =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;

  private final MessageDigest digest;
  private final byte[] hash;
  private final byte[] text;

  /** The length of the algorithm's hashes must be a multiple of four bytes. */
  HexDigest(String algorithm) {
    try {
      digest = MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JVM has no " + algorithm, e);
    }
    hash = new byte[digest.getDigestLength()];
    text = new byte[2 * hash.length];
  }

  String of(byte[] value) {
    digest.update(value);
    try {
      digest.digest(hash, 0, hash.length);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    for (int at = 0; at < hash.length; at += Integer.BYTES) {
      putWord(at / Integer.BYTES, (int) FOUR.get(hash, at));
    }
    return text();
  }

  /** Sets four bytes of the hash that {@link #text} gives, the first from the highest bits. */
  void putWord(int index, int word) {
    EIGHT.set(text, index * Long.BYTES, digits(word));
  }

  String text() {
    return Utf8.decodeAscii(text, 0);
  }

  /** Spreads the eight half bytes over whole ones, and turns all into digits at once. */
  private static long digits(int bits) {
    long spread = Integer.toUnsignedLong(bits);
    spread = (spread | spread << 16) & 0x0000FFFF0000FFFFL;
    spread = (spread | spread << 8) & 0x00FF00FF00FF00FFL;
    spread = (spread | spread << 4) & 0x0F0F0F0F0F0F0F0FL;
    long letters = ((spread + 6 * EACH_BYTE) >>> 4) & EACH_BYTE;
    return spread + '0' * EACH_BYTE + letters * ('a' - '9' - 1);
  }
}
