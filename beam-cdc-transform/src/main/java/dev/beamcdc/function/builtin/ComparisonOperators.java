package dev.beamcdc.function.builtin;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.TermOperation.Control;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Integers;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Values;
import dev.beamcdc.vector.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

@Section("Comparison")
final class ComparisonOperators {
  private ComparisonOperators() {}

  @SqlFunction(
      name = "=",
      usage = "value = value",
      returns = "BOOLEAN",
      description =
          "Whether the values are equal. Numbers of any types compare by value, and a text"
              + " literal that is compared with a date or time is read as a date or time.",
      examples = {
        "1 = 1.0 => true",
        "DATE '2024-02-29' = '2024-02-29' => true",
        "NULL = NULL => null"
      })
  static Term equal(Binding call, Term a, Term b) {
    return Comparison.EQUAL.bind(call, a, b);
  }

  @SqlFunction(
      name = {"<>", "!="},
      usage = "value <> value",
      returns = "BOOLEAN",
      description = "Whether the values differ.",
      examples = "'a' <> 'A' => true")
  static Term different(Binding call, Term a, Term b) {
    return Comparison.DIFFERENT.bind(call, a, b);
  }

  @SqlFunction(
      name = "<",
      usage = "value < value",
      returns = "BOOLEAN",
      description =
          "Whether the first comes before the second. Text is ordered by code point, and NaN is above every number.",
      examples = "'Z' < 'a' => true")
  static Term less(Binding call, Term a, Term b) {
    return Comparison.LESS.bind(call, a, b);
  }

  @SqlFunction(
      name = "<=",
      usage = "value <= value",
      returns = "BOOLEAN",
      description = "Whether the first is not after the second.",
      examples = "2 <= 2 => true")
  static Term lessOrEqual(Binding call, Term a, Term b) {
    return Comparison.LESS_OR_EQUAL.bind(call, a, b);
  }

  @SqlFunction(
      name = ">",
      usage = "value > value",
      returns = "BOOLEAN",
      description = "Whether the first comes after the second.",
      examples = "2 > 2 => false")
  static Term greater(Binding call, Term a, Term b) {
    return Comparison.LESS.bind(call, b, a);
  }

  @SqlFunction(
      name = ">=",
      usage = "value >= value",
      returns = "BOOLEAN",
      description = "Whether the first is not before the second.",
      examples = "2 >= 2 => true")
  static Term greaterOrEqual(Binding call, Term a, Term b) {
    return Comparison.LESS_OR_EQUAL.bind(call, b, a);
  }

  @SqlFunction(
      name = "BETWEEN",
      usage = "value [NOT] BETWEEN low AND high",
      returns = "BOOLEAN",
      description = "`value >= low AND value <= high`.",
      examples = "12 BETWEEN 10 AND 15 => true")
  static Term between(Binding call, Term value, Term low, Term high) {
    Term above = lessOrEqual(call, low, value);
    Term below = lessOrEqual(call, value, high);
    if (call.optimised() && comparesLongs(above, 0) && comparesLongs(below, 1)) {
      Term compared = above.arguments().get(1);
      Term least = above.arguments().get(0);
      Term most = below.arguments().get(1);
      if (least.type().equals(most.type())) {
        long first = Storage.unbox(least.type(), requireNonNull(least.constantValue()));
        long last = Storage.unbox(most.type(), requireNonNull(most.constantValue()));
        if (first <= last) {
          return call.apply(
              testing(x -> Integers.isWithin(x, first, last)), DataType.BOOLEAN, compared);
        }
      }
    }
    return Term.control(Control.AND, DataType.BOOLEAN, List.of(above, below));
  }

  /** Whether a comparison is of two longs of one type, and this argument is a constant. */
  private static boolean comparesLongs(Term comparison, int constant) {
    List<Term> sides = comparison.arguments();
    return comparison.operation() instanceof TermOperation.Apply
        && sides.size() == 2
        && sides.get(0).type().equals(sides.get(1).type())
        && Storage.of(sides.get(0).type()) == Storage.LONGS
        && sides.get(constant).constantValue() != null;
  }

  private static ScalarKernel testing(LongPredicate test) {
    return ScalarKernel.of(LongPredicate.class, test).withoutBranches();
  }

  @SqlFunction(
      name = "IN",
      usage = "value [NOT] IN (value, ...)",
      returns = "BOOLEAN",
      description =
          "Whether the value equals any in the list; NULL if it equals none and the list has a NULL.",
      examples = {"2 IN (1, 2) => true", "3 NOT IN (1, NULL) => null"})
  static Term in(Binding call, Term value, Term... list) {
    Set<Object> members = new HashSet<>();
    List<Term> tests = new ArrayList<>();
    for (Term candidate : list) {
      Object member = call.optimised() ? asMember(value, candidate) : null;
      if (member == null) {
        tests.add(equal(call, value, candidate));
      } else {
        members.add(member);
      }
    }
    if (!members.isEmpty()) {
      tests.add(0, call.apply(lookUp(value, members), DataType.BOOLEAN, value));
    }
    return tests.size() == 1 ? tests.get(0) : Term.control(Control.OR, DataType.BOOLEAN, tests);
  }

