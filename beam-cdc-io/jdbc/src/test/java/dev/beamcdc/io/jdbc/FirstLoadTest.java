package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.T;
import static dev.beamcdc.io.jdbc.Changes.keyed;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.SchemaChangeBehavior;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.LedgerUpdate;
import dev.beamcdc.change.ledger.Pack;
import dev.beamcdc.change.merge.FinalTable;
import dev.beamcdc.change.merge.SourceState;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Field;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * PostgreSQL takes a first load by COPY, with packs in place of entries. Nothing else may differ.
 */
class FirstLoadTest {
  private static final long EPOCH = 1_800_000_000_000L;
  private static final String RECORDS = "SELECT COUNT(*) FROM beam_cdc_keys";
  private static final String ALL = "SELECT * FROM t";

  private Sink sink;

  @BeforeEach
  void newDatabase() {
    sink = new Sink(Target.POSTGRES, Target.POSTGRES.server().newDatabase());
  }

  private static ChangeBatch start(TableSchema schema, long epoch) {
    return ChangeBatch.startOfLoad(T, schema, SourceState.startOf(epoch).position(), 0);
  }

  private static ChangeBatch end(TableSchema schema, long epoch) {
    return ChangeBatch.endOfLoad(T, schema, SourceState.startOf(epoch).position(), 0);
  }

  /** Rows that were read when the log was at this place. */
  private static ChangeBatch read(
      TableSchema schema, long epoch, long place, List<? extends List<?>> rows) {
    ChangeBatchBuilder batch = ChangeBatch.builder(T, schema);
    for (List<?> row : rows) {
      Position position = Position.snapshot(place, 0, batch.size() + 1, Origin.NONE);
      batch.add(Operation.READ, null, row, position.withEpoch(epoch));
    }
    return batch.build();
  }

  private static ChangeBatch notes(long place, String note, IntStream ids) {
    return read(NOTES, EPOCH, place, ids.mapToObj(id -> List.of(id, note)).toList());
  }

  private static ChangeBatch inEpoch(long epoch, ChangeBatch batch) {
    return batch.withPositions(row -> batch.position(row).withEpoch(epoch));
  }

  private static ChangeBatch delete(long place, int id) {
    return inEpoch(EPOCH, Changes.delete(place, NOTES, id));
  }

  @Test
  void onlyTheKeysThatTheLogChangesGetEntries() {
    sink.write(start(NOTES, EPOCH), delete(5, 1500));
    sink.write(notes(1, "a", IntStream.range(0, 1000)), notes(1, "a", IntStream.range(1000, 2000)));
    sink.write(end(NOTES, EPOCH), delete(6, 7), inEpoch(EPOCH, Changes.upsert(7, NOTES, 8, "b")));

    assertEquals("[a|1997, b|1]", sink.show("SELECT note, COUNT(*) FROM t GROUP BY note"));
    assertEquals("[5]", sink.show(RECORDS));
  }

  @Test
  void anOlderReadOfAPackedRowLosesAndUnpacksOnlyItsOwnPack() {
    sink.write(notes(2, "new", IntStream.of(1, 3, 5)), notes(2, "new", IntStream.of(2, 4, 6)));
    sink.write(notes(1, "old", IntStream.of(3, 7)));

    assertEquals("[1|new, 2|new, 3|new, 4|new, 5|new, 6|new, 7|old]", sink.show(ALL));
    assertEquals("[5]", sink.show(RECORDS));
  }

  @Test
  void keysThatAreReadInNoOrderGetEntries() {
    sink.write(notes(1, "a", IntStream.of(900, 1, 500)));

    assertEquals("[3]", sink.show(RECORDS));
  }

