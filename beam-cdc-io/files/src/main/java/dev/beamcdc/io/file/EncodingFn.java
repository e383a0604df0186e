package dev.beamcdc.io.file;

import dev.beamcdc.beam.BadEvents;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.DeadLetter;
import dev.beamcdc.io.file.OutputFolder.Staged;
import dev.beamcdc.io.format.ChangeEncoder;
import dev.beamcdc.io.format.OutputFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.beam.sdk.transforms.DoFn;
import org.jspecify.annotations.Nullable;

/** A step that writes changes as the lines of staged files. */
abstract class EncodingFn<InputT> extends DoFn<InputT, Staged> {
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
    // An encoder can refuse a change when half of its line is written.
    var line = new ByteArrayOutputStream();
    for (int row = 0; row < batch.size(); row++) {
      line.reset();
      try {
        encoder.encode(batch, row, line);
        line.write('\n');
        line.writeTo(out);
      } catch (ChangeException e) {
        badEvents.report(DeadLetter.rejectedBySink(batch, row, e), context);
      }
    }
  }
}
