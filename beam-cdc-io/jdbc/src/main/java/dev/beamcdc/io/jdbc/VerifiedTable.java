package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.beam.verify.SinkTable;
import dev.beamcdc.beam.verify.TablePlan;
import dev.beamcdc.beam.verify.UnverifiableException;
import dev.beamcdc.beam.verify.VerifiedLedger;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerAudit;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.Pack;
import dev.beamcdc.change.merge.RowKey;
import dev.beamcdc.error.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A user's table and its ledger, as a verification reads them. It takes no lock but to repair. */
final class VerifiedTable implements SinkTable {
  /** Starting the table over costs more than waiting this long for a truncate or a sweep. */
  private static final Duration UPKEEP_WAIT = Duration.ofSeconds(3);

  private static final Duration UPKEEP_PAUSE = Duration.ofMillis(200);

  private final TargetConnection connection;
  private final TablePlan plan;
  private final SinkSettings settings;
  private final List<String> place;
  private final Ledger ledger;
  private final StoredRows rows;
  private VerifiedLedger state;

  VerifiedTable(TargetConnection connection, TablePlan plan, SinkSettings settings) {
    this.connection = connection;
    this.plan = plan;
    this.settings = settings;
    this.place = connection.dialect.placeOf(plan.target());
    this.ledger = new Ledger(connection, place);
    if (transact(() -> connection.dialect.describe(connection, place)).isEmpty()) {
      throw VerifiedLedger.missingTable();
    }
    if (!transact(() -> Ledger.exists(connection))) {
      throw VerifiedLedger.unwrittenTable();
    }
    this.state = new VerifiedLedger(plan, settledHeader().state());
    state.requireLoaded();
    this.rows = transact(() -> new StoredRows(connection, plan, state));
  }

  private Ledger.Header settledHeader() {
    long start = System.nanoTime();
    while (System.nanoTime() - start < UPKEEP_WAIT.toNanos()) {
      Ledger.Header header = transact(ledger::header).orElseThrow(VerifiedLedger::unwrittenTable);
      if (header.unfinished() == null) {
        return header;
      }
      LockSupport.parkNanos(UPKEEP_PAUSE.toNanos());
    }
    throw UnverifiableException.forNow("a load, a truncate or a change of columns has not ended");
  }

  private <T> T transact(TargetConnection.Work<T> work) {
    return explained(() -> connection.transact(work));
  }

  private <T> T explained(Supplier<T> transactions) {
    try {
      return transactions.get();
    } catch (TransactionException e) {
      if (e.code() == ErrorCode.TABLE_CHANGED) {
        throw new UnverifiableException("the sink lacks a column that the job has written");
      }
      throw new ChangeException(
          e.code(),
          "table %s, %s: %s".formatted(plan.target(), connection.dialect.name(), e.getMessage()));
    }
  }

  /** Takes the ledger's latest state, and returns whether that is the one that it had. */
  private boolean refresh() {
    Ledger.Header header = settledHeader();
    if (state.hasHeader(header.state())) {
      return true;
    }
    var next = new VerifiedLedger(plan, header.state());
    if (!next.audit().table().layout().hasColumnsOf(state.audit().table().layout())) {
      throw UnverifiableException.altered();
    }
    state = next;
    return false;
  }

  @Override
  public Shape shape() {
    return rows.shape();
  }

  @Override
  public List<Optional<Row>> convert(ChangeBatch batch, Consumer<String> refused) {
    state.requireRulesOf(batch);
    List<String> reasons = new ArrayList<>();
    List<Optional<Row>> converted =
        transact(
            () -> {
              reasons.clear();
              return rows.convert(batch, reasons::add);
            });
    reasons.forEach(refused);
    return converted;
  }

  @Override
  public void scan(Consumer<Row> reader) {
    var started = new AtomicBoolean();
    transact(
        () -> {
          if (started.get()) {
            // Another attempt would give rows twice.
            throw new OutageException(
                ErrorCode.SERVER_UNAVAILABLE,
                "the connection to the sink was lost while reading " + plan.target());
          }
          rows.scan(
              (row, result) -> {
                started.set(true);
                reader.accept(row);
              });
          return true;
        });
  }

  @Override
  public List<Version> versions(List<List<String>> keys) {
    List<Optional<EntryName>> names =
        keys.stream().map(key -> rows.valuesOfKey(key).map(state.audit()::nameOf)).toList();
    List<EntryName> known = names.stream().flatMap(Optional::stream).toList();
    Set<RowKey> wanted = known.stream().map(EntryName::key).collect(toSet());
    List<Pack> packs;
    Map<EntryName, byte[]> stored;
    do {
      // Packs first, since they turn into entries.
      packs = transact(() -> ledger.packs.holding(state.audit().table(), wanted));
      stored = transact(() -> ledger.read(known));
    } while (!refresh());
    LedgerTable table = state.audit().table();
    Map<EntryName, LedgerEntry> entries =
        new HashMap<>(Maps.transformValues(stored, bytes -> LedgerEntry.decode(table, bytes)));
    for (Pack pack : packs) {
      pack.entries(wanted::contains)
          .forEach(
              (name, packed) -> {
                LedgerEntry entry = entries.putIfAbsent(name, packed);
                if (entry != null) {
                  entry.addPacked(packed);
                }
              });
    }
    return names.stream()
        .map(name -> state.versionOf(name.map(entries::get).orElse(null)))
        .toList();
  }

  @Override
  public long scanVersions(ObjLongConsumer<Row> versions) {
    refresh();
    long before = state.version();
    scanEntries((entry, row) -> versions.accept(row, LedgerAudit.versionOf(entry)));
    // A truncate in between has left some entries out, so this reading must equal no other.
    return refresh() ? before : before ^ state.version();
  }

  @Override
  public void scanKept(Consumer<Row> reader) {
    if (state.audit().mayKeepRows()) {
      scanEntries(
          (entry, row) -> {
            for (long left = state.keptRows(entry); left > 0; left--) {
              reader.accept(row);
            }
          });
    }
  }

  private void scanEntries(BiConsumer<LedgerEntry, Row> reader) {
    Map<EntryName, LedgerEntry> page = page(null);
    while (!page.isEmpty()) {
      var entries = page.values();
      transact(() -> rows.rowsOf(entries)).forEach(reader);
      page = page(Iterables.getLast(page.keySet()));
    }
  }

  private Map<EntryName, LedgerEntry> page(@Nullable EntryName after) {
    return transact(() -> ledger.page(state.audit().table(), after));
  }

  @Override
  public byte[] pack(ChangeBatch batch, int row) {
    return LedgerAudit.PackedRow.pack(batch, row);
  }

  @Override
  public List<Outcome> repair(List<Repair> repairs) {
    return explained(() -> new RowRepair(lock(), rows).repair(repairs));
  }

  @Override
  public List<Outcome> repairCounts(List<Long> wanted, ToIntFunction<Row> placeOf) {
    return explained(() -> new EqualRowsRepair(lock(), rows, wanted, placeOf).repair());
  }

  private RepairLock lock() {
    TableConstraints constraints =
        transact(() -> TableConstraints.of(connection, place, state.audit().table(), settings));
    return new RepairLock(connection, ledger, state, constraints);
  }
}
