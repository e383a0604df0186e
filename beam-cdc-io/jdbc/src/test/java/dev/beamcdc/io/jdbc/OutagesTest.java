package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.insert;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.io.testdb.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutagesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aRestartIsWaitedOutAndALongOutageFailsTheJob(Target target) {
    Sink sink = target.newSink(folder);
    try (DatabaseWriter patient = sink.newWriter()) {
      patient.write(List.of(insert(1, NOTES, 1, "a")), sink.letters::add);
      target.server().stop();
      var waiting =
          CompletableFuture.runAsync(
              () -> patient.write(List.of(insert(2, NOTES, 2, "b")), sink.letters::add));
      try {
        sink.settings =
            new SinkSettings(SchemaChangePolicy.DEFAULT, Duration.ofDays(1), Duration.ofSeconds(1));
        var error = assertThrows(OutageException.class, () -> sink.write(insert(3, NOTES, 3, "c")));
        assertThat(
            error.getMessage(),
            allOf(containsString("cannot be reached"), containsString("gave up after 1 s")));
      } finally {
        target.server().start();
      }
      waiting.join();
    }
    assertEquals("[1|a, 2|b]", sink.show("SELECT * FROM t"));
    assertEquals(List.of(), sink.causes());
  }

  /** MariaDB's driver wraps that failure in exceptions that have no SQLSTATE. */
  @Test
  void aConnectionThatIsLostWhileABatchIsSentIsReplaced() {
    Database real = Target.MARIADB.newSink(folder).database;
    real.execute("CREATE TABLE t (id INT PRIMARY KEY)");
    var endpoint = new Endpoint(real.url(), real.username(), real.password());
    var attempts = new AtomicInteger();
    try (var connection = new TargetConnection(endpoint, Duration.ofMinutes(1))) {
      connection.transact(
          () -> {
            String delete = "DELETE FROM t WHERE id = ?";
            connection.update(delete, 0);
            if (attempts.incrementAndGet() == 1) {
              real.execute(
                  "KILL " + connection.query("SELECT CONNECTION_ID()", it -> it.getLong(1)).get(0));
            }
            return connection.batch(delete, Collections.nCopies(5000, new Object[] {1}));
          });
    }
    assertEquals(2, attempts.get());
  }

  /** MySQL says why it closed the connection, with error 4031. */
  @Test
  void aSessionThatTheServerEndedForIdlenessIsReplaced() throws InterruptedException {
    Sink sink = Target.MARIADB.newSink(folder);
    Database real = sink.database;
    String url = real.url() + "?sessionVariables=wait_timeout=1";
    String sessions = "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE()";
    var endpoint = new Endpoint(url, real.username(), real.password());
    try (var writer = new DatabaseWriter(endpoint, SinkSettings.DEFAULT, InstantSource.system())) {
      writer.write(List.of(insert(1, NOTES, 1, "a")), sink.letters::add);
      while (!sink.show(sessions).equals("[1]")) {
        Thread.sleep(200);
      }
      writer.write(List.of(insert(2, NOTES, 2, "b")), sink.letters::add);
    }
    assertEquals("[1|a, 2|b]", sink.show("SELECT * FROM t"));
  }

  @Test
  void aDeadlockIsRetried() {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, note text)",
        "CREATE SEQUENCE attempts",
        """
        CREATE FUNCTION deadlock() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          IF nextval('attempts') < 3 THEN RAISE deadlock_detected; END IF;
          RETURN NEW;
        END $$""",
        "CREATE TRIGGER deadlock BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION deadlock()",
        "ALTER TABLE t ENABLE ALWAYS TRIGGER deadlock");
    sink.write(insert(1, NOTES, 1, "a"));
    assertEquals("[1|a|3]", sink.show("SELECT t.*, last_value FROM t, attempts"));
    assertEquals(List.of(), sink.causes());
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aWrongPasswordFailsAtOnceAndIsNotShown(Target target) {
    Database real = target.server().newDatabase();
    Sink sink =
        new Sink(
            target,
            new Database(
                real.name(), real.url() + "?password=hunter2", real.username(), "hunter2"));
    var error = assertThrows(ChangeException.class, () -> sink.write(insert(1, NOTES, 1, "a")));
    assertThat(
        Throwables.getStackTraceAsString(error),
        allOf(containsString("password is wrong"), not(containsString("hunter2"))));
  }

  @Test
  void aRowThatNoPacketHoldsIsABadEventAndNoOutage() {
    Database real = Target.MARIADB.server().newDatabase();
    String url = real.url().replace("jdbc:mariadb:", "jdbc:mysql:");
    int packet = Integer.parseInt(real.query("SELECT @@max_allowed_packet").get(0).get(0));
    try (var writer =
        new DatabaseWriter(
            new Endpoint(url, real.username(), real.password()),
            SinkSettings.DEFAULT,
            InstantSource.system())) {
      List<DeadLetter> letters = new ArrayList<>();
      writer.write(
          List.of(
              insert(1, NOTES, 1, "x".repeat(packet + 1)),
              insert(2, NOTES, 2, "'".repeat(packet / 16 * 9)),
              insert(3, NOTES, 3, "y".repeat(packet / 16 * 9))),
          letters::add);
      assertThat(letters, hasSize(1));
      assertThat(letters.get(0).cause(), containsString("limit"));
    }
    assertEquals(List.of(List.of("2"), List.of("3")), real.query("SELECT id FROM t ORDER BY id"));
  }
}
