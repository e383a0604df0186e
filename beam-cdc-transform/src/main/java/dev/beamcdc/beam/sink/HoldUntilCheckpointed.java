package dev.beamcdc.beam.sink;

import dev.beamcdc.annotation.Internal;
import dev.beamcdc.beam.connector.StreamOptions;
import dev.beamcdc.change.ChangeBatch;
import org.apache.beam.sdk.coders.BooleanCoder;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.Flatten;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Partition;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionList;

/**
 * Keeps a live database's changes back until a checkpoint has them. The sink could never delete a
 * key that it had sent and then forgotten in a crash, and the source does not always send that key
 * again: it reads a table as it is by then, and repeats its log under the rules as they are by
 * then.
 */
@Internal
public final class HoldUntilCheckpointed
    extends PTransform<PCollection<KV<String, ChangeBatch>>, PCollection<KV<String, ChangeBatch>>> {
  private static final int PASSING = 0;
  private static final int HELD = 1;

  @Override
  public PCollection<KV<String, ChangeBatch>> expand(PCollection<KV<String, ChangeBatch>> shards) {
    // Flink keeps held changes on the heap, whatever its state backend. Other runners do not, and
    // may never finalize a checkpoint of a source that has paused.
    StreamOptions options = shards.getPipeline().getOptions().as(StreamOptions.class);
    if (options.getRunner().getSimpleName().endsWith("FlinkRunner")) {
      options.setSinkHoldsChanges(true);
    }
    PCollectionList<KV<String, ChangeBatch>> parts =
        shards.apply(
            "ByEpoch",
            Partition.<KV<String, ChangeBatch>>of(
                2, (shard, count) -> mustWait(shard.getValue()) ? HELD : PASSING));
    // One step is not enough on Flink. After a restore, Beam reuses a buffer that it has yet to
    // release, so what arrives during the first checkpoint leaves with it, though it is not in it.
    // The second step is safe: it is fed only just after it has released its own buffers.
    PCollection<KV<String, ChangeBatch>> held =
        parts
            .get(HELD)
            .apply("ByShard", ParDo.of(new ByShardFn()))
            .setCoder(shards.getCoder())
            .apply("Hold", ParDo.of(new HoldFn()))
            .setCoder(shards.getCoder())
            .apply("HoldAgain", ParDo.of(new HoldFn()))
            .setCoder(shards.getCoder());
    return PCollectionList.of(parts.get(PASSING)).and(held).apply("Join", Flatten.pCollections());
  }

  static boolean mustWait(ChangeBatch batch) {
    return batch.size() > 0 && batch.position(0).epoch() != 0;
  }

  /**
   * Its unused state forces a shuffle that keeps each shard's order. Without one, Flink chains the
   * holds to the source, whose idle subtasks finish, and it completes no checkpoint while a partly
   * finished task has union state, as Beam's buffers do.
   */
  private static final class ByShardFn
      extends DoFn<KV<String, ChangeBatch>, KV<String, ChangeBatch>> {
    @StateId("unused")
    @SuppressWarnings("unused") // Beam reads it.
    private final StateSpec<ValueState<Boolean>> unusedSpec = StateSpecs.value(BooleanCoder.of());

    @ProcessElement
    public void pass(ProcessContext context) {
      context.output(context.element());
    }
  }

  private static final class HoldFn extends DoFn<KV<String, ChangeBatch>, KV<String, ChangeBatch>> {
    @RequiresStableInput
    @ProcessElement
    public void pass(ProcessContext context) {
      context.output(context.element());
    }
  }
}
