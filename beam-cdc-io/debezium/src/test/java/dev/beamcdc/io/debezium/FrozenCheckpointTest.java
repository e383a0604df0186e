package dev.beamcdc.io.debezium;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.beamcdc.io.debezium.capture.CaptureProgress;
import dev.beamcdc.io.debezium.capture.CapturedChanges;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.jupiter.api.Test;

/**
 * Opens what commit e964f03 left of a database source in a checkpoint. The marks are of real
 * servers, after the snapshot of a table with one row, an update and a delete.
 */
class FrozenCheckpointTest {
  private static final Path SAMPLES = Path.of("src/test/resources/frozen/e964f03");

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The file name tells the type.
  static <T> T deserialize(String file) throws IOException {
    return (T) SerializableUtils.deserializeFromByteArray(bytes(file), file);
  }

  private static byte[] bytes(String file) throws IOException {
    return Files.readAllBytes(SAMPLES.resolve(file));
  }

  private static CaptureProgress progress(String file) throws IOException {
    Coder<CaptureCheckpoint> coder = deserialize("mark-coder.ser");
    return CoderUtils.decodeFromByteArray(coder, bytes(file)).progress();
  }

  @Test
  void theSecondSourceOfAJobKeepsItsNumber() throws IOException {
    PipelineOptions options = PipelineOptionsFactory.create();
    var read = DatabaseChanges.postgres("127.0.0.1", "d.public.t");
    read.toSource(options);
    CaptureSource stored = deserialize("source.ser");

    // Both are written by today's class, so they are equal only if every field was read.
    assertArrayEquals(
        SerializableUtils.serializeToByteArray(read.toSource(options)),
        SerializableUtils.serializeToByteArray(stored));
  }

  @Test
  void aPostgresMarkHasItsSlotTablesAndPlace() throws IOException {
    assertEquals(
        new CaptureProgress(
            new LogOffset("the slot test1 of the database test1", "", 26502464, ""),
            LogPosition.NONE,
            1798722233166L,
            List.of(),
            List.of(),
            Set.of(),
            1798722234111L,
            List.of("16385 public.items"),
            List.of(),
            List.of()),
        progress("postgres-mark.bin"));
  }

  @Test
  void aMarkInsideASnapshotHasItsEpochAndNoPlace() throws IOException {
    CaptureProgress progress = progress("snapshot-mark.bin");

    assertNull(progress.restart());
    assertEquals(1798722233166L, progress.epoch());
  }

  @Test
  void aMariadbMarkHasItsServerPatternsAndPlace() throws IOException {
    CaptureProgress progress = progress("mariadb-mark.bin");

    assertEquals(
        new LogOffset("the binlog of the server with the id 1", "binlog.000001", 1076, ""),
        progress.restart());
    assertEquals(List.of("test1.items", ""), progress.scopeOfVersion1());
    assertEquals(1798722235085L, progress.epoch());
  }

  @Test
  void aChunkHasItsChangesAndRejections() throws IOException {
    Coder<CapturedChanges> coder = deserialize("chunk-coder.ser");
    CapturedChanges chunk = CoderUtils.decodeFromByteArray(coder, bytes("chunk.bin"));

    assertEquals(
        "[TRUNCATE, READ, UPDATE, DELETE]",
        chunk.batches().stream()
            .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::operation))
            .toList()
            .toString());
    assertEquals("no type holds it", chunk.rejected().get(0).cause());
    assertEquals("test1.public.items", chunk.rejected().get(0).change().table().toString());
  }
}
