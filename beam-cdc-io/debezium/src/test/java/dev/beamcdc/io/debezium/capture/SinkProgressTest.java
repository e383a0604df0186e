package dev.beamcdc.io.debezium.capture;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SinkProgressTest {
  private final SinkProgress sink = new SinkProgress(standing(0, 0));

  private static Standing standing(long delivery, long lastHeld) {
    return new Standing(delivery, CaptureProgress.NONE, 0, lastHeld);
  }

  @Test
  void aCheckpointCoversOnlyWhatWasTakenBeforeIt() {
    sink.expect(1, 1000);
    Runnable checkpoint = sink.checkpoint(standing(1, 0));
    sink.expect(2, 2000);
    assertEquals(OptionalLong.of(1000), sink.oldestUnwritten());

    checkpoint.run();
    assertEquals(OptionalLong.of(2000), sink.oldestUnwritten());
  }

  @Test
  void whatTheSinkHoldsIsWrittenByTheThirdCheckpoint() {
    sink.expect(1, 1000);
    sink.checkpoint(standing(1, 1)).run();
    sink.checkpoint(standing(2, 1)).run();
    assertEquals(OptionalLong.of(1000), sink.oldestUnwritten());

    sink.checkpoint(standing(3, 1)).run();
    assertEquals(3, sink.written().delivery());
    assertEquals(OptionalLong.empty(), sink.oldestUnwritten());
  }

  /** Flink finalizes the checkpoints that were given up together with the next that completes. */
  @Test
  void checkpointsThatOverlapReleaseOnlyOnce() {
    Runnable first = sink.checkpoint(standing(1, 1));
    Runnable second = sink.checkpoint(standing(2, 1));
    Runnable third = sink.checkpoint(standing(3, 1));
    first.run();
    second.run();
    third.run();
    assertEquals(0, sink.written().delivery());
  }
}
