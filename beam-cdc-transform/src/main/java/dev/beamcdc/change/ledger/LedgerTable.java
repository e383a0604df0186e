package dev.beamcdc.change.ledger;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.SchemaChangeBehavior;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.SchemaChangeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import dev.beamcdc.change.codec.SchemaEncoding;
import dev.beamcdc.change.codec.StoredFormat;
import dev.beamcdc.change.evolution.SchemaHistory;
import dev.beamcdc.change.evolution.TableLayout;
import dev.beamcdc.change.merge.FinalTable;
import dev.beamcdc.change.merge.KeyHistory;
import dev.beamcdc.change.merge.LatestSnapshot;
import dev.beamcdc.change.merge.Loads;
import dev.beamcdc.change.merge.OrderBound;
import dev.beamcdc.change.merge.RowVersion;
import dev.beamcdc.change.merge.SourceState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's record of one table as a whole. With a {@link LedgerEntry} for each key, it lets a
 * sink that writes as it goes end as {@link FinalTable} does. It is for one thread.
 */
public final class LedgerTable {
  /**
   * Version 2 is that of the entries. Version 3 added the loads, and version 4 adopted tables and
   * the mask key's check value. Version 5 added the stamps of positions, and missing columns.
   */
  private static final StoredFormat FORMAT = new StoredFormat("a record of the ledger", 5);

  private final SchemaChangePolicy policy;
  private final SchemaHistory history;

  // Entries refer to these two by index, so they only grow.
  private final List<SourceState> sources;
  private final List<TableSchema> versions;

  /** Whether format version 1 named the entries of rows without a key, at random. */
  private final boolean hasRandomNames;

  /** How the sink came by its table. Records hold the ordinal, so add only at the end. */
  private enum Start {
    /** Also any table that was recorded before version 4. */
    CREATED,
    /** Someone dropped an earlier table of this name, whose rows are lost. */
    REMADE,
    ADOPTED,
    /** Adopted, and found to have triggers of its source. */
    DUMPED
  }

  private final Start start;

  private @Nullable TableLayout layout;

  private LedgerTable(
      SchemaChangePolicy policy,
      SchemaHistory history,
      List<SourceState> sources,
      List<TableSchema> versions,
      boolean hasRandomNames,
      Start start) {
    this.start = start;
    this.policy = policy;
    this.history = history;
    this.sources = sources;
    this.versions = versions;
    this.hasRandomNames = hasRandomNames;
  }

  /** A table that has had no change. */
  public static LedgerTable empty(TableId table, SchemaChangePolicy policy) {
    return new LedgerTable(
        policy,
        new SchemaHistory(table, Map.of(), Map.of()),
        List.of(),
        List.of(),
        false,
        Start.CREATED);
  }

  /** An empty table in place of one that someone has dropped. */
  public static LedgerTable remade(TableId table, SchemaChangePolicy policy) {
    return new LedgerTable(
        policy, empty(table, policy).history, List.of(), List.of(), false, Start.REMADE);
  }

  /** A table that has had no change, and that someone else has made. */
  public static LedgerTable adopted(TableId table, SchemaChangePolicy policy) {
    return new LedgerTable(
        policy, empty(table, policy).history, List.of(), List.of(), false, Start.ADOPTED);
  }

  public boolean isAdopted() {
    return start == Start.ADOPTED || start == Start.DUMPED;
  }

  public boolean hasDumpedTriggers() {
    return start == Start.DUMPED;
  }

  /** This adopted table, known to have triggers that came with a dump of its source. */
  public LedgerTable withDumpedTriggers() {
    return new LedgerTable(policy, history, sources, versions, hasRandomNames, Start.DUMPED);
  }

  /** Whether some source table's load has started and not ended. */
  public boolean isLoading() {
    return sources.stream()
        .anyMatch(it -> it.loads().started() > 0 && !it.hasLoad(it.loads().started()));
  }

