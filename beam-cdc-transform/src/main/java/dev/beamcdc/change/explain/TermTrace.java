package dev.beamcdc.change.explain;

import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.Volatility;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What goes into a term.
 *
 * @param functions those that it calls, outer ones first
 */
public record TermTrace(Set<String> functions, Set<String> remoteFunctions) {
  public static TermTrace of(Term root) {
    var trace = new TermTrace(new LinkedHashSet<>(), new LinkedHashSet<>());
    trace.follow(root, new HashSet<>());
    return trace;
  }

  private void follow(Term term, Set<Term> followed) {
    if (!followed.add(term)) {
      return;
    }
    if (term.operation() instanceof TermOperation.ForEach each) {
      functions.add(each.function());
      follow(each.body(), followed);
    } else if (term.operation() instanceof TermOperation.Apply apply) {
      functions.add(apply.function());
      if (apply.volatility() == Volatility.REMOTE) {
        remoteFunctions.add(apply.function());
      }
    } else if (term.operation() instanceof TermOperation.Control control
        && control != TermOperation.Control.RETYPE) {
      functions.add(control.name().replace('_', ' '));
    }
    term.arguments().forEach(argument -> follow(argument, followed));
  }
}
