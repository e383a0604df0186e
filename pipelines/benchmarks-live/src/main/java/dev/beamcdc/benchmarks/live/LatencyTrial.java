package dev.beamcdc.benchmarks.live;

import static com.google.common.base.Preconditions.checkState;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.KafkaBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Times new rows from their commit to the sink. It prints a line for each route, with tabs between
 * the sink, the replicator, the changes a second, the median and the 99th percentile in
 * milliseconds, and the cores that the client used.
 */
public final class LatencyTrial {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  /** Where changes go, and what takes them there. */
  private enum Route {
    NATIVE,
    JDBC,
    KAFKA
  }

  private final DatabaseServer from;
  private final Path folder;
  private final List<String> launcher;
  private final int rate;
  private final int measured;

  private LatencyTrial(
      DatabaseServer from, Path folder, List<String> launcher, int rate, int seconds) {
    this.from = from;
    this.folder = folder;
    this.launcher = launcher;
    this.rate = rate;
    this.measured = rate * seconds / SteadyWrites.CHANGES;
  }

  /**
   * The arguments are an empty folder, the changes a second, the seconds to measure for, routes
   * with commas between them, and the command that starts the launcher.
   */
  public static void main(String[] args)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    try (var from = DatabaseServer.newPostgres()) {
      var trial =
          new LatencyTrial(
              from,
              Path.of(args[0]),
              List.of(args).subList(4, args.length),
              Integer.parseInt(args[1]),
              Integer.parseInt(args[2]));
      for (String route : args[3].split(",", -1)) {
        System.out.println(trial.run(Route.valueOf(route.toUpperCase(Locale.ROOT))));
      }
    }
  }

  private String run(Route route)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    Database source = from.newDatabase();
    source.execute(Orders.CREATE, Orders.insert(1, SteadyWrites.INSERTS));
    return route == Route.KAFKA
        ? "Kafka\t" + toKafka(source)
        : "PostgreSQL\t" + toPostgres(source, route);
  }

  private String toKafka(Database source)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    try (var broker = KafkaBroker.start();
        var topic =
            new Arrivals.InTopic(
                broker.address(), broker.createTopic(source.name() + ".public.orders", 1))) {
      String sink = "{type: kafka, properties.bootstrap.servers: '" + broker.address() + "'}";
      String figures = time(source, job(source, sink), topic);
      checkState(
          topic.records() == SteadyWrites.INSERTS + 2L * measured * SteadyWrites.CHANGES,
          "the topic does not have one record for each change");
      return figures;
    }
  }

  private String toPostgres(Database source, Route route)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    try (var to = DatabaseServer.newPostgres(Subscription.PROMPT_START)) {
      Database sink = to.newDatabase();
      Replicator replicator =
          route == Route.NATIVE
              ? new Subscription(from.port(), source, sink)
              : job(source, LauncherJob.jdbcSink(sink));
      try (var table = new Arrivals.InTable(sink)) {
        String figures = time(source, replicator, table);
        checkState(
            sink.query(Orders.CHECKSUM).equals(source.query(Orders.CHECKSUM)), "the copy differs");
        return figures;
      }
    }
  }

  private LauncherJob job(Database source, String sink) throws IOException {
    return new LauncherJob(launcher, folder, from.port(), source, sink);
  }

  /** The writes go on for twice the measured time, and their first half warms the job up. */
  private String time(Database source, Replicator replicator, Arrivals arrivals)
      throws IOException, InterruptedException, SQLException, ExecutionException {
    replicator.start();
    var watch = new Watch(replicator, arrivals, SteadyWrites.firstId(2 * measured));
    watch.awaitIdsBelow(SteadyWrites.firstId(0));
    var writes = new SteadyWrites(source, rate, 2 * measured);
    var writing = new FutureTask<>(writes);
    new Thread(writing).start();
    int first = SteadyWrites.firstId(measured);
    watch.awaitIdsBelow(first);
    long start = System.nanoTime();
    Duration cpuBefore = replicator.clientCpu();
    watch.awaitIdsBelow(watch.arrivedAt.length);
    double cores =
        (double) replicator.clientCpu().minus(cpuBefore).toNanos() / (System.nanoTime() - start);
    replicator.stop();

    double[] millis = new double[watch.arrivedAt.length - first];
    Arrays.setAll(millis, i -> (watch.arrivedAt[first + i] - writes.sentAt(first + i)) / 1e6);
    Arrays.sort(millis);
    return String.format(
        Locale.ROOT,
        "%s\t%,.0f\t%,.0f\t%,.0f\t%.2f",
        replicator.name(),
        writing.get(),
        millis[millis.length / 2],
        millis[(int) (millis.length * 0.99)],
        cores);
  }

  /** Notes when each order is first seen in the sink. */
  private static final class Watch {
    private final Instant deadline = Instant.now().plus(LIMIT);
    private final BitSet seen = new BitSet();
    private final Replicator replicator;
    private final Arrivals arrivals;
    final long[] arrivedAt;

    Watch(Replicator replicator, Arrivals arrivals, int endId) {
      this.replicator = replicator;
      this.arrivals = arrivals;
      this.arrivedAt = new long[endId];
    }

    void awaitIdsBelow(int end) throws IOException, InterruptedException, SQLException {
      for (int next = seen.nextClearBit(1); next < end; next = seen.nextClearBit(next)) {
        replicator.checkRunning();
        checkState(Instant.now().isBefore(deadline), "order %s did not arrive", next);
        arrivals.poll(next, this::note);
      }
    }

    private void note(int id) {
      if (!seen.get(id)) {
        seen.set(id);
        arrivedAt[id] = System.nanoTime();
      }
    }
  }
}
