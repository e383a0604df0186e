package dev.beamcdc.beam.verify;

import static dev.beamcdc.beam.verify.ScanFns.RESULTS;
import static dev.beamcdc.beam.verify.ScanFns.ROWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.beamcdc.beam.connector.SecretSettings;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.TextIO;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.io.fs.MatchResult;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Reshuffle;
import org.apache.beam.sdk.transforms.join.CoGroupByKey;
import org.apache.beam.sdk.transforms.join.KeyedPCollectionTuple;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptors;

/**
 * Reads on a runner's workers, the source in ranges side by side. The results come back in files.
 *
 * @param folder takes those files if the pipeline has no {@code tempLocation}
 */
record PipelineScanner(
    ScanFns.Job job, Supplier<Pipeline> pipelines, Consumer<Pipeline> runner, Path folder)
    implements Scanner {
  /** Starts the line that tells how many others there are. */
  private static final String TOTAL = "TOTAL ";

  private static final Coder<KV<byte[], byte[]>> ROW_CODER =
      KvCoder.of(ByteArrayCoder.of(), ByteArrayCoder.of());

  @Override
  public void compare(List<TableCheck> tables) {
    var graph = new Graph(tables);
    graph.add(
        KeyedPCollectionTuple.of(ScanFns.SOURCE, graph.readSource())
            .and(ScanFns.SINK, graph.readSink())
            .apply("Join", CoGroupByKey.create())
            .apply("Compare", ParDo.of(new ScanFns.CompareFn(graph.scans))));
    graph.run();
  }

  @Override
  public void readSource(List<TableCheck> tables) {
    var graph = new Graph(tables);
    graph.add(graph.readSource().apply("Encode", rowLines()));
    graph.run();
  }

  private static MapElements<KV<byte[], byte[]>, String> rowLines() {
    return MapElements.into(TypeDescriptors.strings())
        .via(row -> ScanResult.ROW.line(ScanFns.tableOf(row.getKey()), row.getValue()));
  }

  private static MapElements<Long, String> totalLine() {
    return MapElements.into(TypeDescriptors.strings()).via(count -> TOTAL + count);
  }

  private final class Graph {
    private final List<TableCheck> tables;
    private final List<Scan> scans;
    private final Pipeline pipeline = pipelines.get();
    private final int secret = SecretSettings.add(pipeline.getOptions(), job);
    private PCollectionList<String> results = PCollectionList.empty(pipeline);

    Graph(List<TableCheck> tables) {
      this.tables = tables;
      this.scans = tables.stream().map(TableCheck::scan).toList();
    }

    PCollection<KV<byte[], byte[]>> readSource() {
      var ranges =
          read(
              "Split",
              tableNumbers("Source tables"),
              new ScanFns.SplitFn(secret, scans),
              new TupleTag<>("ranges"),
              KvCoder.of(VarIntCoder.of(), SerializableCoder.of(SourceTables.Range.class)));
      return read("Read source", ranges, new ScanFns.ReadSourceFn(secret, scans), ROWS, ROW_CODER);
    }

    PCollection<KV<byte[], byte[]>> readSink() {
      var fn = new ScanFns.ReadSinkFn(secret, scans);
      return read("Read sink", tableNumbers("Sink tables"), fn, ROWS, ROW_CODER);
    }

    private PCollection<Integer> tableNumbers(String name) {
      return pipeline.apply(name, Create.of(IntStream.range(0, scans.size()).boxed().toList()));
    }

    private <I, O> PCollection<O> read(
        String name, PCollection<I> work, DoFn<I, O> fn, TupleTag<O> main, Coder<O> coder) {
      PCollectionTuple outputs =
          work.apply(name + " in parallel", Reshuffle.viaRandomKey())
              .apply(name, ParDo.of(fn).withOutputTags(main, TupleTagList.of(RESULTS)));
      add(outputs.get(RESULTS));
      return outputs.get(main).setCoder(coder);
    }

    void add(PCollection<String> lines) {
      results = results.and(lines.setCoder(StringUtf8Coder.of()));
    }

    void run() {
      String place = requireNonNullElse(pipeline.getOptions().getTempLocation(), folder.toString());
      String prefix = place.replaceFirst("/$", "") + "/verify-" + UUID.randomUUID();
      PCollection<String> lines = results.apply("Results", Flatten.pCollections());
      PCollectionList.of(lines)
          .and(lines.apply("Count", Count.globally()).apply("Total", totalLine()))
          .apply("Results and total", Flatten.pCollections())
          .apply("Write", TextIO.write().to(prefix));
      runner.accept(pipeline);
      try {
        List<ResourceId> files =
            FileSystems.match(prefix + "*", EmptyMatchTreatment.ALLOW).metadata().stream()
                .map(MatchResult.Metadata::resourceId)
                .toList();
        try {
          deliver(files);
        } finally {
          FileSystems.delete(files);
        }
      } catch (IOException e) {
        throw new CdcException(
            ErrorCode.UNUSABLE_FILE,
            "cannot read the workers' results in %s (%s); --tempLocation must name a place that they share with this machine"
                .formatted(place, e.getMessage()));
      }
    }

    /** A file that did not arrive would make a wrong table look right, so the lines are counted. */
    private void deliver(List<ResourceId> files) throws IOException {
      long total = -1;
      long delivered = 0;
      for (ResourceId file : files) {
        try (var in = new BufferedReader(Channels.newReader(FileSystems.open(file), UTF_8))) {
          for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.startsWith(TOTAL)) {
              total = Long.parseLong(line.substring(TOTAL.length()));
            } else {
              ScanResult.deliver(line, tables);
              delivered++;
            }
          }
        }
      }
      if (delivered != total) {
        throw new IOException("some are missing");
      }
    }
  }
}
