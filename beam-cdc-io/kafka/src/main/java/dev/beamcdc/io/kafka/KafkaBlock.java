package dev.beamcdc.io.kafka;

import dev.beamcdc.syntax.yaml.YamlMap;
import dev.beamcdc.syntax.yaml.YamlText;
import java.util.LinkedHashMap;
import java.util.Map;

/** The keys that the source and the sink share in a pipeline file. */
final class KafkaBlock {
  static final String PROPERTIES = "properties.";
  static final String SERVERS = PROPERTIES + Cluster.SERVERS;
  static final String TOPIC = "topic";
  static final String FORMAT = "value.format";

  private KafkaBlock() {}

  static String servers(YamlMap block) {
    YamlText servers = block.required(SERVERS);
    if (servers.text().isBlank()) {
      throw servers.refusal("name at least one broker, as host:port");
    }
    return servers.text();
  }

  static Map<String, String> properties(YamlMap block) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (String key : block.keys()) {
      if (key.startsWith(PROPERTIES)) {
        String name = key.substring(PROPERTIES.length());
        String value = block.get(key, YamlText::text).orElse("");
        Cluster.objection(name, value)
            .ifPresentOrElse(why -> block.refuseKey(key, why), () -> properties.put(name, value));
      }
    }
    return properties;
  }
}
