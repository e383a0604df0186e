package dev.beamcdc.io.format.plain;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.evolution.Widening;
import dev.beamcdc.io.format.DebeziumSettings;
import dev.beamcdc.io.format.Json;
import dev.beamcdc.io.format.plain.JsonCell.JsonType;
import dev.beamcdc.io.sql.DeclaredColumn;
import dev.beamcdc.io.sql.DeclaredTable;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.Variant;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One set of a table's columns, and the schema versions that were inferred from their values.
 *
 * <p>A value's type never depends on earlier events, so that a rule computes the same from it in
 * any order. Only a NULL takes the type that its column had last, which keeps batches large.
 */
final class ColumnSet {
  private static final int MAX_VERSIONS = 256;
  private static final SqlType UNSIGNED = new SqlType("bigint", List.of(), true, false);

  final List<String> names;
  final boolean infersTypes;
  private final ColumnNames indexes;
  private final @Nullable DeclaredType[] declared;
  private final UsualValues[] usual;
  private final DeclaredTable table;
  private final List<DeclaredDefault> defaults;
  private final List<String> key;
  private final Map<List<JsonType>, TableSchema> versions = new HashMap<>();
  private final JsonType[] jsonTypes;
  private @Nullable TableSchema current;
  private @Nullable List<String> latestNames;

  ColumnSet(PlainTable table, List<String> names, DebeziumSettings settings) throws IOException {
    // An ArrayList, like the rows' names, since two ArrayLists compare fastest.
    this.names = new ArrayList<>(names);
    indexes = new ColumnNames(names);
    declared = new DeclaredType[names.size()];
    jsonTypes = new JsonType[names.size()];
    Arrays.fill(jsonTypes, JsonType.NULL);
    for (String name : table.declaration().unsignedBigints()) {
      declare(table, new DeclaredColumn(name, UNSIGNED, null), settings);
    }
    for (DeclaredTable source : List.of(table.declared(), table.eventTypes())) {
      for (DeclaredColumn column : source.columns()) {
        declare(table, column, settings);
      }
    }
    infersTypes = Arrays.asList(declared).contains(null);
    usual = Arrays.stream(declared).map(UsualValues::new).toArray(UsualValues[]::new);
    this.table = table.declared();
    defaults = DeclaredDefault.of(table.declared(), table.producer());
    for (DeclaredDefault column : defaults) {
      // A column needs a type to have a default, also while its values are NULL.
      int index = indexes.indexOf(column.field().name());
      if (index >= 0 && declared[index] == null && column.json() != null) {
        jsonTypes[index] =
            column.field().type().equals(DataType.VARIANT) ? JsonType.NESTED : JsonType.TEXT;
      }
    }
    List<String> streamKey = key(table.declaration().primaryKey());
    key = streamKey.isEmpty() ? key(table.declared().primaryKey()) : streamKey;
  }

  /** Whether these are its names, in order. */
  @SuppressWarnings("ReferenceEquality") // Scanned rows of one shape share their list.
  boolean hasNames(List<String> others) {
    if (others != latestNames && !names.equals(others)) {
      return false;
    }
    latestNames = others;
    return true;
  }

  /**
   * The cells of a row in this set's order, with null for each that it lacks. The array may be
   * longer than the set, and only its nulls may be changed.
   */
  @Nullable JsonCell[] arrange(@Nullable JsonMembers row) {
    if (row != null && hasNames(row.names)) {
      return row.cells();
    }
    @Nullable JsonCell[] cells = new JsonCell[names.size()];
    for (int i = 0; row != null && i < row.names.size(); i++) {
      int column = indexes.exactly(row.names.get(i));
      if (column >= 0) {
        cells[column] = row.cells()[i];
      }
    }
    return cells;
  }

  /** The version that holds both rows. It is the same instance for the same types. */
  TableSchema schema(@Nullable JsonCell[] before, @Nullable JsonCell[] after) {
    for (int i = 0; infersTypes && i < jsonTypes.length; i++) {
      if (declared[i] == null) {
        JsonType jsonType = jsonTypeOf(after[i]).plus(jsonTypeOf(before[i]));
        if (jsonType != JsonType.NULL && jsonType != jsonTypes[i]) {
          jsonTypes[i] = jsonType;
          current = null;
        }
      }
    }
    if (current == null) {
      if (versions.size() == MAX_VERSIONS) {
        versions.clear();
      }
      current = versions.computeIfAbsent(List.of(jsonTypes), unused -> version());
    }
    return current;
  }

