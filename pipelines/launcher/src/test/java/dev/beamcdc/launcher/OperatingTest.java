package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.StatusReporter;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.syntax.yaml.Variables;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands status, reload and retire, with jobs that run in processes of their own. */
@Timeout(value = 10, unit = TimeUnit.MINUTES) // Each wait has its own limit.
class OperatingTest {
  private static final String[] OPTIONS = {"--checkpointingInterval=300", "--parallelism=1"};
  private static final String ITEMS = "SELECT id, v FROM items ORDER BY id";

  @TempDir Path folder;

  private static String yaml(DatabaseServer server, Database source, Database sink) {
    return OperatedJob.source(server, source)
        + """
        transform: [{source-table: 'items, tags'}]
        sink: {type: jdbc, url: '%s', username: %s, password: %s}
        """
            .formatted(sink.url(), sink.username(), sink.password());
  }

  private static Database withItems(DatabaseServer server) {
    Database source = server.newDatabase();
    source.execute(
        "CREATE TABLE items (id INT PRIMARY KEY, v TEXT)",
        "INSERT INTO items VALUES (1, 'private'), (2, 'b'), (3, 'c')");
    return source;
  }

  /** The file as another machine has it, without the state folder. */
  private OperatedJob elsewhere(String name, String yaml) throws IOException {
    Path home = Files.createDirectories(folder.resolve(name));
    return new OperatedJob(Files.writeString(home.resolve("job.yaml"), yaml));
  }

  private static void awaitCaughtUp(LaunchedJob job, OperatedJob commands) throws Exception {
    Instant now = Instant.now();
    job.await(200, () -> commands.isPast(now));
  }

  @Test
  void aPostgresJobFromItsFirstStartToItsSuccessor() throws Exception {
    DatabaseServer server = DatabaseServer.postgres();
    Database source = withItems(server);
    source.execute("CREATE TABLE tags (id INT PRIMARY KEY)", "INSERT INTO tags VALUES (1)");
    Database sink = server.newDatabase();
    String yaml = yaml(server, source, sink);
    var here = new OperatedJob(folder.resolve("job.yaml"));
    OperatedJob remote = elsewhere("remote", yaml + "pipeline: {name: edited}");
    OperatedJob other = elsewhere("other", yaml.replace("slot.name: ", "slot.name: other_"));
    try (var job = new LaunchedJob(folder, yaml, Duration.ofMinutes(3))) {
      assertThat(here.state(), is("not_found"));
      assertThat(here.call(1, "reload", "--table=items"), containsString("has not reported"));
      assertThat(here.call(0, "retire"), containsString("nothing to remove"));
      assertThat(Files.exists(job.stateFolder()), is(false));

      job.start(LaunchedJob.today(), OPTIONS);
      awaitCaughtUp(job, here);
      assertThat(sink.query(ITEMS), is(source.query(ITEMS)));
      assertThat(List.of(remote.state(), other.state()), contains("running", "not_found"));
      assertThat(here.call(1, "retire"), containsString("the job is running"));
      assertThat(remote.call(1, "retire"), containsString("the job is running"));
      assertThat(here.call(2, "reload", "--table=itmes"), containsString("'items'"));

      source.execute("CREATE TABLE notes (id INT PRIMARY KEY)");
      blockTheSink(job, here, source, sink);
      assertThat(
          here.call(0, "status"),
          stringContainsInOrder(
              "is running",
              "Retained log",
              "items  streaming  3",
              "notes is held back",
              "no rule"));
      assertThat(here.call(2, "reload", "--table=notes"), containsString("held back"));
      assertThat(
          sink.query("SELECT * FROM beam_cdc_jobs").toString(), not(containsString("private")));

      // The job is killed before it can have loaded the table.
      sink.execute("UPDATE items SET v = 'damaged' WHERE id = 2", "DELETE FROM items WHERE id = 3");
      try (Connection ddl = source.connect();
          Statement statement = ddl.createStatement()) {
        ddl.setAutoCommit(false);
        statement.execute("LOCK TABLE items");
        assertThat(remote.call(0, "reload", "--table=items"), containsString("has taken"));
        job.kill();
      }
      sink.execute("DELETE FROM tags");
      assertThat(here.call(0, "reload", "--table=tags"), containsString("when it starts"));
      assertThat(remote.status().get("pendingReloads").toString(), is("[\"tags\"]"));
      job.start(LaunchedJob.today(), OPTIONS);
      awaitCaughtUp(job, here);
      assertThat(sink.query("SELECT id FROM tags").size(), is(1));
      assertThat(sink.query(ITEMS), is(source.query(ITEMS)));
      job.stop();

      assertThat(remote.state(), is("stopped"));
      long retained = remote.status().get("retainedLogBytes").asLong();
      source.execute("DELETE FROM items WHERE id = 1", "DROP TABLE notes");
      assertThat(remote.status().get("retainedLogBytes").asLong(), greaterThan(retained));
      retire(job, here, source, sink);

      job.start(LaunchedJob.today(), OPTIONS);
      awaitCaughtUp(job, here);
      assertThat(sink.query(ITEMS), is(source.query(ITEMS)));
      job.stop();
      Files.delete(job.stateFolder().resolve("notes.txt"));
      here.call(0, "retire");
      assertThat(Files.exists(job.stateFolder()), is(false));
    }
  }

