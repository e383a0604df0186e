package dev.beamcdc.function.declaration;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.FunctionDefinition;
import dev.beamcdc.function.Notation;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.cast.Coercion;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The {@link SqlFunction} methods of one name. A call takes the one that fits it best. */
public record DeclaredFunction(String name, List<Signature> signatures)
    implements FunctionDefinition {
  /** The functions that these classes declare, each synonym as one of its own. */
  public static List<DeclaredFunction> in(List<Class<?>> classes) {
    Map<String, List<Signature>> byName = new TreeMap<>();
    classes.stream()
        .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods()))
        .filter(method -> method.isAnnotationPresent(SqlFunction.class))
        // Reflection's order is unspecified, and every worker must break ties the same way.
        .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
        .map(Signature::new)
        .sorted(Comparator.comparingInt(Signature::parameterCount))
        .forEach(
            signature -> {
              for (String name : signature.declaration().name()) {
                byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(signature);
              }
            });
    return byName.entrySet().stream()
        .map(entry -> new DeclaredFunction(entry.getKey(), List.copyOf(entry.getValue())))
        .toList();
  }

  @Override
  public Notation notation() {
    return signatures.get(0).declaration().notation();
  }

  @Override
  public Term bind(Binding call, List<Term> arguments) {
    Signature best = null;
    int least = Coercion.IMPOSSIBLE;
    for (Signature signature : signatures) {
      int cost = signature.cost(arguments);
      if (cost < least) {
        best = signature;
        least = cost;
      }
    }
    if (best == null) {
      String given =
          arguments.stream()
              .limit(10)
              .map(
                  argument ->
                      argument.operation() instanceof TermOperation.Lambda
                          ? "lambda"
                          : argument.type().toString())
              .collect(Collectors.joining(", "));
      throw new BindException(name + " does not take (" + given + "); write " + usages());
    }
    return best.bind(call, arguments);
  }

  @Override
  public void checkWithoutSchema(Binding call, List<Term> arguments) {
    List<Signature> fitting =
        signatures.stream().filter(signature -> signature.takes(arguments.size())).toList();
    if (fitting.isEmpty()) {
      throw BindException.wrongCount(name, arguments.size(), "write " + usages());
    }
    if (isKeyed()) {
      call.environment().requireMaskKey(name);
    }
    // Unknown columns are NULLs here and fit anywhere, so no schema can add a candidate.
    List<Signature> possible =
        fitting.stream()
            .filter(signature -> signature.cost(arguments) < Coercion.IMPOSSIBLE)
            .toList();
    if (possible.size() == 1 && !call.userCode()) {
      possible.get(0).checkLiterals(call, arguments);
    }
  }

  @Override
  public void checkWorker() {
    signatures.stream()
        .map(Signature::owner)
        .distinct()
        .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods()))
        .filter(method -> method.isAnnotationPresent(ChecksWorker.class))
        .forEach(StaticMethods::invoke);
  }

  /** Whether its results depend on the mask key. */
  public boolean isKeyed() {
    return signatures.get(0).owner().isAnnotationPresent(Keyed.class);
  }

  private String usages() {
    return signatures.stream().map(Signature::usage).distinct().collect(Collectors.joining(" or "));
  }
}
