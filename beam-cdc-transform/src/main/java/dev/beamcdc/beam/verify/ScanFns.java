package dev.beamcdc.beam.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.beam.connector.SecretSettings;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.rule.RepeatableRules;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.join.CoGbkResult;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/** The workers' steps of a {@link PipelineScanner}. Tables go by their place among the scans. */
final class ScanFns {
  /** Digests by table and key. */
  static final TupleTag<KV<byte[], byte[]>> ROWS = new TupleTag<>("rows");

  /** Encoded {@link ScanResult}s. */
  static final TupleTag<String> RESULTS = new TupleTag<>("results");

  static final TupleTag<byte[]> SOURCE = new TupleTag<>("source");
  static final TupleTag<byte[]> SINK = new TupleTag<>("sink");

  private ScanFns() {}

  /** It has passwords, so it travels in {@link SecretSettings}. */
  record Job(SourceTables source, Rules rules, SinkTables sink) implements Serializable {}

  /** A step that reads, with connections that last for a bundle. */
  abstract static class ReadFn<I, O> extends DoFn<I, O> {
    private static final long serialVersionUID = 1;

    private final int secret;
    final List<Scan> scans;
    private transient @Nullable Job job;
    private transient SourceTables.@Nullable Connection source;
    private transient SinkTables.@Nullable Connection sink;
    private transient @Nullable RepeatableRules rules;

    ReadFn(int secret, List<Scan> scans) {
      this.secret = secret;
      this.scans = scans;
    }

    @Setup
    public void open(PipelineOptions options) {
      job = SecretSettings.get(options, secret, Job.class);
      rules = new RepeatableRules(job.rules());
    }

    SourceTables.Connection source() {
      if (source == null) {
        source = requireNonNull(job).source().connect();
      }
      return source;
    }

    SinkTable sinkTable(int table) {
      if (sink == null) {
        sink = requireNonNull(job).sink().connect();
      }
      return scans.get(table).open(sink);
    }

    RepeatableRules rules() {
      return requireNonNull(rules);
    }

    void attempt(int table, ProcessContext context, Runnable read) {
      try {
        read.run();
      } catch (UnverifiableException e) {
        byte[] reason = e.getMessage().getBytes(UTF_8);
        context.output(RESULTS, ScanResult.of(e).line(table, reason));
      }
    }

    @FinishBundle
    public void disconnect() {
      if (source != null) {
        source.close();
        source = null;
      }
      if (sink != null) {
        sink.close();
        sink = null;
      }
    }

    @Teardown
    public void close() {
      disconnect();
      if (rules != null) {
        rules.close();
      }
    }
  }

  static final class SplitFn extends ReadFn<Integer, KV<Integer, SourceTables.Range>> {
    private static final long serialVersionUID = 1;

    SplitFn(int secret, List<Scan> scans) {
      super(secret, scans);
    }

    @ProcessElement
    public void split(ProcessContext context) {
      int table = context.element();
      Scan scan = scans.get(table);
      Consumer<SourceTables.Range> ranges = range -> context.output(KV.of(table, range));
      for (TablePlan.Shard shard : scan.plan().shards()) {
        if (scan.hasKey()) {
          attempt(table, context, () -> source().split(shard.source(), ranges));
        } else {
          ranges.accept(SourceTables.Range.allOf(shard.source()));
        }
      }
    }
  }

  static final class ReadSourceFn
      extends ReadFn<KV<Integer, SourceTables.Range>, KV<byte[], byte[]>> {
    private static final long serialVersionUID = 1;

    ReadSourceFn(int secret, List<Scan> scans) {
      super(secret, scans);
    }

    @ProcessElement
    public void read(ProcessContext context) {
      int table = context.element().getKey();
      SourceTables.Range range = context.element().getValue();
      Scan scan = scans.get(table);
      Consumer<RowDigest> rows = row -> context.output(keyed(table, row));
      attempt(
          table,
          context,
          () -> {
            SinkTable sink = sinkTable(table);
            SourceCounts counts = scan.readSource(source(), range, rules(), sink, rows, n -> {});
            context.output(RESULTS, ScanResult.COUNTS.line(table, counts.encode()));
            if (range.table().equals(scan.plan().shards().get(0).source())) {
              scan.readKept(sink, rows);
            }
          });
    }
  }

  static final class ReadSinkFn extends ReadFn<Integer, KV<byte[], byte[]>> {
    private static final long serialVersionUID = 1;

    ReadSinkFn(int secret, List<Scan> scans) {
      super(secret, scans);
    }

    @ProcessElement
    public void read(ProcessContext context) {
      int table = context.element();
      Consumer<RowDigest> rows = row -> context.output(keyed(table, row));
      attempt(table, context, () -> scans.get(table).readSink(sinkTable(table), rows, n -> {}));
    }
  }

  static final class CompareFn extends DoFn<KV<byte[], CoGbkResult>, String> {
    private static final long serialVersionUID = 1;

    private final List<Scan> scans;

    CompareFn(List<Scan> scans) {
      this.scans = scans;
    }

    @ProcessElement
    public void compare(@Element KV<byte[], CoGbkResult> sides, OutputReceiver<String> out) {
      int table = tableOf(sides.getKey());
      var comparison = new KeyComparison(scans.get(table).hasKey());
      sides.getValue().getAll(SINK).forEach(it -> comparison.addFromSink(RowDigest.decode(it)));
      sides.getValue().getAll(SOURCE).forEach(it -> comparison.addFromSource(RowDigest.decode(it)));
      if (!comparison.isEqual()) {
        out.output(ScanResult.SUSPECT.line(table, comparison.toSuspect().encode()));
      }
    }
  }

  private static KV<byte[], byte[]> keyed(int table, RowDigest row) {
    ByteBuffer key = ByteBuffer.allocate(Integer.BYTES + 2 * Long.BYTES).putInt(table);
    return KV.of(key.putLong(row.id().high()).putLong(row.id().low()).array(), row.encode());
  }

  static int tableOf(byte[] key) {
    return ByteBuffer.wrap(key).getInt();
  }
}
