package dev.beamcdc.io.format.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes of JSON in a long, with the first in its lowest bits. */
final class Words {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = EACH_BYTE << 7;

  private Words() {}

  static long get(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  static void set(byte[] bytes, int at, long word) {
    LONGS.set(bytes, at, word);
  }

  /** The bits of the first so many bytes. */
  static long mask(int bytes) {
    return bytes >= Long.BYTES ? -1 : (1L << (Math.max(0, bytes) * Byte.SIZE)) - 1;
  }

  /** How many bytes come before a quote, a backslash, a control character or one past ASCII. */
  static int plainBytes(long word) {
    // A byte below what is subtracted gets its high bit. Only later bytes are hurt by the borrow.
    long quotes = (word ^ EACH_BYTE * '"') - EACH_BYTE;
    long backslashes = (word ^ EACH_BYTE * '\\') - EACH_BYTE;
    long controls = word - EACH_BYTE * ' ';
    return bytesBefore(quotes | backslashes | controls | word);
  }

  /** How many bytes come before one that is no digit. */
  static int digits(long word) {
    return bytesBefore((word - EACH_BYTE * '0') | (word + EACH_BYTE * (0x7F - '9')) | word);
  }

  /** The number that the first bytes spell, which are digits. */
  static long number(long word, int digits) {
    // In two steps, since a shift by 64 does nothing.
    int half = (Long.BYTES - digits) * Byte.SIZE / 2;
    long ones = (word << half << half) & (EACH_BYTE * 0x0F);
    long pairs = (ones * 10 + (ones >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** A number below 10<sup>8</sup> as eight digits, with zeros in front. */
  static long eightDigits(long number) {
    // Each step halves all lanes at once, dividing by multiplication.
    long fours = number / 10_000 | (number % 10_000) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long pairs = hundreds | (fours - hundreds * 100) << 16;
    long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | (pairs - tens * 10) << 8 | EACH_BYTE * '0';
  }

  /** How many of eight digits are zeros in front. The last digit is never counted. */
  static int leadingZeros(long digits) {
    return Long.numberOfTrailingZeros((digits ^ EACH_BYTE * '0') | 1L << 56) >>> 3;
  }

  private static int bytesBefore(long marks) {
    return Long.numberOfTrailingZeros(marks & HIGH_BITS) >>> 3;
  }
}
