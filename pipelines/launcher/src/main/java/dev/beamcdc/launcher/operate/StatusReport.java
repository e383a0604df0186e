package dev.beamcdc.launcher.operate;

import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.beam.control.TableStatus;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;

/**
 * All that {@code status} shows.
 *
 * @param requests those that the job has not confirmed
 * @param problems why something could not be asked
 */
record StatusReport(
    FoundJob job,
    OptionalLong retainedLogBytes,
    List<ReloadRequest> requests,
    List<String> problems) {
  /** By name. */
  List<TableStatus> tables() {
    return job.status().map(JobStatus::tables).orElse(List.of()).stream()
        .sorted(Comparator.comparing(table -> table.table().toString()))
        .toList();
  }
}
