package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.net.httpserver.HttpServer;
import dev.beamcdc.beam.verify.Verification;
import dev.beamcdc.change.Route;
import dev.beamcdc.change.Rules;
import dev.beamcdc.io.debezium.DatabaseChanges;
import dev.beamcdc.io.jdbc.JdbcChanges;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code verify} on a copy that a snapshot has made, through each kind of rule. */
class VerifyTest {
  private static final String RULES =
      """
      transform:
        - source-table: masked
          projection: SHA256(email) AS email, UPPER(name) AS name
        - source-table: filtered
          filter: n > 2
        - source-table: rekeyed
          projection: team, n
          primary-keys: team
        - source-table: unkeyed
          projection: n % 2 AS parity
        - source-table: shard[12]
          projection: __table_name__ AS shard, *
          primary-keys: shard, id
        - source-table: heap
      route:
        - {source-table: 'shard[12]', sink-table: public.shards}
        - {source-table: '\\.*', sink-table: public.<>, replace-symbol: <>}
      pipeline: {route-mode: FIRST_MATCH}
      """;

  private static final String REPORT =
      """
      public.filtered: 3 rows, 1 missing, 1 extra, 1 differing
        columns that differ: n (1)
        differing: id = 4 in n
        extra: id = 1
        missing: id = 3
      public.heap: 3 rows, 1 missing, 1 extra
      public.masked: 2 rows, 1 differing
        columns that differ: name (1)
        differing: email = %s in name
      public.rekeyed: 5 rows, 1 differing
        columns that differ: n (1)
        differing: team = 0 in n
      public.shards: 2 rows, 1 missing
        missing: shard = shard2, id = 1
      public.unkeyed: 5 rows, 2 missing
      Tables: 6 different.
      No job is running, so differences may be changes that were not copied yet.
      """;

  @TempDir Path folder;

  private VerifiedCopy copyThroughRules(String sink) throws Exception {
    var copy = new VerifiedCopy("postgres", sink, folder);
    copy.source.execute(
        "CREATE TABLE masked (email text PRIMARY KEY, name text, card text)",
        "INSERT INTO masked VALUES ('ada@secret', 'ada', '4111'), ('bob@secret', 'bob', '5500')",
        "CREATE TABLE filtered (id int PRIMARY KEY, n int)",
        "INSERT INTO filtered SELECT n, n FROM generate_series(1, 5) n",
        "CREATE TABLE rekeyed (id int PRIMARY KEY, team int, n int)",
        "INSERT INTO rekeyed SELECT n, n % 2, n FROM generate_series(1, 5) n",
        "CREATE TABLE unkeyed (id int PRIMARY KEY, n int)",
        "INSERT INTO unkeyed SELECT n, n FROM generate_series(1, 5) n",
        "CREATE TABLE shard1 (id int PRIMARY KEY, n int)",
        "CREATE TABLE shard2 (id bigint PRIMARY KEY, n numeric(6, 2), more text)",
        "INSERT INTO shard1 VALUES (1, 7); INSERT INTO shard2 VALUES (1, 7.5, 'x')",
        "CREATE TABLE heap (a text, b int)",
        "INSERT INTO heap VALUES ('x', NULL), ('x', NULL), ('y', 1)");
    copy.takeSnapshot(RULES);
    return copy;
  }

  /** Returns the report that is due. */
  private static String damage(VerifiedCopy copy) {
    copy.sink.execute(
        "UPDATE masked SET name = 'eve' WHERE name = 'ADA'",
        "DELETE FROM filtered WHERE id = 3",
        "UPDATE filtered SET n = NULL WHERE id = 4",
        "INSERT INTO filtered VALUES (1, 1)",
        // The first is the value of another source row with that key, and so is right.
        "UPDATE rekeyed SET n = 1",
        "DELETE FROM unkeyed WHERE parity = 0",
        "DELETE FROM shards WHERE shard = 'shard2'",
        "UPDATE heap SET a = 'x', b = NULL");
    return REPORT.formatted(
        copy.source.query("SELECT encode(sha256('ada@secret'), 'hex')").get(0).get(0));
  }

  @Test
  void findsAndRepairsWrongRowsThroughEachKindOfRule() throws Exception {
    VerifiedCopy copy = copyThroughRules("sqlite");
    assertThat(copy.verify(0), containsString("Tables: 6 equal."));
    String report = damage(copy);
    Outcome outcome = copy.tryToVerify();
    assertEquals(new Outcome(1, report, outcome.err()), outcome);
    assertThat(outcome.err(), allOf(containsString("Comparing"), not(containsString("secret"))));
    assertThat(copy.verify(1, "--table", "shard1"), containsString("Tables: 1 different."));

    assertThat(copy.verify(0, "--repair"), containsString("Tables: 6 repaired."));
    String heap = "SELECT a, b FROM heap ORDER BY a";
    assertEquals(copy.source.query(heap), copy.sink.query(heap));
    assertEquals(
        copy.source.query("SELECT id, n FROM filtered WHERE n > 2 ORDER BY id"),
        copy.sink.query("SELECT id, n FROM filtered ORDER BY id"));
    assertThat(copy.verify(0), containsString("Tables: 6 equal."));

    // A job would add this row once more.
    copy.source.execute("INSERT INTO heap VALUES ('y', 1)");
    assertThat(copy.verify(1, "--repair", "--table=heap"), containsString("beam-cdc reload"));
    assertEquals(3, copy.sink.query(heap).size());
    assertEquals(List.of(), copy.source.query("SELECT 1 FROM pg_publication"));
  }

