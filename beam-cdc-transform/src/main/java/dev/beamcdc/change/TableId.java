package dev.beamcdc.change;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's name in one to three parts: namespace, schema and table. MySQL's database is the
 * schema.
 */
public record TableId(List<String> parts) implements Serializable {
  public TableId {
    parts = List.copyOf(parts);
    checkArgument(
        !parts.isEmpty() && parts.size() <= 3 && !parts.contains(""),
        "a table's name has one to three parts, and none is empty: %s",
        parts);
  }

  /** Sinks compare each change's table, and a list's own equals would make an iterator. */
  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof TableId that) || parts.size() != that.parts.size()) {
      return false;
    }
    for (int i = 0; i < parts.size(); i++) {
      if (!parts.get(i).equals(that.parts.get(i))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return parts.hashCode();
  }

  public static TableId of(String... parts) {
    return new TableId(List.of(parts));
  }

  /** Splits a name such as {@code shop.orders} at its dots. */
  public static TableId parse(String dotted) {
    return of(dotted.split("\\.", -1));
  }

  /** Empty unless the name has three parts. */
  public String namespaceName() {
    return fromEnd(3);
  }

  /** Empty if the name has one part. */
  public String schemaName() {
    return fromEnd(2);
  }

  public String tableName() {
    return fromEnd(1);
  }

  private String fromEnd(int distance) {
    return distance > parts.size() ? "" : parts.get(parts.size() - distance);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
