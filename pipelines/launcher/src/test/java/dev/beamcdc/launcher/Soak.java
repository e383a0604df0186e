package dev.beamcdc.launcher;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Ascii;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.launcher.SoakTable.Kind;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * The life of one job, with everything that can happen to it in a seeded order. The sink must equal
 * the rules run as SQL whenever the job has caught up, and must never be given a hidden value.
 */
final class Soak implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** How long a table may differ from its source, once the job has caught up with the log. */
  private static final Duration GRACE = Duration.ofSeconds(Long.getLong("soak.grace", 150));

  /** Longer than the source bears silence. */
  private static final Duration LONG_FREEZE = Duration.ofSeconds(45);

  /** A long soak makes further kills until it has this many schema changes. */
  private static final double CHANGES_PER_KILL = 2.5;

  private final Path folder;
  private final Random random;
  private final SoakRecord record;
  private final SoakSource source;
  private final SoakSink sink;
  private final SoakWriters writers;
  private final SoakMigrations migrations;
  private final LaunchedJob job;
  private final String behavior;
  private final AtomicInteger chunkReads = new AtomicInteger();
  private volatile boolean isReadingLog;
  private int pulse;
  private int comparisons;
  private int logAtStart;
  private boolean hadOutage;

  Soak(Path folder, long seed, DatabaseServer server, SoakSink sink) throws IOException {
    this.folder = folder;
    this.sink = sink;
    random = new Random(seed);
    record = new SoakRecord(folder);
    source = new SoakSource(server, new Random(random.nextLong()));
    writers = new SoakWriters(source, record, random.nextLong());
    migrations = new SoakMigrations(source, record, new Random(random.nextLong()));
    behavior = pick(List.of("lenient", "evolve"), random);
    job = new LaunchedJob(folder, "", PATIENCE);
    source.server.proxy().watch(this::notice);
  }

  static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  SoakRecord record() {
    return record;
  }

  private void notice(String request) {
    if (request.contains("START_REPLICATION") || request.contains("@mariadb_slave_capability")) {
      isReadingLog = true;
    }
    if (request.contains(" ORDER BY \"") || request.contains(" ORDER BY `")) {
      chunkReads.incrementAndGet();
    }
  }

  /** A short soak leaves out what takes long. */
  void run(int kills) throws Exception {
    boolean isLong = kills >= 10;
    writers.start();
    killBeforeCheckpoint("before the job's first checkpoint");
    if (isLong) {
      killBeforeCheckpoint("before the job's first checkpoint");
      archiveClasses();
    }
    while (record.total("kills") < kills
        || (isLong && record.total("schema changes") < kills * CHANGES_PER_KILL)) {
      live(isLong);
      // Never twice between checkpoints, or a column could come and go without the job's knowing.
      if (random.nextInt(5) == 0) {
        migrations.changeHiddenColumn();
      }
      whileDown();
      if (random.nextInt(6) == 0 && record.total("kills") < kills) {
        killBeforeCheckpoint("again, before a checkpoint");
        whileDown();
      }
    }
    start();
    compare();
    assertTrue(
        record.total("transactions", "committed") > record.total("transactions") / 2,
        "Most writes failed");
    proveChecks();
  }

  /** One run, from its start to its kill. */
  private void live(boolean isLong) throws Exception {
    start();
    int actions = 3 + random.nextInt(3);
    // Some runs are killed while they still catch up, so that faults can pile up.
    int compareAt = random.nextInt(4) == 0 ? -1 : random.nextInt(actions);
    for (int i = 0; i < actions; i++) {
      if (i == compareAt) {
        compare();
      }
      act(isLong);
      pause(random.nextInt(700));
    }
    switch (random.nextInt(8)) {
      case 0 -> {
        job.awaitCheckpoint(false);
        kill("as a checkpoint began");
      }
      case 1 -> {
        job.awaitCheckpoint(true);
        kill("as a checkpoint completed");
      }
      case 2, 3, 4 -> killInLoad();
      case 5 -> {
        SoakServer server = freeze();
        pause(1500);
        kill("while a server was frozen");
        server.proxy().thaw();
      }
      default -> {
        pause(random.nextInt(1500));
        kill("at a random moment");
      }
    }
  }

  private void act(boolean mayTakeLong) throws Exception {
    switch (random.nextInt(20)) {
      case 0 -> {
        boolean ofSource = random.nextBoolean();
        record.step("outages", ofSource ? "source restarted" : "sink restarted", "");
        hadOutage = true;
        (ofSource ? source.server : sink.server()).restart().run();
      }
      case 1 -> {
        SoakServer server = freeze();
        boolean isLong = random.nextInt(6) == 0 && mayTakeLong;
        pause(isLong ? LONG_FREEZE.toMillis() : 2000);
        server.proxy().thaw();
      }
      case 2 -> reload(pickChanging());
      case 3, 4 -> migrations.writeObscurely();
      default -> migrations.play();
    }
  }

  private void whileDown() throws Exception {
    if (random.nextBoolean()) {
      migrations.play();
    }
    SoakTable table = pickChanging();
    switch (random.nextInt(10)) {
      case 0, 1, 2, 3 -> edit(table);

      case 4 -> reload(table);
      case 5 -> {
        if (sink.lose(table.name)) {
          record.step("reloads", "the sink's table was dropped", table.name);
        }
      }
      default -> {}
    }
  }

  private SoakTable pickChanging() {
    return pick(source.tables(SoakTable.CHANGING), random);
  }

  private void edit(SoakTable table) {
    SoakRule.Edit edit = pick(List.of(SoakRule.Edit.values()), random);
    SoakRule rule = table.rule.after(edit, table.kind, random);
    (table.kind == Kind.GUEST ? source.tables(Kind.GUEST, Kind.HEIR) : List.of(table))
        .forEach(it -> it.rule = rule);
    record.step("rule edits", Ascii.toLowerCase(edit.name()), table.name + " " + rule);
  }

  private void reload(SoakTable table) {

    record.step("reloads", "asked for", table.name);
    requireSuccess(command("reload", source.pattern(table.name)));
  }

  private void verify() throws Exception {
    // A table that the job holds back or is still loading counts as not verified.
    String tables =
        source.tables.stream().map(it -> source.pattern(it.name)).collect(joining(", "));
    job.await(
        1000,
        () -> {
          Outcome outcome = command("verify", tables);
          if (outcome.out().matches("(?s).*is (being|waiting to be) loaded.*")) {
            return false;
          }
          requireSuccess(outcome);
          return true;
        });
  }

  private Outcome command(String name, String tables) {
    return Outcome.of(name, folder.resolve("job.yaml").toString(), "--table", tables);
  }

  private static void requireSuccess(Outcome outcome) {
    assertEquals(0, outcome.status(), outcome.toString());
    assertFalse(outcome.toString().contains(SoakTable.HIDDEN), outcome.toString());
  }

  private SoakServer freeze() {
    boolean ofSource = random.nextBoolean();
    record.step("outages", ofSource ? "source frozen" : "sink frozen", "");
    hadOutage = true;
    SoakServer server = ofSource ? source.server : sink.server();
    server.proxy().freeze();
    return server;
  }

  private void killInLoad() throws Exception {
    int reads = chunkReads.get() + 1 + random.nextInt(4);
    reload(pick(source.tables(Kind.PLAIN, Kind.SECRET_KEY, Kind.PARTITIONED, Kind.UNIQUE), random));
    boolean loading = await(Duration.ofSeconds(20), 2, () -> chunkReads.get() >= reads);
    // The load goes on for at least a checkpoint after its last chunk.
    pause(random.nextBoolean() ? 0 : random.nextInt(300));
    kill(loading ? "during a load" : "at a random moment");
  }

  private void killBeforeCheckpoint(String moment) throws Exception {
    List<File> before = job.completeCheckpoints();
    isReadingLog = false;
    // Flink takes the first at a random moment within the interval.
    launch(Duration.ofMinutes(30), List.of());
    job.await(20, () -> isReadingLog);
    pause(random.nextInt(2500));
    kill(before.containsAll(job.completeCheckpoints()) ? moment : "at a random moment");
  }

  /** Has later starts take half of the time. Java writes the archive as it exits. */
  private void archiveClasses() throws Exception {
    boolean allJars =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .allMatch(it -> it.endsWith(".jar"));
    start(
        allJars
            ? List.of(
                "-XX:ArchiveClassesAtExit=" + archive(), "-Xlog:cds=off", "-Xlog:cds+dynamic=off")
            : List.of());
    compare();
    job.stop();
    record.step("stops", "with SIGTERM", "");
  }

  private Path archive() {
    return folder.resolve("classes.jsa");
  }

  private void start() throws Exception {
    start(List.of());
  }

  private void start(List<String> javaOptions) throws Exception {
    launch(Duration.ofMillis(300), javaOptions);
    job.awaitCheckpoint(true);
  }

  private void launch(Duration checkpointInterval, List<String> javaOptions) throws Exception {
    List<String> java = new ArrayList<>(javaOptions);
    if (Files.exists(archive())) {
      java.add("-XX:SharedArchiveFile=" + archive());
    }
    java.add("-Xmn128m");
    java.addAll(LaunchedJob.today());
    job.edit(
        source.yaml() + sink.yaml() + "pipeline: {schema.change.behavior: " + behavior + "}\n");
    record.note("start");
    job.start(java, "--parallelism=2", "--checkpointingInterval=" + checkpointInterval.toMillis());
    hadOutage = false;
  }

  private void kill(String moment) throws Exception {
    job.kill();
    record.step("kills", moment, "");
    String log = job.log();
    assertFalse(
        !hadOutage && log.indexOf("Starting again", logAtStart) >= 0,
        "The job failed without an outage");
    logAtStart = log.length();
  }

  /** Stops the writes for as long as it takes the job to make the sink equal. */
  private void compare() throws Exception {
    writers.stop();
    catchUp();
    var comparison = new SoakComparison(source, sink);
    long deadline = System.nanoTime() + GRACE.toNanos();
    Map<String, String> differences = comparison.differences();
    while (!differences.isEmpty() && System.nanoTime() < deadline) {
      pause(400);
      differences = comparison.differences(differences.keySet());
      if (differences.isEmpty()) {
        // A table may have been right only because the job had not got to it.
        differences = comparison.differences();
      }
    }
    assertTrue(differences.isEmpty(), "The sink differs from the rules run as SQL: " + differences);
    searchForHiddenValues();
    record.step("comparisons", "with the rules run as SQL", "");
    if (sink.isVerifiable() && comparisons++ % 6 == 0) {
      record.step("comparisons", "by verify", "");
      verify();
    }
    writers.start();
  }

  private void searchForHiddenValues() throws IOException {
    assertFalse(sink.wasGivenHiddenValue(), "The sink was given a hidden value");
    assertFalse(job.log().contains(SoakTable.HIDDEN), "The log has a hidden value");
    assertFalse(job.log().contains(DatabaseServer.PASSWORD), "The log has the password");
  }

  /** Shows that the search and the comparison can fail, which spoils the sink for both. */
  private void proveChecks() throws Exception {
    writers.stop();
    catchUp();
    searchForHiddenValues();
    source.database.execute("UPDATE " + SoakSource.PULSE + " SET v = '" + SoakTable.HIDDEN + "'");
    catchUp();
    assertTrue(sink.wasGivenHiddenValue(), "A leak would go unseen");
    job.stop();
    source.database.execute("INSERT INTO steady VALUES (-1, 9, 'never copied', NULL)");
    assertThat(
        new SoakComparison(source, sink).differences().get("steady"),
        containsString("missing {id='-1'"));
  }

  private void beat() {
    source.database.execute("UPDATE " + SoakSource.PULSE + " SET n = " + ++pulse);
  }

  private boolean hasCaughtUp() throws SQLException {
    return sink.rows(SoakSource.PULSE).stream()
        .anyMatch(row -> String.valueOf(pulse).equals(row.get("n")));
  }

  private void catchUp() throws Exception {
    beat();
    job.await(150, this::hasCaughtUp);
  }

  private void pause(long millis) throws Exception {
    await(Duration.ofMillis(millis), 20, () -> false);
  }

  /** Returns whether the condition came true in time. Fails if the job ends. */
  private boolean await(Duration limit, int everyMillis, Callable<Boolean> condition)
      throws Exception {
    long deadline = System.nanoTime() + limit.toNanos();
    job.await(everyMillis, () -> System.nanoTime() >= deadline || condition.call());
    return condition.call();
  }

  @Override
  public void close() throws IOException, SQLException {
    writers.close();
    job.close();
    sink.close();
    source.close();
  }
}
