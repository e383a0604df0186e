package dev.beamcdc.io.file;

import dev.beamcdc.beam.BadEvents;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.io.file.OutputFolder.Staged;
import dev.beamcdc.io.format.ChangeEncoder;
import dev.beamcdc.io.format.OutputBuffer;
import dev.beamcdc.io.format.OutputFormat;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.beam.sdk.transforms.DoFn;
import org.jspecify.annotations.Nullable;

/** A step that writes changes as the lines of staged files. */
abstract class EncodingFn<InputT> extends DoFn<InputT, Staged> {
  private static final int CHUNK_BYTES = 4096;

  final OutputFolder folder;
  private final OutputFormat format;
  private final BadEvents badEvents;
  private transient @Nullable ChangeEncoder encoder;

  EncodingFn(OutputFolder folder, OutputFormat format, BadEvents badEvents) {
    this.folder = folder;
    this.format = format;
    this.badEvents = badEvents;
  }

  void writeLines(ChangeBatch batch, OutputStream out, ProcessContext context) throws IOException {
    if (encoder == null) {
      encoder = format.newEncoder();
    }
    var lines = new OutputBuffer();
    for (int row = 0; row < batch.size(); row++) {
      int whole = lines.size();
      try {
        encoder.encode(batch, row, lines);
        lines.write('\n');
      } catch (ChangeException e) {
        // An encoder can refuse a change when half of its line is written.
        lines.truncate(whole);
        badEvents.report(DeadLetter.rejectedBySink(batch, row, e), context);
      }
      if (lines.size() >= CHUNK_BYTES) {
        lines.drainTo(out);
      }
    }
    lines.drainTo(out);
  }
}
