package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.beamcdc.change.ledger.RowWrite;
import dev.beamcdc.change.merge.KeyHistory;
import dev.beamcdc.error.ErrorCode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries {@link RowWrite}s out on a {@link TargetTable}. */
final class RowWriter {
  private static final Logger LOG = LoggerFactory.getLogger(RowWriter.class);

  /**
   * How to write.
   *
   * @param expectsRows whether a key that is new to the ledger is likely to have a row
   */
  record Manner(boolean inBulk, boolean expectsRows) {
    static final Manner ROW_BY_ROW = new Manner(false, false);
  }

  private final TargetConnection connection;
  private final Dialect dialect;
  private final String name;
  private final TargetTable table;
  private final List<TargetColumn> columns;
  private final int[] key;
  private final Set<String> warnedOf = new HashSet<>();

  /** Whether a key that is new to the ledger may have a row, which an INSERT would not find out. */
  private boolean updatesFirst;

  private @Nullable PostgresBulk bulk;
  private long missingValues;

  RowWriter(TargetConnection connection, String name, TargetTable table) {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.name = name;
    this.table = table;
    this.columns = table.columns();
    this.key = table.key();
    this.updatesFirst = !table.enforcesKey();
  }

  /** Only for a table that {@link TableConstraints#takesBulk takes that}. */
  PostgresBulk inBulk() throws SQLException {
    if (bulk == null) {
      bulk = new PostgresBulk(connection, name, columns);
    }
    return bulk;
  }

  /** Whether it has shown that it holds rows which the ledger does not know. */
  boolean hasUnknownRows() {
    return updatesFirst;
  }

  /** Expects rows that the ledger does not know from now on. False if it already did. */
  boolean startUpdatingFirst() {
    boolean starts = !updatesFirst && key.length > 0;
    updatesFirst |= starts;
    return starts;
  }

  /** As {@link #writeIgnoringMissingRows}, but it is a bad event if a row without a key is gone. */
  void write(List<? extends RowWrite> writes) throws SQLException {
    write(writes, Manner.ROW_BY_ROW);
  }

  void write(List<? extends RowWrite> writes, Manner manner) throws SQLException {
    if (!writeIgnoringMissingRows(writes, manner)) {
      throw new TransactionException(
          new SqlError(ErrorCode.INVALID_CHANGE, KeyHistory.NO_EQUAL_ROW));
    }
  }

  /**
   * Writes what each key needs. There is no upsert: MySQL's would overwrite a row that merely
   * shares a unique value, and any would overwrite one whose key a collation equates.
   *
   * @return whether it found each row without a key that it was to delete
   */
  boolean writeIgnoringMissingRows(List<? extends RowWrite> writes) throws SQLException {
    return writeIgnoringMissingRows(writes, Manner.ROW_BY_ROW);
  }

  boolean writeIgnoringMissingRows(List<? extends RowWrite> writes, Manner manner)
      throws SQLException {
    boolean expectsRows = updatesFirst || (manner.expectsRows() && key.length > 0);
    List<@Nullable Object[]> deletes = new ArrayList<>();
    Map<BitSet, List<RowWrite.Upsert>> updates = new LinkedHashMap<>();
    List<RowWrite.Upsert> inserts = new ArrayList<>();
    List<RowWrite.DeleteEqual> equalRows = new ArrayList<>();
    for (RowWrite write : writes) {
      if (write instanceof RowWrite.Delete delete) {
        deletes.add(table.parameters(delete.values(), key));
      } else if (write instanceof RowWrite.DeleteEqual equal) {
        equalRows.add(equal);
      } else if (write instanceof RowWrite.Upsert upsert && (upsert.existed() || expectsRows)) {
        updates.computeIfAbsent(upsert.columns(), unused -> new ArrayList<>()).add(upsert);
      } else {
        inserts.add((RowWrite.Upsert) write);
      }
    }
    if (goesInBulk(manner, deletes)) {
      inBulk().delete(key, deletes);
    } else {
      connection.batch("DELETE FROM " + name + table.whereKey(), withTextKeysTwice(0, deletes));
    }
    for (Map.Entry<BitSet, List<RowWrite.Upsert>> alike : updates.entrySet()) {
      inserts.addAll(update(alike.getKey(), alike.getValue(), manner));
    }
    insert(inserts, manner);
    boolean foundAll = true;
    for (RowWrite.DeleteEqual equal : equalRows) {
      foundAll &= delete(equal) >= equal.required();
    }
    return foundAll;
  }

  private boolean goesInBulk(Manner manner, List<@Nullable Object[]> rows) throws SQLException {
    return manner.inBulk()
        && !rows.isEmpty()
        && inBulk().knowsAllTypes()
        && PostgresBulk.takes(rows);
  }

