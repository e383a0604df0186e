package dev.beamcdc.launcher;

import static dev.beamcdc.launcher.Items.change;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThanOrEqualTo;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.hamcrest.Matchers.startsWith;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.io.testdb.Database;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.io.testdb.KafkaBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Watches a job from outside, as Prometheus and a load balancer do. */
class MonitoringTest {
  private static final String PIPELINE =
      """
      source: {type: kafka, properties.bootstrap.servers: '%s', topic: %s}
      transform: [{source-table: shop.items, filter: "v <> 'hidden'"}]
      sink:
        type: jdbc
        url: %s
        username: %s
        password: %s
        retry-timeout-seconds: 1
      pipeline:
        parallelism: 2
        dead-letter: {path: letters}
        metrics: {port: 0, stall-timeout-seconds: 4}
      """;
  private static final String ITEMS = "_total{table=\"shop.items\"}";

  @TempDir Path folder;
  private final HttpClient client = HttpClient.newHttpClient();
  private String address;

  /** The status and the body. */
  private String get(String path) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(address + path)).build();
    HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
    return response.statusCode() + " " + response.body().strip();
  }

  private double metric(String series) throws Exception {
    return get("/metrics")
        .lines()
        .filter(line -> line.startsWith("beamcdc_" + series + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .findFirst()
        .orElse(Double.NaN);
  }

  private void awaitCaughtUp(LaunchedJob job, int read) throws Exception {
    job.await(
        200,
        () ->
            metric("changes_read" + ITEMS) >= read
                && metric("lag_seconds") == 0
                && get("/health").equals("200 ok"));
  }

  @Test
  void aKafkaJobIsFollowedThroughABlockedSinkAndAnOutage() throws Exception {
    try (KafkaBroker broker = KafkaBroker.start();
        DatabaseServer server = DatabaseServer.newPostgres()) {
      Database sink = server.newDatabase();
      String topic = broker.newTopic(2);
      String yaml =
          PIPELINE.formatted(broker.address(), topic, sink.url(), sink.username(), sink.password());
      try (var job = new LaunchedJob(folder, yaml, Duration.ofMinutes(2))) {
        ControlChannel channel = ControlChannel.inFolder(job.stateFolder().resolve("control"));
        broker.send(
            List.of(
                change(topic, 10, 1, "a"),
                change(topic, 20, 2, "hidden"),
                change(topic, 5, 1, "older"),
                new ProducerRecord<>(topic, "{")));
        job.start(LaunchedJob.today(), "--checkpointingInterval=300");
        job.await(100, () -> job.log().contains("Starting anew"));
        Matcher served = Pattern.compile("http://127\\.0\\.0\\.1:\\d+").matcher(job.log());
        assertThat(job.log(), served.find(), is(true));
        address = served.group();

        awaitCaughtUp(job, 3);
        job.await(200, () -> metric("dead_letters_total{stage=\"source\"}") == 1);
        assertThat(sink.query("SELECT v FROM shop.items").toString(), is("[[a]]"));
        assertThat(metric("changes_read" + ITEMS), is(3.0));
        assertThat(metric("changes_filtered" + ITEMS), is(1.0));
        assertThat(metric("changes_written" + ITEMS), is(2.0));
        assertThat(metric("changes_superseded" + ITEMS), is(1.0));

        try (Connection blocker = sink.connect();
            Statement statement = blocker.createStatement()) {
          blocker.setAutoCommit(false);
          statement.execute("LOCK TABLE shop.items");
          long sentAt = System.currentTimeMillis();
          broker.send(List.of(change(topic, 30, 3, "blocked")));
          job.await(200, () -> get("/health").endsWith("waiting for the sink"));
          assertThat(get("/health"), startsWith("503 stalled: "));
          assertThat(
              metric("lag_seconds"),
              allOf(
                  greaterThanOrEqualTo(3.0),
                  lessThanOrEqualTo((System.currentTimeMillis() - sentAt) / 1000.0 + 1)));
          Outcome status = Outcome.of("status", folder.resolve("job.yaml").toString());
          assertThat(status.err(), status.out(), stringContainsInOrder("the sink", "shop.items"));

          server.stop();
          blocker.abort(Runnable::run);
        }
        // The lag must not dip while the readers close.
        job.await(
            50,
            () -> {
              assertThat(metric("lag_seconds"), greaterThanOrEqualTo(3.0));
              return metric("restarts_total") >= 1;
            });
        assertThat(get("/health"), startsWith("503 failing: "));

        server.start();
        // The blocked change is read twice, and the counts go on from where they were.
        awaitCaughtUp(job, 5);
        assertThat(
            sink.query("SELECT v FROM shop.items ORDER BY id").toString(), is("[[a], [blocked]]"));

        job.stop();
        assertThat(channel.status().orElseThrow().state(), is(JobStatus.State.STOPPED));
      }
    }
  }

  @Test
  void aPortThatIsTakenIsRefusedBeforeTheJobStarts() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String yaml =
          "source: {type: file, path: none}\nsink: {type: values}\npipeline: {metrics: {port: %s}}";
      Path file = Files.writeString(folder.resolve("p.yaml"), yaml.formatted(taken.getLocalPort()));

      Outcome outcome = Outcome.of("run", file.toString());

      assertThat(outcome.status(), is(2));
      assertThat(outcome.err(), containsString("cannot serve metrics on 127.0.0.1, port "));
    }
  }
}
