package dev.beamcdc.io.debezium.capture;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.control.ReloadRequest;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TablePattern;
import dev.beamcdc.io.debezium.database.Problem;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables of one connection to the source. Only the capture's own thread uses it. */
final class FollowedTables {
  private static final Logger LOG = LoggerFactory.getLogger(FollowedTables.class);

  /** Keeps the checkpoint small where tables come and go all day. */
  private static final int MOST_FORMER_TABLES = 10_000;

  /** A channel that was out of reach may still hold a request that was served through another. */
  private static final int MOST_REQUESTS = 1000;

  final CaptureJob job;
  final CheckpointGate checkpoints;
  final Epochs epochs;
  final Ticks ticks = new Ticks();

  private final Map<TableId, FollowedTable> tables = new LinkedHashMap<>();
  private final Set<TableId> former;

  /** The columns of tables that this connection has lost, which may be back under other names. */
  private final Map<TableId, List<String>> lostColumns = new LinkedHashMap<>();

  // The log asks for one table several times for each change.
  private @Nullable TableId lastAsked;
  private @Nullable FollowedTable lastFound;

  private @Nullable List<TableProgress> progress;
  private @Nullable List<TableId> formerList;
  private List<String> requests;
  private boolean hurried;
  private int reloads;

  FollowedTables(
      CaptureJob job, CheckpointGate checkpoints, Epochs epochs, CaptureProgress stored) {
    this.job = job;
    this.checkpoints = checkpoints;
    this.epochs = epochs;
    this.former = new LinkedHashSet<>(stored.formerTables());
    this.requests = stored.requests();
    stored.tables().forEach(table -> tables.put(table.id(), new FollowedTable(table, this)));
  }

  @SuppressWarnings("ReferenceEquality") // Readers keep one object for each name.
  @Nullable FollowedTable get(TableId id) {
    if (id != lastAsked) {
      lastFound = tables.get(id);
      lastAsked = id;
    }
    return lastFound;
  }

  Collection<FollowedTable> all() {
    return tables.values();
  }

  /**
   * Adds a table that has turned up. If the job has followed one of its name before, its changes
   * wait for the load: the sink may have rows with another key, and a checkpoint an older epoch.
   */
  FollowedTable addNew(TableId id) {
    lostColumns.remove(id);
    formerList = null;
    return addDue(id, new Phase.Due(FollowedTable.NEW, former.remove(id)));
  }

  /** Adds a table that is yet to be loaded, if the job loads tables. */
  FollowedTable addDue(TableId id, Phase.Due due) {
    return add(id, job.settings().takesSnapshot() ? due : new Phase.Streaming(0, null));
  }

  FollowedTable add(TableId id, Phase phase) {
    long fingerprint = job.downstream().fingerprint(id, List.of());
    var table =
        new FollowedTable(
            new TableProgress(
                id, phase, epochs.next(), fingerprint, "", List.of(), List.of(), List.of(), 0),
            this);
    tables.put(id, table);
    lastAsked = null;
    changed();
    return table;
  }

  void remove(TableId id) {
    FollowedTable table = requireNonNull(tables.remove(id));
    lastAsked = null;
    table.define("");
    lostColumns.put(id, table.progress().columns());
    former.add(id);
    if (former.size() > MOST_FORMER_TABLES) {
      TableId oldest = former.iterator().next();
      former.remove(oldest);
      lostColumns.remove(oldest);
    }
    formerList = null;
    checkpoints.awaitFor(id);
    changed();
  }

  /** Each table's columns, as its changes were last passed on. */
  Map<TableId, List<String>> knownColumns() {
    Map<TableId, List<String>> known = new LinkedHashMap<>(lostColumns);
    progress().forEach(table -> known.put(table.id(), table.columns()));
    return known;
  }

  /** These held tables, and those that would expose hidden values. */
  Map<TableId, List<Problem>> withExposed(Map<TableId, List<Problem>> held) {
    Map<TableId, List<Problem>> all = new LinkedHashMap<>(held);
    for (FollowedTable table : tables.values()) {
      Problem exposure = table.exposure();
      if (exposure != null) {
        all.putIfAbsent(table.id, List.of(exposure));
      }
    }
    return all;
  }

  /** Acts on a request, unless it has done so before. */
  void take(ReloadRequest request) {
    if (requests.contains(request.id())) {
      return;
    }
    int forgotten = Math.max(0, requests.size() + 1 - MOST_REQUESTS);
    requests = Stream.concat(requests.stream().skip(forgotten), Stream.of(request.id())).toList();
    if (job.settings().takesSnapshot()) {
      TablePattern pattern = request.pattern();
      all().stream().filter(it -> pattern.matches(it.id)).forEach(FollowedTable::reloadOnRequest);
    } else {
      LOG.warn("A request to reload is ignored, since this job's startup mode reads no tables.");
    }
  }

  List<String> requests() {
    return requests;
  }

  void changed() {
    progress = null;
  }

  /** The same list until a table changes. */
  List<TableProgress> progress() {
    if (progress == null) {
      progress = tables.values().stream().map(FollowedTable::progress).toList();
    }
    return progress;
  }

  List<TableId> formerTables() {
    if (formerList == null) {
      formerList = List.copyOf(former);
    }
    return formerList;
  }

  /** Asks for the next catalog before its time. */
  void hurry() {
    hurried = true;
  }

  boolean takeHurry() {
    boolean was = hurried;
    hurried = false;
    return was;
  }

  void countReload() {
    reloads++;
  }

  int takeReloads() {
    int count = reloads;
    reloads = 0;
    return count;
  }
}
