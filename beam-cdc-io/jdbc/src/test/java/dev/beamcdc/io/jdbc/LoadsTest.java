package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.ABSENT;
import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.T;
import static dev.beamcdc.io.jdbc.Changes.keyed;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Lists;
import dev.beamcdc.beam.connector.SinkContents.Load;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Provenance;
import dev.beamcdc.change.SchemaChangeBehavior;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.SchemaChangeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.merge.FinalTable;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A live source loads a table again while the sink's is being read. */
class LoadsTest {
  private static final long EPOCH = 1_800_000_000_000L;
  private static final TableSchema KEYLESS = NOTES.withPrimaryKey(List.of());
  private static final String ALL = "SELECT id, note FROM t";

  @TempDir Path folder;

  private static Position opening(int load) {
    return Position.snapshot(0, 0, 0, Origin.NONE).withEpoch(EPOCH + load);
  }

  private static ChangeBatch start(int load, TableSchema schema) {
    return ChangeBatch.startOfLoad(T, schema, opening(load), 0);
  }

  private static ChangeBatch end(int load, TableSchema schema) {
    return ChangeBatch.endOfLoad(T, schema, opening(load), 0);
  }

  private static ChangeBatch read(int load, TableSchema schema, List<? extends List<?>> rows) {
    ChangeBatchBuilder batch = ChangeBatch.builder(T, schema);
    for (List<?> row : rows) {
      batch.add(
          Operation.READ,
          null,
          row,
          Position.snapshot(1, 0, batch.size(), Origin.NONE).withEpoch(EPOCH + load));
    }
    return batch.build();
  }

  private static ChangeBatch[] load(int load, TableSchema schema, List<?>... rows) {
    return new ChangeBatch[] {
      start(load, schema), read(load, schema, List.of(rows)), end(load, schema)
    };
  }

  private static ChangeBatch logged(
      int load, int place, TableSchema schema, List<Object> before, List<Object> after) {
    Operation operation =
        after == null ? Operation.DELETE : before == null ? Operation.INSERT : Operation.UPDATE;
    return Changes.change(
        T, schema, operation, before, after, Changes.at(place).withEpoch(EPOCH + load));
  }

  private static TableSchema noteOf(DataType type) {
    return keyed(Field.notNull("id", DataType.INT), Field.of("note", type));
  }

  private static String typeOfNote(Sink sink) {
    try (var connection = new TargetConnection(sink.endpoint(), Duration.ofSeconds(5))) {
      return connection
          .transact(() -> connection.dialect.describe(connection, connection.dialect.placeOf(T)))
          .stream()
          .filter(column -> column.name().equals("note"))
          .findFirst()
          .orElseThrow()
          .sqlType();
    }
  }

  private static List<List<Object>> numbered(int from, int to, String note) {
    return IntStream.range(from, to).mapToObj(id -> List.<Object>of(id, note)).toList();
  }

