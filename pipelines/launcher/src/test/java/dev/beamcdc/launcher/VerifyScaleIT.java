package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Stopwatch;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code verify} on pgbench's tables. {@code bin/test-scale} runs it, and sets the properties. */
@Timeout(value = 3, unit = TimeUnit.HOURS)
class VerifyScaleIT {
  private static final int KEYS = Integer.getInteger("scale.keys", 5_000_000);
  private static final String HEAP = System.getProperty("scale.heap", "512m");
  private static final int ACCOUNTS_PER_SCALE = 100_000;
  private static final String RULES =
      """
      transform:
        - source-table: pgbench_accounts
          projection: \\*, SHA256(filler) AS filler
        - source-table: \\.*
      """;

  @TempDir Path folder;
  private VerifiedCopy copy;

  @BeforeEach
  void prepare() {
    copy = new VerifiedCopy("postgres", "postgres", folder);
  }

  @Test
  void verify() throws Exception {
    pgbench("--initialize", "--scale=" + Math.max(1, KEYS / ACCOUNTS_PER_SCALE)).end(0);
    copy.write(copy.yaml("snapshot", RULES));
    timed("the snapshot", HEAP, 0, "run");
    timed("verify of an equal copy", HEAP, 0, "verify");
    copy.sink.execute(
        "UPDATE pgbench_accounts SET abalance = 1 WHERE aid = 77777",
        "DELETE FROM pgbench_accounts WHERE aid = 12345",
        "INSERT INTO pgbench_accounts (aid) VALUES (0)");
    assertThat(
        timed("verify with three wrong rows", HEAP, 1, "verify"),
        allOf(
            containsString(" rows, 1 missing, 1 extra, 1 differing\n"),
            containsString("differing: aid = 77777 in abalance\n"),
            containsString("missing: aid = 12345\n"),
            containsString("extra: aid = 0\n")));
  }

  @Test
  void repair() throws Exception {
    pgbench("--initialize", "--scale=" + Math.max(1, KEYS / 5 / ACCOUNTS_PER_SCALE)).end(0);
    copy.write(copy.yaml("snapshot", RULES));
    timed("the snapshot", HEAP, 0, "run");
    copy.sink.execute("UPDATE pgbench_accounts SET abalance = aid");
    assertThat(
        timed("a repair of every row", "128m", 0, "verify", "--repair"),
        containsString("Tables: 3 equal, 1 repaired."));
    assertEquals(List.of(), copy.sink.query("SELECT 1 FROM pgbench_accounts WHERE abalance <> 0"));
  }

  @Test
  void pgbench() throws Exception {
    pgbench("--initialize").end(0);
    copy.source.execute("ALTER TABLE pgbench_history REPLICA IDENTITY FULL");
    try (var job = new LaunchedJob(folder, copy.yaml("initial", RULES), Duration.ofMinutes(20))) {
      job.start(List.of("-Xmx" + HEAP, "-cp", System.getProperty("java.class.path")));
      job.await(100, () -> job.log().contains("Starting anew"));
      copy.verify(0);
      try (Started load = pgbench("--client=4", "--rate=200", "--time=10000")) {
        for (int run = 1; run <= 10; run++) {
          Stopwatch clock = Stopwatch.createStarted();
          Outcome outcome = copy.tryToVerify();
          System.out.println("Run " + run + ", " + clock + ":\n" + outcome.err() + outcome.out());
          assertThat(outcome.out(), containsString("Tables: 4 equal."));
        }
        assertTrue(load.process().isAlive(), load.log());
      }
      job.stop();
    }
  }

  @Test
  void mariadb() throws Exception {
    new VerifyLiveTest().play("mariadb", folder);
  }

  private Started pgbench(String... options) throws IOException {
    List<String> command = new ArrayList<>(List.of("pgbench"));
    command.addAll(List.of(options));
    command.add(copy.source.url().substring("jdbc:".length()));
    var builder = new ProcessBuilder(command);
    builder.environment().put("PGUSER", DatabaseServer.USERNAME);
    builder.environment().put("PGPASSWORD", DatabaseServer.PASSWORD);
    return Started.of(builder, folder);
  }

  /** Runs a command of the launcher in a process with a small heap, and returns its output. */
  private String timed(String what, String heap, int status, String... command) throws Exception {
    ProcessBuilder builder = Outcome.process(command);
    builder.command().add(copy.file.toString());
    builder.command().replaceAll(it -> it.startsWith("-XX:Tiered") ? "-Xmx" + heap : it);
    Stopwatch clock = Stopwatch.createStarted();
    try (Started started = Started.of(builder, folder)) {
      String output = started.end(status);
      System.out.println(what + " took " + clock.elapsed().toSeconds() + " s");
      return output;
    }
  }
}
