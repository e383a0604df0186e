package dev.beamcdc.beam.verify;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares the rows that both sides have for one key. It must get the sink's rows first. */
final class KeyComparison {
  private final boolean hasKey;
  private long sinkRows;
  private long sourceRows;
  private @Nullable RowDigest stored;

  /** Of the source's rows that share a replaced key, the one that is most like the sink's. */
  private @Nullable RowDigest expected;

  private List<Integer> differing = List.of();

  KeyComparison(boolean hasKey) {
    this.hasKey = hasKey;
  }

  void addFromSink(RowDigest row) {
    sinkRows++;
    stored = row;
  }

  void addFromSource(RowDigest row) {
    sourceRows++;
    List<Integer> columns = stored == null ? List.of() : differences(row, stored);
    if (expected == null || columns.size() < differing.size()) {
      expected = row;
      differing = columns;
    }
  }

  private static List<Integer> differences(RowDigest expected, RowDigest stored) {
    List<Integer> columns = new ArrayList<>(0);
    for (int i = 0; i < expected.columns().length; i++) {
      long value = expected.columns()[i];
      if (value != RowDigest.NOT_COMPARED && value != stored.columns()[i]) {
        columns.add(i);
      }
    }
    return columns;
  }

  long wantedRows() {
    return hasKey ? Math.min(sourceRows, 1) : sourceRows;
  }

  long missing() {
    return Math.max(0, wantedRows() - sinkRows);
  }

  long extra() {
    return Math.max(0, sinkRows - wantedRows());
  }

  List<Integer> differingColumns() {
    return differing;
  }

  boolean isEqual() {
    return wantedRows() == sinkRows && differing.isEmpty();
  }

  boolean isInSinkAlone() {
    return sourceRows == 0;
  }

  /** Empty if the source has no row. */
  byte[] packedRow() {
    return expected == null ? RowDigest.NOT_PACKED : expected.packed();
  }

  /** For a comparison that is not equal. */
  Suspect toSuspect() {
    RowDigest row = expected != null ? expected : requireNonNull(stored);
    List<Long> gaps = new ArrayList<>();
    for (int i = 0; i < row.columns().length; i++) {
      gaps.add(
          differing.contains(i) ? 31 * row.columns()[i] + requireNonNull(stored).columns()[i] : 0);
    }
    return new Suspect(row.id(), row.key(), isInSinkAlone(), gaps, List.of());
  }

  /** As {@link #toSuspect()}, with only the gaps that an earlier look saw too. */
  Suspect toSuspect(Suspect earlier) {
    Suspect now = toSuspect();
    List<Long> gaps = new ArrayList<>(now.gaps());
    for (int i = 0; i < gaps.size(); i++) {
      gaps.set(i, gaps.get(i).equals(earlier.gaps().get(i)) ? gaps.get(i) : 0);
    }
    return new Suspect(now.id(), now.key(), now.isExtra(), gaps, List.of());
  }
}
