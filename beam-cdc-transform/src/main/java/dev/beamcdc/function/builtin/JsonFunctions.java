package dev.beamcdc.function.builtin;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Family;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.builtin.JsonPathKernel.Question;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.Variant;
import org.jspecify.annotations.Nullable;

@Section("JSON")
final class JsonFunctions {
  private JsonFunctions() {}

  @SqlFunction(
      name = "PARSE_JSON",
      description =
          "The JSON as a VARIANT. Invalid JSON, or a key that appears twice in an object,"
              + " is an error.",
      examples = "PARSE_JSON('{\"a\": [1, 2.50]}') => {\"a\":[1,2.50]}")
  static Variant parseJson(String json) {
    return parseJson(json, false);
  }

  @SqlFunction(
      name = "PARSE_JSON",
      description =
          "The same, but if `allowDuplicateKeys` is TRUE, a repeated key is accepted and"
              + " its last value is used.",
      examples = "PARSE_JSON('{\"a\": 1, \"a\": 2}', TRUE) => {\"a\":2}")
  static Variant parseJson(String json, boolean allowDuplicateKeys) {
    Limits.checkValueSize(json.length());
    return allowDuplicateKeys ? Variant.parse(json) : Variant.parseWithUniqueKeys(json);
  }

  @SqlFunction(
      name = "TRY_PARSE_JSON",
      description = "As PARSE_JSON, but NULL in place of its errors.",
      examples = "TRY_PARSE_JSON('{') => null")
  static @Nullable Variant tryParseJson(String json) {
    return tryParseJson(json, false);
  }

  @SqlFunction(
      name = "TRY_PARSE_JSON",
      description =
          "The same, but if `allowDuplicateKeys` is TRUE, a repeated key is accepted and"
              + " its last value is used.",
      examples = "TRY_PARSE_JSON('{\"a\": 1, \"a\": 2}', FALSE) => null")
  static @Nullable Variant tryParseJson(String json, boolean allowDuplicateKeys) {
    try {
      return parseJson(json, allowDuplicateKeys);
    } catch (ValueException e) {
      return null;
    }
  }

  @SqlFunction(
      name = "JSON_EXISTS",
      returns = "BOOLEAN",
      description =
          "Whether the path reaches a value, JSON null included; FALSE for invalid JSON. A path is `$` followed by `.name`, `['name']`, `[index]` from 0, or `[*]`.",
      examples = "JSON_EXISTS('{\"vip\": null}', '$.vip') => true")
  static Term jsonExists(
      Binding call, @Accepts(Family.STRING) Term json, @Accepts(Family.STRING) Term path) {
    return ask(call, Question.EXISTS, DataType.BOOLEAN, json, path);
  }

  @SqlFunction(
      name = "JSON_VALUE",
      returns = "STRING",
      description =
          "The value at the path: a scalar as text, and an object or array as compact JSON."
              + " A path with a wildcard gives a JSON array of the matches. NULL for invalid JSON,"
              + " JSON null or no match.",
      examples = {
        "JSON_VALUE('{\"legs\": [{\"fare\": 120.50}]}', '$.legs[0].fare') => \"120.50\"",
        "JSON_VALUE('[{\"n\": 1}, {\"n\": 2}]', '$[*].n') => \"[1,2]\""
      })
  static Term jsonValue(
      Binding call, @Accepts(Family.STRING) Term json, @Accepts(Family.STRING) Term path) {
    return ask(call, Question.VALUE, DataType.STRING, json, path);
  }

  private static Term ask(Binding call, Question question, DataType type, Term json, Term path) {
    Term prepared = call.prepare(path, JsonPath.class);
    if (call.optimised() && prepared.constantValue() instanceof JsonPath constant) {
      return call.apply(new JsonPathKernel(question, constant), type, json);
    }
    return call.apply(
        ScalarKernel.<String, JsonPath>ofValues(question::askParser), type, json, prepared);
  }

  @SqlFunction(
      name = "TO_JSON",
      returns = "STRING",
      description = "The value as compact JSON, in the same form as in a table-json file.",
      examples = "TO_JSON(MAP['a', ARRAY[1]]) => \"{\\\"a\\\":[1]}\"")
  static Term toJson(Binding call, Term value) {
    DataType type = value.type();
    if (type.holdsOpaque()) {
      throw new BindException(value, "a value of an unknown type can only pass through");
    }
    Kernel kernel =
        run -> {
          try (var writer = new JsonTextWriter()) {
            run.computeEachRow(
                row ->
                    Limits.checkValueSize(
                        writer.write(requireNonNull(run.argument(0).get(row)), type)));
          }
        };
    return call.apply(kernel, DataType.STRING, value);
  }
}
