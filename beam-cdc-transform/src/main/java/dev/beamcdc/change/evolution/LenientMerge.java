package dev.beamcdc.change.evolution;

import com.google.common.collect.Iterables;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** The {@code lenient} schema change: add columns, widen them without loss, and drop none. */
public final class LenientMerge {
  private LenientMerge() {}

  /**
   * The schema that holds rows of both versions. A column keeps its first spelling, and the default
   * with which it was added, since that is what older rows hold.
   *
   * @throws ChangeException if the keys differ, or no type holds both versions of a column
   */
  public static TableSchema of(TableSchema older, TableSchema newer) {
    return of(older, newer, Widening::of);
  }

  /** The same, with another choice of the type for a column's older and newer one. */
  static TableSchema of(
      TableSchema older,
      TableSchema newer,
      BiFunction<DataType, DataType, Optional<DataType>> types) {
    List<Field> columns = new ArrayList<>();
    Map<String, String> defaults = new LinkedHashMap<>();
    Map<String, String> spellings = new HashMap<>();
    int[] inNewer = match(older, newer);
    for (int i = 0; i < inNewer.length; i++) {
      Field column = older.columns().get(i);
      if (inNewer[i] < 0) {
        columns.add(Field.of(column.name(), column.type()));
      } else {
        Field later = newer.columns().get(inNewer[i]);
        columns.add(widen(column, later, types));
        spellings.put(later.name(), column.name());
        copyDefault(older, column, defaults);
      }
    }
    for (Field column : newer.columns()) {
      if (spellings.putIfAbsent(column.name(), column.name()) == null) {
        columns.add(Field.of(column.name(), column.type()));
        copyDefault(newer, column, defaults);
      }
    }
    return TableSchema.of(columns)
        .withPrimaryKey(key(older.primaryKey(), respell(newer.primaryKey(), spellings)))
        .withPartitionKeys(respell(newer.partitionKeys(), spellings))
        .withOptions(newer.options())
        .withDefaults(defaults)
        .withLogicalTypes(logicalTypes(columns, older, newer));
  }

  /**
   * For each column of one schema, the same column in another or -1. Letter case matters only if
   * several names match.
   */
  public static int[] match(TableSchema schema, TableSchema other) {
    int[] matches = new int[schema.columns().size()];
    for (int i = 0; i < matches.length; i++) {
      matches[i] = match(schema, i, other);
    }
    return matches;
  }

  public static int match(TableSchema schema, int column, TableSchema other) {
    int found = other.indexOf(schema.columns().get(column).name());
    return found >= 0 && schema.indexOf(other.columns().get(found).name()) == column ? found : -1;
  }

  private static Field widen(
      Field a, Field b, BiFunction<DataType, DataType, Optional<DataType>> types) {
    DataType type =
        types
            .apply(a.type(), b.type())
            .orElseThrow(
                () ->
                    new ChangeException(
                        "column '%s' is both %s and %s, and no type holds both; CAST it to one"
                            .formatted(a.name(), a.type(), b.type())));
    return new Field(a.name(), type, a.nullable() || b.nullable());
  }

  /**
   * Keeps a column's logical type only if all versions that have the column agree on it, and
   * gathers its {@link NativeType}s.
   */
  private static Map<String, String> logicalTypes(
      List<Field> columns, TableSchema older, TableSchema newer) {
    Map<String, String> merged = new LinkedHashMap<>();
    for (Field column : columns) {
      Set<String> names = new LinkedHashSet<>();
      for (TableSchema version : List.of(older, newer)) {
        int index = version.indexOf(column.name());
        // A column without a type has no values that its type would have to hold.
        if (index >= 0 && version.columns().get(index).type().kind() != Kind.NULL) {
          names.add(version.logicalTypes().getOrDefault(version.columns().get(index).name(), ""));
        }
      }
      if (names.stream().anyMatch(NativeType::isNative)) {
        merged.put(column.name(), NativeType.merge(List.copyOf(names)));
      } else if (names.size() == 1 && !names.contains("")) {
        merged.put(column.name(), Iterables.getOnlyElement(names));
      }
    }
    return merged;
  }

  private static List<String> key(List<String> older, List<String> newer) {
    if (!older.equals(newer)) {
      throw new ChangeException(
          "the key is both (%s) and (%s); choose one with primary-keys, or %s"
              .formatted(String.join(", ", older), String.join(", ", newer), KeyDerivation.RELOAD));
    }
    return older;
  }

  private static List<String> respell(List<String> names, Map<String, String> spellings) {
    return names.stream().map(name -> spellings.getOrDefault(name, name)).toList();
  }

  private static void copyDefault(TableSchema schema, Field column, Map<String, String> defaults) {
    String json = schema.defaults().get(column.name());
    if (json != null) {
      defaults.put(column.name(), json);
    }
  }
}
