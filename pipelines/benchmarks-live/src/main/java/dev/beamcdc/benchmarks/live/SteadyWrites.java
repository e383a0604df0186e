package dev.beamcdc.benchmarks.live;

import dev.beamcdc.io.testdb.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/** Commits at an even pace. Each transaction adds five orders, and pays the five before them. */
final class SteadyWrites implements Callable<Double> {
  /** Also the number of orders that the table must have at the start. */
  static final int INSERTS = 5;

  static final int CHANGES = 2 * INSERTS;

  private static final String WRITE =
      "WITH paid AS (UPDATE orders SET status = 'paid' WHERE id BETWEEN ? AND ?) "
          + Orders.insert("?", "?");

  private final Database source;
  private final long intervalNanos;
  private final AtomicLongArray sentAt;

  SteadyWrites(Database source, int changesPerSecond, int transactions) {
    this.source = source;
    this.intervalNanos = 1_000_000_000L * CHANGES / changesPerSecond;
    this.sentAt = new AtomicLongArray(transactions);
  }

  /** The first order that a transaction adds. They are numbered from 0. */
  static int firstId(int transaction) {
    return (transaction + 1) * INSERTS + 1;
  }

  /** The {@link System#nanoTime} at which the order's transaction was sent to the server. */
  long sentAt(int id) {
    return sentAt.get((id - 1) / INSERTS - 1);
  }

  /** Returns the changes a second that it reached. */
  @Override
  public Double call() throws SQLException {
    try (Connection connection = source.connect();
        PreparedStatement write = connection.prepareStatement(WRITE)) {
      connection.createStatement().execute("SET enable_seqscan = off");
      long start = System.nanoTime();
      for (int i = 0; i < sentAt.length(); i++) {
        LockSupport.parkNanos(start + i * intervalNanos - System.nanoTime());
        int first = firstId(i);
        write.setInt(1, first - INSERTS);
        write.setInt(2, first - 1);
        write.setInt(3, first);
        write.setInt(4, first + INSERTS - 1);
        sentAt.set(i, System.nanoTime());
        write.execute();
      }
      return 1e9 * CHANGES * sentAt.length() / (System.nanoTime() - start);
    }
  }
}
