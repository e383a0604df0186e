package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that meet rows which were masked under another key. */
class ChangedMaskKeyTest {
  private static final String FIRST = "example-key-never-use-it-for-real-data";
  private static final String SECOND = "another-key-that-is-just-as-public";

  /** What HKDF extracts from the first key, by {@code openssl mac}. Workers get these bytes. */
  private static final String FIRST_EXTRACTED =
      "8b4fd8f9cc4880d89f1f80c5de29b24360c3dd2d906cfd7af3dd4c6c946ba501";

  private static final String RULES =
      """
      transform:
        - source-table: people
          projection: MASK_ID(id) AS id, FAKE('email', email) AS email
        - source-table: visits, items
      mask:
        - column: visits.person
          with: MASK_ID(value)
      pipeline:
        mask-key: %s
      """;

  private static final String JOINED =
      "SELECT v.id, p.id, p.email FROM visits v JOIN people p ON p.id = v.person ORDER BY 1";

  @TempDir Path folder;

  @Test
  void aLiveJobLoadsTheMaskedTablesAgainAndStoresNoKey() throws Exception {
    var copy = new VerifiedCopy("postgres", "postgres", folder);
    copy.source.execute(
        "CREATE TABLE people (id int PRIMARY KEY, email text)",
        "CREATE TABLE visits (id int PRIMARY KEY, person bigint REFERENCES people)",
        "CREATE TABLE items (id int PRIMARY KEY)",
        "INSERT INTO people SELECT n, n || '@shop.test' FROM generate_series(1, 50) n",
        "INSERT INTO visits SELECT n, n FROM generate_series(1, 50) n",
        "INSERT INTO items VALUES (1)");
    String yaml = copy.yaml("initial", RULES.formatted(FIRST));
    try (var job = new LaunchedJob(folder, yaml, Duration.ofMinutes(4))) {
      job.start(LaunchedJob.today(), "--parallelism=1", "--checkpointingInterval=300");
      job.await(300, () -> joined(copy).size() == 50);
      job.awaitCheckpoint(true);
      job.awaitCheckpoint(true);
      job.stop();
      List<List<String>> before = joined(copy);
      assertThat(before, hasSize(50));
      assertNoFileHoldsTheKey(job.stateFolder());

      job.edit(copy.yaml("initial", RULES.formatted(SECOND)));
      copy.source.execute("UPDATE people SET email = 'new@shop.test' WHERE id = 7");
      job.start(LaunchedJob.today(), "--parallelism=1", "--checkpointingInterval=300");
      job.await(300, () -> joined(copy).size() == 50 && Collections.disjoint(joined(copy), before));
      job.await(300, () -> copy.tryToVerify().status() == 0);
      job.stop();

      List<List<String>> after = joined(copy);
      assertThat(after, hasSize(50));
      assertThat(copy.sink.query("SELECT id FROM people"), hasSize(50));
      for (int row = 0; row < 50; row++) {
        assertNotEquals(before.get(row).get(2), after.get(row).get(2));
      }
      assertThat(
          job.log(),
          allOf(
              containsString("people again"),
              containsString("visits again"),
              not(containsString("items again")),
              not(containsString(FIRST)),
              not(containsString(SECOND))));
    }
    copy.source.execute("SELECT pg_drop_replication_slot('" + copy.source.name() + "')");
  }

  @Test
  void aStreamThatLoadsNothingIsRefusedBeforeItStarts() throws Exception {
    Database source = DatabaseServer.mariadb().newDatabase();
    source.execute("CREATE TABLE people (id int PRIMARY KEY, email text)");
    String yaml =
        """
        source: {type: mariadb, hostname: 127.0.0.1, port: %s, username: %s, password: %s,
          tables: %s.people, scan.startup.mode: latest-offset}
        transform: [{source-table: people, projection: 'id, SCRAMBLE(email) AS email'}]
        sink: {type: values}
        pipeline:
          mask-key: \
        """
            .formatted(
                DatabaseServer.mariadb().port(),
                source.username(),
                source.password(),
                source.name());
    try (var job = new LaunchedJob(folder, yaml + FIRST, Duration.ofMinutes(4))) {
      job.start(LaunchedJob.today(), "--parallelism=1", "--checkpointingInterval=300");
      job.awaitCheckpoint(true);
      job.stop();
      assertNoFileHoldsTheKey(job.stateFolder());
      assertEquals(
          "1 40e6aa9d20597835\n", Files.readString(job.stateFolder().resolve("mask-key-check")));

      job.edit(yaml + SECOND);
      Outcome refused = Outcome.of("run", folder.resolve("job.yaml").toString());
      assertEquals(2, refused.status());
      assertThat(refused.err(), containsString("mask-key has changed"));
    }
  }

