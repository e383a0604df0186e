package dev.beamcdc.function.loop;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.vector.Vector;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Makes and caches the loops of one piece of scalar code. There is one for each combination of
 * constant and varying, primitive and object arguments.
 */
final class Loops {
  private static final ClassTemplate<Loop> TEMPLATE =
      new ClassTemplate<>(MethodHandles.lookup(), Loop.class, "LoopTemplate");

  /** Kept with the class that has the code, so that both can be unloaded together. */
  private static final ClassValue<Map<Object, Loops>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Map<Object, Loops> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** Takes the target and then the arguments. */
  private final MethodHandle code;

  private final Map<Long, Loop> byLayout = new ConcurrentHashMap<>();

  Loops(MethodHandle code) {
    checkArgument(
        code.type().parameterCount() <= Long.SIZE / 2,
        "a function is past the limit of 31 parameters");
    this.code = code;
  }

  static Loops ofLambda(Class<?> shape, Class<?> lambdaClass) {
    return BY_CLASS
        .get(lambdaClass)
        .computeIfAbsent(
            shape,
            unused -> {
              Method method =
                  Arrays.stream(shape.getMethods())
                      .filter(m -> Modifier.isAbstract(m.getModifiers()))
                      .findFirst()
                      .orElseThrow();
              MethodHandle handle = unreflect(method);
              // A cast to the lambda's own class tells the JIT which code the interface call
              // reaches.
              return new Loops(handle.asType(handle.type().changeParameterType(0, lambdaClass)));
            });
  }

  static Loops ofMethod(Method method) {
    return BY_CLASS
        .get(method.getDeclaringClass())
        .computeIfAbsent(
            method,
            unused -> {
              MethodHandle handle = unreflect(method);
              boolean isStatic = Modifier.isStatic(method.getModifiers());
              return new Loops(
                  isStatic ? MethodHandles.dropArguments(handle, 0, Object.class) : handle);
            });
  }

  static Loops ofHandle(Class<?> owner, Object key, Supplier<MethodHandle> code) {
    return BY_CLASS.get(owner).computeIfAbsent(key, unused -> new Loops(code.get()));
  }

  Loop forArguments(Vector[] arguments, boolean everyRow) {
    long layout = everyRow ? 1 : 0;
    for (Vector argument : arguments) {
      layout =
          layout << 2
              | (argument.isConstant() ? 1 : 0)
              | (RowHandles.holdsObjects(argument) ? 2 : 0);
    }
    Loop loop = byLayout.get(layout);
    return loop != null
        ? loop
        : byLayout.computeIfAbsent(
            layout, unused -> TEMPLATE.copy(RowHandles.of(code, arguments), everyRow));
  }

  static MethodHandle unreflect(Method method) {
    try {
      method.trySetAccessible();
      return MethodHandles.lookup().unreflect(method).asFixedArity();
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException(method + " is not accessible", e);
    }
  }
}
