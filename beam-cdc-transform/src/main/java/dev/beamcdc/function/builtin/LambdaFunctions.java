package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.ARRAY;
import static dev.beamcdc.function.Family.MAP;
import static dev.beamcdc.function.Family.VARIANT;

import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Notation;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueSize;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Section("Arrays, maps and rows")
final class LambdaFunctions {
  private static final DataType ELEMENTS = DataType.array(DataType.VARIANT);
  private static final DataType MEMBERS = DataType.map(DataType.STRING, DataType.VARIANT);

  private LambdaFunctions() {}

  /** Events without a schema bring their arrays and maps as VARIANTs. */
  private static Term collection(Binding call, Term value, DataType ofVariant) {
    return value.kind() == Kind.VARIANT ? call.cast(value, ofVariant) : value;
  }

  @SqlFunction(
      name = "TRANSFORM",
      notation = Notation.WITH_LAMBDAS,
      usage = "TRANSFORM(array, x -> value)",
      returns = "ARRAY of the value's type",
      description = "An array of the lambda's value for each element, including NULL elements.",
      examples = "TRANSFORM(ARRAY[1, NULL, 3], x -> x * 10) => [10,null,30]")
  static Term transform(Binding call, @Accepts({ARRAY, VARIANT}) Term array, Term lambda) {
    return call.forEach(collection(call, array, ELEMENTS), lambda);
  }

  @SqlFunction(
      name = "FILTER",
      notation = Notation.WITH_LAMBDAS,
      usage = "FILTER(array, x -> condition)",
      returns = "ARRAY of the same elements",
      description = "The elements for which the condition is TRUE, in their order.",
      examples = "FILTER(ARRAY[5, NULL, -6, 7], x -> x > 0) => [5,7]")
  static Term filter(Binding call, @Accepts({ARRAY, VARIANT}) Term elements, Term lambda) {
    Term array = collection(call, elements, ELEMENTS);
    Term verdicts = call.forEach(array, lambda);
    DataType verdict = verdicts.type().elementType();
    if (verdict.kind() != Kind.BOOLEAN && verdict.kind() != Kind.NULL) {
      throw new BindException(lambda, "a condition must be BOOLEAN, not " + verdict);
    }
    return call.apply(ScalarKernel.ofValues(LambdaFunctions::kept), array.type(), array, verdicts);
  }

  private static List<?> kept(List<?> elements, List<?> verdicts) {
    List<@Nullable Object> kept = new ArrayList<>();
    Iterator<?> verdict = verdicts.iterator();
    for (Object element : elements) {
      if (verdict.next() instanceof Boolean passes && passes) {
        kept.add(element);
      }
    }
    return kept;
  }

  @SqlFunction(
      name = "TRANSFORM_VALUES",
      notation = Notation.WITH_LAMBDAS,
      usage = "TRANSFORM_VALUES(map, (k, v) -> value)",
      returns = "MAP of the same keys and the value's type",
      description = "A map with the same keys, and the lambda's value for each.",
      examples =
          "TRANSFORM_VALUES(MAP['a', 1, 'b', 2], (k, v) -> k || v) => {\"a\":\"a1\",\"b\":\"b2\"}")
  static Term transformValues(Binding call, @Accepts({MAP, VARIANT}) Term entries, Term lambda) {
    Term map = collection(call, entries, MEMBERS);
    Term values = call.forEach(map, lambda);
    return call.apply(
        ScalarKernel.ofValues(LambdaFunctions::withValues),
        DataType.map(map.type().keyType(), values.type().elementType()),
        map,
        values);
  }

  private static Map<?, ?> withValues(Map<?, ?> map, List<?> values) {
    Map<Object, @Nullable Object> result = new LinkedHashMap<>();
    Iterator<?> value = values.iterator();
    map.forEach((key, old) -> result.put(key, value.next()));
    Limits.checkValueSize(ValueSize.of(result));
    return result;
  }
}
