package dev.beamcdc.io.debezium;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.capture.CaptureProgress;
import dev.beamcdc.io.debezium.capture.Phase;
import dev.beamcdc.io.debezium.capture.TableProgress;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.io.debezium.database.Rename;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.jupiter.api.Test;

/** Opens a checkpoint of format version 3. */
class FrozenVersion3Test {
  @Test
  void aMarkHasItsLoadedRowsAndItsRequests() throws IOException {
    var loading =
        new TableProgress(
            TableId.of("shop", "items"),
            new Phase.Loading(
                1798745400001L, false, List.of(new KeyRange(List.of("9"), List.of())), null),
            1798745400002L,
            -42,
            "the definition of items",
            List.of("id"),
            List.of(),
            List.of(),
            5_000_000_000L);
    var expected =
        new CaptureProgress(
            new LogOffset("the binlog of the server with the id 1", "binlog.000007", 912, ""),
            new LogPosition(7, 800, 3),
            1798745400002L,
            List.of(loading),
            List.of(),
            Set.of(),
            1798745399000L,
            null,
            List.of(new Rename(List.of("d", "t"), List.of("d", "u"))),
            List.of("first-request", "second-request"));

    byte[] mark = Files.readAllBytes(Path.of("src/test/resources/frozen/version-3/mark.bin"));
    assertEquals(expected, CoderUtils.decodeFromByteArray(new MarkCoder(), mark).progress());
  }
}
