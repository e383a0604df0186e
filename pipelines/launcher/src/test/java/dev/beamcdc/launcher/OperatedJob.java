package dev.beamcdc.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.Flavour;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The commands that look after a job, given its pipeline file. They run in the test's process. */
record OperatedJob(Path file) {
  /** A source block for all tables of a database. */
  static String source(DatabaseServer server, Database database) {
    boolean isPostgres = server.flavour() == Flavour.POSTGRES;
    return """
        source:
          type: %s
          hostname: 127.0.0.1
          port: %s
          username: %s
          password: %s
          tables: %s.\\.*
          debezium.heartbeat.interval.ms: 200
          %s
        """
        .formatted(
            server.flavour().name().toLowerCase(Locale.ROOT),
            server.port(),
            database.username(),
            database.password(),
            database.name() + (isPostgres ? ".public" : ""),
            isPostgres ? "slot.name: " + database.name() : "");
  }

  /** Returns all that the command printed, if it ended with this status. */
  String call(int status, String command, String... options) {
    List<String> words = new ArrayList<>(List.of(command, file.toString()));
    words.addAll(List.of(options));
    Outcome outcome = Outcome.of(words.toArray(String[]::new));
    assertEquals(status, outcome.status(), outcome.out() + outcome.err());
    return outcome.out() + outcome.err();
  }

  JsonNode status() {
    return Items.json(call(0, "status", "--json"));
  }

  String state() {
    return status().get("state").asText();
  }

  /** Whether the job says that the sink has all that was committed before this time. */
  boolean isPast(Instant time) {
    JsonNode status = status();
    return status.hasNonNull("caughtUpTo")
        && Instant.parse(status.get("caughtUpTo").asText()).isAfter(time)
        && status.get("pendingReloads").isEmpty()
        && status.findValuesAsText("phase").stream().allMatch(it -> it.matches("streaming|held"));
  }
}
