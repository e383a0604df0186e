package dev.beamcdc.launcher.operate;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.beamcdc.beam.control.JobStatus;
import dev.beamcdc.beam.control.TableStatus;
import dev.beamcdc.syntax.yaml.Variables;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What {@code status --json} prints. Programs read it, so keys may be added but must stay. */
final class StatusJson {
  private StatusJson() {}

  static ObjectNode of(StatusReport report, Variables variables) {
    Optional<JobStatus> last = report.job().status();
    Optional<JobStatus> live = report.job().liveStatus();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("state", lowerCase(report.job().state()))
            .put("reportedAt", last.map(it -> it.reportedAt().toString()).orElse(null))
            .put(
                "caughtUpTo",
                last.flatMap(JobStatus::caughtUpTo).map(Instant::toString).orElse(null))
            .put("lagMillis", live.map(it -> it.lag().toMillis()).orElse(null))
            .put("waitingFor", live.flatMap(JobStatus::waitingFor).orElse(null))
            .put("retainedLogBytes", orNull(report.retainedLogBytes()));
    ArrayNode tables = json.putArray("tables");
    for (TableStatus table : report.tables()) {
      ObjectNode entry =
          tables
              .addObject()
              .put("table", table.table().toString())
              .put("phase", lowerCase(table.phase()))
              .put("reason", table.reason().map(variables::conceal).orElse(null))
              .put("loadedRows", table.loadedRows())
              .put("estimatedRows", orNull(table.estimatedRows()))
              .put("changes", table.changes());
      table.withheldColumns().forEach(entry.putArray("withheldColumns")::add);
    }
    json.set("waitingRows", report.waitingRows().map(StatusJson::counts).orElse(null));
    ArrayNode reloads = json.putArray("pendingReloads");
    report.requests().forEach(request -> reloads.add(request.tables()));
    ArrayNode problems = json.putArray("problems");
    report.problems().forEach(problem -> problems.add(variables.conceal(problem)));
    return json;
  }

  private static ObjectNode counts(Map<String, Long> counts) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    counts.forEach(json::put);
    return json;
  }

  static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static @Nullable Long orNull(OptionalLong number) {
    return number.isPresent() ? number.getAsLong() : null;
  }
}
