package dev.beamcdc.launcher.monitor;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.beam.control.TableStatus.Phase;
import dev.beamcdc.change.TableId;
import dev.beamcdc.runners.LiveCounters;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class JobHealthTest {
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final JobHealth health = new JobHealth(() -> now);

  /** Lets ten seconds pass, and then reports. */
  private void report(long lagSeconds, String waitingFor, Phase phase, long rows) {
    now = now.plusSeconds(10);
    var table =
        new TableStatus(
            TableId.of("db", "t"), phase, Optional.empty(), rows, OptionalLong.of(9), 0);
    health.reported(
        new JobStatus(
            now,
            JobStatus.State.RUNNING,
            Optional.empty(),
            Duration.ofSeconds(lagSeconds),
            Optional.ofNullable(waitingFor),
            OptionalLong.of(5),
            List.of(table)));
  }

  private String check() {
    return health.problem(Duration.ofSeconds(60)).orElse("ok");
  }

  private String line() {
    return String.join(", ", ProgressWords.of(health, false));
  }

  @Test
  void aQuietJobIsHealthyAndIdleUntilItFallsSilent() {
    for (int i = 0; i < 100; i++) {
      report(0, null, Phase.STREAMING, 0);
      health.checkpointed(now);
    }
    assertThat(check() + "; " + line(), is("ok; idle"));

    now = now.plusSeconds(70);
    assertThat(line(), is("lag 70.0 s, waiting for the job to report"));
    assertThat(check(), is("stalled: no checkpoint for 70 s, waiting for the job to report"));
  }

  @Test
  void aLongSnapshotIsHealthyWhileItReadsRows() {
    for (int i = 1; i <= 1000; i++) {
      report(10L * i, null, Phase.LOADING, i);
      health.checkpointed(now);
      assertThat(check(), is("ok"));
    }
    for (int i = 1001; i <= 1007; i++) {
      report(10L * i, "the source server", Phase.LOADING, 1000);
      health.checkpointed(now);
    }
    assertThat(check(), is("stalled: no progress for 70 s, waiting for the source server"));
    assertThat(line(), is("lag 10,070.0 s, waiting for the source server, 1 table loading"));
  }

  @Test
  void rowsThatOnlyFillBuffersAreNotEnough() {
    for (int i = 1; i <= 7; i++) {
      report(10L * i, "the sink", Phase.STREAMING, i);
    }
    assertThat(check(), is("stalled: no checkpoint for 70 s, waiting for the sink"));
  }

  @Test
  void aFailureLastsUntilTheNextCheckpoint() {
    report(0, null, Phase.HELD, 0);
    health.checkpointed(now);
    health.failed("the database does not answer");
    now = now.plusSeconds(4);
    health.checkpointed(now.minusSeconds(4));
    assertThat(line(), is("lag 4.0 s, waiting for the job to restart, 1 table held"));

    report(0, null, Phase.HELD, 0);
    assertThat(check(), is("failing: the database does not answer"));
    health.checkpointed(now);
    assertThat(check(), is("ok"));
  }

  @Test
  void theManualNamesEveryMetricAndNoOther() throws IOException {
    report(0, null, Phase.LOADING, 1);
    List<String> served =
        new JobMetrics(health, new LiveCounters(), Map::of, () -> true)
            .collect().stream()
                .map(
                    it ->
                        it.getMetadata().getName()
                            + (it instanceof CounterSnapshot ? "_total" : ""))
                .toList();
    List<String> named =
        Pattern.compile("beamcdc_\\w+")
            .matcher(Files.readString(Path.of("../../docs/monitoring.md")))
            .results()
            .map(MatchResult::group)
            .toList();
    assertThat(new TreeSet<>(named), is(new TreeSet<>(served)));
  }
}
