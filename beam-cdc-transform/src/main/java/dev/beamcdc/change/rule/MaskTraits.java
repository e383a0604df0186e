package dev.beamcdc.change.rule;

import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.TermOperation.Control;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.types.Field;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a masked column keeps of its declaration. In doubt, it keeps nothing. */
final class MaskTraits {
  /** The functions that give NULL only for a NULL argument. */
  private static final Pattern NEVER_NULL =
      Pattern.compile(
          "MASK\\w*|FAKE|SCRAMBLE|SHIFT_DATE|MD5|SHA\\d+|HMAC_SHA\\d+|JSON_(SET|REPLACE|REMOVE)"
              + "|CAST|CONCAT|\\|\\||UPPER|LOWER|TRIM|LEFT|RIGHT|TRANSLATE|DATE_TRUNC");

  private static final Pattern JSON_EDITOR = Pattern.compile("JSON_(SET|REPLACE|REMOVE)");

  private static final Pattern MANY_TO_ONE = Pattern.compile("MASK|MASK_SHOW_\\w+|FAKE");

  private MaskTraits() {}

  static boolean mayBeNull(Term term, List<Field> columns) {
    List<Term> arguments = term.arguments();
    TermOperation operation = term.operation();
    if (operation instanceof TermOperation.Input input) {
      return columns.get(input.index()).nullable();
    }
    if (operation instanceof TermOperation.Constant) {
      return term.constantValue() == null;
    }
    if (operation == Control.COALESCE) {
      return arguments.stream().allMatch(it -> mayBeNull(it, columns));
    }
    if (operation == Control.CASE) {
      return IntStream.range(0, arguments.size())
          .filter(i -> i % 2 == 1 || i == arguments.size() - 1)
          .anyMatch(i -> mayBeNull(arguments.get(i), columns));
    }
    boolean strict =
        operation == Control.RETYPE
            || operation instanceof TermOperation.ForEach
            || NEVER_NULL.matcher(builtIn(term)).matches();
    return !strict || arguments.stream().anyMatch(it -> mayBeNull(it, columns));
  }

  /** Whether the database's own type of the column, such as jsonb, also holds the mask's values. */
  static boolean keepsForm(Term term) {
    if (term.operation() instanceof TermOperation.Constant) {
      return term.constantValue() == null;
    }
    return keepsFormOfArgument(term) || builtIn(term).equals("SHIFT_DATE");
  }

  /** Edited JSON is JSON, and a masked UUID a UUID. A masked integer may no longer be a YEAR. */
  static boolean keepsFormOfArgument(Term term) {
    String function = builtIn(term);
    return JSON_EDITOR.matcher(function).matches()
        || (function.equals("MASK_ID") && term.kind().isText());
  }

  /** Whether it is a masking function that gives many values the same result. */
  static boolean mergesValues(Term term, Expression written) {
    boolean fakesEmail =
        written instanceof Expression.FunctionCall call
            && !call.arguments().isEmpty()
            && call.arguments().get(0) instanceof Expression.Literal kind
            && "email".equalsIgnoreCase(String.valueOf(kind.value()));
    return MANY_TO_ONE.matcher(builtIn(term)).matches() && !fakesEmail;
  }

  /** A user's function of the same name may do anything. */
  private static String builtIn(Term term) {
    return term.operation() instanceof TermOperation.Apply apply
            && apply.volatility() == Volatility.IMMUTABLE
        ? apply.function()
        : "";
  }
}
