package dev.beamcdc.change.ledger;

import dev.beamcdc.change.Operation;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.merge.KeyChange;
import dev.beamcdc.change.merge.RowVersion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link KeyChange} that is ready for its {@link LedgerEntry}. */
final class LedgerChange {
  final KeyChange change;
  final long writer;
  final RowVersion<StoredRow> version;
  final EntryName name;

  /** Where it goes if the entry of that name is full. Null in a table with a key. */
  final @Nullable EntryName overflowName;

  private final List<@Nullable Object> values;

  LedgerChange(LedgerTable table, int schemaVersion, KeyChange change, long writer) {
    StoredRow row = StoredRow.of(table, schemaVersion, change);
    boolean onlyKey = change.removes() && !change.keyless();
    TableSchema layout = table.layout().schema();
    this.change = change;
    this.writer = writer;
    this.version = change.version(row.absent(), onlyKey ? null : row);
    this.name = EntryName.of(change.key());
    this.overflowName = change.keyless() ? EntryName.of(change.key().overflow(writer)) : null;
    this.values =
        onlyKey ? row.only(layout.primaryKeyIndexes(), layout.columns().size()) : row.values();
  }

  /** One for each column of the layout. The removal of a key has only those of the key. */
  List<@Nullable Object> values() {
    return values;
  }

  boolean inserts() {
    Operation operation = change.batch().operation(change.row());
    return !change.keyless() && (operation == Operation.READ || operation == Operation.INSERT);
  }

  boolean suitsNewEntry(LedgerTable table) {
    return !change.keyless()
        && !table.source(change.batch().sourceTable()).isBeforeHorizon(change.order());
  }
}
