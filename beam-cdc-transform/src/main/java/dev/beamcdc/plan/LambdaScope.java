package dev.beamcdc.plan;

import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.types.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The inputs of a lambda's body: its parameters, and then what it has captured from outside. */
final class LambdaScope {
  private final SharedTerms shared;
  private final @Nullable LambdaScope outer;
  private final List<String> names;
  private final @Nullable List<DataType> types;
  private final List<Term> captured = new ArrayList<>();
  private final Map<Term, Term> inputs = new HashMap<>();

  /**
   * @param types null if they depend on a schema that is not known
   */
  LambdaScope(
      SharedTerms shared,
      @Nullable LambdaScope outer,
      List<String> names,
      @Nullable List<DataType> types) {
    this.shared = shared;
    this.outer = outer;
    this.names = names;
    this.types = types;
  }

  /** A parameter of this lambda or of one around it. Null if its type is not known. */
  @Nullable Term parameter(String name) {
    int index = names.indexOf(name);
    if (index >= 0) {
      return types == null ? null : shared.input(index, types.get(index));
    }
    Term outside = Objects.requireNonNull(outer).parameter(name);
    return outside == null ? null : capture(outside);
  }

  /** A column or an alias of the rule, as this body reads it. */
  Term column(Term term) {
    return capture(outer == null ? term : outer.column(term));
  }

  List<Term> captured() {
    return List.copyOf(captured);
  }

  private Term capture(Term outside) {
    if (outside.operation() instanceof TermOperation.Constant) {
      return outside;
    }
    return inputs.computeIfAbsent(
        outside,
        unused -> {
          captured.add(outside);
          return shared.input(names.size() + captured.size() - 1, outside.type());
        });
  }
}
