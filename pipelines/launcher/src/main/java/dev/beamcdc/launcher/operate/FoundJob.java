package dev.beamcdc.launcher.operate;

import com.google.common.collect.Maps;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlChannels;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.run.StateFiles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a command can find out about a pipeline file's job. */
record FoundJob(State state, ControlChannels.Reading reading) {
  /** The most by which one job's reports to two places differ in time. */
  private static final Duration SAME_RUN = Duration.ofSeconds(12);

  /** {@code status --json} shows these names. */
  enum State {
    RUNNING,
    STOPPED,
    /** It reports no more, but nobody has seen it end, so its runner may start it again. */
    SILENT,
    /** No place has a trace of it. */
    NOT_FOUND,
    /** No trace was found, but some place could not be read. */
    UNKNOWN
  }

  /**
   * If the job runs here and has just reported, its sink is not asked, since that may be frozen.
   */
  static FoundJob of(PipelineFile file) {
    var folder = new StateFiles(file.stateSettings().folder());
    if (folder.isInUse()) {
      return new FoundJob(State.RUNNING, file.control().read());
    }
    ControlChannels.Reading reading = file.control().readAll();
    return new FoundJob(stateOf(file, folder, reading), reading);
  }

  private static State stateOf(
      PipelineFile file, StateFiles folder, ControlChannels.Reading reading) {
    if (reading.newest().isEmpty()) {
      return folder.holdsJob()
          ? State.STOPPED
          : reading.failures().isEmpty() ? State.NOT_FOUND : State.UNKNOWN;
    }
    JobStatus newest = reading.newest().get();
    // A local job that was killed could not say so, but it has let go of its folder.
    boolean ranHere = placesOfLastRun(reading).contains(file.stateSettings().control());
    if (ranHere || newest.state() == JobStatus.State.STOPPED) {
      return State.STOPPED;
    }
    return newest.isRunningAt(Instant.now()) ? State.RUNNING : State.SILENT;
  }

  private static List<ControlChannel> placesOfLastRun(ControlChannels.Reading reading) {
    Instant since =
        reading.newest().map(JobStatus::reportedAt).orElse(Instant.EPOCH).minus(SAME_RUN);
    return List.copyOf(
        Maps.filterValues(reading.found(), it -> it.reportedAt().isAfter(since)).keySet());
  }

  /** Where the job looks for requests. A job that has moved no longer reads its earlier places. */
  ControlChannels channel() {
    return new ControlChannels(placesOfLastRun(reading));
  }

  Optional<JobStatus> status() {
    return reading.newest();
  }

  /** The status, if it tells of the present. */
  Optional<JobStatus> liveStatus() {
    return status().filter(it -> state == State.RUNNING && it.isRunningAt(Instant.now()));
  }
}
