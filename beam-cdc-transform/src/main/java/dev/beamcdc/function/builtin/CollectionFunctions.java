package dev.beamcdc.function.builtin;

import static dev.beamcdc.function.Family.ARRAY;
import static dev.beamcdc.function.Family.MAP;

import com.google.common.collect.Lists;
import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueSize;
import dev.beamcdc.types.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Section("Arrays, maps and rows")
final class CollectionFunctions {
  private CollectionFunctions() {}

  @SqlFunction(
      name = "ARRAY",
      usage = "ARRAY[value, ...]",
      returns = "ARRAY of the common type",
      description = "An array of the values.",
      examples = "ARRAY[1, NULL] => [1,null]")
  static Term array(Binding call, Term... values) {
    List<Term> elements = call.unify(known(values));
    return construct(call, DataType.array(typeOf(elements)), elements, list -> list);
  }

  @SqlFunction(
      name = "MAP",
      usage = "MAP[key, value, ...]",
      returns = "MAP of the common types",
      description =
          "A map of the pairs. If a key is repeated, its last value is used. A NULL key is"
              + " an error.",
      examples = "MAP['a', 1, 'b', 2] => {\"a\":1,\"b\":2}")
  static Term map(Binding call, Term... pairs) {
    if (pairs.length % 2 != 0) {
      throw new BindException("a map needs a value for each key");
    }
    List<List<Term>> entries = Lists.partition(known(pairs), 2);
    List<Term> keys =
        Comparison.comparable(call, Lists.transform(entries, entry -> entry.get(0)), true);
    List<Term> values = call.unify(Lists.transform(entries, entry -> entry.get(1)));
    return construct(
        call,
        DataType.map(typeOf(keys), typeOf(values)),
        Stream.concat(keys.stream(), values.stream()).toList(),
        CollectionFunctions::toMap);
  }

