package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.not;

import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the launcher with SIGKILL while its source is being written, and holds the sink to the rule
 * run as SQL after each recovery. These are the jobs that {@link Soak} has not: from a topic, into
 * SQLite, and the example's. The property {@code crash.seed} chooses the writes and the moments.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS) // Each wait has its own limit.
class CrashTest {
  private static final long SEED = Long.getLong("crash.seed", 1);
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  @TempDir Path folder;
  private final Random random = new Random(SEED);
  private CrashRoute route;
  private OrderTraffic traffic;
  private LaunchedJob job;
  private int wave;

  @AfterEach
  void end() throws IOException {
    if (job != null) {
      job.close();
    }
    if (traffic != null) {
      traffic.stop();
      System.out.println("seed " + SEED + ", " + traffic.commits() + " transactions");
    }
    if (route != null) {
      route.close();
    }
  }

  @Test
  void postgresToPostgres() throws Exception {
    route = DatabaseRoute.postgresToPostgres();
    begin();
    finish();
  }

  @Test
  void mariadbToSqlite() throws Exception {
    route = DatabaseRoute.mariadbToSqlite(folder);
    begin();
    finish();
  }

  @Test
  void kafkaToKafka() throws Exception {
    route = new KafkaRoute(folder);
    begin();
    start();
    awaitCatchUp();
    compare();
    traffic.start();

    killInStream();
    finish();
    assertThat(job.log(), containsString("Resuming from"));
  }

  /** Starts the job, and kills it in its snapshot. */
  private void begin() throws Exception {
    traffic = new OrderTraffic(route, random.nextLong());
    job = new LaunchedJob(folder, route.yaml(), PATIENCE);
    killInSnapshot();
    traffic.start();
  }

  private void finish() throws Exception {
    start();
    awaitCatchUp();
    route.restartServer();
    compare();
    job.stop();
    assertThat(route.differences(), is(List.of()));

    assertThat(job.log(), not(containsString(DatabaseServer.PASSWORD)));
  }

  private void killInSnapshot() throws Exception {
    route.markSnapshot(++wave);
    traffic.start();
    start();
    job.await(50, () -> route.arrived(wave) > 0);
    kill("in the snapshot");
    assertThat("the kill came too late", route.arrived(wave), lessThan(OrderTraffic.ROWS * 4L / 5));
    traffic.stop();
  }

  private void killInStream() throws Exception {
    job.awaitCheckpoint(true);
    traffic.addColumn();
    int commits = traffic.commits() + 5 + random.nextInt(40);
    job.await(10, () -> traffic.commits() >= commits);
    kill("in the stream");
  }

  /** Stops the writes, and waits for the sink to become equal. */
  private void compare() throws Exception {
    traffic.stop();
    awaitCatchUp();
    // Other workers can be behind the one that wrote the mark.
    long deadline = System.nanoTime() + PATIENCE.toNanos() / 3;
    job.await(1000, () -> route.differences().isEmpty() || System.nanoTime() > deadline);
    assertThat(job.log(), route.differences(), is(List.of()));
  }

  private void awaitCatchUp() throws Exception {
    traffic.mark(++wave);
    job.await(300, () -> route.arrived(wave) > 0);
  }

  private void start() throws IOException {
    job.start(LaunchedJob.today(), "--checkpointingInterval=500", "--parallelism=2");
  }

  private void kill(String moment) throws Exception {
    job.kill();
    System.out.println("killed " + moment);
  }
}
