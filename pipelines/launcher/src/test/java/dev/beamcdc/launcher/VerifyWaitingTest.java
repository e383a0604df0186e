package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.beam.control.TableStatus.Phase;
import dev.beamcdc.beam.verify.TableVerdict;
import dev.beamcdc.beam.verify.VerifiableSink;
import dev.beamcdc.beam.verify.VerifiableSource;
import dev.beamcdc.beam.verify.Verification;
import dev.beamcdc.change.TableId;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.syntax.yaml.Variables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code verify} on a real copy, at moments that a real job passes too quickly for a test. */
class VerifyWaitingTest {
  private static final String RULES =
      "transform: [{source-table: t, projection: 'id, 10 / n AS share'}]\n";

  @TempDir Path folder;
  private VerifiedCopy copy;
  private ControlChannel job;

  @BeforeEach
  void makeCopy() throws IOException {
    copy = new VerifiedCopy("postgres", "sqlite", folder);
    copy.source.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1)");
    copy.takeSnapshot(RULES);
    copy.write(copy.yaml("initial", RULES));
    job = ControlChannel.inFolder(folder.resolve("job.state/control"));
  }

  private void report(Phase phase) {
    report(phase, OptionalInt.empty());
  }

  private void report(Phase phase, OptionalInt rules) {
    var table =
        new TableStatus(
            TableId.of(copy.source.name(), "public", "t"),
            phase,
            Optional.empty(),
            0,
            OptionalLong.empty(),
            0,
            rules);
    job.publish(
        new JobStatus(
            Instant.now(),
            JobStatus.State.RUNNING,
            Optional.of(Instant.now().plusSeconds(3600)),
            Duration.ZERO,
            Optional.empty(),
            OptionalLong.empty(),
            List.of(table)));
  }

  private TableVerdict verify(Consumer<String> progress) {
    PipelineFile file = PipelineFile.load(copy.file, new Variables(Map.of())).get();
    return new Verification(
            (VerifiableSource) file.source(), file.rules(), (VerifiableSink) file.sink())
        .withJob(job, Duration.ofMinutes(1))
        .withProgress(progress)
        .run()
        .tables()
        .get(0);
  }

  @Test
  void saysWhatKeepsItFromATable() {
    assertThat(copy.tryToVerify("--repair").err(), containsString("no job has reported"));
    report(Phase.STALE);
    assertThat(copy.verify(1), containsString("t is stale"));
    // A table that the job has yet to read has no columns in its digest.
    report(Phase.LOADING, OptionalInt.of(0));
    assertThat(copy.verify(1, "--wait=1"), containsString("t is being loaded"));
  }

  @Test
  void waitsForASweep() {
    report(Phase.STREAMING);
    copy.sink.execute(
        "INSERT INTO t VALUES (2, 2)", "UPDATE beam_cdc_tables SET unfinished = 'a sweep'");

    TableVerdict verdict =
        verify(
            line -> {
              if (line.startsWith("Waiting")) {
                copy.sink.execute(
                    "DELETE FROM t WHERE id = 2", "UPDATE beam_cdc_tables SET unfinished = NULL");
              }
            });

    assertTrue(verdict.isRight(), verdict.toString());
  }

  @Test
  void aRowThatARuleFailsOnCountsOnlyIfItStaysSo() {
    report(Phase.STREAMING);
    copy.source.execute("INSERT INTO t VALUES (2, 0), (3, 0)");

    TableVerdict verdict =
        verify(
            line -> {
              if (line.startsWith("Looking again")) {
                copy.source.execute("DELETE FROM t WHERE id = 2");
              }
            });

    assertEquals(1, verdict.missing());
  }
}
