package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.rule.TableOutput;
import dev.beamcdc.change.rule.WithheldTableException;
import dev.beamcdc.io.debezium.database.KeyRange;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.Vendor;
import dev.beamcdc.syntax.MistakeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One captured table, and the rules by which it goes from one {@link Phase} to the next. */
final class FollowedTable {
  static final String FIRST = "the job has begun";
  static final String NEW = "it is new to the job";
  static final String HELD = "it was held back for a while";
  private static final String REQUESTED = "a reload was requested";

  private static final Logger LOG = LoggerFactory.getLogger(FollowedTable.class);

  final TableId id;
  private final FollowedTables owner;
  private Phase phase;
  private long epoch;
  private long fingerprint;
  private String definition;
  private List<String> columns;
  private List<String> formerColumns;
  private List<TableOutput> outputs;
  private long loadedRows;

  final Pacing pacing = new Pacing();

  /** For the rest of its load; null while that waits for one. */
  private @Nullable Stamp stamp;

  /** That of its latest stamp; null if this connection has taken none. */
  private @Nullable TableSchema stampedSchema;

  /** When the log last changed its columns, or its load was read to the end. */
  private long touchedAt = Long.MIN_VALUE;

  /** The last schema that the log gave, if its changes can be passed on. */
  private @Nullable TableSchema admitted;

  private @Nullable TableSchema misfit;

  /** The columns that its rule was last written for, while the log is from before that. */
  private @Nullable List<String> ruledColumns;

  /** Why its latest columns may not be passed on. It follows from the stored columns. */
  private @Nullable Problem exposure;

  FollowedTable(TableProgress stored, FollowedTables owner) {
    this.id = stored.id();
    this.owner = owner;
    this.phase = stored.phase();
    this.epoch = stored.epoch();
    this.fingerprint = stored.fingerprint();
    this.definition = stored.definition();
    this.columns = stored.columns();
    this.formerColumns = stored.formerColumns();
    this.outputs = stored.outputs();
    this.loadedRows = stored.loadedRows();
  }

  TableProgress progress() {
    return new TableProgress(
        id, phase, epoch, fingerprint, definition, columns, formerColumns, outputs, loadedRows);
  }

  Phase phase() {
    return phase;
  }

  long epoch() {
    return epoch;
  }

  String definition() {
    return definition;
  }

  @Nullable Stamp stamp() {
    return stamp;
  }

  boolean isSuspended() {
    return phase instanceof Phase.Due due && due.suspended();
  }

  boolean needsWholeRows() {
    // Debezium's format has a placeholder only for the types that PostgreSQL leaves out. For a
    // number that MySQL leaves out, a consumer of events would read NULL.
    boolean mayBeMisread =
        owner.job.settings().vendor() != Vendor.POSTGRES
            && owner.job.settings().takesSnapshot()
            && owner.job.downstream().sink() == null;
    return mayBeMisread
        || outputs.isEmpty()
        || outputs.stream().anyMatch(TableOutput::needsWholeRows);
  }

  /** Whether a sink finds its rows by all their values, so that none may come twice. */
  boolean lacksKey() {
    return !outputs.stream().allMatch(TableOutput::hasKey);
  }

  /** Whether a catalog from before this time may be out of date about it. */
  boolean wasTouchedAfter(long tick) {
    return touchedAt > tick;
  }

  void touch() {
    touchedAt = owner.ticks.next();
    owner.hurry();
  }

  /** Returns whether the rules differ from those that its rows went through. */
  boolean checkRules() {
    long now = owner.job.downstream().fingerprint(id, columns);
    boolean edited = now != fingerprint;
    fingerprint = now;
    return edited;
  }

  /** Goes on after a restart, which may have undone a later epoch than the stored one. */
  void resumeLoad() {
    if (phase instanceof Phase.Loading loading) {
      if (loading.inOnePiece()) {
        restartLoad("its load was interrupted");
      } else {
        renumber();
      }
    }
  }

  /** Makes its changes from now on newer than all that a sink may have. */
  void renumber() {
    epoch = owner.epochs.next();
    owner.changed();
  }

  /** Has the table loaded again, once a load that is under way has ended. */
  void reload(String reason) {
    if (phase instanceof Phase.Loading load && load.again() == null) {
      enter(new Phase.Loading(load.firstEpoch(), load.inOnePiece(), load.remaining(), reason));
    } else if (phase instanceof Phase.Streaming) {
      restartLoad(reason);
    }
  }

