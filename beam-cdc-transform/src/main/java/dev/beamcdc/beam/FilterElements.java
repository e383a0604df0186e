package dev.beamcdc.beam;

import dev.beamcdc.beam.row.ElementRowCoder;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.udf.Udf;
import java.time.ZoneId;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.transforms.errorhandling.BadRecord;
import org.apache.beam.sdk.transforms.errorhandling.ErrorHandler;
import org.apache.beam.sdk.values.PCollection;

/**
 * Filters any {@link PCollection} that has a schema, and keeps its type. See {@link Cdc#filter}. In
 * all else it works as {@link Cdc#where} does.
 */
public final class FilterElements<T> extends PTransform<PCollection<T>, PCollection<T>> {
  private static final long serialVersionUID = 1;

  private final SelectRows where;

  FilterElements(SelectRows where) {
    this.where = where;
  }

  /** See {@link SelectRows#withTimeZone}. */
  public FilterElements<T> withTimeZone(ZoneId zone) {
    return new FilterElements<>(where.withTimeZone(zone));
  }

  /** See {@link SelectRows#withMaskKey}. */
  public FilterElements<T> withMaskKey(String key) {
    return new FilterElements<>(where.withMaskKey(key));
  }

  /** See {@link SelectRows#withFunction(String, Class)}. */
  public FilterElements<T> withFunction(String name, Class<?> udf) {
    return new FilterElements<>(where.withFunction(name, udf));
  }

  /** See {@link SelectRows#withFunction(String, Class, Map)}. */
  public FilterElements<T> withFunction(String name, Class<?> udf, Map<String, String> options) {
    return new FilterElements<>(where.withFunction(name, udf, options));
  }

  /** See {@link SelectRows#withFunction(String, Udf)}. */
  public FilterElements<T> withFunction(String name, Udf udf) {
    return new FilterElements<>(where.withFunction(name, udf));
  }

  /** See {@link SelectRows#withUdfDebugging}. */
  public FilterElements<T> withUdfDebugging() {
    return new FilterElements<>(where.withUdfDebugging());
  }

  /** See {@link SelectRows#withFunctions}. */
  public FilterElements<T> withFunctions(Class<?> declarations) {
    return new FilterElements<>(where.withFunctions(declarations));
  }

  /** See {@link SelectRows#withModel}. */
  public FilterElements<T> withModel(String name, String type, Map<String, String> options) {
    return new FilterElements<>(where.withModel(name, type, options));
  }

  /** See {@link SelectRows#withBadRecordErrorHandler}. */
  public FilterElements<T> withBadRecordErrorHandler(ErrorHandler<BadRecord, ?> handler) {
    return new FilterElements<>(where.withBadRecordErrorHandler(handler));
  }

  /** See {@link SelectRows#withFetchAllowed}. */
  public FilterElements<T> withFetchAllowed(String... prefixes) {
    return new FilterElements<>(where.withFetchAllowed(prefixes));
  }

  /** See {@link SelectRows#environment}. */
  public Environment environment() {
    return where.environment();
  }

  public FilterElements<T> withEnvironment(Environment environment) {
    return new FilterElements<>(where.withEnvironment(environment));
  }

  @Override
  public PCollection<T> expand(PCollection<T> input) {
    Schema schema = where.inputSchema(input);
    var coder = (SchemaCoder<T>) input.getCoder();
    var rows = new ElementRowCoder<>(coder);
    return where
        .evaluate(input, schema, rows::toRow, output -> rows)
        .apply("Elements", MapElements.into(coder.getEncodedTypeDescriptor()).via(rows::toElement))
        .setCoder(coder);
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    where.populateDisplayData(builder);
  }
}
