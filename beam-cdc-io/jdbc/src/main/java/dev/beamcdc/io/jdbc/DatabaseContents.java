package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.beamcdc.beam.connector.OutageException;
import dev.beamcdc.beam.connector.SinkContents;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.TableId;
import java.io.File;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Reads from the database's catalog and the ledger which loads and rows it lacks. */
record DatabaseContents(Endpoint endpoint) implements SinkContents {
  /** The source asks again soon, so there is no need to sit out an outage. */
  private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(5);

  @Override
  public List<Load> missing(List<Load> loads) {
    return loads.isEmpty() ? List.of() : ask(connection -> missing(connection, loads));
  }

  Map<TableId, Long> waitingRows() {
    String url = endpoint.url();
    // Connecting would create SQLite's file.
    return url.startsWith(Endpoint.SQLITE)
            && !url.startsWith(Endpoint.SQLITE + "file:")
            && !new File(url.substring(Endpoint.SQLITE.length()).replaceFirst("\\?.*", "")).exists()
        ? Map.of()
        : ask(Ledger::countWaiting);
  }

  private interface Question<T> {
    T ask(TargetConnection connection) throws SQLException;
  }

  private <T> T ask(Question<T> question) {
    try (var connection = new TargetConnection(endpoint, RETRY_TIMEOUT)) {
      return connection.transact(() -> question.ask(connection));
    } catch (TransactionException e) {
      String message = endpoint + ": " + e.getMessage();
      throw e.code().isTransient()
          ? new OutageException(e.code(), message)
          : new ChangeException(e.code(), message);
    }
  }

  private static List<Load> missing(TargetConnection connection, List<Load> loads)
      throws SQLException {
    Dialect dialect = connection.dialect;
    Set<List<String>> tables =
        dialect.tables(connection).stream().map(place -> folded(dialect, place)).collect(toSet());
    Predicate<Load> hasTable =
        load -> tables.contains(folded(dialect, dialect.placeOf(load.target())));
    Map<Long, List<Load>> byTable =
        loads.stream()
            .collect(groupingBy(load -> new Ledger(connection, dialect.placeOf(load.target())).id));

    // A load of an earlier release needs no record.
    Set<Load> held = new HashSet<>();
    loads.stream().filter(load -> load.epoch() == 0).filter(hasTable).forEach(held::add);
    Ledger.readStates(
        connection,
        byTable.keySet(),
        (id, state) -> {
          for (Load load : requireNonNull(byTable.get(id))) {
            // A table that the sink itself has dropped, after its source, is not to be filled
            // again.
            if (hasTable.test(load)
                ? state.holdsLoad(load.source(), load.epoch())
                : state.layout().isDropped()) {
              held.add(load);
            } else {
              held.remove(load);
            }
          }
        });
    return loads.stream().filter(load -> !held.contains(load)).toList();
  }

  private static List<String> folded(Dialect dialect, List<String> place) {
    return place.stream().map(dialect::fold).toList();
  }
}
