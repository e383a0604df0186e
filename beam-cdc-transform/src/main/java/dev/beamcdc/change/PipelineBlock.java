package dev.beamcdc.change;

import dev.beamcdc.function.ai.ModelsYaml;
import dev.beamcdc.function.media.FetchAccess;
import dev.beamcdc.function.udf.UserFunctionsYaml;
import dev.beamcdc.syntax.NearestName;
import dev.beamcdc.syntax.yaml.ConfigOption;
import dev.beamcdc.syntax.yaml.YamlMap;
import dev.beamcdc.syntax.yaml.YamlText;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.TreeSet;

/** The options of a pipeline file's {@code pipeline} block. */
public final class PipelineBlock {
  /** Flink's limit. */
  private static final int MAX_PARALLELISM = 32_768;

  private static final Rules DEFAULTS = Rules.of(List.of());

  /** Shows {@code ${NAME}} in place of a variable's value, since runners display the name. */
  public static final ConfigOption<String> NAME =
      ConfigOption.of("name", value -> value.source().toString());

  public static final ConfigOption<Integer> PARALLELISM =
      ConfigOption.integer("parallelism", 1, MAX_PARALLELISM);
  public static final ConfigOption<YamlText> STATE_DIR = ConfigOption.path("state-dir");
  public static final ConfigOption<YamlMap> DEAD_LETTER = ConfigOption.block("dead-letter");
  public static final ConfigOption<YamlMap> METRICS = ConfigOption.block("metrics");
  public static final ConfigOption<UnmatchedTables> UNMATCHED_TABLES =
      ConfigOption.choice("unmatched-tables", UnmatchedTables.class)
          .withDefault(DEFAULTS.unmatchedTables());

  static final ConfigOption<ZoneId> TIME_ZONE =
      ConfigOption.of("local-time-zone", PipelineBlock::zone).withDefault(DEFAULTS.timeZone());
  static final ConfigOption<YamlText> MASK_KEY =
      ConfigOption.of("mask-key", value -> value).secret();
  static final ConfigOption<YamlText> REVIEWED_COLUMNS = ConfigOption.path("reviewed-columns");
  static final ConfigOption<RouteMode> ROUTE_MODE =
      ConfigOption.choice("route-mode", RouteMode.class).withDefault(DEFAULTS.routeMode());
  static final ConfigOption<SchemaChangeBehavior> SCHEMA_CHANGE_BEHAVIOR =
      ConfigOption.choice("schema.change.behavior", SchemaChangeBehavior.class)
          .withDefault(SchemaChangePolicy.DEFAULT.behavior());
  static final ConfigOption<String> DECIMAL_PRECISION =
      ConfigOption.choice("transform.decimal.precision.mode", "UP_TO_38", "UP_TO_19")
          .withDefault("UP_TO_38");
  static final ConfigOption<List<YamlMap>> FUNCTIONS = ConfigOption.blocks(UserFunctionsYaml.KEY);
  static final ConfigOption<List<YamlMap>> MODELS = ConfigOption.blocks(ModelsYaml.KEY);

  public static final List<ConfigOption<?>> OPTIONS =
      List.of(
          NAME,
          PARALLELISM,
          STATE_DIR,
          DEAD_LETTER,
          METRICS,
          UNMATCHED_TABLES,
          TIME_ZONE,
          MASK_KEY,
          REVIEWED_COLUMNS,
          ROUTE_MODE,
          SCHEMA_CHANGE_BEHAVIOR,
          DECIMAL_PRECISION,
          FUNCTIONS,
          MODELS,
          ConfigOption.block(FetchAccess.KEY),
          // These tune Flink CDC's operators and change no result.
          ConfigOption.ignored("execution.runtime-mode"),
          ConfigOption.ignored("flink-conf"),
          ConfigOption.ignored("operator.uid.prefix"),
          ConfigOption.ignored("schema.operator.uid"),
          ConfigOption.ignored("schema-operator.rpc-timeout"),
          ConfigOption.ignored("sink.partitioning.strategy"),
          ConfigOption.ignored("transform.async-execution.capacity"),
          ConfigOption.ignored("transform.async-execution.enabled"),
          ConfigOption.ignored("transform.async-execution.timeout"),
          ConfigOption.ignored("transform.async-execution.worker-threads"));

  private PipelineBlock() {}

  private static ZoneId zone(YamlText value) {
    String name = value.text().strip();
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw value.refusal(
          "unknown time zone; write one such as UTC, +08:00 or Europe/Berlin"
              + NearestName.hint(name, new TreeSet<>(ZoneId.getAvailableZoneIds())));
    }
  }
}
