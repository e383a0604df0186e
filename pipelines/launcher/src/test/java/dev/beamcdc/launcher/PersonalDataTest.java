package dev.beamcdc.launcher;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.containsStringIgnoringCase;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.hasItems;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code check} says of personal data and of foreign keys. */
class PersonalDataTest {
  private static final String KEY =
      "pipeline: {mask-key: a-key-of-more-than-thirty-two-characters}\n";
  private static final String EVENT =
      """
      {"op":"c","source":{"connector":"mysql","db":"db","table":"t","file":"l.1","pos":1,"row":0},\
      "after":%s}
      """;

  @TempDir Path folder;

  private String events(String... rows) throws IOException {
    Files.writeString(
        folder.resolve("in.jsonl"), Stream.of(rows).map(EVENT::formatted).collect(joining()));
    return "source: {type: file, path: in.jsonl}\n";
  }

  private static String database(String type, DatabaseServer server, String user, String tables) {
    return "source: {type: %s, hostname: 127.0.0.1, port: %s, username: %s, password: %s, tables: '%s', scan.startup.mode: snapshot}\n"
        .formatted(type, server.port(), user, DatabaseServer.PASSWORD, tables);
  }

  private String run(String command, String pipeline, String... options) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("p.yaml"), pipeline + KEY + "sink: {type: file, path: out}\n");
    Outcome outcome =
        Outcome.of(
            Stream.concat(Stream.of(command, file.toString()), Stream.of(options))
                .toArray(String[]::new));
    assertEquals(0, outcome.status(), pipeline + outcome);
    return outcome.out();
  }

  /** The lines under a heading, with a bar between columns. */
  private static List<String> section(String out, String heading) {
    return out.lines()
        .dropWhile(line -> !line.startsWith(heading))
        .skip(1)
        .takeWhile(line -> !line.isEmpty())
        .map(
            line ->
                line.strip().replaceAll("  +", "|").replaceAll("(db|test\\d+)\\.(public\\.)?", ""))
        .toList();
  }

  private static List<String> flagged(String out) {
    return section(out, "This looks personal").stream().skip(1).toList();
  }

  /** The printed block must run, leave nothing flagged, and really hide these values. */
  private void assertRoundTrip(String source, String out, String... values) throws IOException {
    int start = out.indexOf("\nmask:\n") + 1;
    String masked = source + out.substring(start, out.indexOf("\n\n", start) + 1);
    String again = run("check", masked);
    assertThat(again, flagged(again), is(empty()));
    assertThat(again, not(containsString("foreign keys")));
    run("run", masked, "--profile", "direct");
    var written = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder.resolve("out"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        written.append(Files.readString(file));
      }
    }
    assertThat(written.toString(), containsString("teapot"));
    for (String value : values) {
      assertThat(out + written, not(containsStringIgnoringCase(value)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          LOWER(c)                                          ; t.c|e-mail address|readable
          CONCAT('to ', TO_BASE64(c))                       ; t.c|e-mail address|readable
          REGEXP_REPLACE(c, '@.*', '@hidden')               ; t.c|e-mail address|readable
          REGEXP_REPLACE(c, '.*@', '')                      ;
          IF(c IS NULL, 'no', 'yes')                        ;
          FAKE('email', c)                                  ;
          MD5(FAKE('email', c))                             ;
          SCRAMBLE(MD5(c))                                  ;
          HMAC_SHA256(c, 'secret')                          ;
          LEFT(SHA256(LOWER(c)), 8)                         ; t.c|e-mail address|hashed without a key
          IF(c = '', c, FAKE('email', c))                   ; t.c|e-mail address|readable
          FETCH_CONTENT(c)                                  ; t.c|e-mail address|may be readable
          FETCH_CONTENT(JSON_VALUE(d, '$.n'))               ;
          JSON_REPLACE(d, '$.to', v -> FAKE('email', v))    ; t.d $.cc[*]|e-mail address|readable
          JSON_REPLACE(JSON_REMOVE(d, '$.cc'), '$.to', 1)   ;
          JSON_REPLACE(d, '$.cc', 1, '$.to', v -> MD5(v))   ; t.d $.to|e-mail address|hashed without a key
          MD5(JSON_VALUE(d, '$.n'))                         ;
          """)
  void whatARuleShows(String expression, String expected) throws IOException {
    String source =
        events(
            """
            {"c": "Ann.Lee@gmail.com", "d": "{\\"to\\": \\"bo.berg@gmx.de\\", \\"cc\\": [\\"cy.chan@qq.com\\"], \\"n\\": 1}"}""");
    String rule =
        "transform:\n- source-table: db.t\n  projection: >-\n    " + expression + " AS x\n";

    assertEquals(Stream.ofNullable(expected).toList(), flagged(run("check", source + rule)));
  }

  @Test
  void aMaskIsShownWithWhatItCalls() throws IOException {
    String masks = "mask: [{column: t.a, with: FETCH_CONTENT(value)}, {column: t.b, with: '0'}]\n";

    assertThat(
        run("check", events("{\"a\": \"x\", \"b\": 1}") + masks).lines().toList(),
        hasItems(
            "  mask         a with FETCH_CONTENT(value)",
            "  calls        FETCH_CONTENT, with a",
            "  computed     a",
            "  masked       b"));
  }

  @Test
  void numbersThatPassACheckByChanceAreNotFlagged() throws IOException {
    var random = new Random(1);
    String[] rows =
        Stream.generate(
                () ->
                    "{\"a\": %s, \"b\": \"%s\", \"c\": \"order %s\", \"d\": %s}"
                        .formatted(
                            random.nextLong(4_000_000_000_000_000L, 6_000_000_000_000_000L),
                            random.nextLong(10_000_000_000L, 99_999_999_999L),
                            random.nextLong(200_000_000_000L, 999_999_999_999L),
                            random.nextInt(100_000_000, 999_999_999)))
            .limit(100)
            .toArray(String[]::new);

    assertThat(flagged(run("check", events(rows))), is(empty()));
  }

  @Test
  void eventsWhoseValuesChangeTheirShape() throws IOException {
    String source =
        events(
            """
            {"item": "teapot", "a": ["bo.berg@gmx.de", 1], "b": {"to": ["cy.chan@qq.com"]}, "phone": 2079460958, "email": null}""",
            """
            {"item": "cup", "a": "di.dorn@web.de", "b": {"to": {"fax": 9460111}}, "phone": "020 9460222", "email": null}""");

    assertRoundTrip(
        source,
        run("check", source),
        "berg@",
        "chan@",
        "dorn@",
        "2079460958",
        "9460111",
        "9460222");
  }

  @Test
  void rowsMapsAndTheirKeys() throws IOException {
    Files.writeString(
        folder.resolve("in.jsonl"),
        """
        {"schema": {"type": "struct", "fields": [{"field": "after", "type": "struct", "optional": true, "fields": [\
        {"field": "item", "type": "string"},\
        {"field": "buyer", "type": "struct", "optional": true, "fields": [{"field": "name", "type": "string"},\
         {"field": "age", "type": "int32"}, {"field": "fax", "type": "string", "optional": true}]},\
        {"field": "seen", "type": "map", "keys": {"type": "string"}, "values": {"type": "int32"}},\
        {"field": "tags", "type": "map", "keys": {"type": "string"}, "values": {"type": "string"}}]},\
        {"field": "source", "type": "struct", "fields": []}, {"field": "op", "type": "string"}]},\
        "payload": {"op": "c", "source": {"connector": "mysql", "db": "db", "table": "t", "file": "l.1", "pos": 1, "row": 0},\
        "after": {"item": "teapot", "buyer": {"name": "Zofia Quandt", "age": 3, "fax": null},\
        "seen": {"bo.berg@gmx.de": 1}, "tags": {"desk": "+44 20 7946 0958"}}}}
        """);
    String source = "source: {type: file, path: in.jsonl}\n";

    String out = run("check", source);

    assertThat(
        flagged(out),
        contains(
            "t.buyer.name|person's name, by its name|readable",
            "t.buyer.fax|phone number, by its name|readable",
            "t.seen (its keys)|e-mail address|readable",
            "t.tags.*|phone number|readable"));
    assertRoundTrip(source, out, "Quandt", "berg@", "7946");
  }

  @Test
  void aDatabaseIsSampledAndItsMasksCanBePasted() throws IOException {
    Database database = DatabaseServer.postgres().newDatabase();
    database.execute(
        """
        CREATE TABLE users (id int PRIMARY KEY, phone varchar(20) UNIQUE, "E-Mail (${work})" text, "firstName" varchar(9),
          dob date, last_ip inet, address jsonb, doc jsonb, others text[], note text, pan bigint, odd text,
          file_name text, email_sent_at timestamp, zip text, n numeric);
        CREATE TABLE calls (id int PRIMARY KEY, line varchar(20) REFERENCES users (phone));
        INSERT INTO users VALUES (1, '020 7946 0958', 'ann.lee@gmail.com', 'Zofia', '1990-05-17', '81.203.117.7', NULL,
          '{"contacts": [{"name": "Xavier", "greeting": "Hi Xavier", "ssn": 78051120, "vip": true}], "item": "teapot",
            "links": {"bo.berg@gmx.de": 1}, "data": {"quandt": {"email": "cy.chan@qq.com"}}}',
          '{di.dorn@web.de}', 'Refund to DE89 3704 0044 0532 0130 00 now', 4111111111111111, '{"tel": "9460111"}',
          'a.png', now(), '10115', 1);
        INSERT INTO users (id, odd) VALUES (2, 'no JSON');
        INSERT INTO calls VALUES (1, '020 7946 0958')
        """);
    String source =
        database(
            "postgres",
            DatabaseServer.postgres(),
            DatabaseServer.USERNAME,
            database.name() + ".public.\\.*");

    String out = run("check", source);

    assertThat(
        out,
        flagged(out),
        containsInAnyOrder(
            "users.phone|phone number, by its name|readable",
            "users.E-Mail (${work})|e-mail address|readable",
            "users.firstName|first name, by its name|readable",
            "users.dob|date of birth, by its name|readable",
            "users.last_ip|IP address, by its name|readable",
            "users.address|street address, by its name|readable",
            "users.doc $.contacts[*].name|person's name, by its name|readable",
            "users.doc $.contacts[*].*|person's name, within text|readable",
            "users.doc $.contacts[*].ssn|national id, by its name|readable",
            "users.doc $.links (its keys)|e-mail address|readable",
            "users.doc $.data.*.email|e-mail address|readable",
            "users.others[*]|e-mail address|readable",
            "users.note|bank account, within text|readable",
            "users.pan|card number|readable",
            "users.odd $.tel|phone number, by its name|readable"));
    assertRoundTrip(
        source,
        out,
        "7946 0958",
        "ann.lee",
        "Zofia",
        "81.203",
        "Xavier",
        "78051120",
        "bo.berg",
        "cy.chan",
        "di.dorn",
        "0532 0130",
        "4111111111111111",
        "9460111");
    assertThat(out, not(containsString("quandt")));
    assertThat(
        flagged(run("check", source, "--rows", "0")).stream()
            .map(it -> it.replaceAll("\\|.*", ""))
            .toList(),
        contains(
            "users.phone",
            "users.E-Mail (${work})",
            "users.firstName",
            "users.dob",
            "users.last_ip",
            "users.address"));
  }

  @Test
  void aHashTellsTypesApartAndALockedTableIsPassedOver() throws Exception {
    DatabaseServer server = DatabaseServer.postgres();
    Database database = server.newDatabase();
    database.execute(
        "CREATE TABLE a (id numeric(9, 2) PRIMARY KEY, c text)",
        "CREATE TABLE b (id int PRIMARY KEY REFERENCES a, c text)",
        "INSERT INTO a VALUES (1, 'bo.berg@gmx.de'); INSERT INTO b SELECT * FROM a");
    String masks =
        database("postgres", server, DatabaseServer.USERNAME, database.name() + ".public.\\.*")
            + "mask: [{column: '\\.*.id', with: %s(value)}]\n";

    assertThat(
        section(run("check", masks.formatted("MD5")), "These foreign keys"),
        contains(startsWith("b.id (INT through MD5")));
    try (Connection migration = database.connect();
        Statement statement = migration.createStatement()) {
      migration.setAutoCommit(false);
      statement.execute("LOCK TABLE a");

      String out = run("check", masks.formatted("MASK_ID"));

      assertThat(out, containsString("public.a was altered or locked"));
      assertThat(flagged(out), contains("b.c|e-mail address|readable"));
      assertThat(out, not(containsString("foreign keys")));
    }
  }

  @ParameterizedTest
  @CsvSource({"postgres, .public", "mariadb, ''"})
  void foreignKeysWhoseEndsDiffer(String type, String schema) throws IOException {
    boolean isPostgres = type.equals("postgres");
    DatabaseServer server = isPostgres ? DatabaseServer.postgres() : DatabaseServer.mariadb();
    Database database = server.newDatabase();
    database.execute(
        "CREATE TABLE p (id int PRIMARY KEY, a int, b varchar(9), UNIQUE (a, b))",
        "CREATE TABLE pair (id int PRIMARY KEY, y varchar(9), x int, FOREIGN KEY (x, y) REFERENCES p (a, b))");
    for (String child : List.of("same", "bare", "ruled", "dropped", "renamed")) {
      database.execute(
          "CREATE TABLE %s (id int PRIMARY KEY, p_id %s, FOREIGN KEY (p_id) REFERENCES p (id))"
              .formatted(child, isPostgres ? "bigint" : "int"));
    }
    String user = "reads_" + database.name();
    if (isPostgres) {
      database.execute(
          "CREATE USER %s PASSWORD '%s'".formatted(user, DatabaseServer.PASSWORD),
          "GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + user);
    } else {
      database.execute(
          "CREATE USER %s@'127.0.0.1' IDENTIFIED BY '%s'".formatted(user, DatabaseServer.PASSWORD),
          "GRANT REPLICATION CLIENT ON *.* TO %s@'127.0.0.1'".formatted(user),
          "GRANT SELECT ON %s.* TO %s@'127.0.0.1'".formatted(database.name(), user));
    }
    String rules =
        """
        mask:
          - {column: 'p.id, same.p_id, p.a, pair.x', with: MASK_ID(value)}
          - {column: p.b, with: "FAKE('city', value)"}
          - {column: pair.y, with: "FAKE('name', value)"}
        transform:
          - {source-table: '\\.*.ruled', projection: 'id, MASK_ID(p_id + 0) AS p_id'}
          - {source-table: '\\.*.dropped', projection: 'id, p_id % 2 AS odd'}
          - {source-table: '\\.*.renamed', projection: 'id, p_id AS parent'}
          - {source-table: '\\.*.\\.*'}
        """;

    String out =
        run("check", database(type, server, user, database.name() + schema + ".\\.*") + rules);

    assertThat(
        section(out, "These foreign keys").stream()
            .map(it -> it.replaceAll("\\(\\w+(\\(9\\))? through ", "("))
            .toList(),
        containsInAnyOrder(
            "bare.p_id (unmasked) refers to p.id (MASK_ID)",
            "renamed.p_id (unmasked) refers to p.id (MASK_ID)",
            "pair.y (FAKE) refers to p.b (FAKE)"));
    assertThat(out.lines().toList(), hasItems("  masked       id, a, b", "  masked       p_id"));
  }
}
