package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the server how much log it retains and how large its tables are. It makes its own
 * connections, since a blocked sink ends the reader's, and that is when the log grows.
 */
final class ServerFigures {
  private static final Logger LOG = LoggerFactory.getLogger(ServerFigures.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
  private static final Duration PAUSE = Duration.ofSeconds(10);

  private volatile OptionalLong retainedBytes = OptionalLong.empty();
  private volatile Map<TableId, Long> estimatedRows = Map.of();

  OptionalLong retainedBytes() {
    return retainedBytes;
  }

  OptionalLong estimatedRows(TableId table) {
    Long rows = estimatedRows.get(table);
    return rows == null ? OptionalLong.empty() : OptionalLong.of(rows);
  }

  /** Runs until it is interrupted. */
  void watch(
      CaptureSettings settings,
      SourceDatabase.Connector connector,
      Workers workers,
      CaptureStatus capture)
      throws InterruptedException {
    for (Duration pause = FIRST_PAUSE; ; pause = PAUSE) {
      Thread.sleep(pause.toMillis());
      try (var database = workers.own(connector.connect(settings))) {
        retainedBytes = database.get().upkeep().retainedBytes(capture.logPosition());
        if (capture.isLoading()) {
          estimatedRows = database.get().estimatedRows();
        }
      } catch (SQLException | CaptureException e) {
        // The reader reports outages.
        LOG.debug("No figures: {}", CaptureException.of(settings, e).getMessage());
      }
    }
  }
}
