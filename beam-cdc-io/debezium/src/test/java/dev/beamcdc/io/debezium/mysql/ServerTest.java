package dev.beamcdc.io.debezium.mysql;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.instanceOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Throwables;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.debezium.Follower;
import dev.beamcdc.io.debezium.SourceFixture;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.Resumption;
import dev.beamcdc.io.debezium.database.Resumption.Continuity;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.Startup;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.StallingProxy;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where reading starts and goes on, and what it does when servers change or fail. */
class ServerTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

  private static String insert(int id) {
    return "INSERT INTO t VALUES (" + id + ")";
  }

  private static List<String> inserts(int... ids) {
    return IntStream.of(ids).mapToObj(id -> "t INSERT [" + id + "]").toList();
  }

  private static List<String> readFrom(CaptureSettings settings, Startup startup) throws Exception {
    try (var log = new RecordedLog(settings.withStartup(startup))) {
      return log.drain();
    }
  }

  private static Startup at(String file, long position) {
    return new Startup(Startup.Point.OFFSET, 0, file, position, "");
  }

  private static Startup after(String gtids) {
    return new Startup(Startup.Point.OFFSET, 0, "", 0, gtids);
  }

  @Test
  void aJobStartsAtATimeOrAnOffset() throws Exception {
    SourceFixture source = Sources.of("FLUSH BINARY LOGS", TABLE, insert(1));
    CaptureSettings settings = Sources.leastPrivileged(source, "t");
    try (var log = new RecordedLog(settings)) {
      long time = (log.database.serverTime() / 1000 + 1) * 1000;
      Sources.await(() -> log.database.serverTime() > time);
      LogOffset offset = log.database.markLog();
      source.execute(insert(2), "FLUSH BINARY LOGS", insert(3));
      assertEquals(inserts(2, 3), log.drain());

      assertEquals(
          inserts(2, 3), readFrom(settings, new Startup(Startup.Point.TIMESTAMP, time, "", 0, "")));
      assertEquals(inserts(2, 3), readFrom(settings, at(offset.file(), offset.offset())));
      long insideTransaction = log.positions.get(0).minor();
      assertEquals(inserts(2, 3), readFrom(settings, at(offset.file(), insideTransaction)));
      assertEquals(List.of(), readFrom(settings, at(log.reached.file(), log.reached.offset())));
      for (Startup wrong :
          List.of(at(offset.file(), offset.offset() + 1), at("binlog.999999", 4), after("x"))) {
        assertEquals(
            ErrorCode.INVALID_SETTING,
            assertThrows(CaptureException.class, () -> readFrom(settings, wrong)).code());
      }

      var released =
          new LogOffset(
              "the binlog of the server with the id 1", offset.file(), offset.offset(), "");
      Resumption resumption = log.database.resume(released);
      assertEquals(Continuity.SAME_LOG, resumption.continuity());
      LogOffset end = log.reached;
      assertEquals(new Resumption(end, Continuity.SAME_LOG), log.database.resume(end));
      log.readFrom(resumption.from());
      assertEquals(inserts(2, 3), log.drain());
      assertEquals(end.gtids(), log.reached.gtids());
    }
  }

  @Test
  void aJobFollowsAFailoverAndTellsWhenTransactionsWereLost() throws Exception {
    String folded = "--lower-case-table-names=" + (Sources.isMariadb() ? 1 : 0);
    try (DatabaseServer primary = DatabaseServer.newMariadb(folded);
        DatabaseServer replica = primary.newReplica(folded)) {
      SourceFixture source = Sources.on(primary, TABLE, insert(1));
      var promoted =
          new SourceFixture(source.vendor(), replica, replica.database(source.database().name()));
      // These put a transaction in a series of its own.
      String otherSeries =
          Sources.isMariadb() ? "SET gtid_domain_id = 7" : "SET gtid_next = 'AUTOMATIC:fix'";
      LogOffset shared;
      LogOffset ahead;
      try (var log = new RecordedLog(Sources.settings(source, "t"));
          Follower job = new Follower(source.read("t")).untilStreaming()) {
        source.execute(insert(2), "FLUSH BINARY LOGS", otherSeries, insert(3));
        assertEquals(inserts(2, 3), log.drain());
        shared = log.reached;
        source.execute(insert(4), otherSeries, insert(5));
        Sources.await(
            () ->
                replica
                            .admin()
                            .query("SELECT 1 FROM information_schema.tables WHERE table_name = 't'")
                            .size()
                        == 1
                    && promoted.number("SELECT COUNT(*) FROM t") == 5);
        replica.promote();
        source.execute(insert(666));
        assertEquals(inserts(4, 5, 666), log.drain());
        ahead = log.reached;

        promoted.execute(insert(6));
        job.until(() -> job.table("t").contains("[666]")).restart(promoted.read("t"));
        job.untilTable("t", promoted.rows("SELECT * FROM t"));
      }

      CaptureSettings settings = Sources.settings(promoted, "t");
      assertEquals(inserts(4, 5, 6), readFrom(settings, after(shared.gtids())));
      assertEquals(
          inserts(1, 2, 3, 4, 5, 6), readFrom(settings, Startup.at(Startup.Point.EARLIEST)));
      try (var log = new RecordedLog(settings)) {
        Resumption resumption = log.database.resume(shared);
        assertEquals(Continuity.FAILED_OVER, resumption.continuity());
        // The job may stop again before it has passed the transactions that it had.
        log.readFrom(log.database.resume(resumption.from()).from());
        assertEquals(inserts(4, 5, 6), log.drain());

        resumption = log.database.resume(ahead);
        assertEquals(Continuity.LOST_TRANSACTIONS, resumption.continuity());
        log.readFrom(resumption.from());
        assertEquals(inserts(6), log.drain());

        promoted.execute(Sources.isMariadb() ? "TRUNCATE T" : "TRUNCATE t");
        assertEquals(List.of("t TRUNCATE"), log.drain());
        LogOffset beforeReset = log.reached;
        log.reader.close();
        promoted.execute("FLUSH BINARY LOGS");
        String newest = log.database.markLog().file();
        Sources.await(
            () -> {
              promoted.execute("PURGE BINARY LOGS TO '" + newest + "'");
              return promoted.rows("SHOW BINARY LOGS").size() == 1;
            });
        assertPositionLost(log.database, shared);

        promoted.execute(Sources.isMariadb() ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS");
        for (int id = 0; beforeReset.isAfter(log.database.markLog()); id++) {
          boolean inEarlierFile = log.database.markLog().fileNumber() < beforeReset.fileNumber();
          promoted.execute(inEarlierFile ? "FLUSH BINARY LOGS" : insert(id));
        }
        assertPositionLost(log.database, beforeReset);
      }
    }
  }

  private static void assertPositionLost(SourceDatabase database, LogOffset offset) {
    assertEquals(
        ErrorCode.POSITION_LOST,
        assertThrows(CaptureException.class, () -> database.resume(offset)).code());
  }

  @Test
  void tlsIsPreferredAndCanBeVerified(@TempDir Path folder) throws Exception {
    try (DatabaseServer server = DatabaseServer.newMariadbWithTls()) {
      SourceFixture source = Sources.on(server, TABLE, insert(1));
      CaptureSettings preferred = Sources.settings(source, "t");
      CaptureSettings debezium =
          preferred
              .with("database.ssl.mode", "verify_identity")
              .with("database.ssl.truststore.password", "changeit");
      String right = trustStore(server.authority(), folder.resolve("right.p12"));
      String wrong = trustStore(server.wrongAuthority(), folder.resolve("wrong.p12"));
      for (CaptureSettings settings :
          List.of(
              preferred,
              debezium.with("database.ssl.truststore", right),
              preferred
                  .with("driver.sslMode", "VERIFY_CA")
                  .with("driver.trustCertificateKeyStoreUrl", "file:" + right)
                  .with("driver.trustCertificateKeyStorePassword", "changeit"),
              preferred.with("driver.serverSslCert", server.authority().toString()))) {
        assertEquals(inserts(1), readFrom(settings, Startup.at(Startup.Point.EARLIEST)));
      }
      for (CaptureSettings settings :
          List.of(
              preferred.with("driver.useSSL", "false"),
              debezium,
              debezium.with("database.ssl.truststore", wrong),
              debezium.with("database.ssl.truststore", folder.resolve("missing").toString()),
              debezium
                  .with("database.ssl.truststore", right)
                  .with(CaptureSettings.HOSTNAME, "localhost"))) {
        Exception failure = assertThrows(Exception.class, () -> new MysqlDatabase(settings));
        CaptureException reported = CaptureException.of(settings, failure);
        assertFalse(reported.code().isTransient(), reported.getMessage());
      }
    }
  }

  private static String trustStore(Path authority, Path file) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    try (InputStream in = Files.newInputStream(authority);
        OutputStream out = Files.newOutputStream(file)) {
      store.setCertificateEntry(
          "authority", CertificateFactory.getInstance("X.509").generateCertificate(in));
      store.store(out, "changeit".toCharArray());
    }
    return file.toString();
  }

  @Test
  void anIdleLogHasBoundariesAndAKilledStreamIsAnOutage() throws Exception {
    SourceFixture source = Sources.of(TABLE);
    CaptureSettings settings = Sources.leastPrivileged(source, "t");
    try (var log = new RecordedLog(settings)) {
      log.drain();
      log.reached = null;
      log.drain();
      source.execute(
          "KILL "
              + source.number(
                  "SELECT id FROM information_schema.processlist"
                      + " WHERE command = 'Binlog Dump' AND user = DATABASE()"));
      SQLException failure =
          assertThrows(
              SQLException.class,
              () ->
                  Sources.await(
                      () -> {
                        log.reader.poll(10);
                        return false;
                      }));
      assertTrue(CaptureException.of(settings, failure).code().isTransient());
    }
  }

  @Test
  void closingEndsACallToAFrozenServer() throws Exception {
    SourceFixture source = Sources.of(TABLE);
    try (var proxy = new StallingProxy(source.server().port())) {
      var database =
          new MysqlDatabase(
              Sources.settings(source, "t")
                  .with(CaptureSettings.PORT, String.valueOf(proxy.port()))
                  .with("database.ssl.mode", "disabled"));
      var closed =
          proxy.stallAt(sql -> sql.contains("UTC_TIMESTAMP")).thenRunAsync(database::close);
      SQLException failure = assertThrows(SQLException.class, database::serverTime);
      assertThat(Throwables.getRootCause(failure), instanceOf(SocketException.class));
      closed.join();
    }
  }

  /** The listener accepts no connection, so it sends nothing. */
  @Test
  void aStreamWithoutHeartbeatsTimesOut() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var silent = new ServerSocket(0, 1, loopback);
        var socket = new Socket(loopback, silent.getLocalPort())) {
      var packets = new PacketReader(socket, Duration.ofMillis(50));
      assertThrows(
          SocketTimeoutException.class, () -> Sources.await(() -> packets.next(10) != null));
    }
  }
}