  @Test
  void anyMixOfLoadsAndLogsEndsAsTheTableInMemory() throws SQLException {
    TableSchema schema =
        keyed(
            Field.notNull("id", DataType.INT),
            Field.notNull("slot", DataType.INT),
            Field.of("a", DataType.STRING),
            Field.of("n", DataType.INT));
    for (int seed = 0; seed < Integer.getInteger("rounds", 24); seed++) {
      Random random = new Random(seed);
      boolean alters = seed % 4 == 1;
      sink.follow(
          SchemaChangePolicy.of(
              alters ? SchemaChangeBehavior.EVOLVE : SchemaChangeBehavior.LENIENT));
      List<ChangeBatch> first = new ArrayList<>(List.of(start(schema, EPOCH)));
      List<ChangeBatch> later = new ArrayList<>(List.of(end(schema, EPOCH)));
      for (int place = 1; place < 7; place++) {
        (place % 2 == 0 ? first : later).add(randomRead(schema, EPOCH, place, random));
      }
      for (ChangeBatch change : new RandomHistory(random, T, 0, alters).live(16)) {
        later.add(inEpoch(EPOCH, change));
      }
      if (seed % 4 == 2) {
        new RandomHistory(random, T, 3, false)
            .live(8)
            .forEach(it -> later.add(inEpoch(EPOCH - 1, it)));
      } else if (seed % 4 == 3) {
        later.addAll(
            List.of(
                start(schema, EPOCH + 1),
                randomRead(schema, EPOCH + 1, 1, random),
                end(schema, EPOCH + 1)));
      }
      TableId table = TableId.of("t" + seed);
      first.replaceAll(batch -> batch.withTable(table));
      later.replaceAll(batch -> batch.withTable(table));

      sink.writeInTurn(Lists.partition(first, 1));
      sink.writeRacing(Changes.scramble(later, random, 4), 1 + seed % 3);

      assertEquals(List.of(), sink.causes());
      later.addAll(first);
      sink.assertHolds(table, FinalTable.of(later, sink.settings.policy()), "seed " + seed);
    }
  }

  private static ChangeBatch randomRead(TableSchema schema, long epoch, int place, Random random) {
    int from = random.nextInt(10);
    return read(
        schema,
        epoch,
        place,
        IntStream.range(from, from + 1 + random.nextInt(4))
            .mapToObj(id -> List.of(id, 0, "read" + place, random.nextInt()))
            .toList());
  }

  @Test
  void aDeleteThatRacesWithItsRowsLoadWins() {
    sink.write(start(NOTES, EPOCH));
    List<List<ChangeBatch>> flushes = new ArrayList<>();
    for (int worker = 0; worker < 2; worker++) {
      for (int id = 0; id < 100; id++) {
        flushes.add(List.of(worker == 0 ? notes(1, "a", IntStream.of(id)) : delete(1 + id, id)));
      }
    }

    sink.writeRacing(flushes, 2);

    assertEquals("[]", sink.show(ALL));
  }

  @Test
  void theKeyOfAForgottenDeleteIsTheUsersToTake() {
    sink.write(start(NOTES, EPOCH), notes(1, "a", IntStream.of(1, 2, 3)), end(NOTES, EPOCH));
    sink.write(delete(1, 2));
    sink.now = sink.now.plus(Duration.ofDays(8));
    sink.write(inEpoch(EPOCH, Changes.upsert(2, NOTES, 1, "b")));
    sink.database.execute("INSERT INTO t VALUES (2, 'mine')");

    sink.write(start(NOTES, EPOCH + 1), end(NOTES, EPOCH + 1));

    assertEquals("[2|mine]", sink.show(ALL));
    assertEquals("[0]", sink.show(RECORDS));
  }

  @Test
  void anotherSourceTableCannotTakeAPackedKey() {
    sink.write(notes(1, "a", IntStream.of(1, 2)));
    ChangeBatch other =
        Changes.change(
            TableId.of("u"), NOTES, Operation.INSERT, null, List.of(2, "b"), Changes.at(1));

    var clash =
        assertThrows(ChangeException.class, () -> sink.write(inEpoch(EPOCH, other).withTable(T)));

    assertThat(clash.getMessage(), containsString("write the same key"));
  }

  @Test
  void aRefusedRowOfALoadHoldsNoOtherUp() {
    sink.database.execute(
        "CREATE TABLE t (id smallint PRIMARY KEY, note varchar(2) CHECK (note <> 'no'))");
    for (List<?> bad :
        List.of(
            List.of(2, "no"),
            List.of(2, "long"),
            List.of(2, "\0"),
            List.of(2, "\ud800"),
            List.of(1 << 16, "a"))) {
      int good = 10 + sink.letters.size();
      sink.write(read(NOTES, EPOCH, 1, List.of(bad, List.of(good, "ok"))));
    }

    assertEquals("[10|ok, 11|ok, 12|ok, 13|ok, 14|ok]", sink.show(ALL));
    assertEquals(5, sink.letters.size());
  }

