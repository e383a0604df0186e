package dev.beamcdc.benchmarks.live;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Image;
import dev.beamcdc.io.debezium.DatabaseChanges;
import dev.beamcdc.io.debezium.ReadDatabaseChanges;
import dev.beamcdc.io.debezium.StartupMode;
import dev.beamcdc.io.debezium.capture.CapturedChanges;
import dev.beamcdc.io.testdb.DatabaseServer;
import dev.beamcdc.vector.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.io.UnboundedSource.CheckpointMark;
import org.apache.beam.sdk.runners.TransformHierarchy;
import org.apache.beam.sdk.util.CoderUtils;

/** Drives Beam CDC's source as a runner would, with nothing after it. */
public final class OwnLogReader {
  private OwnLogReader() {}

  /** Takes the arguments of {@link LogDrain}. */
  public static void main(String[] args) throws IOException {
    var drain = new LogDrain(args);
    Pipeline pipeline = Pipeline.create();
    pipeline.apply(read(drain));
    UnboundedSource<CapturedChanges, CheckpointMark> source = sourceOf(pipeline);
    Coder<CheckpointMark> marks = source.getCheckpointMarkCoder();
    Path stored = drain.folder.resolve("checkpoint");
    if (drain.onlyStoresPosition()) {
      try (var reader = source.createReader(pipeline.getOptions(), null)) {
        for (reader.start(); reader.getWatermark().getMillis() <= 0; ) {
          reader.advance();
        }
        Files.write(stored, CoderUtils.encodeToByteArray(marks, reader.getCheckpointMark()));
      }
      return;
    }
    CheckpointMark mark = CoderUtils.decodeFromByteArray(marks, Files.readAllBytes(stored));
    try (var reader = source.createReader(pipeline.getOptions(), mark)) {
      for (boolean has = reader.start(); !drain.isDone(); has = reader.advance()) {
        if (has) {
          reader.getCurrent().batches().forEach(batch -> take(batch, drain));
        }
      }
      drain.report();
    }
  }

  private static ReadDatabaseChanges read(LogDrain drain) {
    ReadDatabaseChanges read =
        drain.server == LogServer.POSTGRES
            ? DatabaseChanges.postgres(DatabaseServer.HOST, LogDrain.DATABASE + ".public.orders")
                .withSlotName("own")
            : DatabaseChanges.mariadb(DatabaseServer.HOST, LogDrain.DATABASE + ".orders");
    return read.withPort(drain.port)
        .withCredentials(DatabaseServer.USERNAME, DatabaseServer.PASSWORD)
        .withStartupMode(StartupMode.LATEST_OFFSET);
  }

  @SuppressWarnings("unchecked")
  private static UnboundedSource<CapturedChanges, CheckpointMark> sourceOf(Pipeline pipeline) {
    List<UnboundedSource<?, ?>> found = new ArrayList<>();
    pipeline.traverseTopologically(
        new Pipeline.PipelineVisitor.Defaults() {
          @Override
          public void leaveCompositeTransform(TransformHierarchy.Node node) {
            if (node.getTransform() instanceof Read.Unbounded<?> read) {
              found.add(read.getSource());
            }
          }
        });
    return (UnboundedSource<CapturedChanges, CheckpointMark>) found.get(0);
  }

  private static void take(ChangeBatch batch, LogDrain drain) {
    for (int row = 0; row < batch.size(); row++) {
      drain.change(
          switch (batch.operation(row)) {
            case INSERT -> 'c';
            case UPDATE -> 'u';
            default -> '?';
          });
      if (batch.hasBefore(row)) {
        take(batch.before(), row, drain);
      }
      take(batch.after(), row, drain);
    }
  }

  private static void take(Image image, int row, LogDrain drain) {
    for (int i = 0; i < image.columnCount(); i++) {
      Vector cells = image.column(i);
      drain.value(
          switch (cells.storage()) {
            case LONGS -> cells.getLong(row);
            case DOUBLES -> Double.doubleToLongBits(cells.getDouble(row));
            case OBJECTS -> cells.getObject(row).hashCode();
          });
    }
  }
}
