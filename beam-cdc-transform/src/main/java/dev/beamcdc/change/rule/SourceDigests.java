package dev.beamcdc.change.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.beamcdc.change.Image;
import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.merge.RowKey;
import dev.beamcdc.function.MaskKey;
import dev.beamcdc.types.DataType;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.State;
import dev.beamcdc.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hides what sinks are told of a source row, in a table that uses the mask key. They store a plain
 * digest of it beside the masked row, and trying all ids against that would undo MASK_ID.
 */
final class SourceDigests {
  static final SourceDigests PLAIN = new SourceDigests(null);

  private final @Nullable HashFunction hmac;

  private SourceDigests(@Nullable HashFunction hmac) {
    this.hmac = hmac;
  }

  /** Sinks store the results, so the way to compute them must stay. */
  static SourceDigests keyed(MaskKey key) {
    return new SourceDigests(Hashing.hmacSha256(key.derive("source row")));
  }

  /** If keyed, one column of digests, which are absent where a value is. */
  Image of(Image source, Selection rows) {
    if (hmac == null) {
      return source;
    }
    Vector digests = Vector.allocate(DataType.BIGINT, rows.batchSize());
    Arrays.fill(digests.states(), State.ABSENT);
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.row(i);
      if (IntStream.range(0, source.columnCount()).noneMatch(c -> source.column(c).isAbsent(row))) {
        digests.set(row, hmac.hashString(RowKey.of(source, row).text(), UTF_8).asLong());
      }
    }
    return new Image(new Vector[] {digests});
  }

  /** A sink could not find rows that it knows by plain digests, so the key counts as edited. */
  KeyDerivation mark(KeyDerivation key) {
    return hmac == null
        ? key
        : KeyDerivation.of(List.of(Long.toString(key.digest()), "keyed digests"), false);
  }
}