  private static Map<Object, @Nullable Object> toMap(List<@Nullable Object> keysThenValues) {
    int size = keysThenValues.size() / 2;
    Map<Object, Object> firstOfEqualKeys = new TreeMap<>(Values::compare);
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < size; i++) {
      Object key = keysThenValues.get(i);
      if (key == null) {
        throw new ValueException("a map's key cannot be NULL");
      }
      map.put(firstOfEqualKeys.computeIfAbsent(key, first -> first), keysThenValues.get(size + i));
    }
    return map;
  }

  @SqlFunction(
      name = "ROW",
      returns = "ROW",
      description = "A row whose fields are named f0, f1 and so on.",
      examples = "ROW(1, 'a') => {\"f0\":1,\"f1\":\"a\"}")
  static Term row(Binding call, Term value, Term... more) {
    List<Term> values = known(Lists.asList(value, more).toArray(Term[]::new));
    List<Field> fields =
        IntStream.range(0, values.size())
            .mapToObj(i -> Field.of("f" + i, values.get(i).type()))
            .toList();
    return construct(call, DataType.row(fields), values, list -> list);
  }

  @SqlFunction(
      name = "ROW AS",
      usage = "ROW(value AS name, ...)",
      returns = "ROW",
      description =
          "A row with named fields. A field without AS is named by its position, as in ROW.",
      examples = "ROW(1 AS id, 'a') => {\"id\":1,\"f1\":\"a\"}")
  static Term namedRow(Binding call, Term value, Term name, Term... more) {
    List<Term> values = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (List<Term> pair : Lists.partition(Lists.asList(value, name, more), 2)) {
      if (pair.size() < 2 || !(pair.get(1).literalValue() instanceof String text)) {
        throw new BindException("write ROW(value AS name, ...)");
      }
      if (!taken.add(text.toLowerCase(Locale.ROOT))) {
        throw new BindException("the ROW has two fields named '" + text + "'");
      }
      values.add(pair.get(0));
      fields.add(Field.of(text, pair.get(0).type()));
    }
    return construct(call, DataType.row(fields), known(values.toArray(Term[]::new)), list -> list);
  }

  private static List<Term> known(Term[] values) {
    for (Term value : values) {
      if (value.type().holdsOpaque()) {
        throw new BindException(value, "a value of an unknown type can only pass through");
      }
    }
    return List.of(values);
  }

  private static DataType typeOf(List<Term> alike) {
    return alike.isEmpty() ? DataType.NULL : alike.get(0).type();
  }

  private static Term construct(
      Binding call,
      DataType type,
      List<Term> parts,
      Function<List<@Nullable Object>, Object> assembly) {
    Kernel kernel =
        run ->
            run.computeEachRow(
                row -> {
                  List<@Nullable Object> values = new ArrayList<>(run.argumentCount());
                  long size = 0;
                  for (int i = 0; i < run.argumentCount(); i++) {
                    values.add(run.argument(i).get(row));
                    size =
                        Limits.checkValueSize(
                            size + ValueSize.OF_ELEMENT + ValueSize.of(values.get(i)));
                  }
                  return assembly.apply(values);
                });
    return call.apply(kernel, type, parts, index -> true);
  }

  @SqlFunction(
      name = "CARDINALITY",
      returns = "INT",
      description = "The number of elements or entries.",
      examples = "CARDINALITY(ARRAY[5, NULL]) => 2")
  static Term cardinality(Binding call, @Accepts({ARRAY, MAP}) Term collection) {
    return call.apply(
        ScalarKernel.ofValue(
            value -> value instanceof Map<?, ?> map ? map.size() : ((List<?>) value).size()),
        DataType.INT,
        collection);
  }

  @SqlFunction(
      name = "ARRAY_CONTAINS",
      returns = "BOOLEAN",
      description = "Whether an element equals the value. A NULL value matches a NULL element.",
      examples = "ARRAY_CONTAINS(ARRAY[1, 2], 2) => true")
  static Term contains(Binding call, @Accepts(ARRAY) Term array, Term value) {
    Kernel kernel =
        ScalarKernel.ofValues((List<?> elements, Object wanted) -> position(elements, wanted) > 0);
    return call.apply(kernel, DataType.BOOLEAN, alike(call, array, value), index -> index == 1);
  }

  @SqlFunction(
      name = "ARRAY_POSITION",
      returns = "INT",
      description =
          "The position of the first element that equals the value, counted from 1, or 0 if"
              + " there is none.",
      examples = "ARRAY_POSITION(ARRAY['a', 'b'], 'b') => 2")
  static Term position(Binding call, @Accepts(ARRAY) Term array, Term value) {
    Kernel kernel =
        ScalarKernel.ofValues((List<?> elements, Object wanted) -> position(elements, wanted));
    return call.apply(kernel, DataType.INT, alike(call, array, value), index -> false);
  }

  private static int position(List<?> elements, @Nullable Object wanted) {
    int position = 1;
    for (Object element : elements) {
      if ((element instanceof Number a && wanted instanceof Number b)
          ? Comparison.compareNumbers(a, b) == 0
          : Values.equal(element, wanted)) {
        return position;
      }
      position++;
    }
    return 0;
  }

  private static List<Term> alike(Binding call, Term array, Term value) {
    if (value.kind().isNumeric() && array.type().elementType().kind().isNumeric()) {
      // Their common type may be DOUBLE, in which different numbers become equal.
      return List.of(array, value);
    }
    Term wanted = Comparison.comparableWith(call, value, array.type().elementType());
    return List.of(call.cast(array, DataType.array(wanted.type())), wanted);
  }

  @SqlFunction(
      name = "ELEMENT",
      returns = "the element type",
      description = "The only element; NULL if there is none, and an error if there are more.",
      examples = "ELEMENT(ARRAY[7]) => 7")
  static Term element(Binding call, @Accepts(ARRAY) Term array) {
    return call.apply(
        ScalarKernel.ofValue(CollectionFunctions::onlyElement), array.type().elementType(), array);
  }

  private static @Nullable Object onlyElement(List<?> elements) {
    if (elements.size() > 1) {
      throw new ValueException("the array has more than one element");
    }
    return elements.isEmpty() ? null : elements.get(0);
  }
}
