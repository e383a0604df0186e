package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.common.base.Stopwatch;
import dev.beamcdc.io.testdb.Flavour;
import dev.beamcdc.io.testdb.StallingProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What is too large or too slow for the other tests of the database sources. {@code bin/test-scale}
 * runs it, and sets the properties.
 */
@Timeout(value = 3, unit = TimeUnit.HOURS) // Each wait has its own limit.
class SourceScaleIT {
  private static final int KEYS = Integer.getInteger("scale.keys", 5_000_000);
  private static final int TABLES = Integer.getInteger("scale.tables", 5_000);
  private static final int MILLION = 1_000_000;
  private static final String ITEMS = "SELECT id, v FROM items";

  @TempDir Path folder;
  private LargeCopy copy;

  static Stream<Flavour> servers() {
    return Stream.of(System.getProperty("scale.server", "postgres,mariadb").split(","))
        .map(server -> Flavour.valueOf(server.toUpperCase(Locale.ROOT)));
  }

  private void prepare(Flavour server, String what) throws IOException {
    System.out.println("\n" + server + ": " + what);
    copy = new LargeCopy(server, folder);
    copy.createItems();
  }

  @AfterEach
  void end() {
    if (copy != null) {
      copy.close();
    }
  }

  @ParameterizedTest
  @MethodSource("servers")
  void resume(Flavour server) throws Exception {
    prepare(server, "a kill at 90% of a snapshot of " + KEYS + " rows");
    copy.insert(1, KEYS, 1);
    copy.source.execute(copy.isPostgres ? "VACUUM ANALYZE items" : "ANALYZE TABLE items");
    copy.start();
    copy.job.await(100, () -> copy.arrived() >= KEYS * 0.9);
    copy.report("90% is in the sink; kill -9");
    copy.job.kill();
    assertThat("the kill came too late", copy.arrived(), lessThan((long) KEYS));

    copy.source.execute("DELETE FROM items WHERE MOD(id, 1000) = 1");
    var expected = copy.digestSource(List.of(ITEMS));
    long before = copy.rowsRead();
    copy.start();
    copy.awaitEqual("the sink equals the source", expected);
    copy.job.stop();
    long read = copy.rowsRead() - before;
    copy.report("after the kill the server read " + read + " rows");
    // The last tenth, and the seconds of reading since the last checkpoint.
    assertThat(read, lessThanOrEqualTo(KEYS / 2L));
  }

  @ParameterizedTest
  @MethodSource("servers")
  void rewrite(Flavour server) throws Exception {
    prepare(server, "a table of a million rows is rewritten during its snapshot");
    interruptSnapshot(copy.isPostgres ? "VACUUM FULL items" : "ALTER TABLE items FORCE");
    copy.awaitEqual("the sink equals the source", ITEMS);
  }

  @ParameterizedTest
  @MethodSource("servers")
  void alter(Flavour server) throws Exception {
    prepare(server, "a table of a million rows is altered during its snapshot");
    interruptSnapshot(
        copy.isPostgres
            ? "ALTER TABLE items ADD n INT DEFAULT 7, ALTER v TYPE TEXT USING UPPER(v)"
            : "ALTER IGNORE TABLE items ADD n INT DEFAULT 7 AFTER id, MODIFY v VARCHAR(20)");
    copy.awaitEqual("the sink equals the source", "SELECT id, n, v FROM items");
  }

  private void interruptSnapshot(String statement) throws Exception {
    copy.insert(1, MILLION, 3);
    copy.start();
    copy.job.await(100, () -> copy.arrived() >= MILLION / 10);
    long arrived = copy.arrived();
    copy.source.execute(statement, "DELETE FROM items WHERE MOD(id, 1000) = 1");
    copy.report("changed it with " + arrived + " rows in the sink");
    assertThat("the change came too late", arrived, lessThan(MILLION / 2L));
  }

  @ParameterizedTest
  @MethodSource("servers")
  void wide(Flavour server) throws Exception {
    prepare(server, "30 rows of 20 MB");
    int repeats = (20 << 20) / 32;
    copy.insert(1, 30, repeats);
    copy.start();
    copy.awaitEqual("the snapshot is in the sink", ITEMS);
    copy.insert(31, 60, repeats);
    copy.awaitEqual("30 more, from one transaction, are in the sink", ITEMS);
    copy.source.execute("UPDATE items SET v = UPPER(v) WHERE id <= 30");
    copy.awaitEqual("an update of 30 is in the sink", ITEMS);
  }

