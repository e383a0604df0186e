package dev.beamcdc.beam.verify;

import dev.beamcdc.change.TableId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a {@link Verification} found in one of the sink's tables.
 *
 * @param obstacle why the table could not be verified
 * @param rows how many the rules gave when the source was last read
 * @param missing these include the rows that a rule or the sink refuses
 * @param changing how many keys the job wrote again at every look, so that nothing is known of them
 * @param repaired how many of the missing, extra and differing rows were mended
 * @param columns for each column that differs, in how many rows
 * @param examples the first few rows that are wrong, by their keys in the sink
 */
public record TableVerdict(
    TableId table,
    Optional<String> obstacle,
    long rows,
    long missing,
    long extra,
    long differing,
    long changing,
    long repaired,
    Map<String, Long> columns,
    List<String> examples,
    List<String> notes) {
  static TableVerdict unverified(TableId table, String obstacle) {
    return new TableVerdict(
        table, Optional.of(obstacle), 0, 0, 0, 0, 0, 0, Map.of(), List.of(), List.of());
  }

  /** Whether the table was verified, and no wrong row is left. */
  public boolean isRight() {
    return obstacle.isEmpty() && missing + extra + differing == repaired;
  }
}
