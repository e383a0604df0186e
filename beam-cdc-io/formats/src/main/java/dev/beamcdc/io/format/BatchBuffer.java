package dev.beamcdc.io.format;

import com.google.common.primitives.ImmutableLongArray;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeBatchBuilder;
import dev.beamcdc.change.Provenance;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The batches that a decoder is filling, one for each table and schema version. Its memory is
 * bounded however many tables are interleaved, if {@link #takeReady} is called after each message.
 */
public final class BatchBuffer {
  private static final long MAX_BYTES = 4L * ChangeBatch.MAX_BYTES;
  private static final int MAX_BUILDERS = 4096;
  private static final long BYTES_PER_BUILDER = 4096;

  private record BatchKey(TableSchema schema, @Nullable Provenance provenance) {}

  private static final class TableBuffer {
    final Map<BatchKey, ChangeBatchBuilder> builders = new LinkedHashMap<>();
    final Map<BatchKey, ImmutableLongArray.Builder> elementTimes = new HashMap<>();
    long bytes;
  }

  /** A builder, and where it is kept. */
  private record Target(TableId id, BatchKey key, TableBuffer table, ChangeBatchBuilder builder) {}

  private final Map<TableId, TableBuffer> tables = new LinkedHashMap<>();
  private List<ChangeBatch> ready = new ArrayList<>();
  private long bytes;
  private int builderCount;
  private boolean inferredTypes;
  private long elementTime = ChangeBatch.NO_TIME;

  /** That of the last change, which the next one usually shares. */
  private @Nullable Target last;

  /** The last batch that came out full, whose successor is likely to be as large. */
  private @Nullable TableSchema filledSchema;

  private int filledRows;

  /** Finishes one row of a builder. */
  public interface RowWriter {
    void write(ChangeBatchBuilder builder);
  }

  /**
   * Adds one change.
   *
   * @param eventBytes roughly how large it is
   */
  public void add(TableId id, TableSchema schema, int eventBytes, RowWriter writer) {
    add(id, schema, null, eventBytes, writer);
  }

  /** Adds one change, with the provenance that an earlier pipeline gave it, if any. */
  public void add(
      TableId id,
      TableSchema schema,
      @Nullable Provenance provenance,
      int eventBytes,
      RowWriter writer) {
    Target target = target(id, schema, provenance);
    TableBuffer table = target.table;
    ChangeBatchBuilder builder = target.builder;
    writer.write(builder);
    if (elementTime != ChangeBatch.NO_TIME) {
      table
          .elementTimes
          .computeIfAbsent(target.key, unused -> ImmutableLongArray.builder())
          .add(elementTime);
    }
    table.bytes += eventBytes;
    bytes += eventBytes;
    if (bytes >= MAX_BYTES || builderCount >= MAX_BUILDERS) {
      finishAll();
    } else if (builder.isFull()) {
      filledSchema = schema;
      filledRows = builder.size();
      tables.remove(id);
      finish(table);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Equal objects only take the longer way.
  private Target target(TableId id, TableSchema schema, @Nullable Provenance provenance) {
    if (last != null
        && last.id == id
        && last.key.schema == schema
        && last.key.provenance == provenance) {
      return last;
    }
    BatchKey key = new BatchKey(schema, provenance);
    TableBuffer table = tables.computeIfAbsent(id, unused -> new TableBuffer());
    ChangeBatchBuilder builder = table.builders.get(key);
    if (builder == null) {
      builder = ChangeBatch.builder(id, schema);
      if (schema == filledSchema) {
        builder.reserve(filledRows);
        filledSchema = null;
      }
      table.builders.put(key, builder);
      builderCount++;
    }
    last = new Target(id, key, table, builder);
    return last;
  }

  /** Adds a whole batch, such as a statement's, behind the earlier changes of its table. */
  public void add(ChangeBatch batch) {
    TableBuffer table = tables.remove(batch.table());
    if (table != null) {
      finish(table);
    }
    ready.add(
        elementTime == ChangeBatch.NO_TIME ? batch : batch.withElementTimes(row -> elementTime));
  }

  /** Sets the timestamp of the changes that follow. Call it before every message, or never. */
  void setElementTime(long millis) {
    elementTime = millis;
  }

  /** Roughly the memory that the unfinished batches take. */
  long bytesHeld() {
    return bytes + builderCount * BYTES_PER_BUILDER;
  }

  /** Notes that a column's type was inferred from its JSON value. */
  public void noteInferredTypes() {
    inferredTypes = true;
  }

  boolean hasInferredTypes() {
    return inferredTypes;
  }

  /** The batches that are full, or were finished early to free memory. */
  public List<ChangeBatch> takeReady() {
    if (ready.isEmpty()) {
      return List.of();
    }
    List<ChangeBatch> taken = ready;
    ready = new ArrayList<>();
    return taken;
  }

  public List<ChangeBatch> takeAll() {
    finishAll();
    return takeReady();
  }

  private void finishAll() {
    tables.values().forEach(this::finish);
    tables.clear();
    filledSchema = null;
  }

  /**
   * All schema versions go together, oldest first, so that a table read in order stays in order.
   */
  private void finish(TableBuffer table) {
    last = null;
    table.builders.forEach(
        (key, builder) -> {
          if (!builder.isEmpty()) {
            ChangeBatch batch = builder.build();
            ImmutableLongArray.Builder times = table.elementTimes.get(key);
            if (times != null) {
              batch = batch.withElementTimes(times.build()::get);
            }
            ready.add(key.provenance() == null ? batch : batch.withProvenance(key.provenance()));
          }
        });
    builderCount -= table.builders.size();
    bytes -= table.bytes;
  }
}
