package dev.beamcdc.beam.verify;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Passes the keys of some suspects and a few others, in bounded memory. */
final class KeyFilter implements Serializable {
  private static final long serialVersionUID = 1;

  static final KeyFilter ALL = new KeyFilter(null);

  /** With more suspects than this, more of the other keys pass. */
  private static final long MOST_KEYS = 4_000_000;

  private static final double OTHERS_PASSED = 0.0001;

  private final @Nullable BloomFilter<Long> keys;

  private KeyFilter(@Nullable BloomFilter<Long> keys) {
    this.keys = keys;
  }

  static KeyFilter of(Spill<Suspect> suspects) {
    BloomFilter<Long> keys =
        BloomFilter.create(
            Funnels.longFunnel(), Math.min(suspects.count(), MOST_KEYS), OTHERS_PASSED);
    suspects.forEach(suspect -> keys.put(suspect.id().high()));
    return new KeyFilter(keys);
  }

  boolean passes(KeyDigest id) {
    return keys == null || keys.mightContain(id.high());
  }
}
