package dev.beamcdc.io.debezium;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.beam.BadEvents;
import dev.beamcdc.beam.ChangeBatchCoder;
import dev.beamcdc.beam.RuleListeners;
import dev.beamcdc.beam.connector.BrowsableSource;
import dev.beamcdc.beam.connector.ForeignKey;
import dev.beamcdc.beam.connector.InspectableSink;
import dev.beamcdc.beam.connector.LiveSource;
import dev.beamcdc.beam.connector.SourceTriggers;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.beam.control.ControlChannels;
import dev.beamcdc.beam.control.ControlledSource;
import dev.beamcdc.beam.verify.SourceTables;
import dev.beamcdc.beam.verify.VerifiableSource;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.io.debezium.capture.CapturedChanges;
import dev.beamcdc.io.debezium.capture.Downstream;
import dev.beamcdc.io.debezium.capture.Snapshot;
import dev.beamcdc.io.debezium.capture.Tuning;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.Startup;
import dev.beamcdc.io.debezium.database.TableChangedException;
import dev.beamcdc.io.debezium.database.TableReader;
import dev.beamcdc.io.debezium.database.TableSelection;
import dev.beamcdc.io.debezium.database.Vendor;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.DoFn.OutputReceiver;
import org.apache.beam.sdk.transforms.Impulse;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.errorhandling.ErrorHandler;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * Captures a database's changes; see {@link DatabaseChanges}. Applying it connects to the database
 * and throws a {@link CdcException} if the server, the user or a table is not set up for capture.
 * Unless it only takes a snapshot, the runner must checkpoint.
 *
 * <p>If {@code Cdc.applyRules} is applied straight to its output, it learns those rules. It then
 * reads a table again whose rule was edited, and holds back a new table that has no rule.
 */
