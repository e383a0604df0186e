package dev.beamcdc.change;

import com.google.common.base.Splitter;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.ai.ModelsYaml;
import dev.beamcdc.function.media.FetchAccess;
import dev.beamcdc.function.udf.UserFunctionsYaml;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.yaml.ConfigOption;
import dev.beamcdc.syntax.yaml.YamlMap;
import dev.beamcdc.syntax.yaml.YamlText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads rules from the keys of a Flink CDC pipeline file. */
public final class RulesYaml {

  private static final List<String> BLOCKS =
      List.of("source", "mask", "transform", "route", "sink", "pipeline");
  private static final List<String> RULE_KEYS =
      List.of(
          "source-table",
          "projection",
          "filter",
          "primary-keys",
          "partition-keys",
          "table-options",
          "table-options.delimiter",
          "converter-after-transform",
          "description");

  private RulesYaml() {}

  /** As {@link #read(YamlMap, Path)}, for a file in the working folder. */
  public static Rules read(YamlMap file) {
    return read(file, Path.of(""));
  }

  /**
   * Reads all but the connectors' keys, and notes its mistakes in the file.
   *
   * @param folder where a relative {@code reviewed-columns} starts
   */
  public static Rules read(YamlMap file, Path folder) {
    file.allowOnly(BLOCKS);

    List<TransformRule> transforms = new ArrayList<>();
    for (YamlMap entry : file.blocks("transform")) {
      transform(entry).ifPresent(transforms::add);
    }
    Rules masked =
        Rules.of(transforms).withRoutes(RoutesYaml.read(file)).withMasks(MasksYaml.masks(file));
    Rules plain =
        MasksYaml.reviewedColumns(file, folder).map(masked::withReviewedColumns).orElse(masked);
    Rules rules =
        file.block("source")
            .flatMap(
                source -> source.get("metadata.list", names -> names.parse(plain::withMetadata)))
            .orElse(plain);
    return file.block("pipeline").map(pipeline -> withSettings(rules, pipeline)).orElse(rules);
  }

  /** As {@link #readComplete(YamlMap, Path)}, for a file in the working folder. */
  public static Rules readComplete(YamlMap file) {
    return readComplete(file, Path.of(""));
  }

  /**
   * As {@link #read}, for a file to which no function or model will be added in Java, so that
   * mistakes in calls are noted too.
   */
  public static Rules readComplete(YamlMap file, Path folder) {
    Rules rules = read(file, folder);
    Environment environment = rules.environment();
    int declared =
        file.block("pipeline")
            .map(
                block ->
                    PipelineBlock.FUNCTIONS.get(block).size()
                        + PipelineBlock.MODELS.get(block).size())
            .orElse(0);
    int loaded =
        environment.extensions().size()
            - environment.extensionsOf(FetchAccess.class).size()
            - environment.extensionsOf(ListedMetadata.class).size();
    boolean keyRefused =
        environment.maskKeyCheck() == 0
            && file.block("pipeline").filter(PipelineBlock.MASK_KEY::isGivenIn).isPresent();
    // If a declaration or the key was refused, do not report each call that needs it too.
    if (loaded == declared && !keyRefused) {
      rules.transforms().forEach(rule -> file.attempt(() -> ParsedRule.checked(rule, environment)));
      rules.masks().forEach(mask -> file.attempt(() -> ParsedMask.checked(mask, environment)));
    }
    return rules;
  }

  /** The file that {@code pipeline.reviewed-columns} names, which need not exist yet. */
  public static Optional<Path> reviewedColumnsFile(YamlMap file, Path folder) {
    return MasksYaml.reviewedColumnsFile(file, folder);
  }

  /** Reads the routes alone, which needs no UDF's jar and no model's key. */
  public static Rules readRoutes(YamlMap file) {
    file.allowOnly(BLOCKS);
    file.block("pipeline").ifPresent(block -> ConfigOption.checkKeys(block, PipelineBlock.OPTIONS));
    return Rules.of().withRoutes(RoutesYaml.read(file));
  }

