package dev.beamcdc.io.debezium;

import dev.beamcdc.io.debezium.capture.CaptureProgress;
import dev.beamcdc.io.debezium.capture.ProgressEncoding;
import dev.beamcdc.io.debezium.database.LogOffset;
import dev.beamcdc.io.debezium.database.LogPosition;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderException;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.coders.ListCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.jspecify.annotations.Nullable;

/**
 * Writes a version, then the {@link CaptureProgress}. Its lists repeat much, so it is compressed.
 * Flink can store this class in checkpoints, so its name and package must not change.
 */
final class MarkCoder extends CustomCoder<CaptureCheckpoint> {
  private static final long serialVersionUID = 1;
  private static final int VERSION = 3;

  @Override
  public void encode(CaptureCheckpoint checkpoint, OutputStream out) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var packed = new GZIPOutputStream(bytes)) {
      packed.write(ProgressEncoding.encode(checkpoint.progress()));
    }
    out.write(VERSION);
    ByteArrayCoder.of().encode(bytes.toByteArray(), out);
  }

  @Override
  public CaptureCheckpoint decode(InputStream in) throws IOException {
    int version = in.read();
    if (version < 1 || version > VERSION) {
      throw new CoderException("the checkpoint was written by a newer release of Beam CDC");
    }
    byte[] bytes = ByteArrayCoder.of().decode(in);
    try (var packed = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      return new CaptureCheckpoint(
          version == 1
              ? readVersion1(packed)
              : ProgressEncoding.decode(version, packed.readAllBytes()),
          () -> {});
    }
  }

  /** Its last position and its DDL history are skipped, since the readers number changes anew. */
  private static CaptureProgress readVersion1(InputStream in) throws IOException {
    Coder<String> text = StringUtf8Coder.of();
    Coder<Long> number = VarLongCoder.of();
    String log = text.decode(in);
    List<String> scope = ListCoder.of(text).decode(in);
    LogOffset restart =
        in.read() == 0 ? null : new LogOffset(log, text.decode(in), number.decode(in), "");
    long epoch = number.decode(in);
    for (Coder<?> skipped : List.of(text, number, number, number, ListCoder.of(text))) {
      var unused = skipped.decode(in);
    }
    return new CaptureProgress(
        restart,
        LogPosition.NONE,
        epoch,
        List.of(),
        List.of(),
        Set.of(),
        number.decode(in),
        restart == null ? null : scope,
        List.of(),
        List.of());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MarkCoder;
  }

  @Override
  public int hashCode() {
    return MarkCoder.class.getName().hashCode();
  }
}
