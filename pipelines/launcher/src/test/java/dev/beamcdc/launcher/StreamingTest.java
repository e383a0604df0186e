package dev.beamcdc.launcher;

import static dev.beamcdc.launcher.Items.change;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.jupiter.api.Assertions.fail;

import dev.beamcdc.io.testdb.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs whose source never ends, each in a process of its own so that it can be signalled. */
class StreamingTest {
  private static KafkaBroker broker;

  @TempDir Path folder;
  private Process job;

  @BeforeAll
  static void startBroker() {
    broker = KafkaBroker.start();
  }

  @AfterAll
  static void stopBroker() throws IOException {
    broker.close();
  }

  @AfterEach
  void endJob() {
    if (job != null) {
      job.destroyForcibly().onExit().join();
    }
  }

  private String pipeline(String yaml) throws IOException {
    String text = yaml.replace("localhost:9092", broker.address());
    return Files.writeString(folder.resolve("my job.yaml"), text).toString();
  }

  private String toFiles(String topic, String sinkKeys) throws IOException {
    return pipeline(
        """
        source: {type: kafka, properties.bootstrap.servers: 'localhost:9092', topic: %s}
        sink: {type: file, path: out%s}
        """
            .formatted(topic, sinkKeys));
  }

  private void start(String file, String option) throws IOException {
    ProcessBuilder builder = Outcome.process("run", file, option);
    builder.command().add(1, "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
    job = builder.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
  }

  private boolean hasSecondCheckpoint() {
    return Stream.ofNullable(folder.resolve("my job.state/checkpoints").toFile().listFiles())
        .flatMap(Stream::of)
        .flatMap(run -> Stream.ofNullable(run.list()).flatMap(Stream::of))
        .anyMatch(name -> name.startsWith("chk-") && !name.equals("chk-1"));
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  private void await(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + Duration.ofSeconds(150).toNanos();
    while (!condition.call()) {
      if (!job.isAlive() || System.nanoTime() > deadline) {
        fail("The job never got there:\n" + log());
      }
      Thread.sleep(300);
    }
  }

  private static long committed(String group) throws Exception {
    try (var admin = broker.admin()) {
      return admin
          .listConsumerGroupOffsets(group)
          .partitionsToOffsetAndMetadata()
          .get()
          .values()
          .stream()
          .mapToLong(offset -> offset.offset())
          .sum();
    }
  }

  private List<String> valuesInFiles() throws IOException {
    List<String> values = new ArrayList<>();
    if (Files.isDirectory(folder.resolve("out/shop.items"))) {
      for (Path file : Captures.jsonFiles(folder.resolve("out/shop.items"))) {
        Files.readAllLines(file)
            .forEach(line -> values.add(Items.json(line).at("/payload/after/v").asText()));
      }
    }
    return values;
  }

  @Test
  void theManualsJobResumesAfterAKillWithEditedRulesAndANewTopic() throws Exception {
    String page = Files.readString(Path.of("../../docs/kafka.md"));
    int top = page.indexOf("```yaml\n") + 8;
    String yaml = page.substring(top, page.indexOf("```", top));
    String in = broker.createTopic("db.shop.items", 3);
    String out = broker.createTopic("masked", 2);
    broker.send(List.of(change(in, 10, 1, "a"), change(in, 20, 2, "b"), change(in, 30, 3, "c")));
    String file = pipeline(yaml);
    start(file, "--checkpointingInterval=500");
    await(() -> committed("masking") == 3);
    assertThat(Items.table(broker, out), is(Map.of(1, "A", 2, "B", 3, "C")));
    Outcome second = Outcome.of("run", file);
    assertThat(second.err(), containsString("another run is using"));
    job.destroyForcibly().waitFor();

    broker.send(List.of(change(in, 5, 1, "stale"), change(in, 40, 2, null)));
    broker.send(List.of(new ProducerRecord<>(in, "no event")));
    String edited = yaml.replace("UPPER(v)", "v || '!'") + "pipeline: {dead-letter: {path: bad}}";
    start(pipeline(edited), "--checkpointingInterval=500");
    await(() -> committed("masking") == 6);
    String added = broker.createTopic("db.shop.later", 1);
    broker.send(List.of(change(added, 50, 4, "d")));
    await(() -> committed("masking") == 7);
    job.destroy();

    assertThat(log(), job.waitFor(), is(0));
    assertThat(Items.table(broker, out), is(Map.of(1, "A", 3, "C", 4, "d!")));
    assertThat(log(), stringContainsInOrder("Resuming from", "goes on from here"));
    assertThat(log(), not(containsString("Starting again")));
    try (Stream<Path> files = Files.walk(folder.resolve("bad"))) {
      assertThat(files.filter(Files::isRegularFile).count(), is(1L));
    }
    try (Stream<Path> runs = Files.list(folder.resolve("my job.state/checkpoints"))) {
      assertThat(runs.count(), is(1L));
    }
    Outcome moved = Outcome.of("run", pipeline(yaml.replace("db[.]shop", "db[.].hop")));
    assertThat(moved.err(), stringContainsInOrder("cannot resume", "source.topic-pattern"));
    assertThat(moved.status(), is(2));
  }

  @Test
  void aStoppedJobAddsToItsOwnFilesUntilABadEventEndsIt() throws Exception {
    String in = broker.newTopic(1);
    String file = toFiles(in, "");
    broker.send(List.of(change(in, 10, 1, "a")));
    start(file, "--parallelism=2");
    await(() -> valuesInFiles().size() == 1);
    // The task without a partition ends with the first checkpoint, and declines a savepoint then.
    await(this::hasSecondCheckpoint);
    job.destroy();
    assertThat(log(), job.waitFor(), is(0));
    assertThat(log(), stringContainsInOrder("Starting anew", "goes on from here", "shop.items"));

    broker.send(List.of(change(in, 20, 2, "b")));
    start(file, "--parallelism=1");
    await(() -> valuesInFiles().contains("b"));
    broker.send(List.of(new ProducerRecord<>(in, "{\"secret")));

    assertThat(log(), job.waitFor(), is(1));
    assertThat(log(), containsString(in + "-0 offset 2"));
    assertThat(log(), not(containsString("Starting again")));
    assertThat(valuesInFiles(), containsInAnyOrder("a", "b"));

    try (Stream<Path> files = Files.walk(folder.resolve("my job.state"))) {
      for (Path metadata : files.filter(it -> it.endsWith("_metadata")).toList()) {
        Files.writeString(metadata, "damaged");
      }
    }
    Outcome damaged = Outcome.of("run", file);
    assertThat(damaged.err(), stringContainsInOrder("cannot resume", "damaged"));
    assertThat(damaged.status(), is(2));
  }

  @Test
  void theDirectRunnerSaysThatItDoesNotCheckpoint() throws Exception {
    String in = broker.newTopic(1);
    broker.send(List.of(change(in, 10, 1, "a")));
    start(toFiles(in, ""), "--profile=direct");
    await(() -> !valuesInFiles().isEmpty());
    job.destroy();

    assertThat(log(), job.waitFor(), is(0));
    assertThat(log(), containsString("does not checkpoint"));
    assertThat(valuesInFiles(), contains("a"));
    assertThat(Files.exists(folder.resolve("my job.state")), is(false));
  }

  @Test
  void finalRowsNeedAnEnd() throws IOException {
    Outcome outcome = Outcome.of("run", toFiles(broker.newTopic(1), ", format: table-json"));

    assertThat(outcome.err(), stringContainsInOrder("table-json", "never ends"));
    assertThat(outcome.status(), is(2));
  }

  @Test
  void anotherJobsOutputIsRefused() throws IOException {
    Files.createFile(Files.createDirectories(folder.resolve("out/t")).resolve("1.jsonl"));

    Outcome outcome = Outcome.of("run", toFiles(broker.newTopic(1), ""));

    assertThat(outcome.err(), containsString("already holds output"));
  }

  @Test
  void mistakesInTheBlockAreShownTogether() throws IOException {
    Outcome outcome =
        Outcome.of(
            "run",
            pipeline(
                """
                source:
                  type: kafka
                  properties.bootstrap.servers: localhost:9092
                  properties.enable.auto.commit: true
                  topic-pattern: a
                  topic: b
                sink: {type: kafka, properties.bootstrap.servers: 'localhost:9092', topic: a b}
                """));

    assertThat(outcome.err(), stringContainsInOrder("must be false", "not both", "1 to 249"));
    assertThat(outcome.status(), is(2));
  }
}
