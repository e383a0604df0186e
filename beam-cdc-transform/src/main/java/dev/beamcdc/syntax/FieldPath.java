package dev.beamcdc.syntax;

import dev.beamcdc.annotation.Internal;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column or field, and perhaps the fields within it, such as {@code address.geo.lat}. */
@Internal
public record FieldPath(List<Expression.Identifier> names) {
  public static FieldPath of(Expression.Identifier name) {
    return new FieldPath(List.of(name));
  }

  public Expression.Identifier first() {
    return names.get(0);
  }

  public boolean isNested() {
    return names.size() > 1;
  }

  public FieldPath then(FieldPath inner) {
    return new FieldPath(Stream.concat(names.stream(), inner.names.stream()).toList());
  }

  /** Whether this is the other path or lies within it, in any letter case. */
  public boolean startsWith(FieldPath other) {
    return names.size() >= other.names.size()
        && IntStream.range(0, other.names.size())
            .allMatch(i -> names.get(i).name().equalsIgnoreCase(other.names.get(i).name()));
  }

  public boolean overlaps(FieldPath other) {
    return startsWith(other) || other.startsWith(this);
  }

  /** What follows the first name. */
  public FieldPath rest() {
    return new FieldPath(names.subList(1, names.size()));
  }

  @Override
  public String toString() {
    return names.stream().map(Expression.Identifier::name).collect(Collectors.joining("."));
  }
}
