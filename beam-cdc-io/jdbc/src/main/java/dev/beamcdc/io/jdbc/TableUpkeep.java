package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeOrder;
import dev.beamcdc.change.SchemaChangePolicy;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.types.ValueException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is done to a table as a whole, while no other worker writes it: it is created, truncated and
 * given new columns, and its ledger forgets old deletes.
 *
 * <p>Work that takes several transactions is noted in the ledger's header. That keeps other workers
 * from writing, and lets any of them take the next step, also after a crash.
 */
final class TableUpkeep {
  private static final Logger LOG = LoggerFactory.getLogger(TableUpkeep.class);

  private static final int FORGETTINGS_PER_RETENTION = 7;

  private final TargetConnection connection;
  private final Dialect dialect;
  private final TableId id;
  private final List<String> place;
  private final Ledger ledger;
  private final SinkSettings settings;

  TableUpkeep(
      TargetConnection connection,
      TableId id,
      List<String> place,
      Ledger ledger,
      SinkSettings settings) {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.id = id;
    this.place = place;
    this.ledger = ledger;
    this.settings = settings;
    if (List.of(Ledger.TABLES, Ledger.KEYS, JobsTable.NAME)
        .contains(dialect.fold(id.tableName()))) {
      throw new ValueException("the name is that of the sink's ledger; exclude or route the table");
    }
  }

  boolean isTimeToForget(Ledger.Header header, long now) {
    return now - header.sweptAt()
        > Math.max(settings.deleteRetention().toMillis() / FORGETTINGS_PER_RETENTION, 60_000);
  }

  /** A stored state, which must be this table's. */
  LedgerTable decode(byte[] state) {
    LedgerTable table = LedgerTable.decode(state);
    if (!table.id().equals(id)) {
      throw new ValueException(
          "its place, %s, is taken by %s; route them to one name or to different ones, or drop that table"
              .formatted(String.join(".", place), table.id()));
    }
    return table;
  }

  /**
   * Takes one step towards a table that is ready for these batches, and has had their statements
   * applied. Returns whether it is.
   */
  boolean step(List<ChangeBatch> batches, long now) throws SQLException {
    return alone(() -> stepAlone(batches, now));
  }

  /** Takes one step of the table's {@link Sweep}. Returns whether none remains. */
  boolean sweep(long now) throws SQLException {
    return alone(
        () -> {
          Optional<Ledger.Header> header = ledger.header().filter(Ledger.Header::isSweeping);
          return header.isEmpty() || wasDroppedByHand(header.get()) || advance(header.get(), now);
        });
  }

  /** As {@link ColumnTypes#admitLabels}, for a change whose schema the table has had. */
  boolean admitLabels(ChangeBatch change) throws SQLException {
    return alone(
        () -> {
          Optional<Ledger.Header> header = ledger.header().filter(Ledger.Header::allowsWrites);
          return header.isPresent()
              && new ColumnTypes(connection, place)
                  .admitLabels(decode(header.get().state()), change);
        });
  }

  private boolean alone(TargetConnection.Work<Boolean> work) throws SQLException {
    dialect.lockTable(connection, ledger.id);
    try {
      boolean ready = work.run();
      dialect.unlockTable(connection, ledger.id);
      return ready;
    } catch (SQLException | RuntimeException e) {
      // A rollback would not free a lock that belongs to the connection.
      connection.close();
      throw e;
    }
  }

  private boolean stepAlone(List<ChangeBatch> batches, long now) throws SQLException {
    Ledger.Header header = notingDumpedTriggers(renameColumns(currentHeader(now), now));
    LedgerTable stored = decode(header.state());
    if (header.unfinished() != null && !header.isSweeping()) {
      advance(header, now);
      return false;
    }

    LedgerTable next = stored.plus(stored.adopt(batches), settings.policy());
    if (!next.outgrows(stored)) {
      // In MySQL this waits for the workers that are writing, and keeps them out.
      ledger.store(header);
      if (isTimeToForget(header, now)) {
        forgetOldDeletes(header, stored, now);
      }
      return true;
    }

    List<ChangeOrder> truncates = next.truncatesSince(stored);
    if (!truncates.isEmpty() && !dialect.describe(connection, place).isEmpty()) {
      LedgerTable truncated = stored.withTruncatesOf(next);
      String pass = Truncation.start(truncated, truncates).line();
      ledger.store(new Ledger.Header(truncated.encode(), pass, header.sweptAt()));
    } else if (!next.changesStructureOf(stored)) {
      boolean sweeps = next.sweepsSince(stored) && !next.layout().schema().columns().isEmpty();
      String pass = sweeps ? Sweep.start().line() : header.unfinished();
      ledger.store(new Ledger.Header(next.encode(), pass, header.sweptAt()));
    } else if (header.isSweeping()) {
      advance(header, now);
    } else {
      changeStructure(header, stored, next.withEndsOf(stored), now);
    }
    return false;
  }

