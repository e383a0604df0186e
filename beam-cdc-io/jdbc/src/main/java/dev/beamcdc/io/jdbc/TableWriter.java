package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.LedgerUpdate;
import dev.beamcdc.change.ledger.Pack;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.error.ErrorKind;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one table's changes and their ledger entries in one transaction, beside other workers. */
final class TableWriter {
  /** So many waiting rows are tried again after each write. More would hold the writes up. */
  private static final int FEW_WAITING_ROWS = 64;

  private static final int WAITING_ROWS_PER_STEP = 512;

  /** A stream writes far more often, and each refusal leaves a dead row and a line in a log. */
  private static final Duration BETWEEN_TRIES_OF_LONG_WAITS = Duration.ofSeconds(1);

  /** How soon it notices that someone has changed a column, a constraint or a trigger. */
  private static final Duration CONSTRAINTS_LIFE = Duration.ofSeconds(10);

  private final TargetConnection connection;
  private final SinkSettings settings;
  private final InstantSource clock;
  private final List<String> place;
  private final Ledger ledger;
  private final TableUpkeep upkeep;

  /** The table as this worker last saw it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
  private record Seen(byte[] bytes, LedgerTable state, TargetTable target) {}

  private @Nullable Seen seen;

  private @Nullable TableConstraints constraints;
  private long constraintsReadAt;

  /** Whether it has seen a row wait, and has not seen since that none does. */
  private boolean hasWaitingRows;

  private long longWaitsDueAt;
  private boolean hasHadUpkeep;
  private boolean isSweeping;

  /** Whether the last {@link FirstLoad} failed, as all do in a table that was filled before. */
  private boolean loadWasRefused;

  /** False during upkeep, where no error is a row's fault. */
  private boolean isWriting;

  private final NewKeys newKeys = new NewKeys();

  TableWriter(
      TargetConnection connection, TableId table, SinkSettings settings, InstantSource clock) {
    this.connection = connection;
    this.settings = settings;
    this.clock = clock;
    this.place = connection.dialect.placeOf(table);
    this.ledger = new Ledger(connection, place);
    this.upkeep = new TableUpkeep(connection, table, place, ledger, settings);
  }

  void write(List<ChangeBatch> batches, Consumer<DeadLetter> rejected, WriteCounts counts) {
    List<ChangeBatch> others =
        connection.dialect instanceof PostgresDialect && batches.stream().anyMatch(Pack::suits)
            ? writeFirstLoad(batches)
            : batches;
    if (!others.isEmpty()) {
      merge(
          others,
          rejected,
          update ->
              counts.add(
                  update.superseded(), requireNonNull(seen).target().writer().takeMissingValues()));
    }
  }

  /** Gives the changes that it has not written. That is all, if the database refuses any. */
  private List<ChangeBatch> writeFirstLoad(List<ChangeBatch> batches) {
    try {
      return whenReady(
          batches,
          () -> PostgresDialect.lockForLoad(connection, ledger.id),
          (stored, table, adopted) -> {
            if (forgetIfAltered()) {
              return Optional.empty();
            }
            TableConstraints current = constraints(stored.state());
            TargetTable target = stored.target();
            if (!current.takesBulk()
                || !target.enforcesKey()
                || (loadWasRefused && target.writer().hasUnknownRows())) {
              return Optional.of(batches);
            }
            loadWasRefused = false;
            current.prepare(connection);
            return Optional.of(new FirstLoad(connection, ledger, table, target).write(adopted));
          });
    } catch (TransactionException e) {
      if (e.kind() != ErrorKind.DATA) {
        throw e;
      }
      loadWasRefused = true;
      return batches;
    }
  }

  /** If the database refuses a row, halves are written apart until that row is alone. */
  private void merge(
      List<ChangeBatch> batches, Consumer<DeadLetter> rejected, Consumer<LedgerUpdate> committed) {
    // Events that nothing else names keep their ids through a retry, so that a commit whose answer
    // was lost is noticed.
    long firstId = ThreadLocalRandom.current().nextLong();
    for (boolean mayReread = constraints != null; ; mayReread = false) {
      try {
        LedgerUpdate update =
            whenReady(
                batches,
                () -> connection.dialect.lockRows(connection, ledger.id),
                (stored, table, adopted) -> merge(stored, table, adopted, firstId));
        update.deadLetters().forEach(rejected);
        committed.accept(update);
        return;
      } catch (TransactionException e) {
        if (e.kind() != ErrorKind.DATA || !isWriting) {
          throw e;
        }
        if (!mayReread || !tableHasChanged()) {
          isolate(batches, e, rejected).forEach(part -> merge(part, rejected, committed));
          return;
        }
      }
    }
  }

