package dev.beamcdc.io.file;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.BadEvents;
import dev.beamcdc.beam.ChangeBatchCoder;
import dev.beamcdc.beam.connector.BrowsableSource;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.io.format.BatchBuffer;
import dev.beamcdc.io.format.ChangeDecoder;
import dev.beamcdc.io.format.Declarations;
import dev.beamcdc.io.format.InputFormat;
import dev.beamcdc.io.format.MalformedEventException;
import dev.beamcdc.io.format.Message;
import dev.beamcdc.io.format.ReplicaIdentity;
import dev.beamcdc.io.sql.DeclaredSchemas;
import dev.beamcdc.io.sql.SchemaFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.errorhandling.ErrorHandler;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.GlobalWindow;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/**
 * Reads change events from files; see {@link ChangeFiles#read}. It goes over the files twice, so
 * that a DDL event gives its table's key to rows in any file, before or after it.
 */
public final class ReadChangeFiles extends PTransform<PBegin, PCollection<ChangeBatch>>
    implements BrowsableSource {
  static final long RANGE_BYTES = 32 * 1024 * 1024;

  /** The paths of the events, and of the SQL that declares their tables. */
  record Paths(OriginNames events, @Nullable String schemas) implements Serializable {}

  private final Paths paths;
  private final InputFormat format;
  private final ReplicaIdentity identity;
  private final long rangeBytes;
  private final BadEvents badEvents;

  ReadChangeFiles(
      Paths paths,
      InputFormat format,
      ReplicaIdentity identity,
      long rangeBytes,
      BadEvents badEvents) {
    checkArgument(!paths.events().glob().isBlank(), "the path is empty");
    this.paths = paths;
    this.format = format;
    this.identity = identity;
    this.rangeBytes = rangeBytes;
    this.badEvents = badEvents;
  }

  /** The events' format, Debezium JSON unless set. */
  public ReadChangeFiles withFormat(InputFormat newFormat) {
    return new ReadChangeFiles(paths, newFormat, identity, rangeBytes, badEvents);
  }

  /** Use {@link ReplicaIdentity#FULL} only if it is set for every PostgreSQL table in the files. */
  public ReadChangeFiles withReplicaIdentity(ReplicaIdentity newIdentity) {
    return new ReadChangeFiles(paths, format, newIdentity, rangeBytes, badEvents);
  }

  /** Takes the types, keys and defaults that events lack from a dump or other file of SQL. */
  public ReadChangeFiles withSchemaFile(String path) {
    return with(new Paths(paths.events(), path));
  }

  /** Sends each line that cannot be decoded to the handler, and goes on with the next. */
  public ReadChangeFiles withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
    return new ReadChangeFiles(paths, format, identity, rangeBytes, BadEvents.to(handler));
  }

  /** The path as the user wrote it, after which events' origins are named. */
  ReadChangeFiles writtenAs(String written) {
    return with(new Paths(new OriginNames(paths.events().glob(), written), paths.schemas()));
  }

  private ReadChangeFiles with(Paths newPaths) {
    return new ReadChangeFiles(newPaths, format, identity, rangeBytes, badEvents);
  }

  ReadChangeFiles withRangeBytes(long bytes) {
    return new ReadChangeFiles(paths, format, identity, bytes, badEvents);
  }

  @Override
  public PCollection<ChangeBatch> expand(PBegin input) {
    // Fails early if nothing matches. Workers match again, so the graph holds no list of files.
    FileRange.matching(paths.events(), rangeBytes);
    long bytesEach = format.fileFraming().isPresent() ? FileRange.END_OF_FILE : rangeBytes;
    DeclaredSchemas schemas = schemas();
    PCollection<FileRange> ranges =
        input
            .apply("Path", Create.of(paths.events()))
            .apply("Match", ParDo.of(new MatchFn(bytesEach)))
            .setCoder(SerializableCoder.of(FileRange.class))
            .apply("Spread", Reshuffle.viaRandomKey());
    // The steps keep their names, since a streaming job that also reads files checkpoints them.
    ListSideInput<PreScan> scans =
        ListSideInput.of(
            "Surveys",
            ranges
                .apply("Survey", ParDo.of(new PreScanFn(format, identity)))
                .setCoder(SerializableCoder.of(PreScan.class)));
    return badEvents
        .apply(
            "Decode",
            ranges,
            ParDo.of(new DecodeFn(format, identity, schemas, scans, badEvents))
                .withSideInputs(scans.view()))
        .setCoder(ChangeBatchCoder.of());
  }

  @Override
  public boolean browse(int limit, Visitor visitor) {
    return new FilePreview(FileRange.matching(paths.events(), FileRange.END_OF_FILE), limit)
        .browse(format, identity, schemas(), visitor);
  }

  private DeclaredSchemas schemas() {
    return paths.schemas() == null ? DeclaredSchemas.NONE : SchemaFile.read(paths.schemas());
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder
        .add(DisplayData.item("path", paths.events().written()))
        .add(DisplayData.item("format", format.name()))
        .add(DisplayData.item("replicaIdentity", identity.name()));
  }

  private static final class MatchFn extends DoFn<OriginNames, FileRange> {
    private final long rangeBytes;

    MatchFn(long rangeBytes) {
      this.rangeBytes = rangeBytes;
    }

    @ProcessElement
    public void match(ProcessContext context) {
      FileRange.matching(context.element(), rangeBytes).forEach(context::output);
    }
  }

  static final class PreScanFn extends DoFn<FileRange, PreScan> {
    private final InputFormat format;
    private final ReplicaIdentity identity;
    private transient @Nullable ChangeDecoder decoder;

    PreScanFn(InputFormat format, ReplicaIdentity identity) {
      this.format = format;
      this.identity = identity;
    }

    @Setup
    public void setUp() {
      decoder = format.newDecoder(identity, Declarations.NONE);
    }

    @ProcessElement
    public void scan(ProcessContext context) throws IOException {
      PreScan scan = PreScan.of(context.element(), format, requireNonNull(decoder));
      if (scan.isNeededByOtherRanges()) {
        context.output(scan);
      }
    }
  }

  /** Batches fill across a bundle's ranges, so many small files do not make small batches. */
  private static final class DecodeFn extends DoFn<FileRange, ChangeBatch> {
    private record DecodeState(
        ChangeDecoder decoder, Map<PreScan.Boundary, Long> linesBefore, BatchBuffer batches) {}

    private final InputFormat format;
    private final ReplicaIdentity identity;
    private final DeclaredSchemas schemas;
    private final ListSideInput<PreScan> scans;
    private final BadEvents badEvents;
    private transient @Nullable DecodeState state;

    DecodeFn(
        InputFormat format,
        ReplicaIdentity identity,
        DeclaredSchemas schemas,
        ListSideInput<PreScan> scans,
        BadEvents badEvents) {
      this.schemas = schemas;
      this.format = format;
      this.identity = identity;
      this.scans = scans;
      this.badEvents = badEvents;
    }

    @ProcessElement
    public void decode(ProcessContext context) throws IOException {
      if (state == null) {
        List<PreScan> all = scans.read(context);
        ChangeDecoder decoder = format.newDecoder(identity, PreScan.declarations(all, schemas));
        state = new DecodeState(decoder, PreScan.linesBefore(all), new BatchBuffer());
      }
      FileRange range = context.element();
      var start = new PreScan.Boundary(range.file(), range.start());
      long linesBefore = state.linesBefore().getOrDefault(start, 0L);
      try (var reader =
          new RangeReader(range, format, linesBefore, state.decoder()::repeatedStart)) {
        for (Message line = reader.next(); line != null; line = reader.next()) {
          try {
            state.decoder().decode(line, state.batches());
          } catch (MalformedEventException e) {
            badEvents.report(format.deadLetter(line, reader.cause(e)), context);
          }
          List<ChangeBatch> ready = state.batches().takeReady();
          if (!ready.isEmpty()) {
            ready.forEach(context::output);
          }
        }
      }
    }

    @FinishBundle
    public void flush(FinishBundleContext context) {
      if (state != null) {
        for (ChangeBatch batch : state.batches().takeAll()) {
          context.output(batch, BoundedWindow.TIMESTAMP_MIN_VALUE, GlobalWindow.INSTANCE);
        }
      }
    }
  }
}
