package dev.beamcdc.launcher.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlChannels;
import dev.beamcdc.beam.control.ControlSink;
import dev.beamcdc.beam.control.ControlledSource;
import dev.beamcdc.runners.Profile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the job of a pipeline file leaves its status and finds requests. In a sink it goes by an id
 * that is made from the file, so that any machine can find it. An edit can change that id, so the
 * state folder also keeps the one that the job was last started with.
 */
public record JobPlaces(PipelineFile file) {
  public static final String ID_FILE = "job-id";

  /** For a command, which does not know where the job runs. */
  ControlChannels all() {
    Optional<ControlChannel> earlier = underEarlierId();
    return channels(
        true,
        inSink()
            .map(now -> earlier.<ControlChannel>map(it -> new EitherChannel(now, it)).orElse(now)));
  }

  public ControlChannels of(Profile profile) {
    boolean hasFolder = !profile.isRemote() && profile.checkpoints();
    return channels(hasFolder, inSink().filter(unused -> usesSink(profile)));
  }

  public boolean usesSink(Profile profile) {
    return sink().filter(it -> profile.isRemote() || it.servesLocalJobs()).isPresent();
  }

  /**
   * The job's place in the sink before the file was edited. A file with variables may start several
   * jobs, so an earlier id counts only while nothing has reported under the present one.
   */
  public Optional<ControlChannel> beforeEdit(Profile profile) {
    return underEarlierId()
        .filter(unused -> usesSink(profile))
        .filter(unused -> channels(false, inSink()).status().isEmpty())
        .map(it -> new ControlChannels(List.of(it)));
  }

  private ControlChannels channels(boolean hasFolder, Optional<ControlChannel> other) {
    Stream<ControlChannel> folder =
        hasFolder ? Stream.of(file.stateSettings().control()) : Stream.empty();
    return new ControlChannels(Stream.concat(folder, other.stream()).toList());
  }

  private Optional<ControlChannel> inSink() {
    return sink().flatMap(it -> it.control(id()));
  }

  private Optional<ControlChannel> underEarlierId() {
    if (sink().isEmpty() || !Files.isRegularFile(idFile())) {
      return Optional.empty();
    }
    try {
      String last = Files.readString(idFile());
      return last.equals(id()) ? Optional.empty() : sink().flatMap(it -> it.control(last));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Only a source that reports for itself can be heard from outside the launcher's process. */
  private Optional<ControlSink> sink() {
    return file.source() instanceof ControlledSource && file.sink() instanceof ControlSink sink
        ? Optional.of(sink)
        : Optional.empty();
  }

  public Path idFile() {
    return file.stateSettings().folder().resolve(ID_FILE);
  }

  /** Sinks store it, so the way it is worked out must stay. It leaves out the file's path. */
  public String id() {
    var source = (ControlledSource) file.source();
    List<String> parts = new ArrayList<>(source.identity());
    if (!source.hasOwnIdentity()) {
      parts.add(file.name().orElse(""));
      file.rules().routes().forEach(route -> parts.add(route.sinkTable().text()));
    }
    return Hashing.sha256().hashString(String.join("\n", parts), UTF_8).toString().substring(0, 20);
  }
}
