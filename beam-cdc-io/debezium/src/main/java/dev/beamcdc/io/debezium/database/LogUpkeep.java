package dev.beamcdc.io.debezium.database;

import dev.beamcdc.beam.control.ControlledSource.Resource;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What a server keeps for a job, whether that runs or not. */
public interface LogUpkeep {
  /**
   * How many bytes of its log the job still needs; empty if the server keeps none for it.
   *
   * @param position the {@link LogOffset#notation} of the job's last checkpoint
   */
  OptionalLong retainedBytes(Optional<String> position) throws SQLException;

  default List<Resource> resources() throws SQLException {
    return List.of();
  }

  default void removeResources() throws SQLException {}
}
