package dev.beamcdc.beam.verify;

import java.util.List;

/**
 * Finds the sink's versions of suspects. Rows without a key cannot be looked up, so their versions
 * are summed in buckets. Two rows that share a bucket only cost each other another look.
 */
record Versions(Scan scan, int buckets) {
  private static final int BUCKETS_PER_SUSPECT = 64;
  private static final int MOST_BUCKETS = 1 << 21;

  interface Reading {
    List<SinkTable.Version> of(List<Suspect> suspects);
  }

  static Versions of(Scan scan, long suspects) {
    return new Versions(scan, (int) Math.min((suspects + 1) * BUCKETS_PER_SUSPECT, MOST_BUCKETS));
  }

  /** The versions as they are at this call, or later. */
  Reading read(SinkTable table) {
    if (scan.hasKey()) {
      return suspects -> table.versions(suspects.stream().map(Suspect::key).toList());
    }
    long[] sums = new long[buckets];
    long ofTable =
        table.scanVersions(
            (row, version) -> {
              KeyDigest id = KeyDigest.of(row, scan.shape());
              if (scan.filter().passes(id)) {
                sums[bucket(id)] += version;
              }
            });
    return suspects ->
        suspects.stream()
            .map(it -> new SinkTable.Version(List.of(ofTable + sums[bucket(it.id())]), false))
            .toList();
  }

  private int bucket(KeyDigest id) {
    return Math.floorMod(id.high(), buckets);
  }
}
