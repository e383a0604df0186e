package dev.beamcdc.io.debezium;

import static dev.beamcdc.beam.control.TableStatus.Phase.STREAMING;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.Vendor;
import dev.beamcdc.io.testdb.StallingProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.beam.runners.core.metrics.MetricsContainerImpl;
import org.apache.beam.sdk.metrics.MetricName;
import org.apache.beam.sdk.metrics.MetricsEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a capture reports to its channel, and what it does with the requests there. */
class ControlTest {
  @TempDir Path folder;

  private static SourceFixture shop(Vendor vendor) {
    return SourceFixture.of(
        vendor,
        "CREATE TABLE items (id INT PRIMARY KEY, v TEXT)",
        "CREATE TABLE others (id INT PRIMARY KEY)",
        "INSERT INTO items VALUES (1, 'a'), (2, 'b'), (3, 'c')");
  }

  private ControlChannel channel() {
    return ControlChannel.inFolder(folder);
  }

  private BooleanSupplier reports(Predicate<JobStatus> condition) {
    return () -> channel().status().filter(condition).isPresent();
  }

  private JobStatus status() {
    return channel().status().orElseThrow();
  }

  private static boolean isPast(JobStatus status, Instant time) {
    return status.caughtUpTo().filter(time::isBefore).isPresent()
        && status.tables().stream().allMatch(table -> table.phase() == STREAMING);
  }

  @OnEachServer
  void aChangeIsLateUntilACheckpointHasIt(Vendor vendor) throws IOException {
    SourceFixture shop = shop(vendor);
    try (var job = new Follower(shop.read("items").withControl(channel()))) {
      job.until(reports(it -> isPast(it, Instant.EPOCH) && it.lag().isZero()));
      assertEquals(3, status().tables().get(0).loadedRows());

      job.finalizing(false);
      Instant before = Instant.now();
      shop.execute("INSERT INTO items VALUES (4, 'd')");
      Instant after = Instant.now();
      job.until(reports(it -> it.lag().toMillis() > 1500));
      JobStatus late = status();
      assertEquals(1, late.tables().get(0).changes());
      assertThat(late.caughtUpTo().orElseThrow(), lessThanOrEqualTo(before));
      // A binlog tells the time of a commit only to the second.
      assertThat(
          late.lag(),
          lessThanOrEqualTo(Duration.between(before, late.reportedAt()).plusSeconds(1)));

      job.finalizing(true).until(reports(it -> isPast(it, after) && it.lag().isZero()));
      job.until(reports(it -> it.retainedLogBytes().isPresent()));
    }
    assertEquals(JobStatus.State.CLOSED, status().state());
    ReadDatabaseChanges read = shop.read("items");
    long retained = read.retainedLogBytes(status().logPosition()).orElseThrow();
    shop.execute("INSERT INTO items SELECT id + 10, repeat('x', 1000) FROM items");
    assertThat(
        read.retainedLogBytes(status().logPosition()).orElseThrow(), greaterThan(retained + 4000));
  }

  @Test
  void theLagGrowsAndTheCauseIsNamedWhileTheSourceIsSilent() throws IOException {
    SourceFixture shop = shop(Vendor.POSTGRES);
    var metrics = new MetricsContainerImpl("step");
    ToLongFunction<String> gauge =
        name ->
            metrics.getGauge(MetricName.named("dev.beamcdc.source", name)).getCumulative().value();
    try (var unused = MetricsEnvironment.scopedMetricsContainer(metrics);
        var proxy = new StallingProxy(shop.server().port());
        var job = new Follower(shop.read("items").withPort(proxy.port()).withControl(channel()))) {
      job.until(reports(it -> isPast(it, Instant.EPOCH) && it.lag().isZero()));
      job.until(
          () ->
              gauge.applyAsLong("retainedLogBytes") > 0
                  && gauge.applyAsLong("loadingTables") == 0
                  && gauge.applyAsLong("lagMillis") == 0);
      proxy.stall();
      job.until(reports(it -> waitsFor(it, "the source server") && it.lag().toSeconds() >= 3));
      job.until(() -> gauge.applyAsLong("lagMillis") >= 3000);
    }
  }

  @Test
  void aSlotOrALoadThatWaitsForAnOldTransactionSaysSo() throws IOException, SQLException {
    SourceFixture shop = shop(Vendor.POSTGRES);
    String cause = "an old transaction on the source to end";
    try (var job = new Follower(shop.read("items").withControl(channel()));
        Connection old = shop.database().connect();
        Statement statement = old.createStatement()) {
      old.setAutoCommit(false);
      statement.execute("INSERT INTO others VALUES (1)");
      job.until(reports(it -> waitsFor(it, cause)));
      old.commit();
      job.until(reports(it -> isPast(it, Instant.EPOCH) && it.waitingFor().isEmpty()));

      statement.execute("INSERT INTO items VALUES (4, 'd')");
      channel().request(ReloadRequest.of("items"));
      job.until(reports(it -> waitsFor(it, cause)));
      assertEquals(TableStatus.Phase.LOADING, status().tables().get(0).phase());
    }
  }

  private static boolean waitsFor(JobStatus status, String cause) {
    return status.waitingFor().equals(Optional.of(cause));
  }

  @OnEachServer
  void theServerEstimatesTheRowsOfTheSelectedTables(Vendor vendor) throws SQLException {
    SourceFixture shop = shop(vendor);
    shop.execute(vendor == Vendor.POSTGRES ? "ANALYZE items" : "ANALYZE TABLE items");
    try (SourceDatabase database = SourceDatabases.connect(shop.read("items").settings())) {
      assertEquals(Map.of(TableId.parse(shop.name("items")), 3L), database.estimatedRows());
    }
  }

  @OnEachServer
  void aRequestOutlivesACrashAndIsServedOnce(Vendor vendor) throws IOException {
    SourceFixture shop = shop(vendor);
    try (var job = new Follower(shop.read("\\.*").withControl(channel()))) {
      job.untilStreaming().finalizing(false);
      CaptureCheckpoint before = job.checkpoint();
      var request = ReloadRequest.of("items");
      channel().request(request);
      job.until(reports(it -> it.tables().stream().anyMatch(t -> t.reason().isPresent())));
      assertEquals(List.of(request), channel().requests());

      job.resume(before);
      job.finalizing(true).until(() -> channel().requests().isEmpty());
      job.untilStreaming();
      assertEquals(List.of(2L, 1L), List.of(job.loads("items"), job.loads("others")));

      // As after a crash between the checkpoint and the request's removal.
      channel().request(request);
      job.restart().until(() -> channel().requests().isEmpty());
      job.untilStreaming();
      assertEquals(2, job.loads("items"));
      assertEquals(shop.rows("SELECT * FROM items"), job.table("items"));
      assertEquals(3, status().tables().stream().mapToLong(it -> it.loadedRows()).sum());
    }
  }
}
