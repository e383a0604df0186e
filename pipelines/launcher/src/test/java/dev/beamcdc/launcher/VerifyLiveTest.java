package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code verify} beside a streaming job, while the source is being written. */
class VerifyLiveTest {
  private static final String RULES =
      """
      transform:
        - source-table: items
          projection: id, n, SHA256(secret) AS secret
          filter: n % 5 <> 0
        - source-table: carts
          projection: \\*, __data_event_type__ AS kind
          converter-after-transform: SOFT_DELETE
        - source-table: history, pages
      """;
  private static final String CHECKPOINTS = "--checkpointingInterval=300";

  @TempDir Path folder;
  private VerifiedCopy copy;

  @Test
  void tellsWrongRowsFromLateOnes() throws Exception {
    play("postgres", folder);
  }

  /** {@link VerifyScaleIT} plays it on MariaDB. */
  void play(String vendor, Path folder) throws Exception {
    copy = new VerifiedCopy(vendor, vendor, folder);
    copy.source.execute(
        "CREATE TABLE items (id int PRIMARY KEY, n int, secret text)",
        "INSERT INTO items VALUES (101, 1, 'a'), (102, 2, 'b'), (103, 3, 'c')",
        "CREATE TABLE carts (id int PRIMARY KEY, n int)",
        "INSERT INTO carts VALUES (1, 1), (2, 2)",
        "CREATE TABLE history (n int)",
        "CREATE TABLE pages (id int PRIMARY KEY, hits int, body text)",
        "INSERT INTO pages VALUES (1, 0, '')");
    if (vendor.equals("postgres")) {
      copy.source.execute(
          "ALTER TABLE history REPLICA IDENTITY FULL",
          "ALTER TABLE pages ALTER body SET STORAGE EXTERNAL",
          "UPDATE pages SET body = repeat('b', 10000)");
    }
    try (var job = new LaunchedJob(folder, copy.yaml("initial", RULES), Duration.ofMinutes(4))) {
      job.start(LaunchedJob.today(), "--parallelism=1", CHECKPOINTS);
      job.await(100, () -> job.log().contains("Starting anew"));
      copy.verify(0);
      writesNothingByOtherRules();
      waitsForALoadThatIsDue();
      copy.source.execute("DELETE FROM carts WHERE id = 1");
      underWrites(() -> findsOnlyWhatIsWrong(vendor.equals("postgres")));
      job.await(200, this::isEqualBySql);
      givesUpOnAJobThatIsStuck();

      job.stop();
      repairsAheadOfAStoppedJob();
      job.start(LaunchedJob.today(), "--parallelism=1", CHECKPOINTS);
      job.await(200, () -> !copy.sink.query("SELECT 1 FROM history WHERE n = -1").isEmpty());
      job.await(200, this::isEqualBySql);
      copy.verify(0);
      assertEquals(2, copy.sink.query("SELECT 1 FROM carts WHERE kind = '-D'").size());
      job.stop();
    }
    if (vendor.equals("postgres")) {
      copy.source.execute("SELECT pg_drop_replication_slot('" + copy.source.name() + "')");
    }
  }

  private void writesNothingByOtherRules() throws IOException {
    String yaml = Files.readString(copy.file);
    copy.write(yaml.replace("SHA256(secret) AS secret", "secret"));
    assertThat(
        copy.verify(1, "--repair", "--table=items"),
        containsString("was started with another rule"));
    assertEquals(List.of(), copy.sink.query("SELECT 1 FROM items WHERE secret = 'a'"));
    copy.write(yaml);
  }

  /** No change in the log carries the new column's values. */
  private void waitsForALoadThatIsDue() {
    copy.source.execute("ALTER TABLE pages ADD label int DEFAULT 7");
    assertThat(copy.verify(0, "--table=pages"), containsString("1 row, equal"));
    assertEquals(List.of(List.of("7")), copy.sink.query("SELECT label FROM pages"));
  }

