package dev.beamcdc.plan;

import dev.beamcdc.function.Environment;
import dev.beamcdc.function.FunctionDefinition;
import dev.beamcdc.function.catalog.FunctionCatalog;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.ProjectionItem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Asks each function of a rule, at setup, whether this worker has what it needs. Binding is the
 * wrong time for that: it also runs on the machine that submits the job, and for a change stream it
 * happens only when a table's first event arrives.
 */
public final class WorkerCheck {
  private WorkerCheck() {}

  /** Throws an {@link IllegalStateException} that says what to install, if anything is missing. */
  public static void run(RuleSyntax rule, Environment environment) {
    Deque<Expression> pending = new ArrayDeque<>();
    for (ProjectionItem item : rule.projection()) {
      if (item instanceof ProjectionItem.OneColumn column) {
        pending.add(column.expression());
      }
    }
    RuleSyntax.Filter filter = rule.filter();
    if (filter != null) {
      pending.add(filter.expression());
    }
    run(pending, environment);
  }

  public static void run(Expression expression, Environment environment) {
    run(new ArrayDeque<>(List.of(expression)), environment);
  }

  private static void run(Deque<Expression> pending, Environment environment) {
    FunctionCatalog functions = FunctionCatalog.of(environment);
    while (!pending.isEmpty()) {
      if (pending.remove() instanceof Expression.FunctionCall call) {
        functions.find(call.function()).ifPresent(FunctionDefinition::checkWorker);
        pending.addAll(call.arguments());
      }
    }
  }
}
