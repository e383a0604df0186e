package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.STRING;
import static dev.beamcdc.function.Family.VARIANT;

import com.google.common.collect.Lists;
import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.Notation;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.TermOperation;
import dev.beamcdc.function.builtin.JsonEditor.Mode;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Variant;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Section("JSON")
final class JsonEditFunctions {
  private static final String SAME_TYPE = "STRING for text, VARIANT for a VARIANT";

  private JsonEditFunctions() {}

  @SqlFunction(
      name = "JSON_REPLACE",
      notation = Notation.WITH_LAMBDAS,
      usage = "JSON_REPLACE(json STRING | VARIANT, path, value, ...)",
      returns = SAME_TYPE,
      description =
          "The JSON with the value in each place that the path reaches. A NULL value becomes JSON"
              + " null. The value can be a lambda, which gets the old value as a VARIANT. Invalid"
              + " JSON is an error. See [Editing JSON](language.md#editing-json).",
      examples = {
        "JSON_REPLACE('{\"a\": 1}', '$.a', 2, '$.b', 3) => \"{\\\"a\\\":2}\"",
        "JSON_REPLACE(PARSE_JSON('[\"x\", \"y\"]'), '$[*]', v -> UPPER(v)) => [\"X\",\"Y\"]"
      })
  static Term replace(
      Binding call, @Accepts({VARIANT, STRING}) Term json, Term path, Term value, Term... more) {
    return onText(
        call, json, text -> put(call, Mode.REPLACE, text, Lists.asList(path, value, more)));
  }

  @SqlFunction(
      name = "JSON_SET",
      notation = Notation.WITH_LAMBDAS,
      usage = "JSON_SET(json STRING | VARIANT, path, value, ...)",
      returns = SAME_TYPE,
      description =
          "As JSON_REPLACE, but if only the path's last step is missing, the value is added: as a"
              + " member of the object, or at the end of the array. A lambda then gets NULL.",
      examples =
          "JSON_SET(PARSE_JSON('{\"a\": 1}'), '$.a[1]', 2, '$.b', TRUE) => {\"a\":[1,2],\"b\":true}")
  static Term set(
      Binding call, @Accepts({VARIANT, STRING}) Term json, Term path, Term value, Term... more) {
    return onText(call, json, text -> put(call, Mode.SET, text, Lists.asList(path, value, more)));
  }

  @SqlFunction(
      name = "JSON_REMOVE",
      usage = "JSON_REMOVE(json STRING | VARIANT, path, ...)",
      returns = SAME_TYPE,
      description =
          "The JSON without the members and elements that the paths reach. Invalid JSON is an error.",
      examples =
          "JSON_REMOVE(PARSE_JSON('[{\"id\": 1, \"ssn\": \"078\"}]'), '$[*].ssn') => [{\"id\":1}]")
  static Term remove(
      Binding call,
      @Accepts({VARIANT, STRING}) Term json,
      @Accepts(STRING) Term path,
      @Accepts(STRING) Term... more) {
    List<Term> edits = new ArrayList<>();
    for (Term written : Lists.asList(path, more)) {
      edits.add(path(call, written));
      if (written.literalValue() instanceof String text
          && JsonPath.Edited.parse(text).segments().isEmpty()) {
        throw new BindException(written, "the path is the whole document, which cannot be removed");
      }
      edits.add(Term.constant(DataType.NULL, null));
    }
    return onText(call, json, text -> withValues(call, Mode.REMOVE, text, edits));
  }

  /** A VARIANT is edited as its JSON text. */
  private static Term onText(Binding call, Term json, UnaryOperator<Term> edit) {
    if (json.kind() != Kind.VARIANT) {
      return edit.apply(json);
    }
    Term text = call.apply(ScalarKernel.ofValue(Variant::toString), DataType.STRING, json);
    return call.apply(ScalarKernel.ofValue(Variant::parse), DataType.VARIANT, edit.apply(text));
  }

  private static Term put(Binding call, Mode mode, Term json, List<Term> pairs) {
    if (pairs.size() % 2 != 0) {
      throw BindException.wrongCount(call.function(), pairs.size() + 1, "each path needs a value");
    }
    Term text = json;
    List<Term> edits = new ArrayList<>();
    for (List<Term> pair : Lists.partition(pairs, 2)) {
      Term path = path(call, pair.get(0));
      Term value = pair.get(1);
      if (value.operation() instanceof TermOperation.Lambda) {
        text = withLambda(call, mode, withValues(call, mode, text, edits), path, value);
        edits.clear();
      } else if (value.type().holdsOpaque()) {
        throw new BindException(value, "a value of an unknown type can only pass through");
      } else {
        edits.addAll(List.of(path, value));
      }
    }
    return withValues(call, mode, text, edits);
  }

  private static Term path(Binding call, Term path) {
    if (!path.kind().isText() && path.kind() != Kind.NULL) {
      throw new BindException(path, "expected a JSON path here, such as '$.name'");
    }
    return call.prepare(path, JsonPath.Edited.class);
  }

  /**
   * @param edits paths and values in turn, which are applied one after another
   */
  private static Term withValues(Binding call, Mode mode, Term json, List<Term> edits) {
    if (edits.isEmpty()) {
      return json;
    }
    boolean splices = call.optimised();
    Kernel kernel =
        run -> {
          var splicers = new JsonSplicer[run.argumentCount()];
          for (int i = 1; splices && i < splicers.length; i += 2) {
            if (run.argument(i).isConstant()
                && run.argument(i).get(0) instanceof JsonPath.Edited path) {
              splicers[i] = new JsonSplicer(path, mode);
            }
          }
          run.computeEachRow(
              row -> {
                String text = (String) run.argument(0).getObject(row);
                for (int i = 1; i < run.argumentCount(); i += 2) {
                  var path = (JsonPath.Edited) run.argument(i).getObject(row);
                  String value = toJson(run.argument(i + 1).get(row), run.argument(i + 1).type());
                  text =
                      splicers[i] != null
                          ? splicers[i].edit(text, value)
                          : JsonEditor.edit(text, path, mode, () -> value);
                }
                return text;
              });
        };
    return call.apply(
        kernel,
        DataType.STRING,
        Stream.concat(Stream.of(json), edits.stream()).toList(),
        index -> index > 0 && index % 2 == 0);
  }

  /** One pass collects the old values, the lambda runs on those of all rows, and a second edits. */
  private static Term withLambda(Binding call, Mode mode, Term json, Term path, Term lambda) {
    Term old =
        call.apply(
            ScalarKernel.ofValues(
                (String text, JsonPath.Edited places) -> JsonEditor.oldValues(text, places, mode)),
            DataType.array(DataType.VARIANT),
            json,
            path);
    Term values = call.forEach(old, lambda);
    DataType type = values.type().elementType();
    Kernel kernel =
        run ->
            run.computeEachRow(
                row -> {
                  Iterator<?> next = ((List<?>) run.argument(2).getObject(row)).iterator();
                  return JsonEditor.edit(
                      (String) run.argument(0).getObject(row),
                      (JsonPath.Edited) run.argument(1).getObject(row),
                      mode,
                      () -> toJson(next.next(), type));
                });
    return call.apply(kernel, DataType.STRING, json, path, values);
  }

  /** As CAST to VARIANT does, this makes a DECIMAL a number. */
  private static String toJson(@Nullable Object value, DataType type) {
    if (value == null) {
      return "null";
    }
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : JsonValues.toJson(value, type);
  }
}