  /** Whether it may have {@link Pack}s, which only a live source's rows make. */
  public boolean mayHavePacks() {
    return sources.stream().anyMatch(it -> it.snapshot().epoch() > 0)
        && versions.stream().anyMatch(Pack::takesKeyOf);
  }

  /** Whether a change is sure to be newer than the rows of all packs, and of their source table. */
  boolean isAfterPacks(ChangeOrder change) {
    Position endOfLoads =
        Position.snapshot(Long.MAX_VALUE, 0, 0, Origin.NONE)
            .withEpoch(sources.get(0).snapshot().epoch());
    return sources.size() == 1 && change.isAfter(new ChangeOrder(endOfLoads, false));
  }

  /**
   * Whether it has what a live source's load brought.
   *
   * @param epoch 0 for a load that was made before loads were recorded
   */
  public boolean holdsLoad(TableId source, long epoch) {
    SourceState state = source(source);
    return state.loads().lostBefore() <= state.loads().started()
        && (epoch == 0
            ? start != Start.REMADE || state.loads().started() > 0
            : state.hasLoad(epoch));
  }

  public TableId id() {
    return history.table();
  }

  /**
   * The table's columns.
   *
   * @throws ChangeException as {@link SchemaHistory#layout} does
   */
  public TableLayout layout() {
    if (layout == null) {
      layout = history.layout(policy);
    }
    return layout;
  }

  /** Whether it has columns, and no key among them. */
  public boolean isKeyless() {
    return layout().schema().primaryKey().isEmpty() && !layout().schema().columns().isEmpty();
  }

  public List<TableId> sourceTables() {
    return sources.stream().map(SourceState::id).toList();
  }

  /** The batches as the {@link LatestSnapshot} of each one's source table adopts them. */
  public List<ChangeBatch> adopt(List<ChangeBatch> batches) {
    Map<TableId, LatestSnapshot> snapshots = new HashMap<>();
    sources.forEach(source -> snapshots.put(source.id(), source.snapshot()));
    return LatestSnapshot.adopt(batches, snapshots);
  }

  /**
   * The table once it knows the schemas and statements of batches that it has {@link #adopt
   * adopted}, under today's policy. It throws as {@link SourceState#plus} does.
   */
  public LedgerTable plus(List<ChangeBatch> batches, SchemaChangePolicy newPolicy) {
    var next =
        new LedgerTable(
            newPolicy,
            batches.stream().map(SchemaHistory::of).reduce(history, SchemaHistory::plus),
            new ArrayList<>(sources),
            new ArrayList<>(versions),
            false,
            start);
    batches.forEach(next::learn);
    next.sources.replaceAll(source -> source.following(next.layout()));
    if (newPolicy.clears(Operation.DROP) && !policy.clears(Operation.DROP)) {
      history.statements().forEach(next::followIfDrop);
    }
    return next;
  }

  /** The layout now has no columns for the rows before a drop, so they must go. */
  private void followIfDrop(SchemaHistory.Statement statement, ChangeOrder order) {
    if (statement.dropsTable()) {
      int index = indexOf(statement.source());
      sources.set(index, sources.get(index).truncatedAt(order));
    }
  }

  private void learn(ChangeBatch batch) {
    if (indexOf(batch.sourceTable()) < 0) {
      sources.add(SourceState.empty(batch.sourceTable()));
    }
    if (!versions.contains(batch.schema())) {
      versions.add(batch.schema());
    }
    int index = indexOf(batch.sourceTable());
    sources.set(index, sources.get(index).plus(batch, policy));
  }

  /** Whether this must be stored, and the table brought in line, before any row is written. */
  public boolean outgrows(LedgerTable stored) {
    return !sources.equals(stored.sources)
        || versions.size() != stored.versions.size()
        || !history.lastEpochs().equals(stored.history.lastEpochs())
        || changesStructureOf(stored);
  }

