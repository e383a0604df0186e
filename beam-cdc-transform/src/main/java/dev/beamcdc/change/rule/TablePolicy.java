package dev.beamcdc.change.rule;

import dev.beamcdc.change.ParsedMask;
import java.util.List;
import java.util.Map;

/**
 * What a {@link ColumnPolicy} says of some columns of one table.
 *
 * @param masks by the column's name
 * @param withheld the columns that are neither masked nor reviewed
 */
public record TablePolicy(Map<String, ParsedMask> masks, List<String> withheld) {
  public static final TablePolicy NONE = new TablePolicy(Map.of(), List.of());

  /** Whether rules get something else than this column's values. */
  public boolean hides(String column) {
    ParsedMask mask = masks.get(column);
    return mask != null ? !mask.keepsValue() : withheld.contains(column);
  }

  boolean hidesAny() {
    return !withheld.isEmpty() || masks.keySet().stream().anyMatch(this::hides);
  }
}
