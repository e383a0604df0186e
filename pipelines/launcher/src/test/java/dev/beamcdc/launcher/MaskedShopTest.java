package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the example {@code masked-shop} live, and searches all that it wrote for personal values.
 */
class MaskedShopTest {
  private static final Path EXAMPLE = Captures.EXAMPLES.resolve("masked-shop");
  private static final String KEY = "a-key-that-only-this-shop-test-uses";

  /** Customers from the first number to the second, each with rows in every table. */
  private static final String CUSTOMERS =
      """
      INSERT INTO customers SELECT n, 'zofia.q' || n || '@gmail.com', 'Zofia Quarrelsome' || n,
        '+442079460' || 100 + n, DATE '1900-03-03' + n * 400, ARRAY['zq' || n || '@proton.me', NULL],
        CASE WHEN n %% 7 > 0 THEN jsonb_build_object('ssn', '078-05-' || 1100 + n, 'theme', 'dark',
          'billing', jsonb_build_object('iban', 'DE8937040044053201' || 3000 + n),
          'contacts', jsonb_build_array(
            jsonb_build_object('name', 'Xavier Unruh' || n, 'phone', '+4930901820' || n),
            jsonb_build_object('name', null))) END
        FROM generate_series(%1$s, %2$s) n;
      INSERT INTO addresses SELECT n, label, n || ' Quince Passage, ' || label, 'GB'
        FROM generate_series(%1$s, %2$s) n, unnest(ARRAY['home', 'work']) label;
      INSERT INTO cards SELECT 4111111111110000 + n, n FROM generate_series(%1$s, %2$s) n;
      INSERT INTO subscriptions SELECT email, 'offers' FROM customers WHERE id BETWEEN %1$s AND %2$s AND id %% 2 = 0;
      INSERT INTO orders (customer_id, ship_to, note)
        SELECT n, 'home', 'Ask for Zofia Quarrelsome' || n || repeat('. Ring twice', k * k * 100)
        FROM generate_series(%1$s, %2$s) n, generate_series(0, n %% 3) k;
      INSERT INTO order_items SELECT o.id, p.id, 1 FROM orders o, products p
        WHERE customer_id BETWEEN %1$s AND %2$s AND customer_id %% p.id = 0;
      INSERT INTO logins SELECT n, inet '81.203.117.100' + n + k FROM generate_series(%1$s, %2$s) n, generate_series(0, 1) k
      """;

  private static final List<String> CHANGES =
      List.of(
          CUSTOMERS.formatted(31, 40),
          "UPDATE customers SET full_name = 'Yevgenia Zwiebel' || id, profile = profile - 'theme' WHERE id % 5 = 0",
          "UPDATE customers SET email = 'moved' || id || '@yahoo.com' WHERE id IN (8, 9)",
          "UPDATE customers SET id = id + 1000 WHERE id IN (2, 5, 11)",
          "UPDATE orders SET status = 'paid' WHERE customer_id % 2 = 0",
          "UPDATE cards SET card_number = '5555555555554444' WHERE customer_id = 3",
          """
          BEGIN;
          UPDATE customers SET email = 'parked' || id || '@gmail.com' WHERE id BETWEEN 20 AND 29;
          UPDATE customers SET email = 'zofia.q' || 49 - id || '@gmail.com' WHERE id BETWEEN 20 AND 29;
          COMMIT
          """,
          "DELETE FROM customers WHERE id IN (4, 14, 33)",
          "UPDATE customers SET email = 'zofia.q4@gmail.com' WHERE id = 6",
          "DELETE FROM logins WHERE ip = '81.203.117.107'",
          "INSERT INTO leads VALUES (2, 'wq@gmail.com', 'Wolfram Quux')");

  private static final String PERSONAL =
      """
      SELECT unnest(ARRAY[email, full_name, phone, birth_date::text, other_emails[1], profile->>'ssn',
        profile#>>'{billing,iban}', profile#>>'{contacts,0,name}', profile#>>'{contacts,0,phone}']) FROM customers
      UNION SELECT street FROM addresses UNION SELECT card_number FROM cards
      UNION SELECT host(ip) FROM logins UNION SELECT unnest(ARRAY[email, nickname]) FROM leads
      """;

