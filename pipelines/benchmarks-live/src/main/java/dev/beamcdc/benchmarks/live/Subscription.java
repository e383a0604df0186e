package dev.beamcdc.benchmarks.live;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.time.Duration;

/** PostgreSQL's own logical replication of the table {@code orders}. */
final class Subscription implements Replicator {
  /** Without it, a server can wait up to five seconds before it starts a subscription's worker. */
  static final String PROMPT_START = "--wal_retrieve_retry_interval=100ms";

  private final int port;
  private final Database source;
  private final Database sink;
  private boolean exists;

  Subscription(int port, Database source, Database sink) {
    this.port = port;
    this.source = source;
    this.sink = sink;
    sink.execute(Orders.CREATE);
  }

  @Override
  public String name() {
    return "PostgreSQL's replication";
  }

  @Override
  public void start() {
    if (exists) {
      sink.execute("ALTER SUBSCRIPTION native ENABLE");
      return;
    }
    source.execute("CREATE PUBLICATION native FOR TABLE orders");
    sink.execute(
        ("CREATE SUBSCRIPTION native CONNECTION 'host=%s port=%s user=%s password=%s dbname=%s'"
                + " PUBLICATION native")
            .formatted(
                DatabaseServer.HOST, port, source.username(), source.password(), source.name()));
    exists = true;
  }

  @Override
  public void stop() throws InterruptedException {
    awaitNoRow("pg_subscription_rel WHERE srsubstate <> 'r'");
    sink.execute("ALTER SUBSCRIPTION native DISABLE");
    awaitNoRow("pg_stat_subscription WHERE pid IS NOT NULL");
  }

  private void awaitNoRow(String relation) throws InterruptedException {
    while (!sink.query("SELECT 1 FROM " + relation).isEmpty()) {
      Thread.sleep(100);
    }
  }

  @Override
  public void checkRunning() {
    // The server restarts a worker that fails.
  }

  @Override
  public Duration clientCpu() {
    return Duration.ZERO;
  }
}
