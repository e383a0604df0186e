package dev.beamcdc.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** How far one live case has got, and what it adds to the pipeline file by now. */
final class LiveScript {
  final LiveCase live;
  private final Deque<JsonNode> steps;
  private JsonNode rules;
  private JsonNode routes;
  private JsonNode masks;
  private JsonNode reviewed;

  LiveScript(LiveCase live) {
    this.live = live;
    steps = new ArrayDeque<>(live.steps());
    rules = live.rules();
    routes = live.routes();
    masks = live.masks();
    reviewed = live.reviewed();
  }

  boolean isOver() {
    return steps.isEmpty();
  }

  /** The next of stop, kill and start that the case waits for, or the empty text. */
  String nextSignal() {
    return steps.stream().filter(LiveCase::isSignal).findFirst().map(JsonNode::asText).orElse("");
  }

  boolean hasStepBeforeSignal() {
    return !isOver() && !LiveCase.isSignal(steps.peek());
  }

  JsonNode takeStep() {
    JsonNode step = steps.remove();
    rules = step.has("rules") ? step.get("rules") : rules;
    routes = step.has("routes") ? step.get("routes") : routes;
    masks = step.has("masks") ? step.get("masks") : masks;
    reviewed = step.has("reviewed") ? step.get("reviewed") : reviewed;
    return step;
  }

  /** Where a table of the source goes by now. */
  String sinkTable(String table) {
    return live.sinkTable(routes == null ? table : routes.path(table).asText(table));
  }

  void addRules(ArrayNode transform) {
    if (rules == null || rules.isNull()) {
      transform.addObject().put("source-table", live.name() + ".\\.*").put("projection", "*");
      return;
    }
    for (var written : rules.properties()) {
      ObjectNode rule =
          transform.addObject().put("source-table", live.name() + "." + written.getKey());
      if (written.getValue() instanceof ObjectNode keys) {
        rule.setAll(keys);
      } else {
        rule.set("projection", written.getValue());
      }
    }
  }

  void addMasks(ArrayNode mask) {
    if (masks != null) {
      for (var written : masks.properties()) {
        mask.addObject()
            .put("column", live.name() + "." + written.getKey())
            .set("with", written.getValue());
      }
    }
  }

  void addReviewed(List<String> lines) {
    if (reviewed != null) {
      reviewed.forEach(column -> lines.add(live.name() + "." + column.asText()));
    }
  }

  void addRoutes(ArrayNode route) {
    if (routes != null) {
      for (var written : routes.properties()) {
        route
            .addObject()
            .put("source-table", live.name() + "." + written.getKey())
            .put("sink-table", live.sinkTable(written.getValue().asText()));
      }
    }
    route
        .addObject()
        .put("source-table", live.name() + ".\\.*")
        .put("sink-table", live.sinkTable("<>"))
        .put("replace-symbol", "<>");
  }
}
