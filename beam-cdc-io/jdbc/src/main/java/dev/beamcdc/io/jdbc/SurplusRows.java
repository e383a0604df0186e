package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.beamcdc.change.ledger.RowCount;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes many rows of a table without a key. Finding each alone would read the whole table, so
 * they are gathered in a temporary table, and all are found by their digests in one go.
 */
final class SurplusRows {
  private static final String SURPLUS = "beam_cdc_surplus";
  private static final String DIGESTS = "beam_cdc_digests";
  private static final String KEPT = "beam_cdc_kept";
  private static final String DIGEST = "beam_cdc_digest";
  private static final String COUNT = "beam_cdc_count";
  private static final String RANK = "beam_cdc_rank";

  private final TargetConnection connection;
  private final Dialect dialect;
  private final TargetTable target;
  private final String table;
  private final List<Integer> compared;
  private boolean isEmpty = true;

  /** Rows are equal if they are in these columns. */
  SurplusRows(
      TargetConnection connection, List<String> place, TargetTable target, List<Integer> compared) {
    this.connection = connection;
    this.dialect = connection.dialect;
    this.target = target;
    this.table = dialect.quote(place);
    this.compared = compared;
  }

  void add(List<RowCount> rows) throws SQLException {
    List<@Nullable Object[]> parameters = new ArrayList<>();
    for (RowCount row : rows) {
      if (row.count() != 0) {
        List<@Nullable Object> values =
            Lists.newArrayList(target.parameters(row.values(), Ints.toArray(compared)));
        values.add(row.count());
        parameters.add(values.toArray());
      }
    }
    if (isEmpty && !parameters.isEmpty()) {
      isEmpty = false;
      create(
          SURPLUS,
          "AS SELECT %s, 1000000000 AS %s FROM %s LIMIT 0"
              .formatted(namesOf(comparedColumns()), COUNT, table));
    }
    connection.batch(
        "INSERT INTO %s VALUES (?%s)".formatted(SURPLUS, ", ?".repeat(compared.size())),
        parameters);
  }

  /** Deletes what was added, in the current transaction. */
  void delete() throws SQLException {
    if (isEmpty) {
      return;
    }
    String digest = dialect.rowDigest(comparedColumns());
    String columns = namesOf(target.columns().stream().filter(TargetColumn::isWritable).toList());
    create(
        DIGESTS,
        "(%s %s PRIMARY KEY, %s bigint)".formatted(DIGEST, dialect.rowDigestType(), COUNT));
    connection.execute(
        "INSERT INTO %s SELECT %s, SUM(%s) FROM %s GROUP BY 1"
            .formatted(DIGESTS, digest, COUNT, SURPLUS));

    // No statement can tell equal rows apart, so all of them go, and those that are to stay return.
    create(KEPT, "AS SELECT %s FROM %s LIMIT 0".formatted(columns, table));
    connection.execute(
        ("INSERT INTO %1$s SELECT %2$s FROM (SELECT %2$s, %3$s, ROW_NUMBER() OVER (PARTITION BY %4$s) AS %5$s"
                + " FROM %6$s JOIN %7$s ON %4$s = %8$s) ranked WHERE %5$s > %3$s")
            .formatted(KEPT, columns, COUNT, DIGEST, RANK, table, DIGESTS, digest));
    connection.execute(
        "DELETE FROM %s WHERE %s IN (SELECT %s FROM %s)".formatted(table, digest, DIGEST, DIGESTS));
    connection.execute(dialect.insertInto(table, columns) + "SELECT * FROM " + KEPT);

    for (String name : List.of(SURPLUS, DIGESTS, KEPT)) {
      connection.execute(dialect.dropTemporaryTable(name));
    }
    dialect.forgetStatements(connection);
  }

  private void create(String name, String definition) throws SQLException {
    connection.execute("CREATE TEMPORARY TABLE " + name + " " + definition);
  }

  private List<TargetColumn> comparedColumns() {
    return compared.stream().map(target.columns()::get).toList();
  }

  private String namesOf(List<TargetColumn> columns) {
    return columns.stream().map(column -> dialect.quote(column.name())).collect(joining(", "));
  }
}
