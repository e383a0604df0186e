package dev.beamcdc.io.format.plain;

import dev.beamcdc.io.format.DebeziumSettings.DecimalHandlingMode;
import dev.beamcdc.io.sql.SqlType;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the text that Debezium writes for a decimal column: base64 by default, or digits. */
record DebeziumDecimals(SqlType sql, DataType type) {
  private static final String SETTING = "debezium.decimal.handling.mode";
  private static final int MONEY_SCALE = 2;
  private static final int MAX_BYTES = 75_000;

  BigDecimal read(JsonCell cell, Optional<DecimalHandlingMode> stated) {
    DecimalHandlingMode mode = stated.isPresent() ? stated.get() : modeShownBy(cell.text());
    if (mode == null) {
      throw new ValueException(
          "the text reads both as digits and as base64; set %s to string or precise, as the connector has it"
              .formatted(SETTING));
    }
    try {
      return mode == DecimalHandlingMode.PRECISE ? precise(cell.text()) : cell.decimal();
    } catch (IllegalArgumentException e) {
      throw stated.isEmpty()
          ? e
          : new ValueException(
              "the value is not a valid %s under this %s".formatted(type, SETTING));
    }
  }

  /** The only mode that writes this text, or null if two do. */
  @Nullable DecimalHandlingMode modeShownBy(String text) {
    if (text.length() % 4 != 0 || text.indexOf('.') >= 0 || text.indexOf('-') >= 0) {
      return DecimalHandlingMode.STRING;
    }
    if (!isDigits(text)) {
      return hasVariableScale() ? DecimalHandlingMode.STRING : DecimalHandlingMode.PRECISE;
    }
    if (hasVariableScale() || (sql.name().equals("numeric") && sql.arguments().isEmpty())) {
      return DecimalHandlingMode.STRING;
    }
    // Digits have a point if the column has a scale, and never a leading zero.
    if (scale() > 0 || text.charAt(0) == '0') {
      return DecimalHandlingMode.PRECISE;
    }
    if (type.isUnconstrainedDecimal()) {
      return null;
    }
    if (text.length() > type.precision()) {
      return DecimalHandlingMode.PRECISE;
    }
    return precise(text).precision() > type.precision() ? DecimalHandlingMode.STRING : null;
  }

  /** The default mode writes such a column as an object, and not as text. */
  private boolean hasVariableScale() {
    return type.isUnconstrainedDecimal() && sql.arguments().isEmpty() && !isMoney();
  }

  private boolean isMoney() {
    return sql.name().equals("money");
  }

  int scale() {
    return sql.argument(1, isMoney() ? MONEY_SCALE : type.scale());
  }

  private BigDecimal precise(String text) {
    if (text.length() % 4 != 0) {
      throw new IllegalArgumentException("Debezium pads its base64");
    }
    return fromBase64(text, scale());
  }

  private static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty();
  }

  static BigDecimal fromBase64(String text, long scale) {
    byte[] digits = Base64.getDecoder().decode(text);
    if (digits.length > MAX_BYTES || scale > MAX_BYTES || -scale > MAX_BYTES) {
      throw Limits.tooManyDigits();
    }
    var unscaled = new BigInteger(digits);
    // A decimal that holds only a long is many times quicker to check and to store.
    return unscaled.bitLength() < Long.SIZE
        ? BigDecimal.valueOf(unscaled.longValue(), Math.toIntExact(scale))
        : new BigDecimal(unscaled, Math.toIntExact(scale));
  }
}
