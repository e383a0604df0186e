package dev.beamcdc.io.jdbc;

import static dev.beamcdc.io.jdbc.Changes.NOTES;
import static dev.beamcdc.io.jdbc.Changes.T;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.merge.FinalTable;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitWriterTest {
  private static final String SESSIONS =
      "SELECT COUNT(*) FROM pg_stat_activity WHERE application_name = 'Beam CDC' AND datname = current_database()";

  private final Sink sink = new Sink(Target.POSTGRES, Target.POSTGRES.server().newDatabase());

  /** Inserts, deletes, and updates that may move a key. */
  private static List<ChangeBatch> backlog(TableSchema schema, IntFunction<Object> keyOf) {
    Random random = new Random(1);
    List<ChangeBatch> batches = new ArrayList<>();
    ChangeBatchBuilder batch = ChangeBatch.builder(T, schema);
    for (int place = 2; batches.size() < 9; place++) {
      Operation operation =
          List.of(Operation.INSERT, Operation.UPDATE, Operation.DELETE).get(place % 3);
      List<Object> before = List.of(keyOf.apply(random.nextInt(3000)), "old");
      List<Object> after = List.of(keyOf.apply(random.nextInt(3000)), "n" + place);
      batch.add(
          operation,
          operation == Operation.INSERT ? null : before,
          operation.hasAfter() ? after : null,
          Changes.at(place));
      if (batch.isFull()) {
        batches.add(batch.build());
      }
    }
    return batches;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoConnectionsWriteWhatOneWould(boolean textKey) throws SQLException {
    TableSchema schema =
        textKey
            ? Changes.keyed(Field.notNull("id", DataType.STRING), Field.of("note", DataType.STRING))
            : NOTES;
    IntFunction<Object> keyOf = id -> textKey ? "k" + id : (Object) id;
    List<ChangeBatch> changes = backlog(schema, keyOf);
    ChangeBatch earliest = Changes.insert(1, schema, keyOf.apply(0), "a");

    try (var writer = new SplitWriter(sink.newWriter(), true)) {
      writer.write(List.of(earliest), sink.letters::add);
      writer.write(changes, sink.letters::add);
      assertEquals("[2]", sink.show(SESSIONS));
    }

    changes.add(earliest);
    sink.assertHolds(T, FinalTable.of(changes), "");
    assertEquals(List.of(), sink.causes());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1024})
  void aFailureInEitherHalfFailsTheWrite(int id) {
    List<ChangeBatch> changes = backlog(NOTES, key -> key + 2000);
    changes.add(Changes.insert(1, NOTES, id, "\0"));
    Consumer<DeadLetter> failing =
        letter -> {
          throw new ChangeException(letter.cause());
        };

    try (var writer = new SplitWriter(sink.newWriter(), true)) {
      writer.write(List.of(Changes.insert(1, NOTES, 5, "a")), failing);
      assertThrows(ChangeException.class, () -> writer.write(changes, failing));
    }
  }

  @Test
  void aChangeWithoutItsKeyIsOnlyABadEvent() {
    TableSchema schema =
        Changes.keyed(Field.notNull("id", DataType.STRING), Field.of("note", DataType.STRING));
    List<ChangeBatch> changes = backlog(schema, id -> "k" + id);
    try (var writer = new SplitWriter(sink.newWriter(), true)) {
      writer.write(List.of(changes.remove(0)), sink.letters::add);
      changes.add(Changes.insert(1, schema, Changes.ABSENT, "a"));
      writer.write(changes, sink.letters::add);
    }
    assertEquals(
        List.of("table t: the key column 'id' has no value (log position 1/0/0)"), sink.causes());
  }

  @Test
  void aUserWhoMayHaveOneConnectionGetsAllChanges() throws SQLException {
    String user = sink.database.name() + "_limited";
    sink.database.execute(
        "CREATE ROLE " + user + " LOGIN PASSWORD 'p' CONNECTION LIMIT 1",
        "GRANT ALL ON SCHEMA public TO " + user);
    var endpoint = new Endpoint(sink.database.url(), user, "p");
    List<ChangeBatch> changes = backlog(NOTES, key -> key);

    try (var writer =
        new SplitWriter(new DatabaseWriter(endpoint, sink.settings, () -> sink.now), true)) {
      writer.write(changes.subList(0, 1), sink.letters::add);
      writer.write(changes.subList(1, changes.size()), sink.letters::add);
    }

    sink.assertHolds(T, FinalTable.of(changes), "");
  }
}
