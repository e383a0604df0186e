package dev.beamcdc.benchmarks.live;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Times a snapshot, and then the catching up with a backlog. For each it prints a line for each
 * replicator, with tabs between the job, the replicator, the elapsed seconds, the CPU seconds of
 * the client, the source and the sink, and the ledger's megabytes.
 */
public final class ReplicationTrial {
  private static final Duration LIMIT = Duration.ofMinutes(20);
  private static final int PROBES = 300;
  private static final String LEDGER_BYTES =
      "SELECT coalesce(sum(pg_total_relation_size(oid)), 0) FROM pg_class"
          + " WHERE relkind = 'r' AND starts_with(relname, 'beam_cdc_')";

  private record Side(Replicator replicator, Database sink) {}

  private final Database source;
  private final ServerCpu sourceCpu;
  private final ServerCpu sinkCpu;
  private final List<Side> sides = new ArrayList<>();

  private ReplicationTrial(DatabaseServer from, DatabaseServer to) {
    source = from.newDatabase();
    sourceCpu = new ServerCpu(from);
    sinkCpu = new ServerCpu(to);
  }

  /**
   * The arguments are an empty folder, the numbers of rows and of updates, whether PostgreSQL's
   * replication runs too, and the command that starts the launcher.
   */
  public static void main(String[] args) throws IOException, InterruptedException, SQLException {
    int rows = Integer.parseInt(args[1]);
    int updates = Integer.parseInt(args[2]);
    List<String> launcher = List.of(args).subList(4, args.length);
    try (var from = DatabaseServer.newPostgres();
        var to = DatabaseServer.newPostgres(Subscription.PROMPT_START)) {
      var trial = new ReplicationTrial(from, to);
      Database source = trial.source;
      if (Boolean.parseBoolean(args[3])) {
        Database sink = to.newDatabase();
        trial.sides.add(new Side(new Subscription(from.port(), source, sink), sink));
      }
      Database sink = to.newDatabase();
      var job =
          new LauncherJob(
              launcher, Path.of(args[0]), from.port(), source, LauncherJob.jdbcSink(sink));
      trial.sides.add(new Side(job, sink));

      source.execute(Orders.CREATE, Orders.insert(1, rows));
      trial.run("snapshot", rows, "open");
      if (updates > 0) {
        source.execute(Orders.pay(updates));
        trial.run("backlog", updates, "paid");
      }
    }
  }

  /** Runs each side until the orders up to an id have this status, and the tables are equal. */
  private void run(String job, int lastId, String status)
      throws IOException, InterruptedException, SQLException {
    settle(source);
    String checksum = value(source, Orders.CHECKSUM);
    for (Side side : sides) {
      String figures = time(side, lastId, status, checksum);
      side.replicator().stop();
      settle(side.sink());
      long ledger = Long.parseLong(value(side.sink(), LEDGER_BYTES)) / 1_000_000;
      System.out.println(job + "\t" + side.replicator().name() + "\t" + figures + "\t" + ledger);
    }
  }

  /** Leaves a server no work that would fall into the next measurement. */
  private static void settle(Database database) {
    database.execute("VACUUM ANALYZE", "CHECKPOINT");
  }

  private String time(Side side, int lastId, String status, String checksum)
      throws IOException, InterruptedException, SQLException {
    Replicator replicator = side.replicator();
    try (Connection sink = side.sink().connect();
        Statement statement = sink.createStatement()) {
      double sourceBefore = sourceCpu.seconds();
      double sinkBefore = sinkCpu.seconds();
      Instant start = Instant.now();
      replicator.start();
      while (!value(statement, "SELECT to_regclass('orders') IS NOT NULL").equals("t")) {
        pause(replicator, start);
      }
      awaitSample(sink, replicator, start, lastId, status);
      while (true) {
        // The checksum sees the table as it was when the clock stopped.
        statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        String figures =
            String.format(
                Locale.ROOT,
                "%.1f\t%.1f\t%.1f\t%.1f",
                Duration.between(start, Instant.now()).toMillis() / 1e3,
                replicator.clientCpu().toMillis() / 1e3,
                sourceCpu.seconds() - sourceBefore,
                sinkCpu.seconds() - sinkBefore);
        boolean equal = value(statement, Orders.CHECKSUM).equals(checksum);
        statement.execute("COMMIT");
        if (equal) {
          return figures;
        }
        System.err.println("The tables still differ, so this time will include a checksum.");
        pause(replicator, start);
      }
    }
  }

  /** Waits for evenly spaced rows and for the last ones, with one index look-up at a time. */
  private static void awaitSample(
      Connection sink, Replicator replicator, Instant start, int lastId, String status)
      throws IOException, InterruptedException, SQLException {
    int[] ids =
        IntStream.concat(
                IntStream.iterate(1, id -> id < lastId, id -> id + 1 + lastId / PROBES),
                IntStream.rangeClosed(Math.max(1, lastId - PROBES), lastId))
            .toArray();
    try (Statement statement = sink.createStatement();
        PreparedStatement probe =
            sink.prepareStatement("SELECT FROM orders WHERE id = ? AND status = ?")) {
      statement.execute("SET enable_seqscan = off");
      probe.setString(2, status);
      for (int id : ids) {
        probe.setLong(1, id);
        while (!probe.executeQuery().next()) {
          pause(replicator, start);
        }
      }
      statement.execute("RESET enable_seqscan");
    }
  }

  private static void pause(Replicator replicator, Instant start)
      throws IOException, InterruptedException {
    replicator.checkRunning();
    if (Instant.now().isAfter(start.plus(LIMIT))) {
      throw new IOException(replicator.name() + " did not make the tables equal in " + LIMIT);
    }
    Thread.sleep(50);
  }

  private static String value(Database database, String query) {
    return requireNonNull(database.query(query).get(0).get(0));
  }

  private static String value(Statement statement, String query) throws SQLException {
    try (ResultSet result = statement.executeQuery(query)) {
      result.next();
      return result.getString(1);
    }
  }
}
