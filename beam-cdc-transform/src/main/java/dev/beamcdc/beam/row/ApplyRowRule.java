package dev.beamcdc.beam.row;

import dev.beamcdc.beam.BadEvents;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.PaneInfo;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/**
 * The two steps that apply a rule to Rows. One would not do: what a DoFn outputs at the end of a
 * bundle loses its pane, so results travel in batches to a second DoFn that restores it.
 */
public final class ApplyRowRule {
  private ApplyRowRule() {}

  public static <T> PCollection<Row> to(PCollection<T> input, RowRule rule, BadEvents badEvents) {
    Schema output = rule.outputSchema(input.getSchema());
    RowCoder rowCoder = RowCoder.of(output);
    return badEvents
        .apply(
            "Evaluate",
            input,
            ParDo.of(
                new EvaluateRowsFn<>(
                    rule, input.getSchema(), output, input.getToRowFunction(), badEvents)))
        .setCoder(new TimedRowsCoder(rowCoder))
        .apply("Unbatch", ParDo.of(new UnbatchFn()))
        .setCoder(rowCoder);
  }

  private static final class UnbatchFn extends DoFn<TimedRows, Row> {
    private static final long serialVersionUID = 1;

    @ProcessElement
    public void process(ProcessContext context, OutputReceiver<Row> out) {
      TimedRows batch = context.element();
      long batchMillis = context.timestamp().getMillis();
      PaneInfo batchPane = context.pane();
      for (int i = 0; i < batch.count(); i++) {
        // The less that differs from the batch itself, the cheaper Beam's way to output it.
        if (!batch.pane(i).equals(batchPane)) {
          out.builder(batch.row(i))
              .setTimestamp(batch.timestamp(i))
              .setPaneInfo(batch.pane(i))
              .output();
        } else if (batch.millis(i) != batchMillis) {
          context.outputWithTimestamp(batch.row(i), batch.timestamp(i));
        } else {
          context.output(batch.row(i));
        }
      }
    }
  }
}
