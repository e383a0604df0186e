package dev.beamcdc.beam.connector;

import dev.beamcdc.change.TableId;
import java.util.Map;
import java.util.Set;

/**
 * What a {@link CatalogSource} tells a sink before launch.
 *
 * @param columns the names of the columns that the job will write, by the sink's table
 */
public record JobTables(Map<TableId, Set<String>> columns, SourceTriggers triggers) {
  public static final JobTables UNKNOWN = new JobTables(Map.of(), SourceTriggers.NONE);
}
