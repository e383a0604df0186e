package dev.beamcdc.launcher.operate;

import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.beam.control.TableStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;

/**
 * All that {@code status} shows.
 *
 * @param waitingRows by the sink's table; empty if the sink did not answer
 * @param requests those that the job has not confirmed
 * @param problems why something could not be asked
 */
record StatusReport(
    FoundJob job,
    OptionalLong retainedLogBytes,
    Optional<SortedMap<String, Long>> waitingRows,
    List<ReloadRequest> requests,
    List<String> problems) {
  /** By name. */
  List<TableStatus> tables() {
    return job.status().map(JobStatus::tables).orElse(List.of()).stream()
        .sorted(Comparator.comparing(table -> table.table().toString()))
        .toList();
  }
}
