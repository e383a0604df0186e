package dev.beamcdc.beam.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import java.util.Arrays;
import java.util.List;

/**
 * A row of either side, as it is shuffled or written to disk.
 *
 * @param columns a digest of each value, or {@link #NOT_COMPARED}. A table without a key has none.
 * @param packed what a repair needs; empty unless one may follow
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
record RowDigest(KeyDigest id, List<String> key, long[] columns, byte[] packed)
    implements Spill.Item {
  static final long NOT_COMPARED = 0;
  static final byte[] NOT_PACKED = {};
  private static final long NULL = 1;

  static RowDigest of(
      KeyDigest id,
      SinkTable.Row row,
      SinkTable.Shape shape,
      List<Integer> compared,
      byte[] packed) {
    if (shape.key().isEmpty()) {
      return new RowDigest(id, List.of(), new long[0], packed);
    }
    long[] columns = new long[shape.columns().size()];
    for (int column : compared) {
      String value = row.values().get(column);
      columns[column] =
          value == null
              ? NULL
              : Hashing.farmHashFingerprint64().hashBytes(value.getBytes(UTF_8)).asLong() | 2;
    }
    return new RowDigest(id, row.key(), columns, packed);
  }

  @Override
  public byte[] encode() {
    var out = new ByteWriter();
    id.write(out);
    out.writeAll(key, out::writeText);
    out.writeLong(columns.length);
    for (long column : columns) {
      out.writeLong(column);
    }
    out.writeBytes(packed);
    return out.toArray();
  }

  static RowDigest decode(byte[] bytes) {
    var in = new ByteReader(bytes);
    KeyDigest id = KeyDigest.read(in);
    List<String> key = in.readAll(in::readText);
    long[] columns = new long[in.readCount()];
    Arrays.setAll(columns, unused -> in.readLong());
    return new RowDigest(id, key, columns, in.readBytes());
  }
}