public final class ReadDatabaseChanges extends PTransform<PBegin, PCollection<ChangeBatch>>
    implements LiveSource, ControlledSource, BrowsableSource, VerifiableSource {
  private static final long serialVersionUID = 1;

  private final CaptureSettings settings;
  private final BadEvents badEvents;
  private final Downstream downstream;
  private final ControlChannel control;
  private final boolean resumes;
  private transient @Nullable List<SourceTable> tables;

  ReadDatabaseChanges(CaptureSettings settings) {
    this(settings, BadEvents.FAIL, Downstream.UNKNOWN, new ControlChannels(List.of()), false);
  }

  private ReadDatabaseChanges(
      CaptureSettings settings,
      BadEvents badEvents,
      Downstream downstream,
      ControlChannel control,
      boolean resumes) {
    this.settings = settings;
    this.badEvents = badEvents;
    this.downstream = downstream;
    this.control = control;
    this.resumes = resumes;
  }

  public ReadDatabaseChanges withPort(int port) {
    checkArgument(port > 0 && port <= 65_535, "a port is between 1 and 65535");
    return with(CaptureSettings.PORT, String.valueOf(port));
  }

  public ReadDatabaseChanges withCredentials(String username, String password) {
    return with(CaptureSettings.USER, username).with(CaptureSettings.PASSWORD, password);
  }

  /** Leaves out the tables that match these patterns. */
  public ReadDatabaseChanges withExcludedTables(String patterns) {
    TableSelection selection = new TableSelection(settings.tables().included(), patterns);
    return with(settings.withTables(selection));
  }

  public ReadDatabaseChanges withStartupMode(StartupMode mode) {
    return with(
        Startup.at(
            switch (mode) {
              case INITIAL -> Startup.Point.SNAPSHOT_THEN_LOG;
              case LATEST_OFFSET -> Startup.Point.LATEST;
              case SNAPSHOT -> Startup.Point.SNAPSHOT_ONLY;
              case EARLIEST_OFFSET -> Startup.Point.EARLIEST;
              case COMMITTED_OFFSET -> Startup.Point.COMMITTED;
            }));
  }

  /** Takes no snapshot, and starts at the binlog's first transaction from this time on. */
  public ReadDatabaseChanges withStartupTime(Instant time) {
    return with(new Startup(Startup.Point.TIMESTAMP, time.toEpochMilli(), "", 0, ""));
  }

  /** Takes no snapshot, and starts at the beginning of a transaction in a binlog file. */
  public ReadDatabaseChanges withStartupOffset(String file, long position) {
    checkArgument(file.matches(".+\\.\\d{1,18}"), "a binlog file has a name such as binlog.000003");
    checkArgument(position >= 0, "a position in the binlog cannot be negative");
    return with(new Startup(Startup.Point.OFFSET, 0, file, position, ""));
  }

  /** Takes no snapshot, and starts after these transactions of the binlog. */
  public ReadDatabaseChanges withStartupGtids(String gtidSet) {
    checkArgument(gtidSet.matches("[-\\w:,\\s]+"), "that is no set of GTIDs");
    return with(new Startup(Startup.Point.OFFSET, 0, "", 0, gtidSet.replaceAll("\\s", "")));
  }

  /** Sets the most rows in one chunk of a table. A chunk also ends at four megabytes. */
  public ReadDatabaseChanges withChunkSize(int rows) {
    return withDebeziumProperty(Tuning.CHUNK_ROWS, String.valueOf(rows));
  }

  /** Whether tables that match later than at the first launch are captured. They are by default. */
  public ReadDatabaseChanges withNewTables(boolean captured) {
    return with(Tuning.NEW_TABLES, String.valueOf(captured));
  }

  /** Whether dropped tables and renamed or dropped columns are passed on. They are by default. */
  public ReadDatabaseChanges withSchemaChanges(boolean passedOn) {
    return with(Tuning.SCHEMA_CHANGES, String.valueOf(passedOn));
  }

  /** Passes a property to the JDBC driver. */
  public ReadDatabaseChanges withJdbcProperty(String key, String value) {
    return with("driver." + key, value);
  }

  /**
   * Names the rules that all of the output goes through. It is needed only if they are not applied
   * straight to it.
   */
  public ReadDatabaseChanges withRules(Rules rules) {
    return with(new Downstream(List.of(rules), true, downstream.sink()));
  }

  /** Names the sink that the output goes to, so that a table which it has lost is read again. */
  public ReadDatabaseChanges withSink(InspectableSink sink) {
    return with(new Downstream(downstream.rules(), downstream.isComplete(), sink.contents()));
  }

  /** Has the job publish its status to this channel, and take requests to reload from it. */
  @Override
  public ReadDatabaseChanges withControl(ControlChannel channel) {
    return new ReadDatabaseChanges(settings, badEvents, downstream, channel, resumes);
  }

  /**
   * Says that the job will start from a checkpoint. Applying this transform then accepts a table
   * that cannot be captured, and the job holds it back.
   */
  public ReadDatabaseChanges resuming() {
    return new ReadDatabaseChanges(settings, badEvents, downstream, control, settings.followsLog());
  }

  @Override
  public ReadDatabaseChanges forJob(Rules rules, Optional<InspectableSink> sink, boolean resumes) {
    ReadDatabaseChanges read = sink.map(this::withSink).orElse(this).withRules(rules);
    return resumes ? read.resuming() : read;
  }

  @Override
  public boolean reloadsTables() {
    return settings.takesSnapshot();
  }

  @Override
  public boolean followsLog() {
    return settings.followsLog();
  }

  @Override
  public List<String> identity() {
    return settings.identity();
  }

  @Override
  public boolean hasOwnIdentity() {
    return settings.vendor() == Vendor.POSTGRES;
  }

  @Override
  public OptionalLong retainedLogBytes(Optional<String> logPosition) {
    try (SourceDatabase database = SourceDatabases.connect(settings)) {
      return database.upkeep().retainedBytes(logPosition);
    } catch (SQLException e) {
      throw CaptureException.of(settings, e);
    }
  }

  @Override
  public List<Resource> resources() {
    try (SourceDatabase database = SourceDatabases.connect(settings)) {
      return database.upkeep().resources();
    } catch (SQLException e) {
      throw CaptureException.of(settings, e);
    }
  }

  @Override
  public void removeResources() {
    try (SourceDatabase database = SourceDatabases.connect(settings)) {
      database.upkeep().removeResources();
    } catch (SQLException e) {
      throw CaptureException.of(settings, e);
    }
  }

  /** Names PostgreSQL's replication slot, which belongs to this job alone. */
  public ReadDatabaseChanges withSlotName(String name) {
    checkArgument(settings.vendor() == Vendor.POSTGRES, "only PostgreSQL has replication slots");

    return with(CaptureSettings.SLOT, checkSlotName(name));
  }

  /** Sets the id under which the job reads the binlog. Without it, a random one is taken. */
  public ReadDatabaseChanges withServerId(long id) {
    checkArgument(settings.vendor() != Vendor.POSTGRES, "PostgreSQL has no server ids");

    return with(CaptureSettings.SERVER_ID, String.valueOf(checkServerId(id)));
  }

  /**
   * Sets a property under Debezium's name for it, such as {@code column.exclude.list}.
   *
   * @throws IllegalArgumentException if this source cannot follow it
   */
  public ReadDatabaseChanges withDebeziumProperty(String key, String value) {
    DebeziumProperties.check(key, value);
    DebeziumProperties.warnIfIgnored(key);
    return with(key, value);
  }

  /**
   * Receives the changes with a value that its column's CDC type cannot hold, such as a NaN
   * decimal. Without a handler they fail the job.
   */
  public ReadDatabaseChanges withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
    return new ReadDatabaseChanges(settings, BadEvents.to(handler), downstream, control, resumes);
  }

  static String checkSlotName(String name) {
    checkArgument(
        name.matches("[a-z0-9_]{1,54}"),
        "a slot's name is up to 54 lower-case letters, digits and underscores");
    return name;
  }

  static long checkServerId(long id) {
    checkArgument(id > 0 && id < 1L << 32, "a server id is between 1 and 4294967295");
    return id;
  }

  private ReadDatabaseChanges with(String key, String value) {
    return with(settings.with(key, value));
  }

  private ReadDatabaseChanges with(Startup startup) {
    boolean postgres = settings.vendor() == Vendor.POSTGRES;
    switch (startup.point()) {
      case COMMITTED -> checkArgument(postgres, "only PostgreSQL has a committed offset");
      case EARLIEST, TIMESTAMP, OFFSET ->
          checkArgument(!postgres, "PostgreSQL's log can only be read from where its slot stands");
      default -> {}
    }
    return with(settings.withStartup(startup));
  }

  private ReadDatabaseChanges with(CaptureSettings other) {
    return new ReadDatabaseChanges(other, badEvents, downstream, control, resumes);
  }

  private ReadDatabaseChanges with(Downstream other) {
    return new ReadDatabaseChanges(settings, badEvents, other, control, resumes);
  }

  CaptureSource toSource(PipelineOptions options) {
    return CaptureSource.of(settings, downstream, control, options);
  }

  CaptureSettings settings() {
    return settings;
  }

  /**
   * {@inheritDoc}
   *
   * @throws CdcException with each problem that prevents capture, and how to fix it
   */
  @Override
  public Map<TableId, TableSchema> tables() {
    Map<TableId, TableSchema> schemas = new LinkedHashMap<>();
    sourceTables().forEach(table -> schemas.put(table.id(), table.schema()));
    return Collections.unmodifiableMap(schemas);
  }

  @Override
  public List<ForeignKey> foreignKeys() {
    Set<TableId> captured = tables().keySet();
    try (SourceDatabase database = SourceDatabases.connect(settings)) {
      return database.foreignKeys(captured).stream()
          .filter(key -> captured.contains(key.table()) && captured.contains(key.parent()))
          .toList();
    } catch (SQLException e) {
      throw CaptureException.of(settings, e);
    }
  }

  @Override
  public SourceTriggers triggers() {
    Set<TableId> captured = tables().keySet();
    try (SourceDatabase database = SourceDatabases.connect(settings)) {
      return database.triggers(captured);
    } catch (SQLException e) {
      throw CaptureException.of(settings, e);
    }
  }

  private List<SourceTable> sourceTables() {
    if (tables == null) {
      tables = LaunchCheck.tables(settings, downstream, resumes);
    }
    return tables;
  }

  @Override
  public void check(Rules rules) {
    if (resumes) {
      LaunchCheck.checkEdited(rules, tables());
    } else {
      LiveSource.super.check(rules);
    }
  }

  @Override
  public PCollection<ChangeBatch> expand(PBegin input) {
    sourceTables();
    PipelineOptions options = input.getPipeline().getOptions();
    CaptureSource source = toSource(options);
    PCollection<CapturedChanges> captured =
        settings.followsLog()
            ? input.apply("Capture", Read.from(source))
            : input
                .apply(Impulse.create())
                .apply("Snapshot", ParDo.of(new SnapshotFn(source)))
                .setCoder(new ChunkCoder());
    PCollection<ChangeBatch> changes =
        badEvents
            .apply("Unpack", captured, ParDo.of(new UnpackFn(badEvents)))
            .setCoder(ChangeBatchCoder.of());
    if (!downstream.isComplete()) {
      RuleListeners.add(changes, rules -> source.addRules(rules, options));
    }
    return changes;
  }

  /** Selects rows as they are now, whatever the startup mode, and reads no log. */
  @Override
  public boolean browse(int limit, Visitor visitor) {
    boolean whole = true;
    try (SourceDatabase database = SourceDatabases.connect(settings);
        TableReader reader = database.tableReader()) {
      for (SourceTable table : sourceTables()) {
        if (visitor.wants(table.id())) {
          whole &= Snapshot.preview(reader, table, limit, visitor);
        }
      }
    } catch (TableChangedException e) {
      throw new CaptureException(e.code(), e.getMessage());
    } catch (SQLException e) {
      throw CaptureException.of(settings, e);
    }
    return whole;
  }

  @Override
  public SourceTables tablesToVerify(Rules rules) {
    return new DatabaseTables(settings, new Downstream(List.of(rules), true, null));
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder
        .add(DisplayData.item("database", settings.toString()))
        .add(DisplayData.item("tables", settings.tables().included()))
        .add(DisplayData.item("takesSnapshot", settings.takesSnapshot()))
        .add(DisplayData.item("followsLog", settings.followsLog()));
  }

  private static final class SnapshotFn extends DoFn<byte[], CapturedChanges> {
    private static final long serialVersionUID = 1;

    private final CaptureSource source;

    SnapshotFn(CaptureSource source) {
      this.source = source;
    }

    @ProcessElement
    public void read(PipelineOptions options, OutputReceiver<CapturedChanges> out)
        throws InterruptedException {
      Snapshot.read(source.job(options), SourceDatabases::connect, out::output);
    }
  }

  private static final class UnpackFn extends DoFn<CapturedChanges, ChangeBatch> {
    private static final long serialVersionUID = 1;

    private final BadEvents badEvents;

    UnpackFn(BadEvents badEvents) {
      this.badEvents = badEvents;
    }

    @ProcessElement
    public void unpack(ProcessContext context) {
      context.element().rejected().forEach(letter -> badEvents.report(letter, context));
      context.element().batches().forEach(context::output);
    }
  }
}