  /**
   * As {@link #reload}, for DDL that gave it this schema. A load that can go on does, or a table
   * that loses a partition every hour and takes two to read would never be loaded.
   */
  void rewritten(String reason, TableSchema schema) {
    // DDL can change the order of texts, on which the ranges that remain depend.
    boolean keepsRanges =
        schema.equals(stampedSchema)
            && Arrays.stream(schema.primaryKeyIndexes())
                .noneMatch(i -> schema.columns().get(i).type().kind().isText());
    if (keepsRanges) {
      reload(reason);
    } else {
      restartLoad(reason);
    }
  }

  /** Has it loaded from its start and without a pause, even if that makes paid calls. */
  void reloadOnRequest() {
    pacing.reset();
    if (!(phase instanceof Phase.Due)) {
      // The sink may be unable to merge a stale table's changes with the rows that it has.
      boolean stale = phase instanceof Phase.Streaming streaming && streaming.stale() != null;
      loadAgain(REQUESTED, stale || lacksKey());
    }
  }

  /** As {@link #reload}, where a load that is under way is of no use any more. */
  void restartLoad(String reason) {
    restartLoad(reason, lacksKey());
  }

  private void restartLoad(String reason, boolean suspend) {
    if (phase instanceof Phase.Streaming streaming && !mayReload()) {
      if (streaming.stale() == null) {
        enter(new Phase.Streaming(streaming.loadEpoch(), reason));
      }
    } else if (phase instanceof Phase.Due due) {
      if (suspend && !due.suspended()) {
        becomeDue(due.reason(), true);
      }
    } else {
      pacing.due(reason);
      loadAgain(reason, suspend);
    }
  }

  private void loadAgain(String reason, boolean suspend) {
    LOG.warn("Reading the table {} again, because {}.", id, reason);
    owner.countReload();
    becomeDue(reason, suspend);
  }

  /**
   * The load waits for a checkpoint. From an earlier one the job could go on in an epoch that the
   * load has overtaken, or repeat changes of the old key in an epoch after it.
   */
  private void becomeDue(String reason, boolean suspended) {
    stamp = null;
    loadedRows = 0;
    owner.checkpoints.awaitFor(id);
    enter(new Phase.Due(reason, suspended));
  }

  private boolean mayReload() {
    return owner.job.settings().takesSnapshot()
        && outputs.stream().noneMatch(TableOutput::callsRemotely);
  }

  /** Takes in an edit of its rules. The catalog shows whether the new ones make paid calls. */
  void edited(@Nullable SourceTable now) {
    if (now != null) {
      boolean paid =
          outputsOf(now.schema()).orElse(List.of()).stream().anyMatch(TableOutput::callsRemotely);
      outputs =
          outputs.stream().map(it -> new TableOutput(it.schema(), it.key(), paid, true)).toList();
    }
    restartLoad("its rule, route or a function of it was edited");
  }

  /**
   * Until {@link #caughtUp}, leaves out logged changes that have a column which the table has lost
   * since. The mask of a dropped column has to go from the rule, and its {@code *} would then pass
   * the values that are still in the log.
   */
  void withholdLostColumns(@Nullable SourceTable now) {
    if (owner.job.settings().takesSnapshot()) {
      ruledColumns = now == null ? List.of() : now.schema().columnNames();
    }
  }

  /** The log has been read up to a catalog of this session. */
  void caughtUp() {
    if (ruledColumns != null) {
      ruledColumns = null;
      misfit = null;
    }
  }

  /** Whether to pass on logged changes that have this schema. */
  @SuppressWarnings("ReferenceEquality") // Readers keep one object for each version.
  boolean admits(TableSchema schema) {
    if (isSuspended() || schema == misfit) {
      return false;
    }
    if (schema != admitted) {
      List<String> before = columns;
      boolean fits = !awaitsCatalog(schema) && takeIn(schema);
      admitted = fits ? schema : null;
      misfit = fits ? null : schema;
      if (!fits || !columns.equals(before)) {
        touch();
      }
      return fits;
    }
    return true;
  }

