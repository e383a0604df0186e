package dev.beamcdc.function.builtin;

import dev.beamcdc.function.Invocation;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * MD5 (RFC 1321) of many short values side by side. Each step of one hash must wait for the last,
 * but a step of many hashes is a loop that the JIT turns into SIMD instructions. The JDK hashes
 * values that need more than one block, and batches of a few rows.
 */
final class Md5Kernel implements Kernel {
  private static final int FEWEST_ROWS = 64;
  private static final int LANES = 256;
  private static final int BLOCK = 64;
  private static final int WORDS = BLOCK / Integer.BYTES;

  /** The block also holds a byte that ends the value, and eight for its length. */
  private static final int LONGEST = BLOCK - 9;

  private static final VarHandle FOUR =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final Round[] ROUNDS = Round.values();
  private static final int[] START = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
  private static final int[] ROTATIONS = {
    7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21
  };
  private static final int[] SINES =
      IntStream.rangeClosed(1, 64)
          .map(i -> (int) (long) (Math.abs(StrictMath.sin(i)) * 0x1p32))
          .toArray();

  @Override
  public void apply(Invocation call) {
    Vector values = call.argument(0);
    var digest = new HexDigest("MD5");
    Selection rows = call.rows();
    if (rows.count() < FEWEST_ROWS) {
      call.computeEachRow(row -> digest.of(HashFunctions.bytes(values.getObject(row))));
      return;
    }
    var lanes = new Lanes(call, digest);
    for (int i = 0; i < rows.count(); i++) {
      lanes.add(rows.row(i), HashFunctions.bytes(values.getObject(rows.row(i))));
    }
    lanes.finish();
  }

  /** The values that wait to be hashed. Each has one place in every array. */
  private static final class Lanes {
    private final Invocation call;
    private final HexDigest digest;

    private final int[][] words = new int[WORDS][LANES];
    private final int[][] state = new int[START.length][LANES];
    private final int[] rows = new int[LANES];
    private int count;

    Lanes(Invocation call, HexDigest digest) {
      this.call = call;
      this.digest = digest;
    }

    void add(int row, byte[] value) {
      if (value.length > LONGEST) {
        store(row, digest.of(value));
        return;
      }
      int whole = value.length / Integer.BYTES;
      for (int word = 0; word < whole; word++) {
        words[word][count] = (int) FOUR.get(value, word * Integer.BYTES);
      }
      int last = 0x80;
      for (int at = value.length - 1; at >= whole * Integer.BYTES; at--) {
        last = last << Byte.SIZE | Byte.toUnsignedInt(value[at]);
      }
      words[whole][count] = last;
      words[WORDS - 2][count] = value.length * Byte.SIZE;
      rows[count++] = row;
      if (count == LANES) {
        finish();
      }
    }

    void finish() {
      for (int i = 0; i < state.length; i++) {
        Arrays.fill(state[i], START[i]);
      }
      for (int step = 0; step < SINES.length; step++) {
        Round round = ROUNDS[step / WORDS];
        round.step(
            state[-step & 3],
            state[(1 - step) & 3],
            state[(2 - step) & 3],
            state[(3 - step) & 3],
            words[(round.firstWord + round.stride * step) % WORDS],
            SINES[step],
            ROTATIONS[step / WORDS * 4 + step % 4],
            count);
      }
      for (int lane = 0; lane < count; lane++) {
        for (int i = 0; i < state.length; i++) {
          digest.putWord(i, Integer.reverseBytes(state[i][lane] + START[i]));
        }
        store(rows[lane], digest.text());
      }
      for (int[] word : words) {
        Arrays.fill(word, 0, count, 0);
      }
      count = 0;
    }

    private void store(int row, String hash) {
      try {
        call.set(row, hash);
      } catch (ValueException e) {
        call.fail(row, e);
      }
    }
  }

  /**
   * A function that mixes three words of the state, and the order in which its 16 steps take the
   * block's words. The JIT vectorises these loops only where it cannot inline them, as here.
   */
  private enum Round {
    F(0, 1) {
      @Override
      void step(int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int bits, int count) {
        for (int i = 0; i < count; i++) {
          a[i] += (d[i] ^ (b[i] & (c[i] ^ d[i]))) + word[i];
        }
        rotate(a, b, sine, bits, Integer.SIZE - bits, count);
      }
    },
    G(1, 5) {
      @Override
      void step(int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int bits, int count) {
        for (int i = 0; i < count; i++) {
          a[i] += (c[i] ^ (d[i] & (b[i] ^ c[i]))) + word[i];
        }
        rotate(a, b, sine, bits, Integer.SIZE - bits, count);
      }
    },
    H(5, 3) {
      @Override
      void step(int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int bits, int count) {
        for (int i = 0; i < count; i++) {
          a[i] += (b[i] ^ c[i] ^ d[i]) + word[i];
        }
        rotate(a, b, sine, bits, Integer.SIZE - bits, count);
      }
    },
    I(0, 7) {
      @Override
      void step(int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int bits, int count) {
        for (int i = 0; i < count; i++) {
          a[i] += (c[i] ^ (b[i] | ~d[i])) + word[i];
        }
        rotate(a, b, sine, bits, Integer.SIZE - bits, count);
      }
    };

    private final int firstWord;
    private final int stride;

    Round(int firstWord, int stride) {
      this.firstWord = firstWord;
      this.stride = stride;
    }

    abstract void step(
        int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int bits, int count);

    private static void rotate(int[] a, int[] b, int sine, int left, int right, int count) {
      for (int i = 0; i < count; i++) {
        int sum = a[i] + sine;
        a[i] = b[i] + ((sum << left) ^ (sum >>> right));
      }
    }
  }
}
