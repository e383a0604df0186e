package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlChannels;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.beam.control.StatusReporter;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.KafkaBroker;
import dev.beamcdc.io.testdb.StallingProxy;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.syntax.yaml.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The place that each sink has for a job's status and requests. */
class SinkChannelsTest {
  @TempDir Path folder;

  /** No source is connected to. */
  private ControlChannels places(String tables, String sink) throws IOException {
    String yaml =
        "source: {type: mysql, hostname: 127.0.0.1, username: u, tables: %s}\nsink: %s"
            .formatted(tables, sink);
    Path file = Files.writeString(folder.resolve("pipeline.yaml"), yaml);
    return PipelineFile.load(file, new Variables(Map.of())).get().control();
  }

  private static String jdbc(Database database, String url) {
    return "{type: jdbc, url: '%s', username: %s, password: %s}"
        .formatted(url, database.username(), database.password());
  }

  private static JobStatus status(int tables) {
    return new JobStatus(
        Instant.now(),
        JobStatus.State.RUNNING,
        Optional.empty(),
        Duration.ZERO,
        Optional.empty(),
        OptionalLong.empty(),
        IntStream.range(0, tables)
            .mapToObj(
                i ->
                    new TableStatus(
                        TableId.of("shop", "tenant_" + i, "the_customer's_naïve_order_lines"),
                        TableStatus.Phase.WAITING,
                        Optional.of("its rule, route or a function of it was edited"),
                        0,
                        OptionalLong.of(1_000_000),
                        i))
            .toList());
  }

  private void keepsTwoJobsApart(String sink) throws IOException {
    ControlChannel command = new ControlChannels(places("a.b", sink).places().subList(1, 2));
    ControlChannel other = new ControlChannels(places("a.c", sink).places().subList(1, 2));
    ControlChannel job = SerializableUtils.clone(places("a.b", sink).places().get(1));
    try {
      assertEquals(Optional.empty(), command.status());
      command.clear();
      job.publish(status(1));
      JobStatus large = status(5000);
      job.publish(large);
      assertEquals(Optional.of(large), command.status());
      assertEquals(Optional.empty(), other.status());

      var request = ReloadRequest.of("b'; --");
      assertEquals(List.of(), job.requests());
      command.request(request);
      assertEquals(List.of(request), job.requests());
      job.remove(request);
      assertEquals(List.of(), command.requests());

      other.request(request);
      command.clear();
      assertEquals(Optional.empty(), command.status());
      assertEquals(List.of(request), other.requests());
    } finally {
      job.disconnect();
    }
  }

  @Test
  void databases() throws IOException {
    for (DatabaseServer server : List.of(DatabaseServer.postgres(), DatabaseServer.mariadb())) {
      Database database = server.newDatabase();
      keepsTwoJobsApart(jdbc(database, database.url()));
    }
    keepsTwoJobsApart("{type: jdbc, url: 'jdbc:sqlite:%s'}".formatted(folder.resolve("sink.db")));
  }

  @Test
  void aRoleThatMayNotCreateTheTableIsRefusedUntilItIsMadeForIt() throws IOException {
    Database database = DatabaseServer.postgres().newDatabase();
    String role = database.name() + "_writer";
    database.execute(
        "CREATE ROLE " + role + " LOGIN PASSWORD 'writes-rows'",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC");
    ControlChannels places =
        places(
            "a.b",
            "{type: jdbc, url: '%s', username: %s, password: writes-rows}"
                .formatted(database.url(), role));
    JobStatus status = status(1);

    CdcException refusal = assertThrows(CdcException.class, () -> places.publish(status));
    assertFalse(refusal.code().isTransient(), refusal.getMessage());
    assertEquals(List.of(), places.readAll().failures());
    assertEquals(Optional.of(status), places.status());

    String page = Files.readString(Path.of("../../docs/operating.md"));
    database.execute(
        page.replaceFirst("(?s).*?```sql\n(.*?)```.*", "$1").replace("cdc_writer", role));
    places.publish(status);
    assertEquals(2, places.readAll().found().size());
    places.clear();
    assertEquals(Optional.empty(), places.status());
  }

  @Test
  void kafka() throws IOException {
    try (KafkaBroker broker = KafkaBroker.start()) {
      keepsTwoJobsApart(
          "{type: kafka, properties.bootstrap.servers: '%s'}".formatted(broker.address()));
      refusesALoadIntoAUsedTopic(broker);
    }
  }

  /** It shares the broker. */
  private void refusesALoadIntoAUsedTopic(KafkaBroker broker) throws IOException {
    DatabaseServer server = DatabaseServer.postgres();
    Database source = server.newDatabase();
    source.execute("CREATE TABLE items (id INT PRIMARY KEY)", "INSERT INTO items VALUES (1)");
    try (var topic = new TopicTable(broker)) {
      String yaml = OperatedJob.source(server, source) + "  scan.startup.mode: %s\n" + topic.yaml();
      Path file = Files.writeString(folder.resolve("load.yaml"), yaml.formatted("snapshot"));
      var job = new OperatedJob(file);
      job.call(0, "run", "--profile=direct");
      source.execute("UPDATE items SET id = 2");

      Files.writeString(file, yaml.formatted("initial"));
      assertThat(job.call(2, "run"), containsString("there are records in the topic"));
      assertThat(job.call(0, "retire"), containsString("nothing to remove"));

      Files.writeString(file, yaml.formatted("snapshot"));
      job.call(2, "run", "--profile=direct");
      job.call(0, "run", "--profile=direct", "--keep-old-records");
      assertEquals(Set.of(1, 2), topic.rows().keySet());
    }
  }

  @Test
  void files() throws IOException {
    keepsTwoJobsApart("{type: file, path: out}");
    assertThat(folder.resolve("out").toFile().list()[0], containsString(".beam-cdc-job-"));
  }

  /** Workers and commands of later releases must find the rows that this one has written. */
  @Test
  void aJobKeepsItsNameInTheSink() throws IOException {
    assertThat(
        places("a.b", "{type: file, path: out}").toString(),
        containsString("c47c69eaf3fa0d7c6ceb"));
  }

  @Test
  void aFrozenSinkHoldsUpNeitherTheStateFolderNorItsReaders() throws Exception {
    DatabaseServer server = DatabaseServer.postgres();
    Database database = server.newDatabase();
    try (var proxy = new StallingProxy(server.port())) {
      String sink = jdbc(database, database.url().replace(":" + server.port(), ":" + proxy.port()));
      proxy.stall();
      var reports = new CountDownLatch(4);
      StatusReporter.Subject subject =
          () -> {
            reports.countDown();
            return status(1);
          };
      try (var reporter = StatusReporter.start(places("a.b", sink), subject)) {
        reports.await();
        ControlChannels.Reading reading = places("a.b", sink).read();
        assertEquals(List.of(), reading.failures());
        assertTrue(reading.newest().orElseThrow().isRunningAt(Instant.now()));
      }
      assertFalse(
          places("a.b", sink).places().get(0).status().orElseThrow().isRunningAt(Instant.now()));
    }
  }
}