  /** The candidate as a key for one look-up, if it is a constant text or integer like the value. */
  private static @Nullable Object asMember(Term value, Term candidate) {
    Object constant = candidate.constantValue();
    if (value.kind().isInteger()
        && candidate.kind().isInteger()
        && constant instanceof Number number) {
      return number.longValue();
    }
    return value.kind().isText() && constant instanceof String ? constant : null;
  }

  private static Kernel lookUp(Term value, Set<Object> members) {
    if (value.kind().isText()) {
      return new TextInKernel(members);
    }
    long[] sorted = members.stream().mapToLong(Long.class::cast).sorted().toArray();
    return testing(number -> contains(sorted, number));
  }

  /** A binary search whose steps do not depend on the number, so that the CPU can predict them. */
  private static boolean contains(long[] sorted, long number) {
    int at = 0;
    for (int left = sorted.length; left > 1; left -= left >> 1) {
      long middle = sorted[at + (left >> 1)];
      long difference = number - middle;
      // The sign of the difference, corrected for overflow.
      long isLess = (difference ^ ((number ^ middle) & (difference ^ number))) >> 63;
      at += (left >> 1) & ~(int) isLess;
    }
    return sorted[at] == number;
  }

  @SqlFunction(
      name = "IS NULL",
      usage = "value IS NULL",
      returns = "BOOLEAN",
      description = "Whether the value is NULL.",
      examples = "NULL IS NULL => true")
  static Term isNull(Binding call, Term value) {
    return Term.control(Control.IS_NULL, DataType.BOOLEAN, List.of(value));
  }

  @SqlFunction(
      name = "IS NOT NULL",
      usage = "value IS NOT NULL",
      returns = "BOOLEAN",
      description = "Whether the value is not NULL.",
      examples = "'' IS NOT NULL => true")
  static Term isNotNull(Binding call, Term value) {
    return Term.control(Control.IS_NOT_NULL, DataType.BOOLEAN, List.of(value));
  }

  @SqlFunction(
      name = "IS DISTINCT FROM",
      usage = "value IS [NOT] DISTINCT FROM value",
      returns = "BOOLEAN",
      description =
          "Whether the values differ. NULL counts as equal to NULL, and as different from"
              + " every other value.",
      examples = {"1 IS DISTINCT FROM NULL => true", "NULL IS DISTINCT FROM NULL => false"})
  static Term isDistinct(Binding call, Term a, Term b) {
    Term oneIsNull = different(call, missing(call, a), missing(call, b));
    return Term.control(
        Control.COALESCE, DataType.BOOLEAN, List.of(different(call, a, b), oneIsNull));
  }

  /** A VARIANT that holds JSON's null counts as NULL. Casting it to text reveals that. */
  private static Term missing(Binding call, Term value) {
    return isNull(call, value.kind() == Kind.VARIANT ? call.cast(value, DataType.STRING) : value);
  }

  @SqlFunction(
      name = "GREATEST",
      returns = "the common type",
      description = "The greatest value, or NULL if any is NULL.",
      examples = "GREATEST(1, 2.5, 2) => \"2.5\"")
  static Term greatest(Binding call, Term value, Term... others) {
    return extreme(call, Lists.asList(value, others), 1);
  }

  @SqlFunction(
      name = "LEAST",
      returns = "the common type",
      description = "The least value, or NULL if any is NULL.",
      examples = "LEAST('b', 'a') => \"a\"")
  static Term least(Binding call, Term value, Term... others) {
    return extreme(call, Lists.asList(value, others), -1);
  }

  private static Term extreme(Binding call, List<Term> values, int direction) {
    List<Term> alike = Comparison.comparable(call, values, true);
    DataType type = alike.get(0).type();
    if (call.optimised() && alike.size() == 2 && Storage.of(type) == Storage.LONGS) {
      ScalarKernel pick =
          direction > 0 ? ScalarKernel.ofLongs(Math::max) : ScalarKernel.ofLongs(Math::min);
      return call.apply(pick.withoutBranches(), type, alike, index -> false);
    }
    Kernel kernel =
        run ->
            run.computeEachRow(
                row -> {
                  Object best = run.argument(0).get(row);
                  for (int i = 1; i < run.argumentCount(); i++) {
                    Object next = run.argument(i).get(row);
                    best = Integer.signum(Values.compare(next, best)) == direction ? next : best;
                  }
                  return best;
                });
    return call.apply(kernel, type, alike, index -> false);
  }
}
