package dev.beamcdc.launcher;

import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.Flavour;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One live job for each database. It fills a dumped schema, and creates the tables that the dump
 * lacks. After each migration both databases must have the same rows, and the same column types.
 */
class UsableCopyTest {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final List<String> TABLES = List.of("customers", "orders", "kinds", "unkeyed");

  @TempDir Path folder;

  @Test
  void postgres() throws Exception {
    // The label sad stays beside its new name, since a table without a key has it.
    String columns =
        """
        SELECT relname, attname, format_type(coalesce(nullif(typbasetype, 0), atttypid), greatest(atttypmod, typtypmod)),
          ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = atttypid AND enumlabel <> 'sad' ORDER BY enumsortorder)
        FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_type t ON t.oid = atttypid
        WHERE relname IN ('customers', 'orders', 'kinds', 'unkeyed') AND attnum > 0 AND NOT attisdropped
        """;
    copy(
        DatabaseServer.postgres(),
        columns,
        """
        CREATE TYPE status AS ENUM ('new', 'paid');
        CREATE TABLE customers (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
          email varchar(9) NOT NULL UNIQUE, fax text NOT NULL DEFAULT '');
        CREATE TABLE orders (id serial PRIMARY KEY, customer int REFERENCES customers ON DELETE CASCADE,
          status status NOT NULL DEFAULT 'new');
        CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.fax = random();RETURN NEW;END';
        CREATE TRIGGER stamp BEFORE INSERT ON customers FOR EACH ROW EXECUTE FUNCTION stamp()
        """,
        """
        CREATE TYPE "Odd Mood" AS ENUM ('sad', 'it''s \\ ok');
        CREATE DOMAIN code AS varchar(4);
        CREATE TABLE kinds (id uuid PRIMARY KEY, j jsonb, a inet, i interval day to second(3), tags varchar(5)[],
          m "Odd Mood", ms "Odd Mood"[], c char(3), n numeric(6, 2), t timestamptz(3), b bit(1), v varbit(9),
          r tstzrange, ids uuid[], d code, x xml, p point, z timetz(2));
        INSERT INTO kinds VALUES (gen_random_uuid(), '{"a": [1.50]}', '10.0.0.1', '1 day 2.5 s', '{a,"b c"}',
          'it''s \\ ok', '{sad}', 'a', 1.5, now(), '1', '101', '[2024-01-01,)', ARRAY[gen_random_uuid()], 'ab', '<a/>', '(1,2)', '1:00+02');
        CREATE TABLE unkeyed (a inet, m "Odd Mood", c char(3), j jsonb);
        ALTER TABLE unkeyed REPLICA IDENTITY FULL;
        INSERT INTO unkeyed VALUES ('::1', 'sad', 'a', '[1]')
        """,
        """
        ALTER TABLE customers ALTER email TYPE varchar(50);
        ALTER TABLE customers ALTER fax DROP NOT NULL;
        INSERT INTO customers (email, fax) VALUES ('longer@shop.example', NULL);
        ALTER TYPE status ADD VALUE 'packed' BEFORE 'paid';
        UPDATE orders SET status = 'packed';
        ALTER TABLE kinds ADD mac macaddr, ALTER tags TYPE varchar(9)[], ALTER t TYPE timestamptz(6);
        UPDATE kinds SET mac = '08:00:2b:01:02:03', tags = '{longer}', t = now();
        UPDATE unkeyed SET c = 'b'
        """,
        """
        ALTER TYPE "Odd Mood" RENAME VALUE 'sad' TO 'blue';
        ALTER TYPE status RENAME VALUE 'new' TO 'open';
        ALTER TABLE orders ALTER id TYPE bigint;
        INSERT INTO orders (customer) VALUES (2)
        """);
  }

