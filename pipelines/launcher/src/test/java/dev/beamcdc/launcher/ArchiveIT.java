package dev.beamcdc.launcher;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the archive that {@code -Darchive} names as a server would: with no Maven and no javac. */
class ArchiveIT {
  private static final List<String> PROGRAMS =
      List.of(
          "bash",
          "cat",
          "dirname",
          "grep",
          "gzip",
          "locale",
          "psql",
          "readlink",
          "sleep",
          "tar",
          "tr");

  /** A job in the background would outlive a shell that failed. */
  private static final String END_JOBS =
      "trap 'for id in $(jobs -pr); do kill -9 $id; done' EXIT\n";

  @TempDir Path root;
  private Path folder;
  private Path programs;

  @BeforeEach
  void setUpServer() throws IOException {
    folder = Files.createDirectory(root.resolve("a folder"));
    Path archive = Path.of(System.getProperty("archive"));
    Files.createSymbolicLink(folder.resolve(archive.getFileName()), archive);
    programs = Files.createDirectory(root.resolve("bin"));
    Files.createSymbolicLink(
        programs.resolve("java"), Path.of(System.getProperty("java.home"), "bin", "java"));
    for (String name : PROGRAMS) {
      Path program =
          Stream.of(System.getenv("PATH").split(File.pathSeparator))
              .map(entry -> Path.of(entry, name))
              .filter(Files::isExecutable)
              .findFirst()
              .orElseThrow(() -> new AssertionError(name + " is not installed"));
      Files.createSymbolicLink(programs.resolve(name), program);
    }
  }

  /** JUnit would warn of each link that leads out of its folder. */
  @AfterEach
  void removeLinks() throws IOException {
    try (Stream<Path> links = Files.find(root, 2, (path, file) -> file.isSymbolicLink())) {
      for (Path link : links.toList()) {
        Files.delete(link);
      }
    }
  }

  /** Runs commands of which none may fail, and gives their output with single spaces. */
  private String shell(String commands) throws Exception {
    var bash = new ProcessBuilder(programs.resolve("bash").toString(), "-ec", END_JOBS + commands);
    bash.environment().clear();
    bash.environment()
        .putAll(
            Map.of(
                "PATH",
                programs.toString(),
                "JAVA_OPTS",
                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.io.tmpdir=" + root));
    try (Started shell = Started.of(bash.directory(folder.toFile()), root)) {
      if (!shell.process().waitFor(4, MINUTES)) {
        shell.process().descendants().forEach(ProcessHandle::destroyForcibly);
      }
      Path jobLog = folder.resolve("job.log");
      String output = shell.log() + (Files.exists(jobLog) ? Files.readString(jobLog) : "");
      assertThat(output, !shell.process().isAlive() && shell.process().exitValue() == 0, is(true));
      return output.replaceAll(" +", " ");
    }
  }

  private static List<String> blocks(String page, String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  @Test
  void theTutorialsCommandsDoWhatItSays() throws Exception {
    String page = Files.readString(Path.of("../../docs/tutorial.md"));
    DatabaseServer source = DatabaseServer.postgres();
    DatabaseServer copy = DatabaseServer.secondPostgres();
    String commands =
        String.join("", blocks(page, "sh"))
            .replace("SOURCE_PORT=5432", "SOURCE_PORT=" + source.port())
            .replace("COPY_PORT=5433", "COPY_PORT=" + copy.port())
            .replace("PGUSER=admin", "PGUSER=" + DatabaseServer.USERNAME)
            .replace("PGPASSWORD=change-me", "PGPASSWORD=" + DatabaseServer.PASSWORD);
    assertThat(
        "the page's own ports must not be used",
        commands,
        stringContainsInOrder("SOURCE_PORT=" + source.port(), "COPY_PORT=" + copy.port()));

    String output = shell(commands);

    List<String> promised =
        String.join("", blocks(page, "text"))
            .lines()
            .map(it -> it.strip().replaceAll(" +", " "))
            .toList();
    assertThat(output, stringContainsInOrder(promised));
    Database shop = source.database("shop");
    Database staging = copy.database("staging");
    String customers = "SELECT id, name, email, country FROM customers ORDER BY id";
    assertThat(staging.query(customers), is(masked(shop.query(customers))));
    String orders = "SELECT id, customer_id, amount, currency FROM orders ORDER BY id";
    assertThat(staging.query(orders), is(shop.query(orders)));
    assertThat(copy.hasLogged("@example.com"), is(true));
    for (String secret : List.of("@shop.test", "Person ", "555-0100")) {
      assertThat(secret + " has reached the copy", copy.hasLogged(secret), is(false));
    }
    assertThat(
        shop.query(
            "SELECT slot_name FROM pg_replication_slots UNION SELECT pubname FROM pg_publication"),
        is(empty()));
    assertThat(Files.exists(folder.resolve("shop.state")), is(false));
  }

  /** No database has FAKE, so this is what {@code eval} makes of the source's rows. */
  private static List<List<String>> masked(List<List<String>> customers) throws IOException {
    List<String> columns = List.of("id", "name", "email", "country");
    var request =
        Map.of(
            "schema", "id STRING, name STRING, email STRING, country STRING",
            "projection", "id, FAKE('name', name) AS name, FAKE('email', email) AS email, country",
            "mask-key", "replace-me-with-a-long-random-secret",
            "rows",
                Lists.transform(
                    customers, row -> Maps.toMap(columns, it -> row.get(columns.indexOf(it)))));
    Outcome answer = Outcome.withInput(Captures.JSON.writeValueAsBytes(request), "eval", "--jsonl");
    return Captures.JSON.convertValue(
        Captures.JSON.readTree(answer.out()).required("rows"), new TypeReference<>() {});
  }

  @Test
  void aLinkToTheScriptSubmitsToAClusterAndExplainsDataflow() throws Exception {
    try (FlinkCluster cluster = FlinkCluster.start(root.resolve("cluster"))) {
      shell("tar -xzf beam-cdc-*.tar.gz");
      Path home =
          folder.resolve(new File(System.getProperty("archive")).getName().replace(".tar.gz", ""));
      Files.createSymbolicLink(programs.resolve("beam-cdc"), home.resolve("bin/beam-cdc"));
      String run = "beam-cdc run beam-cdc-*/pipelines/examples/mask-customers.yaml --profile ";

      assertThat(
          shell(run + "flink-cluster --flinkMaster=" + cluster.address()),
          containsString("shop.public.customers 89 11 78 0"));
      assertThat(
          shell(run + "dataflow || echo status $?"),
          stringContainsInOrder("bin/dist --with-dataflow", "status 2"));
    }
  }
}
