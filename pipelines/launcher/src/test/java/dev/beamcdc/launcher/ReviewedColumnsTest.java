package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands, on the manual's pipeline with reviewed columns. */
class ReviewedColumnsTest {
  private static final String EVENT =
      """
      {"op":"c","source":{"connector":"mysql","db":"db","table":"%s","file":"l.1","pos":1,"row":0},\
      "after":{"id":1,"email":"ann@secret.org"%s}}
      """;
  private static final String MIGRATED = EVENT.formatted("t", ",\"ssn\":\"secret-ssn\"");

  @TempDir Path folder;
  private String file;

  @BeforeEach
  void writePipeline() throws IOException {
    String page = Files.readString(Path.of("../../docs/masking-policy.md"));
    String policy = page.split("## Reviewed columns", -1)[1].split("```(yaml)?\n", -1)[1];
    String yaml =
        policy.replace(".email", ".email, t.typo")
            + "source: {type: file, path: in.jsonl}\nsink: {type: file, path: out}\n";
    file = Files.writeString(folder.resolve("p.yaml"), yaml).toString();
    Files.writeString(folder.resolve("in.jsonl"), EVENT.formatted("t", ""));
  }

  @Test
  void checkGuardsAMigration() throws IOException {
    assertThat(Outcome.of("check", file).err(), containsString("check --review writes it"));
    assertEquals(0, Outcome.of("check", file, "--review").status());
    String reviewed = Files.readString(folder.resolve("columns.txt"));
    assertThat(reviewed, endsWith("withheld.\n\ndb.t.id\n"));

    Files.writeString(folder.resolve("in.jsonl"), MIGRATED);
    Outcome check = Outcome.of("check", file);
    assertEquals(1, check.status());
    assertThat(check.err(), containsString("  db.t.ssn\n"));
    assertThat(check.out(), containsString("The mask for 't.typo' matched no column."));

    assertThat(Outcome.of("check", file, "--review").out(), containsString("+ db.t.ssn\n"));
    assertEquals(reviewed + "db.t.ssn\n", Files.readString(folder.resolve("columns.txt")));
    assertEquals(0, Outcome.of("check", file).status());
  }

  @Test
  void theJobAndItsRehearsalsWithholdTheSame() throws IOException {
    Files.writeString(folder.resolve("columns.txt"), "db.t.id\n");
    Files.writeString(folder.resolve("in.jsonl"), MIGRATED);
    Path tests =
        Files.writeString(
            folder.resolve("tests.yaml"),
            """
            tables: [{table: db.t, columns: "id INT, email STRING, ssn STRING"}]
            tests:
              - name: withheld
                given: [{insert: {id: 1, email: a@b, ssn: s}}]
                expect: [{insert: {id: 1, email: x@x}}]
            """);
    assertEquals(0, Outcome.of("test", file, tests.toString()).status());
    assertThat(
        Outcome.of("preview", file).out(),
        allOf(
            containsString("(masked)"),
            containsString("(withheld)"),
            not(containsString("secret"))));

    Outcome run = Outcome.of("run", file);

    assertEquals(0, run.status(), run.err());
    assertThat(run.out(), containsString("The column db.t.ssn is not reviewed, and was withheld."));
    assertThat(run.out(), containsString("The mask for 't.typo' matched no column."));
    var written = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder.resolve("out"))) {
      for (Path part : files.filter(Files::isRegularFile).toList()) {
        written.append(Files.readString(part));
      }
    }
    assertThat(
        written.toString(),
        allOf(
            containsString("xxx@xxxxxx.xxx"),
            not(containsString("secret")),
            not(containsString("ssn"))));
  }
}
