package dev.beamcdc.io.format.plain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Longs;
import dev.beamcdc.io.format.DebeziumSettings;
import dev.beamcdc.io.format.DebeziumSettings.BinaryHandlingMode;
import dev.beamcdc.io.format.DebeziumSettings.DecimalHandlingMode;
import dev.beamcdc.io.format.connect.Infinities;
import dev.beamcdc.io.format.connect.TemporalReaders;
import dev.beamcdc.io.format.connect.UtcText;
import dev.beamcdc.io.format.plain.JsonCell.JsonType;
import dev.beamcdc.io.sql.DatabaseTypes;
import dev.beamcdc.io.sql.DeclaredTypes;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Temporals;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.vector.Storage;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON values as a declared type, in the way that one producer writes it.
 *
 * @param digits of a second that the column keeps, if it is a time
 */
record DeclaredType(
    SqlType sql, DataType scalar, int digits, EventProducer producer, DebeziumSettings settings) {
  private static final Pattern ZERO_DATE = Pattern.compile("\\d{4}-(00-\\d\\d|\\d\\d-00)");
  private static final Set<String> TRUE = Set.of("true", "t", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "0");
  private static final Set<String> BIGINT_NAMES = Set.of("bigint", "int8", "serial");

  /** Null if the SQL type is not known here, so that values keep their JSON types. */
  static @Nullable DeclaredType of(
      SqlType declared, boolean declaredInMysql, EventProducer producer) {
    SqlType sql = producer.respell(declared);
    boolean mysql = declaredInMysql || producer.mysql;
    DataType column = DeclaredTypes.find(sql, mysql);
    // Producers send a geometry as a JSON object.
    return column == null || DatabaseTypes.isGeometry(sql)
        ? null
        : new DeclaredType(
            sql,
            inEvents(sql, column, mysql, producer),
            column.precision(),
            producer,
            DebeziumSettings.UNSTATED);
  }

  DeclaredType with(DebeziumSettings other) {
    return new DeclaredType(sql, scalar, digits, producer, other);
  }

  /**
   * This type under the mode that another value of the same row shows, since one connector wrote
   * both. It is null if that value shows no mode that is still open.
   */
  @Nullable DeclaredType under(DeclaredType other, JsonCell cell) {
    if (!producer.isDebezium() || other.sql.array()) {
      return null;
    }
    boolean isText = cell.jsonType == JsonType.TEXT;
    if (followsDecimalMode()
        && other.followsDecimalMode()
        && settings.decimalHandlingMode().isEmpty()) {
      DecimalHandlingMode mode =
          isText
              ? other.decimals().modeShownBy(cell.text())
              : cell.jsonType == JsonType.NESTED ? DecimalHandlingMode.PRECISE : null;
      return mode == null ? null : with(settings.withDecimalHandlingMode(mode));
    }
    if (followsBinaryMode()
        && other.followsBinaryMode()
        && settings.binaryHandlingMode().isEmpty()) {
      BinaryHandlingMode mode =
          isText && !cell.text().isEmpty()
              ? new DebeziumBinaries(other.sql).modeShownBy(cell.text())
              : null;
      return mode == null ? null : with(settings.withBinaryHandlingMode(mode));
    }
    boolean showsUnit =
        followsTimeMode()
            && other.followsTimeMode()
            && settings.timePrecisionMode().isEmpty()
            && scalar.precision() == other.scalar.precision()
            && cell.jsonType == JsonType.INTEGER
            && other.times().showsDefaultUnit(cell.integer);
    return showsUnit ? with(settings.withTimePrecisionMode(times().modeOfDefaultUnit())) : null;
  }

  private boolean followsDecimalMode() {
    return scalar.kind() == Kind.DECIMAL && !isUnsignedBigint();
  }

  /** Bits are base64 in every mode. */
  private boolean followsBinaryMode() {
    return scalar.kind() == Kind.BYTES && !sql.name().contains("bit");
  }

  private boolean followsTimeMode() {
    return scalar.kind() == Kind.TIME || scalar.kind() == Kind.TIMESTAMP;
  }

  DebeziumDecimals decimals() {
    return new DebeziumDecimals(sql, scalar);
  }

  DebeziumTimes times() {
    return new DebeziumTimes(scalar, digits, producer.mysql);
  }

  /**
   * The type that a column has in events. It is the one that Debezium's inline schema gives, so
   * that a table has the same types with and without that schema.
   */
  private static DataType inEvents(
      SqlType sql, DataType column, boolean mysql, EventProducer producer) {
    int digits = DebeziumTimes.unitFor(column.precision());
    return switch (sql.name()) {
      case "boolean", "bool" -> DataType.BOOLEAN;
      case "money" -> DataType.UNCONSTRAINED_DECIMAL;
      case "bit", "varbit", "bit varying" ->
          column.kind() == Kind.BOOLEAN ? column : DataType.BYTES;
      default ->
          switch (column.kind()) {
            case TIME -> DataType.time(mysql ? Math.max(6, digits) : digits);
            case TIMESTAMP -> DataType.timestamp(digits);
            case TIMESTAMP_LTZ ->
                DataType.of(
                    producer == EventProducer.CANAL ? Kind.TIMESTAMP : Kind.TIMESTAMP_LTZ,
                    Math.max(6, column.precision()));
            default -> column.withoutLength();
          };
    };
  }

  /** Whether Debezium sends its values as longs, which wrap to negative above 2<sup>63</sup>. */
  boolean isUnsignedBigint() {
    return scalar.kind() == Kind.DECIMAL && BIGINT_NAMES.contains(sql.name());
  }

  DataType type() {
    return sql.array() ? DataType.array(scalar) : scalar;
  }

  /** The value of a default as SQL spells it; null if it is none of this type. */
  @Nullable Object constant(@Nullable String text) throws IOException {
    if (text == null) {
      return null;
    }
    if (!sql.array()) {
      return scalarConstant(text);
    }
    List<@Nullable String> elements = ArrayLiteral.elements(text);
    if (elements == null) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (String element : elements) {
      Object value = element == null ? null : scalarConstant(element);
      if (element != null && value == null) {
        return null;
      }
      values.add(value);
    }
    return values;
  }

  private @Nullable Object scalarConstant(String text) throws IOException {
    try {
      return scalar.kind().isBinary() && !text.isEmpty()
          ? null
          : new DeclaredType(sql, scalar, digits, EventProducer.CANAL_UTC, settings)
              .scalar(JsonCell.ofText(text));
    } catch (ValueException
        | IllegalArgumentException
        | ArithmeticException
        | DateTimeException e) {
      return null;
    }
  }

  /** The Java value of a cell that has one; null only for a MySQL date with a zero month or day. */
  @Nullable Object read(JsonCell cell) throws IOException {
    try {
      if (!sql.array()) {
        return scalar(cell);
      }
      List<@Nullable Object> elements = new ArrayList<>();
      for (JsonCell element : JsonMembers.elementsOf(cell)) {
        elements.add(element.hasValue() ? scalar(element) : null);
      }
      return elements;
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new ValueException("the value is not a valid " + scalar);
    }
  }

  private @Nullable Object scalar(JsonCell cell) throws IOException {
    return switch (scalar.kind()) {
      case BOOLEAN -> bool(cell.text().toLowerCase(Locale.ROOT));
      case TINYINT -> (Object) cell.decimal().byteValueExact();
      case SMALLINT -> (Object) cell.decimal().shortValueExact();
      case INT -> (Object) Math.toIntExact(integer(cell));
      case BIGINT -> (Object) integer(cell);
      case FLOAT -> finite(Float.valueOf(cell.text()), cell);
      case DOUBLE ->
          finite(cell.jsonType == JsonType.DOUBLE ? cell.real : Double.valueOf(cell.text()), cell);
      case DECIMAL -> exact(decimal(cell));
      case STRING -> text(cell);
      case BYTES -> bytes(cell);
      default ->
          cell.jsonType == JsonType.INTEGER ? sinceEpoch(cell.integer) : temporal(cell.text());
    };
  }

  private static long integer(JsonCell cell) {
    return cell.jsonType == JsonType.INTEGER ? cell.integer : cell.decimal().longValueExact();
  }

  private static Boolean bool(String text) {
    if (!TRUE.contains(text) && !FALSE.contains(text)) {
      throw new ValueException("expected true, false, 1 or 0");
    }
    return TRUE.contains(text);
  }

  private Number finite(Number number, JsonCell cell) {
    if (Double.isInfinite(number.doubleValue()) && !cell.text().endsWith("Infinity")) {
      throw Decimals.overflow(scalar);
    }
    return number;
  }

  private String text(JsonCell cell) throws IOException {
    if (cell.jsonType == JsonType.NESTED && sql.name().equals("set")) {
      return String.join(",", JsonMembers.elementsOf(cell).stream().map(JsonCell::text).toList());
    }
    return cell.text();
  }

  private BigDecimal decimal(JsonCell cell) throws IOException {
    if (cell.jsonType == JsonType.NESTED) {
      JsonMembers parts = JsonMembers.objectIn(cell);
      return DebeziumDecimals.fromBase64(parts.text("value"), parts.integer("scale", 0));
    }
    if (cell.jsonType == JsonType.INTEGER && isUnsignedBigint()) {
      return new BigDecimal(Long.toUnsignedString(cell.integer));
    }
    if (cell.jsonType != JsonType.TEXT || !producer.isDebezium()) {
      return cell.decimal();
    }
    // An unsigned BIGINT has a setting of its own, under which it is a number or base64.
    boolean base64 = isUnsignedBigint() && cell.text().length() % 4 == 0;
    return decimals()
        .read(
            cell,
            base64
                ? Optional.of(DecimalHandlingMode.PRECISE)
                : isUnsignedBigint() ? Optional.empty() : settings.decimalHandlingMode());
  }

  private BigDecimal exact(BigDecimal number) {
    BigDecimal fitted = Decimals.fit(number, scalar);
    if (fitted.compareTo(number) != 0) {
      throw Decimals.overflow(scalar);
    }
    return fitted;
  }

  private byte[] bytes(JsonCell cell) {
    if (sql.name().equals("bit") && (cell.jsonType.isNumber() || producer.isCanal())) {
      BigInteger number = cell.decimal().toBigIntegerExact();
      int width = Math.max(1, Math.min(Long.SIZE, sql.argument(0, 1)));
      if (number.bitLength() > width) {
        throw new ValueException("the value has more bits than BIT(" + width + ") holds");
      }
      long bits = number.longValue();
      byte[] lowestFirst = Longs.toByteArray(Long.reverseBytes(bits));
      return Arrays.copyOf(lowestFirst, (width + 7) / 8);
    }
    if (cell.jsonType != JsonType.TEXT
        || (producer.isCanal() && !ISO_8859_1.newEncoder().canEncode(cell.text()))) {
      throw new ValueException("expected a string of bytes");
    }
    if (producer.isCanal()) {
      return cell.text().getBytes(ISO_8859_1);
    }
    if (producer.isDebezium() && followsBinaryMode()) {
      return new DebeziumBinaries(sql).read(cell.text(), settings.binaryHandlingMode());
    }
    return producer.isDatastream()
        ? HexFormat.of().parseHex(cell.text())
        : Base64.getDecoder().decode(cell.text());
  }

  private Object sinceEpoch(long units) {
    if (!producer.isDebezium() && !(producer.isDatastream() && scalar.kind() == Kind.TIME)) {
      throw new ValueException("expected a date or time as text");
    }
    return switch (scalar.kind()) {
      case DATE -> Storage.box(scalar, Infinities.readDay(units));
      case TIME, TIMESTAMP ->
          producer.isDebezium()
              ? times().read(units, settings.timePrecisionMode())
              : Temporals.timeOfNanos(Math.multiplyExact(units, 1000));
      default -> throw new ValueException("expected a time with a zone as text");
    };
  }

  private @Nullable Object temporal(String text) {
    if (text.contains("-00") && ZERO_DATE.matcher(text).lookingAt()) {
      return null;
    }
    if (scalar.kind() == Kind.TIMESTAMP_LTZ) {
      long micros = UtcText.micros(text.toCharArray(), 0, text.length());
      if (micros != UtcText.OTHER_FORM) {
        return Temporals.instantOfMicros(micros);
      }
    }
    // The mode isostring ends a time without a zone with a Z too.
    boolean falseZone =
        producer.isDebezium() && scalar.kind() != Kind.TIMESTAMP_LTZ && text.endsWith("Z");
    return TemporalReaders.parse(falseZone ? text.substring(0, text.length() - 1) : text, scalar);
  }
}
