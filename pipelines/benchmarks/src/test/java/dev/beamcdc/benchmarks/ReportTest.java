package dev.beamcdc.benchmarks;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
  /** Rows take 10 ns. Flink CDC takes 40 times as long, but on one workload only 1.5 times. */
  private static Figures figures() {
    var figures = new Figures();
    for (Workload workload : Workload.values()) {
      List.of(9.0, 10.0, 500.0).forEach(nanos -> figures.add(workload, Contender.ROWS, nanos));
      figures.add(workload, Contender.FLINK_CDC, workload == Workload.UDF ? 15 : 400);
    }
    return figures;
  }

  @Test
  void speedUpsAreTheMeanAndTheLeast() {
    assertThat(
        SpeedUps.table(figures()).strip(),
        equalTo(
            """
            | path | against   | speed-up, geometric mean | the least |
            |------|-----------|-------------------------:|----------:|
            | Rows | Flink CDC |                    25.0× |     1.50× |\
            """));
  }

  @Test
  void jsonHoldsMediansByWorkloadAndContender() throws IOException {
    JsonNode json = new ObjectMapper().readTree(figures().toJson());

    assertThat(json.get("udf").toString(), equalTo("{\"flink-cdc\":15.0,\"rows\":10.0}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"machine", "chart", "apart", "together", "files", "in-pipeline", "scale"})
  void aResultReplacesTheOneBeforeItOnThePage(String name) throws IOException {
    String page = Files.readString(Path.of("../../docs/performance.md"));

    String twice = Page.replace(Page.replace(page, name, "stale\n"), name, "fresh\n");

    assertThat(twice, containsString("<!-- " + name + " -->\nfresh\n<!-- /" + name + " -->"));
    assertThat(twice, equalTo(Page.replace(page, name, "fresh\n")));
  }

  @Test
  void aDifferentValueOrAMissingRowIsADisagreement() {
    assertThrows(
        IllegalStateException.class, () -> Agreement.compare("a", List.of(1), List.of(1L)));
    assertThrows(
        IllegalStateException.class, () -> Agreement.compare("a", List.of(1, 2), List.of(1)));
  }
}
