package dev.beamcdc.io.jdbc;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.beamcdc.beam.connector.CheckedSink;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.ledger.LedgerTable;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds, before a job starts, the existing tables that the sink could not keep right. */
final class SchemaCheck {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaCheck.class);

  private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(1);
  private static final int MOST_TABLES_NAMED = 5;

  private SchemaCheck() {}

  /** As {@link CheckedSink#checkTables}. The job itself deals with a database that is out. */
  static void beforeLaunch(
      Endpoint endpoint, SinkSettings settings, Map<TableId, Set<String>> columns) {
    if (endpoint.url().startsWith(Endpoint.SQLITE)) {
      // It has nothing to refuse, and connecting would create its file.
      return;
    }
    Multimap<String, String> tablesByProblem;
    try (var connection = new TargetConnection(endpoint, RETRY_TIMEOUT)) {
      tablesByProblem = connection.transact(() -> problems(connection, settings, columns));
    } catch (CdcException e) {
      LOG.warn("The sink's tables were not checked. {}: {}", endpoint, e.getMessage());
      return;
    }
    if (!tablesByProblem.isEmpty()) {
      StringJoiner message = new StringJoiner("\n- ").add("The sink's database is not ready:");
      tablesByProblem
          .asMap()
          .forEach((problem, tables) -> message.add(named(tables) + ": " + problem));
      throw new CdcException(ErrorCode.SINK_NOT_READY, message.toString());
    }
  }

  private static String named(Collection<String> tables) {
    int more = tables.size() - MOST_TABLES_NAMED;
    return "Table "
        + String.join(", ", Iterables.limit(tables, MOST_TABLES_NAMED))
        + (more > 0 ? " and " + more + " more" : "");
  }

  private static Multimap<String, String> problems(
      TargetConnection connection, SinkSettings settings, Map<TableId, Set<String>> columns)
      throws SQLException {
    Dialect dialect = connection.dialect;
    Set<List<String>> existing = Set.copyOf(dialect.tables(connection));
    boolean hasLedger = Ledger.exists(connection);
    Multimap<String, String> problems = LinkedHashMultimap.create();
    for (Map.Entry<TableId, Set<String>> table : columns.entrySet()) {
      List<String> place = dialect.placeOf(table.getKey());
      if (!existing.contains(place)) {
        continue;
      }
      String name = String.join(".", place);
      Optional<Ledger.Header> known =
          hasLedger ? new Ledger(connection, place).header() : Optional.empty();
      LedgerTable state =
          known
              .map(it -> LedgerTable.decode(it.state()))
              .orElseGet(() -> LedgerTable.adopted(table.getKey(), settings.policy()));
      if (!state.isAdopted()) {
        continue;
      }
      TableConstraints constraints = TableConstraints.of(connection, place, state, settings);
      constraints.problems().forEach(problem -> problems.put(problem, name));
      // A trigger may fill the column.
      if (known.isEmpty()
          && constraints.triggers() != TableConstraints.Triggers.FIRE
          && !Boolean.TRUE.equals(settings.existing().firesTriggers())) {
        for (String required : dialect.requiredColumns(connection, place)) {
          if (table.getValue().stream().noneMatch(required::equalsIgnoreCase)) {
            problems.put(
                "the job gives its NOT NULL column '%s' no value; add the column to the projection, give it a default, or run %s"
                    .formatted(required, dialect.allowNulls(connection, place, required)),
                name);
          }
        }
      }
    }
    return problems;
  }
}
