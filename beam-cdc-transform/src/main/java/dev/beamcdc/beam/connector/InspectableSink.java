package dev.beamcdc.beam.connector;

import dev.beamcdc.change.TableId;
import java.util.Map;

/** A sink that can be asked what it holds. */
public interface InspectableSink {
  SinkContents contents();

  /**
   * How many rows wait because their table cannot take them, for each table that has any.
   *
   * @throws dev.beamcdc.error.CdcException if the sink cannot be reached
   */
  default Map<TableId, Long> waitingRows() {
    return Map.of();
  }
}
