package dev.beamcdc.io.jdbc;

import dev.beamcdc.beam.BadEvents;
import dev.beamcdc.beam.connector.CheckedSink;
import dev.beamcdc.beam.connector.InspectableSink;
import dev.beamcdc.beam.connector.JobTables;
import dev.beamcdc.beam.connector.SequenceSink;
import dev.beamcdc.beam.connector.SinkContents;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlSink;
import dev.beamcdc.beam.sink.KeyedSink;
import dev.beamcdc.beam.verify.SinkTables;
import dev.beamcdc.beam.verify.VerifiableSink;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.TableId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.transforms.Distinct;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.errorhandling.ErrorHandler;
import org.apache.beam.sdk.transforms.windowing.DefaultTrigger;
import org.apache.beam.sdk.transforms.windowing.GlobalWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PDone;

/** Applies changes to a database's tables; see {@link JdbcChanges#write}. */
public final class WriteJdbcChanges extends PTransform<PCollection<ChangeBatch>, PDone>
    implements CheckedSink, KeyedSink, ControlSink, InspectableSink, SequenceSink, VerifiableSink {
  private static final long serialVersionUID = 1;

  private final Endpoint endpoint;
  private final SinkSettings settings;
  private final BadEvents badEvents;

  WriteJdbcChanges(Endpoint endpoint, SinkSettings settings, BadEvents badEvents) {
    this.endpoint = endpoint;
    this.settings = settings;
    this.badEvents = badEvents;
  }

  public WriteJdbcChanges withUsername(String username) {
    return new WriteJdbcChanges(
        new Endpoint(endpoint.url(), username, endpoint.password()), settings, badEvents);
  }

  public WriteJdbcChanges withPassword(String password) {
    return new WriteJdbcChanges(
        new Endpoint(endpoint.url(), endpoint.username(), password), settings, badEvents);
  }

  /** Says which schema changes the tables follow. Unless set, columns are added and widened. */
  public WriteJdbcChanges withSchemaChanges(SchemaChangePolicy policy) {
    return with(
        new SinkSettings(
            policy, settings.deleteRetention(), settings.retryTimeout(), settings.existing()));
  }

  /** How long the ledger remembers a delete at least: seven days unless set. */
  public WriteJdbcChanges withDeleteRetention(Duration retention) {
    return with(
        new SinkSettings(
            settings.policy(), retention, settings.retryTimeout(), settings.existing()));
  }

  /** How long an outage may last before it fails the job: five minutes unless set. */
  public WriteJdbcChanges withRetryTimeout(Duration timeout) {
    return with(
        new SinkSettings(
            settings.policy(), settings.deleteRetention(), timeout, settings.existing()));
  }

  /**
   * Whether the triggers of tables that the sink did not create fire. Pass false for a schema from
   * a dump. Unless set, they fire, except those that {@link #withTables} shows to be the source's.
   */
  public WriteJdbcChanges withTriggersFiring(boolean fire) {
    return with(settings.firingTriggers(fire));
  }

  /** Hands over the changes that the database cannot store, in place of failing the job. */
  public WriteJdbcChanges withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
    return new WriteJdbcChanges(endpoint, settings, BadEvents.to(handler));
  }

  private WriteJdbcChanges with(SinkSettings other) {
    return new WriteJdbcChanges(endpoint, other, badEvents);
  }

  @Override
  public SinkContents contents() {
    return new DatabaseContents(endpoint);
  }

  @Override
  public Map<TableId, Long> waitingRows() {
    return new DatabaseContents(endpoint).waitingRows();
  }

  @Override
  public void checkTables(JobTables tables) {
    SchemaCheck.beforeLaunch(endpoint, settings.with(tables), tables.columns());
  }

  @Override
  public WriteJdbcChanges withTables(JobTables tables) {
    return with(settings.with(tables));
  }

  @Override
  public Optional<ControlChannel> control(String job) {
    return Optional.of(new JobsTable(endpoint, ControlSink.checkJob(job)));
  }

  /** Commands on other machines reach a server. SQLite has none, and lets only one client write. */
  @Override
  public boolean servesLocalJobs() {
    return !endpoint.url().startsWith(Endpoint.SQLITE);
  }

  @Override
  public SinkTables tablesToVerify() {
    return new VerifiedDatabase(endpoint, settings);
  }

  @Override
  public List<Sequence> advanceSequences() {
    return Sequences.advance(endpoint);
  }

  @Override
  public PDone expand(PCollection<ChangeBatch> changes) {
    boolean bounded = changes.isBounded() == PCollection.IsBounded.BOUNDED;
    PCollection<List<String>> tables =
        badEvents
            .apply("Write", changes, ParDo.of(new WriteFn(endpoint, settings, badEvents, bounded)))
            .setCoder(ListCoder.of(StringUtf8Coder.of()));
    if (bounded) {
      // The grouping holds the last step back until every change is written.
      tables
          .apply(
              "Written",
              Window.<List<String>>into(new GlobalWindows())
                  .triggering(DefaultTrigger.of())
                  .withAllowedLateness(org.joda.time.Duration.ZERO)
                  .discardingFiredPanes())
          .apply("Tables", Distinct.create())
          .apply(
              "RetryWaitingRows",
              ParDo.of(new LastRetryFn(endpoint, settings, badEvents.failsJob())));
    }
    return PDone.in(changes.getPipeline());
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    display.add(DisplayData.item("database", endpoint.toString()).withLabel("Database"));
  }
}
