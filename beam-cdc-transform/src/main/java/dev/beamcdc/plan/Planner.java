package dev.beamcdc.plan;

import dev.beamcdc.function.Environment;
import dev.beamcdc.function.Term;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.ProjectionItem;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a rule to a schema. */
public final class Planner {
  private Planner() {}

  /**
   * The optimised plan.
   *
   * @throws dev.beamcdc.syntax.MistakeException with all of the rule's mistakes
   */
  public static Plan plan(RuleSyntax rule, InputSchema input, Environment environment) {
    return plan(rule, input, environment, true);
  }

  /** The plan without folding, sharing or fast paths. Tests compare the optimised plan with it. */
  public static Plan planUnoptimised(RuleSyntax rule, InputSchema input, Environment environment) {
    return plan(rule, input, environment, false);
  }

  /**
   * Refuses a rule that is wrong with any schema: in a function's name or number of arguments, a
   * model's name, a literal pattern, or a part that reads no column.
   *
   * @throws dev.beamcdc.syntax.MistakeException with all such mistakes
   */
  public static void checkWithoutSchema(RuleSyntax syntax, Environment environment) {
    var rule = new Binder.RuleState(environment, false);
    var binder = new Binder(rule, syntax.projectionSource(), null);
    for (ProjectionItem item : syntax.projection()) {
      if (item instanceof ProjectionItem.OneColumn column) {
        binder.bind(column.expression());
      }
    }
    RuleSyntax.Filter filter = syntax.filter();
    if (filter != null) {
      condition(new Binder(rule, filter.source(), null), filter.expression());
    }
    rule.mistakes().throwIfAny();
  }

  private static Plan plan(
      RuleSyntax syntax, InputSchema input, Environment environment, boolean optimised) {
    var rule = new Binder.RuleState(environment, optimised);
    NameMap<Term> columns = inputs(input.columns(), 0);
    NameMap<Term> metadata = inputs(input.metadata(), input.columns().size());

    var binder = new Binder(rule, syntax.projectionSource(), new Scope(List.of(columns, metadata)));
    var projection = new Projection(input, columns, binder);
    projection.layOut(syntax.projection());
    if (projection.isComplete() && projection.outputs().isEmpty()) {
      binder.refuse(0, "the projection leaves no column");
    }

    RuleSyntax.Filter filter = syntax.filter();
    Term condition = null;
    if (filter != null) {
      var scope =
          new Scope(List.of(projection.aliases(), columns, metadata), projection.refusedAliases());
      condition = condition(new Binder(rule, filter.source(), scope), filter.expression());
    }
    rule.mistakes().throwIfAny();
    return new Plan(input, projection.outputs(), condition);
  }

  private static NameMap<Term> inputs(List<Field> fields, int firstIndex) {
    var names = new NameMap<Term>();
    for (int i = 0; i < fields.size(); i++) {
      names.put(fields.get(i).name(), Term.input(firstIndex + i, fields.get(i).type()));
    }
    return names;
  }

  private static @Nullable Term condition(Binder binder, Expression filter) {
    Term term = binder.bind(filter);
    if (term == null) {
      return null;
    }
    if (term.kind() != Kind.BOOLEAN && term.kind() != Kind.NULL) {
      binder.refuse(filter.offset(), "a filter must be BOOLEAN, not " + term.type());
      return null;
    }
    return binder.binding("CAST").cast(term, DataType.BOOLEAN);
  }
}
