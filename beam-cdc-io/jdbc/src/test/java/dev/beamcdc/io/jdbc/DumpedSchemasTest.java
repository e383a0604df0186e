package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.T;
import static dev.beamcdc.io.jdbc.Changes.delete;
import static dev.beamcdc.io.jdbc.Changes.insert;
import static dev.beamcdc.io.jdbc.Changes.scramble;
import static dev.beamcdc.io.jdbc.Changes.upsert;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.beam.connector.JobTables;
import dev.beamcdc.beam.connector.SequenceSink.Sequence;
import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.beam.connector.SourceTriggers.Trigger;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.io.testdb.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Schemas that pg_dump and mariadb-dump have copied, with their foreign keys and triggers. */
class DumpedSchemasTest {
  private static final Trigger SHOUT = new Trigger("t", "shout");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void shuffledAndRepeatedChangesGiveTheSourcesRows(Target target) throws Exception {
    var shop = new Shop(target);
    var source = new Sink(target, shop.database);
    var sink = new Sink(target, target.server().newDatabaseLike(shop.database));
    if (target == Target.POSTGRES) {
      sink.settings = sink.settings.firingTriggers(false);
    }
    var random = new Random(Integer.getInteger("shop.seed", 1));
    for (int round = 0; round < Integer.getInteger("shop.rounds", 4); round++) {
      shop.log.clear();
      shop.trade(random, 150);
      sink.writeRacing(scramble(shop.log, random, 12), round % 2 == 0 ? 1 : 3);

      assertEquals(List.of(), sink.causes());
      for (String table : Shop.TABLES) {
        assertEquals(
            source.show("SELECT * FROM " + table), sink.show("SELECT * FROM " + table), table);
      }
    }
    assertThat(sink.database.query("SELECT * FROM items"), not(hasSize(0)));
    // Adding a foreign key checks the rows.
    sink.database.execute(
        "ALTER TABLE items ADD FOREIGN KEY (order_id) REFERENCES orders (id)",
        "ALTER TABLE orders ADD FOREIGN KEY (customer) REFERENCES customers (id)",
        "ALTER TABLE customers ADD FOREIGN KEY (last_order) REFERENCES orders (id)");
  }

  @Test
  void postgresAsksForTheGrantOnlyWhereATableNeedsIt() {
    Sink owner = Target.POSTGRES.newSink(folder);
    String user = "writer_" + owner.database.name();
    owner.database.execute(
        "CREATE TABLE parent (id int PRIMARY KEY)",
        "CREATE TABLE t (id int PRIMARY KEY REFERENCES parent, note text)",
        "CREATE TABLE known (note text PRIMARY KEY)",
        "INSERT INTO known VALUES ('a')",
        "CREATE TABLE plain (id int PRIMARY KEY, note text UNIQUE REFERENCES known)",
        "CREATE USER " + user + " PASSWORD 'p'",
        "GRANT ALL ON SCHEMA public TO " + user,
        "GRANT ALL ON ALL TABLES IN SCHEMA public TO " + user);
    var sink =
        new Sink(
            Target.POSTGRES, new Database(owner.database.name(), owner.database.url(), user, "p"));
    check(sink, "plain", "id", "note");
    sink.write(insert(1, NOTES, 1, "a").withTable(TableId.of("plain")));
    assertEquals("[1|a]", sink.show("SELECT * FROM plain"));

    String grant = remedy(assertThrows(CdcException.class, () -> check(sink, "t", "id", "note")));
    assertEquals(
        grant,
        remedy(assertThrows(CdcException.class, () -> sink.write(insert(1, NOTES, 1, "a")))));
    owner.database.execute(grant);

    check(sink, "t", "id", "note");
    sink.write(insert(1, NOTES, 1, "a"));
    assertEquals("[1|a]", sink.show("SELECT * FROM t"));

    owner.database.execute("ALTER TABLE t ADD UNIQUE (note) DEFERRABLE");
    owner.database.execute(
        remedy(assertThrows(CdcException.class, () -> check(sink, "t", "id", "note"))));
    sink.write(insert(2, NOTES, 2, "a"));
    assertEquals("[1|a]", sink.show("SELECT * FROM t"));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aNotNullColumnThatTheJobLeavesOutIsRefused(Target target) {
    Sink sink = target.newSink(folder);
    sink.database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, note text, ssn varchar(9) NOT NULL, n int NOT NULL DEFAULT 1)");

    sink.database.execute(
        remedy(assertThrows(CdcException.class, () -> check(sink, "t", "id", "note"))));

    check(sink, "t", "id", "note");
    sink.write(insert(1, NOTES, 1, "a"));
    assertEquals("[1|a|null|1]", sink.show("SELECT * FROM t"));
  }

  @Test
  void mariadbRefusesADumpsTriggers() {
    Sink sink = Target.MARIADB.newSink(folder);
    sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, note text)");
    addTrigger(sink);
    sink.settings = withSource(new SourceTriggers("mysql", Set.of(), false));
    sink.database.execute(
        remedy(assertThrows(CdcException.class, () -> check(sink, "t", "id", "note"))));