  @ParameterizedTest
  @MethodSource("servers")
  void million(Flavour server) throws Exception {
    prepare(server, "a transaction of a million rows");
    startStreaming();
    copy.insert(1, MILLION, 8);
    copy.report("committed");
    copy.job.await(100, () -> copy.arrived() >= MILLION / 2);
    copy.report("half is in the sink; kill -9");
    copy.job.kill();
    copy.start();
    copy.awaitEqual("the sink equals the source", ITEMS);
  }

  /** A transaction is never split between files. Its offsets have 32 bits, and so wrap. */
  @ParameterizedTest
  @MethodSource("servers")
  void binlog(Flavour server) throws Exception {
    assumeFalse(server == Flavour.POSTGRES);
    prepare(server, "a binlog past 4 GiB");
    copy.source.execute(
        "CREATE TABLE ballast (id INT PRIMARY KEY, n INT, body LONGBLOB)",
        "INSERT INTO ballast VALUES (1, 0, REPEAT('b', 2 << 20))");
    startStreaming();
    try (Connection connection = copy.source.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (int i = 1; i <= 1_100; i++) {
        statement.execute("UPDATE ballast SET n = n + 1");
        statement.execute("REPLACE INTO items VALUES (0, '%1$s'), (%1$s, 'new')".formatted(i));
      }
      connection.commit();
    }
    long largest =
        copy.source.query("SHOW BINARY LOGS").stream()
            .mapToLong(file -> Long.parseLong(file.get(1)))
            .max()
            .orElseThrow();
    assertThat(largest, greaterThan(4L << 30));
    copy.report("committed; the file has " + largest + " bytes");
    copy.awaitEqual("the sink equals the source", ITEMS);
    copy.job.kill();
    copy.source.execute("UPDATE items SET v = 'later' WHERE id IN (0, 1020, 1100)");
    copy.start();
    copy.awaitEqual("it does again after kill -9", ITEMS);
  }

  @ParameterizedTest
  @MethodSource("servers")
  void tables(Flavour server) throws Exception {
    prepare(server, TABLES + " tables");
    inEachTable("CREATE TABLE %s (id INT PRIMARY KEY, v TEXT)");
    inEachTable("INSERT INTO %s VALUES (1, '%<s'), (2, 'b')");
    List<String> queries = forEachTable("SELECT id, v FROM %s");
    copy.start();
    copy.awaitEqual("the snapshot is in the sink", copy.digestSource(queries));
    inEachTable("UPDATE %s SET id = 3 WHERE id = 1");
    copy.awaitEqual("an update of each is in the sink", copy.digestSource(queries));
    copy.job.awaitCheckpoint(true);
    copy.job.kill();
    inEachTable("DELETE FROM %s WHERE id = 2");
    copy.start();
    copy.awaitEqual("a delete from each is, after kill -9", copy.digestSource(queries));
  }

  private void inEachTable(String statement) {
    copy.source.execute(forEachTable(statement).toArray(String[]::new));
  }

  private static List<String> forEachTable(String statement) {
    return IntStream.range(0, TABLES).mapToObj(i -> statement.formatted("items" + i)).toList();
  }

  @ParameterizedTest
  @MethodSource("servers")
  void frozen(Flavour server) throws Exception {
    prepare(server, "a server that stops answering");
    try (var proxy = new StallingProxy(copy.server.port())) {
      copy.connectTo(proxy.port());
      startStreaming();
      freeze(proxy);
      copy.insert(1, 10, 1);
      proxy.resume();
      copy.awaitEqual("it answers new connections, and the job has caught up", ITEMS);

      freeze(proxy);
      copy.job.stop();
      copy.report("SIGTERM has ended the job");
      copy.insert(11, 20, 1);
      proxy.resume();
      copy.start();
      copy.awaitEqual("the resumed job has caught up", ITEMS);
    }
  }

  private void freeze(StallingProxy proxy) throws Exception {
    int logged = copy.job.log().length();
    Stopwatch silence = Stopwatch.createStarted();
    proxy.stall();
    copy.job.await(200, () -> copy.job.log().substring(logged).contains("Connecting again"));
    long seconds = silence.elapsed().toSeconds();
    copy.report("the job reported it after " + seconds + " s");
    assertThat(copy.job.log().substring(logged), containsString("127.0.0.1"));
    assertThat(seconds, lessThan(60L));
  }

  private void startStreaming() throws Exception {
    copy.insert(0, 0, 1);
    copy.start();
    copy.awaitEqual("the job is streaming", ITEMS);
    copy.job.awaitCheckpoint(true);
  }
}
