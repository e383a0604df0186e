package dev.beamcdc.eval;

import dev.beamcdc.function.ClockKernel;
import dev.beamcdc.function.Fusion;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.TermOperation.Apply;
import dev.beamcdc.function.TermOperation.Constant;
import dev.beamcdc.function.TermOperation.Control;
import dev.beamcdc.function.TermOperation.Input;
import dev.beamcdc.function.Volatility;
import dev.beamcdc.vector.State;
import dev.beamcdc.vector.Storage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Turns terms into nodes. A term that is used in several places gets a slot that caches its values.
 */
final class NodeCompiler {
  private final UseCounts uses;
  private final Map<Term, Node> nodes = new HashMap<>();
  private final Map<Term, Condition> conditions = new HashMap<>();
  private final Set<Term> sameInAllRows = new HashSet<>();
  private int sharedCount;

  NodeCompiler(UseCounts uses) {
    this.uses = uses;
  }

  int sharedCount() {
    return sharedCount;
  }

  /** Compiles arguments first, without recursion, since a chain of operators can be very deep. */
  Node value(Term root) {
    Deque<Term> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Term term = pending.element();
      if (nodes.containsKey(term)) {
        pending.pop();
      } else if (nodes.keySet().containsAll(term.inputs())) {
        Node node =
            term.operation() == Control.CASE ? cases(term) : node(term, values(term.inputs()));
        nodes.put(term, readsOnlyTheClock(term) ? once(term, node) : withSharing(term, node));
      } else {
        term.inputs().forEach(pending::push);
      }
    }
    return Objects.requireNonNull(nodes.get(root));
  }

  Condition condition(Term term) {
    Condition condition = conditions.get(term);
    if (condition == null) {
      condition =
          UseCounts.isTestedDirectly(term) ? directTest(term) : Condition.isTrue(value(term));
      conditions.put(term, condition);
    }
    return condition;
  }

  private Condition directTest(Term term) {
    if (UseCounts.isJunction(term)) {
      List<Condition> operands = new ArrayList<>();
      for (Term operand : quickFirst(term)) {
        operands.add(condition(operand));
      }
      return new Junction(operands, term.operation() == Control.AND);
    }
    return Condition.hasState(
        value(term.arguments().get(0)),
        term.operation() == Control.IS_NULL ? State.NULL : State.VALUE);
  }

  /** Comparisons of numbers go first, so that the slower tests see fewer rows. */
  private static List<Term> quickFirst(Term junction) {
    if (junction.volatility() != Volatility.IMMUTABLE) {
      return junction.arguments();
    }
    return junction.arguments().stream()
        .sorted(Comparator.comparing(operand -> !comparesStoredNumbers(operand)))
        .toList();
  }

  /** Such a test cannot fail, so moving it leaves a row's first error the first. */
  private static boolean comparesStoredNumbers(Term test) {
    return test.operation() instanceof Apply apply
        && apply.isComparison()
        && test.inputs().stream().allMatch(NodeCompiler::isStoredNumber);
  }

  private static boolean isStoredNumber(Term term) {
    Term stored = term.operation() == Control.RETYPE ? term.arguments().get(0) : term;
    return Storage.of(stored.type()) != Storage.OBJECTS
        && (stored.operation() instanceof Input || stored.constantValue() != null);
  }

  private List<Node> values(List<Term> terms) {
    List<Node> values = new ArrayList<>();
    for (Term term : terms) {
      values.add(value(term));
    }
    return values;
  }

  private boolean readsOnlyTheClock(Term term) {
    if (term.operation() instanceof Apply apply && apply.kernel() instanceof ClockKernel) {
      return true;
    }
    boolean immutable =
        term.operation() == Control.RETYPE
            || (term.operation() instanceof Apply apply
                && apply.volatility() == Volatility.IMMUTABLE);
    List<Term> varying =
        term.inputs().stream().filter(input -> !(input.operation() instanceof Constant)).toList();
    return immutable && !varying.isEmpty() && sameInAllRows.containsAll(varying);
  }

  private Node once(Term term, Node node) {
    sameInAllRows.add(term);
    return (batch, rows) -> batch.once(node);
  }

  private Node withSharing(Term term, Node node) {
    boolean free = term.operation() instanceof Input || term.operation() instanceof Constant;
    if (free || !uses.isShared(term)) {
      return node;
    }
    int slot = sharedCount++;
    return (batch, rows) -> batch.shared(slot, node, rows);
  }

  private Node cases(Term term) {
    List<Term> parts = term.arguments();
    List<CaseNode.Branch> branches = new ArrayList<>();
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      branches.add(new CaseNode.Branch(condition(parts.get(i)), value(parts.get(i + 1))));
    }
    return new CaseNode(term.type(), branches, value(parts.get(parts.size() - 1)));
  }

  private static Node node(Term term, List<Node> arguments) {
    TermOperation operation = term.operation();
    if (operation instanceof Input input) {
      return (batch, rows) -> batch.input(input.index());
    }
    if (operation instanceof Constant constant) {
      return (batch, rows) -> constant.value();
    }
    if (operation instanceof Apply apply) {
      return new ApplyNode(apply, term, arguments);
    }
    if (operation instanceof TermOperation.ForEach each) {
      List<Term> fused = Fusion.of(List.of(each.body()));
      var inner = new NodeCompiler(new UseCounts(fused));
      Node body = inner.value(fused.get(0));
      return new ForEachNode(each.function(), term, arguments, body, inner.sharedCount());
    }
    return switch ((Control) operation) {
      case AND, OR -> new LogicNode(arguments, operation == Control.OR);
      case IS_NULL, IS_NOT_NULL ->
          new NullTestNode(arguments.get(0), operation == Control.IS_NOT_NULL);
      case COALESCE -> new CoalesceNode(arguments);
      case TRY -> new TryNode(arguments.get(0));
      case RETYPE -> new RetypeNode(arguments.get(0), term.type());
      case CASE -> throw new IllegalArgumentException("CASE's conditions are not values");
    };
  }
}
