package dev.beamcdc.io.debezium;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.rule.TableOutput;
import dev.beamcdc.io.debezium.capture.CaptureProgress;
import dev.beamcdc.io.debezium.capture.Phase;
import dev.beamcdc.io.debezium.capture.ProgressEncoding;
import dev.beamcdc.io.debezium.capture.TableProgress;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import dev.beamcdc.io.debezium.database.Rename;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.util.CoderUtils;
import org.junit.jupiter.api.Test;

/** Opens checkpoints of format version 2. */
class FrozenVersion2Test {
  private static final Path SAMPLES = Path.of("src/test/resources/frozen/version-2");

  private static final TableSchema SCHEMA =
      TableSchema.of(List.of(Field.notNull("id", DataType.INT), Field.of("naïve", DataType.STRING)))
          .withPrimaryKey(List.of("id"));

  private static final CaptureProgress EVERY_PHASE =
      new CaptureProgress(
          new LogOffset(
              "the binlog of the server with the id 1", "binlog.000007", 5L << 32, "0-1-9"),
          new LogPosition(7, (5L << 32) + 90, 3),
          1798722235099L,
          List.of(
              table("current", new Phase.Streaming(1798722235001L, null)),
              table("stale", new Phase.Streaming(0, "its rule was edited")),
              table("due", new Phase.Due("it is new to the job", false)),
              table("suspended", new Phase.Due("its key was changed", true)),
              table(
                  "in_chunks",
                  new Phase.Loading(
                      1798722235002L,
                      false,
                      List.of(
                          new KeyRange(List.of("1", "a"), List.of("2", "")),
                          new KeyRange(List.of("9", "z"), List.of())),
                      "a partition was removed")),
              table("whole", new Phase.Loading(1798722235003L, true, List.of(KeyRange.ALL), null))),
          List.of(TableId.of("shop", "gone"), TableId.of("shop", "held")),
          Set.of(TableId.of("shop", "current")),
          1798722234111L,
          null,
          List.of(),
          List.of());

  /** A job was stopped after its upgrade, before it had reached the server. */
  private static final CaptureProgress UPGRADED =
      new CaptureProgress(
          new LogOffset("the slot s of the database d", "", 26502464, ""),
          LogPosition.NONE,
          1798722233166L,
          List.of(),
          List.of(),
          Set.of(),
          1798722234111L,
          List.of("16385 public.items"),
          List.of(),
          List.of());

  private static TableProgress table(String name, Phase phase) {
    return new TableProgress(
        TableId.of("shop", name),
        phase,
        1798722235050L,
        -4242424242424242L,
        "the definition of " + name,
        SCHEMA.columnNames(),
        List.of("fax"),
        List.of(
            new TableOutput(SCHEMA, new KeyDerivation(-77, true), false, true),
            new TableOutput(SCHEMA, new KeyDerivation(78, false), true, false)),
        0);
  }

  private static byte[] bytes(String file) throws IOException {
    return Files.readAllBytes(SAMPLES.resolve(file));
  }

  private static CaptureProgress decode(byte[] mark) throws CoderException {
    return CoderUtils.decodeFromByteArray(new MarkCoder(), mark).progress();
  }

  @Test
  void aMarkHasItsPlaceAndItsTablesInEveryPhase() throws IOException {
    assertEquals(EVERY_PHASE, decode(bytes("mark.bin")));
  }

  @Test
  void aMarkCanCarryTheScopeOfVersion1() throws IOException {
    assertEquals(UPGRADED, decode(bytes("upgraded-mark.bin")));
  }

  @Test
  void renamesComeLast() {
    byte[] bytes =
        HexFormat.of().parseHex("00000000000000000000" + "02" + "0402640274" + "0402640275");
    assertEquals(
        List.of(new Rename(List.of("d", "t"), List.of("d", "u"))),
        ProgressEncoding.decode(2, bytes).renames());
  }

  @Test
  void aLaterVersionIsRefused() throws IOException {
    byte[] mark =
        CoderUtils.encodeToByteArray(new MarkCoder(), new CaptureCheckpoint(EVERY_PHASE, () -> {}));
    mark[0]++;
    assertThat(
        assertThrows(CoderException.class, () -> decode(mark)).getMessage(),
        containsString("newer release"));
  }
}
