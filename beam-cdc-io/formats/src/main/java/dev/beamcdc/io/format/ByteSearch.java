package dev.beamcdc.io.format;

import dev.beamcdc.annotation.Internal;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Searches arrays eight bytes at a time. Every byte of a file goes through here, twice. */
@Internal
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = EACH_BYTE << 7;
  private static final int STRIDE = 4 * Long.BYTES;

  private ByteSearch() {}

  /** The index of the first line feed from {@code from} on, or else {@code to}. */
  public static int lineFeed(byte[] bytes, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long found = zeros(word(bytes, at) ^ (EACH_BYTE * '\n')) & HIGH_BITS;
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < to && bytes[at] != '\n') {
      at++;
    }
    return at;
  }

  /** Compares in full only where three of its bytes match. The part must not be empty. */
  static boolean contains(Bytes text, Bytes part) {
    byte[] bytes = text.array();
    int last = part.length() - 1;
    int middle = last / 2;
    long firsts = repeated(part, 0);
    long middles = repeated(part, middle);
    long lasts = repeated(part, last);
    int end = text.start() + text.length() - last;
    if (end - text.start() < STRIDE) {
      return startsIn(bytes, text.start(), end, part);
    }
    for (int next = text.start(); next < end; next += STRIDE) {
      // The last stride overlaps the one before it.
      int at = Math.min(next, end - STRIDE);
      long found = 0;
      for (int i = 0; i < STRIDE; i += Long.BYTES) {
        found |=
            zeros(
                (word(bytes, at + i) ^ firsts)
                    | (word(bytes, at + i + middle) ^ middles)
                    | (word(bytes, at + i + last) ^ lasts));
      }
      if ((found & HIGH_BITS) != 0 && startsIn(bytes, at, at + STRIDE, part)) {
        return true;
      }
    }
    return false;
  }

  private static long repeated(Bytes part, int index) {
    return EACH_BYTE * (part.array()[part.start() + index] & 0xFF);
  }

  private static boolean startsIn(byte[] bytes, int from, int to, Bytes part) {
    byte[] wanted = part.array();
    int start = part.start();
    int length = part.length();
    for (int at = from; at < to; at++) {
      if (bytes[at] == wanted[start]
          && Arrays.equals(bytes, at, at + length, wanted, start, start + length)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Has one of the {@link #HIGH_BITS} set if, and only if, a byte of the word is zero. The lowest
   * marks the first such byte.
   */
  private static long zeros(long word) {
    return (word - EACH_BYTE) & ~word;
  }

  private static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }
}
