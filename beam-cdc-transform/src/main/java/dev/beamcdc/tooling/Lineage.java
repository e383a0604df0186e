package dev.beamcdc.tooling;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.TermOperation.Control;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.tooling.TableOutline.Exposure;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Follows each way from a term down to its inputs. A way shows what its most hiding step shows. */
final class Lineage {
  private static final Pattern KEYED =
      Pattern.compile("MASK_ID|FAKE|SCRAMBLE|SHIFT_DATE|HMAC_SHA\\d+");
  private static final Pattern HASH = Pattern.compile("MD5|SHA\\d+");
  private static final Pattern REFORMATTING =
      Pattern.compile(
          "UPPER|LOWER|[LRB]?TRIM|CONCAT(_WS)?|\\|\\||(TRY_)?(CAST|PARSE_JSON)|TO_JSON|TO_BASE64|HEX"
              + "|DATE_FORMAT(_TZ)?|UNIX_TIMESTAMP|IFNULL|ARRAY|ROW");

  private final SetMultimap<Integer, Exposure> inputs = HashMultimap.create();
  private final SetMultimap<Term, Exposure> followed = HashMultimap.create();

  private Lineage() {}

  /** By the index of each input, what the ways to it show. */
  static SetMultimap<Integer, Exposure> of(Term root) {
    var lineage = new Lineage();
    lineage.follow(root, Exposure.UNCHANGED);
    return lineage.inputs;
  }

  private void follow(Term term, Exposure above) {
    if (!followed.put(term, above)) {
      return;
    }
    if (term.operation() instanceof TermOperation.Input input) {
      inputs.put(input.index(), above);
    }
    List<Set<Exposure>> steps = steps(term);
    for (int i = 0; i < steps.size(); i++) {
      for (Exposure step : steps.get(i)) {
        follow(term.arguments().get(i), Comparators.min(above, step));
      }
    }
  }

  /** For each argument, what this term's own operation shows of it. */
  static List<Set<Exposure>> steps(Term term) {
    if (term.operation() instanceof TermOperation.ForEach each) {
      return stepsThrough(each.body(), term.arguments());
    }
    return term.arguments().stream().map(unused -> Set.of(step(term.operation()))).toList();
  }

  /** A lambda's inputs are the parts of the first argument, and then the other arguments. */
  private static List<Set<Exposure>> stepsThrough(Term body, List<Term> arguments) {
    int parameters = arguments.get(0).type().fields().size();
    List<Set<Exposure>> steps =
        arguments.stream().<Set<Exposure>>map(unused -> EnumSet.noneOf(Exposure.class)).toList();
    of(body)
        .forEach(
            (input, exposure) ->
                steps
                    .get(Math.max(0, input - parameters + 1))
                    .add(Comparators.min(exposure, Exposure.REFORMATTED)));
    return steps;
  }

  private static Exposure step(TermOperation operation) {
    if (operation instanceof Control control) {
      return switch (control) {
        case RETYPE -> Exposure.UNCHANGED;
        case CASE, COALESCE, TRY -> Exposure.REFORMATTED;
        case IS_NULL, IS_NOT_NULL -> Exposure.MASKED;
        case AND, OR -> Exposure.COMPUTED;
      };
    }
    // A user's function of the same name may do anything.
    String function =
        operation instanceof TermOperation.Apply apply && apply.volatility() == Volatility.IMMUTABLE
            ? apply.function()
            : "";
    if (KEYED.matcher(function).matches()) {
      return Exposure.MASKED;
    }
    if (HASH.matcher(function).matches()) {
      return Exposure.HASHED;
    }
    return REFORMATTING.matcher(function).matches() ? Exposure.REFORMATTED : Exposure.COMPUTED;
  }
}
