package dev.beamcdc.beam.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.rule.RepeatableRules;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Reads in this process, the source on the caller's thread and the sink on another. */
record LocalScanner(
    SourceTables source, Rules rules, SinkTables sink, Path folder, Progress progress)
    implements Scanner {
  @Override
  public void compare(List<TableCheck> tables) {
    try (var reader = new SourceReader();
        var stored = sink.connect()) {
      TableCheck.forEach(tables, table -> compare(table, reader, stored));
    }
  }

  private void compare(TableCheck table, SourceReader reader, SinkTables.Connection stored) {
    progress.begin("Comparing " + table.id());
    try (var sourceRows = new Spill<>(folder, RowDigest::decode);
        var sinkRows = new Spill<>(folder, RowDigest::decode)) {
      var abandoned = new AtomicBoolean();
      var sinkScan =
          CompletableFuture.runAsync(
              () -> readSink(table.scan(), stored, sinkRows, abandoned),
              task -> new Thread(task, "beam-cdc-verify").start());
      try {
        reader.read(table, sourceRows::add);
        sinkScan.join();
      } catch (CompletionException e) {
        Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
        throw e;
      } finally {
        abandoned.set(true);
        sinkScan.exceptionally(failure -> null).join();
      }
      findSuspects(table, sourceRows, sinkRows);
    }
  }

  private void readSink(
      Scan scan, SinkTables.Connection stored, Spill<RowDigest> rows, AtomicBoolean abandoned) {
    scan.readSink(
        scan.open(stored),
        rows::add,
        count -> {
          if (abandoned.get()) {
            throw new CancellationException();
          }
          progress.readInSink(count);
        });
  }

  private static void findSuspects(
      TableCheck table, Spill<RowDigest> sourceRows, Spill<RowDigest> sinkRows) {
    boolean hasKey = table.scan().hasKey();
    for (Spill.Slice slice : Spill.slices(List.of(sourceRows, sinkRows))) {
      Map<KeyDigest, KeyComparison> keys = new HashMap<>();
      sinkRows.forEach(
          slice,
          row -> keys.computeIfAbsent(row.id(), id -> new KeyComparison(hasKey)).addFromSink(row));
      sourceRows.forEach(
          slice,
          row ->
              keys.computeIfAbsent(row.id(), id -> new KeyComparison(hasKey)).addFromSource(row));
      keys.values().stream().filter(it -> !it.isEqual()).forEach(it -> table.add(it.toSuspect()));
    }
  }

  @Override
  public void readSource(List<TableCheck> tables) {
    try (var reader = new SourceReader()) {
      TableCheck.forEach(
          tables,
          table -> {
            progress.begin("Reading the source of " + table.id() + " again");
            reader.read(table, table::add);
          });
    }
  }

  private final class SourceReader implements AutoCloseable {
    private final SourceTables.Connection tables = source.connect();
    private final SinkTables.Connection converter = sink.connect();
    private final RepeatableRules repeatable = new RepeatableRules(rules);

    void read(TableCheck table, Consumer<RowDigest> rows) {
      Scan scan = table.scan();
      SinkTable target = scan.open(converter);
      for (TablePlan.Shard shard : scan.plan().shards()) {
        var all = SourceTables.Range.allOf(shard.source());
        table.add(scan.readSource(tables, all, repeatable, target, rows, progress::readInSource));
      }
      scan.readKept(target, rows);
    }

    @Override
    public void close() {
      try (tables;
          converter) {
        repeatable.close();
      }
    }
  }
}
