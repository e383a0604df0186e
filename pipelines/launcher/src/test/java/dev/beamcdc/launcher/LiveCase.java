package dev.beamcdc.launcher;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beamcdc.io.testdb.Flavour;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Something that happens to a database while a job follows it. Each case has a schema or database
 * of its name, which {@code $CASE} stands for, and its table {@code t} goes to {@code $CASE__t}. In
 * its SQL, a semicolon before white space ends a statement.
 *
 * @param only the one product that has the feature, or null
 * @param setup SQL for the source, before the first start
 * @param sinkSetup the same for the sink's database
 * @param rules by table, a projection or a rule's keys; without them every table is copied
 * @param routes by table, another name for it
 * @param masks by {@code table.column}, what it is masked with
 * @param reviewed each reviewed {@code table.column}. All cases of a file have this key, or none
 * @param steps each is SQL for the source in a session of its own; {@code stop}, {@code kill} or
 *     {@code start}; new {@code rules}, {@code routes}, {@code masks} or {@code reviewed}; SQL for
 *     the {@code sink}; or the Java expression that the {@code udf} named {@code tag} returns for
 *     its {@code value}
 * @param expect by the sink's table, a query on the source, or null for no rows; without it, every
 *     table must equal the source's
 * @param secret text that the sink must never be given
 * @param orRefused a refusal before launch with this word is right too
 * @param readOnce no table may be loaded a second time
 */
record LiveCase(
    String name,
    Flavour only,
    String setup,
    String sinkSetup,
    JsonNode rules,
    JsonNode routes,
    JsonNode masks,
    JsonNode reviewed,
    List<JsonNode> steps,
    Map<String, String> expect,
    String secret,
    String orRefused,
    boolean readOnce) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> SIGNALS = Set.of("stop", "kill", "start");

  /** A file's cases. One that never ends the job also comes as a backlog, and before a kill. */
  static List<LiveCase> read(String file) throws IOException {
    JsonNode all;
    try (InputStream in = LiveCase.class.getResourceAsStream("/live/" + file)) {
      all = JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromInputStream(in));
    }
    List<LiveCase> cases = new ArrayList<>();
    for (var entry : all.properties()) {
      ObjectNode written = (ObjectNode) entry.getValue();
      LiveCase plain = named(entry.getKey(), written);
      cases.add(plain);
      if (plain.steps.stream().noneMatch(LiveCase::isSignal) && plain.orRefused == null) {
        ObjectNode stopped = written.deepCopy();
        ((ArrayNode) stopped.get("steps")).insert(0, "stop").add("start");
        cases.add(named(entry.getKey() + "_stopped", stopped));
        ObjectNode killed = written.deepCopy();
        ((ArrayNode) killed.get("steps")).add("kill").add("start");
        cases.add(named(entry.getKey() + "_killed", killed));
      }
    }
    return cases;
  }

  private static LiveCase named(String name, ObjectNode written) throws IOException {
    String text = written.deepCopy().put("name", name).toString();
    return JSON.readValue(text.replace("$CASE", name), LiveCase.class);
  }

  static boolean isSignal(JsonNode step) {
    return SIGNALS.contains(step.asText());
  }

  static String[] statements(String sql) {
    return sql.strip().split(";\\s+", -1);
  }

  boolean runsOn(Flavour flavour) {
    return requireNonNullElse(only, flavour) == flavour;
  }

  boolean needsSinkDatabase() {
    return sinkSetup != null || steps.stream().anyMatch(step -> step.has("sink"));
  }

  String sinkTable(String table) {
    return name + "__" + table;
  }
}
