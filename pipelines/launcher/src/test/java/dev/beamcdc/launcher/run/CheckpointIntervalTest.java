package dev.beamcdc.launcher.run;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.beamcdc.beam.Cdc;
import dev.beamcdc.beam.ChangeBatchCoder;
import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.runners.Profile;
import java.util.List;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollection.IsBounded;
import org.junit.jupiter.api.Test;

class CheckpointIntervalTest {
  private static long millis(PTransform<PCollection<ChangeBatch>, ?> step, String... given) {
    Pipeline pipeline = Pipeline.create(Profile.FLINK_LOCAL.options(1, List.of(given)));
    pipeline
        .apply(Create.empty(ChangeBatchCoder.of()))
        .setIsBoundedInternal(IsBounded.UNBOUNDED)
        .apply(step);
    RunCommand.shortenHolds(Profile.FLINK_LOCAL, pipeline.getOptions());
    return Profile.checkpointInterval(pipeline.getOptions()).toMillis();
  }

  @Test
  void onlyAStepThatHoldsChangesGetsFrequentCheckpoints() {
    assertThat(millis(Cdc.inOrder()), is(500L));
    assertThat(millis(Cdc.toEvents()), is(5_000L));
  }

  @Test
  void theUsersIntervalWins() {
    assertThat(millis(Cdc.inOrder(), "--checkpointingInterval=7000"), is(7_000L));
  }
}
