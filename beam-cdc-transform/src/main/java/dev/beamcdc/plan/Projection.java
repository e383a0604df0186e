package dev.beamcdc.plan;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.plan.FieldEdits.Edit;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.Expression.Identifier;
import dev.beamcdc.syntax.FieldPath;
import dev.beamcdc.syntax.NearestName;
import dev.beamcdc.syntax.ProjectionItem;
import dev.beamcdc.syntax.ProjectionItem.AllColumns;
import dev.beamcdc.syntax.ProjectionItem.AllFields;
import dev.beamcdc.syntax.ProjectionItem.OneColumn;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lays out a rule's output columns from its projection's items. */
final class Projection {
  /** A field that is output as a column, without the parts of its row that EXCEPT left out. */
  private record Expansion(FieldPath field, List<FieldPath> except) {
    boolean shows(FieldPath path) {
      return field.overlaps(path) && except.stream().noneMatch(path::startsWith);
    }
  }

  private final InputSchema input;
  private final NameMap<Term> columns;
  private final Binder binder;
  private final NameMap<OutputColumn> outputs = new NameMap<>();
  private final NameMap<Term> aliases = new NameMap<>();
  private final Set<String> refusedAliases = new HashSet<>();
  private final FieldEdits fields;

  /** Edits of fields. Each path starts with a column's name. */
  private final List<Edit> edits = new ArrayList<>();

  /** The outputs that {@code address.*} gave. */
  private final Map<String, Expansion> expanded = new LinkedHashMap<>();

  private boolean complete = true;

  Projection(InputSchema input, NameMap<Term> columns, Binder binder) {
    this.input = input;
    this.columns = columns;
    this.binder = binder;
    this.fields = new FieldEdits(binder);
  }

  /** Fields are edited last, so that no order of the items can bring an old value back. */
  void layOut(List<ProjectionItem> items) {
    items.forEach(this::add);
    Map<String, List<Edit>> byOutput = new LinkedHashMap<>();
    for (Edit edit : edits) {
      String output = editedOutput(edit);
      if (output != null) {
        byOutput.computeIfAbsent(output, unused -> new ArrayList<>()).add(edit.inner());
      }
    }
    byOutput.forEach(this::edit);
  }

  private void add(ProjectionItem item) {
    if (item instanceof AllFields all) {
      addFields(all);
      return;
    }
    if (item instanceof AllColumns all) {
      addAll(all);
      return;
    }
    var one = (OneColumn) item;
    Term term = binder.bind(one.expression());
    Identifier alias = one.alias();
    if (term == null) {
      complete = false;
      if (alias != null) {
        refusedAliases.add(alias.name());
      }
    } else if (alias == null) {
      addPlain(one, term);
    } else if (one.field() != null) {
      edits.add(
          new Edit(
              FieldPath.of(alias).then(one.field()), new FieldEdits.Value(one.expression(), term)));
    } else {
      addAliased(alias, one.expression(), term);
    }
  }

  List<OutputColumn> outputs() {
    return outputs.values();
  }

  NameMap<Term> aliases() {
    return aliases;
  }

  Set<String> refusedAliases() {
    return refusedAliases;
  }

  /** Whether every item could be bound. */
  boolean isComplete() {
    return complete;
  }

  private void addAll(AllColumns all) {
    Set<Term> leftOut = new HashSet<>();
    for (Identifier name : all.except()) {
      Optional.ofNullable(column(name)).ifPresent(leftOut::add);
    }
    for (FieldPath path : all.exceptFields()) {
      if (column(path.first()) != null) {
        edits.add(new Edit(path, null));
      }
    }
    // An earlier alias replaces the column, so * must not output its raw values as well.
    for (String alias : aliases.names()) {
      List<String> shadowed = columns.matches(alias);
      if (shadowed.size() == 1) {
        leftOut.add(requireNonNull(columns.get(shadowed.get(0))));
      }
    }
    for (String name : columns.names()) {
      Term column = requireNonNull(columns.get(name));
      if (leftOut.contains(column)) {
        continue;
      }
      if (expanded.keySet().stream().anyMatch(name::equalsIgnoreCase)) {
        refuseClash(all.offset(), name);
      } else if (outputs.get(name) == null) {
        put(name, new Identifier(all.offset(), name, true), column);
      }
    }
  }

  /** A source column, or null after recording a mistake. */
  private @Nullable Term column(Identifier name) {
    try {
      return new Scope(List.of(columns)).resolve(name.name());
    } catch (BindException e) {
      binder.refuse(name.offset(), e.getMessage());
      return null;
    }
  }

