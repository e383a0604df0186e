package dev.beamcdc.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlChannels;
import dev.beamcdc.beam.control.ControlledSource;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.launcher.config.JobPlaces;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.runners.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/** Notes for other commands what only the launcher knows: a job's start, and its end. */
final class JobRecords {
  private final Console console;
  private final JobPlaces places;
  private final Profile profile;
  private final boolean reports;
  private Optional<ControlChannel> former = Optional.empty();
  private boolean started;

  private interface Note {
    void write() throws IOException;
  }

  /** Make it before the job can have reported. */
  JobRecords(Console console, PipelineFile file, Profile profile, boolean resumes) {
    this.console = console;
    this.places = new JobPlaces(file);
    this.profile = profile;
    this.reports = file.source() instanceof ControlledSource source && source.followsLog();
    if (reports && resumes) {
      attempt("find the job's earlier requests", () -> former = places.beforeEdit(profile));
    }
  }

  /** The job has its state folder, or the cluster has taken it, so no earlier run goes on. */
  void started() {
    if (started || !reports) {
      return;
    }
    started = true;
    former.ifPresent(it -> attempt("take over the job's earlier requests", () -> takeOver(it)));
    if (places.usesSink(profile)) {
      attempt(
          "note the job's id, which commands need once the file is edited",
          () -> {
            Files.createDirectories(places.idFile().getParent());
            AtomicFile.write(places.idFile(), places.id().getBytes(UTF_8));
          });
    }
  }

  private void takeOver(ControlChannel earlier) {
    earlier.requests().forEach(places.of(profile)::request);
    earlier.clear();
  }

  /** A reader that closes cannot tell whether the runner will start another. */
  void ended() {
    if (started) {
      for (ControlChannel place : places.of(profile).places()) {
        var bounded = new ControlChannels(List.of(place));
        attempt(
            "record that the job has ended",
            () -> bounded.status().ifPresent(last -> bounded.publish(last.stopped())));
      }
    }
  }

  private void attempt(String what, Note note) {
    try {
      note.write();
    } catch (IOException | CdcException e) {
      console.err().println("Note: could not " + what + ": " + e.getMessage());
    }
  }
}
