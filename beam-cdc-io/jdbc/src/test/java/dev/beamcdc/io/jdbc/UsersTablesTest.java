package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.ABSENT;
import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.T;
import static dev.beamcdc.io.jdbc.Changes.at;
import static dev.beamcdc.io.jdbc.Changes.delete;
import static dev.beamcdc.io.jdbc.Changes.insert;
import static dev.beamcdc.io.jdbc.Changes.keyed;
import static dev.beamcdc.io.jdbc.Changes.truncate;
import static dev.beamcdc.io.jdbc.Changes.upsert;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that someone else made, with rows, types, collations and constraints of their own. */
class UsersTablesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void earlierRowsAreUpdatedDeletedAndTruncated(Target target) {
    Sink sink = target.newSink(folder);
    sink.database.execute(
        "CREATE TABLE t (own varchar(9) DEFAULT 'mine', id bigint PRIMARY KEY, note varchar(9) NOT NULL)",
        "INSERT INTO t (id, note) VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
    TableSchema wider =
        keyed(
                Field.notNull("id", DataType.INT),
                Field.of("Note", DataType.STRING),
                Field.of("n", DataType.INT))
            .withDefaults(Map.of("n", "5"));
    sink.write(
        upsert(1, wider, 1, "x", 1),
        upsert(2, wider, 2, ABSENT, 2),
        delete(3, wider, 3),
        insert(4, wider, 9, "z", null));
    assertEquals(
        "[mine|1|x|1, mine|2|b|2, mine|4|d|5, mine|9|z|null]", sink.show("SELECT * FROM t"));
    sink.write(truncate(5));
    assertEquals("[]", sink.show("SELECT * FROM t"));
    assertEquals(List.of(), sink.causes());
  }

  @ParameterizedTest
  @EnumSource
  void keysThatDifferInCaseOrPaddingStayApart(Target target) {
    Sink sink = target.newSink(folder);
    TableSchema codes = keyed(Field.notNull("code", DataType.STRING), Field.of("n", DataType.INT));
    sink.write(
        insert(1, codes, "a", 1),
        insert(2, codes, "A", 2),
        insert(3, codes, "a ", 3),
        insert(4, codes, "á", 4));
    sink.write(delete(5, codes, "A"), upsert(6, codes, "a ", 9));
    assertEquals("[a |9, a|1, á|4]", sink.show("SELECT * FROM t"));
  }

  @ParameterizedTest
  @CsvSource({
    "POSTGRES, citext",
    "MARIADB, varchar(9) COLLATE utf8mb4_general_ci",
    "SQLITE, text COLLATE NOCASE"
  })
  void aCollationThatEquatesKeysMergesNoRows(Target target, String type) {
    Sink sink = target.newSink(folder);
    if (target == Target.POSTGRES) {
      sink.database.execute("CREATE EXTENSION citext");
    }
    sink.database.execute("CREATE TABLE t (code " + type + " PRIMARY KEY, n int)");
    TableSchema codes = keyed(Field.notNull("code", DataType.STRING), Field.of("n", DataType.INT));
    sink.write(insert(1, codes, "secret", 1), insert(2, codes, "SECRET", 2));
    try (DatabaseWriter writer = sink.newWriter()) {
      assertThat(
          writer.retryWaitingRows(T).message(T),
          allOf(
              containsString("lacks 1 row"),
              containsString("collation"),
              not(containsString("SECRET"))));
    }
    sink.write(delete(3, codes, "SECRET"));
    assertEquals("[secret|1]", sink.show("SELECT * FROM t"));
    assertEquals(List.of(), sink.causes());
  }

  @ParameterizedTest
  @EnumSource
  void rowsThatBreakConstraintsAreSetAsideOrWait(Target target) {
    Sink sink = target.newSink(folder);
    sink.database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, note varchar(9) NOT NULL UNIQUE CHECK (note <> 'secret2'))");
    ChangeBatchBuilder batch = ChangeBatch.builder(T, NOTES);
    List<String> notes = Arrays.asList("secret1", "secret1", "b", null, "secret2", "c");
    for (int i = 0; i < notes.size(); i++) {
      batch.add(Operation.INSERT, null, Arrays.asList(i, notes.get(i)), at(i));
    }
    sink.write(batch.build());
    assertEquals("[0|secret1, 2|b, 5|c]", sink.show("SELECT * FROM t"));
    assertThat(sink.causes(), hasSize(2));
    assertThat(sink.causes(), everyItem(not(containsString("secret"))));

    sink.write(delete(9, NOTES, 0));

    assertEquals("[1|secret1, 2|b, 5|c]", sink.show("SELECT * FROM t"));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void nothingIsRoundedOrCut(Target target) {
    Sink sink = target.newSink(folder);
    String timestamp = target == Target.POSTGRES ? "timestamp(0)" : "datetime";
    sink.database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, d decimal(5,2), i smallint, s varchar(2), f float4, ts "
            + timestamp
            + ", day date)");
    TableSchema schema =
        keyed(
            Field.notNull("id", DataType.INT),
            Field.of("d", DataType.UNCONSTRAINED_DECIMAL),
            Field.of("i", DataType.DOUBLE),
            Field.of("s", DataType.STRING),
            Field.of("f", DataType.DOUBLE),
            Field.of("ts", DataType.timestamp(6)),
            Field.of("day", DataType.timestamp(6)));
    LocalDateTime midnight = LocalDateTime.of(2024, 5, 1, 0, 0);
    Object[] fits = {
      0, new BigDecimal("1.250"), 3.0, "😀😀", 0.5, midnight.plusSeconds(1), midnight
    };
    Object[] unfit = {
      0, new BigDecimal("1.255"), 3.5, "ab ", 0.1, midnight.plusNanos(1000), midnight.plusHours(1)
    };
    List<ChangeBatch> rows = new ArrayList<>();
    for (int i = 0; i < fits.length; i++) {
      Object[] values = fits.clone();
      values[i] = unfit[i];
      values[0] = i;
      rows.add(insert(i, schema, values));
    }
    rows.add(insert(20, schema, 20, new BigDecimal("1000"), null, null, null, null, null));
    rows.add(insert(21, schema, 21, null, 1e6, null, null, null, null));
    sink.writeInTurn(List.of(rows));
    assertEquals("[0|1.25|3|😀😀]", sink.show("SELECT id, d, i, s FROM t"));
    assertThat(sink.causes(), hasSize(8));
  }

  @Test
  void sqliteTurnsNoTextOrDecimalIntoAnotherNumber() {
    Sink sink = Target.SQLITE.newSink(folder);
    sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, note numeric)");
    sink.write(
        insert(1, NOTES, 1, "007"),
        insert(2, NOTES, 2, "123456789012345678.25"),
        insert(3, NOTES, 3, "1.5"));
    assertEquals("[3|1.5]", sink.show("SELECT * FROM t"));
    assertThat(sink.causes(), hasSize(2));
  }
}
