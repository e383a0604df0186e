package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.T;
import static dev.beamcdc.io.jdbc.Changes.keyed;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * COPY and statements for many rows, with the tables, roles and URLs that PostgreSQL's users have.
 */
@Timeout(120)
class BulkWritesTest {
  private static final long EPOCH = 1_800_000_000_000L;
  private static final String ALL = "SELECT * FROM t";
  private static final TableSchema COUNTS =
      keyed(Field.notNull("id", DataType.INT), Field.of("n", DataType.BIGINT));

  private Sink sink;

  @BeforeEach
  void newDatabase() {
    sink = new Sink(Target.POSTGRES, Target.POSTGRES.server().newDatabase());
  }

  private static ChangeBatch read(TableSchema schema, List<?>... rows) {
    ChangeBatchBuilder batch = ChangeBatch.builder(T, schema);
    for (List<?> row : rows) {
      Position position = Position.snapshot(1, 0, batch.size() + 1, Origin.NONE);
      batch.add(Operation.READ, null, row, position.withEpoch(EPOCH));
    }
    return batch.build();
  }

  private static ChangeBatch live(ChangeBatch batch) {
    return batch.withPositions(row -> batch.position(row).withEpoch(EPOCH));
  }

  /** Leaves the rows 1 and 3, with the notes b and a. */
  private static void loadRepeatAndChange(Sink sink) {
    ChangeBatch load = read(NOTES, List.of(1, "a"), List.of(2, "a"));
    sink.writeInTurn(
        List.of(
            List.of(load),
            List.of(live(Changes.upsert(1, NOTES, 1, "b"))),
            List.of(load),
            List.of(live(Changes.delete(2, NOTES, 2)), live(Changes.insert(3, NOTES, 3, "a")))));
    assertEquals(List.of(), sink.causes());
    assertEquals("[1|b, 3|a]", sink.show(ALL));
  }

  @ParameterizedTest
  @ValueSource(strings = {"preferQueryMode=simple", "binaryTransfer=false&prepareThreshold=0"})
  void aPartitionedTableIsWrittenWithTheOptionsForAPooler(String options) {
    Database own = sink.database;
    own.execute(
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, note text) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (2)",
        "CREATE TABLE high PARTITION OF t DEFAULT");
    String url = own.url() + (own.url().contains("?") ? "&" : "?") + options;

