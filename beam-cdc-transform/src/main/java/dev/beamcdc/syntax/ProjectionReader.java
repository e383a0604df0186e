package dev.beamcdc.syntax;

import dev.beamcdc.syntax.parser.RuleParser.AllColumnsContext;
import dev.beamcdc.syntax.parser.RuleParser.AllFieldsContext;
import dev.beamcdc.syntax.parser.RuleParser.ExceptContext;
import dev.beamcdc.syntax.parser.RuleParser.ItemContext;
import dev.beamcdc.syntax.parser.RuleParser.OneColumnContext;
import dev.beamcdc.syntax.parser.RuleParser.PathContext;
import dev.beamcdc.types.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of one projection's items into {@link ProjectionItem}s. */
final class ProjectionReader {
  private final SourceTokens tokens;
  private final ExpressionReader expressions;

  ProjectionReader(SourceTokens tokens) {
    this.tokens = tokens;
    this.expressions = new ExpressionReader(tokens);
  }

  ProjectionItem item(ItemContext context) {
    int offset = tokens.offset(context.getStart());
    if (context instanceof AllColumnsContext all) {
      List<FieldPath> except = paths(all.except());
      return new ProjectionItem.AllColumns(
          offset,
          except.stream().filter(path -> !path.isNested()).map(FieldPath::first).toList(),
          except.stream().filter(FieldPath::isNested).toList());
    }
    if (context instanceof AllFieldsContext all) {
      return new ProjectionItem.AllFields(offset, path(all.path()), paths(all.except()));
    }
    var one = (OneColumnContext) context;
    Expression expression = expressions.item(one.expression());
    if (one.path() == null) {
      return new ProjectionItem.OneColumn(
          offset, expression, one.word() == null ? null : tokens.name(one.word()), null);
    }
    FieldPath alias = path(one.path());
    return new ProjectionItem.OneColumn(
        offset, expression, alias.first(), alias.isNested() ? alias.rest() : null);
  }

  private List<FieldPath> paths(@Nullable ExceptContext context) {
    return context == null ? List.of() : context.path().stream().map(this::path).toList();
  }

  private FieldPath path(PathContext context) {
    if (context.name().size() > Limits.EXPRESSION_NESTING) {
      throw tokens.refuse(
          context.getStart(),
          "this is past the limit of " + Limits.EXPRESSION_NESTING + " levels of nesting");
    }
    return new FieldPath(context.name().stream().map(tokens::name).toList());
  }
}
