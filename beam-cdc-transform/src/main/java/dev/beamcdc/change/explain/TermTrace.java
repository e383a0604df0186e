package dev.beamcdc.change.explain;

import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.Volatility;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What goes into a term.
 *
 * @param functions those that it calls, outer ones first
 * @param unhashed the inputs that can reach its value without passing through a hash function
 */
public record TermTrace(Set<String> functions, Set<String> remoteFunctions, BitSet unhashed) {
  private static final Pattern HASH = Pattern.compile("MD5|SHA\\d+|HMAC_SHA\\d+");

  public static TermTrace of(Term root) {
    var trace = new TermTrace(new LinkedHashSet<>(), new LinkedHashSet<>(), new BitSet());
    trace.follow(root, false, new IdentityHashMap<>());
    return trace;
  }

  /** A shared term is followed again only if it was below a hash the first time. */
  private void follow(Term term, boolean hashed, IdentityHashMap<Term, Boolean> followed) {
    Boolean earlier = followed.get(term);
    if (earlier != null && (!earlier || hashed)) {
      return;
    }
    followed.put(term, hashed);
    if (term.operation() instanceof TermOperation.ForEach each) {
      followLambda(each, term.arguments(), hashed, followed);
      return;
    }
    boolean hashes = false;
    if (term.operation() instanceof TermOperation.Input input && !hashed) {
      unhashed.set(input.index());
    } else if (term.operation() instanceof TermOperation.Apply apply) {
      functions.add(apply.function());
      if (apply.volatility() == Volatility.REMOTE) {
        remoteFunctions.add(apply.function());
      }
      // A user's function of the same name may do anything.
      hashes =
          apply.volatility() == Volatility.IMMUTABLE && HASH.matcher(apply.function()).matches();
    } else if (term.operation() instanceof TermOperation.Control control
        && control != TermOperation.Control.RETYPE) {
      functions.add(control.name().replace('_', ' '));
    }
    for (Term argument : term.arguments()) {
      follow(argument, hashed || hashes, followed);
    }
  }

  /** The body has inputs of its own: the collection's parts, and then the other arguments. */
  private void followLambda(
      TermOperation.ForEach each,
      List<Term> arguments,
      boolean hashed,
      IdentityHashMap<Term, Boolean> followed) {
    TermTrace body = of(each.body());
    functions.add(each.function());
    functions.addAll(body.functions);
    remoteFunctions.addAll(body.remoteFunctions);
    int parameters = arguments.get(0).type().fields().size();
    follow(arguments.get(0), hashed || body.unhashed.get(0, parameters).isEmpty(), followed);
    for (int i = 1; i < arguments.size(); i++) {
      follow(arguments.get(i), hashed || !body.unhashed.get(parameters + i - 1), followed);
    }
  }
}
