package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.evolution.MergedColumns;
import dev.beamcdc.change.ledger.EntryName;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.change.ledger.Pack;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Selection;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the rows of a table's first load into PostgreSQL, with a {@link Pack} for each batch in
 * place of an entry for each row. Nothing is merged, so the table's primary key has to refuse a row
 * that has come before. It serves one transaction, which holds {@link PostgresDialect#lockForLoad}.
 */
record FirstLoad(
    TargetConnection connection, Ledger ledger, LedgerTable table, TargetTable target) {
  /** Writes what it can, and gives the changes that have to be merged. */
  List<ChangeBatch> write(List<ChangeBatch> batches) throws SQLException {
    Map<Boolean, List<ChangeBatch>> byFitness =
        batches.stream()
            .collect(partitioningBy(it -> Pack.suits(it) && Pack.columnsOf(table, it).isPresent()));
    List<ChangeBatch> others = new ArrayList<>(requireNonNull(byFitness.get(false)));
    List<ChangeBatch> fresh = withoutKnownKeys(requireNonNull(byFitness.get(true)), others);
    if (fresh.isEmpty()) {
      return others;
    }
    InputStream binary = BinaryCopy.encode(target, fresh, this::columnsOf).orElse(null);
    if (binary != null) {
      target.writer().inBulk().copyBinary(binary);
    } else {
      Optional<List<@Nullable Object[]>> rows = checkedRows(fresh);
      if (rows.isEmpty()) {
        return batches;
      }
      target.writer().inBulk().copy(rows.get());
    }
    // Only the COPY's lock has kept an ALTER out, and another type may read the same bytes.
    if (target.wasAltered()) {
      throw new TransactionException(
          new SqlError(ErrorCode.LOCK_CONFLICT, "someone keeps altering the table"));
    }
    ledger.packs.insert(fresh.stream().map(batch -> Pack.of(table, batch)).toList());
    return others;
  }

  private MergedColumns columnsOf(ChangeBatch batch) {
    return Pack.columnsOf(table, batch).orElseThrow();
  }

  /** Moves the rows whose keys have an entry, as the log's changes make, over to the others. */
  private List<ChangeBatch> withoutKnownKeys(List<ChangeBatch> batches, List<ChangeBatch> others)
      throws SQLException {
    int rows = batches.stream().mapToInt(ChangeBatch::size).sum();
    Set<EntryName> some = rows == 0 ? Set.of() : ledger.firstNames(rows);
    if (some.isEmpty()) {
      return batches;
    }
    List<ChangeBatch> fresh = new ArrayList<>();
    for (ChangeBatch batch : batches) {
      Pack pack = Pack.of(table, batch);
      List<EntryName> names =
          IntStream.range(0, pack.size()).mapToObj(row -> EntryName.of(pack.key(row))).toList();
      Set<EntryName> known = some.size() < rows ? some : ledger.read(names).keySet();
      Selection all = Selection.all(batch.size());
      Selection isKnown = all.where(row -> known.contains(names.get(row)));
      if (!isKnown.isEmpty()) {
        others.add(batch.select(isKnown));
      }
      if (!isKnown.isAll()) {
        fresh.add(batch.select(all.where(row -> !known.contains(names.get(row)))));
      }
    }
    return fresh;
  }

  /** Empty if some value does not fit, which the merge then reports. */
  private Optional<List<@Nullable Object[]>> checkedRows(List<ChangeBatch> batches) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    int[] written = target.writableColumns();
    try {
      for (ChangeBatch batch : batches) {
        MergedColumns columns = columnsOf(batch);
        for (int row = 0; row < batch.size(); row++) {
          List<@Nullable Object> values = columns.values(batch.after(), row);
          target.check(values);
          rows.add(target.parameters(values, written));
        }
      }
    } catch (ValueException e) {
      return Optional.empty();
    }
    return Optional.of(rows).filter(PostgresBulk::takes);
  }
}