  /** One transaction's writing. It gives nothing if it has done other work, and must run again. */
  private interface Writing<T> {
    Optional<T> run(Seen stored, LedgerTable table, List<ChangeBatch> batches) throws SQLException;
  }

  /** Does the upkeep that the batches call for, and then commits their writing under a lock. */
  private <T> T whenReady(
      List<ChangeBatch> batches, TargetConnection.Action lock, Writing<T> writing) {
    boolean hadUpkeep = false;
    for (boolean needsUpkeep = !hasHadUpkeep; ; needsUpkeep = true) {
      hadUpkeep |= needsUpkeep;
      isWriting = false;
      while (needsUpkeep) {
        needsUpkeep = !connection.transact(() -> upkeep.step(batches, clock.millis()));
      }
      hasHadUpkeep = true;
      isWriting = true;
      boolean mayForget = !hadUpkeep;
      Optional<T> result =
          connection.transact(
              () -> {
                lock.run();
                return attempt(batches, mayForget, writing);
              });
      if (result.isPresent()) {
        return result.get();
      }
    }
  }

  /** A foreign key or a wider column from a moment ago is no reason for a bad event. */
  private boolean tableHasChanged() {
    TableConstraints known = constraints;
    constraints = null;
    return connection.transact(
        () -> forgetIfAltered() || !constraints(requireNonNull(seen).state()).equals(known));
  }

  /** Returns whether it has to read the table's columns again. */
  private boolean forgetIfAltered() throws SQLException {
    if (seen != null && seen.target().wasAltered()) {
      seen = null;
      constraints = null;
    }
    return seen == null;
  }

  /**
   * Tries the waiting rows again if they are few, and returns whether they were. This follows each
   * commit, since of two workers that raced only the later one sees what both have done.
   */
  boolean retryFewWaitingRows() {
    if (!hasWaitingRows && (constraints == null || !constraints.hasUniqueIndex())) {
      return true;
    }
    long now = clock.millis();
    boolean triesAll = now >= longWaitsDueAt;
    if (triesAll) {
      longWaitsDueAt = now + BETWEEN_TRIES_OF_LONG_WAITS.toMillis();
    }
    long since = triesAll ? Long.MIN_VALUE : now - WaitingRows.LONG_WAIT.toMillis();
    return connection.transact(
        () -> {
          connection.dialect.lockRows(connection, ledger.id);
          List<EntryName> names = ledger.waiting(null, FEW_WAITING_ROWS + 1);
          Optional<WaitingRows.Remaining> left =
              names.size() > FEW_WAITING_ROWS ? Optional.empty() : retry(names, since);
          hasWaitingRows = left.isEmpty() || left.get().rows() > 0;
          return left.isPresent();
        });
  }

  boolean hasIndependentRows() {
    return constraints != null && constraints.takesBulk() && !constraints.hasUniqueIndex();
  }

  boolean hasWaitingRows() {
    return hasWaitingRows;
  }

  /** Tries all waiting rows again. It is empty if the table's upkeep is in the way. */
  Optional<WaitingRows.Remaining> retryWaitingRows() {
    WaitingRows.Remaining all = WaitingRows.Remaining.NONE;
    List<EntryName> names = connection.transact(() -> ledger.waiting(null, WAITING_ROWS_PER_STEP));
    while (!names.isEmpty()) {
      boolean isLast = names.size() < WAITING_ROWS_PER_STEP;
      // The last of a full page is the first of the next.
      List<EntryName> page = isLast ? names : names.subList(0, names.size() - 1);
      EntryName next = Iterables.getLast(names);
      Optional<WaitingRows.Remaining> left =
          connection.transact(
              () -> {
                connection.dialect.lockRows(connection, ledger.id);
                return retry(page, Long.MIN_VALUE);
              });
      if (left.isEmpty()) {
        return left;
      }
      all = all.plus(left.get());
      names =
          isLast
              ? List.of()
              : connection.transact(() -> ledger.waiting(next, WAITING_ROWS_PER_STEP));
    }
    return Optional.of(all);
  }

  private Optional<WaitingRows.Remaining> retry(List<EntryName> names, long since)
      throws SQLException {
    if (names.isEmpty()) {
      return Optional.of(WaitingRows.Remaining.NONE);
    }
    Optional<Ledger.Header> header = ledger.header().filter(Ledger.Header::allowsWrites);
    return header.isEmpty()
        ? Optional.empty()
        : Optional.of(startWriting(see(header.get().state()), clock.millis()).retry(names, since));
  }

  /** Whether a load is under way, whose rows may have to wait for its sweep. */
  boolean isLoading() {
    return connection.transact(
        () ->
            ledger
                .header()
                .filter(it -> it.isSweeping() || upkeep.decode(it.state()).isLoading())
                .isPresent());
  }