  /** Whether only the catalog can tell that no hidden column has been renamed. */
  private boolean awaitsCatalog(TableSchema schema) {
    // A job that cannot make up for the changes which it leaves out needs more than a doubt.
    boolean doubtful =
        owner.job.settings().vendor() == Vendor.POSTGRES
            && !columns.equals(schema.columnNames())
            && moved().mayBeDisplaced(columns, formerColumns, schema.columnNames(), mayReload());
    if (doubtful) {
      restartLoad("a hidden column may have been renamed", true);
    }
    return doubtful;
  }

  /** Whether hidden values could pass under these columns. If so, the table is held back. */
  boolean exposes(TableSchema schema) {
    List<String> now = schema.columnNames();
    if (columns.isEmpty()) {
      boolean isNew = phase instanceof Phase.Due due && !due.reason().equals(FIRST);
      exposure =
          isNew && owner.job.downstream().hasMasks()
              ? moved()
                  .exposureAsCopy(now, owner.knownColumns(), owner.job.downstream())
                  .orElse(null)
              : null;
    } else {
      exposure =
          columns.equals(now) && formerColumns.isEmpty()
              ? null
              : moved().exposure(columns, formerColumns, now).orElse(null);
    }
    if (exposure != null) {
      holdBack();
    } else if (phase.equals(Phase.Due.HELD_BACK)) {
      enter(new Phase.Due(HELD, true));
    }
    return exposure != null;
  }

  @Nullable Problem exposure() {
    return exposure;
  }

  private void holdBack() {
    if (phase instanceof Phase.Streaming && !mayReload()) {
      restartLoad(HELD, true);
    } else if (!phase.equals(Phase.Due.HELD_BACK)) {
      becomeDue(Phase.Due.HELD_BACK.reason(), true);
    }
  }

  /**
   * For a table that its rules no longer fit. If they hide columns, it stays known, so that it
   * shows what has become of those once they fit again. Returns whether it does.
   */
  boolean suspendIfHiding() {
    boolean stays = mayReload() && moved().hidesAny(columns);
    if (stays) {
      holdBack();
    }
    return stays;
  }

  /** Takes in new names by old ones, as far as hidden values may be among them. */
  void renamed(Map<String, String> names) {
    if (moved().hidesAny(names.keySet())
        || (names.keySet().stream()
                .anyMatch(name -> formerColumns.stream().anyMatch(name::equalsIgnoreCase))
            && moved().hidesAny(columns))) {
      lose(names.keySet());
      lose(names.values());
    }
  }

  private MovedColumns moved() {
    return MovedColumns.of(owner.job.downstream(), id);
  }

  /**
   * Notes the table's columns, and has it loaded again if a sink could not follow them. Returns
   * whether such changes may be passed on. In a job that loads nothing they always are, and what is
   * wrong with them fails it.
   */
  boolean takeIn(TableSchema schema) {
    if (ruledColumns != null && !ruledColumns.containsAll(schema.columnNames())) {
      restartLoad("some of its logged rows have a column that is gone", true);
      return false;
    }
    if (exposes(schema)) {
      return false;
    }
    Optional<List<TableOutput>> next = outputsOf(schema);
    if (next.isEmpty()) {
      if (!owner.job.settings().takesSnapshot()) {
        return true;
      }
      restartLoad("its rule does not fit some of its logged rows");
      return false;
    }
    Optional<String> obstacle = obstacle(schema, next.get());
    obstacle.ifPresent(reason -> restartLoad(reason, true));
    if (isSuspended()) {
      return false;
    }
    note(schema, next.get());
    return true;
  }

  private Optional<String> obstacle(TableSchema schema, List<TableOutput> next) {
    if (!outputs.isEmpty()
        && (outputs.size() != next.size()
            || IntStream.range(0, next.size())
                .anyMatch(i -> !next.get(i).canFollow(outputs.get(i))))) {
      return Optional.of("its key or its columns have changed");
    }
    return formerColumns.stream()
        .filter(name -> schema.indexOf(name) >= 0)
        .findFirst()
        .map(name -> "it has a new column of the earlier name " + name);
  }

  private Optional<List<TableOutput>> outputsOf(TableSchema schema) {
    try {
      return Optional.of(owner.job.downstream().outputs(id, schema));
    } catch (MistakeException | WithheldTableException e) {
      return Optional.empty();
    }
  }

