package dev.beamcdc.io.debezium.capture;

import dev.beamcdc.change.TableId;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the server how much log it retains and how large its tables are. It makes its own
 * connections, since a blocked sink ends the reader's, and that is when the log grows.
 */
final class ServerFigures implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ServerFigures.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
  private static final Duration PAUSE = Duration.ofSeconds(10);

  private final CaptureSettings settings;
  private final SourceDatabase.Connector connector;
  private final Workers workers = new Workers();
  private final AtomicBoolean asking = new AtomicBoolean();
  private volatile long dueAt = System.nanoTime() + FIRST_PAUSE.toNanos();
  private volatile OptionalLong retainedBytes = OptionalLong.empty();
  private volatile Map<TableId, Long> estimatedRows = Map.of();

  ServerFigures(CaptureSettings settings, SourceDatabase.Connector connector) {
    this.settings = settings;
    this.connector = connector;
  }

  OptionalLong retainedBytes() {
    return retainedBytes;
  }

  OptionalLong estimatedRows(TableId table) {
    Long rows = estimatedRows.get(table);
    return rows == null ? OptionalLong.empty() : OptionalLong.of(rows);
  }

  /** Starts to ask again if that is due, and does not wait for the answer. */
  void refresh(Optional<String> logPosition, boolean needsEstimates) {
    if (System.nanoTime() - dueAt >= 0 && asking.compareAndSet(false, true)) {
      workers.start("beam-cdc-server-figures", () -> ask(logPosition, needsEstimates));
    }
  }

  private void ask(Optional<String> logPosition, boolean needsEstimates) {
    try (var database = workers.own(connector.connect(settings))) {
      retainedBytes = database.get().upkeep().retainedBytes(logPosition);
      if (needsEstimates) {
        estimatedRows = database.get().estimatedRows();
      }
    } catch (SQLException | CaptureException e) {
      // The reader reports outages.
      LOG.debug("No figures: {}", CaptureException.of(settings, e).getMessage());
    } finally {
      dueAt = System.nanoTime() + PAUSE.toNanos();
      asking.set(false);
    }
  }

  @Override
  public void close() {
    workers.close();
  }
}
