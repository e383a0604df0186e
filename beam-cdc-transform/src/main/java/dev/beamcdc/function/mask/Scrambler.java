package dev.beamcdc.function.mask;

import com.google.common.base.Ascii;
import dev.beamcdc.function.MaskKey;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * SCRAMBLE. A run of characters is read as one number, in which each character is a digit of its
 * own alphabet, and that number is permuted. For one thread.
 *
 * <p>FF1 takes quadratic time, so a long text is cut into runs. The first run's tweak is a hash of
 * the whole text but for that run's own characters. The others' tweaks come from the first run's
 * result. So every run depends on the whole text, and each step could be undone, which makes the
 * function one to one.
 *
 * <p>The case of ASCII letters has no effect on the result but to be kept. Otherwise a key or a
 * unique index that ignores case, as MySQL's do, would not hold.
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
  private record Run(int start, int end, BigInteger value, BigInteger size) {
    Run plus(Run next) {
      return new Run(
          start, next.end, value.multiply(next.size).add(next.value), size.multiply(next.size));
    }
  }

  String scramble(String text) {
    int[] characters = Ascii.toLowerCase(text).codePoints().toArray();
    List<Run> runs = runs(characters);
    Run first = runs.get(0);
    // Only a text that is small as a whole has a small run, and it can afford no tweak of its own.
    permute(
        characters, first, Permutations.isSmall(first.size) ? 0 : firstTweak(characters, first));
    if (runs.size() > 1) {
      ByteBuffer scrambled = ByteBuffer.allocate(first.end * Integer.BYTES);
      scrambled.asIntBuffer().put(characters, 0, first.end);
      long tweak = tweaks.of(1, scrambled.array()).getLong();
      for (Run run : runs.subList(1, runs.size())) {
        permute(characters, run, tweak++);
      }
    }
    // Each alphabet's characters take equally many chars, so the two texts line up.
    char[] result = new String(characters, 0, characters.length).toCharArray();
    for (int i = 0; i < result.length; i++) {
      result[i] = Ascii.isUpperCase(text.charAt(i)) ? Ascii.toUpperCase(result[i]) : result[i];
    }
    return new String(result);
  }

  private long firstTweak(int[] characters, Run first) {
    ByteBuffer message = ByteBuffer.allocate(characters.length * Integer.BYTES);
    for (int i = 0; i < characters.length; i++) {
      Alphabet alphabet = i < first.end ? Alphabet.of(characters[i]) : null;
      message.putInt(alphabet == null ? characters[i] : ~alphabet.number);
    }
    return tweaks.of(0, message.array()).getLong();
  }

  /** A rest that is too small for FF1 joins the run before it. */
  private static List<Run> runs(int[] characters) {
    List<Run> runs = new ArrayList<>();
    Run run = read(characters, 0);
    while (run.end < characters.length) {
      Run next = read(characters, run.end);
      if (Permutations.isSmall(next.size)) {
        run = run.plus(next);
      } else {
        runs.add(run);
        run = next;
      }
    }
    runs.add(run);
    return runs;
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
