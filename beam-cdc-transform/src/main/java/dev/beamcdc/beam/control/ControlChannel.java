package dev.beamcdc.beam.control;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A place where one job leaves its status and finds requests. Each method throws {@link
 * dev.beamcdc.error.CdcException} if the place cannot be reached.
 */
public interface ControlChannel extends Serializable {
  void publish(JobStatus status);

  /** The status that was published last. It changes nothing. */
  Optional<JobStatus> status();

  void request(ReloadRequest request);

  /** The requests that the job has not removed. */
  List<ReloadRequest> requests();

  /** The job calls this once a checkpoint holds what the request asked for. */
  void remove(ReloadRequest request);

  /** Removes all that belongs to the job. */
  void clear();
}
