package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;

import com.google.common.base.Stopwatch;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.Flavour;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** A job with a small heap that copies a database of its own into PostgreSQL, and its stopwatch. */
final class LargeCopy implements AutoCloseable {
  private static final String HEAP = System.getProperty("scale.heap", "512m");
  private static final Duration PATIENCE = Duration.ofMinutes(40);

  /** The rows of a query, of which none is kept. */
  record Digest(String query, long rows, long sum) {}

  final DatabaseServer server;
  final Database source;
  final LaunchedJob job;
  final boolean isPostgres;
  private final DatabaseServer sinkServer = DatabaseServer.newPostgres();
  private final Database sink = sinkServer.newDatabase();
  private final Stopwatch clock = Stopwatch.createUnstarted();

  LargeCopy(Flavour flavour, Path folder) throws IOException {
    isPostgres = flavour == Flavour.POSTGRES;
    server =
        isPostgres
            ? DatabaseServer.newPostgres()
            : DatabaseServer.newMariadb("--max-allowed-packet=64M");
    source = server.newDatabase("shop");
    job = new LaunchedJob(folder, "", PATIENCE);
    connectTo(server.port());
    sink.execute("ALTER DATABASE " + sink.name() + " SET search_path = public, shop");
  }

  /** Writes the pipeline file. It captures the tables whose names start with {@code items}. */
  void connectTo(int port) throws IOException {
    job.edit(
        """
        sink: {type: jdbc, url: '%s', username: '${DB_USER}', password: '${DB_PASSWORD}'}
        source:
          hostname: 127.0.0.1
          port: %s
          username: ${DB_USER}
          password: ${DB_PASSWORD}
        """
                .formatted(sink.url(), port)
            + (isPostgres
                ? "  type: postgres\n  tables: shop.public.items\\.*\n  slot.name: copy\n"
                : "  type: mariadb\n  tables: shop.items\\.*\n"));
  }

  void createItems() {
    source.execute(
        "CREATE TABLE items (id INT PRIMARY KEY, v %s)"
            .formatted(isPostgres ? "TEXT" : "LONGTEXT"));
  }

  /** In one transaction. A value is a digest of 32 characters, repeated. */
  void insert(int first, int last, int repeats) {
    String numbers = isPostgres ? "generate_series(%s, %s) seq" : "seq_%s_to_%s";
    source.execute(
        "INSERT INTO items (id, v) SELECT seq, REPEAT(MD5(CONCAT(seq)), %s) FROM %s"
            .formatted(repeats, numbers.formatted(first, last)));
  }

  void start() throws IOException {
    if (!clock.isRunning()) {
      clock.start();
    }
    job.start(List.of("-Xmx" + HEAP, "-cp", System.getProperty("java.class.path")));
  }

  /**
   * How far the sink has come in {@code items}, whose ids count from 1 and arrive about in order.
   */
  long arrived() {
    return sink.query("SELECT 1 FROM pg_tables WHERE tablename = 'items'").isEmpty()
        ? 0
        : Long.parseLong(sink.query("SELECT COALESCE(MAX(id), 0) FROM items").get(0).get(0));
  }

  /**
   * How many rows the source's server has fetched, once it is idle. The scan of keys that finds
   * each chunk's end does not count.
   */
  long rowsRead() throws InterruptedException {
    String others =
        isPostgres
            ? "SELECT 1 FROM pg_stat_activity WHERE datname = 'shop' AND pid <> pg_backend_pid()"
            : "SELECT 1 FROM information_schema.processlist WHERE command IN ('Query', 'Execute')"
                + " AND id <> CONNECTION_ID()";
    while (!source.query(others).isEmpty()) {
      Thread.sleep(100);
    }
    String sql =
        isPostgres
            ? "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'items'"
            : "SELECT variable_value FROM information_schema.global_status WHERE variable_name = 'ROWS_SENT'";
    return Long.parseLong(source.query(sql).get(0).get(0));
  }

  List<Digest> digestSource(List<String> queries) throws SQLException {
    List<Digest> digests = new ArrayList<>();
    try (Connection connection = source.connect()) {
      for (String query : queries) {
        digests.add(digest(connection, query));
      }
    }
    return digests;
  }

  void awaitEqual(String what, String query) throws Exception {
    awaitEqual(what, digestSource(List.of(query)));
  }

  void awaitEqual(String what, List<Digest> expected) throws Exception {
    Deque<Digest> open = new ArrayDeque<>(expected);
    job.await(
        2_000,
        () -> {
          assertThat(job.log(), not(containsString("Starting again")));
          try (Connection connection = sink.connect()) {
            while (!open.isEmpty() && sinkHas(connection, open.peek())) {
              open.remove();
            }
          }
          return open.isEmpty();
        });
    report(what);
  }

  private static boolean sinkHas(Connection sink, Digest expected) throws SQLException {
    try (Statement statement = sink.createStatement();
        ResultSet count =
            statement.executeQuery("SELECT COUNT(*) FROM (" + expected.query + ") q")) {
      return count.next()
          && count.getLong(1) == expected.rows
          && digest(sink, expected.query).equals(expected);
    } catch (SQLException e) {
      // The table or a column is still to come.
      if (List.of("42P01", "42703").contains(e.getSQLState())) {
        return false;
      }
      throw e;
    }
  }

  private static Digest digest(Connection connection, String query) throws SQLException {
    long rows = 0;
    long sum = 0;
    // PostgreSQL's driver uses a cursor only inside a transaction.
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(1);
      try (ResultSet result = statement.executeQuery(query)) {
        for (; result.next(); rows++) {
          Hasher row = Hashing.murmur3_128().newHasher();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.putBytes((result.getString(i) + "|").getBytes(UTF_8));
          }
          sum += row.hash().asLong();
          // Only a table of many rows has small ones.
          result.setFetchSize(rows < 100 ? 1 : 10_000);
        }
      }
    } finally {
      connection.setAutoCommit(true);
    }
    return new Digest(query, rows, sum);
  }

  void report(String what) throws IOException {
    System.out.printf(
        Locale.ROOT, "%,6d s  %s%s%n", clock.elapsed().toSeconds(), what, job.peakMemory());
  }

  @Override
  public void close() {
    job.close();
    server.close();
    sinkServer.close();
  }
}