  /** Whether the sink's table may need other columns, or its rows other values. */
  public boolean changesStructureOf(LedgerTable stored) {
    return !policy.equals(stored.policy)
        || !history.versions().keySet().equals(stored.history.versions().keySet())
        || !history.statements().keySet().equals(stored.history.statements().keySet())
        || !layout().hasColumnsOf(stored.layout())
        || movesEntriesOf(stored);
  }

  /** Whether rows without a key may now belong to other {@link LedgerEntry#homes entries}. */
  public boolean movesEntriesOf(LedgerTable stored) {
    return stored.isKeyless()
        && (stored.hasRandomNames
            || !layout().hasColumnsOf(stored.layout())
            || rereadsRowsOf(stored)
            || stored.sourceTables().stream()
                .anyMatch(
                    source ->
                        !Arrays.equals(
                            layout().currentColumns(source),
                            stored.layout().currentColumns(source))));
  }

  /** The truncates and drops that have come since. */
  public List<ChangeOrder> truncatesSince(LedgerTable stored) {
    List<ChangeOrder> truncates = new ArrayList<>();
    for (SourceState source : sources) {
      List<ChangeOrder> since = new ArrayList<>(source.truncates().highest());
      since.removeAll(stored.source(source.id()).truncates().highest());
      // The first snapshot of a source table has nothing to remove.
      since.removeIf(
          it ->
              stored.indexOf(source.id()) < 0 && it.position().phase() == Position.Phase.SNAPSHOT);
      truncates.addAll(since);
    }
    return truncates;
  }

  /**
   * Whether these truncates also concern the rows that the sink did not write. A snapshot's does
   * not, since the source's table was not emptied. And only its name shows that rows from before
   * the ledger are the source table's.
   */
  public boolean removesOthersRows(List<ChangeOrder> truncates) {
    return truncates.stream().anyMatch(it -> it.position().phase() != Position.Phase.SNAPSHOT)
        && sources.size() == 1
        && sources.get(0).id().tableName().equals(id().tableName());
  }

  /** This table, with the columns that it has, once it knows a later state's truncates. */
  public LedgerTable withTruncatesOf(LedgerTable later) {
    return new LedgerTable(policy, history, later.sources, versions, hasRandomNames, start);
  }

  /** Whether a load has ended since, and may have left older rows behind. */
  public boolean sweepsSince(LedgerTable stored) {
    return sources.stream().anyMatch(it -> it.loads().sweepsSince(stored.source(it.id()).loads()));
  }

  /** This table, in which only those loads have ended that had in the stored one. */
  public LedgerTable withEndsOf(LedgerTable stored) {
    List<SourceState> unended =
        sources.stream().map(it -> it.withEndsOf(stored.source(it.id()))).toList();
    return new LedgerTable(policy, history, unended, versions, hasRandomNames, start);
  }

  /** Whether a source table was dropped since, and the policy follows that. */
  public boolean wasDroppedSince(LedgerTable stored) {
    return policy.clears(Operation.DROP)
        && history.statements().keySet().stream()
            .anyMatch(it -> it.dropsTable() && !stored.history.statements().containsKey(it));
  }

  /** Whether a statement, or another policy, may have changed how stored rows are to be read. */
  public boolean rereadsRowsOf(LedgerTable stored) {
    return !policy.equals(stored.policy)
        || (layout().followsStatements()
            && history.statements().size() > stored.history.statements().size());
  }

  /**
   * The table once it knows the positions of these entries' rows. They are not stored with every
   * write, and matter only when it {@link #rereadsRowsOf rereads} them.
   */
  public LedgerTable plusPositionsOf(Collection<LedgerEntry> entries) {
    Map<SchemaHistory.Version, SchemaHistory.Span> spans = new HashMap<>();
    for (LedgerEntry entry : entries) {
      for (RowVersion<StoredRow> version : entry.versions().toList()) {
        ChangeOrder order = version.order();
        StoredRow row = version.change();
        if (row != null) {
          spans.merge(
              new SchemaHistory.Version(
                  entry.state().source(), version(row.version), order.position().isKnown()),
              new SchemaHistory.Span(order, order),
              SchemaHistory.Span::plus);
        }
      }
    }
    SchemaHistory longer = history.plus(new SchemaHistory(id(), spans, Map.of()));
    return new LedgerTable(policy, longer, sources, versions, hasRandomNames, start);
  }

