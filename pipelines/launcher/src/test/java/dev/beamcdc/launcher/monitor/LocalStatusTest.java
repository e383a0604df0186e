package dev.beamcdc.launcher.monitor;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThanOrEqualTo;
import static org.hamcrest.Matchers.is;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.LocalReaders;
import dev.beamcdc.runners.LiveCounters;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStatusTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private static LocalReaders.Reader reader(PipelineOptions options, Duration lag) {
    LocalReaders.Reader reader =
        () -> new LocalReaders.Report(Instant.now().minus(lag), lag, Optional.empty());
    LocalReaders.add(options, reader);
    return reader;
  }

  @Test
  void aRestartKeepsTheLagUntilItsFirstCheckpoint(@TempDir Path folder) {
    var status = new LocalStatus(ControlChannel.inFolder(folder), new LiveCounters());
    Optional<Instant> oldCheckpoint = Optional.of(Instant.now().minus(HOUR));
    PipelineOptions first = PipelineOptionsFactory.create();
    var blocked = reader(first, HOUR);
    var idle = reader(first, Duration.ZERO);
    assertThat(status.refresh(first, oldCheckpoint).orElseThrow().lag(), is(HOUR));

    LocalReaders.remove(blocked);
    JobStatus closing = status.refresh(first, oldCheckpoint).orElseThrow();
    assertThat(closing.state(), is(JobStatus.State.STOPPED));
    assertThat(closing.lag(), is(HOUR));
    LocalReaders.remove(idle);

    PipelineOptions second = PipelineOptionsFactory.create();
    var fresh = reader(second, Duration.ZERO);
    assertThat(
        status.refresh(second, oldCheckpoint).orElseThrow().lag(), greaterThanOrEqualTo(HOUR));
    Optional<Instant> newCheckpoint = Optional.of(Instant.now().plusMillis(1));
    assertThat(status.refresh(second, newCheckpoint).orElseThrow().lag(), is(Duration.ZERO));
    LocalReaders.remove(fresh);
  }
}
