package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.insert;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.StallingProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Servers that stop answering without closing their connections, and ones that are only slow. */
@Timeout(value = 45, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UnresponsiveServerTest {
  private static final Duration IMPATIENT = Duration.ofSeconds(1);
  private static final Duration PATIENT = Duration.ofHours(1);
  private static final long PAST_THE_LIMIT = new Timeouts(IMPATIENT).silence().toSeconds() + 2;

  @TempDir Path folder;
  private Sink sink;
  private StallingProxy proxy;

  /**
   * A writer behind the proxy. PostgreSQL's driver is made to spell out each statement, and
   * MariaDB's to send it in the clear.
   */
  private DatabaseWriter writer(Target target, Duration retryTimeout, String options) {
    sink = target.newSink(folder);
    proxy = new StallingProxy(target.server().port());
    Database real = sink.database;
    String url = real.url().replace(":" + target.server().port(), ":" + proxy.port());
    return writer(
        new Endpoint(
            url + "?prepareThreshold=0&sslMode=disable" + options,
            real.username(),
            real.password()),
        retryTimeout);
  }

  private static DatabaseWriter writer(Endpoint endpoint, Duration retryTimeout) {
    return new DatabaseWriter(
        endpoint,
        new SinkSettings(SchemaChangePolicy.DEFAULT, Duration.ofDays(1), retryTimeout),
        InstantSource.system());
  }

  private void write(DatabaseWriter writer, int id, String note) {
    writer.write(List.of(insert(id, NOTES, id, note)), sink.letters::add);
  }

  private static CdcException assertFails(ErrorCode code, Executable write) {
    CdcException failure = assertThrows(CdcException.class, write);
    assertEquals(code, failure.code(), failure.getMessage());
    return failure;
  }

  @AfterEach
  void closeProxy() throws IOException {
    if (proxy != null) {
      proxy.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aServerThatStallsFailsTheWriteAndTheNextOneLosesNothing(Target target) {
    try (DatabaseWriter writer = writer(target, IMPATIENT, "")) {
      write(writer, 1, "a");
      // The commit goes unanswered, and so does the login of the second attempt.
      var unused = proxy.stallAt(request -> request.contains("COMMIT"));
      var failure = assertFails(ErrorCode.SERVER_TIMEOUT, () -> write(writer, 2, "b"));
      assertThat(failure.getMessage(), containsString("does not answer; gave up after 1 s"));
      proxy.resume();
      write(writer, 2, "b");
    }
    assertEquals("[1|a, 2|b]", sink.show("SELECT * FROM t"));
  }

  /** The large row fills the socket's buffers, so that the sink blocks in a write. */
  @ParameterizedTest
  @CsvSource({"POSTGRES,1", "MARIADB,1", "POSTGRES,3000000"})
  void aHalfOpenConnectionIsReplacedAndItsLocksAreFreed(Target target, int repeats) {
    try (DatabaseWriter writer = writer(target, IMPATIENT, "")) {
      write(writer, 1, "a");
      var stalled = proxy.stallOneAt(request -> request.contains("lost!"));
      write(writer, 2, "lost!".repeat(repeats));
      assertTrue(stalled.isDone());
    }
    assertEquals("[1|1, 2|" + 5 * repeats + "]", sink.show("SELECT id, length(note) FROM t"));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void anUnansweredRollbackStillRejectsItsRow(Target target) {
    try (DatabaseWriter writer = writer(target, IMPATIENT, "")) {
      sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, note text CHECK (note <> 'bad'))");
      write(writer, 1, "a");
      var stalled = proxy.stallOneAt(request -> request.contains("ROLLBACK"));
      write(writer, 2, "bad");
      assertTrue(stalled.isDone());
      write(writer, 3, "c");
      proxy.stall();
    }
    assertEquals("[1|a, 3|c]", sink.show("SELECT * FROM t"));
    assertEquals(1, sink.letters.size());
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aLongStatementRunsOnce(Target target) {
    try (DatabaseWriter writer = writer(target, IMPATIENT, "")) {
      slowDownInserts(target);
      write(writer, 1, "a");
    }
    assertEquals("[1|run 1]", sink.show("SELECT * FROM t"));
  }

  @Test
  void aLongStatementIsNotEndedWhenTheServerHasNoRoomForAProbe() {
    sink = Target.POSTGRES.newSink(folder);
    String user = "alone_in_" + sink.database.name();
    slowDownInserts(Target.POSTGRES);
    sink.database.execute(
        "CREATE USER " + user + " PASSWORD 'p' CONNECTION LIMIT 1",
        "GRANT ALL ON SCHEMA public TO " + user,
        "GRANT ALL ON runs TO " + user,
        "ALTER TABLE t OWNER TO " + user);
    try (DatabaseWriter writer = writer(new Endpoint(sink.database.url(), user, "p"), IMPATIENT)) {
      write(writer, 1, "a");
    }
    assertEquals("[1|run 1]", sink.show("SELECT * FROM t"));
  }

  /** A sequence is not rolled back, so the row says how often its insert was started. */
  @Test
  void aWorkerThatVanishesInACopyLosesItsLocks() {
    String oneSecond = "options=-c%20idle_in_transaction_session_timeout%3D1s";
    try (DatabaseWriter vanishing = writer(Target.POSTGRES, PATIENT, "&" + oneSecond)) {
      Database real = sink.database;
      var direct = new Endpoint(real.url() + "?" + oneSecond, real.username(), real.password());
      var stalled = proxy.stallAt(request -> request.contains("in the copy"));
      var worker =
          new Thread(
              () -> assertFails(ErrorCode.INTERRUPTED, () -> write(vanishing, 1, "in the copy")));
      worker.start();
      stalled.join();

      try (DatabaseWriter successor = writer(direct, IMPATIENT)) {
        write(successor, 1, "again");
      }

      worker.interrupt();
      Uninterruptibles.joinUninterruptibly(worker);
    }
    assertEquals("[1|again]", sink.show("SELECT * FROM t"));
  }

  private void slowDownInserts(Target target) {
    sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, note text)");
    String trigger = "CREATE TRIGGER slow BEFORE INSERT ON t FOR EACH ROW ";
    if (target == Target.POSTGRES) {
      sink.database.execute(
          "CREATE SEQUENCE runs",
          "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
              + " NEW.note = 'run ' || nextval('runs');"
              + (" PERFORM pg_sleep(" + PAST_THE_LIMIT + "); RETURN NEW; END $$"),
          trigger + "EXECUTE FUNCTION slow()");
    } else {
      sink.database.execute(
          "CREATE TABLE runs (id int AUTO_INCREMENT PRIMARY KEY)",
          trigger
              + "BEGIN INSERT INTO runs VALUES (); SET NEW.note = CONCAT('run ', LAST_INSERT_ID()),"
              + (" @slept = SLEEP(" + PAST_THE_LIMIT + "); END"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aLockIsWaitedForPastTheRetryTimeout(Target target) throws Exception {
    try (DatabaseWriter writer = writer(target, IMPATIENT, "")) {
      write(writer, 1, "a");
      CompletableFuture<?> waiting;
      try (Connection other = sink.database.connect();
          Statement statement = other.createStatement()) {
        other.setAutoCommit(false);
        statement.execute(target == Target.POSTGRES ? "LOCK TABLE t" : "LOCK TABLES t WRITE");
        waiting = CompletableFuture.runAsync(() -> write(writer, 2, "b"));
        // Long enough for both attempts to be ended, if a wait counted as silence.
        TimeUnit.SECONDS.sleep(2 * PAST_THE_LIMIT - 2);
        assertFalse(waiting.isDone());
      }
      waiting.join();
    }
    assertEquals("[1|a, 2|b]", sink.show("SELECT * FROM t"));
  }

  @ParameterizedTest
  @CsvSource({"POSTGRES,COMMIT", "MARIADB,COMMIT", "POSTGRES,tester", "MARIADB,tester"})
  void anInterruptEndsAStatementOrALogin(Target target, String request) {
    try (DatabaseWriter writer = writer(target, PATIENT, "")) {
      var unused =
          proxy.stallAt(sent -> sent.contains(request)).thenRun(Thread.currentThread()::interrupt);
      assertFails(ErrorCode.INTERRUPTED, () -> write(writer, 1, "a"));
      assertTrue(Thread.interrupted());
    }
  }

  @ParameterizedTest
  @CsvSource({"POSTGRES,2", "MARIADB,2000"})
  void theUrlsOwnTimeoutWins(Target target, String twoSeconds) {
    try (DatabaseWriter writer = writer(target, PATIENT, "&socketTimeout=" + twoSeconds)) {
      write(writer, 1, "a");
      var stalled = proxy.stallOneAt(request -> request.contains("COMMIT"));
      write(writer, 2, "b");
      assertTrue(stalled.isDone());
    }
    assertEquals("[1|a, 2|b]", sink.show("SELECT * FROM t"));
  }

  @ParameterizedTest
  @CsvSource({"'',1", "?busy_timeout=10,3600"})
  void aLockedSqliteFileIsGivenUpOn(String options, int seconds) throws Exception {
    sink = Target.SQLITE.newSink(folder);
    var endpoint = new Endpoint(sink.database.url() + options, null, null);
    try (var connection = new TargetConnection(endpoint, Duration.ofSeconds(seconds))) {
      assertEquals(
          List.of(options.isEmpty() ? 3000 : 10),
          connection.transact(() -> connection.query("PRAGMA busy_timeout", row -> row.getInt(1))));
    }
    try (DatabaseWriter writer = writer(endpoint, IMPATIENT)) {
      write(writer, 1, "a");
      try (Connection other = sink.database.connect();
          Statement statement = other.createStatement()) {
        statement.execute("BEGIN IMMEDIATE");
        assertFails(ErrorCode.LOCK_CONFLICT, () -> write(writer, 2, "b"));
      }
      write(writer, 2, "b");
    }
    assertEquals("[1|a, 2|b]", sink.show("SELECT * FROM t"));
  }
}
