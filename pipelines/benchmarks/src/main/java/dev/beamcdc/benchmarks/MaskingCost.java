package dev.beamcdc.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TransformRule;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** Measures the keyed masking functions. No peer has them, so they are not among the workloads. */
@Command(name = "keyed", description = "Measures MASK_ID, FAKE, SCRAMBLE and SHIFT_DATE.")
final class MaskingCost implements Callable<Integer> {
  private static final List<String> EXPRESSIONS =
      List.of(
          "MASK_ID(product_id)",
          "MASK_ID(customer_id + 1000000)",
          "FAKE('name', name)",
          "FAKE('email', email)",
          "SCRAMBLE(email)",
          "SHIFT_DATE(created_at, customer_id, 90)",
          "SHA256(email)");

  private static final int WARM_UP_ROUNDS = 10;
  private static final int ROUNDS = 9;

  @Mixin Page page = new Page();

  /** Prints the table's rows, in a JVM with the usual compilers. */
  public static void main(String[] args) {
    Table table = Table.orders(Table.COLUMNS);
    for (String expression : EXPRESSIONS) {
      Rules rules =
          Rules.of(
                  TransformRule.forTables("shop.orders")
                      .withProjection("id, " + expression + " AS masked"))
              .withMaskKey("example-key-never-use-it-for-real-data");
      try (var trial = new BatchesTrial(rules, table, ChangeBatch.MAX_ROWS)) {
        double[] rounds = new double[WARM_UP_ROUNDS + ROUNDS];
        Arrays.setAll(rounds, round -> nanosPerRow(trial));
        Arrays.sort(rounds, WARM_UP_ROUNDS, rounds.length);
        System.out.printf(
            Locale.ROOT, "| `%s` | %,.0f |%n", expression, rounds[WARM_UP_ROUNDS + ROUNDS / 2]);
      }
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> rows =
        Jvm.OWN.run(
            List.of("-Xmx1g", "-XX:+UseParallelGC"), MaskingCost.class.getName(), List.of());
    page.show(
        "keyed", "| expression | CPU ns per row |\n|---|--:|\n" + String.join("\n", rows) + "\n");
    return ExitCode.OK;
  }

  private static double nanosPerRow(BatchesTrial trial) {
    long[] rows = {0};
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    trial.run(batch -> rows[0] += batch.size());
    long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    checkState(rows[0] == Table.ROWS, "some rows failed");
    return (double) nanos / Table.ROWS;
  }
}
