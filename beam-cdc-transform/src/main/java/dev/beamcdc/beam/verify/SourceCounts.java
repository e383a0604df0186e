package dev.beamcdc.beam.verify;

import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;

/** What became of the source's rows that no filter left out. */
final class SourceCounts {
  private long accepted;
  private long refused;
  private String firstReason = "";

  void accept() {
    accepted++;
  }

  /** Counts a row that would be a bad event. */
  void refuse(String reason) {
    firstReason = refused++ == 0 ? reason : firstReason;
  }

  void add(SourceCounts other) {
    firstReason = refused == 0 ? other.firstReason : firstReason;
    accepted += other.accepted;
    refused += other.refused;
  }

  long rows() {
    return accepted + refused;
  }

  long refused() {
    return refused;
  }

  String firstReason() {
    return firstReason;
  }

  byte[] encode() {
    var out = new ByteWriter();
    out.writeLong(accepted);
    out.writeLong(refused);
    out.writeText(firstReason);
    return out.toArray();
  }

  static SourceCounts decode(byte[] bytes) {
    var in = new ByteReader(bytes);
    var counts = new SourceCounts();
    counts.accepted = in.readLong();
    counts.refused = in.readLong();
    counts.firstReason = in.readText();
    return counts;
  }
}
