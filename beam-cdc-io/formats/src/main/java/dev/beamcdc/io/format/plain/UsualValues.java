package dev.beamcdc.io.format.plain;

import dev.beamcdc.io.format.DebeziumSettings.DecimalHandlingMode;
import dev.beamcdc.io.format.DebeziumSettings.TimePrecisionMode;
import dev.beamcdc.io.format.connect.DecimalReaders;
import dev.beamcdc.io.format.connect.UtcText;
import dev.beamcdc.io.format.plain.JsonCell.JsonType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.vector.Storage;
import dev.beamcdc.vector.Vector;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stores a declared column's usual values without boxing them. The result is what {@link
 * DeclaredType#read} gives, which is left all other values.
 */
final class UsualValues {
  private static final long MAX_DAYS = 3_000_000;
  private static final int MAX_SECOND_DIGITS = 12;

  private final Kind kind;

  /** The usual whole numbers, or a decimal's digits. At first there are none. */
  private long least = 1;

  private long most;
  private long factor = 1;

  /** Set if a decimal's text may be base64 or digits. */
  private @Nullable DebeziumDecimals inDoubt;

  /** The type is null for a column that is not declared. */
  UsualValues(@Nullable DeclaredType type) {
    boolean isUnboxed = type != null && Storage.of(type.type()) != Storage.OBJECTS;
    if (type == null || (!isUnboxed && type.type().kind() != Kind.STRING)) {
      kind = Kind.NULL;
      return;
    }
    kind = type.type().kind();
    boolean isDebezium = type.producer().isDebezium();
    switch (kind) {
      case BOOLEAN -> allow(0, 1);
      case TINYINT -> allow(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SMALLINT -> allow(Short.MIN_VALUE, Short.MAX_VALUE);
      case INT -> allow(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case BIGINT -> allow(Long.MIN_VALUE, Long.MAX_VALUE);
      default -> {
        if (isDebezium && kind == Kind.DATE) {
          allow(-MAX_DAYS, MAX_DAYS);
        } else if (isDebezium && kind == Kind.TIMESTAMP) {
          allowTimestamps(type);
        } else if (isDebezium && kind == Kind.DECIMAL) {
          allowBase64(type);
        }
      }
    }
  }

  /** Whether the cell's value was a usual one, and is now stored. */
  boolean store(JsonCell cell, Vector out, int row) {
    JsonType json = cell.jsonType;
    if (json == JsonType.TEXT) {
      return storeText(cell.text(), out, row);
    }
    if (json == JsonType.DOUBLE && kind == Kind.DOUBLE) {
      out.setDouble(row, cell.real);
      return true;
    }
    boolean isWhole =
        json == JsonType.INTEGER
            ? kind != Kind.DECIMAL
            : json == JsonType.BOOLEAN && kind == Kind.BOOLEAN;
    return isWhole && storeWhole(cell.integer, out, row);
  }

  private boolean storeText(String text, Vector out, int row) {
    if (kind == Kind.STRING) {
      out.setObject(row, text);
      return true;
    }
    if (kind == Kind.DECIMAL) {
      long digits = DecimalReaders.shortBase64(text);
      return digits != DecimalReaders.OTHER_FORM
          && (inDoubt == null || inDoubt.modeShownBy(text) == DecimalHandlingMode.PRECISE)
          && storeWhole(digits, out, row);
    }
    long micros =
        kind == Kind.TIMESTAMP_LTZ
            ? UtcText.micros(text.toCharArray(), 0, text.length())
            : UtcText.OTHER_FORM;
    if (micros == UtcText.OTHER_FORM) {
      return false;
    }
    out.setLong(row, micros);
    return true;
  }

  private boolean storeWhole(long number, Vector out, int row) {
    if (number < least || number > most) {
      return false;
    }
    out.setLong(row, number * factor);
    return true;
  }

  private void allow(long from, long to) {
    least = from;
    most = to;
  }

  /** If no mode is stated, only a recent time surely has the default unit. */
  private void allowTimestamps(DeclaredType type) {
    int unit = type.scalar().precision();
    long perSecond = Decimals.powerOfTen(unit);
    Optional<TimePrecisionMode> stated = type.settings().timePrecisionMode();
    factor = Decimals.powerOfTen(6 - unit);
    if (stated.isEmpty()) {
      allow(DebeziumTimes.YEAR_1979 * perSecond, DebeziumTimes.YEAR_3000 * perSecond - 1);
    } else if (type.times().unit(stated) == unit) {
      long size = Decimals.powerOfTen(MAX_SECOND_DIGITS) * perSecond;
      allow(-size, size);
    }
  }

  private void allowBase64(DeclaredType type) {
    DataType decimal = type.scalar();
    Optional<DecimalHandlingMode> stated = type.settings().decimalHandlingMode();
    if (stated.orElse(DecimalHandlingMode.PRECISE) == DecimalHandlingMode.PRECISE
        && !type.isUnsignedBigint()
        && type.decimals().scale() == decimal.scale()) {
      long size = Decimals.powerOfTen(decimal.precision()) - 1;
      allow(-size, size);
      // With a scale, digits have a point, which base64 never has.
      boolean hasPoint = decimal.scale() > 0 && !type.sql().arguments().isEmpty();
      inDoubt = stated.isPresent() || hasPoint ? null : type.decimals();
    }
  }
}
