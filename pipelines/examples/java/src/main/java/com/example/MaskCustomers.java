package com.example;

import dev.beamcdc.beam.Cdc;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.ToJson;
import org.apache.beam.sdk.values.Row;

/** Prints the German customers as JSON, with their ids and e-mail addresses masked. */
public final class MaskCustomers {
  /** This key is public. For real data, read a secret one from your secret store. */
  private static final String EXAMPLE_KEY = "example-key-never-use-it-for-real-data";

  private static final Schema CUSTOMERS =
      Schema.builder()
          .addInt64Field("id")
          .addStringField("email")
          .addStringField("country")
          .build();

  private MaskCustomers() {}

  public static void main(String[] args) {
    Pipeline pipeline = Pipeline.create(PipelineOptionsFactory.fromArgs(args).create());
    pipeline
        .apply(
            Create.of(
                    customer(1000001, "al@example.com", "DE"),
                    customer(1000002, "bo@example.com", "FR"))
                .withRowSchema(CUSTOMERS))
        .apply(
            Cdc.select("MASK_ID(id) AS id, FAKE('email', email) AS email")
                .withMaskKey(EXAMPLE_KEY)
                .where("country = 'DE'"))
        .apply(ToJson.of())
        .apply(ParDo.of(new Print()));
    pipeline.run().waitUntilFinish();
  }

  private static Row customer(long id, String email, String country) {
    return Row.withSchema(CUSTOMERS).addValues(id, email, country).build();
  }

  static final class Print extends DoFn<String, Void> {
    @ProcessElement
    public void print(@Element String line) {
      System.out.println(line);
    }
  }
}
