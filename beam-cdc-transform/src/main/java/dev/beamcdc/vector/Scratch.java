package dev.beamcdc.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lends one batch after another the same arrays of numbers, which then stay in the CPU's cache. It
 * suits one thread whose results hold no vector.
 */
public final class Scratch {
  /** Lends nothing: every array is new, so vectors may be kept and threads may share it. */
  public static final Scratch NONE = new Scratch(-1);

  /** Of each sort. A rule of many thousand terms would else hold an array for each, for ever. */
  static final int MOST_LENT = 512;

  private final int lentSize;
  private final List<long[]> longs = new ArrayList<>();
  private final List<double[]> doubles = new ArrayList<>();
  private int longsLent;
  private int doublesLent;

  /** Arrays of this size are lent, and any others are new. */
  public Scratch(int lentSize) {
    this.lentSize = lentSize;
  }

  /** Ends the life of every vector that has been made from this. */
  public void takeBack() {
    longsLent = 0;
    doublesLent = 0;
  }

  long[] longs(int size) {
    if (size != lentSize || longsLent == MOST_LENT) {
      return new long[size];
    }
    if (longsLent == longs.size()) {
      longs.add(new long[size]);
    }
    long[] lent = longs.get(longsLent++);
    Arrays.fill(lent, 0);
    return lent;
  }

  double[] doubles(int size) {
    if (size != lentSize || doublesLent == MOST_LENT) {
      return new double[size];
    }
    if (doublesLent == doubles.size()) {
      doubles.add(new double[size]);
    }
    double[] lent = doubles.get(doublesLent++);
    Arrays.fill(lent, 0);
    return lent;
  }
}
