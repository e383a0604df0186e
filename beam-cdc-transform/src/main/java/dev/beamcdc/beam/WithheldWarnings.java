package dev.beamcdc.beam;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.rule.CompiledRules;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns of the columns that are withheld from the changes which pass, and again later. */
final class WithheldWarnings {
  private static final Logger LOG = LoggerFactory.getLogger(WithheldWarnings.class);

  /** One warning serves all of a worker's threads. */
  private static final Cache<List<Object>, Boolean> TOLD =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterWrite(Duration.ofMinutes(10))
          .maximumSize(50_000)
          .build();

  private WithheldWarnings() {}

  static void warn(CompiledRules rules, TableId table, TableSchema schema) {
    List<String> columns = rules.policyOf(table, schema).withheld();
    if (!columns.isEmpty() && TOLD.asMap().putIfAbsent(List.of(table, columns), true) == null) {
      LOG.warn(
          "{}. Mask them, or list them with beam-cdc check --review, and start the job again.",
          rules
                  .whyWithheld(table, schema)
                  .map(
                      why ->
                          "The table %s is withheld, because %s. Not reviewed: "
                              .formatted(table, why))
                  .orElse("These columns of " + table + " are not reviewed, and are withheld: ")
              + String.join(", ", columns));
    }
  }
}
