package dev.beamcdc.launcher;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/**
 * The cases in {@code resources/live}. The property {@code live.cases} is a regular expression that
 * chooses some by names such as {@code mysql/no_key_stopped}. The jobs' files and logs stay in
 * {@code target/live-cases}.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS) // Each wait has its own limit.
class LiveCasesTest {
  private static final String CHOSEN = System.getProperty("live.cases", "(postgres|mysql)/.*");

  @TestFactory
  List<DynamicTest> eachSinkEndsEqualToItsSource() throws Exception {
    try (KafkaBroker broker = KafkaBroker.start()) {
      // The two take turns at the processors, since each mostly waits.
      var mysql = new FutureTask<>(() -> trial("mysql", DatabaseServer::newMariadb, broker));
      new Thread(mysql).start();
      List<DynamicTest> tests = trial("postgres", LiveCasesTest::newPostgres, broker);
      tests.addAll(mysql.get());
      tests.addAll(trial("mysql-xa", DatabaseServer::newMariadb, broker));
      tests.addAll(trial("postgres-reviewed", LiveCasesTest::newPostgres, broker));
      return tests;
    }
  }

  private static DatabaseServer newPostgres() {
    return DatabaseServer.newPostgres("--max_prepared_transactions=2", "--wal_keep_size=1GB");
  }

  private static List<DynamicTest> trial(
      String kind, Supplier<DatabaseServer> servers, KafkaBroker broker) throws Exception {
    List<LiveCase> cases = new ArrayList<>(LiveCase.read(kind + ".yaml"));
    cases.removeIf(live -> !(kind + "/" + live.name()).matches(CHOSEN));
    if (cases.isEmpty()) {
      return new ArrayList<>();
    }
    var source = new LiveSource(servers.get());
    cases.removeIf(live -> !live.runsOn(source.flavour()));
    var sink = new LiveDatabase(servers.get());
    try (var trial = new LiveTrial(newFolder(kind), source, sink, new LiveTopic(broker))) {
      try {
        trial.run(cases);
        return verdicts(kind, cases, trial.faults(), true);
      } catch (Exception | AssertionError e) {
        List<DynamicTest> tests = verdicts(kind, cases, trial.faults(), false);
        tests.add(dynamicTest(kind, () -> fail(kind + ": the jobs did not get through", e)));
        return tests;
      }
    }
  }

  private static List<DynamicTest> verdicts(
      String kind, List<LiveCase> cases, Map<String, String> faults, boolean finished) {
    List<DynamicTest> tests = new ArrayList<>();
    for (LiveCase live : cases) {
      String name = kind + "/" + live.name();
      tests.add(
          dynamicTest(
              name,
              () -> {
                if (faults.containsKey(live.name())) {
                  fail(name + ": " + faults.get(live.name()));
                }
                assumeTrue(finished, "its jobs did not get through");
              }));
    }
    return tests;
  }

  private static Path newFolder(String kind) throws IOException {
    Path all = Path.of(System.getProperty("build.directory"), "live-cases");
    return Files.createTempDirectory(Files.createDirectories(all), kind);
  }
}
