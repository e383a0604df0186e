package dev.beamcdc.beam.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.is;

import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.types.Kind;
import dev.beamcdc.vector.Scratch;
import dev.beamcdc.vector.Selection;
import dev.beamcdc.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.apache.beam.sdk.coders.RowCoder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaTranslation;
import org.apache.beam.sdk.schemas.logicaltypes.FixedPrecisionNumeric;
import org.apache.beam.sdk.schemas.logicaltypes.NanosDuration;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.util.CoderUtils;
import org.apache.beam.sdk.values.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BeamTypesTest {
  @ParameterizedTest
  @MethodSource("dev.beamcdc.beam.schema.EveryType#all")
  void typesAndValuesSurviveThePortableSchemaAndTheRowCoder(EveryType sample) throws Exception {
    List<Field> columns = List.of(Field.of("v", sample.type()));
    RowConverter converter = new RowConverter(columns);
    Schema portable =
        SchemaTranslation.schemaFromProto(
            SchemaTranslation.schemaToProto(converter.schema(), true));
    assertThat(BeamTypes.toColumns(portable), is(columns));

    List<Object> values = new ArrayList<>(sample.values());
    values.add(null);
    for (Object value : values) {
      Row row = converter.toRow(Collections.singletonList(value));
      Row decoded = CoderUtils.clone(RowCoder.of(portable), row);
      Row checkedByBeam = Row.withSchema(portable).addValues(row.getValues()).build();
      assertThat(converter.toValues(decoded).get(0), equalTo(value));
      assertThat(read(checkedByBeam).get(0), equalTo(value));
    }
  }

  @Test
  void keepsNotNullAndTheTypeOfABareNull() {
    List<Field> columns = List.of(Field.notNull("a", DataType.INT), Field.of("b", DataType.NULL));
    assertThat(BeamTypes.toColumns(BeamTypes.toSchema(columns)), is(columns));
  }

  @Test
  void standardTypesNeedNoOption() {
    assertStandard(DataType.DATE, SqlTypes.DATE);
    assertStandard(DataType.time(9), SqlTypes.TIME);
    assertStandard(DataType.timestamp(9), SqlTypes.DATETIME);
    assertStandard(DataType.timestampLtz(6), SqlTypes.TIMESTAMP);
    assertStandard(DataType.decimal(12, 2), FixedPrecisionNumeric.of(12, 2));
  }

  @Test
  void ignoresAnOptionLeftOverFromAnotherType() {
    Schema.Field text = BeamTypes.toBeamField(Field.of("v", DataType.of(Kind.VARCHAR, 3)));
    assertThat(BeamTypes.toColumn(text.withType(FieldType.INT64)).type(), is(DataType.BIGINT));
  }

  @Test
  void anUnknownTypeIsOpaque() {
    Schema.Field field = Schema.Field.of("v", FieldType.logicalType(new NanosDuration()));
    assertThat(BeamTypes.toColumn(field).type(), is(DataType.OPAQUE));
  }

  @Test
  void aDecimalTakesItsDeclaredScaleButIsNeverRounded() {
    assertThat(readDecimal(5, 2, "1.5").get(0), is(new BigDecimal("1.50")));
    assertThat(readDecimal(5, 2, "1.500").get(0), is(new BigDecimal("1.50")));
    assertThat(readDecimal(5, 2, "12340.00").isFailed(0), is(true));
    assertThat(readDecimal(131089, 0, "1.505").get(0), is(new BigDecimal("1.505")));
    assertThat(
        readDecimal(5, 2, "1.505").error(0).toString(),
        is("reading v: the value has more decimal places than its type, DECIMAL(5, 2)"));
    assertThat(
        readDecimal(5, 2, "1234.5").error(0).toString(),
        is("reading v: overflow: the value does not fit DECIMAL(5, 2)"));
  }

  private static void assertStandard(DataType type, Schema.LogicalType<?, ?> expected) {
    Schema.Field field = BeamTypes.toBeamField(Field.notNull("v", type));
    assertThat(field.getType(), is(FieldType.logicalType(expected)));
    assertThat(field.getOptions().getOptionNames(), is(empty()));
  }

  private static Vector readDecimal(int precision, int scale, String value) {
    Schema schema =
        Schema.builder()
            .addLogicalTypeField("v", FixedPrecisionNumeric.of(precision, scale))
            .build();
    return read(Row.withSchema(schema).addValue(new BigDecimal(value)).build());
  }

  private static Vector read(Row row) {
    return RowLoader.of(row.getSchema(), BitSet.valueOf(new long[] {1}))
        .load(new Row[] {row}, Selection.all(1), Scratch.NONE)[0];
  }
}
