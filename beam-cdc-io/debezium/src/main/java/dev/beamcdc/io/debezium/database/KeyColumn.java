package dev.beamcdc.io.debezium.database;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Lists;
import dev.beamcdc.beam.connector.ForeignKey;
import dev.beamcdc.change.TableId;
import java.util.LinkedHashMap;
import java.util.List;

/** One column of a foreign key, as a catalog lists it. */
public record KeyColumn(
    String constraint, TableId table, String column, TableId parent, String parentColumn) {

  /** Each key's columns must be given in their order. */
  public static List<ForeignKey> toKeys(List<KeyColumn> columns) {
    return columns.stream()
        .collect(groupingBy(it -> List.of(it.table, it.constraint), LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(
            key ->
                new ForeignKey(
                    key.get(0).table,
                    Lists.transform(key, KeyColumn::column),
                    key.get(0).parent,
                    Lists.transform(key, KeyColumn::parentColumn)))
        .distinct()
        .toList();
  }
}