  private static void blockTheSink(
      LaunchedJob job, OperatedJob commands, Database source, Database sink) throws Exception {
    try (Connection blocker = sink.connect();
        Statement statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      statement.execute("LOCK TABLE items");
      Instant before = Instant.now();
      source.execute("INSERT INTO items VALUES (4, 'd')");
      Instant after = Instant.now();
      job.await(200, () -> commands.status().get("waitingFor").asText().equals("the sink"));
      JsonNode status = commands.status();
      Instant oldest =
          Instant.parse(status.get("reportedAt").asText())
              .minusMillis(status.get("lagMillis").asLong());
      assertThat(oldest, greaterThan(before.minusMillis(500)));
      assertThat(oldest, lessThan(after.plusMillis(500)));
      assertThat(Instant.parse(status.get("caughtUpTo").asText()), lessThan(after));
    }
    awaitCaughtUp(job, commands);
    assertThat(sink.query(ITEMS), is(source.query(ITEMS)));
    job.await(200, () -> commands.status().get("lagMillis").asLong() == 0);
  }

  private static void retire(LaunchedJob job, OperatedJob commands, Database source, Database sink)
      throws IOException {
    String left =
        "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"
            + " UNION ALL SELECT pubname FROM pg_publication";
    Path own = Files.writeString(job.stateFolder().resolve("notes.txt"), "not the job's");
    assertThat(
        commands.call(0, "retire", "--dry-run"),
        stringContainsInOrder("slot", "publication", "beam_cdc_jobs", "job.state"));
    assertThat(source.query(left).size(), is(2));

    assertThat(commands.call(0, "retire"), containsString("is retired"));
    assertThat(source.query(left), empty());
    assertThat(sink.query("SELECT * FROM beam_cdc_jobs"), empty());
    assertThat(sink.query(ITEMS).size(), is(4));
    assertThat(List.of(job.stateFolder().toFile().listFiles()), contains(own.toFile()));
    assertThat(commands.call(0, "retire"), containsString("nothing to remove"));
  }

  private static String retireAtTerminal(OperatedJob job, String answer) {
    var screen = new ByteArrayOutputStream();
    var out = new PrintStream(screen, true, UTF_8);
    var in = new ByteArrayInputStream(answer.getBytes(UTF_8));
    BeamCdc.execute(
        new Console(in, out, out, new Variables(Map.of()), true),
        "retire",
        "--force",
        job.file().toString());
    return screen.toString(UTF_8);
  }