  /** PostgreSQL leaves a long text out of updates, so the job's writes do not mend it. */
  private void findsOnlyWhatIsWrong(boolean leavesBodyOut) {
    if (leavesBodyOut) {
      copy.sink.execute("UPDATE pages SET body = 'wrong'");
    }
    copy.sink.execute(
        "UPDATE items SET n = 9 WHERE id = 101",
        "DELETE FROM items WHERE id = 102",
        "INSERT INTO items VALUES (104, 4, 'x')",
        "INSERT INTO history VALUES (-5)");
    String report = copy.verify(0, "--repair");
    assertThat(
        report,
        allOf(
            containsString("1 missing, 1 extra, 1 differing, 3 repaired"),
            containsString(leavesBodyOut ? "1 equal, 3 repaired." : "2 equal, 2 repaired.")));
    String body = "SELECT body FROM pages";
    assertEquals(copy.source.query(body), copy.sink.query(body));
    if (leavesBodyOut) {
      namesAColumnThatIsWrongAtEveryWrite();
    }
  }

  private void namesAColumnThatIsWrongAtEveryWrite() {
    copy.sink.execute(
        "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.label = 0; RETURN NEW; END'",
        "CREATE TRIGGER spoil BEFORE UPDATE ON pages FOR EACH ROW EXECUTE FUNCTION spoil()",
        "ALTER TABLE pages ENABLE ALWAYS TRIGGER spoil");
    assertThat(
        copy.verify(0, "--table=pages"),
        allOf(
            containsString("1 kept changing"),
            containsString("'label' differed in the same way"),
            not(containsString("'hits'"))));
    copy.sink.execute("DROP TRIGGER spoil ON pages", "UPDATE pages SET label = 7");
  }

  private void givesUpOnAJobThatIsStuck() throws SQLException {
    try (Connection blocker = copy.sink.connect();
        Statement statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      statement.execute("SELECT 1 FROM items WHERE id = 103 FOR UPDATE");
      copy.source.execute("UPDATE items SET n = 8 WHERE id = 103");
      Outcome outcome = copy.tryToVerify("--wait=2");
      assertEquals(new Outcome(1, "", outcome.err()), outcome);
      assertThat(outcome.err(), containsString("the job did not catch up within 2 s"));
      blocker.rollback();
    }
  }

  /** The job will write these changes on top of the repairs, the older ones too. */
  private void repairsAheadOfAStoppedJob() {
    copy.source.execute(
        "UPDATE items SET n = 11 WHERE id = 101",
        "UPDATE items SET n = 12 WHERE id = 101",
        "UPDATE items SET n = 13 WHERE id = 102",
        "DELETE FROM items WHERE id = 102",
        "INSERT INTO items VALUES (105, 1, 'e'), (106, 1, 'f')",
        "DELETE FROM carts WHERE id = 2");
    assertThat(
        copy.verify(1, "--repair"),
        allOf(containsString("No job is running"), containsString("yet to mark them as deleted")));
    assertTrue(isEqualBySql());
    copy.source.execute(
        "DELETE FROM items WHERE id = 105",
        "INSERT INTO items VALUES (102, 14, 'g')",
        "INSERT INTO history VALUES (-1)");
  }

  private boolean isEqualBySql() {
    String history = "SELECT n FROM history ORDER BY n";
    return List.of(
            copy.source.query("SELECT id, n FROM items WHERE n % 5 <> 0 ORDER BY id"),
            copy.source.query(history))
        .equals(
            List.of(
                copy.sink.query("SELECT id, n FROM items ORDER BY id"), copy.sink.query(history)));
  }

  /** Few keys take few values, so rows often return to what they were a moment before. */
  private void underWrites(Runnable check) throws Exception {
    var done = new AtomicBoolean();
    var writer =
        new FutureTask<>(
            () -> {
              var random = new Random(16);
              try (Connection connection = copy.source.connect();
                  Statement statement = connection.createStatement()) {
                while (!done.get()) {
                  statement.execute("UPDATE pages SET hits = hits + 1");
                  int id = random.nextInt(40);
                  statement.execute("DELETE FROM items WHERE id = " + id);
                  if (random.nextBoolean()) {
                    statement.execute(
                        "INSERT INTO items VALUES (%s, %s, 's')".formatted(id, random.nextInt(3)));
                  }
                  statement.execute("INSERT INTO history VALUES (" + id + ")");
                  if (id % 4 == 0) {
                    statement.execute("DELETE FROM history WHERE n = " + id);
                  }
                  Thread.sleep(10);
                }
              }
              return true;
            });
    new Thread(writer).start();
    try {
      check.run();
    } finally {
      done.set(true);
      writer.get();
    }
  }
}
