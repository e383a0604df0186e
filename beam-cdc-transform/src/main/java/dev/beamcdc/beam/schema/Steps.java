package dev.beamcdc.beam.schema;

import dev.beamcdc.vector.Vector;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.List;

/** Handles that each move one value between a row and a vector, and their joining into one. */
final class Steps {
  private Steps() {}

  /** The owner's method {@code void name(R, Vector[], int)}, where R is the class of the row. */
  static MethodHandle of(Lookup lookup, Object owner, String name, Class<?> row) {
    try {
      return lookup.bind(
          owner, name, MethodType.methodType(void.class, row, Vector[].class, int.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot find " + name, e);
    }
  }

  /** Joins steps as a balanced tree, which stays within the depth to which the JIT inlines. */
  static MethodHandle inTurn(List<MethodHandle> steps, Class<?> row) {
    if (steps.isEmpty()) {
      return MethodHandles.empty(MethodType.methodType(void.class, row, Vector[].class, int.class));
    }
    int half = steps.size() / 2;
    return half == 0
        ? steps.get(0)
        : MethodHandles.foldArguments(
            inTurn(steps.subList(half, steps.size()), row), inTurn(steps.subList(0, half), row));
  }
}
