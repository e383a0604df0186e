package dev.beamcdc.beam.schema;

import static java.lang.invoke.MethodType.methodType;

import com.google.common.collect.ObjectArrays;
import dev.beamcdc.vector.Vector;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Makes and joins handles that each deal with one column of one row. All of them take {@code (Row
 * input, Vector[] columns, int row)}.
 */
final class Steps {
  /** A handle has at most 255 parameters. */
  private static final int MOST_COLLECTED = 128;

  private static final List<Class<?>> PARAMETERS = List.of(Row.class, Vector[].class, int.class);

  private static final MethodHandle PASS_ON = find("passOn", Object.class, int.class, Row.class);
  private static final MethodHandle CONCATENATE =
      find("concatenate", Object[].class, Object[].class, Object[].class);

  private Steps() {}

  /** A method of the owner. */
  static MethodHandle of(Object owner, String name, Class<?> returned) {
    try {
      return MethodHandles.lookup().bind(owner, name, methodType(returned, PARAMETERS));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot find " + name, e);
    }
  }

  /** Gives one of the input's own values. */
  static MethodHandle passingOn(int column) {
    return MethodHandles.dropArguments(
        MethodHandles.insertArguments(PASS_ON, 0, column), 1, Vector[].class, int.class);
  }

  /** Runs steps that give nothing. A balanced tree stays within the JIT's depth of inlining. */
  static MethodHandle inTurn(List<MethodHandle> steps) {
    int half = steps.size() / 2;
    return half == 0
        ? steps.get(0)
        : MethodHandles.foldArguments(
            inTurn(steps.subList(half, steps.size())), inTurn(steps.subList(0, half)));
  }

  /** Gives a new array of what the steps give. */
  static MethodHandle toArray(List<MethodHandle> steps) {
    int size = steps.size();
    if (size <= MOST_COLLECTED) {
      return feed(MethodHandles.identity(Object[].class).asCollector(Object[].class, size), steps);
    }
    return feed(
        CONCATENATE,
        List.of(toArray(steps.subList(0, size / 2)), toArray(steps.subList(size / 2, size))));
  }

  private static MethodHandle feed(MethodHandle target, List<MethodHandle> arguments) {
    MethodHandle fed = MethodHandles.dropArguments(target, arguments.size(), PARAMETERS);
    for (int i = arguments.size() - 1; i >= 0; i--) {
      fed = MethodHandles.foldArguments(fed, i, arguments.get(i));
    }
    return fed;
  }

  static @Nullable Object passOn(int column, Row input) {
    return input.getValue(column);
  }

  static Object[] concatenate(Object[] first, Object[] second) {
    return ObjectArrays.concat(first, second, Object.class);
  }

  private static MethodHandle find(String name, Class<?> returned, Class<?>... parameters) {
    try {
      return MethodHandles.lookup().findStatic(Steps.class, name, methodType(returned, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot find " + name, e);
    }
  }
}
