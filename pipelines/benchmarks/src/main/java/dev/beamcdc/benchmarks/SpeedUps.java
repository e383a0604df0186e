package dev.beamcdc.benchmarks;

import java.util.List;

/** One of our paths beside another contender, over all measured workloads. */
record SpeedUps(Contender ours, Contender other) {
  private static final List<SpeedUps> ALL =
      List.of(
          new SpeedUps(Contender.ROWS, Contender.FLINK_CDC),
          new SpeedUps(Contender.ROWS, Contender.BEAM_SQL),
          new SpeedUps(Contender.BATCHES, Contender.FLINK_CDC),
          new SpeedUps(Contender.BATCHES, Contender.HAND_WRITTEN),
          new SpeedUps(Contender.BATCHES_OF_ONE, Contender.FLINK_CDC));

  /** A row for each pair that was measured. */
  static String table(Figures figures) {
    var table = new Grid("path", "against", "speed-up, geometric mean", "the least");
    for (SpeedUps pair : ALL) {
      if (figures.contenders().containsAll(List.of(pair.ours, pair.other))) {
        table.add(
            pair.ours.title,
            pair.other.title,
            Grid.times(Figures.geometricMean(figures.speedUps(pair.ours, pair.other))),
            Grid.times(figures.speedUps(pair.ours, pair.other).min().orElseThrow()));
      }
    }
    return table.isEmpty() ? "" : "\n" + table;
  }
}
