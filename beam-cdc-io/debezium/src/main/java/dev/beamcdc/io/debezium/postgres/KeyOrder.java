package dev.beamcdc.io.debezium.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.beamcdc.io.debezium.database.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Compares a table's keys in SQL, in the order of its key's index. */
final class KeyOrder {
  private final String table;
  private final List<PostgresColumn> key;

  /** The search path has only {@code pg_catalog}, so an extension's operators need their schema. */
  private final List<String> operatorSchemas;

  /** The table must have key ranges. */
  KeyOrder(PostgresTable table) {
    this.table = table.root().quoted();
    this.key = table.key();
    this.operatorSchemas = requireNonNull(table.keyIndex).operatorSchemas();
  }

  /** With their table's name, since in ORDER BY a plain name can mean a selected expression. */
  String columns() {
    return key.stream().map(column -> table + "." + column.quoted()).collect(joining(", "));
  }

  /** The WHERE and ORDER BY clauses that select a range. */
  String clauses(KeyRange range) {
    String after = range.after().isEmpty() ? "true" : compare(">", ">", range.after());
    String upTo = range.upTo().isEmpty() ? "true" : compare("<", "<=", range.upTo());
    return " WHERE " + after + " AND " + upTo + " ORDER BY " + columns();
  }

  /** Compares one of the key's columns with a value. */
  String compare(int column, String operator, String value) {
    return key.get(column).operand() + operator(column, operator) + value;
  }

  private String compare(String strict, String operator, List<String> bound) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      values.add(key.get(i).cast(PostgresConnection.literal(bound.get(i))));
    }
    int last = key.size() - 1;
    if (Set.copyOf(operatorSchemas).size() == 1) {
      // A comparison of rows does not rule out partitions, so the first column is also compared.
      return key.stream().map(PostgresColumn::operand).collect(joining(", ", "(", ")"))
          + operator(0, operator)
          + values.stream().collect(joining(", ", "(", ")"))
          + (last == 0 ? "" : " AND " + compare(0, strict + "=", values.get(0)));
    }
    // Rows are compared by one operator's name, which these columns do not share.
    String condition = compare(last, operator, values.get(last));
    for (int i = last - 1; i >= 0; i--) {
      condition =
          "%s AND (%s OR %s)"
              .formatted(
                  compare(i, strict + "=", values.get(i)),
                  compare(i, strict, values.get(i)),
                  condition);
    }
    return condition;
  }

  private String operator(int column, String name) {
    return " OPERATOR(" + operatorSchemas.get(column) + "." + name + ") ";
  }
}
