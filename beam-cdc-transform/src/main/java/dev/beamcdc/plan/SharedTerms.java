package dev.beamcdc.plan;

import dev.beamcdc.function.Term;
import dev.beamcdc.types.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives equal subexpressions of one rule the same term, which the evaluator computes once. */
final class SharedTerms {
  private record LiteralKey(DataType type, @Nullable Object value) {}

  private record InputKey(int index, DataType type) {}

  /** Terms compare by identity, so comparing keys does not recurse. */
  private record FunctionCallKey(String function, boolean operator, List<?> arguments) {}

  private final boolean enabled;
  private final Map<Object, Term> terms = new HashMap<>();

  SharedTerms(boolean enabled) {
    this.enabled = enabled;
  }

  Term literal(DataType type, @Nullable Object value) {
    return share(new LiteralKey(type, value), () -> Term.literal(type, value));
  }

  /**
   * An input of a lambda's body. Equal bodies become one term, whatever their parameters' names.
   */
  Term input(int index, DataType type) {
    return share(new InputKey(index, type), () -> Term.input(index, type));
  }

  /**
   * @param arguments terms, and a closure for each lambda
   */
  Term call(String function, boolean operator, List<?> arguments, Supplier<Term> binding) {
    return share(new FunctionCallKey(function, operator, arguments), binding);
  }

  private Term share(Object key, Supplier<Term> binding) {
    Term known = terms.get(key);
    if (known != null) {
      return known;
    }
    Term term = binding.get();
    if (enabled && term.isShareable()) {
      terms.put(key, term);
    }
    return term;
  }
}
