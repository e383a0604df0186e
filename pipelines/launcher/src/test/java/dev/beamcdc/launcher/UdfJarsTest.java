package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.everyItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.not;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** UDFs from jars that only {@code --jar} makes known. */
class UdfJarsTest {
  private static final Path EXAMPLE = Path.of("../examples/udf").toAbsolutePath().normalize();

  private static final String RECORDING =
      """
      import java.nio.file.*;
      import org.apache.flink.cdc.common.udf.*;

      public class Fn implements UserDefinedFunction {
        private Path log;
        private String failing;

        public void open(UserDefinedFunctionContext context) throws Exception {
          log = Files.createTempFile(Path.of(context.configuration().toMap().get("logs")), "", "");
          failing = context.configuration().toMap().get("failing");
          step("open", "");
        }

        public String eval(String name) throws Exception {
          step("eval", name);
          return name;
        }

        public void close() throws Exception {
          step("close", "");
        }

        private void step(String step, String value) throws Exception {
          Files.writeString(log, step + " ", StandardOpenOption.APPEND);
          if (step.equals(failing)) throw new IllegalStateException("bad " + value);
        }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"direct, true", "direct, false", "flink-local, true"})
  void theExampleRuns(String profile, boolean oldInterface) throws IOException {
    Path jar =
        UdfJar.of(folder, oldInterface ? UdfJar.CDC_3_2 : UdfJar.CURRENT, EXAMPLE.resolve("src"));
    Files.copy(EXAMPLE.resolve("events.jsonl"), folder.resolve("events.jsonl"));
    Path file =
        Files.writeString(
            folder.resolve("pipeline.yaml"),
            Files.readString(EXAMPLE.resolve("pipeline.yaml"))
                .replace("type: values", "type: file\n  path: out"));

    Outcome outcome =
        Outcome.of("run", file.toString(), "--profile", profile, "--jar", jar.toString());

    assertThat(outcome.err(), outcome.status(), is(0));
    assertThat(
        written(),
        contains(
            "{\"id\":1,\"name\":\"bolt\",\"inc_id\":4,\"formatted_id\":\"id -> 1\"}",
            "{\"id\":98,\"name\":\"nut\",\"inc_id\":101,\"formatted_id\":\"id -> 98\"}"));
  }

  @ParameterizedTest
  @CsvSource({
    "direct, none",
    "direct, open",
    "direct, eval",
    "flink-local, none",
    "flink-local, open",
    "flink-local, eval"
  })
  void eachObjectIsOpenedOnceAndClosedOnce(String profile, String failing) throws Exception {
    Path logs = Files.createDirectory(folder.resolve("logs"));
    String options = "{logs: '%s', failing: %s}".formatted(logs, failing);

    Outcome outcome =
        run(UdfJar.of(folder, UdfJar.CURRENT, RECORDING), options, profile, "--verbose");

    assertThat(outcome.err(), outcome.status(), is(failing.equals("none") ? 0 : 1));
    assertThat(
        outcome.err().contains("threw java.lang.IllegalStateException at Fn.java"),
        is(!failing.equals("none")));
    assertThat(outcome.err(), not(matchesPattern("(?s).*bad (bolt|nut|washer).*")));
    // A runner may report a failure while other instances are still closing.
    for (int wait = 0;
        wait < 100 && !lines(logs).stream().allMatch(log -> log.endsWith("close "));
        wait++) {
      Thread.sleep(100);
    }
    assertThat(lines(logs), not(empty()));
    assertThat(lines(logs), everyItem(matchesPattern("open (eval )*close ")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"direct", "flink-local"})
  void aScalarFunctionOfFlink1RunsWithoutItsHooksAndHints(String profile) throws IOException {
    Path jar =
        UdfJar.of(
            folder,
            UdfJar.FLINK_1_20,
            """
            import org.apache.flink.table.annotation.DataTypeHint;
            import org.apache.flink.table.functions.*;

