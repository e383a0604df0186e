package dev.beamcdc.io.debezium;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.change.Mask;
import dev.beamcdc.change.ReviewedColumns;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.UnmatchedTables;
import dev.beamcdc.io.debezium.database.Vendor;
import dev.beamcdc.syntax.MistakeException;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a source does about masks and reviewed columns. */
class HiddenColumnsTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b TEXT)";
  private static final String OTHER = "CREATE TABLE u (id INT PRIMARY KEY)";
  private static final Rules MASKED = Rules.of().withMasks(Mask.of("t.a", "MD5(value)"));

  private static Rules reviewed(String more) {
    return Rules.of()
        .withReviewedColumns(ReviewedColumns.parse("list", "t.id\nt.a\nt.b\nu.id\n" + more));
  }

  @Test
  void onlyListingAWithheldColumnReloadsItsTable() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE, OTHER);
    ReadDatabaseChanges read = source.read("\\.*");
    try (Follower job = new Follower(read.withRules(Rules.of())).untilStreaming()) {
      job.restart(read.withRules(reviewed(""))).untilStreaming();
      source.execute(
          "ALTER TABLE t ADD ssn TEXT",
          "CREATE TABLE v (id INT PRIMARY KEY)",
          "INSERT INTO v VALUES (1)");
      job.untilStreaming().restart(read.withRules(reviewed("t.other"))).untilStreaming();
      assertEquals(List.of(1L, 1L, 0L), List.of(job.loads("t"), job.loads("u"), job.loads("v")));

      job.restart(read.withRules(reviewed("t.ssn\nv.id"))).untilStreaming();
      assertEquals(List.of(2L, 1L, 1L), List.of(job.loads("t"), job.loads("u"), job.loads("v")));
    }
  }

  @OnEachServer
  void valuesThatGetAnotherNameAreHeldBackUntilThatHasAMask(Vendor vendor) throws IOException {
    List<String> tables = List.of("renamed", "swapped", "taken", "hashed", "near");
    SourceFixture source =
        SourceFixture.of(
            vendor,
            tables.stream().map(it -> TABLE.replace(" t ", " " + it + " ")).toArray(String[]::new));
    Mask mask = Mask.of("(renamed|swapped|taken|near).a", "MD5(value)");
    Rules rules =
        Rules.of(
                TransformRule.forTables("hashed").withProjection("*, MD5(a) AS a"),
                TransformRule.forTables("listed").withProjection("id, a"))
            .withUnmatchedTables(UnmatchedTables.PASS);
    ReadDatabaseChanges read = source.read("\\.*");
    try (Follower job = new Follower(read.withRules(rules.withMasks(mask))).untilStreaming()) {
      source.execute(
          "ALTER TABLE renamed RENAME COLUMN a TO c",
          "ALTER TABLE swapped RENAME COLUMN a TO c",
          "ALTER TABLE swapped RENAME COLUMN b TO a",
          "ALTER TABLE swapped RENAME COLUMN c TO b",
          "ALTER TABLE taken RENAME COLUMN a TO c",
          "ALTER TABLE taken ADD a TEXT",
          "ALTER TABLE hashed RENAME COLUMN a TO c",
          "ALTER TABLE near RENAME COLUMN b TO c",
          TABLE.replace(" t ", " backup "),
          TABLE.replace(" t ", " listed "),
          "INSERT INTO listed VALUES (1, 'by its own rule', 'x')",
          "INSERT INTO backup VALUES (1, 'secret', 'x')",
          "INSERT INTO renamed VALUES (1, 'secret', 'x')",
          "INSERT INTO swapped VALUES (1, 'secret', 'x')",
          "INSERT INTO taken VALUES (1, 'secret', 'x', 'y')",
          "INSERT INTO near VALUES (1, 'for the mask', 'x')");
      job.untilStreaming().restart();
      source.execute(
          "ALTER TABLE hashed ADD a TEXT",
          "INSERT INTO hashed VALUES (1, 'secret', 'x', 'y')",
          "ALTER TABLE renamed RENAME COLUMN c TO d");
      assertThat(job.untilStreaming().changes(), not(hasItem(containsString("secret"))));
      assertThat(job.changes(), hasItem(containsString("for the mask")));
      assertThat(job.changes(), hasItem(containsString("by its own rule")));

      Mask more = Mask.of("renamed.d, swapped.b, (taken|hashed).c, backup.(a|b)", "MD5(value)");
      job.restart(read.withRules(rules.withMasks(mask, more))).untilStreaming();
      assertEquals(5, job.changes().stream().filter(it -> it.contains("secret")).count());
    }
  }

  @Test
  void aJobThatLoadsNothingLeavesOutASwappedColumnToo() throws IOException {
    SourceFixture source = SourceFixture.of(Vendor.POSTGRES, TABLE);
    var read = source.read("t").withStartupMode(StartupMode.LATEST_OFFSET).withRules(MASKED);
    try (Follower job = new Follower(read).untilStreaming()) {
      source.execute(
          "ALTER TABLE t RENAME a TO c; ALTER TABLE t RENAME b TO a; ALTER TABLE t RENAME c TO b",
          "INSERT INTO t VALUES (1, 'secret', 'x')");
      job.untilStreaming().restart();
      source.execute("INSERT INTO t VALUES (2, 'secret', 'y')");
      assertThat(job.untilStreaming().changes(), not(hasItem(containsString("secret"))));

      Rules edited = Rules.of().withMasks(Mask.of("t.b", "MD5(value)"), Mask.of("t.a", "value"));
      job.restart(read.withRules(edited));
      source.execute("INSERT INTO t VALUES (3, 'for the mask', 'z')");
      assertThat(job.untilStreaming().changes(), hasItem("INSERT [3, for the mask, z]"));
    }
  }

  @Test
  void aMistypedMaskIsRefusedOnResumeToo() {
    var read = SourceFixture.of(Vendor.POSTGRES, TABLE).read("t");
    Rules mistyped = Rules.of().withMasks(Mask.of("t.a, t.bb", "NULL"));
    for (ReadDatabaseChanges launch : List.of(read, read.resuming())) {
      assertThat(
          assertThrows(MistakeException.class, () -> launch.check(mistyped)).getMessage(),
          containsString("'t.bb' matches no column"));
    }
  }
}
