package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the example of docs/databases.md, as a snapshot so that it ends. */
class DatabasesPageTest {
  @TempDir Path folder;

  @BeforeAll
  static void createShop() {
    DatabaseServer.postgres()
        .newDatabase("shop")
        .execute(
            "CREATE TABLE customers (id INT PRIMARY KEY, email TEXT)",
            "CREATE TABLE orders (id INT PRIMARY KEY, item TEXT)",
            "INSERT INTO customers VALUES (1, 'ann@example.com')",
            "INSERT INTO orders VALUES (1, 'teapot')");
  }

  private Outcome run(String written, String instead) throws IOException {
    String page = Files.readString(Path.of("../../docs/databases.md"));
    String example =
        page.split("```(yaml)?\n", -1)[1]
            .replace(written, instead.replace(";", "\n  "))
            .replace("5432", String.valueOf(DatabaseServer.postgres().port()))
            .replace("${MASK_KEY}", "example-key-never-use-it-for-real-data")
            .replace("${DB_USER}", DatabaseServer.USERNAME)
            .replace("${DB_PASSWORD}", DatabaseServer.PASSWORD);
    Path file = Files.writeString(folder.resolve("pipeline.yaml"), example);
    return Outcome.of("run", file.toString(), "--profile", "direct");
  }

  @Test
  void theRuleMasksItsTableAndTheOtherPasses() throws IOException {
    Outcome outcome = run("warehouse", "warehouse;scan.startup.mode: snapshot");
    assertEquals(0, outcome.status(), outcome.err());
    assertThat(outcome.out(), containsString("shop.public.customers"));
    assertThat(outcome.out(), containsString("shop.public.orders"));
    assertThat(outcome.out(), not(containsString("ann@")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          - source-table: public.orders | "#"        | no rule matches
          public.customers     | public.custmers  | did you mean 'public.customers'
          email) AS            | emial) AS        | did you mean 'email'
          shop.public.         | public.          | database.schema.table
          slot.name: warehouse | name: x          | needs the key 'slot.name'
          warehouse            | Ware-house       | lower-case letters
          127.0.0.1            | 127.0.0.1/x?a=b  | a name or an address alone
          warehouse            | w;debezium.skipped.operations: d | cannot be set
          """)
  void aMistakeIsRefusedBeforeLaunch(String written, String instead, String message)
      throws IOException {
    Outcome outcome = run(written, instead);
    assertEquals(2, outcome.status(), outcome.err());
    assertThat(outcome.err(), containsString(message));
  }
}
