package dev.beamcdc.io.jdbc;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.ErrorCode;
import java.time.InstantSource;
import java.util.List;
import org.apache.beam.sdk.metrics.Metrics;
import org.apache.beam.sdk.transforms.DoFn;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a batch job. No further change will come, so a row that its table still refuses is in real
 * conflict with another.
 */
final class LastRetryFn extends DoFn<List<String>, Void> {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(LastRetryFn.class);

  private final Endpoint endpoint;
  private final SinkSettings settings;
  private final boolean failsJob;
  private transient @Nullable DatabaseWriter writer;

  LastRetryFn(Endpoint endpoint, SinkSettings settings, boolean failsJob) {
    this.endpoint = endpoint;
    this.settings = settings;
    this.failsJob = failsJob;
  }

  @Setup
  public void open() {
    writer = new DatabaseWriter(endpoint, settings, InstantSource.system());
  }

  @ProcessElement
  public void retry(@Element List<String> name) {
    TableId table = new TableId(name);
    WaitingRows.Remaining left = requireNonNull(writer).retryWaitingRows(table);
    if (left.rows() > 0) {
      Metrics.counter(JdbcChanges.class, "waitingRows").inc(left.rows());
      if (failsJob) {
        throw new ChangeException(ErrorCode.CONSTRAINT_VIOLATION, left.message(table));
      }
      LOG.warn("{}", left.message(table));
    }
  }

  @Teardown
  public void close() {
    if (writer != null) {
      writer.close();
    }
  }
}