  @Test
  void theManualsExamplesHold() throws Exception {
    String page = Files.readString(Path.of("../../docs/verifying.md"));
    assertThat(REPORT, containsString(page.replaceFirst("(?s).*?```text\n(.*?)```.*", "$1")));

    var copy = new VerifiedCopy("postgres", "sqlite", folder);
    copy.source.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
    copy.takeSnapshot("");
    copy.sink.execute("DELETE FROM t");
    var databaseSource =
        DatabaseChanges.postgres(DatabaseServer.HOST, copy.source.name() + ".public.t")
            .withPort(DatabaseServer.postgres().port())
            .withCredentials(DatabaseServer.USERNAME, DatabaseServer.PASSWORD);
    Rules rules = Rules.of().withRoutes(List.of(Route.of("t", "public.t")));
    var jdbcSink = JdbcChanges.write(copy.sink.url());
    Verification.Result result =
        new Verification(databaseSource, rules, jdbcSink).withRepair().run();
    assertEquals(1, result.tables().get(0).repaired());
    assertEquals(List.of(List.of("1")), copy.sink.query("SELECT id FROM t"));
  }

  @Test
  void aPipelineFindsTheSame() throws Exception {
    VerifiedCopy copy = copyThroughRules("postgres");
    assertEquals(damage(copy), copy.verify(1, "--profile=direct"));
    copy.verify(0, "--profile=flink-local", "--parallelism=2", "--repair", "--table", "filtered");
    assertEquals(
        copy.source.query("SELECT id, n FROM filtered WHERE n > 2 ORDER BY id"),
        copy.sink.query("SELECT id, n FROM filtered ORDER BY id"));
  }

  @Test
  void aLaterLoadSweepsARowThatOnlyARepairHasWritten() throws Exception {
    var copy = new VerifiedCopy("mariadb", "mariadb", folder);
    copy.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, n int)", "INSERT INTO t VALUES (1, 1)");
    copy.takeSnapshot("");
    copy.source.execute("INSERT INTO t VALUES (2, 2), (3, 3)");
    copy.sink.execute("ALTER TABLE t ADD CHECK (n <> 3)");
    assertThat(
        copy.verify(1, "--repair"),
        allOf(containsString("2 missing, 1 repaired"), containsString("The sink refused")));
    copy.source.execute("DELETE FROM t WHERE id > 1");
    copy.takeSnapshot("");
    assertEquals(List.of(List.of("1")), copy.sink.query("SELECT id FROM t"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mariadb"})
  void repairsASchemaFromADump(String vendor) throws Exception {
    var copy = new VerifiedCopy(vendor, vendor, folder);
    for (Database database : List.of(copy.source, copy.sink)) {
      database.execute(
          "CREATE TABLE users (id int PRIMARY KEY, email varchar(20) UNIQUE,"
              + " loud varchar(80) GENERATED ALWAYS AS (upper(email)) STORED)",
          "CREATE TABLE orders (id int PRIMARY KEY, owner int, FOREIGN KEY (owner)"
              + " REFERENCES users (id))");
    }
    copy.source.execute(
        "INSERT INTO users (id, email) VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')",
        "INSERT INTO orders VALUES (1, 1), (2, 2)");
    copy.takeSnapshot("");
    copy.verify(0);
    // The order is repaired before its owner, and each address is in another row's way.
    copy.sink.execute(
        "DELETE FROM orders WHERE id = 2",
        "DELETE FROM users WHERE id = 2",
        "UPDATE users SET email = 'x' WHERE id = 3",
        "UPDATE users SET email = 'c' WHERE id = 4",
        "UPDATE users SET email = 'd' WHERE id = 3",
        "INSERT INTO users (id, email) VALUES (9, 'b')");
    assertThat(copy.verify(0, "--repair"), containsString("Tables: 2 repaired."));
    for (String query :
        List.of("SELECT * FROM users ORDER BY 1", "SELECT * FROM orders ORDER BY 1")) {
      assertEquals(copy.source.query(query), copy.sink.query(query));
    }
  }

  @Test
  void whatLenientKeepsIsNoDifference() throws Exception {
    var copy = new VerifiedCopy("postgres", "postgres", folder);
    String merged = "route: [{source-table: '\\.*', sink-table: public.t}]\n";
    copy.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, old text, n int); INSERT INTO t VALUES (1, 'a', 2)",
        "CREATE TABLE gone (id int PRIMARY KEY); INSERT INTO gone VALUES (9)");
    copy.takeSnapshot(merged);
    copy.source.execute(
        "DROP TABLE gone", "ALTER TABLE t RENAME old TO new", "ALTER TABLE t ALTER n TYPE numeric");
    copy.takeSnapshot(merged);
    copy.sink.execute("UPDATE t SET old = 'kept'");
    assertThat(copy.verify(0, "--repair"), containsString("1 row, equal\n"));
    assertEquals(2, copy.sink.query("SELECT id FROM t").size());
  }

