package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.matchesPattern;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds docs/testing.md to what the commands print, and runs the examples that it uses. */
class TestingPageTest {
  private static final Path EXAMPLE = Captures.EXAMPLES.resolve("json-extraction");
  private static final String PIPELINE = EXAMPLE.resolve("pipeline.yaml").toString();

  @TempDir Path folder;

  private static void assertShown(String text) throws IOException {
    assertThat(Files.readString(Path.of("../../docs/testing.md")), containsString(text + "```"));
  }

  @Test
  void checkAndPreviewPrintWhatThePageShows() throws IOException {
    assertShown(Outcome.of("check", PIPELINE).out().replace(EXAMPLE + "/", ""));
    assertShown(Outcome.of("preview", PIPELINE).out().stripTrailing() + "\n");
  }

  @Test
  void aHashWithoutAKeyIsPointedOut() throws IOException {
    Files.copy(EXAMPLE.resolve("events.jsonl"), folder.resolve("events.jsonl"));
    String hashing = Files.readString(Path.of(PIPELINE)).replace("FAKE('email', ", "MD5(");

    String out =
        Outcome.of("check", Files.writeString(folder.resolve("p.yaml"), hashing).toString()).out();

    assertShown(out.substring(out.indexOf("This looks"), out.indexOf("\nIf these rules")));
  }

  @Test
  void theCasesPassUntilOneIsChanged() throws IOException {
    Path tests = EXAMPLE.resolve("tests.yaml");
    assertShown(Files.readString(tests));
    assertThat(Outcome.of("test", PIPELINE, tests.toString()).status(), is(0));

    Path wrong = folder.resolve("tests.yaml");
    Files.writeString(wrong, Files.readString(tests).replace("city: Oslo", "city: Bergen"));
    Outcome outcome = Outcome.of("test", PIPELINE, wrong.toString());

    assertThat(outcome.status(), is(1));
    assertShown(outcome.out().replace(folder + "/", ""));
  }

  @Test
  void theJsonExampleRuns() {
    Outcome outcome = Outcome.of("run", PIPELINE, "--profile", "direct");

    assertThat(outcome.err(), outcome.status(), is(0));
    assertThat(outcome.out(), matchesPattern("(?s).*shop.orders +3 +2 +1 +0\n"));
  }

  @Test
  void theJavaExampleRuns() throws Exception {
    Path jar = UdfJar.of(folder, UdfJar.CURRENT, Captures.EXAMPLES.resolve("java/src"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = jar + File.pathSeparator + UdfJar.CURRENT;

    Process process =
        new ProcessBuilder(
                java, "-XX:TieredStopAtLevel=1", "-cp", classes, "com.example.MaskCustomers")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();

    assertThat(
        new String(process.getInputStream().readAllBytes(), UTF_8),
        is("{\"id\":4535570,\"email\":\"frederic.treutel.qqxwv4szaxr7sd@example.org\"}\n"));
    assertThat(process.waitFor(), is(0));
  }
}
