package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.startsWith;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens before a command runs: the script's build, and the reading of the call. */
class CommandLineTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(strings = {"pipeline.yaml", "validate", "help"})
  void aWordThatIsNoCommandGetsTheCommands(String word) {
    Outcome outcome = Outcome.of(word);

    assertThat(outcome.status(), is(2));
    assertThat(
        outcome.err(),
        startsWith("beam-cdc: there is no command '" + word + "'; the commands are run, check, "));
  }

  @Test
  void anExpressionWithoutQuotesIsToldToHaveThem() {
    Outcome outcome = Outcome.of("eval", "1", "+", "2");

    assertThat(outcome.status(), is(2));
    assertThat(outcome.err(), containsString("'+'; put an argument that holds spaces in quotes"));
  }

  @Test
  void theVersionsAreThoseOfTheClassPath() {
    Outcome outcome = Outcome.of("--version");
    assertThat(outcome.status(), is(0));
    assertThat(
        outcome.out(),
        matchesPattern(
            "Beam CDC .+\\RApache Beam 2[.\\d]+\\RApache Flink \\d[.\\d]+\\RJava \\d.+\\R"));
  }

  @Test
  void anUnknownOptionGetsTheNearestOne() {
    Outcome outcome = Outcome.of("--verbos");

    assertThat(outcome.status(), is(2));
    assertThat(outcome.err(), containsString("--verbose"));
  }

  @ParameterizedTest
  @CsvSource({
    "pipelines/launcher/src/main/Edited.java, true",
    "pom.xml, true",
    "pipelines/examples/udf/src/main/Edited.java, false",
    "pipelines/examples/udf/pom.xml, false"
  })
  void theScriptBuildsAgainOnlyForItsOwnSources(String edited, boolean builds) throws Exception {
    Path script =
        program("beam-cdc", Files.readString(Captures.EXAMPLES.resolve("../../bin/beam-cdc")));
    program("mvn", "#!/bin/sh\ntouch maven-ran\n");
    program("java", "#!/bin/sh\n");
    write("pipelines/launcher/target/classpath", "");
    Path built = write("pipelines/launcher/target/built", root.toRealPath().toString());
    Files.setLastModifiedTime(built, FileTime.from(Instant.EPOCH));
    write(edited, "");
    var call = new ProcessBuilder(script.toString());
    call.environment().put("JAVA_HOME", root.toString());
    call.environment().put("PATH", script.getParent() + ":" + System.getenv("PATH"));

    assertThat(call.start().waitFor(), is(0));
    assertThat(Files.exists(root.resolve("maven-ran")), is(builds));
  }

  private Path program(String name, String text) throws IOException {
    return Files.setPosixFilePermissions(
        write("bin/" + name, text), PosixFilePermissions.fromString("rwx------"));
  }

  private Path write(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
