package dev.beamcdc.launcher.privacy;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.beamcdc.change.TableSchema;
import dev.beamcdc.launcher.privacy.Step.Into;
import dev.beamcdc.tooling.RuleInspector;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Expressions that hide all personal places of a column, and keep its type.
 *
 * @param oneToOne the one for a key, which must keep different values apart
 */
record MaskProposal(String plausible, String oneToOne) {
  private static final String VALUE = "value";

  /** A shorter column may not hold what FAKE makes. */
  private static final int LONGEST_FAKE = 46;

  private static final int FAKE_PHONE = 12;

  static MaskProposal of(TableSchema schema, Field column, List<Place> places, ColumnScan scan) {
    var writer = new Writer(scan, RuleInspector.holdsJson(schema, column.name()));
    Place first = places.get(0);
    String mask =
        places.stream().allMatch(it -> canReach(column.type(), it.path()))
            ? writer.mask(VALUE, column.type(), places, 0)
            : "NULL";
    boolean collides =
        first.path().isEmpty() && column.type().kind().isText() && !mask.startsWith("FAKE('email'");
    String oneToOne = collides ? "SCRAMBLE(value)" : mask;
    return new MaskProposal(
        schema.primaryKey().contains(column.name()) ? oneToOne : mask, oneToOne);
  }

  /** No function replaces a map's keys, and a path may be from another version of the column. */
  private static boolean canReach(DataType type, List<Step> path) {
    if (path.isEmpty() || path.get(0).into() == Into.JSON) {
      return !type.kind().isNested();
    }
    Step step = path.get(0);
    List<Step> rest = path.subList(1, path.size());
    return switch (type.kind()) {
      case ARRAY -> step.into() == Into.ELEMENT && canReach(type.elementType(), rest);
      case MAP -> step.into() == Into.MAP_VALUE && canReach(type.valueType(), rest);
      case ROW ->
          type.fields().stream()
              .anyMatch(field -> field.name().equals(step.name()) && canReach(field.type(), rest));
      default -> false;
    };
  }

  /**
   * @param isJson whether the database takes only JSON in this column
   */
  private record Writer(ColumnScan scan, boolean isJson) {
    /** The places' first so many steps lead to this value. */
    String mask(String value, DataType type, List<Place> places, int depth) {
      List<Place> inside = places.stream().filter(it -> it.path().size() > depth).toList();
      return switch (type.kind()) {
        case ARRAY -> {
          String each = "x" + depth;
          yield "TRANSFORM(%s, %s -> %s)"
              .formatted(value, each, mask(each, type.elementType(), inside, depth + 1));
        }
        case MAP -> {
          String each = "x" + depth;
          yield "TRANSFORM_VALUES(%s, (k%s, %s) -> %s)"
              .formatted(value, depth, each, mask(each, type.valueType(), inside, depth + 1));
        }
        case ROW ->
            unlessNull(
                value,
                type.fields().stream()
                    .map(field -> field(value, field, inside, depth))
                    .collect(joining(", ", "ROW(", ")")));
        default -> scalar(value, type, places, inside, depth);
      };
    }

    private String field(String row, Field field, List<Place> places, int depth) {
      String name = "`" + field.name().replace("`", "``") + "`";
      List<Place> own =
          places.stream().filter(it -> it.path().get(depth).name().equals(field.name())).toList();
      String value = row + "." + name;
      return (own.isEmpty() ? value : mask(value, field.type(), own, depth + 1)) + " AS " + name;
    }

    private String scalar(
        String value, DataType type, List<Place> places, List<Place> inside, int depth) {
      boolean isVariant = type.kind() == Kind.VARIANT;
      if ((isVariant || isJson) && inside.size() < places.size()) {
        return unlessNull(value, isVariant ? "PARSE_JSON('{}')" : "'{}'");
      }
      if (inside.isEmpty()) {
        return plain(value, type, places.get(0));
      }
      if (!isVariant && !isJson && scan.hadPlainValueAt(inside.get(0).path().subList(0, depth))) {
        return "SCRAMBLE(" + value + ")";
      }
      Map<String, List<Place>> byPath =
          inside.stream()
              .collect(groupingBy(it -> jsonPath(it, depth), LinkedHashMap::new, toList()));
      List<String> arguments = new ArrayList<>(List.of(value));
      byPath.forEach(
          (path, own) ->
              own.forEach(
                  it -> arguments.add("'" + path + "', " + member(it, path.contains(".*")))));
      return "JSON_REPLACE(" + String.join(", ", arguments) + ")";
    }
  }

  private static String jsonPath(Place place, int depth) {
    return place.path().stream()
        .skip(depth + 1L)
        .filter(step -> step.into() != Into.MEMBER_KEY)
        .map(Step::toString)
        .collect(joining("", "$", ""));
  }

  /**
   * @param guarded whether the path also reaches other members, which keep their JSON types
   */
  private static String member(Place place, boolean guarded) {
    if (place.path().contains(Step.of(Into.MEMBER_KEY))) {
      return "v -> IF(STARTSWITH(TO_JSON(v), '{'), PARSE_JSON('{}'), v)";
    }
    String text = "IF(STARTSWITH(TO_JSON(v), '\"'), CAST(SCRAMBLE(v) AS VARIANT), v)";
    if (place.kinds().contains(Kind.DECIMAL)) {
      String number = "TRY(CAST(MASK_ID(CAST(TO_JSON(v) AS DECIMAL(38, 0))) AS VARIANT))";
      return "v -> COALESCE(%s, %s)".formatted(number, text);
    }
    return "v -> " + (guarded ? text : plain("v", DataType.STRING, place));
  }

  private static String plain(String value, DataType type, Place place) {
    if (type.kind().isTemporal()) {
      return "SHIFT_DATE(%s, CAST(%1$s AS STRING), 180)".formatted(value);
    }
    if (type.kind().isNumeric()) {
      return "MASK_ID(" + value + ")";
    }
    if (place.inText() || place.categories().size() > 1) {
      return "SCRAMBLE(" + value + ")";
    }
    Category category = place.categories().iterator().next();
    if (category == Category.IP_ADDRESS) {
      // Scrambled digits are no address, and an inet column would refuse them.
      return unlessNull(value, "'192.0.2.1'");
    }
    int needed = category == Category.PHONE ? FAKE_PHONE : LONGEST_FAKE;
    return fakeKind(category)
        .filter(unused -> type.precision() == 0 || type.precision() >= needed)
        .map(kind -> "FAKE('" + kind + "', " + value + ")")
        .orElse("SCRAMBLE(" + value + ")");
  }

  private static Optional<String> fakeKind(Category category) {
    return switch (category) {
      case EMAIL -> Optional.of("email");
      case PHONE -> Optional.of("phone");
      case NAME -> Optional.of("name");
      case FIRST_NAME -> Optional.of("first_name");
      case LAST_NAME -> Optional.of("last_name");
      case ADDRESS -> Optional.of("address");
      default -> Optional.empty();
    };
  }

  private static String unlessNull(String value, String replacement) {
    return "IF(%s IS NULL, NULL, %s)".formatted(value, replacement);
  }
}