  /** Whether the last write found a {@link Sweep} under way, or began one. */
  boolean isSweeping() {
    return isSweeping;
  }

  /** Takes one step of the sweep. Returns whether none remains. */
  boolean sweep() {
    isSweeping = !connection.transact(() -> upkeep.sweep(clock.millis()));
    return !isSweeping;
  }

  /** Whether someone has dropped the table that it wrote to, or the ledger. */
  boolean isGone() {
    return connection.transact(
        () ->
            !Ledger.exists(connection)
                || (hasHadUpkeep && connection.dialect.describe(connection, place).isEmpty()));
  }

  /** Frees the memory of what it can read again. */
  void forgetColumns() {
    seen = null;
  }

  /** What is to be tried apart, now that the database has refused these changes. */
  private List<List<ChangeBatch>> isolate(
      List<ChangeBatch> batches, TransactionException refusal, Consumer<DeadLetter> rejected) {
    ChangeBatch first = batches.get(0);
    if (batches.size() > 1 || first.size() > 1) {
      return ChangeBatch.halves(batches);
    }
    if (refusal.code() == ErrorCode.INVALID_VALUE
        && hasLabels(first.schema())
        && connection.transact(() -> upkeep.admitLabels(first))) {
      seen = null;
      return List.of(batches);
    }
    rejected.accept(DeadLetter.rejectedBySink(first, 0, refusal.getMessage()));
    return List.of();
  }

  private static boolean hasLabels(TableSchema schema) {
    return IntStream.range(0, schema.columns().size())
        .anyMatch(
            i -> NativeType.of(schema, i).stream().anyMatch(type -> !type.labels().isEmpty()));
  }

  /** Gives nothing if the table needs upkeep first. */
  private <T> Optional<T> attempt(List<ChangeBatch> given, boolean mayForget, Writing<T> writing)
      throws SQLException {
    Optional<Ledger.Header> header =
        ledger
            .header()
            .filter(Ledger.Header::allowsWrites)
            .filter(it -> !(mayForget && upkeep.isTimeToForget(it, clock.millis())));
    if (header.isEmpty()) {
      return Optional.empty();
    }
    isSweeping = header.get().isSweeping();
    Seen stored = see(header.get().state());
    List<ChangeBatch> batches = stored.state().adopt(given);
    LedgerTable table = stored.state().plus(batches, settings.policy());
    return table.outgrows(stored.state()) ? Optional.empty() : writing.run(stored, table, batches);
  }

  private Optional<LedgerUpdate> merge(
      Seen stored, LedgerTable table, List<ChangeBatch> batches, long firstId) throws SQLException {
    long now = clock.millis();
    var update = new LedgerUpdate(table, batches, firstId, stored.target()::check);
    Map<EntryName, LedgerEntry> known =
        newKeys.guess(update) ? Map.of() : ledger.lock(table, update.keys());
    List<Pack> packs = ledger.packs.holding(table, update.keysThatNeedPacks(known), Packs.PER_STEP);
    if (!packs.isEmpty()) {
      ledger.unpack(table, packs, now);
      return Optional.empty();
    }
    Map<EntryName, LedgerEntry> fresh = update.applyTo(known);
    ledger.insert(fresh, now);
    ledger.update(known, now);
    newKeys.stored(fresh.size(), known.size());
    fresh.putAll(known);
    boolean mayBePacked = !update.onlyInserts() && ledger.packs.mayExist(table);
    hasWaitingRows |= startWriting(stored, now).expectingRows(mayBePacked).write(fresh, true);
    return Optional.of(update);
  }

  private WaitingRows startWriting(Seen stored, long now) throws SQLException {
    TableConstraints current = constraints(stored.state());
    current.prepare(connection);
    return new WaitingRows(connection, ledger, stored.state(), stored.target(), current, now);
  }

  private TableConstraints constraints(LedgerTable table) throws SQLException {
    if (constraints == null || areConstraintsOld()) {
      constraints = TableConstraints.of(connection, place, table, settings);
      constraintsReadAt = System.nanoTime();
    }
    return constraints;
  }

  private boolean areConstraintsOld() {
    return System.nanoTime() - constraintsReadAt > CONSTRAINTS_LIFE.toNanos();
  }

  private Seen see(byte[] bytes) throws SQLException {
    if (constraints != null && areConstraintsOld()) {
      forgetIfAltered();
    }
    if (seen == null || !Arrays.equals(seen.bytes(), bytes)) {
      LedgerTable state = upkeep.decode(bytes);
      connection.dialect.forgetStatements(connection);
      seen = new Seen(bytes, state, TargetTable.of(connection, place, state));
    }
    return seen;
  }
}
