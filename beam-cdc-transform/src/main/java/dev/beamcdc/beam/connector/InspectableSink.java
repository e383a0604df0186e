package dev.beamcdc.beam.connector;

import dev.beamcdc.change.TableId;
import java.util.Map;
import java.util.Set;

/** A sink that can be asked what it holds. */
public interface InspectableSink {
  SinkContents contents();

  /**
   * Checks before launch that it can write these tables. It changes nothing.
   *
   * @param columns the names of the columns that the job will write, by the sink's table
   * @throws dev.beamcdc.error.CdcException with the code {@code SINK_NOT_READY}, and each remedy
   */
  default void checkTables(Map<TableId, Set<String>> columns) {}
}
