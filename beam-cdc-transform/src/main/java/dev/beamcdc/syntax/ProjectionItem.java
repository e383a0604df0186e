package dev.beamcdc.syntax;

import dev.beamcdc.annotation.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One comma-separated item of a projection. */
@Internal
public sealed interface ProjectionItem {
  int offset();

  /**
   * {@code *} or {@code * EXCEPT (a, address.phone)}.
   *
   * @param except the columns that are left out whole
   * @param exceptFields the fields that are left out of columns, each with its column's name first
   */
  record AllColumns(int offset, List<Expression.Identifier> except, List<FieldPath> exceptFields)
      implements ProjectionItem {}

  /** {@code address.*} or {@code address.* EXCEPT (phone)}: a column for each field of a ROW. */
  record AllFields(int offset, FieldPath row, List<FieldPath> except) implements ProjectionItem {}

  /**
   * An expression, which gives a column or replaces a field of one.
   *
   * @param field in {@code AS address.geo.lat}, what follows the alias {@code address}
   */
  record OneColumn(
      int offset,
      Expression expression,
      Expression.@Nullable Identifier alias,
      @Nullable FieldPath field)
      implements ProjectionItem {}
}
