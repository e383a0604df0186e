package dev.beamcdc.io.debezium.postgres;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.Follower;
import dev.beamcdc.io.debezium.ReadDatabaseChanges;
import dev.beamcdc.io.debezium.SourceFixture;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.Resumption;
import dev.beamcdc.io.debezium.database.Vendor;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.StallingProxy;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The slot and the stream, on a server whose log and settings no other test touches. */
class ServerTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, body TEXT)";
  private static DatabaseServer server;

  @BeforeAll
  static void start() {
    server = DatabaseServer.newPostgres("--autovacuum_naptime=1");
    setAutovacuum(false);
  }

  private static void setAutovacuum(boolean on) {
    server.admin().execute("ALTER SYSTEM SET autovacuum = " + on, "SELECT pg_reload_conf()");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aKeyUpdateThatWaitsForASynchronousStandbyKeepsItsBigValue() throws Exception {
    SourceFixture source =
        Sources.on(
            server,
            TABLE,
            "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
            "INSERT INTO t VALUES (1, repeat('x', 9000))");
    try (var log = new RecordedLog(Sources.settings(source).with("driver.socketTimeout", "6"))) {
      // After this the reader knows the table, and only the missing value makes it wait.
      source.execute("INSERT INTO t VALUES (0)");
      log.catchUp();
      CompletableFuture<?> update;
      try {
        source.execute(
            "ALTER SYSTEM SET synchronous_standby_names = 'absent'", "SELECT pg_reload_conf()");
        // The checkpointer tells the other processes that they have to wait.
        source.execute("CHECKPOINT", "CHECKPOINT");
        update =
            CompletableFuture.runAsync(() -> source.execute("UPDATE t SET id = 2 WHERE id = 1"));
        Sources.await(
            () ->
                source.number("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
                    > 0);
        String sent =
            "SELECT count(*) FROM pg_stat_replication WHERE sent_lsn - '0/0' >= "
                + log.database.markLog().offset();
        Sources.await(() -> source.number(sent) > 0);
        for (int i = 0; i < 20; i++) {
          log.reader.poll(10);
        }
        assertEquals(List.of(), log.events);

        source.execute(
            "ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()");
        assertThat(
            assertThrows(CaptureException.class, log::catchUp).getMessage(),
            containsString("commits can wait for the job"));
      } finally {
        source.execute("ALTER SYSTEM RESET synchronous_standby_names", "SELECT pg_reload_conf()");
      }
      update.join();
      assertEquals(List.of("DELETE t", "INSERT t [2, x...]"), log.catchUp());
    }
  }

  @Test
  void theSlotMovesOnlyWhenToldAndAnIdleServerIsNotWrittenTo() throws Exception {
    SourceFixture source = Sources.on(server, TABLE);
    try (var log = new RecordedLog(Sources.settings(source))) {
      LogOffset start = log.reached;
      try (Connection unused = Sources.begin(Sources.on(server), TABLE)) {
        assertEquals(List.of(), log.catchUp());
      }
      // Of two marks in a row the first may write, and so may the server now and then.
      Sources.await(
          () -> {
            LogOffset mark = log.database.markLog();
            log.database.follow(log.database.catalog().selected());
            return mark.equals(log.database.markLog());
          });
      log.catchUp();
      String replied =
          "SELECT count(*) FROM pg_stat_replication WHERE reply_time > '" + Instant.now() + "'";
      Sources.await(
          () -> {
            log.reader.poll(10);
            return source.number(replied) > 0;
          });
      assertEquals(start.offset(), source.confirmedLsn());
      log.reader.confirm(log.reached);
      Sources.await(() -> source.confirmedLsn() == log.reached.offset());
      assertThat(
          assertThrows(CaptureException.class, () -> log.database.resume(start)).getMessage(),
          containsString("has moved past the checkpoint"));
    }
  }

  @Test
  void aSlotThatIsLostOrGoneIsRefused() throws Exception {
    SourceFixture source = Sources.on(server, TABLE);
    try (var database = new PostgresDatabase(Sources.settings(source))) {
      LogOffset start = database.begin();
      assertEquals(new Resumption(start, Resumption.Continuity.SAME_LOG), database.resume(start));
      assertThat(
          whyNot(database, new LogOffset(start.log(), "", 1L << 50, "")),
          containsString("ends before"));
      source.execute("ALTER SYSTEM SET max_slot_wal_keep_size = 0", "SELECT pg_reload_conf()");
      Sources.await(
          () -> {
            source.execute(
                "INSERT INTO t SELECT count(*) FROM t", "SELECT pg_switch_wal()", "CHECKPOINT");
            return source
                .rows(
                    "SELECT wal_status FROM pg_replication_slots WHERE slot_name = current_database()")
                .contains("[lost]");
          });
      assertThat(whyNot(database, start), containsString("discarded the log"));
      source.execute("SELECT pg_drop_replication_slot(current_database())");
      assertThat(whyNot(database, start), containsString("is gone"));
    } finally {
      source.execute("ALTER SYSTEM RESET max_slot_wal_keep_size", "SELECT pg_reload_conf()");
    }
  }

  private static String whyNot(PostgresDatabase database, LogOffset checkpointed) {
    CaptureException refusal =
        assertThrows(CaptureException.class, () -> database.resume(checkpointed));
    assertEquals(ErrorCode.POSITION_LOST, refusal.code());
    return refusal.getMessage();
  }

  @Test
  void creatingASlotOutwaitsTheTimeoutAndEndsWithTheJob() throws Exception {
    SourceFixture source = Sources.on(server, TABLE);
    CaptureSettings settings = Sources.settings(source).with("driver.socketTimeout", "2");
    String waiting =
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'transactionid' AND query_start < now() - interval '%s s'";
    try (Connection writer = Sources.begin(source, "INSERT INTO t VALUES (1)")) {
      CompletableFuture<LogOffset> stopped;
      try (var database = new PostgresDatabase(settings)) {
        stopped = CompletableFuture.supplyAsync(() -> assertDoesNotThrow(database::begin));
        Sources.await(() -> source.number(waiting.formatted(0)) == 1);
      }
      assertThrows(CompletionException.class, stopped::join);
      Sources.await(() -> source.number(waiting.formatted(0)) == 0);
      try (var database = new PostgresDatabase(settings)) {
        var begun = CompletableFuture.supplyAsync(() -> assertDoesNotThrow(database::begin));
        Sources.await(() -> source.number(waiting.formatted(2.2)) == 1);
        writer.commit();
        assertEquals(begun.join().offset(), source.confirmedLsn());
      }
    }
  }

  @Test
  void aFrozenServerShowsOnTheStream() throws Exception {
    SourceFixture source = Sources.on(server, TABLE);
    try (var proxy = new StallingProxy(server.port())) {
      CaptureSettings settings =
          Sources.settings(source)
              .with(CaptureSettings.PORT, "" + proxy.port())
              .with("driver.socketTimeout", "2");
      try (var log = new RecordedLog(settings)) {
        log.catchUp();
        proxy.stall();
        SQLException failure =
            assertThrows(
                SQLException.class,
                () -> Sources.await(() -> log.reader.poll(10) && log.events.size() > 1));
        assertEquals(ErrorCode.SERVER_TIMEOUT, CaptureException.of(settings, failure).code());
      }
    }
  }

  @Test
  void aSenderThatIsBusyIsNotTakenForFrozen() throws Exception {
    SourceFixture source = Sources.on(server, TABLE);
    String waited =
        "SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid)"
            + " WHERE backend_type = 'walsender' AND waitstart < now() - interval '2.5 s'";
    try (var log = new RecordedLog(Sources.settings(source).with("driver.socketTimeout", "2"))) {
      try (Connection unused = Sources.begin(source, "LOCK TABLE pg_publication_rel")) {
        source.execute("INSERT INTO t VALUES (1)");
        Sources.await(() -> !log.reader.poll(10) && source.number(waited) > 0);
      }
      assertEquals(List.of("INSERT t [1, null]"), log.catchUp());
    }
  }

  @Test
  void autovacuumDoesNotKeepATableFromBeingPublished() throws Exception {
    SourceFixture source =
        Sources.on(
            server,
            TABLE + " WITH (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)",
            "INSERT INTO t SELECT generate_series(1, 50000)",
            "CREATE ROLE vacuumed LOGIN PASSWORD 'pw'; ALTER TABLE t OWNER TO vacuumed");
    source.execute("GRANT CREATE ON DATABASE " + source.database().name() + " TO vacuumed");
    CaptureSettings settings =
        Sources.settings(source)
            .with(CaptureSettings.USER, "vacuumed")
            .with(CaptureSettings.PASSWORD, "pw");
    setAutovacuum(true);
    try (var database = new PostgresDatabase(settings)) {
      Sources.await(
          () ->
              source.number(
                      "SELECT count(*) FROM pg_stat_progress_vacuum WHERE relid = 't'::regclass")
                  > 0);
      Sources.await(() -> database.follow(database.catalog().selected()).isEmpty());
      assertEquals(0, source.number("SELECT pg_stat_get_autovacuum_count('t'::regclass)"));
    } finally {
      setAutovacuum(false);
      source.execute("DROP TABLE t");
    }
  }

  /** The server becomes a standby and is promoted, so it has the slot as a standby's copy would. */
  @Test
  void aJobGoesOnAfterAFailoverWithoutALoad() throws IOException {
    SourceFixture source = Sources.on(server, TABLE, "INSERT INTO t VALUES (1, 'a')");
    try (Follower job = new Follower(source.read("t")).untilStreaming()) {
      String timeline = job.progress().restart().gtids();
      job.restart();
      source.execute(
          "UPDATE t SET id = 2",
          "COPY (SELECT) TO '"
              + server.admin().query("SHOW data_directory").get(0).get(0)
              + "/standby.signal'");
      server.restart();
      server.promote();
      source.execute("INSERT INTO t VALUES (3, 'b')");

      assertEquals(List.of("[2, a]", "[3, b]"), job.untilStreaming().table("t"));
      assertEquals(1, job.loads("t"));
      LogOffset resumed = job.progress().restart();
      assertNotEquals(timeline, resumed.gtids());
      job.until(() -> source.confirmedLsn() >= resumed.offset());
    }
  }

  @Test
  void aStandbyThatTakesOverIsComparedWithTheCheckpoint() throws Exception {
    SourceFixture source = Sources.on(server, TABLE);
    try (var log = new RecordedLog(Sources.settings(source).with("slot.failover", "true"));
        DatabaseServer standby = server.newReplica()) {
      if (Sources.version(source) >= 17) {
        assertEquals(
            List.of("[t]"),
            source.rows(
                "SELECT failover FROM pg_replication_slots WHERE slot_name = current_database()"));
      }
      standby.promote();
      // This stands for the slot's copy, which the server makes only from version 17 on.
      var promoted =
          new SourceFixture(Vendor.POSTGRES, standby, standby.database(source.database().name()));
      promoted.execute("SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput')");
      source.execute("INSERT INTO t SELECT generate_series(1, 999)");
      log.catchUp();
      promoted.execute("INSERT INTO t SELECT generate_series(1, 9999)");
      try (var database = new PostgresDatabase(Sources.settings(promoted))) {
        Resumption resumption = database.resume(log.reached);
        assertEquals(Resumption.Continuity.LOST_TRANSACTIONS, resumption.continuity());
        assertEquals(promoted.confirmedLsn(), resumption.from().offset());
        assertEquals(
            Resumption.Continuity.SAME_LOG, database.resume(resumption.from()).continuity());
      }
    }
  }

  @Test
  void tlsIsVerifiedOnEveryConnection() throws IOException {
    try (DatabaseServer secure = DatabaseServer.newPostgresWithTls()) {
      SourceFixture source = Sources.on(secure, TABLE, "INSERT INTO t VALUES (1, 'a')");
      ReadDatabaseChanges read =
          source.read("t").withDebeziumProperty("database.sslmode", "verify-full");
      assertThrows(
          CaptureException.class,
          read.withJdbcProperty("sslrootcert", secure.wrongAuthority().toString())::tables);
      try (Follower job =
          new Follower(
                  read.withDebeziumProperty("database.sslrootcert", secure.authority().toString()))
              .untilStreaming()) {
        source.execute("INSERT INTO t VALUES (2, 'b')");
        job.untilTable("t", List.of("[1, a]", "[2, b]"));
      }
    }
  }
}