  /** The masked column is not the key, and the second table has no key at all. */
  @ParameterizedTest
  @ValueSource(strings = {"id integer PRIMARY KEY", "id integer"})
  void aSinkRefusesRowsOfAnotherKey(String id) throws IOException {
    Files.writeString(folder.resolve("tables.sql"), "CREATE TABLE people (" + id + ", email text)");
    var sink = new Database("", "jdbc:sqlite:" + folder.resolve("sink.db"), "", "");

    assertEquals(0, insert(1, "email", FIRST).status());
    assertEquals(0, insert(2, "FAKE('email', email)", FIRST).status());
    assertEquals(0, insert(3, "MASK(email)", SECOND).status());
    Outcome refused = insert(4, "FAKE('email', email)", SECOND);
    assertEquals(0, insert(5, "SCRAMBLE(email)", FIRST).status());

    assertNotEquals(0, refused.status());
    assertThat(refused.err(), containsString("masked under another mask-key"));
    assertEquals("[[1], [2], [3], [5]]", sink.query("SELECT id FROM people ORDER BY 1").toString());
    assertNoFileHoldsTheKey(folder.resolve("sink.db"));
  }

  @Test
  void verifyNamesAnotherKeyAndRepairsNothingUnderIt() throws IOException {
    var copy = new VerifiedCopy("postgres", "postgres", folder);
    copy.source.execute(
        "CREATE TABLE people (id int PRIMARY KEY, email text)",
        "CREATE TABLE visits (id int PRIMARY KEY, person int)",
        "CREATE TABLE items (id int PRIMARY KEY)",
        "INSERT INTO people SELECT n, n || '@shop.test' FROM generate_series(1, 9) n",
        "INSERT INTO visits SELECT n, n FROM generate_series(1, 9) n");
    copy.takeSnapshot(RULES.formatted(FIRST));
    copy.verify(0);
    List<List<String>> before = joined(copy);

    copy.write(copy.yaml("snapshot", RULES.formatted(SECOND)));
    assertThat(copy.verify(1, "--repair"), containsString("mask-key"));
    assertEquals(before, joined(copy));
  }

  private static List<List<String>> joined(VerifiedCopy copy) {
    String tables = "SELECT 1 FROM pg_tables WHERE tablename IN ('people', 'visits')";
    return copy.sink.query(tables).size() == 2 ? copy.sink.query(JOINED) : List.of();
  }

  private Outcome insert(int id, String email, String key) throws IOException {
    Files.writeString(
        folder.resolve("events.jsonl"),
        """
        {"op":"c","after":{"id":%s,"email":"a@shop.test"},"source":{"connector":"postgresql",\
        "db":"shop","schema":"public","table":"people","lsn":%1$s}}
        """
            .formatted(id));
    String yaml =
        """
        source: {type: file, path: events.jsonl, schemas: tables.sql}
        transform: [{source-table: people, projection: "id, %s AS email"}]
        sink: {type: jdbc, url: 'jdbc:sqlite:sink.db'}
        pipeline: {mask-key: %s}
        """
            .formatted(email, key);
    Path file = Files.writeString(folder.resolve("job.yaml"), yaml);
    return Outcome.of("run", file.toString(), "--profile", "direct");
  }

  private static void assertNoFileHoldsTheKey(Path root) throws IOException {
    String extracted = new String(HexFormat.of().parseHex(FIRST_EXTRACTED), ISO_8859_1);
    try (Stream<Path> paths = Files.walk(root)) {
      List<Path> files = paths.filter(Files::isRegularFile).toList();
      assertFalse(files.isEmpty());
      for (Path file : files) {
        String bytes = Files.readString(file, ISO_8859_1);
        assertFalse(bytes.contains(FIRST) || bytes.contains(extracted), file.toString());
      }
    }
  }
}