  /** How many rows each join has, and how they spread over the customers. */
  private static final String JOINS =
      """
      SELECT
        (SELECT array_agg(n ORDER BY n) FROM (SELECT count(*) n FROM customers c
          JOIN addresses a ON a.customer_id = c.id
          JOIN orders o ON (o.customer_id, o.ship_to) = (a.customer_id, a.label)
          JOIN order_items i ON i.order_id = o.id JOIN products p ON p.id = i.product_id GROUP BY c.id) spread),
        (SELECT count(*) FROM customers JOIN subscriptions USING (email)),
        (SELECT count(*) FROM customers JOIN cards ON customer_id = id),
        (SELECT count(*) FROM customers JOIN logins ON customer_id = id),
        (SELECT count(*) FROM orders WHERE status = 'paid'),
        (SELECT count(DISTINCT email) FROM customers),
        (SELECT count(*) FROM customers WHERE profile ? 'theme')
      """;

  /** The sink writes as a replica, so only adding the constraints again checks them. */
  private static final String CONSTRAINTS_AGAIN =
      """
      SELECT format('ALTER TABLE %s ADD %s', conrelid::regclass, pg_get_constraintdef(oid))
      FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype IN ('f', 'u', 'c')
      """;

  @TempDir Path folder;
  private final Set<String> personal = new TreeSet<>();

  @Test
  void theCopyJoinsAsTheShopDoesAndHoldsNoPersonalValue() throws Exception {
    Database shop = DatabaseServer.postgres().newDatabase();
    shop.execute(Files.readString(EXAMPLE.resolve("schema.sql")));
    // So that long notes are stored uncompressed, and an update leaves them out.
    shop.execute("ALTER TABLE orders ALTER note SET STORAGE EXTERNAL");
    try (DatabaseServer second = DatabaseServer.newPostgres()) {
      Database copy = second.newDatabaseLike(shop);
      shop.execute(
          "INSERT INTO products VALUES (1, 'Unmasked teapot', 9.5), (2, 'Cup', 3), (3, 'Tray', 7)",
          CUSTOMERS.formatted(1, 30),
          "CREATE TABLE leads (id int PRIMARY KEY, email varchar(12) NOT NULL, nickname varchar(12))",
          "INSERT INTO leads VALUES (1, 'vq@gmail.com', 'Vesna Quandt')");
      notePersonalValues(shop);
      Path printed = Files.createDirectory(folder.resolve("printed"));

      follow(shop, copy, printed);

      assertEquals(shop.query(JOINS), copy.query(JOINS));
      List<String> constraints = firstColumn(copy, CONSTRAINTS_AGAIN);
      assertEquals(firstColumn(shop, CONSTRAINTS_AGAIN).size(), constraints.size());
      copy.execute(constraints.toArray(String[]::new));
      // The sink created this table. Neither a made-up address nor a hash fits the source's type.
      assertEquals(
          List.of("text text", "text text"),
          firstColumn(copy, "SELECT pg_typeof(email) || ' ' || pg_typeof(nickname) FROM leads"));

      for (String own : List.of("beam_cdc_keys", "beam_cdc_jobs")) {
        assertThat(own, copy.query("SELECT 1 FROM " + own), not(empty()));
      }
      // Dates and inet values are stored in binary, so the rows are also searched as text.
      Files.write(printed.resolve("rows"), rowsAsText(copy));
      Path data = dataFolder(copy);
      assertThat(
          found(personal, data.getParent(), printed, folder.resolve("job.state")), is(empty()));

      // The search can fail: it finds what was not masked, wherever that is.
      assertThat(personal.size(), greaterThan(500));
      for (Path place : List.of(data.resolve("base"), data.resolve("pg_wal"), printed)) {
        assertThat(found(Set.of("Unmasked teapot"), place), not(empty()));
      }
      Set<String> texts = new TreeSet<>(personal);
      texts.removeIf(value -> value.matches("\\d{4}-\\d\\d-\\d\\d|[\\d.]+\\.\\d+"));
      Path shopData = dataFolder(shop);
      String oid =
          firstColumn(shop, "SELECT oid FROM pg_database WHERE datname = current_database()")
              .get(0);
      assertThat(
          found(texts, shopData.resolve("base").resolve(oid)).size(),
          greaterThan(texts.size() * 9 / 10));
    }
  }