    sink.write(insert(1, NOTES, 1, "a"));
    assertEquals("[1|a]", sink.show("SELECT * FROM t"));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void theUsersOwnTriggersFire(Target target) {
    Sink created = target.newSink(folder);
    created.write(insert(1, NOTES, 1, "a"));
    addTrigger(created);
    String vendor = target == Target.POSTGRES ? "postgres" : "mysql";
    created.settings = withSource(new SourceTriggers(vendor, Set.of(SHOUT), true));
    List<Sink> sinks = new ArrayList<>(List.of(created));
    for (SinkSettings settings :
        List.of(
            SinkSettings.DEFAULT,
            withSource(new SourceTriggers(vendor, Set.of(new Trigger("other", "shout")), true)),
            created.settings.firingTriggers(true))) {
      Sink own = target.newSink(folder);
      own.database.execute(
          "CREATE TABLE t (id int PRIMARY KEY, note text)", "INSERT INTO t VALUES (1, 'a')");
      addTrigger(own);
      own.settings = settings;
      sinks.add(own);
    }
    for (Sink sink : sinks) {
      check(sink, "t", "id", "note");
      sink.write(insert(2, NOTES, 2, "b"));
      assertEquals("[1|a, 2|B]", sink.show("SELECT * FROM t"));
    }
  }

  @Test
  void aSourcesTriggerDoesNotFireForAReplayEither() {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, note text)");
    sink.settings = withSource(new SourceTriggers("postgres", Set.of(SHOUT), true));
    sink.write(insert(1, NOTES, 1, "a"));
    // As pg_dump's section post-data does.
    addTrigger(sink);
    sink.write(insert(2, NOTES, 2, "b"));
    sink.settings = SinkSettings.DEFAULT;
    sink.write(insert(3, NOTES, 3, "c"));
    assertEquals("[1|a, 2|b, 3|c]", sink.show("SELECT * FROM t"));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aDeleteCascadesToTheUsersRowsAndAConflictDoesNot(Target target) {
    Sink sink = target.newSink(folder);
    sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, note varchar(9) UNIQUE)");
    sink.write(insert(1, NOTES, 1, "a"), insert(2, NOTES, 2, "b"), insert(3, NOTES, 3, "c"));
    sink.database.execute(
        "CREATE TABLE tags (t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
        "INSERT INTO tags VALUES (1), (2), (3)");

    sink.write(delete(4, NOTES, 1), upsert(5, NOTES, 2, "c"));
    assertEquals("[2|b, 3|c]", sink.show("SELECT * FROM t"));
    assertEquals("[2, 3]", sink.show("SELECT * FROM tags"));
    assertThat(sink.causes(), hasSize(1));
  }

  @Test
  void aDeferrableConstraintIsCheckedWhileForeignKeysAreOff() {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, note text UNIQUE DEFERRABLE INITIALLY DEFERRED, up int REFERENCES t)");
    sink.write(insert(1, NOTES, 1, "a"), insert(2, NOTES, 2, "b"));
    sink.write(upsert(3, NOTES, 2, "a"));
    assertEquals(Map.of(T, 1L), new DatabaseContents(sink.endpoint()).waitingRows());
    sink.write(upsert(4, NOTES, 1, "b"));
    assertEquals("[1|b, 2|a]", sink.show("SELECT id, note FROM t"));
  }

  @Test
  void mariadbsSequencesMovePastTheCopiedKeysAndNeverBack() {
    Sink sink = Target.MARIADB.newSink(folder);
    sink.database.execute(
        "CREATE SEQUENCE `odd ids`",
        "CREATE TABLE t (id int PRIMARY KEY DEFAULT NEXTVAL(`odd ids`), note text)");
    sink.write(insert(1, NOTES, 5000, "a"));
    assertEquals(
        List.of(new Sequence("odd ids", "t.id", true)), Sequences.advance(sink.endpoint()));
    sink.database.execute("INSERT INTO t (note) VALUES ('own')", "DELETE FROM t WHERE id > 5000");
    assertEquals(
        List.of(new Sequence("odd ids", "t.id", false)), Sequences.advance(sink.endpoint()));
    sink.database.execute("INSERT INTO t (note) VALUES ('own')");
    assertEquals("[5000, 5002]", sink.show("SELECT id FROM t"));
  }

  private static SinkSettings withSource(SourceTriggers triggers) {
    return SinkSettings.DEFAULT.with(new JobTables(Map.of(), triggers));
  }

  private static void addTrigger(Sink sink) {
    String create = "CREATE TRIGGER shout BEFORE INSERT ON t FOR EACH ROW ";
    if (sink.target == Target.POSTGRES) {
      sink.database.execute(
          "CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.note = upper(NEW.note); RETURN NEW; END'",
          create + "EXECUTE FUNCTION shout()");
    } else {
      sink.database.execute(create + "SET NEW.note = upper(NEW.note)");
    }
  }

  private static void check(Sink sink, String table, String... columns) {
    SchemaCheck.beforeLaunch(
        sink.endpoint(), sink.settings, Map.of(TableId.of(table), Set.of(columns)));
  }

  private static String remedy(CdcException refusal) {
    assertEquals(ErrorCode.SINK_NOT_READY, refusal.code());
    return refusal
        .getMessage()
        .substring(refusal.getMessage().lastIndexOf(" run ") + " run ".length());
  }
}
