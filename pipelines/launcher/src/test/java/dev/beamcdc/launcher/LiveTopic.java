package dev.beamcdc.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.beamcdc.io.testdb.KafkaBroker;
import java.sql.JDBCType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tables of a consumer that applies each partition of the Kafka sink's topic in order. */
final class LiveTopic implements LiveSink {
  private record Row(String table, Map<String, String> cells) {}

  private final TopicFollower topic;
  private final Map<String, Row> keyed = new HashMap<>();
  private final List<Row> keyless = new ArrayList<>();
  private final Set<String> keylessEvents = new HashSet<>();
  private final Multiset<String> loadsByKey = HashMultiset.create();
  private final Set<String> reloaded = new HashSet<>();
  private final StringBuilder allText = new StringBuilder();

  LiveTopic(KafkaBroker broker) {
    topic = new TopicFollower(broker);
  }

  @Override
  public String yaml() {
    return topic.sinkYaml();
  }

  List<Map<String, String>> rows(String table) {
    topic.readNew(this::apply);
    List<Map<String, String>> found = new ArrayList<>();
    keyed.values().stream().filter(it -> it.table.equals(table)).forEach(it -> found.add(it.cells));
    keyless.stream().filter(it -> it.table.equals(table)).forEach(it -> found.add(it.cells));
    return found;
  }

  @Override
  public Optional<String> difference(String table, QueryResult expected) {
    List<Map<String, String>> found = rows(table);
    if (expected == null) {
      return found.stream().findAny().map(row -> "should be empty, but has " + row);
    }
    List<String> wanted = expected.show(expected.rows(), null, LiveTopic::spelling);
    List<String> got = expected.show(found, null, LiveTopic::spelling);
    return wanted.equals(got) ? Optional.empty() : Optional.of("has " + got + ", not " + wanted);
  }

  /** JSON spells some types its own way, which the format's tests cover. */
  static String spelling(JDBCType type, String text) {
    return switch (type) {
      case TIME, TIMESTAMP, ARRAY, BINARY, VARBINARY, LONGVARBINARY -> "a value";
      default -> QueryResult.canonical(type, text);
    };
  }

  @Override
  public boolean everHeld(String text) {
    topic.readNew(this::apply);
    return allText.indexOf(text) >= 0;
  }

  /** Whether a load has brought one of the table's keys for the second time. */
  boolean wasReloaded(String table) {
    topic.readNew(this::apply);
    return reloaded.contains(table);
  }

  private void apply(String key, String value) {
    allText.append(key).append(value);
    if (value == null) {
      keyed.remove(key);
      return;
    }
    JsonNode event = Items.json(value);
    String table = event.at("/source/table").asText();
    if (key == null) {
      applyKeyless(table, event);
    } else if (event.get("after").isObject()) {
      // An absent column keeps its value.
      keyed
          .computeIfAbsent(key, unused -> new Row(table, new HashMap<>()))
          .cells
          .putAll(cells(event.get("after")));
      if (event.get("op").asText().equals("r") && loadsByKey.add(key, 1) > 0) {
        reloaded.add(table);
      }
    }
  }

  /** What a crash repeats has the position that it had before. */
  private void applyKeyless(String table, JsonNode event) {
    JsonNode before = event.path("before");
    String op = event.get("op").asText();
    if (!keylessEvents.add(table + op + event.get("beamcdc") + before + event.get("after"))) {
      return;
    }
    if (op.equals("t")) {
      keyless.removeIf(row -> row.table.equals(table));
    }
    if (before.isObject()) {
      keyless.remove(new Row(table, SinkTable.row(before)));
    }
    if (event.path("after").isObject()) {
      keyless.add(new Row(table, SinkTable.row(event.get("after"))));
    }
  }

  private static Map<String, String> cells(JsonNode image) {
    Map<String, String> cells = new HashMap<>();
    image.properties().forEach(cell -> cells.put(cell.getKey(), cell.getValue().asText(null)));
    cells.values().removeIf("__debezium_unavailable_value"::equals);
    return cells;
  }

  @Override
  public void close() {
    topic.close();
  }
}
