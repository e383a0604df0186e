package dev.beamcdc.io.debezium.mysql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.io.debezium.SourceFixture;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** It takes minutes and 10 GB of disk, so it runs only with {@code -Dscale=true}. */
@EnabledIfSystemProperty(named = "scale", matches = "true")
class LongBinlogTest {

  @Test
  void positionsKeepRisingPastFourGibibytes() throws Exception {
    try (DatabaseServer server = DatabaseServer.newMariadb()) {
      SourceFixture source =
          Sources.on(
              server,
              "CREATE TABLE t (id INT PRIMARY KEY)",
              "CREATE TABLE filler (body LONGBLOB) ROW_FORMAT = COMPRESSED");
      List<String> statements = new ArrayList<>(List.of("BEGIN", "INSERT INTO t VALUES (1)"));
      statements.addAll(
          Collections.nCopies(290, "INSERT INTO filler VALUES (REPEAT('x', 15000000))"));
      statements.addAll(List.of("INSERT INTO t VALUES (2)", "COMMIT", "INSERT INTO t VALUES (3)"));
      try (var log = new RecordedLog(Sources.settings(source, "t"))) {
        source.execute(statements.toArray(String[]::new));
        while (log.rows.size() < 2 || log.reached.offset() < 1L << 32) {
          log.reader.poll(10);
        }
        LogOffset past = log.reached;
        assertEquals(List.of("t INSERT [1]", "t INSERT [2]", "t INSERT [3]"), log.drain());
        assertTrue(log.positions.get(1).minor() > 1L << 32);

        log.readFrom(log.database.resume(past).from());
        assertEquals(List.of("t INSERT [3]"), log.drain());
      }
    }
  }
}
