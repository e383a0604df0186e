package dev.beamcdc.beam.verify;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import java.nio.ByteBuffer;
import java.util.List;

/** Stands for a row's key, or for all of its compared values in a table without a key. */
record KeyDigest(long high, long low) {
  static KeyDigest of(SinkTable.Row row, SinkTable.Shape shape) {
    List<Integer> columns =
        shape.key().isEmpty() ? shape.compared().values().iterator().next() : shape.key();
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (int column : columns) {
      String value = row.values().get(column);
      hasher.putInt(value == null ? -1 : value.length());
      if (value != null) {
        hasher.putUnencodedChars(value);
      }
    }
    ByteBuffer digest = ByteBuffer.wrap(hasher.hash().asBytes());
    return new KeyDigest(digest.getLong(), digest.getLong());
  }

  void write(ByteWriter out) {
    out.writeLong(high);
    out.writeLong(low);
  }

  static KeyDigest read(ByteReader in) {
    return new KeyDigest(in.readLong(), in.readLong());
  }
}
