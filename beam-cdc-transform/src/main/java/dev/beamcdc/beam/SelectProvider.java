package dev.beamcdc.beam;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.transforms.SchemaTransform;
import org.apache.beam.sdk.schemas.transforms.SchemaTransformProvider;
import org.apache.beam.sdk.values.Row;

/**
 * Offers {@link Cdc#select} to Beam YAML and to other languages, through an expansion service. Its
 * configuration has Beam's conventions: names in snake case, sorted, and {@code error_handling}.
 */
public final class SelectProvider implements SchemaTransformProvider {
  public static final String IDENTIFIER = "beam:schematransform:dev.beamcdc:select:v1";

  private static final FieldType OPTIONS = FieldType.map(FieldType.STRING, FieldType.STRING);
  private static final Schema FUNCTION =
      Schema.builder()
          .addStringField("classpath")
          .addStringField("name")
          .addNullableField("options", OPTIONS)
          .build();
  private static final Schema MODEL =
      Schema.builder()
          .addStringField("name")
          .addNullableField("options", OPTIONS)
          .addStringField("type")
          .build();
  private static final Schema CONFIGURATION =
      Schema.of(
          optional(
              "error_handling",
              FieldType.row(Schema.builder().addStringField("output").build()),
              "Names the output for rows on which the rule fails. Without it, they fail the job."),
          optional(
              "fetch_allow",
              FieldType.array(FieldType.STRING),
              "The private servers, folders and buckets that FETCH_CONTENT may read."),
          optional("filter", FieldType.STRING, "Keeps the rows for which this is TRUE."),
          optional(
              "functions", FieldType.array(FieldType.row(FUNCTION)), "User-defined functions."),
          optional("mask_key", FieldType.STRING, "The secret of the keyed masking functions."),
          optional("models", FieldType.array(FieldType.row(MODEL)), "Models for the AI functions."),
          optional("projection", FieldType.STRING, "The output's columns; by default all."),
          optional(
              "time_zone", FieldType.STRING, "The zone of calendar operations; by default UTC."));

  private static Schema.Field optional(String name, FieldType type, String description) {
    return Schema.Field.nullable(name, type).withDescription(description);
  }

  @Override
  public String identifier() {
    return IDENTIFIER;
  }

  @Override
  public String description() {
    return "Computes, masks and filters rows with Flink CDC's projections and filters.";
  }

  @Override
  public Schema configurationSchema() {
    return CONFIGURATION;
  }

  @Override
  public List<String> inputCollectionNames() {
    return List.of(SelectTransform.INPUT);
  }

  @Override
  public List<String> outputCollectionNames() {
    return List.of(SelectTransform.OUTPUT);
  }

  @Override
  public SchemaTransform from(Row configuration) {
    String projection = configuration.getString("projection");
    String filter = configuration.getString("filter");
    checkArgument(projection != null || filter != null, "give a projection, a filter or both");
    SelectRows select = new SelectRows(projection);
    select = filter == null ? select : select.where(filter);
    String zone = configuration.getString("time_zone");
    select = zone == null ? select : select.withTimeZone(ZoneId.of(zone));
    String maskKey = configuration.getString("mask_key");
    select = maskKey == null ? select : select.withMaskKey(maskKey);
    for (Row udf : SelectProvider.<Row>items(configuration, "functions")) {
      select = select.withFunction(text(udf, "name"), load(text(udf, "classpath")), options(udf));
    }
    for (Row model : SelectProvider.<Row>items(configuration, "models")) {
      select = select.withModel(text(model, "name"), text(model, "type"), options(model));
    }
    for (String prefix : SelectProvider.<String>items(configuration, "fetch_allow")) {
      select = select.withFetchAllowed(prefix);
    }
    Row errors = configuration.getRow("error_handling");
    return new SelectTransform(select, errors == null ? null : text(errors, "output"));
  }

  private static <T> Collection<T> items(Row row, String field) {
    return requireNonNullElse(row.<T>getArray(field), List.<T>of());
  }

  private static String text(Row row, String field) {
    return requireNonNull(row.getString(field), field);
  }

  private static Map<String, String> options(Row row) {
    return requireNonNullElse(row.<String, String>getMap("options"), Map.<String, String>of());
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(name + " is not on the expansion service's class path", e);
    }
  }
}
