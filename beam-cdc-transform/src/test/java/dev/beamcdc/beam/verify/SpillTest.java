package dev.beamcdc.beam.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillTest {
  @TempDir Path folder;

  @Test
  void aLargePartitionComesBackInSlicesThatHoldEachItemOnce() {
    int items = 2000;
    List<Long> seen = new ArrayList<>();
    try (var spill = new Spill<>(folder, RowDigest::decode)) {
      for (long i = 0; i < items; i++) {
        spill.add(new RowDigest(new KeyDigest(i, 7), List.of(), new long[0], new byte[10_000]));
      }
      spill.add(new RowDigest(new KeyDigest(items, 8), List.of(), new long[0], new byte[0]));
      for (Spill.Slice slice : Spill.slices(List.of(spill))) {
        int before = seen.size();
        spill.forEach(slice, row -> seen.add(row.id().high()));
        assertTrue(seen.size() - before < items / 2);
      }
    }
    assertEquals(
        LongStream.rangeClosed(0, items).boxed().toList(), seen.stream().sorted().toList());
    assertEquals(List.of(), List.of(folder.toFile().list()));
  }
}