  /** Makes these entries forget their deletes, and gives the table whose horizon says so. */
  public LedgerTable forgetDeletes(Collection<LedgerEntry> entries) {
    List<SourceState> raised = new ArrayList<>(sources);
    for (LedgerEntry entry : entries) {
      int source = indexOf(entry.state().source());
      raised.set(source, raised.get(source).forgetting(entry.state().forgetDeletes()));
    }
    return new LedgerTable(policy, history, raised, versions, hasRandomNames, start);
  }

  /** Whether a source's rows without a key were written under several sets of columns or rules. */
  boolean rowsDiffer(TableId source) {
    return source(source).keys().keylessChanged() || layout().columnsChanged(source);
  }

  SourceState source(TableId source) {
    int index = indexOf(source);
    return index < 0 ? SourceState.empty(source) : sources.get(index);
  }

  TableSchema version(int index) {
    return versions.get(index);
  }

  int indexOf(TableId source) {
    for (int i = 0; i < sources.size(); i++) {
      if (sources.get(i).id().equals(source)) {
        return i;
      }
    }
    return -1;
  }

  int indexOf(TableSchema version) {
    return versions.indexOf(version);
  }

  @SuppressWarnings("EnumOrdinal") // Version 3 had a flag in its place.
  public byte[] encode() {
    ByteWriter out = FORMAT.start();
    out.writeText(policy.behavior().name());
    out.writeAll(policy.included(), type -> out.writeText(type.name()));
    out.writeBytes(history.encode());
    out.writeAll(sources, source -> source.write(out));
    out.writeAll(versions, version -> SchemaEncoding.write(out, version));
    out.writeBoolean(hasRandomNames);
    out.writeByte(start.ordinal());
    return out.toArray();
  }

  /**
   * The table that {@link #encode} gave.
   *
   * @throws ChangeException if the bytes are damaged, or a later release wrote them
   */
  public static LedgerTable decode(byte[] bytes) {
    return FORMAT.decode(bytes, LedgerTable::read);
  }

  private static LedgerTable read(ByteReader in, int format) {
    var policy =
        new SchemaChangePolicy(
            SchemaChangeBehavior.valueOf(in.readText()),
            Set.copyOf(in.readAll(() -> SchemaChangeType.valueOf(in.readText()))));
    SchemaHistory history = SchemaHistory.decode(in.readBytes());
    return new LedgerTable(
        policy,
        history,
        in.readAll(
            () -> format > 1 ? SourceState.read(in, format) : readSourceOfVersion1(in, history)),
        in.readAll(() -> SchemaEncoding.read(in)),
        format == 1 || in.readBoolean(),
        format > 2 ? Start.values()[in.readByte()] : Start.CREATED);
  }

  /** Version 1 did not store the latest snapshot, but the history shows its epoch. */
  private static SourceState readSourceOfVersion1(ByteReader in, SchemaHistory history) {
    TableId id = new TableId(SchemaEncoding.readNames(in));
    LatestSnapshot snapshot =
        history.versions().entrySet().stream()
            .filter(version -> version.getKey().source().equals(id))
            .map(version -> LatestSnapshot.of(version.getValue().last().position()))
            .reduce(LatestSnapshot.NONE, LatestSnapshot::plus);
    return new SourceState(
        id, OrderBound.read(in), OrderBound.read(in), snapshot, KeyHistory.NONE, Loads.UNRECORDED);
  }
}
