package dev.beamcdc.launcher.privacy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Sets;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.tooling.Probe;
import dev.beamcdc.tooling.RuleInspector;
import dev.beamcdc.tooling.TableOutline.Exposure;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import dev.beamcdc.vector.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One end of a foreign key, as the sink gets it. Two ends are compared by what they make of the
 * same made-up keys, since different texts can mask alike, and one text can mask two types apart.
 */
record KeyEnd(TableSchema source, String column, Probe probe) {
  private static final List<Long> NUMBERS = List.of(7L, 42L, 101L, 31_415L, 2_000_000_011L);

  /** One for each rule that keeps the column. */
  static List<KeyEnd> of(RuleInspector rules, TableId table, TableSchema schema, String column) {
    List<Probe> all = rules.sinkProbes(table, schema);
    List<Probe> kept =
        all.stream()
            .filter(it -> it.column().equalsIgnoreCase(column) && it.inputs().contains(column))
            .toList();
    if (kept.isEmpty()) {
      // Under another name it counts only if it is not computed into something else.
      kept =
          all.stream()
              .filter(it -> it.inputs().equals(Set.of(column)))
              .filter(it -> it.exposure(column) != Exposure.COMPUTED)
              .limit(1)
              .toList();
    }
    return kept.stream().map(probe -> new KeyEnd(schema, column, probe)).toList();
  }

  boolean joins(KeyEnd other) {
    List<Optional<String>> own = results();
    List<Optional<String>> others = other.results();
    List<Boolean> compared =
        IntStream.range(0, Math.min(own.size(), others.size()))
            .filter(i -> own.get(i).isPresent() && others.get(i).isPresent())
            .mapToObj(i -> own.get(i).equals(others.get(i)))
            .toList();
    return compared.isEmpty() ? functions().equals(other.functions()) : !compared.contains(false);
  }

  String description() {
    return probe.functions().isEmpty()
        ? "unmasked"
        : type() + " through " + String.join(", ", probe.functions());
  }

  private Set<String> functions() {
    return Sets.difference(probe.functions(), Set.of("CAST"));
  }

  private DataType type() {
    return source.columns().get(source.indexOf(column)).type();
  }

  /** For each made-up key its result, unless that is an error. None if it cannot be tried. */
  private List<Optional<String>> results() {
    List<?> keys = keys();
    if (!probe.canRun() || probe.inputs().size() > 1 || keys.isEmpty()) {
      return List.of();
    }
    Vector results = probe.run(column, keys);
    List<Optional<String>> texts = new ArrayList<>();
    for (int row = 0; row < keys.size(); row++) {
      texts.add(results.hasValue(row) ? Optional.of(text(results, row)) : Optional.empty());
    }
    return texts;
  }

  private static String text(Vector results, int row) {
    Object value = results.get(row);
    return value instanceof Number && results.type().kind().isNumeric()
        ? value.toString().replaceFirst("\\.0*$", "")
        : JsonValues.toJson(value, results.type());
  }

  /** A narrower type has the first of those of a wider one. */
  private List<?> keys() {
    DataType type = type();
    return switch (type.kind()) {
      case TINYINT -> NUMBERS.stream().limit(3).map(Long::byteValue).toList();
      case SMALLINT -> NUMBERS.stream().limit(4).map(Long::shortValue).toList();
      case INT -> NUMBERS.stream().map(Long::intValue).toList();
      case BIGINT -> NUMBERS;
      case DECIMAL ->
          NUMBERS.stream()
              .map(number -> BigDecimal.valueOf(number).setScale(type.scale()))
              .filter(it -> type.precision() == 0 || it.precision() <= type.precision())
              .toList();
      case CHAR, VARCHAR, STRING ->
          List.of("42", "Ab-12 x", "Ann@example.com", "3f2504e0-4f89-41d3-9a0c-0305e82c3301");
      case BINARY, VARBINARY, BYTES -> List.of("sixteen bytes id".getBytes(US_ASCII));
      case DATE -> List.of(LocalDate.of(2020, 2, 17));
      case TIMESTAMP -> List.of(LocalDateTime.of(2020, 2, 17, 10, 30));
      case TIMESTAMP_LTZ -> List.of(Instant.parse("2020-02-17T10:30:00Z"));
      default -> List.of();
    };
  }
}
