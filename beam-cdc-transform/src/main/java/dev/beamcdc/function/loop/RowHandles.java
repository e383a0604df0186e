package dev.beamcdc.function.loop;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import dev.beamcdc.function.Invocation;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.vector.State;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins scalar code to the reads of its arguments and the store of its result. */
final class RowHandles {
  private static final MethodType ROW =
      MethodType.methodType(void.class, Object.class, Invocation.class, int.class);
  private static final Map<String, MethodHandle> ACCESS =
      Arrays.stream(Access.class.getDeclaredMethods())
          .collect(Collectors.toMap(Method::getName, Loops::unreflect));

  private RowHandles() {}

  /** {@code (Object target, Invocation call, int row)void}, for arguments laid out like these. */
  static MethodHandle of(MethodHandle code, Vector[] arguments) {
    MethodHandle anyRow = join(code, arguments);
    MethodHandle unboxed = code;
    List<Integer> boxed = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      Class<?> parameter = code.type().parameterType(1 + i);
      if (Primitives.isWrapperType(parameter) && arguments[i].storage() != Storage.OBJECTS) {
        unboxed = MethodHandles.filterArguments(unboxed, 1 + i, valueOf(parameter));
        boxed.add(i);
      }
    }
    if (boxed.isEmpty()) {
      return anyRow;
    }
    // The JIT removes a box only if it cannot be null and no check that may fail comes after it. So
    // rows without NULL get their own call, and its receiver is checked first.
    unboxed = unboxed.asType(unboxed.type().changeParameterType(0, Object.class));
    MethodHandle row =
        join(MethodHandles.filterArguments(unboxed, 0, access("checked")), arguments);
    for (int index : boxed) {
      MethodHandle hasValue = MethodHandles.insertArguments(access("hasValue"), 0, index);
      row =
          MethodHandles.guardWithTest(
              MethodHandles.dropArguments(hasValue, 0, Object.class), row, anyRow);
    }
    return row;
  }

  private static MethodHandle valueOf(Class<?> wrapper) {
    try {
      return Loops.unreflect(wrapper.getMethod("valueOf", Primitives.unwrap(wrapper)));
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(wrapper + " boxes no value", e);
    }
  }

  private static MethodHandle join(MethodHandle code, Vector[] arguments) {
    Class<?> returned = code.type().returnType();
    MethodHandle store = access(storeFor(returned));
    store =
        MethodHandles.explicitCastArguments(store, store.type().changeParameterType(2, returned));
    // (call, row, target, arguments...), then each argument is replaced by its own (call, row).
    MethodHandle joined =
        MethodHandles.collectArguments(
            store, 2, code.asType(code.type().changeParameterType(0, Object.class)));
    for (int i = arguments.length - 1; i >= 0; i--) {
      joined =
          MethodHandles.collectArguments(
              joined, 3 + i, read(i, arguments[i], code.type().parameterType(1 + i)));
    }
    int[] order =
        IntStream.range(0, 3 + 2 * arguments.length)
            .map(i -> i < 3 ? (i + 1) % 3 : 2 - i % 2)
            .toArray();
    return MethodHandles.permuteArguments(joined, ROW, order);
  }

  private static MethodHandle read(int index, Vector argument, Class<?> parameter) {
    MethodHandle read =
        MethodHandles.insertArguments(access(readFor(parameter, argument)), 0, index);
    if (argument.isConstant()) {
      read = MethodHandles.dropArguments(MethodHandles.insertArguments(read, 1, 0), 1, int.class);
    }
    return MethodHandles.explicitCastArguments(read, read.type().changeReturnType(parameter));
  }

  private static String readFor(Class<?> parameter, Vector argument) {
    if (parameter.isPrimitive()) {
      return isFloatingPoint(parameter) ? "readDouble" : "readLong";
    }
    return parameter == LocalTime.class
        ? "readTime"
        : holdsObjects(argument) ? "readObject" : "readBoxed";
  }

  /** A wide decimal may be held as a long, and then is boxed only for the rows that are read. */
  static boolean holdsObjects(Vector argument) {
    return argument.storage() == Storage.OBJECTS && argument.type().kind() != Kind.DECIMAL;
  }

  private static String storeFor(Class<?> result) {
    if (result == Integer.class || result == Long.class) {
      return "storeBoxedLong";
    } else if (result == Double.class) {
      return "storeBoxedDouble";
    } else if (result == String.class) {
      return "storeText";
    }
    return !result.isPrimitive()
        ? "storeBoxed"
        : isFloatingPoint(result) ? "storeDouble" : "storeLong";
  }

  private static boolean isFloatingPoint(Class<?> primitive) {
    return primitive == double.class || primitive == float.class;
  }

  private static MethodHandle access(String name) {
    return requireNonNull(ACCESS.get(name));
  }

  /** The methods that the handles are made from. */
  static final class Access {
    private Access() {}

    static Object checked(Object receiver) {
      return requireNonNull(receiver);
    }

    static boolean hasValue(int index, Invocation call, int row) {
      return call.argument(index).hasValue(row);
    }

    static long readLong(int index, Invocation call, int row) {
      return call.argument(index).longs()[row];
    }

    static double readDouble(int index, Invocation call, int row) {
      return call.argument(index).doubles()[row];
    }

    static @Nullable Object readObject(int index, Invocation call, int row) {
      Vector argument = call.argument(index);
      return argument.states()[row] == State.VALUE ? argument.objects()[row] : null;
    }

    static @Nullable Object readBoxed(int index, Invocation call, int row) {
      return call.argument(index).get(row);
    }

    static @Nullable Object readTime(int index, Invocation call, int row) {
      Object time = call.argument(index).get(row);
      if (time instanceof Duration) {
        throw Temporals.outsideOneDay();
      }
      return time;
    }

    static void storeLong(Invocation call, int row, long value) {
      call.result().longs()[row] = value;
    }

    static void storeDouble(Invocation call, int row, double value) {
      call.result().doubles()[row] = value;
    }

    static void storeBoxedLong(Invocation call, int row, @Nullable Number value) {
      if (value == null) {
        call.result().setNull(row);
      } else {
        storeLong(call, row, value.longValue());
      }
    }

    static void storeBoxedDouble(Invocation call, int row, @Nullable Double value) {
      if (value == null) {
        call.result().setNull(row);
      } else {
        storeDouble(call, row, value);
      }
    }

    static void storeText(Invocation call, int row, @Nullable String value) {
      if (value == null) {
        call.result().setNull(row);
      } else {
        call.context().spend(value.length());
        call.result().objects()[row] = value;
      }
    }

    static void storeBoxed(Invocation call, int row, @Nullable Object value) {
      call.set(row, value);
    }
  }
}