  private static Optional<TransformRule> transform(YamlMap entry) {
    entry.allowOnly(RULE_KEYS);
    entry.require("source-table");
    Optional<SourceText> tables = entry.get("source-table", YamlText::source);
    SourceText projection = unlessBlank(entry, "projection");
    SourceText filter = unlessBlank(entry, "filter");
    SourceText primaryKeys = unlessBlank(entry, "primary-keys");
    SourceText partitionKeys = unlessBlank(entry, "partition-keys");
    String delimiter = entry.get("table-options.delimiter", RulesYaml::delimiter).orElse(",");
    Map<String, String> options =
        entry.get("table-options", value -> tableOptions(value, delimiter)).orElse(Map.of());
    String description = entry.get("description", value -> value.source().toString()).orElse("");
    boolean softDelete =
        entry
            .get("converter-after-transform", value -> value.choice(List.of("SOFT_DELETE")))
            .isPresent();
    tables.ifPresent(pattern -> entry.attempt(() -> TablePattern.parse(pattern)));
    Optional<TransformRule> rule =
        tables.map(
            pattern ->
                TransformRule.forTables(pattern)
                    .withProjection(projection)
                    .withFilter(filter)
                    .withPrimaryKeys(primaryKeys)
                    .withPartitionKeys(partitionKeys)
                    .withTableOptions(options)
                    .withSoftDelete(softDelete)
                    .withDescription(description));
    // Parsed now, so that mistakes in the rule are reported with the file's others.
    rule.ifPresent(written -> entry.attempt(() -> ParsedRule.of(written)));
    return rule;
  }

  /** Flink CDC takes {@code filter: ""} for no filter. */
  private static @Nullable SourceText unlessBlank(YamlMap entry, String key) {
    return entry.get(key, YamlText::source).filter(source -> !source.text().isBlank()).orElse(null);
  }

  private static String delimiter(YamlText value) {
    if (value.text().isEmpty()) {
      throw value.refusal("the delimiter is empty");
    }
    return value.text();
  }

  private static Map<String, String> tableOptions(YamlText value, String delimiter) {
    Map<String, String> options = new LinkedHashMap<>();
    for (String option :
        Splitter.on(delimiter).trimResults().omitEmptyStrings().split(value.text())) {
      List<String> sides = Splitter.on('=').limit(2).trimResults().splitToList(option);
      if (sides.size() < 2 || sides.get(0).isEmpty()) {
        throw value.refusal(
            "write each table option as key=value; if a value holds '"
                + delimiter
                + "', set another table-options.delimiter");
      }
      if (options.put(sides.get(0), sides.get(1)) != null) {
        throw value.refusal("the table option '" + sides.get(0) + "' is given twice");
      }
    }
    return options;
  }

  private static Rules withSettings(Rules rules, YamlMap pipeline) {
    ConfigOption.checkKeys(pipeline, PipelineBlock.OPTIONS);
    if (!PipelineBlock.DECIMAL_PRECISION.get(pipeline).equals("UP_TO_38")) {
      String key = PipelineBlock.DECIMAL_PRECISION.key();
      pipeline.refuseKey(key, "'" + key + "' can only be UP_TO_38 in this version of Beam CDC");
    }
    Environment environment = UserFunctionsYaml.read(pipeline, withMaskKey(rules, pipeline));
    return rules
        .withEnvironment(FetchAccess.read(pipeline, ModelsYaml.read(pipeline, environment)))
        .withTimeZone(PipelineBlock.TIME_ZONE.get(pipeline))
        .withRouteMode(PipelineBlock.ROUTE_MODE.get(pipeline))
        .withUnmatchedTables(PipelineBlock.UNMATCHED_TABLES.get(pipeline));
  }

  private static Environment withMaskKey(Rules rules, YamlMap pipeline) {
    Environment environment = rules.environment();
    return PipelineBlock.MASK_KEY
        .find(pipeline)
        .flatMap(key -> pipeline.attempt(() -> key.parse(environment::withMaskKey)))
        .orElse(environment);
  }
}
