package dev.beamcdc.beam.verify;

import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import java.util.List;

/**
 * A key whose two sides disagreed at the last look.
 *
 * @param isExtra whether the source had no row for it
 * @param gaps for each column that has had the same two values at every look, a digest of them;
 *     else 0
 * @param version the sink's version of it just before the source was read again
 */
record Suspect(KeyDigest id, List<String> key, boolean isExtra, List<Long> gaps, List<Long> version)
    implements Spill.Item {
  Suspect at(List<Long> newVersion) {
    return new Suspect(id, key, isExtra, gaps, newVersion);
  }

  @Override
  public byte[] encode() {
    var out = new ByteWriter();
    id.write(out);
    out.writeAll(key, out::writeText);
    out.writeBoolean(isExtra);
    out.writeAll(gaps, out::writeLong);
    out.writeAll(version, out::writeLong);
    return out.toArray();
  }

  static Suspect decode(byte[] bytes) {
    var in = new ByteReader(bytes);
    return new Suspect(
        KeyDigest.read(in),
        in.readAll(in::readText),
        in.readBoolean(),
        in.readAll(in::readLong),
        in.readAll(in::readLong));
  }
}