  @ParameterizedTest
  @EnumSource
  void oldRowsStayUntilTheEndAndTheUsersForGood(Target target) {
    for (TableSchema schema : List.of(NOTES, KEYLESS)) {
      Sink sink = target.newSink(folder);
      sink.write(load(1, schema, List.of(1, "a"), List.of(2, "b"), List.of(3, "c")));
      sink.database.execute("INSERT INTO t VALUES (9, 'mine')");

      sink.write(logged(2, 1, schema, List.of(3, "c"), null), start(2, schema));
      assertEquals("[1|a, 2|b, 9|mine]", sink.show(ALL));
      sink.write(read(2, schema, List.of(List.of(2, "b"), List.of(3, "c"), List.of(4, "d"))));
      assertEquals("[1|a, 2|b, 4|d, 9|mine]", sink.show(ALL));

      sink.write(end(2, schema));
      sink.write(load(1, schema, List.of(1, "a")));
      assertEquals("[2|b, 4|d, 9|mine]", sink.show(ALL));
      assertEquals(List.of(), sink.causes());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReaderNeverSeesFewerRowsWhileAllAreReplaced(Target target) throws Exception {
    int rows = Ledger.KEYS_PER_STEP + 100;
    for (TableSchema schema : List.of(NOTES, KEYLESS)) {
      Sink sink = target.newSink(folder);
      sink.write(start(1, schema), read(1, schema, numbered(0, rows, "old")), end(1, schema));

      var reload =
          CompletableFuture.runAsync(
              () ->
                  sink.writeInTurn(
                      Lists.partition(
                          List.of(
                              start(2, schema),
                              read(2, schema, numbered(50, rows + 50, "new")),
                              end(2, schema)),
                          1)),
              task -> new Thread(task).start());
      long fewest = Long.MAX_VALUE;
      try (Connection reader = sink.database.connect();
          Statement statement = reader.createStatement()) {
        do {
          try (ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM t")) {
            count.next();
            fewest = Math.min(fewest, count.getLong(1));
          }
          Thread.sleep(20);
        } while (!reload.isDone());
      }
      reload.join();

      assertEquals(rows, fewest);
      assertEquals("[new|" + rows + "]", sink.show("SELECT note, COUNT(*) FROM t GROUP BY note"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void veryManyEqualRowsEndAsManyAsTheLoadRead(Target target) {
    Sink sink = target.newSink(folder);
    List<Object> row = Arrays.asList(1, null);
    sink.write(
        start(1, KEYLESS), read(1, KEYLESS, Collections.nCopies(1010, row)), end(1, KEYLESS));
    sink.write(logged(1, 1, KEYLESS, row, null), logged(1, 2, KEYLESS, row, null));

    sink.write(start(2, KEYLESS), read(2, KEYLESS, Collections.nCopies(1005, row)));
    sink.write(end(2, KEYLESS));

    assertEquals("[1005]", sink.show("SELECT COUNT(*) FROM t"));
  }

  @ParameterizedTest
  @EnumSource
  void aColumnTakesTheLoadsTypeAndItsRowsStay(Target target) {
    record Step(DataType type, Object value, String shown) {}
    List<Step> steps =
        List.of(
            new Step(DataType.BYTES, new byte[] {65}, null),
            new Step(DataType.STRING, "x", "x"),
            new Step(DataType.INT, 7, "7"),
            new Step(DataType.decimal(14, 4), new BigDecimal("1.2345"), "1.2345"),
            new Step(DataType.decimal(11, 1), new BigDecimal("1.2"), "1.2"),
            new Step(DataType.DATE, LocalDate.of(2030, 1, 2), "2030-01-02"),
            new Step(DataType.BIGINT, Long.MAX_VALUE, "9223372036854775807"),
            new Step(DataType.DOUBLE, 0.5, "0.5"));
    Sink sink = target.newSink(folder);
    sink.write(load(0, noteOf(steps.get(0).type()), List.of(1, steps.get(0).value())));

    for (int load = 1; load < steps.size(); load++) {
      Step step = steps.get(load);
      TableSchema schema = noteOf(step.type());
      // This row overtakes the start, and the load's older copy of it will not be written.
      sink.write(logged(load, 1, schema, null, List.of(2, step.value())));
      sink.write(start(load, schema));
      assertEquals("[1, 2]", sink.show("SELECT id FROM t"));
      sink.write(load(load, schema, List.of(1, step.value()), Arrays.asList(2, null)));

      assertEquals("[1|%1$s, 2|%1$s]".formatted(step.shown()), sink.show(ALL));
      assertEquals(sink.endpoint().newDialect().sqlType(step.type(), 0), typeOfNote(sink));
    }
    assertEquals(List.of(), sink.causes());
  }

  @Test
  void aLaterEpochWithoutALoadKeepsTheValuesOfAWidenedColumn() {
    Sink sink = Target.SQLITE.newSink(folder);
    sink.write(load(1, NOTES, List.of(1, "a")));
    sink.write(logged(1, 1, noteOf(DataType.INT), null, List.of(2, 2)));
    sink.write(logged(2, 2, noteOf(DataType.INT), null, List.of(3, 3)));

    assertEquals("[1|a, 2|2, 3|3]", sink.show(ALL));
    assertEquals(List.of(), missing(sink, EPOCH + 1));
  }

  @ParameterizedTest
  @EnumSource
  void aTableGetsAnotherKeyAndKeepsItsIndexesAndTheUsersRows(Target target) {
    TableSchema byText =
        keyed(Field.notNull("note", DataType.STRING), Field.of("id", DataType.INT));
    TableSchema byBoth =
        keyed(Field.notNull("code", DataType.STRING), Field.notNull("note", DataType.STRING))
            .withPrimaryKey(List.of("code", "note"));
    Sink sink = target.newSink(folder);
    sink.write(load(1, NOTES, List.of(1, "a"), List.of(2, "b")));
    sink.database.execute("INSERT INTO t VALUES (9, 'mine')", "CREATE INDEX my_index ON t (id)");

    sink.write(load(2, byText, List.of("a", 1), List.of("b", 1)));
    assertEquals("[1|a, 1|b, 9|mine]", sink.show(ALL));
    assertThrows(
        RuntimeException.class, () -> sink.database.execute("INSERT INTO t VALUES (5, 'a')"));

    sink.database.execute(
        "DELETE FROM t WHERE id = 9",
        "DROP INDEX my_index" + (target == Target.MARIADB ? " ON t" : ""));
    sink.write(load(3, byBoth, List.of("x", "a"), List.of("y", "a")));
    assertEquals("[null|a, null|a]", sink.show(ALL));

    sink.write(load(4, KEYLESS, List.of(1, "a"), List.of(1, "a")));
    assertEquals("[1|a, 1|a]", sink.show(ALL));
    assertEquals(List.of(), sink.causes());
  }

  @ParameterizedTest
  @EnumSource
  void aColumnThatIsLeftOutLosesItsValues(Target target) {
    for (TableSchema wide : List.of(NOTES, KEYLESS)) {
      TableSchema narrow = wide.withColumnNames(Arrays.asList("id", null));
      Sink sink = target.newSink(folder);
      sink.write(load(1, wide, List.of(1, "secret"), List.of(2, "secret")));
      sink.database.execute("INSERT INTO t VALUES (9, 'mine')");

      sink.write(load(2, narrow, List.of(1)));
      assertEquals("[1|null, 9|mine]", sink.show(ALL));

      sink.follow(SchemaChangePolicy.of(SchemaChangeBehavior.EVOLVE));
      sink.write(load(3, narrow, List.of(1)));
      assertEquals("[1, 9]", sink.show("SELECT * FROM t"));
    }
  }

  @Test
  void exceptionAndIgnoreKeepTheFirstColumnsAndKey() {
    TableSchema otherKey = NOTES.withPrimaryKey(List.of("note"));
    for (var behavior : List.of(SchemaChangeBehavior.EXCEPTION, SchemaChangeBehavior.IGNORE)) {
      Sink sink = Target.SQLITE.newSink(folder);
      sink.follow(SchemaChangePolicy.of(behavior));
      sink.write(load(1, NOTES, List.of(1, "a")));

      assertThrows(ChangeException.class, () -> sink.write(start(2, otherKey)));
      if (behavior == SchemaChangeBehavior.EXCEPTION) {
        assertThrows(ChangeException.class, () -> sink.write(start(2, noteOf(DataType.INT))));
      } else {
        sink.write(start(2, noteOf(DataType.INT)));
      }
      assertEquals("[1|a]", sink.show(ALL));
      assertEquals("text", typeOfNote(sink));
    }
  }

  @Test
  void oneOfSeveralSourceTablesReplacesOnlyItsOwnRowsAndValues() {
    Sink sink = Target.SQLITE.newSink(folder);
    var other = Provenance.of(TableId.of("other"));
    TableSchema numbers = noteOf(DataType.INT);
    sink.write(load(1, NOTES, List.of(1, "a"), List.of(2, "b")));
    sink.write(
        Stream.of(load(1, numbers, List.of(5, 5)))
            .map(it -> it.withProvenance(other))
            .toArray(ChangeBatch[]::new));

    sink.write(load(2, numbers, List.of(1, 1)));

    assertEquals("[1|1, 5|5]", sink.show(ALL));
    var error = assertThrows(ChangeException.class, () -> sink.write(start(3, KEYLESS)));
    assertThat(error.getMessage(), containsString("the key is both"));
  }

  @Test
  void softDeletedRowsStayWithTheValuesThatTheirDeleteLacked() {
    var rule =
        TransformRule.forTables("t")
            .withProjection("*, __data_event_type__ AS op")
            .withSoftDelete(true);
    List<ChangeBatch> changes =
        new ArrayList<>(List.of(load(1, NOTES, List.of(1, "a"), List.of(2, "b"), List.of(3, "c"))));
    changes.add(logged(1, 1, NOTES, List.of(1, ABSENT), null));
    changes.addAll(List.of(load(2, NOTES, List.of(2, "b"))));
    changes.addAll(List.of(load(3, NOTES, List.of(2, "b"))));
    List<ChangeBatch> output = Changes.apply(rule, changes);
    Sink sink = Target.SQLITE.newSink(folder);

    sink.writeInTurn(Lists.partition(output, 1));
    assertEquals("[1|a|-D, 2|b|+I]", sink.show("SELECT * FROM t"));
    assertEquals(
        "[[1, a, -D], [2, b, +I]]",
        FinalTable.of(output).rows().map(FinalTable.Row::values).toList().toString());
    assertEquals(List.of(), missing(sink, EPOCH + 3));

    sink.write(load(4, NOTES, List.of(2, "b")));
    assertEquals("[2|b]", sink.show(ALL));
  }

  @Test
  void theRowsThatAnExcludedTruncateLeftStay() {
    Sink sink = Target.SQLITE.newSink(folder);
    sink.follow(SchemaChangePolicy.DEFAULT.excluding(SchemaChangeType.TRUNCATE_TABLE));
    sink.write(load(1, NOTES, List.of(1, "kept")));
    sink.write(ChangeBatch.statement(T, Operation.TRUNCATE, Changes.at(1).withEpoch(EPOCH + 1), 0));
    sink.write(logged(1, 2, NOTES, null, List.of(2, "deleted unlogged")));

    sink.write(load(2, NOTES, List.of(3, "c")));

    assertEquals("[1|kept, 3|c]", sink.show(ALL));
    assertEquals(List.of(), missing(sink, EPOCH + 2));
  }

  /** In it a second load has retyped a column and ended, and its sweep has yet to begin. */
  @Test
  void aLedgerOfFormatVersion3StillOpens() throws IOException {
    Sink sink = Target.SQLITE.newSink(folder);
    sink.database.execute(
        Files.readAllLines(Path.of("src/test/resources/frozen/version-3/ledger.sql"))
            .toArray(String[]::new));
    assertEquals(List.of(EPOCH + 3), missing(sink, EPOCH + 2, EPOCH + 3));

    sink.write(logged(2, 1, NOTES, List.of(3, "new"), null));

    assertEquals("[2|new]", sink.show(ALL));
  }

  @Test
  void aQuietTableGetsItsNewColumn() {
    Sink sink = Target.SQLITE.newSink(folder);
    sink.write(load(1, keyed(Field.notNull("id", DataType.INT)), List.of(1)));
    sink.write(ChangeBatch.columns(T, NOTES, Changes.at(1).withEpoch(EPOCH + 1), 0));

    assertEquals("[1|null]", sink.show(ALL));
  }

  private static List<Long> missing(Sink sink, long... epochs) {
    return new DatabaseContents(sink.endpoint())
        .missing(LongStream.of(epochs).mapToObj(epoch -> new Load(T, T, epoch)).toList()).stream()
            .map(Load::epoch)
            .toList();
  }

  @ParameterizedTest
  @EnumSource
  void aTableThatIsDroppedIsMadeAgainAndItsLoadIsMissing(Target target) {
    Sink sink = target.newSink(folder);
    List<Long> both = List.of(0L, EPOCH + 1);
    assertEquals(both, missing(sink, 0, EPOCH + 1));

    try (DatabaseWriter writer = sink.newWriter()) {
      writer.write(List.of(load(1, NOTES)), sink.letters::add);
      assertEquals(List.of(EPOCH + 2), missing(sink, 0, EPOCH + 1, EPOCH + 2));

      sink.database.execute("DROP TABLE t");
      assertEquals(both, missing(sink, 0, EPOCH + 1));
      writer.write(List.of(logged(1, 1, NOTES, null, List.of(2, "b"))), sink.letters::add);
      assertEquals(both, missing(sink, 0, EPOCH + 1));

      writer.write(List.of(start(2, NOTES)), sink.letters::add);
      assertEquals(List.of(), missing(sink, 0, EPOCH + 1));
      sink.database.execute(
          "DROP TABLE t", "DROP TABLE " + Ledger.TABLES, "DROP TABLE " + Ledger.KEYS);
      writer.write(List.of(read(2, NOTES, numbered(1, 2, "a")), end(2, NOTES)), sink.letters::add);
      assertEquals(List.of(EPOCH + 2), missing(sink, EPOCH + 2));

      writer.write(List.of(load(3, NOTES, List.of(1, "a"), List.of(2, "b"))), sink.letters::add);
    }
    assertEquals(List.of(), missing(sink, EPOCH + 3));
    assertEquals("[1|a, 2|b]", sink.show(ALL));
  }

  @Test
  void aLoadIsMissingOnceALaterKeyHasReplacedItsRows() {
    Sink sink = Target.SQLITE.newSink(folder);
    sink.write(
        Stream.of(load(1, NOTES, List.of(1, "a")))
            .map(ChangeBatch::withoutMarkers)
            .toArray(ChangeBatch[]::new));
    assertEquals(List.of(), missing(sink, EPOCH + 1));

    sink.write(logged(2, 1, NOTES.withPrimaryKey(List.of("note")), null, List.of(2, "b")));
    assertEquals(List.of(EPOCH + 1), missing(sink, EPOCH + 1));
  }

  @ParameterizedTest
  @EnumSource
  void aStreamGoesOnWhileALongSweepThatAnotherJobLeftIsFinished(Target target) throws Exception {
    Sink sink = target.newSink(folder);
    sink.write(start(1, NOTES), read(1, NOTES, numbered(0, Ledger.KEYS_PER_STEP + 100, "old")));
    sink.write(start(2, NOTES), read(2, NOTES, numbered(0, 1, "new")));
    try (var connection = new TargetConnection(sink.endpoint(), Duration.ofSeconds(5))) {
      var stopped = new TableWriter(connection, T, sink.settings, () -> sink.now);
      stopped.write(List.of(end(2, NOTES)), sink.letters::add, new WriteCounts());
      stopped.sweep();
      stopped.write(
          List.of(logged(3, 1, NOTES, null, List.of(1, "later"))),
          sink.letters::add,
          new WriteCounts());
      assertTrue(stopped.isSweeping());
    }

    DatabaseWriter idle = DatabaseWriter.forStream(sink.endpoint(), sink.settings, () -> sink.now);
    try (idle) {
      assertTimeoutPreemptively(
          Duration.ofMinutes(1),
          () -> {
            while (!sink.show("SELECT unfinished FROM " + Ledger.TABLES).equals("[null]")) {
              Thread.sleep(20);
            }
          });
    }
    assertEquals("[0|new, 1|later]", sink.show(ALL));
  }
}
