package dev.beamcdc.beam.control;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.beam.control.TableStatus.Phase;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.CdcException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Opens a status and a request of format version 1. */
class FrozenControlTest {
  private static final Path SAMPLES = Path.of("src/test/resources/frozen/control-version-1");

  private static final JobStatus STATUS =
      new JobStatus(
          Instant.parse("2026-12-31T19:30:05.250Z"),
          JobStatus.State.RUNNING,
          Optional.of(Instant.parse("2026-12-31T19:29:58.125Z")),
          Duration.ofMillis(6500),
          Optional.of("the sink"),
          OptionalLong.of(5_000_000_000L),
          List.of(
              new TableStatus(
                  TableId.of("shop", "a.b"),
                  Phase.WAITING,
                  Optional.of("a reload was requested"),
                  0,
                  OptionalLong.of(90),
                  1),
              table("naïve", Phase.LOADING, null, 7, 2),
              table("c", Phase.STREAMING, null, 8, 3),
              table("d", Phase.HELD, "no rule matches it", 0, 0),
              table("e", Phase.STALE, "its rule was edited", 9, 4)),
          Optional.of("binlog.000007:912"));

  private static TableStatus table(String name, Phase phase, String reason, int rows, int changes) {
    return new TableStatus(
        TableId.of("shop", name),
        phase,
        Optional.ofNullable(reason),
        rows,
        OptionalLong.empty(),
        changes);
  }

  @Test
  void aFolderHasItsStatusAndItsRequest() {
    ControlChannel channel = ControlChannel.inFolder(SAMPLES);
    assertEquals(Optional.of(STATUS), channel.status());
    assertEquals(
        List.of(new ReloadRequest("0f6b1c1e-8d1a-4a51-9a55-0c3f4d1e2b7a", "shop.\\.*")),
        channel.requests());
  }

  @Test
  void aStatusIsReadAsItWasWritten() {
    assertEquals(STATUS, ControlJson.readStatus(ControlJson.write(STATUS)));
  }

  @ParameterizedTest
  @CsvSource({"':1,', ':2,', later release", "RUNNING, WALKING, damaged", "']}', '', damaged"})
  void whatCannotBeReadIsRefused(String written, String instead, String message)
      throws IOException {
    String text = Files.readString(SAMPLES.resolve("status.json")).replace(written, instead);
    assertThat(
        assertThrows(CdcException.class, () -> ControlJson.readStatus(text)).getMessage(),
        containsString(message));
  }
}
