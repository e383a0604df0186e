package dev.beamcdc.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Works on arrays of {@link State}s, eight at a time. */
final class States {
  private static final VarHandle EIGHT =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;

  /** Multiplying by this collects the lowest bit of each byte in the highest byte. */
  private static final long COLLECT = 0x0102040810204080L;

  private States() {}

  /** A bit for each of up to 64 rows from {@code first} on, set where the row is in this state. */
  static long equalTo(byte state, byte[] states, int first) {
    int end = Math.min(first + Long.SIZE, states.length);
    long bits = 0;
    int row = first;
    for (int whole = end & -Long.BYTES; row < whole; row += Long.BYTES) {
      long difference = eight(states, row) ^ (state * EACH_BYTE);
      long equal = ~(difference | difference >>> 1 | difference >>> 2) & EACH_BYTE;
      bits |= ((equal * COLLECT) >>> 56) << row;
    }
    for (; row < end; row++) {
      bits |= states[row] == state ? 1L << row : 0;
    }
    return bits;
  }

  /** The OR of the first {@code size} states. */
  static byte worst(byte[] states, int size) {
    long seen = 0;
    int row = 0;
    for (int end = size & -Long.BYTES; row < end; row += Long.BYTES) {
      seen |= eight(states, row);
    }
    for (; row < size; row++) {
      seen |= states[row];
    }
    seen |= seen >>> 32;
    seen |= seen >>> 16;
    return (byte) (seen | seen >>> 8);
  }

  /** ORs the source's states into the target's, leaving out NULL unless told otherwise. */
  static void orInto(byte[] target, byte[] source, int size, boolean includingNull) {
    if (includingNull) {
      // The JIT turns this loop into SIMD instructions.
      for (int row = 0; row < size; row++) {
        target[row] |= source[row];
      }
      return;
    }
    // To leave out NULL, keep the lowest bit only if the next is set (ABSENT or FAILED).
    int row = 0;
    for (int end = size & -Long.BYTES; row < end; row += Long.BYTES) {
      long from = eight(source, row);
      EIGHT.set(target, row, eight(target, row) | (from & (~EACH_BYTE | from >>> 1)));
    }
    for (; row < size; row++) {
      target[row] |= (byte) (source[row] & (~1 | source[row] >> 1));
    }
  }

  private static long eight(byte[] states, int row) {
    return (long) EIGHT.get(states, row);
  }
}
