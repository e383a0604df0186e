package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.hasItems;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.hamcrest.Matchers.matchesPattern;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.io.testdb.KafkaBroker;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.syntax.yaml.Variables;
import dev.beamcdc.syntax.yaml.YamlFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckAndPreviewTest {
  private static final String EVENT =
      """
      {"op":"c","source":{"connector":"mysql","db":"db","table":"t","file":"l.1","pos":1,"row":0},\
      "after":%s}
      """;

  @TempDir Path folder;

  private String pipeline(String rest, String... rows) throws IOException {
    Files.writeString(
        folder.resolve("in.jsonl"), Stream.of(rows).map(EVENT::formatted).collect(joining()));
    String ends = "sink: {type: file, path: out}\nsource:\n  type: file\n  path: in.jsonl\n";
    return Files.writeString(folder.resolve("p.yaml"), ends + rest).toString();
  }

  private static String rule(String projection) {
    return "transform:\n  - source-table: db.t\n    projection: >-\n      " + projection + "\n";
  }

  @Test
  void aColumnIsOnlyAsHiddenAsItsMostOpenUse() throws IOException {
    String file =
        pipeline(
            rule("a AS x, MD5(a) AS a, MD5(b) || UPPER(b) AS b, LEFT(SHA256(UPPER(c)), 8) AS c"),
            "{\"a\":\"1\",\"b\":\"2\",\"c\":\"3\",\"d\":\"4\"}");

    Outcome outcome = Outcome.of("check", file);

    assertThat(
        outcome.out().lines().map(line -> line.strip().replaceAll(" +", " ")).toList(),
        hasItems("unmasked a", "computed b", "hashed c", "left out d", "x STRING a"));
    assertThat(Files.exists(folder.resolve("out")), is(false));
  }

  @Test
  void checkNamesPaidCallsAndMakesNone() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String models =
          """
          pipeline:
            model:
              - name: chat
                type: openai-compatible
                options: {endpoint: "http://127.0.0.1:%s/v1", model: m, api-key: k, retry-num: 1}
              - {name: near, type: local-embedding}
          """
              .formatted(server.getLocalPort());
      String rule = rule("AI_SENTIMENT('chat', a)['label'] AS s, AI_EMBED('near', a) AS v");

      Outcome outcome = Outcome.of("check", pipeline(rule + models, "{\"a\":\"1\"}"));

      assertThat(
          outcome.out(), containsString("costs money  AI_SENTIMENT on the model 'chat', with a"));
      assertThat(
          outcome.out(), containsString("calls        AI_EMBED on the model 'near', with a"));
      server.setSoTimeout(1);
      assertThrows(java.net.SocketTimeoutException.class, server::accept);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          s LIKE 'a%'                      | no wildcards
          s NOT LIKE 'a_c'                 | no wildcards
          s LIKE 'a%' ESCAPE '!'           |
          s LIKE '^a_.*'                   |
          s != 'a'                         | IS DISTINCT FROM
          n NOT IN (1, 2)                  | IS DISTINCT FROM
          concat(s, 'x')                   | use COALESCE
          CONCAT(COALESCE(s, ''), 'x')     |
          n * (n + 1)                      | parentheses
          n - (n - 1)                      | parentheses
          n * n + 1 - n                    |
          CAST(s AS INT)                   | use TRY_CAST
          TRY(CAST(s AS INT))              |
          CAST(s AS BOOLEAN)               | only 'true'
          CAST(s AS VARCHAR(2))            | cut to this length
          CAST(s AS VARCHAR)               |
          REGEXP_REPLACE(s, '(a)', '$1')   | group
          TO_DATE(s)                       | whole pattern
          LTRIM(s)                         | white space
          """)
  void pointsOutWhatChangesMeaning(String expression, String note) throws IOException {
    Outcome outcome =
        Outcome.of("check", pipeline(rule(expression + " AS v"), "{\"s\":\"a\",\"n\":1}"));

    assertThat(outcome.err(), outcome.status(), is(0));
    assertThat(
        outcome.out(),
        note == null
            ? not(containsString("Flink CDC"))
            : stringContainsInOrder("p.yaml:8:", note, expression, "^"));
  }

  @Test
  void theInferredStatementsAreReadBackAsTheSameTypes() throws IOException {
    String[] rows = {
      "{\"id\":1,\"a \\\"b\\\"\":null,\"x\":1.5,\"ok\":true,\"j\":{\"k\":1},\"none\":null}",
      "{\"id\":2,\"a \\\"b\\\"\":\"t\",\"x\":2.5,\"ok\":true,\"j\":[1],\"none\":null}"
    };
    Outcome inferred = Outcome.of("check", "--sql", pipeline("", rows));
    assertThat(inferred.out(), containsString("\"a \"\"b\"\"\" TEXT,"));

    String edited = inferred.out().replace("\"id\" BIGINT", "\"id\" INT PRIMARY KEY");
    Files.writeString(folder.resolve("tables.sql"), edited);
    Outcome declared = Outcome.of("check", "--sql", pipeline("  schemas: tables.sql\n", rows[1]));

    assertThat(
        declared.out().lines().toList(),
        hasItems(
            "  \"id\" INT,",
            "  \"a \"\"b\"\"\" TEXT,",
            "  \"x\" DOUBLE PRECISION,",
            "  \"j\" VARIANT,",
            "  PRIMARY KEY (\"id\")"));
  }

  @Test
  void checkRefusesWhatAJobWouldFailOn() throws IOException {
    Outcome lacking = Outcome.of("check", pipeline(rule("b"), "{\"a\":1}", "{\"a\":1,\"b\":2}"));
    assertThat(lacking.status(), is(2));
    assertThat(lacking.err(), containsString("p.yaml:8:7: table db.t"));

    Outcome unmatched =
        Outcome.of("check", pipeline(rule("a").replace("db.t", "db.u"), "{\"a\":1}"));
    assertThat(unmatched.status(), is(2));
    assertThat(unmatched.out(), containsString("The rule for 'db.u' (line 6) took no table."));

    Outcome malformed = Outcome.of("check", pipeline("", "{\"a\":1}", "{"));
    assertThat(malformed.status(), is(1));
    assertThat(malformed.err(), containsString("in.jsonl:2"));
    assertThat(
        Outcome.of("check", "--scan=1", pipeline("", "{\"a\":1}", "{")).out(),
        containsString("first 1 events"));
  }

  @Test
  void previewAlignsWideTextCutsLongValuesAndEscapesControls() throws IOException {
    String row = "{\"a\":\"東京\",\"b\":\"\\u001b[2J\\u009b\\u202e\",\"c\":\"%s\"}";

    Outcome outcome = Outcome.of("preview", pipeline("", row.formatted("x".repeat(5000))));

    List<String> lines = outcome.out().lines().toList();
    assertThat(lines.get(2).lastIndexOf("\"東") + 2, is(lines.get(1).indexOf("out:")));
    assertThat(lines.get(3), containsString("\"\\u001B[2J\\u009B\\u202E\""));
    assertThat(lines.get(4), endsWith("x…"));
    assertThat(lines.get(4).length(), lessThanOrEqualTo(120));
  }

  @Test
  void previewShowsARejectionAndGoesOn() throws IOException {
    Outcome outcome =
        Outcome.of("preview", pipeline(rule("10 / a AS v"), "{\"a\":0}", "{\"a\":2}"));

    assertThat(outcome.status(), is(1));
    assertThat(outcome.out(), stringContainsInOrder("rejected: column 'v'", "out: INSERT", "5"));
  }

  @Test
  void colourAndVariablesStayOffAScreenThatIsNoTerminal() {
    var bytes = new ByteArrayOutputStream();
    var out = new PrintStream(bytes, true, UTF_8);
    var variables = new Variables(Map.of("KEY", "secret"));
    YamlFile.read("f", "k: ${KEY}", variables, file -> file.required("k").text());

    new Printer(out, variables, 80, false).line(Printer.Style.RED, "secret");
    new Printer(out, variables, 80, true).line(Printer.Style.RED, "x");

    assertThat(bytes.toString(UTF_8).lines().toList(), contains("${KEY}", "\033[31mx\033[0m"));
  }

  @Test
  void aTopicIsReadWithoutAGroupOrACommit() throws Exception {
    try (var broker = KafkaBroker.start();
        var admin = broker.admin()) {
      String topic = broker.newTopic(1);
      broker.send(List.of(Items.change(topic, 1, 7, "seven"), Items.change(topic, 2, 8, "eight")));
      String file =
          Files.writeString(
                  folder.resolve("k.yaml"),
                  """
                  source:
                    type: kafka
                    topic: %s
                    properties.bootstrap.servers: %s
                    properties.group.id: job
                  transform: [{source-table: shop.items, projection: "id, UPPER(v) AS v"}]
                  sink: {type: values}
                  """
                      .formatted(topic, broker.address()))
              .toString();

      assertThat(
          Outcome.of("check", file).out(), matchesPattern("(?s).*key +id\n.*checked: 1\\.\n"));
      String shown = Outcome.of("preview", "--scan=1", file).out();
      assertThat(shown, allOf(containsString("\"SEVEN\""), not(containsString("eight"))));
      assertThat(admin.listConsumerGroups().all().get(), is(empty()));
    }
  }
}
