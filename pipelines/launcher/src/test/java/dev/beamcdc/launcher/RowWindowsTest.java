package dev.beamcdc.launcher;

import dev.beamcdc.beam.Cdc;
import dev.beamcdc.beam.SelectRows;
import dev.beamcdc.runners.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.testing.TestStream;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.Sum;
import org.apache.beam.sdk.transforms.WithTimestamps;
import org.apache.beam.sdk.transforms.windowing.AfterPane;
import org.apache.beam.sdk.transforms.windowing.AfterWatermark;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.transforms.windowing.Sessions;
import org.apache.beam.sdk.transforms.windowing.SlidingWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TimestampedValue;
import org.apache.beam.sdk.values.TypeDescriptors;
import org.joda.time.Duration;
import org.joda.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runners differ in what buffering does to an element's time, so these run on each of them. */
class RowWindowsTest {
  private static final Schema NUMBERS = Schema.builder().addInt64Field("n").build();
  private static final SelectRows NEGATE = Cdc.select("0 - n AS n").where("n <> -3");
  private static final Duration TEN = Duration.millis(10);

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "FLINK_LOCAL"})
  void rowsThatNoTriggerHasFiredKeepTheirTimestamps(Profile profile) {
    TestPipeline pipeline = pipeline(profile);
    List<Long> numbers = LongStream.range(4, 700).boxed().toList();
    PCollection<Long> timed =
        pipeline
            .apply(Create.of(numbers))
            .apply(WithTimestamps.of(n -> Instant.ofEpochMilli(n % 10)));

    PAssert.that(
            rows(timed)
                .apply(Window.into(FixedWindows.of(TEN)))
                .apply(NEGATE)
                .apply(ParDo.of(new Describe())))
        .containsInAnyOrder(
            numbers.stream().map(n -> -n + " at " + n % 10 + " until 10 UNKNOWN 0").toList());
    pipeline.run().waitUntilFinish();
  }

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "FLINK_LOCAL"})
  void rowsKeepTheirTimestampsAndPanesInSlidingAndSessionWindows(Profile profile) {
    TestPipeline pipeline = pipeline(profile);
    // One bundle of several batches, out of time order.
    PCollection<Row> rows = rows(pipeline.apply(Create.of(700L)).apply(ParDo.of(new Scatter())));
    List<String> sliding = new ArrayList<>();
    List<String> sessions = new ArrayList<>();
    LongStream.range(0, 700)
        .filter(n -> n != 3)
        .forEach(
            n -> {
              long time = Scatter.timeOf(n);
              long start = time / 10 * 10;
              sliding.add(-n + " at " + time + " until " + (start + 10) + " LATE " + (n + 1));
              sliding.add(-n + " at " + time + " until " + (start + 20) + " LATE " + (n + 1));
              sessions.add(-n + " at " + time + " until " + (time + 10) + " LATE " + (n + 1));
            });

    PAssert.that(
            rows.apply("Slide", Window.into(SlidingWindows.of(Duration.millis(20)).every(TEN)))
                .apply("InSliding", NEGATE)
                .apply("DescribeSliding", ParDo.of(new Describe())))
        .containsInAnyOrder(sliding);
    PAssert.that(
            rows.apply("Sessions", Window.into(Sessions.withGapDuration(TEN)))
                .apply("InSessions", NEGATE)
                .apply("DescribeSessions", ParDo.of(new Describe())))
        .containsInAnyOrder(sessions);
    pipeline.run().waitUntilFinish();
  }

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "FLINK_LOCAL"})
  void rowsKeepTheirOnTimeAndLatePanes(Profile profile) {
    // Flink holds the watermark during a bundle, so in a longer one nothing here would be late.
    TestPipeline pipeline = pipeline(profile, "--maxBundleSize=1");
    TestStream<Long> stream =
        TestStream.create(VarLongCoder.of())
            .addElements(at(1, 1), at(4, 2), at(7, 12))
            .advanceWatermarkTo(Instant.ofEpochMilli(15))
            .addElements(at(20, 3))
            .advanceWatermarkToInfinity();
    PCollection<Long> sums =
        pipeline
            .apply(stream)
            .apply(
                Window.<Long>into(FixedWindows.of(TEN))
                    .triggering(
                        AfterWatermark.pastEndOfWindow()
                            .withLateFirings(AfterPane.elementCountAtLeast(1)))
                    .withAllowedLateness(Duration.standardDays(1))
                    .withOnTimeBehavior(Window.OnTimeBehavior.FIRE_IF_NON_EMPTY)
                    .discardingFiredPanes())
            .apply(sum());

    PAssert.that(rows(sums).apply(NEGATE).apply(ParDo.of(new Describe())))
        .containsInAnyOrder(
            "-5 at 9 until 10 ON_TIME 0",
            "-20 at 9 until 10 LATE 1",
            "-7 at 19 until 20 ON_TIME 0");
    pipeline.run().waitUntilFinish();
  }

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "FLINK_LOCAL"})
  void theWatermarkNeverOvertakesABufferedRow(Profile profile) {
    TestPipeline pipeline = pipeline(profile);
    TestStream<Long> stream =
        TestStream.create(VarLongCoder.of())
            .addElements(at(1, 1), at(4, 2))
            .advanceWatermarkTo(Instant.ofEpochMilli(10))
            .addElements(at(7, 12), at(3, 13))
            .advanceWatermarkTo(Instant.ofEpochMilli(1000))
            .addElements(at(9, 1001))
            .advanceWatermarkToInfinity();

    // These windows allow no lateness, so a row behind the watermark would be missing from its sum.
    PCollection<Long> sums =
        rows(pipeline.apply(stream))
            .apply(NEGATE)
            .apply("Unwrap", MapElements.into(TypeDescriptors.longs()).via(row -> row.getInt64(0)))
            .apply(Window.into(FixedWindows.of(TEN)))
            .apply(sum());

    PAssert.that(sums).containsInAnyOrder(-5L, -7L, -9L);
    pipeline.run().waitUntilFinish();
  }

  private static TestPipeline pipeline(Profile profile, String... options) {
    return TestPipeline.fromOptions(profile.options(1, List.of(options)))
        .enableAbandonedNodeEnforcement(false);
  }

  private static Combine.Globally<Long, Long> sum() {
    return Sum.longsGlobally().withoutDefaults();
  }

  private static TimestampedValue<Long> at(long value, long millis) {
    return TimestampedValue.of(value, Instant.ofEpochMilli(millis));
  }

  private static PCollection<Row> rows(PCollection<Long> numbers) {
    return numbers
        .apply(
            MapElements.into(TypeDescriptors.rows())
                .via(n -> Row.withSchema(NUMBERS).addValue(n).build()))
        .setRowSchema(NUMBERS);
  }

  private static final class Scatter extends DoFn<Long, Long> {
    static long timeOf(long n) {
      return n * 37 % 101;
    }

    @ProcessElement
    public void process(@Element Long count, OutputReceiver<Long> out) {
      for (long n = 0; n < count; n++) {
        out.builder(n)
            .setTimestamp(Instant.ofEpochMilli(timeOf(n)))
            .setPaneInfo(PaneInfo.createPane(false, false, PaneInfo.Timing.LATE, n + 1, n + 1))
            .output();
      }
    }
  }

  private static final class Describe extends DoFn<Row, String> {
    @ProcessElement
    public void process(ProcessContext context, BoundedWindow window) {
      context.output(
          "%d at %d until %d %s %d"
              .formatted(
                  context.element().getInt64(0),
                  context.timestamp().getMillis(),
                  window.maxTimestamp().getMillis() + 1,
                  context.pane().getTiming(),
                  context.pane().getIndex()));
    }
  }
}