  /** Runs the job through the changes, and keeps all that it and the other commands print. */
  private void follow(Database shop, Database copy, Path printed) throws Exception {
    String yaml =
        Files.readString(EXAMPLE.resolve("pipeline.yaml"))
                .replace("jdbc:postgresql://127.0.0.1:5433/staging", copy.url())
                .replace("port: 5432", "port: " + DatabaseServer.postgres().port())
                .replace("tables: shop.", "tables: " + shop.name() + ".")
                .replace("  slot.name", "  scan.incremental.snapshot.chunk.size: 16\n  slot.name")
                .replace("${DB_USER}", DatabaseServer.USERNAME)
                .replace("${DB_PASSWORD}", DatabaseServer.PASSWORD)
                .replace("${MASK_KEY}", KEY)
                .replace("\nsink:", "\n  - {column: leads.nickname, with: MD5(value)}\nsink:")
            + "  metrics: {port: 0}\n";
    String file = folder.resolve("job.yaml").toString();
    List<Object> said = new ArrayList<>();
    try (var job = new LaunchedJob(folder, yaml, Duration.ofMinutes(3))) {
      Outcome check = Outcome.of("check", file);
      assertEquals(0, check.status(), check.err());
      assertThat(check.out(), not(containsString("foreign keys")));
      assertThat(
          check
              .out()
              .lines()
              .filter(line -> line.matches(".*(readable|without a key)"))
              .toList()
              .toString(),
          is(
              "[  %s.public.leads.nickname  user name, by its name  hashed without a key]"
                  .formatted(shop.name())));
      job.start(LaunchedJob.today(), "--verbose", "--checkpointingInterval=300", "--parallelism=2");
      job.await(200, () -> shop.query(JOINS).equals(copy.query(JOINS)));
      for (String change : CHANGES) {
        shop.execute(change);
        notePersonalValues(shop);
      }
      job.await(200, () -> shop.query(JOINS).equals(copy.query(JOINS)));
      Outcome verify = Outcome.of("verify", file);
      assertEquals(0, verify.status(), verify.out() + verify.err());
      Outcome status = Outcome.of("status", file);
      assertThat(status.out(), containsString("subscriptions"));
      Matcher address = Pattern.compile("http://127\\.0\\.0\\.1:\\d+").matcher(job.log());
      assertTrue(address.find(), job.log());
      try (InputStream metrics = URI.create(address.group() + "/metrics").toURL().openStream()) {
        said.add(new String(metrics.readAllBytes(), UTF_8));
      }
      assertThat(said.toString(), containsString("subscriptions"));
      said.addAll(List.of(check, verify, status, Outcome.of("status", file, "--json")));
      job.stop();
      said.add(job.log());
    }
    Files.writeString(printed.resolve("said"), said.toString());
    personal.add(KEY);
  }

  private void notePersonalValues(Database shop) {
    personal.addAll(
        firstColumn(shop, "SELECT * FROM (" + PERSONAL + ") p (v) WHERE v IS NOT NULL"));
  }

  private static List<String> firstColumn(Database database, String query) {
    return database.query(query).stream().map(row -> row.get(0)).toList();
  }

  /** Of every table, the sink's own included. */
  private static List<String> rowsAsText(Database database) {
    return firstColumn(database, "SELECT relid::regclass FROM pg_stat_user_tables").stream()
        .flatMap(table -> firstColumn(database, "SELECT t::text FROM " + table + " t").stream())
        .toList();
  }

  private static Path dataFolder(Database database) {
    database.execute("CHECKPOINT");
    return Path.of(firstColumn(database, "SHOW data_directory").get(0));
  }

  /** Which of the values are in any file below these folders, in any case or in hexadecimal. */
  private Set<String> found(Set<String> values, Path... folders)
      throws IOException, InterruptedException {
    Path patterns =
        Files.write(
            folder.resolve("patterns"),
            values.stream()
                .flatMap(it -> Stream.of(it, HexFormat.of().formatHex(it.getBytes(UTF_8))))
                .toList());
    var grep = new ProcessBuilder("grep", "-rhoaiF", "-f", patterns.toString());
    Stream.of(folders).forEach(each -> grep.command().add(each.toString()));
    grep.environment().put("LC_ALL", "C");
    Process process = grep.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(output, process.waitFor(), lessThan(2));
    return new TreeSet<>(output.toLowerCase(Locale.ROOT).lines().toList());
  }
}
