package dev.beamcdc.function.udf;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import dev.beamcdc.error.Redaction;
import dev.beamcdc.function.FunctionException;
import dev.beamcdc.function.UserFailures;
import dev.beamcdc.types.DataType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.udf.UserDefinedFunctionContext;
import org.jspecify.annotations.Nullable;

/**
 * One object of a UDF's class, from its constructor to {@code close}. Its hooks are found by
 * reflection, since each release of Flink CDC has another set of them.
 */
final class UdfInstance implements AutoCloseable {
  private static final String CONTEXT =
      "org.apache.flink.cdc.common.udf.UserDefinedFunctionContext";

  /** A shorter option is no secret, and hiding it would garble a message. */
  private static final int SHORTEST_SECRET = 4;

  private final String name;
  private final Map<String, String> options;
  private final boolean hasHooks;
  private final Object target;

  private record OptionsContext(Configuration configuration) implements UserDefinedFunctionContext {
    static Object of(Map<String, String> options) {
      return new OptionsContext(Configuration.fromMap(options));
    }
  }

  UdfInstance(String name, Object target, Map<String, String> options) {
    this.name = name;
    this.options = options;
    this.hasHooks = UdfKind.FLINK_CDC.includes(target.getClass());
    this.target = target;
  }

  static UdfInstance construct(String name, Class<?> type, Map<String, String> options) {
    try {
      return new UdfInstance(name, constructor(type).newInstance(), options);
    } catch (ReflectiveOperationException | ExceptionInInitializerError e) {
      throw failure(name, options, "its constructor", e);
    }
  }

  Object target() {
    return target;
  }

  @Nullable DataType returnType() {
    Object declared = runHook("getReturnType");
    return declared == null ? null : FlinkTypes.toDataType(declared);
  }

  /** As in Flink, an object whose {@code open} throws is closed, to free what it already holds. */
  void open() {
    try {
      runHook("open");
    } catch (FunctionException e) {
      try (this) {
        throw e;
      }
    }
  }

  @Override
  public void close() {
    runHook("close");
  }

  private static Constructor<?> constructor(Class<?> type) {
    checkArgument(
        !Modifier.isAbstract(type.getModifiers()),
        "%s is abstract; register a class that extends it",
        type.getName());
    try {
      Constructor<?> constructor = type.getConstructor();
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException e) {
      boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
      throw new IllegalArgumentException(
          type.getName()
              + " has no public constructor without arguments; "
              + (inner ? "make the class static" : "add one"));
    }
  }

  /** Prefers the form with a context, whose default runs the plain form. */
  private @Nullable Object runHook(String hook) {
    if (!hasHooks) {
      return null;
    }
    Optional<Method> found =
        Arrays.stream(target.getClass().getMethods())
            .filter(method -> method.getName().equals(hook) && takesContextOrNothing(method))
            .max(Comparator.comparingInt(Method::getParameterCount));
    try {
      Method method = found.orElseThrow();
      method.setAccessible(true);
      return method.getParameterCount() == 0
          ? method.invoke(target)
          : method.invoke(target, OptionsContext.of(options));
    } catch (ReflectiveOperationException e) {
      throw failure(name, options, hook, e);
    }
  }

  private static boolean takesContextOrNothing(Method method) {
    return method.getParameterCount() == 0
        || (method.getParameterCount() == 1
            && method.getParameterTypes()[0].getName().equals(CONTEXT));
  }

  private static FunctionException failure(
      String name, Map<String, String> options, String step, Throwable wrapper) {
    Throwable thrown =
        wrapper instanceof InvocationTargetException invocation
            ? invocation.getTargetException()
            : Throwables.getRootCause(wrapper);
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    String message = thrown.getMessage();
    // After the first row a message might quote row values, so close's is dropped.
    boolean quotable =
        message != null && !step.equals("close") && !(thrown instanceof LinkageError);
    return new FunctionException(
        name,
        step
            + " "
            + UserFailures.describe(thrown)
            + (quotable ? ": " + withoutOptions(options, String.valueOf(message)) : ""));
  }

  private static String withoutOptions(Map<String, String> options, String message) {
    return options.values().stream()
        .filter(value -> value.length() >= SHORTEST_SECRET)
        .sorted(Comparator.comparingInt(String::length).reversed())
        .reduce(message, (text, value) -> text.replaceAll(Redaction.valuePattern(value), "***"));
  }
}
