package dev.beamcdc.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.monitor.JobMonitor;
import dev.beamcdc.syntax.yaml.Variables;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusLineTest {
  @Test
  void aRemoteJobsLineHasTheLagThatItReports(@TempDir Path folder) throws InterruptedException {
    var shown = new ByteArrayOutputStream();
    var err = new PrintStream(shown, true, UTF_8);
    var terminal =
        new Console(InputStream.nullInputStream(), err, err, new Variables(Map.of()), true);
    ControlChannel channel = ControlChannel.inFolder(folder);
    try (var monitor = new JobMonitor(terminal);
        var line = new StatusLine(terminal, monitor)) {
      channel.publish(
          new JobStatus(
              Instant.now().plusMillis(1),
              JobStatus.State.RUNNING,
              Optional.empty(),
              Duration.ofSeconds(42),
              Optional.of("the sink"),
              OptionalLong.empty(),
              List.of()));
      line.showRemoteStatus("The job is running");
      line.showStream();
      monitor.followRemote(channel);
      while (!shown.toString(UTF_8).contains("lag")) {
        Thread.sleep(50);
      }
    }
    assertThat(
        shown.toString(UTF_8),
        containsString("The job is running, lag 42.0 s, waiting for the sink"));
  }
}
