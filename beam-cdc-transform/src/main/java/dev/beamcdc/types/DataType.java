package dev.beamcdc.types;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A CDC type. Whether a value may be NULL belongs to its {@link Field}.
 *
 * @param precision a decimal's digits (0 when unconstrained), a time's fractional digits, or a
 *     string's length
 * @param fields a ROW's fields, an ARRAY's element, or a MAP's key and value
 */
public record DataType(Kind kind, int precision, int scale, List<Field> fields)
    implements Serializable {
  /** The digits to which decimal arithmetic is exact. Sources may bring wider decimals. */
  public static final int MAX_DECIMAL_DIGITS = 38;

  public static final DataType NULL = of(Kind.NULL, 0);
  public static final DataType BOOLEAN = of(Kind.BOOLEAN, 0);
  public static final DataType TINYINT = of(Kind.TINYINT, 0);
  public static final DataType SMALLINT = of(Kind.SMALLINT, 0);
  public static final DataType INT = of(Kind.INT, 0);
  public static final DataType BIGINT = of(Kind.BIGINT, 0);
  public static final DataType FLOAT = of(Kind.FLOAT, 0);
  public static final DataType DOUBLE = of(Kind.DOUBLE, 0);
  public static final DataType STRING = of(Kind.STRING, 0);
  public static final DataType BYTES = of(Kind.BYTES, 0);
  public static final DataType DATE = of(Kind.DATE, 0);
  public static final DataType VARIANT = of(Kind.VARIANT, 0);
  public static final DataType OPAQUE = of(Kind.OPAQUE, 0);

  /** A decimal with no declared precision, whose values each have their own scale. */
  public static final DataType UNCONSTRAINED_DECIMAL = of(Kind.DECIMAL, 0);

  public DataType {
    fields = List.copyOf(fields);
    checkArgument(precision >= 0, "a precision or length cannot be negative");
    checkArgument(scale >= 0 && scale <= precision, "a scale must be between 0 and the precision");
    checkArgument(!kind.isTemporal() || precision <= 9, "a second has at most 9 fractional digits");
  }

  /** A type without fields: {@code of(Kind.VARCHAR, 20)}, {@code of(Kind.TIMESTAMP, 3)}. */
  public static DataType of(Kind kind, int precision) {
    return new DataType(kind, precision, 0, List.of());
  }

  public static DataType decimal(int precision, int scale) {
    checkArgument(precision > 0, "a decimal needs at least one digit");
    return new DataType(Kind.DECIMAL, precision, scale, List.of());
  }

  public static DataType time(int precision) {
    return of(Kind.TIME, precision);
  }

  public static DataType timestamp(int precision) {
    return of(Kind.TIMESTAMP, precision);
  }

  public static DataType timestampLtz(int precision) {
    return of(Kind.TIMESTAMP_LTZ, precision);
  }

  public static DataType timestampTz(int precision) {
    return of(Kind.TIMESTAMP_TZ, precision);
  }

  public static DataType array(DataType element) {
    return array(element, true);
  }

  public static DataType array(DataType element, boolean nullableElements) {
    return new DataType(Kind.ARRAY, 0, 0, List.of(new Field("element", element, nullableElements)));
  }

  public static DataType map(DataType key, DataType value) {
    return map(key, value, true);
  }

  public static DataType map(DataType key, DataType value, boolean nullableValues) {
    return new DataType(
        Kind.MAP,
        0,
        0,
        List.of(Field.notNull("key", key), new Field("value", value, nullableValues)));
  }

  public static DataType row(List<Field> fields) {
    return new DataType(Kind.ROW, 0, 0, fields);
  }

  public DataType elementType() {
    return fields.get(0).type();
  }

  public DataType keyType() {
    return fields.get(0).type();
  }

  public DataType valueType() {
    return fields.get(1).type();
  }

  public boolean isUnconstrainedDecimal() {
    return kind == Kind.DECIMAL && precision == 0;
  }

  /** Whether this or a part of it is {@link Kind#OPAQUE}. */
  public boolean holdsOpaque() {
    return kind == Kind.OPAQUE || fields.stream().anyMatch(field -> field.type().holdsOpaque());
  }

  /** STRING for any text, BYTES for any binary type, else this type. */
  public DataType withoutLength() {
    return kind.isText() ? STRING : kind.isBinary() ? BYTES : this;
  }

  /** This exact numeric type as the decimal that holds all its values. */
  public DataType asDecimal() {
    return switch (kind) {
      case TINYINT -> decimal(3, 0);
      case SMALLINT -> decimal(5, 0);
      case INT -> decimal(10, 0);
      case BIGINT -> decimal(19, 0);
      case DECIMAL -> this;
      default -> throw new IllegalStateException(this + " is not an exact number");
    };
  }

  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> precision == 0 ? "DECIMAL" : "DECIMAL(" + precision + ", " + scale + ")";
      case CHAR, VARCHAR, BINARY, VARBINARY, TIME, TIMESTAMP, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
          kind + "(" + precision + ")";
      case ARRAY -> "ARRAY<" + fields.get(0).typeText() + ">";
      case MAP -> "MAP<" + keyType() + ", " + fields.get(1).typeText() + ">";
      case ROW ->
          fields.stream().map(Field::toString).collect(Collectors.joining(", ", "ROW<", ">"));
      default -> kind.name();
    };
  }
}
