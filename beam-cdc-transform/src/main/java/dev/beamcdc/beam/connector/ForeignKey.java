package dev.beamcdc.beam.connector;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.change.TableId;
import java.util.List;

/** A foreign key in a source's catalog. Each column refers to the parent's column at its index. */
public record ForeignKey(
    TableId table, List<String> columns, TableId parent, List<String> parentColumns) {
  public ForeignKey {
    columns = List.copyOf(columns);
    parentColumns = List.copyOf(parentColumns);
    checkArgument(columns.size() == parentColumns.size(), "both ends have as many columns");
  }
}
