package dev.beamcdc.io.debezium.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.database.Drift;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.mysql.TableDefinition.Column;
import dev.beamcdc.io.sql.MysqlDdl;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table as the catalog showed it at one moment. */
final class MysqlTable implements SourceTable {
  /**
   * How a table is stored, which has no bearing on its values.
   *
   * @param index the name of the key's index, if rows can be read in its order; else empty
   * @param rowEnd under system versioning, the column that tells when a row became history; else
   *     empty
   */
  record Storage(String engine, String index, String rowEnd) {}

  private static final Set<String> ENGINES_WITH_SNAPSHOTS = Set.of("InnoDB", "ROCKSDB");

  private final TableId id;
  private final TableDefinition parts;
  private final Storage storage;
  private final List<Problem> problems;
  private final List<Column> captured;
  private final TableSchema schema;
  private final String definition;

  MysqlTable(TableId id, TableDefinition parts, Storage storage, List<Problem> problems) {
    this.id = id;
    this.parts = parts;
    this.storage = storage;
    this.problems = List.copyOf(problems);
    this.captured = parts.columns().stream().filter(column -> !column.excluded()).toList();
    Map<String, Column> byName = Maps.uniqueIndex(captured, Column::name);
    this.schema =
        NativeType.addTo(
            SourceTable.keyed(captured.stream().map(MysqlTable::field).toList(), parts.keyNames()),
            name -> NativeTypes.of(requireNonNull(byName.get(name))));
    this.definition = parts.toJson();
  }

  private static Field field(Column column) {
    DataType type = requireNonNullElse(ColumnTypes.find(column.sqlType()), DataType.STRING);
    return ColumnTypes.field(column.name(), type, column.nullable());
  }

  static String quote(TableId table) {
    return MysqlDdl.quote(table.schemaName()) + "." + MysqlDdl.quote(table.tableName());
  }

  TableDefinition parts() {
    return parts;
  }

  Storage storage() {
    return storage;
  }

  /** The columns of the schema. */
  List<Column> captured() {
    return captured;
  }

  /** Whether a transaction sees it as it was when the transaction began. */
  boolean hasSnapshots() {
    return ENGINES_WITH_SNAPSHOTS.contains(storage.engine());
  }

  @Override
  public TableId id() {
    return id;
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public List<Problem> problems() {
    return problems;
  }

  @Override
  public boolean hasKeyRanges() {
    return !schema.primaryKey().isEmpty() && !storage.index().isEmpty();
  }

  @Override
  public String definition() {
    return definition;
  }

  /** The binlog itself reports renamed and dropped columns. */
  @Override
  public Drift driftSince(String earlierDefinition) {
    return TableDefinition.parse(earlierDefinition)
        .map(old -> DefinitionDrift.between(old, parts).map(Drift::reload).orElse(Drift.NONE))
        .orElse(Drift.reload("its stored definition cannot be read"));
  }
}
