package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.ABSENT;
import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.T;
import static dev.beamcdc.io.jdbc.Changes.at;
import static dev.beamcdc.io.jdbc.Changes.change;
import static dev.beamcdc.io.jdbc.Changes.delete;
import static dev.beamcdc.io.jdbc.Changes.insert;
import static dev.beamcdc.io.jdbc.Changes.keyed;
import static dev.beamcdc.io.jdbc.Changes.upsert;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.beam.ChangeBatchCoder;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.ColumnChanges;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.SchemaChangeBehavior;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Create;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows that a table's constraints refuse for now. */
class WaitingRowsTest {
  private static final String UNIQUE =
      "CREATE TABLE t (id int PRIMARY KEY, note varchar(9) UNIQUE)";
  private static final long EPOCH = 1_700_000_000_000L;
  private static final TableSchema BIOS =
      keyed(
          Field.notNull("id", DataType.INT),
          Field.of("note", DataType.STRING),
          Field.of("bio", DataType.STRING));

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aSwapKeepsTheValuesThatOnlyTheTableHad(Target target) {
    Sink sink = target.newSink(folder);
    boolean postgres = target == Target.POSTGRES;
    sink.database.execute(
        "CREATE TABLE t (id int PRIMARY KEY, note varchar(9) UNIQUE, bio text NOT NULL, f float4, b "
            + (postgres ? "bytea)" : "blob)"));
    sink.write(insert(1, BIOS, 1, "a", "öne"), insert(2, BIOS, 2, "b", "two"));
    sink.database.execute(
        "UPDATE t SET f = 1.2345678, b = " + (postgres ? "'\\x00ff'" : "X'00ff'"));
    String own = "SELECT id, f * 1e0, " + (postgres ? "b" : "hex(b)") + " FROM t";
    String before = sink.show(own);

    sink.write(upsert(4, BIOS, 2, "a", ABSENT));
    assertEquals(Map.of(T, 1L), waiting(sink));
    sink.write(upsert(5, BIOS, 1, "b", ABSENT));

    assertEquals("[1|b|öne, 2|a|two]", sink.show("SELECT id, note, bio FROM t"));
    assertEquals(before, sink.show(own));
    assertEquals(Map.of(), waiting(sink));
    assertEquals(List.of(), sink.causes());
  }

  @Test
  void aWaitingRowFollowsARenamedColumn() {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.follow(SchemaChangePolicy.of(SchemaChangeBehavior.EVOLVE));
    sink.database.execute(UNIQUE);
    sink.write(insert(1, BIOS, 1, "a", "one"), insert(2, BIOS, 2, "b", "two"));
    sink.write(upsert(4, BIOS, 2, "a", ABSENT));

    sink.write(ChangeBatch.alter(T, new ColumnChanges(Map.of("bio", "story"), Set.of()), at(5), 0));
    sink.write(delete(3, BIOS, 1));

    assertEquals("[2|a|two]", sink.show("SELECT id, note, story FROM t"));
  }

  @ParameterizedTest
  @EnumSource
  void reloadsWithOtherKeysEndWithTheirRowsAndNoOtherRecords(Target target) {
    Sink sink = target.newSink(folder);
    sink.database.execute(UNIQUE);
    int[] sizes = {200, 200, 150, 10};
    for (int load = 0; load < sizes.length; load++) {
      Position start = Position.snapshot(0, 0, 0, Origin.NONE).withEpoch(EPOCH + load);
      ChangeBatchBuilder rows = ChangeBatch.builder(T, NOTES);
      for (int i = 0; i < sizes[load]; i++) {
        rows.add(
            Operation.READ,
            null,
            List.of(load * 1000 + i, "n" + i),
            Position.snapshot(0, 0, i + 1, Origin.NONE).withEpoch(EPOCH + load));
      }
      sink.write(ChangeBatch.startOfLoad(T, NOTES, start, 0), rows.build());
      sink.write(
          change(
              T,
              NOTES,
              Operation.DELETE,
              List.of(load * 1000),
              null,
              at(1).withEpoch(EPOCH + load)));
      sink.write(ChangeBatch.endOfLoad(T, NOTES, start, 0));
      try (DatabaseWriter writer = sink.newWriter()) {
        assertEquals(0, writer.retryWaitingRows(T).rows());
      }

      assertEquals(
          "[" + (sizes[load] - 1) + "|" + (load * 1000 + 1) + "]",
          sink.show("SELECT COUNT(*), MIN(id) FROM t"));
      // One for each row or for their pack, and one for the delete.
      int records = load == 0 && target == Target.POSTGRES ? 2 : sizes[load];
      assertEquals("[" + records + "]", sink.show("SELECT COUNT(*) FROM beam_cdc_keys"));
    }
    assertEquals(List.of(), sink.causes());
  }

