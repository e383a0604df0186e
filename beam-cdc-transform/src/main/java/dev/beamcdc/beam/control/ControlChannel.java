package dev.beamcdc.beam.control;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A place where one job leaves its status and finds requests. Each method throws {@link
 * dev.beamcdc.error.CdcException} if the place cannot be reached. Its {@code toString} names the
 * place for users, and shows no secret.
 */
public interface ControlChannel extends Serializable {
  /** A channel in a local folder, which is made when it is first written to. */
  static ControlChannel inFolder(Path folder) {
    return new FolderChannel(folder.toAbsolutePath().toString());
  }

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

  /** Closes any connection that earlier calls have left open. The next call makes a new one. */
  default void disconnect() {}
}