  @Test
  void makesNoPaidCallAndSaysWhatItCannotVerify() throws Exception {
    var calls = new AtomicInteger();
    var files = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    files.createContext(
        "/",
        exchange -> {
          calls.incrementAndGet();
          exchange.sendResponseHeaders(200, 1);
          exchange.getResponseBody().write('x');
          exchange.close();
        });
    files.start();
    try {
      var copy = new VerifiedCopy("postgres", "sqlite", folder);
      String url = "http://127.0.0.1:" + files.getAddress().getPort() + "/";
      for (String table : List.of("paid", "gated", "lost", "failing")) {
        copy.source.execute(
            "CREATE TABLE %s (id int PRIMARY KEY, url text, n int)".formatted(table),
            "INSERT INTO %s SELECT n, '%s' || n, n FROM generate_series(0, 2) n"
                .formatted(table, url));
      }
      copy.takeSnapshot(
          """
          transform:
            - source-table: paid
              projection: id, n, FETCH_CONTENT(url) AS body, UUID() AS tag, op_ts AS at
            - source-table: gated
              filter: FETCH_CONTENT(url) IS NOT NULL
            - source-table: failing
              projection: id, 10 / n AS share
            - source-table: lost
          pipeline: {fetch: {allow: ['%s']}, dead-letter: {path: rejected}}
          """
              .formatted(url));
      int paid = calls.get();
      copy.source.execute("CREATE TABLE unruled (id int PRIMARY KEY)");
      copy.sink.execute(
          "DROP TABLE lost", "DELETE FROM paid WHERE id = 1", "UPDATE paid SET n = 9 WHERE id = 2");
      assertThat(
          copy.verify(1, "--repair"),
          allOf(
              List.of(
                  containsString("paid: 3 rows, 1 missing, 1 differing, 1 repaired"),
                  containsString("Skipped, as volatile or paid for: body, tag, at"),
                  containsString("Use beam-cdc reload"),
                  containsString("gated: not verified: its filter is volatile"),
                  containsString("lost: not verified: the sink has no such table"),
                  containsString("unruled is held back: no rule matches it"),
                  containsString("failing: 3 rows, 1 missing\n"),
                  containsString("column 'share'"))));
      assertEquals(paid, calls.get());
      assertEquals(
          List.of(List.of("2", "x")), copy.sink.query("SELECT n, body FROM paid WHERE id = 2"));
    } finally {
      files.stop(0);
    }
  }

  @Test
  void runsFunctionsFromAJar() throws Exception {
    var copy = new VerifiedCopy("postgres", "sqlite", folder);
    copy.source.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a')");
    String jar =
        "--jar="
            + UdfJar.of(
                folder,
                UdfJar.CURRENT,
                "public class Fn implements org.apache.flink.cdc.common.udf.UserDefinedFunction {"
                    + " public String eval(String v) { return v + v; } }");
    copy.write(
        copy.yaml(
            "snapshot",
            """
            transform: [{source-table: t, projection: 'id, twice(v) AS v'}]
            pipeline: {user-defined-function: [{name: twice, classpath: Fn}]}
            """));
    new OperatedJob(copy.file).call(0, "run", "--profile=direct", jar);
    copy.sink.execute("UPDATE t SET v = 'a'");

    copy.verify(2);
    assertThat(copy.verify(0, "--repair", jar), containsString("1 differing, 1 repaired"));
    assertEquals(List.of(List.of("aa")), copy.sink.query("SELECT v FROM t"));
  }

  @Test
  void refusesWhatItCannotRead() throws Exception {
    var copy = new VerifiedCopy("postgres", "sqlite", folder);
    copy.source.execute("CREATE TABLE t (id int PRIMARY KEY)");
    copy.write(copy.yaml("snapshot", ""));
    copy.verify(2, "--table", "other");
    copy.verify(2, "--parallelism=2");
    copy.write(Files.readString(copy.file).replaceFirst("sink: .*", "sink: {type: values}"));
    assertThat(copy.tryToVerify().err(), containsString("needs a sink whose tables"));
    copy.verify(2);
    Outcome ofFile = Outcome.of("verify", "../examples/to-sqlite.yaml");
    assertEquals(2, ofFile.status());
    assertThat(ofFile.err(), containsString("needs a source whose tables"));
  }
}