  @Test
  void mariadb() throws Exception {
    String columns =
        """
        SELECT table_name, column_name, column_type, IF(column_key = 'PRI', '', collation_name), extra
        FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name IN ('customers', 'orders', 'kinds', 'unkeyed')
        """;
    copy(
        DatabaseServer.mariadb(),
        columns,
        """
        CREATE TABLE customers (id int AUTO_INCREMENT PRIMARY KEY,
          email varchar(9) NOT NULL UNIQUE, fax varchar(9) NOT NULL DEFAULT '');
        CREATE TABLE orders (id int AUTO_INCREMENT PRIMARY KEY, customer int,
          status enum('new', 'paid') NOT NULL DEFAULT 'new', FOREIGN KEY (customer) REFERENCES customers (id))
        """,
        """
        CREATE TABLE kinds (id char(3) PRIMARY KEY, flag boolean, t tinyint, u bigint unsigned, m mediumint unsigned,
          e enum('a', 'It''s \\\\ ok'), s set('x', 'y'), b bit(12), big bit(64), one bit(1), y year,
          l varchar(5) CHARSET latin1, wide varchar(20000) CHARSET latin1,
          d decimal(6, 2), dt datetime(3), ts timestamp NULL, bin binary(2),
          mt mediumtext, tb tinyblob, j json, g geometry);
        INSERT INTO kinds VALUES ('k', true, -1, 18446744073709551615, 3, 'It''s \\\\ ok', 'x,y', 2049, 18446744073709551614, 1, 2024,
          'é', 'w', 1.5, NOW(3), NOW(), 'a', 'text', 'blob', '{"a": 1}', POINT(1, 2));
        CREATE TABLE unkeyed (e enum('a', 'b'), b bit(9), c char(3), y year);
        INSERT INTO unkeyed VALUES ('a', 257, 'a', 2024)
        """,
        """
        ALTER TABLE customers MODIFY email varchar(50) NOT NULL, MODIFY fax varchar(9) DEFAULT '';
        INSERT INTO customers (email, fax) VALUES ('longer@shop.example', NULL);
        ALTER TABLE orders MODIFY status enum('new', 'paid', 'packed') NOT NULL DEFAULT 'new';
        UPDATE orders SET status = 'packed';
        ALTER TABLE kinds ADD small smallint unsigned, MODIFY mt longtext, MODIFY s set('x', 'y', 'z');
        UPDATE kinds SET small = 65535, s = 'x,z', b = 258;
        UPDATE unkeyed SET c = 'b'
        """,
        """
        ALTER TABLE orders MODIFY id bigint AUTO_INCREMENT;
        ALTER TABLE kinds MODIFY dt datetime(6), MODIFY l varchar(9) CHARSET utf8mb4;
        UPDATE kinds SET dt = NOW(6), l = '😀';
        INSERT INTO orders (customer) VALUES (2)
        """);
  }

  private void copy(DatabaseServer server, String columns, String dumped, String... migrations)
      throws Exception {
    Database source = server.newDatabase();
    source.execute(LiveCase.statements(dumped));
    Database copy = server.newDatabaseLike(source);
    source.execute(
        "INSERT INTO customers (email) VALUES ('a'), ('b')",
        "INSERT INTO orders (customer) VALUES (1), (2)");
    String yaml = yaml(server, source, copy);
    String file = Files.writeString(folder.resolve("copy.yaml"), yaml).toString();
    copy.execute("ALTER TABLE orders ADD own int NOT NULL");
    for (String command : List.of("check", "run")) {
      Outcome refused = Outcome.of(command, file);
      assertEquals(2, refused.status(), refused.err());
      assertThat(refused.err(), containsString("NOT NULL column 'own'"));
    }
    copy.execute("ALTER TABLE orders DROP own");

    try (var job = new LaunchedJob(folder, yaml, PATIENCE)) {
      job.start(LaunchedJob.today(), "--checkpointingInterval=300", "--parallelism=2");
      job.awaitCheckpoint(true);
      for (String migration : migrations) {
        source.execute(LiveCase.statements(migration));
        try {
          job.await(200, () -> contents(source, columns).equals(contents(copy, columns)));
        } finally {
          assertEquals(contents(source, columns), contents(copy, columns), job.log());
        }
      }
      copy.execute(
          "INSERT INTO customers (id, email) "
              + (server.flavour() == Flavour.POSTGRES ? "OVERRIDING SYSTEM VALUE " : "")
              + "VALUES (-1, 'taken')");
      source.execute("INSERT INTO customers (email) VALUES ('taken')");
      job.await(
          200, () -> !copy.query("SELECT 1 FROM beam_cdc_keys WHERE deleted_at > 4e18").isEmpty());
      assertThat(
          Outcome.of("status", file).out(),
          stringContainsInOrder("Waiting rows  1 of", "customers"));
      job.stop();
    }

    assertEquals(0, Outcome.of("advance-sequences", file).status());
    copy.execute(
        "INSERT INTO customers (email) VALUES ('own')",
        "INSERT INTO orders (customer) VALUES (1)",
        "DELETE FROM orders WHERE id > 1");
    assertThat(Outcome.of("advance-sequences", file).out(), containsString("Sequences moved: 0."));
    copy.execute("INSERT INTO orders (customer) VALUES (1)");
    assertEquals(List.of(List.of("5")), copy.query("SELECT MAX(id) FROM orders"));
  }

  private static String yaml(DatabaseServer server, Database source, Database copy) {
    boolean isPostgres = server.flavour() == Flavour.POSTGRES;
    return """
        source:
          type: %s
          hostname: 127.0.0.1
          port: %s
          username: %s
          password: %s
          tables: %s.\\.*
          %s
        sink: {type: jdbc, url: '%s', username: %3$s, password: %4$s}
        """
        .formatted(
            server.flavour().name().toLowerCase(Locale.ROOT),
            server.port(),
            DatabaseServer.USERNAME,
            DatabaseServer.PASSWORD,
            source.name() + (isPostgres ? ".public" : ""),
            isPostgres ? "slot.name: usable_copy" : "",
            copy.url());
  }

  private static String contents(Database database, String columns) {
    List<String> lines =
        new ArrayList<>(Lists.transform(database.query(columns), Object::toString));
    for (String table : TABLES) {
      if (lines.stream().anyMatch(line -> line.startsWith("[" + table + ","))) {
        database.query("SELECT * FROM " + table).forEach(row -> lines.add(table + row));
      }
    }
    return lines.stream().sorted().collect(joining("\n"));
  }
}
