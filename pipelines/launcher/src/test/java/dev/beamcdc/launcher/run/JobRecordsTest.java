package dev.beamcdc.launcher.run;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.syntax.yaml.Variables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands find a cluster's job through edits of its file. No source is connected to. */
class JobRecordsTest {
  private static final Variables VARIABLES = new Variables(Map.of());

  @TempDir Path folder;

  private PipelineFile file(String tables) throws IOException {
    String yaml =
        "source: {type: mysql, hostname: 127.0.0.1, username: u, tables: '%s'}\nsink: {type: file, path: out}";
    Path path = Files.writeString(folder.resolve("job.yaml"), yaml.formatted(tables));
    return PipelineFile.load(path, VARIABLES).get();
  }

  private static JobRecords launch(PipelineFile file, boolean resumes) {
    var console =
        new Console(InputStream.nullInputStream(), System.out, System.err, VARIABLES, false);
    var records = new JobRecords(console, file, Profile.FLINK_CLUSTER, resumes);
    records.started();
    inSink(file)
        .publish(
            new JobStatus(
                Instant.now(),
                JobStatus.State.RUNNING,
                Optional.empty(),
                Duration.ZERO,
                Optional.empty(),
                OptionalLong.empty(),
                List.of()));
    return records;
  }

  private static ControlChannel inSink(PipelineFile file) {
    return file.control(Profile.FLINK_CLUSTER);
  }

  private static JobStatus.State stateOf(PipelineFile file) {
    return file.control().status().orElseThrow().state();
  }

  @Test
  void anEditedFileFindsTheJobAndTheResumedJobKeepsItsRequests() throws IOException {
    PipelineFile first = file("a.b");
    JobRecords running = launch(first, false);
    PipelineFile edited = file("a.b, a.c");
    assertEquals(JobStatus.State.RUNNING, stateOf(edited));

    running.ended();
    assertEquals(JobStatus.State.STOPPED, stateOf(edited));
    var request = ReloadRequest.of("b");
    edited.control().request(request);
    launch(edited, true);

    assertEquals(List.of(request), inSink(edited).requests());
    assertEquals(Optional.empty(), inSink(first).status());
    assertEquals(JobStatus.State.RUNNING, stateOf(first));
  }

  @Test
  void twoJobsThatOneFileStartsStayApart() throws IOException {
    PipelineFile one = file("a.b");
    PipelineFile other = file("c.d");
    launch(one, false).ended();
    launch(other, false);
    assertEquals(JobStatus.State.STOPPED, stateOf(one));

    launch(one, true).ended();
    assertEquals(JobStatus.State.RUNNING, stateOf(other));
  }
}