            public class Fn extends ScalarFunction {
              public void open(FunctionContext context) { throw new IllegalStateException(); }
              public void close() { throw new IllegalStateException(); }
              public @DataTypeHint("STRING") Integer eval(String name) { return name.length(); }
            }
            """);

    Outcome outcome = run(jar, "{}", profile);

    assertThat(outcome.err(), outcome.status(), is(0));
    assertThat(written(), contains("{\"r\":3}", "{\"r\":4}", "{\"r\":6}"));
    assertThat(run(jar, "{a: b}", profile).err(), containsString("takes no options"));
  }

  @Test
  void twoJarsWithOneClassNameAreNotConfused() throws IOException {
    for (String result : List.of("1", "\"two\"")) {
      String source =
          "public class Fn implements org.apache.flink.cdc.common.udf.UserDefinedFunction {"
              + " public %s eval(String name) { return %s; } }"
                  .formatted(result.equals("1") ? "int" : "String", result);

      run(UdfJar.of(folder, UdfJar.CDC_3_2, source), "{}", "direct");

      assertThat(written(), is(Collections.nCopies(3, "{\"r\":" + result + "}")));
    }
  }

  @ParameterizedTest
  @CsvSource({"check, id through inc", "preview, id -> 98", "test, '1 passed, 0 failed'"})
  void theCommandsThatRunNoJobFindFunctionsInAJarToo(String command, String shown)
      throws IOException {
    List<String> call =
        new ArrayList<>(List.of(command, EXAMPLE.resolve("pipeline.yaml").toString()));
    if (command.equals("test")) {
      String cases =
          """
          tables: [{table: db.parts, columns: id INT NOT NULL, primary-keys: id}]
          tests:
            - name: both functions are called
              given: [{insert: {id: 1}}, {insert: {id: 99}}]
              expect: [{insert: {id: 1, inc_id: 4, formatted_id: id -> 1}}]
          """;
      call.add(Files.writeString(folder.resolve("tests.yaml"), cases).toString());
    }
    Outcome without = Outcome.of(call.toArray(String[]::new));
    call.addAll(
        List.of("--jar", UdfJar.of(folder, UdfJar.CURRENT, EXAMPLE.resolve("src")).toString()));

    Outcome with = Outcome.of(call.toArray(String[]::new));

    assertThat(with.err(), with.status(), is(0));
    assertThat(with.out(), containsString(shown));
    assertThat(without.status(), is(2));
    assertThat(without.err(), containsString("--jar"));
  }

  @Test
  void aJarThatIsMissingOrNoJarIsRefused() throws IOException {
    Outcome missing = run(folder.resolve("none.jar"), "{}", "direct");
    Outcome text = run(Files.writeString(folder.resolve("text.jar"), "text"), "{}", "direct");
    Outcome forgotten = Outcome.of("run", EXAMPLE.resolve("pipeline.yaml").toString());

    assertThat(List.of(missing.status(), text.status(), forgotten.status()), contains(2, 2, 2));
    assertThat(missing.err(), containsString("none.jar: there is no such file"));
    assertThat(text.err(), containsString("text.jar: this cannot be read as a jar"));
    assertThat(
        forgotten.err(), allOf(containsString("there is no class"), containsString("--jar")));
  }

  private Outcome run(Path jar, String options, String profile, String... more) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("pipeline.yaml"),
            """
            source: {type: file, path: '%s'}
            transform: [{source-table: db.parts, projection: f(name) AS r}]
            sink: {type: file, path: out, overwrite: true}
            pipeline:
              user-defined-function: [{name: f, classpath: Fn, options: %s}]
            """
                .formatted(EXAMPLE.resolve("events.jsonl"), options));
    return Outcome.of(
        Stream.concat(
                Stream.of("run", file.toString(), "--profile", profile, "--jar", jar.toString()),
                Stream.of(more))
            .toArray(String[]::new));
  }

  private List<String> written() throws IOException {
    return Captures.rows(folder.resolve("out/db.parts")).stream()
        .map(event -> event.findValue("after").toString())
        .sorted()
        .toList();
  }

  private static List<String> lines(Path logs) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(logs)) {
      for (Path file : files.toList()) {
        lines.add(Files.readString(file));
      }
    }
    return lines;
  }
}
