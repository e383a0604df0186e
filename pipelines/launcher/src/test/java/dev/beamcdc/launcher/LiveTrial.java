package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Plays live cases side by side on one server, which two jobs follow: one into a database and one
 * into a topic. The jobs are stopped once and killed once, and each case takes its steps around the
 * signal that it asks for.
 */
final class LiveTrial implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(6);

  /** How long a table may differ from its source, while its job keeps up with the log. */
  private static final Duration GRACE = Duration.ofSeconds(Long.getLong("live.grace", 180));

  private static final String MARKER = "a-value-in-plain-sight";
  private static final String UDF =
      """
      public class Fn implements org.apache.flink.cdc.common.udf.UserDefinedFunction {
        public String eval(String value) { return %s; }
      }
      """;

  /** Its table shows when a job has caught up. */
  private static final LiveCase PULSE =
      new LiveCase(
          "pulse",
          null,
          "create table t (id int primary key, n int, v text); insert into t values (1, 0, '%s')"
              .formatted(MARKER),
          null,
          null,
          null,
          null,
          null,
          List.of(),
          null,
          null,
          null,
          false);

  private record Job(String name, LiveSink sink, LaunchedJob process) {
    boolean carries(LiveCase live) {
      return sink instanceof LiveDatabase || !live.needsSinkDatabase();
    }
  }

  private record Check(Job job, LiveCase live, String table, QueryResult expected) {
    Optional<String> difference() throws SQLException {
      return job.sink.difference(table, expected).map(it -> job.name + ": " + table + " " + it);
    }
  }

  private final Path folder;
  private final LiveSource source;
  private final LiveDatabase database;
  private final LiveTopic topic;
  private final List<Job> jobs = new ArrayList<>();
  private final List<LiveScript> scripts = new ArrayList<>();
  private final Map<String, String> faults = new HashMap<>();
  private Path udfJar;
  private boolean running;

  LiveTrial(Path folder, LiveSource source, LiveDatabase database, LiveTopic topic)
      throws IOException {
    this.folder = folder;
    this.source = source;
    this.database = database;
    this.topic = topic;
    for (var sink : Map.of("jdbc", database, "kafka", topic).entrySet()) {
      Path home = Files.createDirectories(folder.resolve(sink.getKey()));
      jobs.add(new Job(sink.getKey(), sink.getValue(), new LaunchedJob(home, "", PATIENCE)));
    }
    compileUdf("value");
  }

  /** The first fault of each case that has failed so far, by its name. */
  Map<String, String> faults() {
    return faults;
  }

  /** Throws only for what no single case can be blamed for, such as a job that ends. */
  void run(List<LiveCase> cases) throws Exception {
    setUp(PULSE);
    for (LiveCase live : cases) {
      setUp(live);
    }
    start();
    awaitFirstLoads();
    play("", "stop");
    compare("while running");

    for (Job job : jobs) {
      job.process.stop();
    }
    whileDown("stop");
    compare("after the stop");

    play("", "kill");
    for (Job job : jobs) {
      job.process.kill();
    }
    whileDown("kill");
    play("");
    compare("after the kill");

    for (Job job : jobs) {
      job.process.stop();
      lookBack(job);
    }
  }

  private void setUp(LiveCase live) throws IOException, SQLException {
    source.create(live);
    if (live.sinkSetup() != null) {
      database.execute(live.sinkSetup());
    }
    var script = new LiveScript(live);
    if (live.orRefused() == null || !isRefused(script)) {
      scripts.add(script);
    }
  }

  private boolean isRefused(LiveScript script) throws IOException {
    LiveCase live = script.live;
    String yaml = source.yaml(List.of(live), "unused") + "sink: {type: values}\n";
    Path file = Files.writeString(folder.resolve("alone.yaml"), yaml);
    Outcome check = Outcome.of("check", file.toString());
    String reason = check.err().replace(live.name(), "").toLowerCase(Locale.ROOT);
    if (check.status() != 0 && (check.status() != 2 || !reason.contains(live.orRefused()))) {
      faults.put(live.name(), "refused for another reason: " + check.err());
    }
    return check.status() != 0;
  }

  private void whileDown(String signal) throws Exception {
    running = false;
    pass(signal);
    play("start");
    pass("start");
    start();
  }

  private void pass(String signal) {
    scripts.stream().filter(it -> it.nextSignal().equals(signal)).forEach(LiveScript::takeStep);
  }

  /** Takes the steps of the cases that are heading for these signals, one of each in a round. */
  private void play(String... signals) throws Exception {
    while (true) {
      List<LiveScript> round =
          scripts.stream()
              .filter(it -> it.hasStepBeforeSignal() && List.of(signals).contains(it.nextSignal()))
              .toList();
      if (round.isEmpty()) {
        return;
      }
      for (LiveScript script : round) {
        take(script.live, script.takeStep());
      }
      if (running) {
        catchUp();
      }
    }
  }

  private void take(LiveCase live, JsonNode step) throws IOException {
    try {
      if (step.isTextual()) {
        source.execute(live, step.asText());
      } else if (step.has("sink")) {
        database.execute(step.get("sink").asText());
      } else if (step.has("udf")) {
        compileUdf(step.get("udf").asText());
      }
    } catch (SQLException | IllegalStateException e) {
      faults.putIfAbsent(live.name(), "the database refused a step: " + e.getMessage());
    }
  }

  private void compileUdf(String result) throws IOException {
    udfJar = UdfJar.of(folder, UdfJar.CURRENT, UDF.formatted(result));
  }

  private void start() throws Exception {
    for (Job job : jobs) {
      job.process.edit(yaml(job));
      job.process.start(
          LaunchedJob.today(),
          "--jar",
          udfJar.toString(),
          "--checkpointingInterval=500",
          "--parallelism=2");
    }
    running = true;
    catchUp();
  }

  private String yaml(Job job) throws IOException {
    ArrayNode masks = JsonNodeFactory.instance.arrayNode();
    List<String> reviewed = new ArrayList<>();
    ArrayNode rules = JsonNodeFactory.instance.arrayNode();
    ArrayNode routes = JsonNodeFactory.instance.arrayNode();
    List<LiveCase> cases = new ArrayList<>();
    for (LiveScript script : scripts) {
      if (job.carries(script.live)) {
        cases.add(script.live);
        script.addRules(rules);
        script.addRoutes(routes);
        script.addMasks(masks);
        script.addReviewed(reviewed);
      }
    }
    String review = "";
    if (!reviewed.isEmpty()) {
      reviewed.addAll(List.of("pulse.t.id", "pulse.t.n", "pulse.t.v"));
      review =
          "reviewed-columns: '%s', "
              .formatted(Files.write(folder.resolve("columns.txt"), reviewed));
    }
    return source.yaml(cases, job.name)
        + job.sink.yaml()
        + ("transform: " + rules + "\nroute: " + routes + "\nmask: " + masks + "\n")
        + ("pipeline: {" + review)
        + "route-mode: FIRST_MATCH, user-defined-function: [{name: tag, classpath: Fn}]}";
  }

  /** Otherwise a step could come before its table's first load, and test nothing. */
  private void awaitFirstLoads() throws Exception {
    for (Job job : jobs) {
      for (LiveScript script : scripts) {
        if (job.carries(script.live)) {
          for (String table : source.tablesWithRows(script.live)) {
            String copy = script.sinkTable(table);
            job.process.await(200, () -> job.sink.difference(copy, null).isPresent());
          }
        }
      }
    }
    for (Job job : jobs) {
      job.process.awaitCheckpoint(true);
    }
  }

  private void catchUp() throws Exception {
    source.execute(PULSE, "update t set n = n + 1");
    for (Check check : checks(PULSE)) {
      try {
        check.job.process.await(200, () -> check.difference().isEmpty());
      } catch (AssertionError e) {
        throw new AssertionError(check.difference().orElse("it caught up too late"), e);
      }
    }
  }

  private List<Check> checks(LiveCase live) throws SQLException {
    List<Check> checks = new ArrayList<>();
    for (var table : source.expected(live).entrySet()) {
      jobs.stream()
          .filter(job -> job.carries(live))
          .forEach(job -> checks.add(new Check(job, live, table.getKey(), table.getValue())));
    }
    return checks;
  }

  /** Holds every case that is over to its source, those of earlier rounds too. */
  private void compare(String when) throws Exception {
    List<Check> open = new ArrayList<>();
    for (LiveScript script : scripts) {
      if (script.isOver() && !faults.containsKey(script.live.name())) {
        open.addAll(checks(script.live));
      }
    }
    List<Check> all = List.copyOf(open);
    long deadline = System.nanoTime() + GRACE.toNanos();
    while (!open.isEmpty() && System.nanoTime() < deadline) {
      catchUp();
      Thread.sleep(500);
      open = differing(open);
      if (open.isEmpty()) {
        // A table may have been right only because its job had not got to it.
        open = differing(all);
      }
    }
    for (Check check : open) {
      check.difference().ifPresent(it -> faults.putIfAbsent(check.live.name(), when + ", " + it));
    }
  }

  private static List<Check> differing(List<Check> checks) throws SQLException {
    List<Check> differing = new ArrayList<>();
    for (Check check : checks) {
      if (check.difference().isPresent()) {
        differing.add(check);
      }
    }
    return differing;
  }

  /** Checks what must never have happened. */
  private void lookBack(Job job) throws IOException {
    String log = job.process.log();
    assertTrue(job.sink.everHeld(MARKER), "a secret in " + job.name + " would go unseen");
    for (LiveScript script : scripts) {
      LiveCase live = script.live;
      if (!script.isOver()) {
        faults.putIfAbsent(live.name(), "a case may stop the job once, and then kill it once");
      }
      if (live.secret() != null
          && (job.sink.everHeld(live.secret()) || log.contains(live.secret()))) {
        faults.merge(live.name(), job.name + " or its log got the secret", (a, b) -> a + "; " + b);
      }
      if (live.readOnce() && topic.wasReloaded(live.sinkTable("t"))) {
        faults.putIfAbsent(live.name(), "its table was loaded again");
      }
    }
    assertThat(log, not(containsString("Starting again")));
    assertThat(log, not(containsString(DatabaseServer.PASSWORD)));
  }

  @Override
  public void close() throws IOException, SQLException {
    for (Job job : jobs) {
      job.process.close();
      job.sink.close();
    }
    source.close();
  }
}
