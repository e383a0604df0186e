package dev.beamcdc.io.debezium.mysql;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.database.RowCells;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.mysql.TableDefinition.Column;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Vector;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one table map become changes. All comes from the map, but for three things that
 * it does not tell, and that the catalog does for a column of the same name: whether a BINARY is a
 * UUID or an address, whether the column is generated, and whether it is the server's own.
 */
final class LoggedTable {
  /** MariaDB's hashes for long unique keys, and MySQL's values for functional indexes. */
  private static final Pattern HIDDEN = Pattern.compile("DB_ROW_HASH_\\d+|!hidden!.*");

  /** The end of a row that is not history. MariaDB 11.5 moved it from 2038 to 2106. */
  private static final long LAST_SECOND = Integer.MAX_VALUE;

  private static final long LAST_MICROSECOND = 999_999;

  private final TableSchema schema;

  /** For each of the schema's columns, its index in the map and how to read it. */
  private final int[] places;

  private final LoggedValues.Reader[] readers;
  private final boolean[] inKey;
  private final int[] key;
  private final int[] generated;
  private final int rowEnd;

  /**
   * Fits a map to the source's settings.
   *
   * @param today null if the table is gone
   * @param earlier a schema to use if it is equal
   */
  LoggedTable(
      TableMap map,
      @Nullable MysqlTable today,
      Predicate<String> excluded,
      Charsets charsets,
      @Nullable TableSchema earlier)
      throws SQLException {
    rowEnd = today == null ? -1 : map.indexOf(today.storage().rowEnd());
    List<Field> fields = new ArrayList<>();
    List<LoggedValues.Reader> found = new ArrayList<>();
    List<Integer> indexes = new ArrayList<>();
    List<Integer> computed = new ArrayList<>();
    Map<String, NativeType> types = new HashMap<>();
    for (int i = 0; i < map.columns().size(); i++) {
      MappedColumn column = map.columns().get(i);
      Column known = today == null ? null : today.parts().column(column.name).orElse(null);
      if (column.type.isOldTemporal() && (known == null || known.hasOldFraction())) {
        throw new UndecodableException("rows were logged with a time in an old format");
      }
      if (excluded.test(column.name) || (known == null && isServersOwn(column))) {
        continue;
      }
      SqlType sql = sqlType(column, known, charsets);
      DataType type = ColumnTypes.find(sql);
      if (type == null) {
        throw new UndecodableException("rows were logged with a column of the type " + sql.name());
      }
      fields.add(ColumnTypes.field(column.name, type, column.nullable));
      found.add(LoggedValues.of(column, sql, charsets));
      types.put(column.name, NativeTypes.of(column, sql, known, charsets));
      indexes.add(i);
      if (known != null && !known.generation().isEmpty()) {
        computed.add(i);
      }
    }
    TableSchema mapped =
        NativeType.addTo(
            SourceTable.keyed(fields, keyNames(map, today)),
            name -> requireNonNull(types.get(name)));
    schema = mapped.equals(earlier) ? requireNonNull(earlier) : mapped;
    places = Ints.toArray(indexes);
    readers = found.toArray(LoggedValues.Reader[]::new);
    generated = Ints.toArray(computed);
    key = Arrays.stream(schema.primaryKeyIndexes()).map(column -> places[column]).toArray();
    inKey = new boolean[places.length];
    Arrays.stream(schema.primaryKeyIndexes()).forEach(column -> inKey[column] = true);
  }

  private boolean isServersOwn(MappedColumn column) {
    return HIDDEN.matcher(column.name).matches()
        || (rowEnd >= 0 && column.name.matches("row_start|row_end"));
  }

  private static SqlType sqlType(MappedColumn column, @Nullable Column known, Charsets charsets) {
    SqlType mapped = column.sqlType(charsets);
    SqlType declared = known == null ? mapped : known.sqlType();
    int size = declared.name().equals("inet4") ? 4 : 16;
    return ColumnTypes.isAddress(declared) && mapped.equals(SqlType.of("binary", size))
        ? declared
        : mapped;
  }

  /** Of two unique indexes on the same columns, the catalog does not tell which is the key. */
  private List<String> keyNames(TableMap map, @Nullable MysqlTable today) {
    List<String> names =
        map.key().stream().filter(i -> i != rowEnd).map(i -> map.columns().get(i).name).toList();
    List<String> known = today == null ? names : today.parts().keyNames();
    return Set.copyOf(known).equals(Set.copyOf(names)) ? known : names;
  }

  TableSchema schema() {
    return schema;
  }

  boolean hasKey() {
    return key.length > 0;
  }

  boolean isWhole(RowImage row) {
    return row.hasAll(places);
  }

  /** Whether an old row tells which of the sink's rows it is. */
  boolean identifies(RowImage row) {
    return row.hasAll(hasKey() ? key : places) && (rowEnd < 0 || row.has(rowEnd));
  }

  /** An update can change them without naming them. */
  boolean hasGeneratedColumns(RowImage row) {
    return row.hasAll(generated);
  }

  boolean changesKey(RowImage before, RowImage after) {
    for (int column : key) {
      if (!before.hasSame(column, after)) {
        return true;
      }
    }
    return false;
  }

  /** Under system versioning, the log also has the rows that a SELECT does not show. */
  boolean isHistory(RowImage row) {
    if (rowEnd < 0 || !row.has(rowEnd) || row.isNull(rowEnd)) {
      return false;
    }
    long bits = ByteCursor.bigEndian(row.data(), row.from(rowEnd), 7);
    return bits >> 24 < LAST_SECOND || (bits & 0xFF_FFFF) != LAST_MICROSECOND;
  }

  void decodeOld(RowImage image, RowCells cells) {
    for (int i = 0; i < places.length; i++) {
      if (image.has(places[i])) {
        read(image, i, cells.before(i), cells.row()).reportInOldRow(cells, i, inKey[i]);
      }
    }
  }

  void decodeNew(RowImage image, RowCells cells) {
    for (int i = 0; i < places.length; i++) {
      if (image.has(places[i])) {
        read(image, i, cells.after(i), cells.row()).reportInNewRow(cells, i, inKey[i]);
      }
    }
  }

  /** A value that the update left alone is decoded once, and both rows share it. */
  void decodeBoth(RowImage before, RowImage after, RowCells cells) {
    decodeOld(before, cells);
    int row = cells.row();
    for (int i = 0; i < places.length; i++) {
      Vector old = cells.before(i);
      if (old.hasValue(row) && before.hasSame(places[i], after)) {
        cells.after(i).copy(row, old, row);
      } else if (after.has(places[i])) {
        read(after, i, cells.after(i), row).reportInNewRow(cells, i, inKey[i]);
      }
    }
  }

  private Stored read(RowImage image, int column, Vector cells, int row) {
    int place = places[column];
    if (image.isNull(place)) {
      cells.setNull(row);
      return Stored.VALUE;
    }
    return readers[column].read(image.data(), image.from(place), image.to(place), cells, row);
  }
}