  @Test
  void retireAsksAtATerminalAndLeavesAPublicationThatTheUserNamed() throws IOException {
    DatabaseServer server = DatabaseServer.postgres();
    Database source = withItems(server);
    source.execute("CREATE PUBLICATION shared");
    source.execute("SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");
    String yaml =
        OperatedJob.source(server, source)
            + "  debezium.publication.name: shared\nsink: {type: values}";

    OperatedJob job = elsewhere("named", yaml);

    assertThat(job.call(1, "retire"), stringContainsInOrder("no job has reported", "--force"));
    assertThat(retireAtTerminal(job, "n\n"), stringContainsInOrder("Retire it?", "Nothing was"));
    assertThat(
        retireAtTerminal(job, "Y\r\n"),
        stringContainsInOrder("replication slot", "leaves the publication shared", "is retired"));
    assertThat(source.query("SELECT pubname FROM pg_publication").toString(), is("[[shared]]"));
  }

  @Test
  void aJobThatFellSilentOnAClusterIsRetiredOnlyByForce() throws IOException {
    DatabaseServer server = DatabaseServer.mariadb();
    String yaml =
        OperatedJob.source(server, withItems(server))
            + """
            sink: {type: file, path: out}
            transform: [{source-table: items, projection: 'id, mask(v, ''${NOT_SET}'') AS v'}]
            pipeline: {user-defined-function: [{name: mask, classpath: in.a.jar.NotGiven}]}
            """;
    OperatedJob job = elsewhere("silent", yaml);
    PipelineFile.loadWithoutTransforms(job.file(), new Variables(Map.of()))
        .control()
        .places()
        .get(1)
        .publish(runningAt(Instant.now().minusSeconds(600)));

    assertThat(job.call(0, "status"), stringContainsInOrder("silent since", "10 min ago"));
    assertThat(job.call(0, "reload", "--table=items"), containsString("when it is back"));
    assertThat(job.call(1, "retire"), containsString("add --force"));
    job.call(0, "retire", "--force");
    assertThat(job.state(), is("not_found"));
  }

  @Test
  void aClusterJobBetweenTwoTriesIsNotRetired() throws IOException {
    DatabaseServer server = DatabaseServer.mariadb();
    OperatedJob job =
        elsewhere(
            "closed",
            OperatedJob.source(server, withItems(server)) + "sink: {type: file, path: out}");
    ControlChannel inSink =
        PipelineFile.loadWithoutTransforms(job.file(), new Variables(Map.of()))
            .control(Profile.FLINK_CLUSTER);

    StatusReporter.start(inSink, () -> runningAt(Instant.now())).close();

    assertThat(job.state(), is("silent"));
    assertThat(job.call(1, "retire"), containsString("may start it again"));
  }

  private static JobStatus runningAt(Instant time) {
    return new JobStatus(
        time,
        JobStatus.State.RUNNING,
        Optional.empty(),
        Duration.ZERO,
        Optional.empty(),
        OptionalLong.empty(),
        List.of());
  }

  @Test
  void reloadIsRefusedWhereNoTableIsEverReadAgain() throws IOException {
    String database = "source: {type: mysql, hostname: 127.0.0.1, username: u, tables: a.b, %s}\n";
    String sink = "sink: {type: values}";
    assertThat(
        elsewhere("latest", database.formatted("scan.startup.mode: latest-offset") + sink)
            .call(2, "reload", "--table=b"),
        containsString("scan.startup.mode is initial"));
    assertThat(
        elsewhere("snapshot", database.formatted("scan.startup.mode: snapshot") + sink)
            .call(2, "reload", "--table=b"),
        containsString("reads all tables"));
    assertThat(
        elsewhere("files", "source: {type: file, path: job.yaml}\n" + sink)
            .call(2, "reload", "--table=b"),
        containsString("whose source is a database"));
  }
}
