package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.io.debezium.database.CaptureSettings;
import java.time.Duration;

/** The settings that capture itself reads, whichever database it follows. */
public record Tuning(
    int chunkRows,
    int tableReaders,
    int batchRows,
    Duration catalogInterval,
    boolean addsNewTables,
    boolean passesSchemaChanges) {

  public static final String CHUNK_ROWS = "incremental.snapshot.chunk.size";
  public static final String TABLE_READERS = "snapshot.max.threads";
  public static final String BATCH_ROWS = "max.batch.size";
  public static final String CATALOG_INTERVAL = "heartbeat.interval.ms";
  public static final String NEW_TABLES = "beamcdc.new.tables";
  public static final String SCHEMA_CHANGES = "beamcdc.schema.changes";

  public static final int DEFAULT_CHUNK_ROWS = 65_536;

  static Tuning of(CaptureSettings settings) {
    return new Tuning(
        number(settings, CHUNK_ROWS, DEFAULT_CHUNK_ROWS),
        number(settings, TABLE_READERS, 2),
        number(settings, BATCH_ROWS, 8192),
        Duration.ofMillis(number(settings, CATALOG_INTERVAL, 2000)),
        !settings.get(NEW_TABLES).equals("false"),
        !settings.get(SCHEMA_CHANGES).equals("false"));
  }

  private static int number(CaptureSettings settings, String key, int otherwise) {
    return settings.get(key).isEmpty() ? otherwise : Integer.parseInt(settings.get(key));
  }
}
