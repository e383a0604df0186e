package dev.beamcdc.launcher;

import static java.util.stream.Collectors.joining;

import dev.beamcdc.launcher.SoakTable.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;

/**
 * A table's rule, which can be written for the job and as a query for the source.
 *
 * @param salt goes into each mask
 * @param mixes whether masks take in {@code n} too, so that they cannot do without a large value
 */
record SoakRule(boolean star, Key key, int salt, boolean mixes, String filter) {
  static final SoakRule FIRST = new SoakRule(true, Key.KEPT, 0, false, "n >= 3");

  private static final List<String> FILTERS =
      List.of("n >= 0", "n >= 10", "n < 30", "n % 3 <> 0", "CHAR_LENGTH(v) < 99 OR n < 20");

  enum Key {
    KEPT,
    MASKED,
    LEFT_OUT
  }

  enum Edit {
    PROJECTION,
    FILTER,
    MASK,
    KEY
  }

  /** Always another rule than this one. */
  SoakRule after(Edit edit, Kind kind, Random random) {
    return switch (edit) {
      case PROJECTION ->
          new SoakRule(!star, key == Key.LEFT_OUT ? Key.KEPT : key, salt, mixes, filter);
      case FILTER -> {
        int next = FILTERS.indexOf(filter) + 1 + random.nextInt(FILTERS.size() - 1);
        yield new SoakRule(star, key, salt, mixes, FILTERS.get(next % FILTERS.size()));
      }
      case MASK -> new SoakRule(star, key, salt + 1, random.nextBoolean(), filter);
      case KEY -> {
        // In PostgreSQL only the child logs the whole old rows that a copy without a key needs.
        Key next =
            key == Key.KEPT
                ? Key.MASKED
                : key == Key.MASKED && kind == Kind.CHILD ? Key.LEFT_OUT : Key.KEPT;
        yield new SoakRule(star && next != Key.LEFT_OUT, next, salt + 1, mixes, filter);
      }
    };
  }

  String yaml(String pattern, SoakTable table) {
    Map<String, String> outputs =
        outputs(table, List.of(), (a, b) -> a + " || CAST(" + b + " AS STRING)");
    return "  - source-table: %s\n    projection: %s\n    filter: %s\n"
        .formatted(pattern, (star ? "\\*, " : "") + list(outputs), filter);
  }

  /** The query for a table that has these columns now. */
  String sql(SoakTable table, Collection<String> columns, boolean isPostgres) {
    Map<String, String> outputs =
        outputs(
            table, columns, (a, b) -> isPostgres ? a + " || " + b : "CONCAT(" + a + ", " + b + ")");
    String only = isPostgres && table.kind == Kind.STEADY ? "ONLY " : "";
    return "SELECT %s FROM %s%s WHERE %s".formatted(list(outputs), only, table.name, filter);
  }

  private Map<String, String> outputs(
      SoakTable table, Collection<String> all, BinaryOperator<String> join) {
    Map<String, String> outputs = new LinkedHashMap<>();
    (star ? all : List.of("id", "n", "v")).forEach(column -> outputs.put(column, column));
    List<String> masked = new ArrayList<>(table.hidden);
    if (key == Key.LEFT_OUT) {
      outputs.remove("id");
    } else if (key == Key.MASKED || table.kind == Kind.SECRET_KEY) {
      masked.add("id");
    }
    for (String column : masked) {
      String salted = join.apply("'" + salt + "'", column);
      boolean withNumber = mixes && !column.equals("id");
      outputs.put(column, "MD5(" + (withNumber ? join.apply(salted, "n") : salted) + ")");
    }
    outputs.put("twice", "n * 2");
    return outputs;
  }

  private static String list(Map<String, String> outputs) {
    return outputs.entrySet().stream()
        .map(
            it ->
                it.getKey().equals(it.getValue())
                    ? it.getKey()
                    : it.getValue() + " AS " + it.getKey())
        .collect(joining(", "));
  }
}