  private void addFields(AllFields all) {
    Expression written = all.row().first();
    Term row = column(all.row().first());
    for (Identifier name : all.row().rest().names()) {
      int index = row == null ? -1 : fields.find(row, name);
      row = row == null || index < 0 ? null : fields.field(row, index);
      written = FieldEdits.written(written, name);
    }
    if (row == null || !fields.isRow(row, all.offset())) {
      complete = false;
      return;
    }
    List<Edit> drops = all.except().stream().map(path -> new Edit(path, null)).toList();
    List<FieldPath> except = all.except().stream().map(all.row()::then).toList();
    row = fields.apply(row, drops);
    written = drops.isEmpty() ? written : FieldEdits.written(written, drops);
    for (int i = 0; i < row.type().fields().size(); i++) {
      var name = new Identifier(all.offset(), row.type().fields().get(i).name(), true);
      if (!aliases.matches(name.name()).isEmpty()) {
        // As under *, an earlier alias takes the field's place.
        continue;
      }
      if (!outputs.matches(name.name()).isEmpty()) {
        refuseClash(all.offset(), name.name());
        continue;
      }
      put(name.name(), FieldEdits.written(written, name), fields.field(row, i));
      expanded.put(name.name(), new Expansion(all.row().then(FieldPath.of(name)), except));
    }
  }

  private void refuseClash(int offset, String name) {
    binder.refuse(
        offset,
        "there is already an output column named '" + name + "'; leave one out with EXCEPT");
  }

  /** The output column that an edit changes, or null if there is none. */
  private @Nullable String editedOutput(Edit edit) {
    Identifier column = edit.path().first();
    expanded.forEach(
        (name, expansion) -> {
          if (expansion.shows(edit.path())) {
            binder.refuse(
                column.offset(),
                "%s would also be output unchanged, in the column '%s' from .*; leave that out with EXCEPT after the .*"
                    .formatted(edit.path(), name));
          }
        });
    List<String> matches = outputs.matches(column.name());
    try {
      if (!matches.isEmpty()) {
        return Scope.single(column.name(), matches);
      }
      // Adding the column here would output all its other fields, which the rule never asked for.
      if (edit.value() != null && complete) {
        String nearest = NearestName.hint(column.name(), outputs.names());
        throw new BindException(
            "'%s' is not an output column, so it has no field to replace%s"
                .formatted(column.name(), nearest.isEmpty() ? "; list it, or add *" : nearest));
      }
    } catch (BindException e) {
      binder.refuse(column.offset(), e.getMessage());
    }
    return null;
  }

  /**
   * As with whole columns, a filter sees what AS replaced, and still reads what EXCEPT left out.
   */
  private void edit(String name, List<Edit> own) {
    OutputColumn column = requireNonNull(outputs.get(name));
    Term edited = fields.apply(column.term(), own);
    put(name, FieldEdits.written(column.written(), own), edited);
    List<Edit> replacements = own.stream().filter(edit -> edit.value() != null).toList();
    if (replacements.size() == own.size()) {
      aliases.put(name, edited);
    } else if (!replacements.isEmpty()) {
      aliases.put(name, fields.apply(column.term(), replacements));
    }
  }

  private void addPlain(OneColumn item, Term term) {
    if (!(term.operation() instanceof TermOperation.Input source)) {
      binder.refuse(item.offset(), "a computed column needs a name: add AS and an alias");
      return;
    }
    String name = input.field(source.index()).name();
    OutputColumn earlier = outputs.get(name);
    if (earlier == null) {
      put(name, item.expression(), term);
    } else if (!earlier.term().equals(term)) {
      binder.refuse(
          item.offset(),
          "there is already an output column named '" + name + "'; give this one an alias");
    }
  }

  private void addAliased(Identifier alias, Expression written, Term term) {
    List<String> replaced = outputs.matches(alias.name());
    try {
      String name = replaced.isEmpty() ? alias.name() : Scope.single(alias.name(), replaced);
      put(name, written, term);
      aliases.put(name, term);
      expanded.remove(name);
    } catch (BindException e) {
      binder.refuse(alias.offset(), e.getMessage());
    }
  }

  private void put(String name, Expression written, Term term) {
    if (term.operation() instanceof TermOperation.Input source) {
      int index = source.index();
      var field = new Field(name, term.type(), input.field(index).nullable());
      outputs.put(
          name,
          new OutputColumn(field, written, term, index < input.columns().size() ? index : -1));
    } else {
      DataType type = withoutNullType(term.type());
      outputs.put(
          name,
          new OutputColumn(
              Field.of(name, type), written, binder.binding("CAST").cast(term, type), -1));
    }
  }

  /** No sink has a type for a bare NULL, so it becomes text, as in PostgreSQL. */
  private static DataType withoutNullType(DataType type) {
    if (type.kind() == Kind.NULL) {
      return DataType.STRING;
    }
    List<Field> fields =
        type.fields().stream()
            .map(field -> new Field(field.name(), withoutNullType(field.type()), field.nullable()))
            .toList();
    return new DataType(type.kind(), type.precision(), type.scale(), fields);
  }
}
