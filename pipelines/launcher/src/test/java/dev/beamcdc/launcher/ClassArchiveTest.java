package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The packaged script, with a stand-in for Java. {@code bin/test} checks a real archive. */
@Timeout(120)
class ClassArchiveTest {
  private static final String SHARES = "-XX:SharedArchiveFile=";

  /** It prints its arguments. A training run waits for the file {@code go}. */
  private static final String JAVA =
      """
      #!/bin/sh
      echo "$@"
      for word; do
        case $word in -XX:ArchiveClassesAtExit=*)
          echo run >>"$JAVA_HOME/trained"
          while [ -d "$JAVA_HOME/bin" ] && [ ! -f "$JAVA_HOME/go" ]; do sleep 0.05; done
          touch "${word#*=}"
        esac
      done
      """;

  @TempDir Path root;
  private final Map<String, String> variables = new HashMap<>();

  @BeforeEach
  void unpack() throws IOException {
    program("beam-cdc", Files.readString(Captures.EXAMPLES.resolve("../../bin/beam-cdc")));
    program("java", JAVA);
    // The script reads the container's memory limit with it.
    program("cat", "#!/bin/sh\necho \"$MEMORY_LIMIT\"\n");
    Files.writeString(Files.createDirectory(root.resolve("lib")).resolve("classpath"), "a.jar\n");
    Files.writeString(root.resolve("lib/a.jar"), "");
    variables.put("PATH", root.resolve("bin") + ":" + System.getenv("PATH"));
    variables.put("JAVA_HOME", root.toString());
    variables.put("HOME", root.resolve("a home").toString());
    variables.put("MEMORY_LIMIT", "max");
  }

  @Test
  void noRunWaitsForTheArchiveAndOneMakesIt() throws Exception {
    List<Process> runs = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      runs.add(start());
    }
    for (Process run : runs) {
      assertThat(output(run), not(containsString(SHARES)));
    }
    Files.createFile(root.resolve("go"));

    assertThat(awaitArchive(), containsString(SHARES + root.resolve("a home/.cache/beam-cdc")));
    assertThat(Files.readAllLines(root.resolve("trained")), hasSize(1));
  }

  @Test
  void anotherJavaOrJarGetsAnotherArchive() throws Exception {
    Files.createFile(root.resolve("go"));
    awaitArchive();
    for (String changed : List.of("bin/java", "lib/a.jar")) {
      Files.writeString(root.resolve(changed), JAVA + "# upgraded\n");
      assertThat(output(start()), not(containsString(SHARES)));
      awaitArchive();
    }
    assertThat(Files.readAllLines(root.resolve("trained")), hasSize(3));
  }

  @Test
  void aJobRunsWithoutAnArchiveWhereNoneCanBeMade() throws Exception {
    var plain = allOf(containsString(BeamCdc.class.getName()), not(containsString(SHARES)));
    // A service's limit is in a group below the root's.
    for (String limits : List.of("1073741824", "max\n1073741824")) {
      variables.put("MEMORY_LIMIT", limits);
      assertThat(output(start()), plain);
    }
    variables.put("MEMORY_LIMIT", "max");
    variables.put("HOME", root.resolve("lib/a.jar").toString());
    assertThat(output(start()), plain);
    variables.remove("HOME");
    assertThat(output(start()), plain);

    assertThat(Files.exists(root.resolve("trained")), is(false));
  }

  @Test
  void theUsersCollectorWins() throws Exception {
    variables.remove("HOME");
    assertThat(output(start()), containsString("UseParallelGC"));
    for (String options : List.of("-Xmx1g -XX:+UseG1GC", "@options.txt")) {
      variables.put("JDK_JAVA_OPTIONS", options);
      assertThat(output(start()), not(containsString("UseParallelGC")));
    }
  }

  private String awaitArchive() throws Exception {
    String output;
    do {
      output = output(start());
    } while (!output.contains(SHARES));
    return output;
  }

  private Process start() throws IOException {
    var call = new ProcessBuilder(root.resolve("bin/beam-cdc").toString());
    call.environment().clear();
    call.environment().putAll(variables);
    return call.redirectErrorStream(true).start();
  }

  private static String output(Process run) throws Exception {
    String output = new String(run.getInputStream().readAllBytes(), UTF_8);
    assertThat(output, run.waitFor(), is(0));
    assertThat(output, output.lines().count(), is(1L));
    return output;
  }

  private void program(String name, String text) throws IOException {
    Path file = Files.createDirectories(root.resolve("bin")).resolve(name);
    Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
  }
}
