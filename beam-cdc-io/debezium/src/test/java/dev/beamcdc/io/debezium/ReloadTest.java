package dev.beamcdc.io.debezium;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.beam.Cdc;
import dev.beamcdc.beam.connector.SinkContents;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.UnmatchedTables;
import dev.beamcdc.change.merge.FinalTable;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.io.debezium.capture.Phase;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.Vendor;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.vector.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;

/** What the source decides by itself: which tables it captures, holds back and reads again. */
class ReloadTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))";
  private static final String ROWS = "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')";
  private static final String OTHER = "CREATE TABLE u (id INT PRIMARY KEY)";
  private static final String ALL = "SELECT * FROM t";

  private static Rules rules(String projectionOfT) {
    return Rules.of(
        TransformRule.forTables("t").withProjection(projectionOfT), TransformRule.forTables("u"));
  }

  /** The rows that a keyed sink ends with, if each run's changes go through that run's rules. */
  private static final class Sink {
    private final List<ChangeBatch> batches = new ArrayList<>();

    List<String> take(Follower job, Rules rules) {
      try (var session = rules.environment().open()) {
        for (ChangeBatch batch : job.of("t")) {
          session.runInParts(
              Selection.all(batch.size()),
              (rows, call) -> CompiledRules.of(rules).apply(batch.select(rows), call),
              result -> batches.add(result.output()));
        }
      }
      job.batches.clear();
      return FinalTable.of(batches).rows().map(row -> row.values().toString()).sorted().toList();
    }
  }

  @OnEachServer
  void anEditedRuleReloadsItsTableAlone(Vendor vendor) throws IOException {
    SourceFixture source = SourceFixture.of(vendor, TABLE, ROWS, OTHER);
    ReadDatabaseChanges read = source.read("\\.*");
    var sink = new Sink();
    try (Follower job = new Follower(read.withRules(rules("id, v"))).untilStreaming()) {
      sink.take(job, rules("id, v"));

      job.restart(read.withRules(rules("id ,  v"))).untilStreaming();
      assertEquals(List.of(), job.changes());

      Rules otherKeys = rules("id + 10 AS id, UPPER(v) AS v");
      job.restart(read.withRules(otherKeys));
      source.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 'x' WHERE id = 2");
      job.untilStreaming();
      assertEquals(List.of(1L, 0L), List.of(job.loads("t"), job.loads("u")));
      assertEquals(List.of("[12, X]", "[13, C]"), sink.take(job, otherKeys));
    }
  }

  @OnEachServer
  void aBacklogIsPassedOnAsFarAsItFitsTheEditedRule(Vendor vendor) throws IOException {
    SourceFixture source = SourceFixture.of(vendor, TABLE, OTHER);
    ReadDatabaseChanges read = source.read("\\.*");
    try (Follower job = new Follower(read.withRules(rules("*"))).untilStreaming()) {
      job.restart(read.withRules(rules("*, MD5(w) AS w")));
      source.execute(
          "INSERT INTO t VALUES (1, 'a')",
          "ALTER TABLE t ADD w VARCHAR(9)",
          "INSERT INTO t VALUES (2, 'b', 'c')");
      job.batches.clear();
      assertEquals(
          List.of("INSERT [2, b, c]", "TRUNCATE", "READ [1, a, null]", "READ [2, b, c]"),
          job.untilStreaming().changes());
    }
  }

  @Test
  void nothingPassesUnderAnEditedRuleUntilACheckpointKnowsOfTheEdit() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE, ROWS, OTHER);
    ReadDatabaseChanges read = source.read("\\.*");
    try (Follower job = new Follower(read.withRules(rules("*"))).untilStreaming()) {
      job.restart(read.withRules(rules("id, UPPER(v) AS v"))).finalizing(false).batches.clear();
      source.execute("UPDATE t SET v = 'x' WHERE id = 1");
      int[] polls = {0};
      job.until(() -> !job.progress().isSettled()).until(() -> polls[0]++ > 50);
      assertEquals(List.of(), job.changes());

      assertEquals(1, job.finalizing(true).untilStreaming().loads("t"));
    }
  }

  @OnEachServer
  void aTableWithoutARuleIsRefusedAtFirstAndHeldBackLater(Vendor vendor) throws IOException {
    SourceFixture source = SourceFixture.of(vendor, TABLE, ROWS, OTHER);
    ReadDatabaseChanges read = source.read("\\.*").withRules(rules("id, MD5(v) AS v"));
    try (Follower job = new Follower(read).untilStreaming()) {
      source.execute(
          "CREATE TABLE bak (id INT PRIMARY KEY, v VARCHAR(9))",
          "INSERT INTO bak SELECT * FROM t",
          "INSERT INTO u VALUES (1)");
      job.untilStreaming().restart().untilStreaming();
      assertEquals(List.of(), job.of("bak"));
      assertEquals(List.of("[1]"), job.table("u"));

      Rules passing = rules("id, MD5(v) AS v").withUnmatchedTables(UnmatchedTables.PASS);
      job.restart(read.withRules(passing)).untilStreaming();
      assertEquals(source.rows(ALL), job.table("bak"));
      assertEquals(1, job.loads("t"));
    }
    try (Follower first = new Follower(read)) {
      assertThat(
          assertThrows(CaptureException.class, first::untilStreaming).getMessage(),
          containsString("bak: no rule matches it"));
    }
    assertThat(
        assertThrows(MistakeException.class, () -> read.check(rules("id"))).getMessage(),
        containsString("no rule matches these captured tables: " + source.name("bak")));
    read.resuming().check(rules("id"));
    assertThrows(MistakeException.class, () -> read.resuming().check(rules("idd")));
  }

  @OnEachServer
  void aTableWhoseMaskedColumnIsRenamedIsHeldBack(Vendor vendor) throws IOException {
    SourceFixture source = SourceFixture.of(vendor, TABLE, ROWS, OTHER);
    ReadDatabaseChanges read = source.read("\\.*").withRules(rules("*, MD5(v) AS v"));
    try (Follower job = new Follower(read).untilStreaming()) {
      source.execute(
          "ALTER TABLE t RENAME COLUMN v TO w",
          "INSERT INTO t VALUES (4, 'secret')",
          "INSERT INTO u VALUES (1)");
      job.untilStreaming();
      assertEquals(List.of("[1]"), job.table("u"));
      assertThat(job.changes(), not(hasItem(containsString("secret"))));
    }
  }

  @Test
  void theCopiesOfOnlineSchemaChangeToolsStayOutEvenWithoutRules() throws IOException {
    SourceFixture source =
        SourceFixture.of(Vendor.MARIADB, TABLE, ROWS, "CREATE TABLE _x_new LIKE t");
    try (Follower job = new Follower(source.read("\\.*")).untilStreaming()) {
      source.execute(
          "CREATE TABLE __t_new LIKE t",
          "INSERT INTO __t_new SELECT id, UPPER(v) FROM t",
          "RENAME TABLE t TO _t_old, __t_new TO t");
      job.untilStreaming();
      assertEquals(
          Set.of("t", "_x_new"),
          job.batches.stream().map(batch -> batch.table().tableName()).collect(toSet()));
      assertEquals(source.rows(ALL), job.table("t"));
    }
  }

  @OnEachServer
  void aRestartGoesOnWithTheChunksThatRemain(Vendor vendor) throws IOException {
    SourceFixture source = SourceFixture.of(vendor, TABLE);
    source.execute(
        IntStream.range(0, 200)
            .mapToObj(id -> "(" + id + ", 'a')")
            .collect(joining(", ", "INSERT INTO t VALUES ", "")));
    try (Follower job = new Follower(source.read("t").withChunkSize(10)).untilCount(100)) {
      job.restart();
      source.execute("DELETE FROM t WHERE id % 7 = 0", "UPDATE t SET id = -1 WHERE id = 199");
      job.untilStreaming();
      List<String> reads = job.changes().stream().filter(it -> it.startsWith("READ")).toList();
      assertEquals(Set.copyOf(reads).size(), reads.size());
      assertEquals(1, job.loads("t"));
      assertEquals(source.rows(ALL), job.table("t"));
    }
  }

  @OnEachServer
  void aColumnThatComesBackUnderItsOldNameHasNoOldValues(Vendor vendor) throws IOException {
    SourceFixture source = SourceFixture.of(vendor, TABLE, ROWS);
    try (Follower job = new Follower(source.read("t")).untilStreaming()) {
      source.execute("ALTER TABLE t ADD w INT");
      job.untilStreaming();
      source.execute("ALTER TABLE t DROP v");
      job.untilStreaming();
      assertEquals(1, job.loads("t"));
      assertEquals(List.of("id", "v", "w"), FinalTable.of(job.of("t")).schema().columnNames());

      source.execute("ALTER TABLE t ADD v VARCHAR(9)");
      assertEquals(source.rows(ALL), job.untilStreaming().table("t"));
    }
  }

  @Test
  void aTableThatTheSinkHasLostIsReadAgain() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE, ROWS, OTHER);
    LOST.clear();
    try (Follower job = new Follower(source.read("\\.*").withSink(LosingSink::new))) {
      job.untilStreaming();
      LOST.add("t");
      job.until(() -> job.loads("t") == 2).untilStreaming();
      assertEquals(1, job.loads("u"));
    }
  }

  private static final Set<String> LOST = ConcurrentHashMap.newKeySet();

  private static final class LosingSink implements SinkContents {
    @Override
    public List<Load> missing(List<Load> loads) {
      return loads.stream().filter(load -> LOST.remove(load.target().tableName())).toList();
    }
  }

  @Test
  void aTableWhoseRuleMakesRemoteCallsIsLeftStaleUntilAReloadIsRequested(@TempDir Path folder)
      throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE, ROWS, OTHER);
    ControlChannel channel = ControlChannel.inFolder(folder);
    ReadDatabaseChanges read = source.read("\\.*").withControl(channel);
    Rules fetching = rules("id, FETCH_CONTENT(v) AS content");
    try (Follower job = new Follower(read.withRules(rules("*"))).untilStreaming()) {
      job.restart(read.withRules(fetching)).untilStreaming();
      assertEquals(1, job.loads("t"));
      assertThat(phase(job).toString(), containsString("edited"));

      channel.request(ReloadRequest.of("t"));
      job.until(() -> channel.requests().isEmpty()).untilStreaming();
      assertEquals(2, job.loads("t"));
      assertThat(phase(job).toString(), containsString("stale=null"));
    }
  }

  @OnEachServer
  void newTablesAndSchemaChangesCanBeLeftOut(Vendor vendor) throws IOException {
    SourceFixture source = SourceFixture.of(vendor, TABLE, ROWS);
    var read = source.read("\\.*").withNewTables(false).withSchemaChanges(false);
    try (Follower job = new Follower(read).untilStreaming()) {
      job.batches.clear();
      source.execute(OTHER, "INSERT INTO u VALUES (1)", "DROP TABLE t");
      assertEquals(List.of(), job.untilStreaming().restart().untilStreaming().changes());
    }
  }

  @Test
  void theSourceLearnsTheRulesThatAreAppliedToIt() {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE, OTHER);
    Pipeline pipeline = Pipeline.create();
    pipeline.apply(source.read("\\.*")).apply(Cdc.applyRules(rules("v")));
    var first = source.read("t").toSource(PipelineOptionsFactory.create());
    assertEquals(List.of(rules("v")), first.job(pipeline.getOptions()).downstream().rules());
  }

  @Test
  void rowsThatDoNotFitARuleWithRemoteCallsDoNotStopTheOtherTables() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.MARIADB, TABLE, OTHER);
    var read = source.read("\\.*").withRules(rules("id, FETCH_CONTENT(v) AS content"));
    try (Follower job = new Follower(read).untilStreaming()) {
      source.execute(
          "ALTER TABLE t DROP v", "INSERT INTO t VALUES (4)", "INSERT INTO u VALUES (1)");
      job.batches.clear();
      assertEquals(List.of("INSERT [1]"), inserts(job.untilStreaming()));
    }
  }

  @Test
  void aJobThatLoadsNothingLeavesOutNoRowAfterAnEdit() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.MARIADB, TABLE, OTHER);
    var read = source.read("\\.*").withStartupMode(StartupMode.LATEST_OFFSET);
    try (Follower job = new Follower(read.withRules(rules("*"))).untilStreaming()) {
      job.restart(read.withRules(rules("id, v"))).untilStreaming();
      source.execute("ALTER TABLE t DROP v", "INSERT INTO t VALUES (4)");
      assertEquals(List.of("INSERT [4]"), inserts(job.untilStreaming()));
    }
  }

  private static List<String> inserts(Follower job) {
    return job.changes().stream().filter(it -> it.startsWith("INSERT")).toList();
  }

  @Test
  void aJobThatLoadsNothingCallsATableStaleThatWasHeldBack() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE);
    var read = source.read("t").withStartupMode(StartupMode.LATEST_OFFSET);
    try (Follower job = new Follower(read).untilStreaming()) {
      source.execute("ALTER TABLE t REPLICA IDENTITY NOTHING");
      job.until(() -> job.progress().tables().isEmpty());
      source.execute(ROWS, "ALTER TABLE t REPLICA IDENTITY DEFAULT");
      assertThat(phase(job.untilStreaming()).toString(), containsString("held back"));
    }
  }

  private static Phase phase(Follower job) {
    return job.progress().tables().get(0).phase();
  }

  @Test
  void aTableThatLeftAndCameBackBeforeACrashLosesNoLaterChange() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE, ROWS);
    ReadDatabaseChanges read = source.read("t");
    try (Follower job = new Follower(read).untilStreaming().finalizing(false)) {
      CaptureCheckpoint durable = job.checkpoint();
      source.execute("ALTER TABLE t RENAME TO elsewhere");
      job.until(() -> job.progress().tables().isEmpty());
      source.execute("ALTER TABLE elsewhere RENAME TO t");
      job.until(() -> !job.progress().tables().isEmpty());
      source.execute("UPDATE t SET v = 'x' WHERE id = 1");
      long written = System.currentTimeMillis();
      job.until(() -> job.watermark() > written).resume(durable);

      // The sink has ignored the DROP, as it does by default.
      job.batches.removeIf(batch -> batch.operation(0) == Operation.DROP);
      source.execute("UPDATE t SET v = 'y' WHERE id = 1");
      assertEquals(source.rows(ALL), job.finalizing(true).untilStreaming().table("t"));
    }
  }

  @Test
  void aTableThatIsMadeAgainWithAnotherKeySendsNothingBeforeItsLoad() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.MARIADB, TABLE, OTHER);
    try (Follower job = new Follower(source.read("\\.*")).untilStreaming()) {
      source.execute("DROP TABLE t");
      job.untilStreaming().restart().batches.clear();
      source.execute("CREATE TABLE t (v CHAR PRIMARY KEY) SELECT 'a' AS v");
      assertEquals(List.of("TRUNCATE", "READ [a]"), job.untilStreaming().changes());
    }
  }

  /** Has a hundred chunks, so that the load is still under way when a test alters it. */
  private static Follower loading(SourceFixture source) throws IOException {
    source.execute("INSERT INTO t SELECT n, 'a' FROM generate_series(1, 200) n");
    return new Follower(source.read("t").withChunkSize(2)).untilCount(5);
  }

  @Test
  void aLoadWithAnotherKeyWaitsUntilNoCheckpointCanRepeatTheOldOne() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE);
    try (Follower job = loading(source).finalizing(false)) {
      source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (v, id)");
      long altered = System.currentTimeMillis();
      job.until(() -> job.watermark() > altered + 300);
      assertEquals(1, job.loads("t"));
      assertEquals(2, job.finalizing(true).untilStreaming().loads("t"));
    }
  }

  @Test
  void aLoadGoesOnAfterAPartitionIsDroppedAndIsThenRepeated() throws IOException {
    SourceFixture source =
        SourceFixture.of(
            Vendor.POSTGRES,
            TABLE + " PARTITION BY RANGE (id)",
            "CREATE TABLE old PARTITION OF t FOR VALUES FROM (0) TO (50)",
            "CREATE TABLE recent PARTITION OF t FOR VALUES FROM (50) TO (999)");
    try (Follower job = loading(source)) {
      source.execute("DROP TABLE old");
      job.until(() -> job.loads("t") == 2);
      assertThat(job.changes(), hasItem("READ [200, a]"));
      assertEquals(source.rows(ALL), job.untilStreaming().table("t"));
    }
  }
}
