package dev.beamcdc.io.jdbc;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.beam.verify.KeyText;
import dev.beamcdc.beam.verify.SinkTable.Row;
import dev.beamcdc.beam.verify.SinkTable.Shape;
import dev.beamcdc.beam.verify.TablePlan;
import dev.beamcdc.beam.verify.VerifiedLedger;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.evolution.MergedColumns;
import dev.beamcdc.change.ledger.LedgerAudit;
import dev.beamcdc.change.ledger.LedgerEntry;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.ValueException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a row the same texts whether it is read from the user's table or is yet to be written. The
 * caller runs the transactions.
 */
final class StoredRows {
  private static final int FETCH_BYTES = 4 << 20;
  private static final int MOST_FETCHED_ROWS = 8192;

  interface Reader {
    /** The result is at that row. */
    void read(Row row, ResultSet result) throws SQLException;
  }

  private final TargetConnection connection;
  private final VerifiedLedger state;
  private final KeyText keys;
  private final String table;
  private final List<Field> fields;
  private final TargetTable target;
  private final List<StoredColumn> columns;
  private final Shape shape;

  /** The columns that are compared for any source table. No other is read. */
  private final int[] compared;

  StoredRows(TargetConnection connection, TablePlan plan, VerifiedLedger state)
      throws SQLException {
    LedgerAudit audit = state.audit();
    List<String> place = connection.dialect.placeOf(plan.target());
    this.connection = connection;
    this.state = state;
    this.keys = new KeyText(audit.table().layout().schema());
    this.table = connection.dialect.quote(place);
    this.fields = audit.table().layout().schema().columns();
    this.target = TargetTable.of(connection, place, audit.table());
    this.columns = StoredColumn.of(connection, place, target.columns());
    this.shape = state.shape(column -> target.columns().get(column).isWritable());
    this.compared =
        shape.compared().values().stream()
            .flatMap(List::stream)
            .mapToInt(Integer::intValue)
            .distinct()
            .toArray();
  }

  Shape shape() {
    return shape;
  }

  TargetTable target() {
    return target;
  }

  /** Fetches ever more rows at a time, as far as they are small. */
  void scan(Reader reader) throws SQLException {
    String selected =
        Arrays.stream(compared).mapToObj(i -> columns.get(i).selected()).collect(joining(", "));
    long[] count = {0};
    long[] largest = {0};
    connection.stream(
        "SELECT " + (selected.isEmpty() ? "1" : selected) + " FROM " + table,
        result -> {
          Row row = read(result);
          reader.read(row, result);
          long bytes = 1;
          for (String text : row.values()) {
            bytes += text == null ? 0 : text.length();
          }
          // A large row is remembered for some thousands of rows.
          largest[0] = Math.max(bytes, largest[0] - largest[0] / 1024);
          long most = Math.min(++count[0], FETCH_BYTES / largest[0] + 1);
          result.setFetchSize((int) Math.min(most, MOST_FETCHED_ROWS));
          return row;
        });
  }

  /** A scanned row as the driver gives it, for {@link #deleteEqual}. */
  List<@Nullable Object> storedValues(ResultSet result) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < compared.length; i++) {
      values.add(columns.get(compared[i]).value(result, i + 1));
    }
    return values;
  }

  /** Returns how many rows it deleted. */
  int deleteEqual(List<@Nullable Object> storedValues, long limit) throws SQLException {
    StringJoiner condition = new StringJoiner(" AND ");
    List<Object> parameters = new ArrayList<>();
    for (int i = 0; i < compared.length; i++) {
      StoredColumn column = columns.get(compared[i]);
      Object value = storedValues.get(i);
      if (value == null) {
        condition.add(column.selected() + " IS NULL");
      } else {
        condition.add(column.sameValue(connection.dialect, value));
        parameters.add(value);
      }
    }
    return connection.update(
        connection.dialect.deleteSome(table, condition.toString(), limit), parameters.toArray());
  }

  private Row read(ResultSet result) throws SQLException {
    @Nullable String[] texts = new String[fields.size()];
    for (int i = 0; i < compared.length; i++) {
      texts[compared[i]] = columns.get(compared[i]).read(result, i + 1);
    }
    List<String> key = new ArrayList<>(shape.key().size());
    shape.key().forEach(column -> key.add(texts[column] == null ? "NULL" : texts[column]));
    return row(key, column -> texts[column]);
  }

  private Row row(List<String> key, IntFunction<@Nullable String> texts) {
    @Nullable String[] values = new String[fields.size()];
    for (int column : compared) {
      String text = texts.apply(column);
      values[column] = text == null ? null : columns.get(column).spelling().canonical(text);
    }
    return new Row(key, Arrays.asList(values));
  }

  /** A row's values in the layout's columns. It throws if the table cannot hold one. */
  private List<@Nullable Object> valuesOf(MergedColumns merged, ChangeBatch batch, int row) {
    List<@Nullable Object> values = merged.values(batch.after(), row);
    target.check(values);
    return values;
  }

  List<Optional<Row>> convert(ChangeBatch batch, Consumer<String> refused) throws SQLException {
    MergedColumns merged = state.columnsOf(batch);
    List<@Nullable List<@Nullable Object>> rows = new ArrayList<>(batch.size());
    for (int row = 0; row < batch.size(); row++) {
      try {
        rows.add(valuesOf(merged, batch, row));
      } catch (ValueException e) {
        refused.accept(e.getMessage());
        rows.add(null);
      }
    }
    return spell(rows);
  }

  /** In a table without a key, each entry has its row's values. */
  Map<LedgerEntry, Row> rowsOf(Collection<LedgerEntry> entries) throws SQLException {
    List<LedgerEntry> listed = List.copyOf(entries);
    List<@Nullable List<@Nullable Object>> values = new ArrayList<>();
    listed.forEach(entry -> values.add(entry.equalRows().map(it -> it.values()).orElse(null)));
    List<Optional<Row>> spelled = spell(values);
    Map<LedgerEntry, Row> rows = new LinkedHashMap<>();
    for (int i = 0; i < listed.size(); i++) {
      LedgerEntry entry = listed.get(i);
      spelled.get(i).ifPresent(row -> rows.put(entry, row));
    }
    return rows;
  }

  /** A row that is null gives nothing. */
  private List<Optional<Row>> spell(List<@Nullable List<@Nullable Object>> rows)
      throws SQLException {
    @Nullable String[][] texts = new String[fields.size()][rows.size()];
    for (int row = 0; row < rows.size(); row++) {
      List<@Nullable Object> values = rows.get(row);
      List<@Nullable Object> parameters =
          values == null ? List.of() : Arrays.asList(target.parameters(values, compared));
      for (int i = 0; i < parameters.size(); i++) {
        Object parameter = parameters.get(i);
        texts[compared[i]][row] =
            parameter == null ? null : columns.get(compared[i]).textOf(parameter);
      }
    }
    for (int column : compared) {
      columns.get(column).respell(connection, texts[column]);
    }
    return IntStream.range(0, rows.size())
        .mapToObj(
            row ->
                Optional.ofNullable(rows.get(row))
                    .map(values -> row(keys.of(values), column -> texts[column][row])))
        .toList();
  }

  Optional<List<@Nullable Object>> valuesOfKey(List<String> key) {
    return keys.parse(key);
  }
}
