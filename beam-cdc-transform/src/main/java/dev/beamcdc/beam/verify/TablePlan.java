package dev.beamcdc.beam.verify;

import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import java.io.Serializable;
import java.util.List;

/** A sink's table, and the source tables that are routed to it. */
public record TablePlan(TableId target, List<Shard> shards) implements Serializable {
  /**
   * One source table.
   *
   * @param input its own columns
   * @param output what the rules make of them
   * @param skipped the output columns that cannot be computed again, and so are absent in its rows
   */
  public record Shard(
      TableId source,
      TableSchema input,
      TableSchema output,
      List<String> skipped,
      boolean softDeletes)
      implements Serializable {}

  public boolean softDeletes(TableId source) {
    return shards.stream().anyMatch(shard -> shard.source().equals(source) && shard.softDeletes());
  }

  boolean softDeletes() {
    return shards.stream().anyMatch(Shard::softDeletes);
  }

  List<String> skipped() {
    return shards.stream().flatMap(shard -> shard.skipped().stream()).distinct().toList();
  }
}