  /** Takes one step of the header's pass, and returns whether it was the last. */
  private boolean advance(Ledger.Header header, long now) throws SQLException {
    if (header.isSweeping()) {
      // In MySQL this keeps the workers out that are writing meanwhile.
      ledger.store(header);
    }
    LedgerTable table = decode(header.state());
    if (!ledger.unpackSome(table, now)) {
      return false;
    }
    TableConstraints constraints = TableConstraints.of(connection, place, table, settings);
    constraints.prepare(connection);
    LedgerPass pass = LedgerPass.parse(requireNonNull(header.unfinished()));
    Optional<LedgerPass> rest =
        switch (pass.task()) {
          case MOVE -> new Rekeying(connection, place, ledger, table).step(pass, now);
          case SWEEP -> new Sweep(connection, place, ledger, table).step(pass, constraints, now);
          case COUNT, CLEAR, REFILL ->
              new Truncation(connection, place, ledger, table).step(pass, constraints, now);
        };
    ledger.store(
        new Ledger.Header(
            header.state(), rest.map(LedgerPass::line).orElse(null), header.sweptAt()));
    return rest.isEmpty();
  }

  private void changeStructure(Ledger.Header header, LedgerTable stored, LedgerTable next, long now)
      throws SQLException {
    TableConstraints constraints = TableConstraints.of(connection, place, stored, settings);
    constraints.prepare(connection);
    if (constraints.triggers() == TableConstraints.Triggers.SKIP
        && stored.sourceTables().isEmpty()) {
      LOG.warn(
          "table {}: its triggers will not fire for copied rows; set fire-triggers if they should",
          id);
    }
    markUnfinished(new Ledger.Header(header.state(), "", header.sweptAt()));
    var structure = new TableStructure(connection, place, ledger);
    boolean dropped =
        next.wasDroppedSince(stored)
            && (next.sourceTables().size() == 1 || next.layout().isDropped())
            && structure.dropIfEmpty();
    LedgerTable before = dropped ? LedgerTable.empty(id, SchemaChangePolicy.DEFAULT) : stored;
    LedgerTable[] after = {next};
    boolean rereads = next.rereadsRowsOf(stored);
    if (rereads) {
      ledger.scan(stored, page -> after[0] = after[0].plusPositionsOf(page.values()));
    }
    String steps = structure.change(before, after[0], rereads);
    if (after[0].movesEntriesOf(stored) && !after[0].layout().schema().columns().isEmpty()) {
      steps += Rekeying.start().line();
    }
    var changed = new Ledger.Header(after[0].encode(), steps, header.sweptAt());
    markUnfinished(changed);
    ledger.store(renameColumns(changed, now));
  }

  /** It stays due until a step finds the last of them, so writing goes on in between. */
  private void forgetOldDeletes(Ledger.Header header, LedgerTable table, long now)
      throws SQLException {
    Map<EntryName, LedgerEntry> page =
        ledger.oldDeletes(table, now - settings.deleteRetention().toMillis());
    // Without its entry, a deleted key that is still packed would seem to have a row.
    if (!page.isEmpty() && !ledger.unpackSome(table, now)) {
      return;
    }
    LedgerTable swept = table.forgetDeletes(page.values());
    ledger.update(page, now);
    ledger.store(
        new Ledger.Header(
            swept.encode(),
            header.unfinished(),
            page.size() < Ledger.KEYS_PER_STEP ? now : header.sweptAt()));
  }

  /** The stored one, unless someone has dropped the table in order to start again. */
  private Ledger.Header currentHeader(long now) throws SQLException {
    Optional<Ledger.Header> stored = ledger.header();
    if (stored.isPresent() && !wasDroppedByHand(stored.get())) {
      return stored.get();
    }
    ledger.deleteAll();
    LedgerTable fresh =
        stored.isPresent()
            ? LedgerTable.remade(id, settings.policy())
            : dialect.describe(connection, place).isEmpty()
                ? LedgerTable.empty(id, settings.policy())
                : LedgerTable.adopted(id, settings.policy());
    return new Ledger.Header(fresh.encode(), null, now);
  }

  /** A repair, or a replay of dead letters, does not ask the source for its triggers. */
  private Ledger.Header notingDumpedTriggers(Ledger.Header header) throws SQLException {
    LedgerTable table = decode(header.state());
    if (!table.isAdopted() || table.hasDumpedTriggers()) {
      return header;
    }
    TableConstraints constraints = TableConstraints.of(connection, place, table, settings);
    return constraints.triggers() == TableConstraints.Triggers.SKIP
            && constraints.problems().isEmpty()
        ? new Ledger.Header(
            table.withDumpedTriggers().encode(), header.unfinished(), header.sweptAt())
        : header;
  }

  private boolean wasDroppedByHand(Ledger.Header header) throws SQLException {
    // It may be another table, whose name differs in case alone.
    LedgerTable owner = LedgerTable.decode(header.state());
    return dialect.describe(connection, dialect.placeOf(owner.id())).isEmpty()
        && !owner.layout().schema().columns().isEmpty();
  }

  private void markUnfinished(Ledger.Header header) throws SQLException {
    if (!dialect.hasTransactionalDdl()) {
      ledger.store(header);
      connection.commit();
    }
  }

  /** Runs the header's remaining renames and drops, and gives it with at most a pass left. */
  private Ledger.Header renameColumns(Ledger.Header header, long now) throws SQLException {
    var structure = new TableStructure(connection, place, ledger);
    String steps = requireNonNullElse(header.unfinished(), "");
    while (!steps.isEmpty() && !steps.startsWith(LedgerPass.PREFIX)) {
      steps = structure.runFirst(steps, decode(header.state()), now);
      markUnfinished(new Ledger.Header(header.state(), steps, header.sweptAt()));
    }
    return new Ledger.Header(header.state(), Strings.emptyToNull(steps), header.sweptAt());
  }
}
