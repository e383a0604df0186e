package dev.beamcdc.io.debezium.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.io.debezium.database.Drift;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.SourceTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table with its partitions, as the catalog showed them at one moment. */
final class PostgresTable implements SourceTable {
  /** The table itself, and then its partitions. */
  final List<PostgresRelation> relations;

  /** Also those that are not captured. */
  final List<PostgresColumn> columns;

  /** Its primary key, or else a unique index that allows no NULL. */
  final PostgresRelation.@Nullable Index keyIndex;

  final List<TableDefinition.Exclusion> excluded;

  private final TableSchema schema;
  private Publication publication;
  private Set<Long> attachedEmpty = Set.of();
  private @Nullable String definition;

  PostgresTable(
      List<PostgresRelation> relations,
      List<PostgresColumn> columns,
      List<TableDefinition.Exclusion> excluded,
      Publication publication,
      int moneyScale) {
    this.relations = relations;
    this.columns = columns;
    this.excluded = excluded;
    this.publication = publication;
    this.keyIndex = keyIndex(relations.get(0), columns);
    TableSchema plain =
        SourceTable.keyed(
            columns.stream()
                .filter(PostgresColumn::captured)
                .map(it -> it.field(moneyScale))
                .toList(),
            keyIndex == null ? List.of() : keyIndex.columns());
    Map<String, PostgresColumn> byName = Maps.uniqueIndex(columns, PostgresColumn::name);
    this.schema = NativeType.addTo(plain, name -> requireNonNull(byName.get(name)).nativeType());
  }

  private static PostgresRelation.@Nullable Index keyIndex(
      PostgresRelation table, List<PostgresColumn> columns) {
    Predicate<PostgresRelation.Index> identifies =
        index ->
            !index.deferrable()
                && columns.stream()
                    .noneMatch(it -> it.nullable() && index.columns().contains(it.name()));
    return table.indexes().stream()
        .filter(index -> index.primary() || identifies.test(index))
        .min(Comparator.comparingInt(index -> index.primary() ? 0 : index.identity() ? 1 : 2))
        .orElse(null);
  }

  PostgresRelation root() {
    return relations.get(0);
  }

  long oid() {
    return root().oid();
  }

  boolean isPartitioned() {
    return !root().hasRows();
  }

  boolean hasPartition(long oid) {
    return relations.stream().anyMatch(relation -> relation.oid() == oid);
  }

  /** Those of its relations that hold rows. */
  List<PostgresRelation> leaves() {
    return relations.stream().filter(PostgresRelation::hasRows).toList();
  }

  /** The table for a FROM clause: with its partitions, and without tables that inherit from it. */
  String ownRows() {
    return isPartitioned() ? root().quoted() : "ONLY " + root().quoted();
  }

  List<PostgresColumn> captured() {
    return columns.stream().filter(PostgresColumn::captured).toList();
  }

  Optional<PostgresColumn> column(String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst();
  }

  /** Empty if it has none, or if part of it is not captured. */
  List<PostgresColumn> key() {
    return schema.primaryKey().stream().map(name -> column(name).orElseThrow()).toList();
  }

  /** The OID of its key's constraint or index; 0 without a key. */
  long keyOid() {
    return keyIndex == null || key().isEmpty() ? 0 : keyIndex.oid();
  }

  Publication publication() {
    return publication;
  }

  /**
   * Takes in what the job itself has done to the publication since the catalog was read. The next
   * catalog would otherwise show that as a change.
   */
  void republish(Publication now) {
    publication = now;
    definition = null;
  }

  /** Notes partitions that brought no rows when they were attached. */
  void setAttachedEmpty(Set<Long> partitions) {
    attachedEmpty = partitions;
  }

  /** Whether the log has every row of a partition. */
  boolean loggedFromTheStart(PostgresRelation partition) {
    return partition.bornAsPartition() || attachedEmpty.contains(partition.oid());
  }

  /** Whether a read of this table still gives what it would have given of an earlier one. */
  boolean readsAs(PostgresTable earlier) {
    return id().equals(earlier.id())
        && schema.equals(earlier.schema)
        && root().access().seesAllRows()
        && new TableDrift(TableDefinition.of(earlier), this).ofContents() == null;
  }

  @Override
  public TableId id() {
    return root().id();
  }

  @Override
  public TableSchema schema() {
    return schema;
  }

  @Override
  public List<Problem> problems() {
    return new TableChecks(this).problems();
  }

  @Override
  public boolean hasKeyRanges() {
    return keyIndex != null
        && keyIndex.operatorSchemas().size() == schema.primaryKey().size()
        && !schema.primaryKey().isEmpty();
  }

  @Override
  public String definition() {
    if (definition == null) {
      definition = TableDefinition.of(this).toJson();
    }
    return definition;
  }

  @Override
  public Drift driftSince(String earlierDefinition) {
    return new TableDrift(TableDefinition.parse(earlierDefinition), this).get();
  }
}
