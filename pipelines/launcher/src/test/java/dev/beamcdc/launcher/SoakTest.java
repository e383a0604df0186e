package dev.beamcdc.launcher;

import dev.beamcdc.launcher.SoakCommand.Sink;
import dev.beamcdc.launcher.SoakCommand.Source;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The beginning of what {@code bin/soak} does, with each source and each sink once. */
@Timeout(value = 1, unit = TimeUnit.HOURS) // Each wait has its own limit.
class SoakTest {
  @ParameterizedTest
  @CsvSource({"POSTGRES, JDBC", "MARIADB, KAFKA"})
  void theSinkEndsEqualAndGetsNoHiddenValue(Source source, Sink sink) throws Exception {
    SoakCommand.soak(source, sink, 1, 3);
  }
}