  /** A rule makes the sink write its table row by row. */
  @Test
  void eachWayOfWritingStoresTheSameValues() {
    @SuppressWarnings("ArrayRecordComponent")
    record Column(String sqlType, DataType type, Object... values) {}
    String[] texts = {"", "\\N", "a\tb\nc\r\\.", "\\", "{\"x\",NULL}", "é😀 "};
    Object[] decimals =
        Stream.of("0.00", "-0.01", "10000.00", "9999999999.99").map(BigDecimal::new).toArray();
    Object[] wideDecimals =
        Stream.of("0", "1E+5", "0.000010", "-12345678901234567890.1234567", "100000000", "1E-30")
            .map(BigDecimal::new)
            .toArray();
    LocalDateTime time = LocalDateTime.of(1999, 12, 31, 23, 59, 59, 999_999_000);
    int tables = 0;
    DatabaseWriter writer = sink.newWriter();
    for (Column column :
        List.of(
            new Column("boolean", DataType.BOOLEAN, true, false),
            new Column("smallint", DataType.SMALLINT, Short.MIN_VALUE, Short.MAX_VALUE),
            new Column("bigint", DataType.INT, Integer.MIN_VALUE, 0),
            new Column("integer", DataType.BIGINT, -1L, (long) Integer.MAX_VALUE),
            new Column("real", DataType.FLOAT, 0.1f, -0f, Float.NaN, Float.MIN_VALUE),
            new Column("float8", DataType.DOUBLE, 0.1, Double.NEGATIVE_INFINITY, Double.MAX_VALUE),
            new Column("float8", DataType.FLOAT, 0.1f),
            new Column("numeric(12,2)", DataType.decimal(12, 2), decimals),
            new Column("numeric", DataType.decimal(12, 2), decimals),
            new Column("numeric", DataType.UNCONSTRAINED_DECIMAL, wideDecimals),
            new Column(
                "numeric",
                DataType.UNCONSTRAINED_DECIMAL,
                wideDecimals[3],
                wideDecimals[4],
                wideDecimals[5],
                wideDecimals[2]),
            new Column("date", DataType.DATE, LocalDate.of(-100, 2, 3), LocalDate.of(12345, 1, 1)),
            new Column("date", DataType.DATE, LocalDate.MAX, LocalDate.MIN),
            new Column(
                "timestamp",
                DataType.timestamp(6),
                time,
                time.withYear(0),
                LocalDateTime.MAX,
                LocalDateTime.MIN),
            new Column(
                "timestamptz",
                DataType.timestampLtz(6),
                time.toInstant(ZoneOffset.UTC),
                Instant.MAX),
            new Column("timestamptz", DataType.timestamp(6), time),
            new Column("text", DataType.STRING, (Object[]) texts),
            new Column("char(12)", DataType.STRING, (Object[]) texts),
            new Column("text[]", DataType.array(DataType.STRING), List.of(texts), List.of()),
            new Column("json", DataType.STRING, "{\"a\":  [1.0]}"),
            new Column("jsonb", DataType.STRING, "{\"a\":  [1.0]}", "null"),
            new Column("bytea", DataType.BYTES, new byte[0], new byte[] {0, -1, '\\'}),
            new Column("bytea", DataType.BYTES, (Object) new byte[2 << 20]),
            new Column("uuid", DataType.STRING, "f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
            new Column("uuid", DataType.STRING, "F0EEBC999C0B4EF8BB6D6BB9BD380A11"),
            new Column("bit(3)", DataType.STRING, "010"))) {
      TableSchema schema = keyed(Field.notNull("id", DataType.INT), Field.of("v", column.type()));
      List<List<Object>> rows = new ArrayList<>(List.of(Arrays.asList(0, null)));
      Arrays.stream(column.values()).forEach(value -> rows.add(List.of(rows.size(), value)));
      ChangeBatch load = read(schema, EPOCH, 1, rows);
      List<ChangeBatch> nulls =
          rows.stream().map(it -> Changes.insert(1, schema, it.get(0), null)).toList();
      List<ChangeBatch> updates =
          rows.stream().map(it -> Changes.upsert(2, schema, it.toArray())).toList();
      List<List<List<ChangeBatch>>> ways =
          List.of(
              List.of(updates), List.of(List.of(load)), List.of(updates), List.of(nulls, updates));
      List<String> stored = new ArrayList<>();
      for (List<List<ChangeBatch>> flushes : ways) {
        TableId table = TableId.of("t" + tables++);
        sink.database.execute(
            "CREATE TABLE %s (id int PRIMARY KEY, v %s);".formatted(table, column.sqlType())
                + (stored.isEmpty()
                    ? "CREATE RULE r AS ON DELETE TO %s DO ALSO NOTHING".formatted(table)
                    : ""));
        flushes.forEach(
            flush ->
                writer.write(Lists.transform(flush, it -> it.withTable(table)), sink.letters::add));
        stored.add(sink.show("SELECT id, quote_nullable(v) FROM " + table));
      }
      assertEquals(List.of(), sink.causes(), column.sqlType());
      assertEquals(Collections.nCopies(ways.size(), stored.get(0)), stored, column.sqlType());
    }
    writer.close();
  }

  @Test
  void decimalsOfEveryScaleAndLengthArriveExactly() throws SQLException {
    List<Field> fields = new ArrayList<>(List.of(Field.notNull("id", DataType.INT)));
    IntStream.rangeClosed(0, 18)
        .forEach(scale -> fields.add(Field.of("d" + scale, DataType.decimal(18, scale))));
    Random random = new Random(1);
    List<List<Object>> rows = new ArrayList<>();
    for (int id = 0; id < 200; id++) {
      long unscaled = random.nextLong() % Decimals.powerOfTen(id % 19);
      long rounded = unscaled - unscaled % Decimals.powerOfTen(id % 7);
      List<Object> row = new ArrayList<>(List.of(id));
      IntStream.rangeClosed(0, 18).forEach(scale -> row.add(BigDecimal.valueOf(rounded, scale)));
      rows.add(row);
    }
    ChangeBatch load = read(keyed(fields.toArray(Field[]::new)), EPOCH, 1, rows);

    sink.write(load);

    assertEquals("[1]", sink.show(RECORDS));
    sink.assertHolds(T, FinalTable.of(List.of(load)), "");
  }

  @Test
  void aCastDoesNotCutWhatAnAssignmentRefuses() {
    sink.database.execute(
        "CREATE DOMAIN flags AS bit(2)",
        "CREATE DOMAIN more_flags AS flags",
        "CREATE TABLE t (id int PRIMARY KEY, note more_flags)");
    sink.write(Changes.insert(1, NOTES, 1, "01"));

    sink.write(Changes.upsert(2, NOTES, 1, "110"));

    assertEquals("[1|01]", sink.show(ALL));
    assertEquals(1, sink.letters.size());
  }

  @Test
  void aPackOfFormatVersion1GivesTheEntriesThatAMergeWould() {
    TableSchema schema =
        keyed(
                Field.notNull("shop", DataType.SMALLINT),
                Field.notNull("id", DataType.BIGINT),
                Field.of("note", DataType.STRING))
            .withPrimaryKey(List.of("id", "shop"));
    List<List<?>> rows = new ArrayList<>();
    for (long id : new long[] {Long.MIN_VALUE, 5, 6, 7, Long.MAX_VALUE, -9}) {
      rows.add(List.of((short) (id % 2), id, "a"));
    }
    List<ChangeBatch> load = List.of(read(schema, EPOCH, 77, rows));
    LedgerTable table =
        LedgerTable.empty(T, SchemaChangePolicy.DEFAULT).plus(load, SchemaChangePolicy.DEFAULT);

    Pack pack =
        Pack.decode(
            table,
            HexFormat.of()
                .parseHex(
                    "01000080c0e285e368019a01000200000c020cffffffffffffffffff0102"
                        + "f5ffffffffffffffff01020204f0ffffffffffffffff0104000202020102020200020302"));

    Function<LedgerEntry, String> hex = entry -> HexFormat.of().formatHex(entry.encode());
    assertEquals(
        Maps.transformValues(
            new LedgerUpdate(table, load, 0, values -> {}).applyTo(Map.of()), hex::apply),
        Maps.transformValues(pack.entries(key -> true), hex::apply));
    sink.write(read(schema, EPOCH, 77, List.of(rows.get(0), rows.get(1), rows.get(4))));
    assertEquals(
        "[t|00000000000000008000000000000000ffffffffffffffff8000000000000001]",
        sink.show(
            "SELECT substr(entry_id, 1, 8) = int8send(~table_id), encode(substr(entry_id, 9), 'hex')"
                + " FROM beam_cdc_keys, beam_cdc_tables"));
  }
}
