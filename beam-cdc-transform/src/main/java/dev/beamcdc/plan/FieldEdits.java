package dev.beamcdc.plan;

import com.google.common.collect.Lists;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.Term;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.Expression.FunctionCall;
import dev.beamcdc.syntax.Expression.Identifier;
import dev.beamcdc.syntax.Expression.Literal;
import dev.beamcdc.syntax.FieldPath;
import dev.beamcdc.syntax.NearestName;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Replaces and drops fields of a ROW, at any depth. */
final class FieldEdits {
  /** The name in errors and lineage. */
  private static final String FUNCTION = "ROW";

  /** An expression and its term. */
  record Value(Expression written, Term term) {}

  /**
   * @param path the field, starting from the row
   * @param value null to drop the field
   */
  record Edit(FieldPath path, @Nullable Value value) {
    Edit inner() {
      return new Edit(path.rest(), value);
    }
  }

  private final Binder binder;

  FieldEdits(Binder binder) {
    this.binder = binder;
  }

  /** The edits as one expression, by which rules and keys are compared. It is never bound. */
  static Expression written(Expression row, List<Edit> edits) {
    List<Expression> parts = new ArrayList<>(List.of(row));
    for (Edit edit : edits) {
      List<Expression> details = new ArrayList<>();
      for (Identifier name : edit.path().names()) {
        details.add(new Literal(name.offset(), DataType.STRING, name.name()));
      }
      if (edit.value() != null) {
        details.add(edit.value().written());
      }
      String action = edit.value() == null ? "DROP FIELD" : "SET FIELD";
      parts.add(new FunctionCall(row.offset(), action, details, true, 1, 1));
    }
    return new FunctionCall(row.offset(), "EDIT ROW", parts, true, 1, 1);
  }

  /** The expression {@code row.name}. */
  static Expression written(Expression row, Identifier name) {
    var text = new Literal(name.offset(), DataType.STRING, name.name());
    return new FunctionCall(name.offset(), "[]", List.of(row, text), true, 1, 1);
  }

  /** The position of a row's field, or -1 after recording a mistake. */
  int find(Term row, Identifier name) {
    if (!isRow(row, name.offset())) {
      return -1;
    }
    List<String> names = Lists.transform(row.type().fields(), Field::name);
    List<String> matches =
        names.contains(name.name())
            ? List.of(name.name())
            : names.stream().filter(name.name()::equalsIgnoreCase).toList();
    if (matches.size() != 1) {
      binder.refuse(
          name.offset(),
          "the ROW has no field '%s', only %s%s"
              .formatted(
                  name.name(), String.join(", ", names), NearestName.hint(name.name(), names)));
      return -1;
    }
    return names.indexOf(matches.get(0));
  }

  /** Records a mistake if the term is not a ROW. */
  boolean isRow(Term term, int offset) {
    if (term.kind() != Kind.ROW) {
      String advice =
          switch (term.kind()) {
            case ARRAY -> "; use TRANSFORM";
            case MAP -> "; use TRANSFORM_VALUES";
            case VARIANT, STRING, VARCHAR -> "; for JSON, use JSON_REPLACE or JSON_REMOVE";
            default -> "";
          };
      binder.refuse(offset, "only a ROW has fields, and this is " + term.type() + advice);
    }
    return term.kind() == Kind.ROW;
  }

  Term field(Term row, int index) {
    return binder.binding("[]").call("[]", row, Term.literal(DataType.INT, index + 1));
  }

  /** The edited row. An edit with a mistake is recorded and skipped. */
  Term apply(Term row, List<Edit> edits) {
    Map<Integer, List<Edit>> byField = new HashMap<>();
    for (Edit edit : edits) {
      int index = find(row, edit.path().first());
      if (index >= 0) {
        byField.computeIfAbsent(index, unused -> new ArrayList<>()).add(edit);
      }
    }
    if (byField.isEmpty()) {
      return row;
    }
    List<Field> fields = new ArrayList<>();
    List<Term> arguments = new ArrayList<>(List.of(row));
    // For each field of the result: its position in the row, or else minus its argument's.
    List<Integer> sources = new ArrayList<>();
    for (int i = 0; i < row.type().fields().size(); i++) {
      Field field = row.type().fields().get(i);
      List<Edit> own = byField.get(i);
      Term value = own == null ? null : edited(row, i, own);
      if (own == null) {
        fields.add(field);
        sources.add(i);
      } else if (value != null) {
        fields.add(Field.of(field.name(), value.type()));
        sources.add(-arguments.size());
        arguments.add(value);
      }
    }
    if (fields.isEmpty()) {
      binder.refuse(
          edits.get(0).path().first().offset(),
          "this leaves a ROW without fields; leave out the whole ROW");
      return row;
    }
    return assembled(DataType.row(fields), arguments, sources.stream().mapToInt(i -> i).toArray());
  }

  /** A field's new value, or null if it is dropped. The last value wins, also over EXCEPT. */
  private @Nullable Term edited(Term row, int index, List<Edit> edits) {
    Term value = null;
    boolean dropped = false;
    List<Edit> inner = new ArrayList<>();
    for (Edit edit : edits) {
      if (edit.path().isNested()) {
        inner.add(edit.inner());
      } else if (edit.value() != null) {
        value = edit.value().term();
      } else {
        dropped = true;
      }
    }
    if (value == null && dropped) {
      inner.stream()
          .filter(edit -> edit.value() != null)
          .forEach(
              edit ->
                  binder.refuse(
                      edit.path().first().offset(),
                      "EXCEPT leaves out the ROW that has this field"));
      return null;
    }
    DataType old = row.type().fields().get(index).type();
    if (value != null && value.kind() == Kind.NULL) {
      value = binder.binding("CAST").cast(value, old);
    }
    return apply(value != null ? value : field(row, index), inner);
  }

  /** A NULL row stays NULL, and its new values are not computed. */
  private Term assembled(DataType type, List<Term> arguments, int[] sources) {
    Kernel kernel =
        run ->
            run.computeEachRow(
                row -> {
                  List<?> old = (List<?>) run.argument(0).getObject(row);
                  List<@Nullable Object> values = new ArrayList<>(sources.length);
                  for (int source : sources) {
                    values.add(source >= 0 ? old.get(source) : run.argument(-source).get(row));
                  }
                  return values;
                });
    Binding call = binder.binding(FUNCTION);
    Term edited = call.apply(kernel, type, arguments, index -> index > 0);
    return arguments.size() == 1
        ? edited
        : call.call(
            "IF", call.call("IS NULL", arguments.get(0)), Term.constant(type, null), edited);
  }
}
