package dev.beamcdc.beam.verify;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.rule.RepeatableRules;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Turns either side of one table into digests, in this process or on a worker.
 *
 * @param packs whether the source's rows bring what a repair needs
 */
record Scan(TablePlan plan, SinkTable.Shape shape, KeyFilter filter, boolean packs)
    implements Serializable {
  private static final int ROWS_PER_REPORT = 1024;

  boolean hasKey() {
    return !shape.key().isEmpty();
  }

  /** Digests of other columns could not be compared with the earlier ones. */
  SinkTable open(SinkTables.Connection sink) {
    SinkTable table = sink.open(plan);
    if (!table.shape().equals(shape)) {
      throw UnverifiableException.altered();
    }
    return table;
  }

  /**
   * Gives the rows that the sink should have for one range of a source table.
   *
   * @param progress is told of each few rows that were read
   */
  SourceCounts readSource(
      SourceTables.Connection source,
      SourceTables.Range range,
      RepeatableRules rules,
      SinkTable sink,
      Consumer<RowDigest> rows,
      LongConsumer progress) {
    TablePlan.Shard shard = shardOf(range.table());
    if (!shard.input().equals(source.tables().get(shard.source()))) {
      throw UnverifiableException.altered();
    }
    var counts = new SourceCounts();
    source.read(
        range,
        !hasKey(),
        batch -> {
          rules.apply(
              batch,
              result -> {
                result.rejections().forEach(it -> counts.refuse(it.part() + ": " + it.cause()));
                digest(result.output().withTable(plan.target()), sink, counts, rows);
              });
          progress.accept(batch.size());
        },
        counts::refuse);
    return counts;
  }

  private TablePlan.Shard shardOf(TableId source) {
    return plan.shards().stream().filter(it -> it.source().equals(source)).findAny().orElseThrow();
  }

  private void digest(
      ChangeBatch output, SinkTable sink, SourceCounts counts, Consumer<RowDigest> rows) {
    List<Integer> compared = requireNonNull(shape.compared().get(output.sourceTable()));
    List<Optional<SinkTable.Row>> converted = sink.convert(output, counts::refuse);
    for (int i = 0; i < converted.size(); i++) {
      SinkTable.Row row = converted.get(i).orElse(null);
      if (row != null) {
        counts.accept();
        KeyDigest id = KeyDigest.of(row, shape);
        if (filter.passes(id)) {
          byte[] packed = packs ? sink.pack(output, i) : RowDigest.NOT_PACKED;
          rows.accept(RowDigest.of(id, row, shape, compared, packed));
        }
      }
    }
  }

  /** Gives the rows that a table without a key should have though the source has not. */
  void readKept(SinkTable sink, Consumer<RowDigest> rows) {
    if (!hasKey()) {
      sink.scanKept(digesting(rows));
    }
  }

  void readSink(SinkTable sink, Consumer<RowDigest> rows, LongConsumer progress) {
    long[] count = {0};
    sink.scan(
        digesting(rows)
            .andThen(
                row -> {
                  if (++count[0] % ROWS_PER_REPORT == 0) {
                    progress.accept(ROWS_PER_REPORT);
                  }
                }));
  }

  private Consumer<SinkTable.Row> digesting(Consumer<RowDigest> rows) {
    List<Integer> all = IntStream.range(0, shape.columns().size()).boxed().toList();
    return row -> {
      KeyDigest id = KeyDigest.of(row, shape);
      if (filter.passes(id)) {
        rows.accept(RowDigest.of(id, row, shape, all, RowDigest.NOT_PACKED));
      }
    };
  }
}
