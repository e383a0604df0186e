package dev.beamcdc.change.rule;

import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.catalog.FunctionCatalog;
import dev.beamcdc.function.declaration.DeclaredFunction;
import dev.beamcdc.plan.Plan;
import dev.beamcdc.vector.Storage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Knows which terms of some rules cost less to compute than their inputs cost to compare. */
final class CheapTerms {
  private final Map<Term, Boolean> cheap = new HashMap<>();

  CheapTerms(List<BoundRule> rules) {
    Deque<Term> pending = new ArrayDeque<>();
    for (BoundRule rule : rules) {
      Plan plan = rule.plan();
      plan.outputs().forEach(column -> pending.push(column.term()));
      if (plan.filter() != null) {
        pending.push(plan.filter());
      }
    }
    // Without recursion, since a chain of operators can be very deep.
    while (!pending.isEmpty()) {
      Term term = pending.element();
      if (cheap.keySet().containsAll(term.arguments())) {
        cheap.computeIfAbsent(
            pending.pop(),
            it -> it.arguments().stream().allMatch(this::contains) && isCheapStep(it));
      } else {
        term.arguments().forEach(pending::push);
      }
    }
  }

  boolean contains(Term term) {
    return cheap.getOrDefault(term, false);
  }

  /** A comparison is, and whatever works on numbers alone but a keyed mask, which runs a cipher. */
  private static boolean isCheapStep(Term term) {
    if (term.operation() instanceof TermOperation.Apply apply) {
      return apply.isComparison()
          || (isNumber(term)
              && term.arguments().stream().allMatch(CheapTerms::isNumber)
              && !(FunctionCatalog.builtIn().find(apply.function()).orElse(null)
                      instanceof DeclaredFunction function
                  && function.isKeyed()));
    }
    return !(term.operation() instanceof TermOperation.ForEach);
  }

  private static boolean isNumber(Term term) {
    return Storage.of(term.type()) != Storage.OBJECTS;
  }
}
