package dev.beamcdc.launcher.run;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.io.MoreFiles;
import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.beam.connector.StreamOptions;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.error.ErrorReport;
import dev.beamcdc.launcher.config.StateSettings;
import dev.beamcdc.launcher.failure.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The decisions around a streaming job, without running one. */
class ResumeTest {
  @TempDir Path folder;

  /** Returns whether the run would resume. */
  private boolean launch(String topic, String step) throws IOException {
    try (var state = new StateFolder(new StateSettings(folder, Map.of("source.topic", topic)))) {
      var options = PipelineOptionsFactory.as(StreamOptions.class);
      state.recall(options);
      Pipeline pipeline = Pipeline.create(options);
      pipeline.apply(step, GenerateSequence.from(0));
      boolean resumes = state.claim();
      state.remember(pipeline);
      return resumes;
    }
  }

  private Path checkpoint(String name) throws IOException {
    Path checkpoint = Files.createDirectories(folder.resolve("checkpoints").resolve(name));
    return Files.createFile(checkpoint.resolve("_metadata")).getParent();
  }

  private String refusal(String topic, String step) {
    return assertThrows(UsageException.class, () -> launch(topic, step)).getMessage();
  }

  @Test
  void anythingMayChangeUntilThereIsACheckpoint() throws IOException {
    launch("typo", "Old");
    assertThat(launch("a", "Read"), is(false));
    checkpoint("run-000001/chk-1");

    assertThat(launch("a", "Read"), is(true));
    assertThat(refusal("b", "Read"), containsString("source.topic"));
    assertThat(refusal("a", "Renamed"), containsString("no longer has, [Read/"));
  }

  @Test
  void aRunThatCompletedNoCheckpointIsPassedOver() throws IOException {
    checkpoint("run-000009/chk-80");
    Path complete = checkpoint("run-000010/chk-3");
    Files.createDirectories(folder.resolve("checkpoints/run-000010/chk-4"));
    Files.createDirectories(folder.resolve("checkpoints/run-000011/chk-5"));

    try (var state = new StateFolder(new StateSettings(folder, Map.of()))) {
      assertThat(state.checkpoints().latest(), is(Optional.of(complete)));
    }
  }

  @Test
  void lostOrUnreadableStateIsNoFreshStart() throws IOException {
    launch("a", "Read");
    Path checkpoint = checkpoint("run-000001/chk-1");
    launch("a", "Read");
    Path manifest = folder.resolve("job.json");
    String text = Files.readString(manifest);

    Files.writeString(manifest, text.replace("\"version\" : 2", "\"version\" : 3"));
    assertThat(refusal("a", "Read"), containsString("layout version 3"));
    Files.writeString(manifest, text.substring(0, 30));
    assertThat(refusal("a", "Read"), containsString("is damaged"));
    Files.delete(manifest);
    assertThat(refusal("a", "Read"), containsString("job.json is gone"));
    Files.writeString(manifest, text);
    MoreFiles.deleteRecursively(checkpoint);
    assertThat(refusal("a", "Read"), containsString("checkpoints are gone"));
  }

  @Test
  void onlyATransientFailureRestarts() {
    List<Boolean> restarts =
        Stream.of(
                new OutageException("down"),
                new IOException("reset"),
                new ChangeException("bad event"),
                new OutOfMemoryError())
            .map(cause -> ErrorReport.of(new RuntimeException(cause)).code().isTransient())
            .toList();

    assertThat(restarts, contains(true, true, false, false));
  }

  @Test
  void pausesGrowUntilARunLastsAndEndAfterAnHour() {
    var restarts = new Restarts();
    List<Long> pauses =
        Stream.of(0, 0, 0, 0, 0, 0, 0, 0, 10, 0)
            .map(minutes -> restarts.after(Duration.ofMinutes(minutes)).orElseThrow().toSeconds())
            .toList();

    assertThat(pauses, contains(1L, 2L, 4L, 8L, 16L, 32L, 60L, 60L, 1L, 2L));
    assertThat(
        Stream.generate(() -> restarts.after(Duration.ZERO)).takeWhile(Optional::isPresent).count(),
        is(63L));
  }

  @Test
  void progressShowsTheRate() {
    assertThat(
        StatusLine.describe(12_000, 3_000, 2_000_000_000L),
        is("12,000 changes read, 1,500.0 a second"));
    assertThat(StatusLine.describe(5, 0, 1), is("5 changes read"));
  }
}
