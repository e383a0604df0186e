package dev.beamcdc.launcher.config;

import dev.beamcdc.change.PipelineBlock;
import dev.beamcdc.syntax.yaml.ConfigOption;
import dev.beamcdc.syntax.yaml.YamlMap;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What {@code pipeline.metrics} asks for.
 *
 * @param stallTimeout how long a job may make no progress and still be healthy
 */
public record MetricsSettings(String host, int port, Duration stallTimeout) {
  private static final ConfigOption<String> HOST =
      ConfigOption.text("host").withDefault("127.0.0.1");
  private static final ConfigOption<Integer> PORT =
      ConfigOption.integer("port", 0, 65_535).withDefault(9464);
  private static final ConfigOption<Integer> STALL_TIMEOUT =
      ConfigOption.integer("stall-timeout-seconds", 1, 86_400).withDefault(120);

  static Optional<MetricsSettings> read(YamlMap file) {
    return file.block("pipeline")
        .flatMap(PipelineBlock.METRICS::find)
        .map(
            block -> {
              ConfigOption.checkKeys(block, List.of(HOST, PORT, STALL_TIMEOUT));
              return new MetricsSettings(
                  HOST.get(block).strip(),
                  PORT.get(block),
                  Duration.ofSeconds(STALL_TIMEOUT.get(block)));
            });
  }
}