    loadRepeatAndChange(
        new Sink(Target.POSTGRES, new Database(own.name(), url, own.username(), own.password())));
  }

  @Test
  void aRoleNeedsOnlyItsColumnsAndNotTheSchemaOfTheirTypes() {
    Database own = sink.database;
    String user = own.name() + "_writer";
    own.execute(
        "CREATE SCHEMA types",
        "CREATE TYPE types.letter AS ENUM ('a', 'b')",
        "CREATE TABLE t (id int PRIMARY KEY, note types.letter)",
        "CREATE USER " + user + " PASSWORD 'p'",
        "GRANT ALL ON SCHEMA public TO " + user,
        "GRANT SELECT (id, note), INSERT (id, note), UPDATE (note), DELETE ON t TO " + user);

    loadRepeatAndChange(new Sink(Target.POSTGRES, new Database(own.name(), own.url(), user, "p")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"citext", "letter", "short", "text COLLATE \"C\""})
  void aKeyOfTheUsersTypeFindsItsRow(String type) {
    sink.database.execute(
        "CREATE EXTENSION citext",
        "CREATE TYPE letter AS ENUM ('a', 'b')",
        "CREATE DOMAIN short AS varchar(2)",
        "CREATE TABLE t (id %s PRIMARY KEY, n int)".formatted(type));
    TableSchema schema = keyed(Field.notNull("id", DataType.STRING), Field.of("n", DataType.INT));

    sink.writeInTurn(
        List.of(
            List.of(Changes.insert(1, schema, "a", 1), Changes.insert(2, schema, "b", 1)),
            List.of(Changes.upsert(3, schema, "a", 2), Changes.delete(4, schema, "b"))));

    assertEquals("[a|2]", sink.show(ALL));
  }

  @Test
  void aKeyThatTheServerDoesNotCheckGetsNoSecondRow() {
    sink.database.execute(
        "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, note text)",
        "ALTER DATABASE " + sink.database.name() + " SET session_replication_role = replica");

    sink.write(read(NOTES, List.of(1, "a")));
    sink.write(read(NOTES, List.of(1, "a"), List.of(2, "a")));

    assertEquals("[1|a, 2|a]", sink.show(ALL));
  }

  @Test
  void aKeyThatIsDroppedDuringALoadGetsNoSecondRow() {
    try (DatabaseWriter writer = sink.newWriter()) {
      writer.write(List.of(read(NOTES, List.of(1, "a"))), sink.letters::add);
      sink.database.execute("ALTER TABLE t DROP CONSTRAINT t_pkey");
      writer.write(List.of(read(NOTES, List.of(1, "a"), List.of(2, "a"))), sink.letters::add);
    }

    assertEquals("[1|a, 2|a]", sink.show(ALL));
  }

  /** The bytes of an integer are a valid real, and too few for a bigint. */
  @ParameterizedTest
  @ValueSource(strings = {"real", "bigint"})
  void aLoadThatWaitsForAnAlterWritesTheNewType(String type) throws Exception {
    sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
    try (DatabaseWriter writer = sink.newWriter()) {
      writer.write(List.of(read(COUNTS, List.of(1, 10L))), sink.letters::add);
      try (Connection user = holding("ALTER TABLE t ALTER n TYPE " + type)) {
        var writing = inThread(writer, read(COUNTS, List.of(2, 20L)));
        awaitBlocked();
        user.commit();
        writing.get();
      }
    }

    assertEquals("[1|10, 2|20]", sink.show("SELECT id, n::int FROM t"));
  }

  @Test
  void aCopyOutlivesItsConnectionAndEndsWithItsWorker() throws Exception {
    try (DatabaseWriter writer = sink.newWriter()) {
      writer.write(List.of(read(NOTES, List.of(1, "a"))), sink.letters::add);
      try (Connection user = holding("INSERT INTO t VALUES (2, 'mine')")) {
        var writing = inThread(writer, read(NOTES, List.of(2, "a")));
        sink.database.execute("SELECT pg_terminate_backend(" + awaitBlocked() + ")");
        user.rollback();
        writing.get();
      }
      try (Connection unused = holding("INSERT INTO t VALUES (3, 'mine')");
          var commits = new GroupCommit(true, group -> writer.write(group, sink.letters::add))) {
        commits.add(read(NOTES, List.of(3, "a")));
        awaitBlocked();
      }
    }

    assertEquals("[1|a, 2|a]", sink.show(ALL));
  }

  /** A user's transaction that has run this statement. */
  private Connection holding(String sql) throws SQLException {
    Connection user = sink.database.connect();
    user.setAutoCommit(false);
    try (Statement statement = user.createStatement()) {
      statement.execute(sql);
    }
    return user;
  }

  private CompletableFuture<Void> inThread(DatabaseWriter writer, ChangeBatch batch) {
    return CompletableFuture.runAsync(
        () -> writer.write(List.of(batch), sink.letters::add), task -> new Thread(task).start());
  }

  /** Gives the id of the process that waits for a lock. */
  private String awaitBlocked() throws InterruptedException {
    String sql =
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    while (true) {
      List<List<String>> blocked = sink.database.query(sql);
      if (!blocked.isEmpty()) {
        return blocked.get(0).get(0);
      }
      Thread.sleep(20);
    }
  }

  @Test
  void aColumnThatTheUserHasWidenedTakesWiderValuesAtOnce() {
    sink.database.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
    try (DatabaseWriter writer = sink.newWriter()) {
      writer.write(List.of(Changes.insert(1, COUNTS, 1, 10L)), sink.letters::add);
      sink.database.execute("ALTER TABLE t ALTER n TYPE bigint");
      writer.write(List.of(Changes.upsert(2, COUNTS, 1, 5_000_000_000L)), sink.letters::add);
    }

    assertEquals("[1|5000000000]", sink.show(ALL));
  }

  @Test
  void aTableMayHaveAllTheColumnsThatTheServerAllows() {
    TableSchema wide =
        keyed(
            IntStream.range(0, 1600)
                .mapToObj(i -> Field.of("c" + i, DataType.INT))
                .toArray(Field[]::new));
    Object[] changed = IntStream.range(0, 1600).mapToObj(i -> -i).toArray();

    sink.writeInTurn(
        List.of(
            List.of(read(wide, IntStream.range(0, 1600).boxed().toList())),
            List.of(live(Changes.upsert(1, wide, changed)))));

    assertEquals("[0|-1599]", sink.show("SELECT c0, c1599 FROM t"));
  }
}
