package dev.beamcdc.function.mask;

import dev.beamcdc.function.MaskKey;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/**
 * SCRAMBLE. A run of characters is read as one number, in which each character is a digit of its
 * own alphabet, and that number is permuted. For one thread.
 *
 * <p>FF1 takes quadratic time, so a long text is cut into runs. The first run's tweak is a hash of
 * the whole text but for that run's own characters. The others' tweaks come from the first run's
 * result. So every run depends on the whole text, and each step could be undone, which makes the
 * function one to one.
 */
final class Scrambler {
  /** A run ends once it has more than this many bits. */
  private static final int RUN_BITS = 160;

  private final Permutations permutations;
  private final Hmac tweaks;

  private Scrambler(Permutations permutations, Hmac tweaks) {
    this.permutations = permutations;
    this.tweaks = tweaks;
  }

  static Supplier<Scrambler> keyed(MaskKey key) {
    Supplier<Permutations> permutations = Permutations.keyed(key, "scramble");
    byte[] tweakKey = key.derive("scramble tweak");
    return () -> new Scrambler(permutations.get(), new Hmac(tweakKey));
  }

  /** The characters from start to end, as a number below the size. */
  private record Run(int start, int end, BigInteger value, BigInteger size) {}

  String scramble(String text) {
    int[] characters = text.codePoints().toArray();
    Run run = read(characters, 0);
    if (run.size.equals(BigInteger.ONE)) {
      return text;
    }
    permute(characters, run, firstTweak(characters, run));
    if (run.end < characters.length) {
      ByteBuffer first = ByteBuffer.allocate(run.end * Integer.BYTES);
      first.asIntBuffer().put(characters, 0, run.end);
      long tweak = tweaks.of(1, first.array()).getLong();
      while (run.end < characters.length) {
        run = read(characters, run.end);
        permute(characters, run, tweak++);
      }
    }
    return new String(characters, 0, characters.length);
  }

  private long firstTweak(int[] characters, Run first) {
    ByteBuffer message = ByteBuffer.allocate(characters.length * Integer.BYTES);
    for (int i = 0; i < characters.length; i++) {
      Alphabet alphabet = i < first.end ? Alphabet.of(characters[i]) : null;
      message.putInt(alphabet == null ? characters[i] : ~alphabet.number);
    }
    return tweaks.of(0, message.array()).getLong();
  }

  private static Run read(int[] characters, int start) {
    BigInteger value = BigInteger.ZERO;
    BigInteger size = BigInteger.ONE;
    int end = start;
    for (; end < characters.length && size.bitLength() <= RUN_BITS; end++) {
      Alphabet alphabet = Alphabet.of(characters[end]);
      if (alphabet != null) {
        BigInteger radix = BigInteger.valueOf(alphabet.size());
        value = value.multiply(radix).add(BigInteger.valueOf(alphabet.indexOf(characters[end])));
        size = size.multiply(radix);
      }
    }
    return new Run(start, end, value, size);
  }

  private void permute(int[] characters, Run run, long tweak) {
    BigInteger rest = permutations.permute(run.value, run.size, tweak);
    for (int i = run.end - 1; i >= run.start; i--) {
      Alphabet alphabet = Alphabet.of(characters[i]);
      if (alphabet != null) {
        BigInteger[] parts = rest.divideAndRemainder(BigInteger.valueOf(alphabet.size()));
        characters[i] = alphabet.codePointAt(parts[1].intValue());
        rest = parts[0];
      }
    }
  }
}