  private int delete(RowWrite.DeleteEqual equal) throws SQLException {
    StringJoiner condition = new StringJoiner(" AND ");
    List<@Nullable Object> parameters = new ArrayList<>();
    for (int i : equal.columns()) {
      Object value = table.parameter(equal.values().get(i), i);
      condition.add(
          value == null ? table.quote(i) + " IS NULL" : dialect.sameValue(columns.get(i)));
      if (value != null) {
        parameters.add(value);
      }
    }
    long limit = equal.known();
    if (equal.unknown() > 0) {
      String count = "SELECT COUNT(*) FROM " + name + " WHERE " + condition;
      long found = connection.query(count, row -> row.getLong(1), parameters.toArray()).get(0);
      limit = Math.max(limit, Math.min(limit + equal.unknown(), found - equal.remaining()));
    }
    return limit == 0
        ? 0
        : connection.update(
            dialect.deleteSome(name, condition.toString(), limit), parameters.toArray());
  }

  /** Gives the writes that found no row. */
  private List<RowWrite.Upsert> update(BitSet changed, List<RowWrite.Upsert> writes, Manner manner)
      throws SQLException {
    int[] others =
        changed.stream()
            .filter(i -> !columns.get(i).isKey() && columns.get(i).isWritable())
            .toArray();
    // A row with another identity is not met, so it conflicts with its insert, and is replaced.
    int[] identities = Arrays.stream(others).filter(this::isIdentity).toArray();
    int[] set = Arrays.stream(others).filter(i -> !isIdentity(i)).toArray();
    int[] all = Ints.concat(set, key, identities);
    List<@Nullable Object[]> rows = new ArrayList<>(writes.size());
    for (RowWrite.Upsert write : writes) {
      rows.add(table.parameters(write.values(), all));
    }
    int[] counts =
        set.length > 0 && goesInBulk(manner, rows)
            ? inBulk().update(set, Ints.concat(key, identities), rows)
            : updateEach(set, identities, withTextKeysTwice(set.length, rows));
    List<RowWrite.Upsert> unmet = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] == 0) {
        unmet.add(writes.get(i));
      } else {
        writes.get(i).missing().stream().filter(changed::get).forEach(this::reportMissing);
      }
    }
    return unmet;
  }

  private int[] updateEach(int[] set, int[] identities, List<@Nullable Object[]> rows)
      throws SQLException {
    String where =
        table.whereKey()
            + Arrays.stream(identities)
                .mapToObj(i -> " AND " + table.quote(i) + " = ?")
                .collect(joining());
    String assignments =
        Arrays.stream(set).mapToObj(i -> table.quote(i) + " = ?").collect(joining(", "));
    return set.length == 0
        ? count(where, rows)
        : connection.batch(
            "UPDATE " + name + " SET " + assignments + table.keepingTimestamps(set) + where, rows);
  }

  private boolean isIdentity(int column) {
    return columns.get(column).generation() == TargetColumn.Generation.IDENTITY;
  }

  /** How many rows meet a condition, for each set of its parameters. */
  private int[] count(String where, List<@Nullable Object[]> parameterSets) throws SQLException {
    // One batch is quicker than many queries, but it needs a column that can be set to itself.
    Optional<String> any = table.settableColumn();
    if (any.isPresent()) {
      return connection.batch(
          "UPDATE "
              + name
              + " SET "
              + any.get()
              + " = "
              + any.get()
              + table.keepingTimestamps()
              + where,
          parameterSets);
    }
    int[] counts = new int[parameterSets.size()];
    for (int i = 0; i < counts.length; i++) {
      counts[i] =
          connection.query("SELECT 1 FROM " + name + where, row -> 1, parameterSets.get(i)).size();
    }
    return counts;
  }

  void insert(List<RowWrite.Upsert> writes) throws SQLException {
    insert(writes, Manner.ROW_BY_ROW);
  }

  private void insert(List<RowWrite.Upsert> writes, Manner manner) throws SQLException {
    int[] all = table.writableColumns();
    List<@Nullable Object[]> rows = new ArrayList<>(writes.size());
    for (RowWrite.Upsert write : writes) {
      rows.add(table.parameters(write.values(), all));
    }
    if (goesInBulk(manner, rows)) {
      inBulk().copy(rows);
    } else {
      connection.batch(
          table.insertInto(Arrays.stream(all).mapToObj(i -> columns.get(i).name()).toList()), rows);
    }
    for (RowWrite.Upsert write : writes) {
      if (!write.missing().isEmpty()) {
        write.missing().stream().forEach(this::reportMissing);
      }
    }
  }

  /** How many values it has left NULL for lack of them, since the last call. */
  long takeMissingValues() {
    long count = missingValues;
    missingValues = 0;
    return count;
  }

  private void reportMissing(int column) {
    missingValues++;
    if (warnedOf.add(table.nameInLayout(column))) {
      LOG.warn(
          "table {}: some changes lack the value of column '{}', which is NULL until an earlier"
              + " change brings it; REPLICA IDENTITY FULL makes PostgreSQL always send it",
          name,
          table.nameInLayout(column));
    }
  }

  /** The rows, whose key starts at this place, as {@link TargetTable#whereKey} takes them. */
  private List<@Nullable Object[]> withTextKeysTwice(int start, List<@Nullable Object[]> rows) {
    return Lists.transform(
        rows,
        row -> {
          List<@Nullable Object> all = new ArrayList<>(Arrays.asList(row));
          for (int i = key.length - 1; i >= 0; i--) {
            if (columns.get(key[i]).holdsText()) {
              all.add(start + i, row[start + i]);
            }
          }
          return all.toArray();
        });
  }
}
