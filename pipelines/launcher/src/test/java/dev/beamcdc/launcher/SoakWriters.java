package dev.beamcdc.launcher;

import dev.beamcdc.launcher.SoakTable.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Two sessions that write to a {@link Soak}'s tables at random, while migrations go on. */
final class SoakWriters implements AutoCloseable {
  private static final Duration PACE = Duration.ofMillis(60);

  /** A clash over a key or a lock, a server that is away, and a table or column that has gone. */
  private static final String EXPECTED = "(23|40|08|57|70|HY|0A).*|42(P01|703|S02|S22)|XX000";

  private final SoakSource source;
  private final SoakRecord record;
  private final Random seeds;
  private final List<CompletableFuture<Void>> sessions = new ArrayList<>();
  private volatile boolean writing;

  SoakWriters(SoakSource source, SoakRecord record, long seed) {
    this.source = source;
    this.record = record;
    seeds = new Random(seed);
  }

  void start() {
    writing = true;
    while (sessions.size() < 2) {
      var random = new Random(seeds.nextLong());
      sessions.add(CompletableFuture.runAsync(() -> write(random), it -> new Thread(it).start()));
    }
  }

  /** Throws what ended a session. */
  void stop() {
    writing = false;
    sessions.forEach(CompletableFuture::join);
    sessions.clear();
  }

  private void write(Random random) {
    while (writing) {
      try (Connection session = source.database.connect()) {
        session.setAutoCommit(false);
        while (writing) {
          LockSupport.parkNanos(PACE.toNanos());
          try {
            record.count("transactions", transact(session, random));
          } catch (SQLException e) {
            requireExpected(e);
            record.count("transactions", "refused by the server");
            session.rollback();
          }
        }
      } catch (SQLException e) {
        requireExpected(e);
        LockSupport.parkNanos(PACE.toNanos());
      }
    }
  }

  private static void requireExpected(SQLException e) {
    if (!String.valueOf(e.getSQLState()).matches(EXPECTED)) {
      throw new IllegalStateException("A writer failed with " + e.getSQLState(), e);
    }
  }

  private String transact(Connection session, Random random) throws SQLException {
    change(session, random);
    switch (random.nextInt(10)) {
      case 0 -> {
        session.rollback();
        return "rolled back";
      }
      case 1 -> {
        Savepoint savepoint = session.setSavepoint();
        change(session, random);
        session.rollback(savepoint);
        change(session, random);
        session.commit();
        return "committed after a rollback to a savepoint";
      }
      default -> {
        session.commit();
        return "committed";
      }
    }
  }

  private void change(Connection session, Random random) throws SQLException {
    try (Statement statement = session.createStatement()) {
      for (int i = random.nextInt(3); i >= 0; i--) {
        List<SoakTable> tables = List.copyOf(source.tables);
        SoakTable table = tables.get(Math.max(0, random.nextInt(tables.size() + 2) - 2));
        for (String sql : statements(table, random)) {
          statement.execute(sql);
        }
      }
    }
  }

  private List<String> statements(SoakTable table, Random random) {
    // Hot keys change many times between checkpoints. On the others a lost change stays lost.
    int id = random.nextInt(random.nextInt(4) == 0 ? 6 : table.keys() - 3);
    int other = random.nextInt(table.keys());
    int n = random.nextInt(SoakTable.NUMBERS);
    boolean isKeyless = table.kind == Kind.KEYLESS;
    String one = " WHERE id = " + table.key(id) + (isKeyless ? " AND n < " + n / 3 : "");
    String few =
        isKeyless ? one : " WHERE id BETWEEN " + table.key(id) + " AND " + table.key(id + 3);
    String update = "UPDATE " + table.name + " SET ";
    String delete = "DELETE FROM " + table.name;
    String insert = source.insert(table, IntStream.rangeClosed(id, id + 3), random);
    List<String> added = table.added;
    List<String> hidden = List.copyOf(table.hidden);
    int choice = random.nextInt(12);
    // Each cascade has MariaDB's child read again, after a pause that doubles.
    if (table.kind == Kind.PARENT && choice < 4 && random.nextInt(4) > 0) {
      return List.of(insert);
    }
    return switch (choice) {
      case 0 -> List.of(delete + few);
      case 1 -> List.of(delete + one, insert);
      case 2, 3 ->
          List.of(
              delete + " WHERE id = " + table.key(other) + (isKeyless ? " AND n = " + n : ""),
              update + "id = " + table.key(other) + one);
      case 4, 5 -> List.of(insert);
      case 6 -> List.of(update + "v = " + table.text("", random) + one);
      case 7 ->
          List.of(
              update
                  + Soak.pick(hidden, random)
                  + " = "
                  + table.text(SoakTable.HIDDEN, random)
                  + few);
      case 8, 9 ->
          List.of(
              update + (added.isEmpty() ? "v" : Soak.pick(added, random)) + " = '" + n + "'" + few);
      default -> List.of(update + "n = (n + " + n + ") % " + SoakTable.NUMBERS + few);
    };
  }

  @Override
  public void close() {
    writing = false;
  }
}
