package dev.beamcdc.beam.schema;

import dev.beamcdc.types.DataType;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.math.BigDecimal;
import java.util.function.UnaryOperator;
import org.apache.beam.sdk.schemas.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Gives one vector's values as Rows hold them. This is a record so that in a {@link RowAssembler}'s
 * loop the JIT takes its fields for constants.
 *
 * @param index the vector's among the columns
 * @param place the value's in a row's array
 */
record ColumnWriter(int index, int place, DataType type, UnaryOperator<Object> convert) {
  /** The field must be one that {@link BeamTypes} made. */
  static ColumnWriter of(Schema.Field field, int index, int place) {
    DataType type = BeamTypes.toColumn(field).type();
    return new ColumnWriter(index, place, type, BeamValues.writer(type, field.getType()));
  }

  /**
   * {@code (Object[] values, Vector[] columns, int row)void}: stores a row's value, if it has one,
   * with the shortest code for its type.
   */
  MethodHandle step() {
    String method =
        switch (type.kind()) {
          case BIGINT -> "writeLong";
          case DOUBLE -> "writeDouble";
          case DECIMAL -> Storage.of(type) == Storage.LONGS ? "writeShortDecimal" : "write";
          default -> type.kind().isText() ? "writeText" : "write";
        };
    return Steps.of(MethodHandles.lookup(), this, method, Object[].class);
  }

  void write(@Nullable Object[] values, Vector[] columns, int row) {
    Object value = columns[index].get(row);
    if (value != null) {
      values[place] = convert.apply(value);
    }
  }

  void writeLong(@Nullable Object[] values, Vector[] columns, int row) {
    if (columns[index].hasValue(row)) {
      values[place] = columns[index].getLong(row);
    }
  }

  void writeDouble(@Nullable Object[] values, Vector[] columns, int row) {
    if (columns[index].hasValue(row)) {
      values[place] = columns[index].getDouble(row);
    }
  }

  void writeShortDecimal(@Nullable Object[] values, Vector[] columns, int row) {
    if (columns[index].hasValue(row)) {
      values[place] = BigDecimal.valueOf(columns[index].getLong(row), type.scale());
    }
  }

  void writeText(@Nullable Object[] values, Vector[] columns, int row) {
    if (columns[index].hasValue(row)) {
      values[place] = columns[index].getObject(row);
    }
  }
}
