package dev.beamcdc.io.debezium;

import dev.beamcdc.beam.connector.SecretSettings;
import dev.beamcdc.beam.connector.StreamOptions;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.change.Rules;
import dev.beamcdc.io.debezium.capture.Capture;
import dev.beamcdc.io.debezium.capture.CaptureJob;
import dev.beamcdc.io.debezium.capture.CaptureProgress;
import dev.beamcdc.io.debezium.capture.CapturedChanges;
import dev.beamcdc.io.debezium.capture.Downstream;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.io.UnboundedSource.UnboundedReader;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/**
 * A database's log as a Beam source. Flink stores it in checkpoints, so its name, package and
 * fields must not change. For the same reason it holds no password, only the index of its settings
 * in {@link SecretSettings}.
 */
final class CaptureSource extends UnboundedSource<CapturedChanges, CaptureCheckpoint> {
  private static final long serialVersionUID = 1;

  private final int number;

  private CaptureSource(int number) {
    this.number = number;
  }

  private record Stored(CaptureSettings settings, Downstream downstream, ControlChannel control)
      implements Serializable {}

  static CaptureSource of(
      CaptureSettings settings,
      Downstream downstream,
      ControlChannel control,
      PipelineOptions options) {
    return new CaptureSource(
        SecretSettings.add(options, new Stored(settings, downstream, control)));
  }

  /** Tells the reader of rules that are applied to its output. */
  void addRules(Rules rules, PipelineOptions options) {
    Stored stored = SecretSettings.get(options, number, Stored.class);
    SecretSettings.set(
        options,
        number,
        new Stored(stored.settings(), stored.downstream().plus(rules), stored.control()));
  }

  CaptureJob job(PipelineOptions options) {
    Stored stored = SecretSettings.get(options, number, Stored.class);
    boolean sinkHolds = options.as(StreamOptions.class).getSinkHoldsChanges();
    return new CaptureJob(stored.settings(), stored.downstream(), sinkHolds);
  }

  @Override
  public List<CaptureSource> split(int wanted, PipelineOptions options) {
    return List.of(this);
  }

  @Override
  public UnboundedReader<CapturedChanges> createReader(
      PipelineOptions options, @Nullable CaptureCheckpoint checkpoint) {
    CaptureJob job = job(options);
    var capture =
        new Capture(
            job,
            SourceDatabases::connect,
            SecretSettings.get(options, number, Stored.class).control(),
            checkpoint == null ? CaptureProgress.NONE : checkpoint.progress());
    return new CaptureReader(capture, job.sinkForgets() ? InFlightLimit.forThisHeap() : null);
  }

  @Override
  public Coder<CaptureCheckpoint> getCheckpointMarkCoder() {
    return new MarkCoder();
  }

  @Override
  public Coder<CapturedChanges> getOutputCoder() {
    return new ChunkCoder();
  }

  private final class CaptureReader extends UnboundedReader<CapturedChanges> {
    private final Capture capture;
    private final @Nullable InFlightLimit inFlight;
    private Optional<CapturedChanges> current = Optional.empty();

    CaptureReader(Capture capture, @Nullable InFlightLimit inFlight) {
      this.capture = capture;
      this.inFlight = inFlight;
    }

    @Override
    public boolean start() throws IOException {
      return advance();
    }

    @Override
    public boolean advance() throws IOException {
      if (inFlight != null && inFlight.isReached()) {
        capture.keep();
        return false;
      }
      try {
        current = capture.poll();
        if (inFlight != null && current.isPresent()) {
          inFlight.add(current.get().batches());
        }
        return current.isPresent();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("interrupted while waiting for changes", e);
      }
    }

    @Override
    public CapturedChanges getCurrent() {
      return current.orElseThrow();
    }

    @Override
    public org.joda.time.Instant getCurrentTimestamp() {
      return getWatermark();
    }

    @Override
    public org.joda.time.Instant getWatermark() {
      return org.joda.time.Instant.ofEpochMilli(capture.progress().watermark());
    }

    @Override
    public CaptureCheckpoint getCheckpointMark() {
      Runnable acknowledge = capture.acknowledgement();
      Runnable makeRoom = inFlight == null ? () -> {} : inFlight.checkpoint();
      return new CaptureCheckpoint(
          capture.progress(),
          () -> {
            acknowledge.run();
            makeRoom.run();
          });
    }

    @Override
    public CaptureSource getCurrentSource() {
      return CaptureSource.this;
    }

    @Override
    public void close() {
      capture.close();
    }
  }
}
