package dev.beamcdc.function.mask;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.hash.HashCode;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Keyed permutations of domains that are too small for FF1: all members are encrypted with AES, and
 * sorted by the results. This is Black and Rogaway's prefix cipher. Each takes a table, so callers
 * must use few tweaks.
 */
final class Rankings {
  /** Room for all tables of a few keys. Those of one key have under three million entries. */
  private static final int CACHED_ENTRIES = 8 << 20;

  private record Domain(HashCode key, int bits, long tweak) {}

  private static final LoadingCache<Domain, int[]> TABLES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_ENTRIES)
          .weigher((Domain domain, int[] table) -> table.length)
          .build(Rankings::rank);

  private final HashCode key;

  Rankings(byte[] key) {
    this.key = HashCode.fromBytes(key);
  }

  /** All numbers of so many bits, in an order that only the key tells. Do not change the array. */
  int[] of(int bits, long tweak) {
    return TABLES.get(new Domain(key, bits, tweak));
  }

  private static int[] rank(Domain domain) {
    var aes = new Aes(domain.key.asBytes());
    ByteBuffer in = ByteBuffer.allocate(Aes.BLOCK).putLong(0, domain.tweak).putInt(8, domain.bits);
    ByteBuffer out = ByteBuffer.allocate(Aes.BLOCK);
    long[] members = new long[1 << domain.bits];
    for (int member = 0; member < members.length; member++) {
      aes.processBlock(in.putInt(12, member).array(), 0, out.array(), 0);
      // The low bits carry the member through the sort.
      members[member] = (out.getLong(0) << domain.bits) | member;
    }
    Arrays.sort(members);
    return Arrays.stream(members).mapToInt(it -> (int) it & (members.length - 1)).toArray();
  }
}