  private void note(TableSchema schema, List<TableOutput> next) {
    if (!columns.equals(schema.columnNames()) || !outputs.equals(next)) {
      boolean hadColumns = !columns.isEmpty();
      lose(columns);
      formerColumns = formerColumns.stream().filter(name -> schema.indexOf(name) < 0).toList();
      columns = schema.columnNames();
      outputs = next;
      // Masks count for the columns that the table has, and a new column is no edit.
      if (checkRules() && hadColumns) {
        // If the column were listed after a crash, no checkpoint would know of the rows without it.
        owner.checkpoints.pauseLog();
      }
      owner.changed();
    }
  }

  /** Notes that these columns were dropped or renamed. */
  void lose(Collection<String> names) {
    formerColumns = Stream.concat(formerColumns.stream(), names.stream()).distinct().toList();
    admitted = null;
    misfit = null;
    owner.changed();
  }

  boolean hasRegained(TableSchema schema) {
    return !formerColumns.isEmpty()
        && formerColumns.stream().anyMatch(name -> schema.indexOf(name) >= 0);
  }

  /** The log has dropped it. A table that takes its name is another one. */
  void dropped() {
    define("");
    touch();
    if (owner.job.settings().takesSnapshot() && !(phase instanceof Phase.Due)) {
      becomeDue(NEW, lacksKey());
    }
  }

  /** Takes the table as it is now for what an earlier release has sent of it. */
  void upgrade(SourceTable table) {
    outputsOf(table.schema()).ifPresent(now -> outputs = now);
  }

  void define(String next) {
    definition = next;
    stamp = null;
    owner.changed();
  }

  /** Whether the load needs one consistent read, and not chunks. */
  boolean loadsInOnePiece(SourceTable table) {
    return !table.hasKeyRanges()
        || !owner.job.downstream().outputs(id, table.schema()).stream()
            .allMatch(TableOutput::hasKey);
  }

  /** Starts a new epoch, and gives the batch that tells the sinks. */
  ChangeBatch startLoad(SourceTable table, LogOffset offset, boolean inOnePiece) {
    restamp(table, offset);
    formerColumns = formerColumns.stream().filter(it -> table.schema().indexOf(it) < 0).toList();
    note(table.schema(), owner.job.downstream().outputs(id, table.schema()));
    admitted = null;
    misfit = null;
    pacing.started();
    enter(new Phase.Loading(epoch, inOnePiece, List.of(KeyRange.ALL), null));
    return ChangeBatch.startOfLoad(id, table.schema(), Stamp.startOf(epoch), epoch);
  }

  /** Gives the ranges that remain a new stamp. */
  void restamp(SourceTable table, LogOffset offset) {
    renumber();
    stamp = new Stamp(table, offset, epoch);
    stampedSchema = table.schema();
  }

  /** A read found the table altered, so its load waits for the next catalog. */
  void dropStamp() {
    stamp = null;
    touch();
    if (phase instanceof Phase.Loading load && load.inOnePiece()) {
      restartLoad("it was altered while it was being read");
    }
  }

  void countLoaded(int rows) {
    loadedRows += rows;
    owner.changed();
  }

  /** Replaces one of the ranges that remain: by its parts, by its rest, or by nothing. */
  void replaceRange(KeyRange range, List<KeyRange> by) {
    Phase.Loading load = (Phase.Loading) phase;
    List<KeyRange> remaining = new ArrayList<>(load.remaining());
    int index = remaining.indexOf(range);
    remaining.remove(index);
    remaining.addAll(index, by);
    phase = load.withRemaining(List.copyOf(remaining));
    owner.changed();
    if (remaining.isEmpty()) {
      // The end of the load must not overtake its rows on their way to the sink.
      owner.checkpoints.awaitFor(id);
      pacing.read();
      touch();
    }
  }

  /** Gives the batch that has the sinks remove what the load did not find. */
  ChangeBatch endLoad(SourceTable table) {
    Phase.Loading load = (Phase.Loading) phase;
    long first = load.firstEpoch();
    LOG.info("The table {} is loaded.", id);
    stamp = null;
    enter(new Phase.Streaming(first, null));
    owner.checkpoints.awaitFor(id);
    if (load.again() != null) {
      restartLoad(load.again());
    }
    return ChangeBatch.endOfLoad(id, table.schema(), Stamp.startOf(first), first);
  }

  private void enter(Phase next) {
    if (!next.equals(phase)) {
      phase = next;
      owner.changed();
      owner.hurry();
    }
  }
}
