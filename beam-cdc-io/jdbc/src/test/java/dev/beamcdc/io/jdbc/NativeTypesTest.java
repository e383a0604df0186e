package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.T;
import static dev.beamcdc.io.jdbc.Changes.at;
import static dev.beamcdc.io.jdbc.Changes.change;
import static dev.beamcdc.io.jdbc.Changes.insert;
import static dev.beamcdc.io.jdbc.Changes.keyed;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Columns with their source's types, when rows arrive in another order than the migrations ran. */
class NativeTypesTest {
  private static final TableSchema PLAIN =
      keyed(Field.notNull("id", DataType.INT), Field.of("note", DataType.STRING));

  @TempDir Path folder;

  /** As version 1 spells them in checkpoints and ledgers. Never regenerate these. */
  private static TableSchema stored(String type) {
    return PLAIN.withLogicalTypes(
        Map.of("note", "beamcdc.native.1:[" + type.replace('\'', '"') + "]"));
  }

  private static TableSchema varchar(Target target, int length) {
    return stored(
        target == Target.POSTGRES
            ? "['postgres','','1043',[" + (length + 4) + "],false,'',[]]"
            : "['mysql','','varchar',[" + length + "],false,'latin1_swedish_ci',[]]");
  }

  private static TableSchema mood(String label) {
    return stored("['postgres','shop','mood',[],false,'',[[16401,'" + label + "'],[16403,'ok']]]");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void shardsGetTheLongestLengthAndAMaskGetsText(Target target) {
    Sink sink = target.newSink(folder);
    int[] lengths = {3, 9, 5};
    for (int i = 0; i < lengths.length; i++) {
      sink.write(
          change(
                  TableId.of("shard" + i),
                  varchar(target, lengths[i]),
                  Operation.INSERT,
                  null,
                  List.of(i, "é".repeat(lengths[i])),
                  at(1))
              .withTable(T));
    }
    assertThat(typeOfNote(sink), containsString("(9)"));

    sink.write(
        change(
                TableId.of("shard0"),
                PLAIN,
                Operation.INSERT,
                null,
                List.of(3, "😀".repeat(40)),
                at(2))
            .withTable(T));

    assertEquals("[0|3, 1|9, 2|5, 3|40]", sink.show("SELECT id, char_length(note) FROM t"));
    assertEquals(List.of(), sink.causes());
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void anExistingTableKeepsItsTypeUnderAMask(Target target) {
    Sink sink = target.newSink(folder);
    sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, note varchar(9))");
    sink.write(insert(1, varchar(target, 9), 1, "a"));
    sink.write(insert(2, PLAIN, 2, "b"));

    assertThat(typeOfNote(sink), containsString("(9)"));
    assertEquals("[1|a, 2|b]", sink.show("SELECT * FROM t"));
  }

  @Test
  void aColumnGrowsUnderViewsWhichKeepAllTheyHad() {
    Sink sink = Target.POSTGRES.newSink(folder);
    String reader = "reader_" + sink.database.name();
    sink.write(insert(1, varchar(Target.POSTGRES, 3), 1, "a"));
    sink.database.execute(
        "CREATE ROLE " + reader,
        "CREATE VIEW \"Odd's\" WITH (security_barrier) AS SELECT * FROM t WHERE note <> '?%'",
        "CREATE VIEW both_of AS SELECT t.note, o.id FROM t JOIN \"Odd's\" o USING (id)",
        "ALTER VIEW both_of OWNER TO " + reader,
        "GRANT SELECT ON t, \"Odd's\" TO " + reader + " WITH GRANT OPTION",
        "GRANT SELECT (id) ON both_of TO PUBLIC",
        "COMMENT ON VIEW both_of IS 'it''s ours'",
        "COMMENT ON COLUMN both_of.note IS 'a note'",
        "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC");
    String views =
        """
        SELECT relname, attname, relowner, reloptions, coalesce(relacl, acldefault('r', relowner)), attacl,
          pg_get_viewdef(oid), obj_description(oid), col_description(oid, attnum)
        FROM pg_class JOIN pg_attribute ON attrelid = oid WHERE relkind = 'v' AND relnamespace = 'public'::regnamespace
        """;
    String before = sink.show(views);

    sink.write(insert(2, varchar(Target.POSTGRES, 9), 2, "longer"));
    assertEquals("[a|1, longer|2]", sink.show("SELECT * FROM both_of"));
    assertEquals(before, sink.show(views));

    sink.database.execute("CREATE MATERIALIZED VIEW stored AS SELECT note FROM t");
    ChangeBatch longest = insert(3, varchar(Target.POSTGRES, 20), 3, "longer still");
    assertThat(
        assertThrows(CdcException.class, () -> sink.write(longest)).getMessage(),
        allOf(containsString("drop that object"), containsString("materialized view stored")));
    sink.database.execute("DROP MATERIALIZED VIEW stored");
    sink.write(longest);
    assertEquals("[character varying(20)]", typeOfNote(sink));
  }

  @Test
  void aViewThatDoesNotSuitTheNewTypeIsNamedAndStays() {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.write(insert(1, mood("sad"), 1, "sad"));
    sink.database.execute("CREATE VIEW glum AS SELECT id FROM t WHERE note < 'ok'");
    assertThat(
        assertThrows(CdcException.class, () -> sink.write(insert(2, PLAIN, 2, "masked")))
            .getMessage(),
        allOf(containsString("drop that object"), containsString("public.glum")));
    assertEquals("[1]", sink.show("SELECT * FROM glum"));
  }

  @Test
  void aRenameIsNotRepeatedOnANewLabelOfTheOldName() {
    Sink sink = Target.POSTGRES.newSink(folder);
    String type =
        "['postgres','shop','mood',[],false,'',[[16401,'%s'],[16403,'ok'],[16405,'sad']%s]]";
    sink.write(insert(1, mood("sad"), 1, "sad"));
    sink.write(insert(2, mood("blue"), 2, "ok"));
    sink.write(insert(3, stored(type.formatted("low", "")), 3, "sad"));
    sink.write(insert(4, stored(type.formatted("low", ",[16407,'glad']")), 4, "glad"));
    assertEquals("[1|low, 2|ok, 3|sad, 4|glad]", sink.show("SELECT * FROM t"));
  }

  @Test
  void aTableOfAnEarlierReleaseKeepsItsTypes() {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.write(insert(1, PLAIN, 1, "a"));
    sink.write(insert(2, varchar(Target.POSTGRES, 9), 2, "b"));

    assertEquals("[text]", typeOfNote(sink));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "POSTGRES; ['postgres','public','hstore',[],false,'',[]]; [text]",
        "POSTGRES; ['mysql','','varchar',[9],false,'latin1_bin',[]]; [text]",
        "MARIADB; ['postgres','','2950',[-1],false,'',[]]; [longtext]",
        "MARIADB; ['mysql','','varchar',[9],false,'utf8mb4_unknown_ci',[]]; [varchar(9)]",
        "MARIADB; ['mysql','','varchar',[60000],false,'utf8mb4_bin',[]]; [longtext]"
      })
  void whatTheServerLacksFallsBack(Target target, String type, String expected) {
    Sink sink = target.newSink(folder);
    sink.write(insert(1, stored(type), 1, "a"));

    assertEquals(expected, typeOfNote(sink));
    assertEquals("[1|a]", sink.show("SELECT * FROM t"));
  }

