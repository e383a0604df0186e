package dev.beamcdc.function;

import dev.beamcdc.annotation.Internal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts terms in place of some inputs. Terms that were shared stay shared. */
@Internal
public final class Substitution {
  private final Map<Integer, Term> byInput;
  private final Map<Term, Term> done = new HashMap<>();

  /** Each term must have the type of the input that it replaces. */
  public Substitution(Map<Integer, Term> byInput) {
    this.byInput = byInput;
  }

  public Term apply(Term term) {
    if (term.operation() instanceof TermOperation.Input input) {
      return byInput.getOrDefault(input.index(), term);
    }
    Term known = done.get(term);
    if (known == null) {
      // A lambda's body reads the row only through its call's arguments.
      List<Term> arguments = new ArrayList<>();
      for (Term argument : term.arguments()) {
        arguments.add(apply(argument));
      }
      known =
          arguments.equals(term.arguments())
              ? term
              : new Term(term.operation(), term.type(), arguments);
      done.put(term, known);
    }
    return known;
  }
}
