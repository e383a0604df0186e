package dev.beamcdc.launcher.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlChannels;
import dev.beamcdc.beam.control.ControlSink;
import dev.beamcdc.beam.control.ControlledSource;
import dev.beamcdc.runners.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where the job of a pipeline file leaves its status and finds requests. */
record JobPlaces(PipelineFile file) {
  /** For a command, which does not know where the job runs. */
  ControlChannels all() {
    return channels(true, sink());
  }

  ControlChannels of(Profile profile) {
    boolean hasFolder = !profile.isRemote() && profile.checkpoints();
    return channels(hasFolder, sink().filter(it -> profile.isRemote() || it.servesLocalJobs()));
  }

  private ControlChannels channels(boolean hasFolder, Optional<ControlSink> sink) {
    Stream<ControlChannel> folder =
        hasFolder ? Stream.of(file.stateSettings().control()) : Stream.empty();
    return new ControlChannels(
        Stream.concat(folder, sink.flatMap(it -> it.control(jobId())).stream()).toList());
  }

  /** Only a source that reports for itself can be heard from outside the launcher's process. */
  private Optional<ControlSink> sink() {
    return file.source() instanceof ControlledSource && file.sink() instanceof ControlSink sink
        ? Optional.of(sink)
        : Optional.empty();
  }

  /** Sinks store it, so the way it is worked out must stay. It leaves out the file's path. */
  private String jobId() {
    List<String> parts = new ArrayList<>(((ControlledSource) file.source()).identity());
    parts.add(file.name().orElse(""));
    file.rules().routes().forEach(route -> parts.add(route.sinkTable().text()));
    return Hashing.sha256().hashString(String.join("\n", parts), UTF_8).toString().substring(0, 20);
  }
}