  @Test
  void aRowMayBringALabelThatWasRenamedSince() {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.write(insert(1, mood("sad"), 1, "sad"));
    sink.write(insert(3, mood("blue"), 3, "blue"));
    assertEquals("[{blue,ok}]", sink.show("SELECT enum_range(NULL::shop.mood)"));

    sink.write(insert(2, mood("sad"), 2, "sad"), insert(4, mood("blue"), 4, "no label"));

    assertEquals("[1|blue, 2|sad, 3|blue]", sink.show("SELECT * FROM t"));
    assertThat(sink.causes(), hasSize(1));
  }

  @Test
  void mariadbsEmptyLabelIsKept() {
    Sink sink = Target.MARIADB.newSink(folder);
    TableSchema schema = stored("['mysql','','enum',[],false,'utf8mb4_bin',[[0,'a']]]");
    sink.write(insert(1, schema, 1, "a"));
    assertEquals("[enum('a')]", typeOfNote(sink));

    sink.write(insert(2, schema, 2, ""));

    assertEquals("[1|a, 2|]", sink.show("SELECT * FROM t"));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aLoadReplacesTheTypeOfANotNullColumn(Target target) {
    Sink sink = target.newSink(folder);
    sink.database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, note "
            + (target == Target.POSTGRES ? "" : "long")
            + "text NOT NULL)");
    List<TableSchema> schemas =
        List.of(
            PLAIN, keyed(Field.notNull("id", DataType.INT), Field.notNull("note", DataType.INT)));
    for (int load = 0; load < 2; load++) {
      Position start = Position.snapshot(0, 0, 0, Origin.NONE).withEpoch(1_700_000_000_000L + load);
      sink.write(ChangeBatch.startOfLoad(T, schemas.get(load), start, 0));
      sink.write(
          change(
              T,
              schemas.get(load),
              Operation.INSERT,
              null,
              List.of(1, load == 0 ? "seven" : 7),
              at(1).withEpoch(start.epoch())));
    }

    assertEquals("[1|7]", sink.show("SELECT * FROM t"));
    assertThat(typeOfNote(sink), containsString("int"));
  }

  @ParameterizedTest
  @CsvSource({"id, id", "note, note", "id, note"})
  void aColumnThatStayedWiderThanItsSourceStillBecomesText(String wideKey, String key) {
    Sink sink = Target.POSTGRES.newSink(folder);
    long epoch = 1_700_000_000_000L;
    for (Object note : List.of(7, 7L, 7, 7, "seven")) {
      DataType type =
          note instanceof String
              ? DataType.STRING
              : note instanceof Long ? DataType.BIGINT : DataType.INT;
      TableSchema schema =
          keyed(Field.notNull("id", DataType.INT), Field.notNull("note", type))
              .withPrimaryKey(List.of(note instanceof Long ? wideKey : key));
      if (note instanceof Number) {
        String oid = note instanceof Long ? "20" : "23";
        schema =
            schema.withLogicalTypes(
                stored("['postgres','','" + oid + "',[-1],false,'',[]]").logicalTypes());
      }
      Position start = Position.snapshot(0, 0, 0, Origin.NONE).withEpoch(++epoch);
      sink.write(ChangeBatch.startOfLoad(T, schema, start, 0));
      sink.write(
          change(T, schema, Operation.INSERT, null, List.of(1, note), at(1).withEpoch(epoch)));
      sink.write(ChangeBatch.endOfLoad(T, schema, start, 0));
    }

    assertEquals("[1|seven]", sink.show("SELECT * FROM t"));
  }

  private static String typeOfNote(Sink sink) {
    return sink.show(
        sink.target == Target.POSTGRES
            ? "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attname = 'note'"
            : "SELECT column_type FROM information_schema.columns WHERE table_schema = DATABASE() AND column_name = 'note'");
  }
}