  /** Writes a row of the latest {@link #schema}, and returns how many zero dates became NULL. */
  int write(@Nullable JsonCell[] cells, ChangeBatchBuilder builder, boolean after, int row) {
    int zeroDates = 0;
    for (int i = 0; i < declared.length; i++) {
      JsonCell cell = cells[i];
      Vector out = after ? builder.after(i) : builder.before(i);
      if (cell == null || cell.jsonType == JsonType.ABSENT) {
        out.setAbsent(row);
      } else if (cell.jsonType == JsonType.NULL) {
        out.setNull(row);
      } else if (!usual[i].store(cell, out, row)) {
        write(cells, i, cell, out, row);
        zeroDates += out.isNull(row) ? 1 : 0;
      }
    }
    return zeroDates;
  }

  private void write(@Nullable JsonCell[] cells, int column, JsonCell cell, Vector out, int row) {
    DeclaredType type = declared[column];
    try {
      if (type != null) {
        writeDeclared(type, cells, column, out, row);
        return;
      }
      switch (jsonTypes[column]) {
        case BOOLEAN, INTEGER -> out.setLong(row, cell.integer);
        case DOUBLE ->
            out.setDouble(row, cell.jsonType == JsonType.DOUBLE ? cell.real : toDouble(cell));
        case DECIMAL -> out.setObject(row, cell.decimal());
        case NESTED -> out.setObject(row, Variant.parse(cell.text()));
        default -> out.setObject(row, cell.text());
      }
    } catch (ValueException e) {
      throw new ValueException("column " + names.get(column) + ": " + e.getMessage());
    } catch (IOException e) {
      throw new ValueException("column " + names.get(column) + ": " + Json.problem(e));
    }
  }

  private void writeDeclared(
      DeclaredType type, @Nullable JsonCell[] cells, int column, Vector out, int row)
      throws IOException {
    JsonCell cell = requireNonNull(cells[column]);
    try {
      out.set(row, type.read(cell));
    } catch (ValueException e) {
      DeclaredType settled = underModeOf(cells, column).orElseThrow(() -> e);
      try {
        out.set(row, settled.read(cell));
      } catch (ValueException underAModeThatNobodyStated) {
        throw e;
      }
    }
  }

  /** A column's type under the mode that the rest of its row shows, if that shows one. */
  private Optional<DeclaredType> underModeOf(@Nullable JsonCell[] cells, int column) {
    DeclaredType type = requireNonNull(declared[column]);
    for (int i = 0; i < declared.length; i++) {
      DeclaredType other = declared[i];
      JsonCell cell = cells[i];
      DeclaredType settled =
          i == column || other == null || cell == null ? null : type.under(other, cell);
      if (settled != null) {
        return Optional.of(settled);
      }
    }
    return Optional.empty();
  }

  private static double toDouble(JsonCell integer) {
    return (Double)
        requireNonNull(Widening.convert(integer.integer, DataType.BIGINT, DataType.DOUBLE));
  }

  private static JsonType jsonTypeOf(@Nullable JsonCell cell) {
    return cell == null ? JsonType.NULL : cell.jsonType;
  }

  private void declare(PlainTable table, DeclaredColumn column, DebeziumSettings settings) {
    int index = indexes.indexOf(column.name());
    DeclaredType type =
        DeclaredType.of(column.type(), table.declared().isMysql(), table.producer());
    if (index >= 0 && type != null) {
      declared[index] = type.with(settings);
    }
  }

  /** None if the row lacks one of the columns, since a part of a key is not unique. */
  private List<String> key(List<String> columns) {
    List<Integer> found = columns.stream().map(indexes::indexOf).distinct().toList();
    return found.contains(-1) ? List.of() : found.stream().map(names::get).toList();
  }

  private TableSchema version() {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < jsonTypes.length; i++) {
      DeclaredType type = declared[i];
      fields.add(Field.of(names.get(i), type != null ? type.type() : jsonTypes[i].type));
    }
    return DeclaredDefault.complete(TableSchema.of(fields).withPrimaryKey(key), table, defaults);
  }
}
