package dev.beamcdc.syntax;

import dev.beamcdc.annotation.Internal;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column or field, and perhaps the fields within it, such as {@code address.geo.lat}. */
@Internal
public record FieldPath(List<Expression.Identifier> names) {
  public Expression.Identifier first() {
    return names.get(0);
  }

  public boolean isNested() {
    return names.size() > 1;
  }

  public FieldPath within(Expression.Identifier outer) {
    return new FieldPath(Stream.concat(Stream.of(outer), names.stream()).toList());
  }

  public FieldPath then(Expression.Identifier inner) {
    return new FieldPath(Stream.concat(names.stream(), Stream.of(inner)).toList());
  }

  /** Whether one path is the other or lies within it, in any letter case. */
  public boolean overlaps(FieldPath other) {
    return IntStream.range(0, Math.min(names.size(), other.names.size()))
        .allMatch(i -> names.get(i).name().equalsIgnoreCase(other.names.get(i).name()));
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