  @ParameterizedTest
  @EnumSource
  void theLedgerShrinksWithReloadsThatChangeOrRemoveTheKey(Target target) {
    Sink sink = target.newSink(folder);
    List<List<String>> keys = List.of(List.of("id"), List.of("note"), List.of(), List.of());
    int[] sizes = {300, 200, 100, 5};
    for (int load = 0; load < sizes.length; load++) {
      TableSchema schema = NOTES.withPrimaryKey(keys.get(load));
      Position start = Position.snapshot(0, 0, 0, Origin.NONE).withEpoch(EPOCH + load);
      ChangeBatchBuilder rows = ChangeBatch.builder(T, schema);
      for (int i = 0; i < sizes[load]; i++) {
        rows.add(
            Operation.READ,
            null,
            List.of(i, load + "n" + i),
            Position.snapshot(0, 0, i + 1, Origin.NONE).withEpoch(EPOCH + load));
      }
      sink.write(ChangeBatch.startOfLoad(T, schema, start, 0), rows.build());
      sink.write(ChangeBatch.endOfLoad(T, schema, start, 0));

      assertEquals(
          "[%s|%s]"
              .formatted(sizes[load], load == 0 && target == Target.POSTGRES ? 1 : sizes[load]),
          sink.show("SELECT (SELECT COUNT(*) FROM t), COUNT(*) FROM beam_cdc_keys"));
    }
  }

  @Test
  void aStreamPutsManyRowsBackWithoutAnotherChange() throws InterruptedException {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.database.execute(UNIQUE, "INSERT INTO t SELECT -i, i FROM generate_series(1, 600) i");
    sink.writeInTurn(
        List.of(IntStream.rangeClosed(1, 600).mapToObj(i -> insert(i, NOTES, i, "" + i)).toList()));
    assertEquals(Map.of(T, 600L), waiting(sink));
    sink.database.execute("DELETE FROM t");

    try (var unused = DatabaseWriter.forStream(sink.endpoint(), sink.settings, () -> sink.now)) {
      for (int i = 0; i < 600 && !waiting(sink).isEmpty(); i++) {
        Thread.sleep(100);
      }
    }

    assertEquals("[600]", sink.show("SELECT COUNT(*) FROM t"));
  }

  @Test
  void aRowThatHasWaitedLongIsTriedOnceASecondHoweverBusyItsTable() {
    Sink sink = Target.POSTGRES.newSink(folder);
    sink.database.execute(
        UNIQUE, "ALTER TABLE t ADD tries serial", "INSERT INTO t VALUES (0, 'taken')");
    String tries = "SELECT last_value FROM t_tries_seq";
    try (DatabaseWriter writer = sink.newWriter()) {
      writer.write(List.of(insert(1, NOTES, 1, "taken")), sink.letters::add);
      sink.now = sink.now.plusSeconds(60);
      sink.database.execute("SELECT setval('t_tries_seq', 100)");
      for (int i = 0; i < 10; i++) {
        sink.now = sink.now.plusMillis(200);
        writer.write(List.of(Changes.delete(2 + i, NOTES, 9)), sink.letters::add);
      }
    }

    assertEquals("[102]", sink.show(tries));
  }

  @Test
  void aBatchJobFailsIfARowStillWaitsAtItsEnd() {
    Sink sink = Target.SQLITE.newSink(folder);
    sink.database.execute(UNIQUE);
    Pipeline pipeline = Pipeline.create();
    pipeline
        .apply(
            Create.of(insert(1, NOTES, 1, "secret"), insert(2, NOTES, 2, "secret"))
                .withCoder(ChangeBatchCoder.of()))
        .apply(JdbcChanges.write(sink.database.url()));

    var failure = assertThrows(RuntimeException.class, () -> pipeline.run().waitUntilFinish());

    assertThat(
        failure.getMessage(),
        allOf(
            containsString("table t lacks 1 row"),
            containsString("unique"),
            not(containsString("secret"))));
  }

  /** In it row 2 waits for row 1's note, and only its entry has its bio. */
  @Test
  void aLedgerOfFormatVersion4StillOpens() throws IOException {
    Sink sink = Target.SQLITE.newSink(folder);
    sink.database.execute(
        Files.readAllLines(Path.of("src/test/resources/frozen/version-4/ledger.sql"))
            .toArray(String[]::new));
    assertEquals(Map.of(T, 1L), waiting(sink));

    sink.write(delete(3, BIOS, 1));

    assertEquals("[2|a|two]", sink.show("SELECT * FROM t"));
  }

  private static Map<TableId, Long> waiting(Sink sink) {
    try (var connection = new TargetConnection(sink.endpoint(), sink.settings.retryTimeout())) {
      return connection.transact(() -> Ledger.countWaiting(connection));
    }
  }
}
