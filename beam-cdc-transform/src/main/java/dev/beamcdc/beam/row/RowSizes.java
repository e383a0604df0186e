package dev.beamcdc.beam.row;

import dev.beamcdc.beam.schema.BeamTypes;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.ValueSize;
import dev.beamcdc.types.Variant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that a schema's Rows hold, reading only the fields whose size varies. */
final class RowSizes {
  /** A reference and a small object. */
  private static final int VALUE_BYTES = 32;

  /** A guess, since walking an Iterable that is no Collection may read a whole group again. */
  private static final int LAZY_ITERABLE_BYTES = 64 * 1024;

  private final long fixedBytes;
  private final int[] textColumns;
  private final int[] otherVaryingColumns;
  private final int[] opaqueColumns;

  RowSizes(Schema schema) {
    List<Field> columns = BeamTypes.toColumns(schema);
    fixedBytes = (long) VALUE_BYTES * columns.size();
    textColumns = indexes(columns, Kind::isText);
    otherVaryingColumns =
        indexes(columns, kind -> kind.isBinary() || kind.isNested() || kind == Kind.VARIANT);
    opaqueColumns = indexes(columns, kind -> kind == Kind.OPAQUE);
  }

  long of(Row row) {
    long bytes = fixedBytes;
    for (int column : textColumns) {
      if (row.getValue(column) instanceof String text) {
        bytes += text.length();
      }
    }
    for (int column : otherVaryingColumns) {
      bytes += ofValue(row.getValue(column));
    }
    for (int column : opaqueColumns) {
      bytes += ofValue(row.getBaseValue(column));
    }
    return bytes;
  }

  private static long ofValue(@Nullable Object value) {
    if (value instanceof String text) {
      return text.length();
    } else if (value instanceof byte[] bytes) {
      return bytes.length;
    } else if (value instanceof Collection<?> elements) {
      return ofAll(elements);
    } else if (value instanceof Map<?, ?> map) {
      return ofAll(map.keySet()) + ofAll(map.values());
    } else if (value instanceof Row row) {
      return IntStream.range(0, row.getFieldCount())
          .mapToLong(i -> VALUE_BYTES + ofValue(row.getValue(i)))
          .sum();
    } else if (value instanceof Variant variant) {
      return ValueSize.of(variant);
    }
    return value instanceof Iterable ? LAZY_ITERABLE_BYTES : 0;
  }

  private static long ofAll(Iterable<?> values) {
    long bytes = 0;
    for (Object value : values) {
      bytes += VALUE_BYTES + ofValue(value);
    }
    return bytes;
  }

  private static int[] indexes(List<Field> columns, Predicate<Kind> test) {
    return IntStream.range(0, columns.size())
        .filter(i -> test.test(columns.get(i).type().kind()))
        .toArray();
  }
}
