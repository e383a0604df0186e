package dev.beamcdc.io.format.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.NumberInput;
import dev.beamcdc.io.format.Bytes;
import dev.beamcdc.io.format.json.ScannedValue;
import dev.beamcdc.io.format.json.ScannedValue.Form;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Limits;
import dev.beamcdc.types.ValueException;
import dev.beamcdc.types.ValueText;
import java.io.IOException;
import java.math.BigDecimal;

/** One JSON value, kept whole until its column's type is known. It is reused from row to row. */
final class JsonCell {
  /** Every decimal of up to 15 digits survives a double. */
  private static final int SAFE_DIGITS = 15;

  private static final Bytes NOTHING = Bytes.of(new byte[0]);

  /** The type that a value's JSON shows. */
  enum JsonType {
    NULL(DataType.NULL),
    ABSENT(DataType.NULL),
    BOOLEAN(DataType.BOOLEAN),
    INTEGER(DataType.BIGINT),
    DOUBLE(DataType.DOUBLE),
    /** A number that neither a long nor a double holds. */
    DECIMAL(DataType.UNCONSTRAINED_DECIMAL),
    TEXT(DataType.STRING),
    NESTED(DataType.VARIANT);

    @SuppressWarnings("ImmutableEnumChecker") // A type is a record of immutable parts.
    final DataType type;

    JsonType(DataType type) {
      this.type = type;
    }

    boolean isNumber() {
      return this == INTEGER || this == DOUBLE || this == DECIMAL;
    }

    /** The JSON type that holds both. Its type is NULL only if neither has a value. */
    JsonType plus(JsonType other) {
      if (this == other || other == NULL || other == ABSENT) {
        return this == ABSENT ? NULL : this;
      }
      if (this == NULL || this == ABSENT || (isNumber() && other.isNumber())) {
        return compareTo(other) > 0 ? this : other;
      }
      return TEXT;
    }
  }

  JsonType jsonType = JsonType.NULL;
  long integer;
  double real;
  private String text = "";
  private Bytes nested = NOTHING;

  static JsonCell ofText(String text) {
    var cell = new JsonCell();
    cell.jsonType = JsonType.TEXT;
    cell.text = text;
    return cell;
  }

  /** Reads the value at the current token of a parser over this source. */
  void read(JsonParser in, Bytes source) throws IOException {
    switch (in.currentToken()) {
      case VALUE_STRING -> {
        jsonType = JsonType.TEXT;
        text = in.getText();
      }
      case VALUE_NUMBER_INT -> {
        if (in.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
          jsonType = JsonType.DECIMAL;
          text = in.getText();
        } else {
          jsonType = JsonType.INTEGER;
          integer = in.getLongValue();
        }
      }
      case VALUE_NUMBER_FLOAT -> readFraction(in.getText());
      case VALUE_TRUE, VALUE_FALSE -> {
        jsonType = JsonType.BOOLEAN;
        integer = in.getBooleanValue() ? 1 : 0;
      }
      case VALUE_NULL -> jsonType = JsonType.NULL;
      default -> {
        int start = (int) in.currentTokenLocation().getByteOffset();
        in.skipChildren();
        jsonType = JsonType.NESTED;
        nested = source.first((int) in.currentLocation().getByteOffset()).skip(start);
      }
    }
  }

  void read(ScannedValue value) throws IOException {
    Form form = value.form();
    if (form == Form.TEXT) {
      jsonType = JsonType.TEXT;
      text = value.text();
    } else if (form == Form.INTEGER || form == Form.BOOLEAN) {
      jsonType = form == Form.INTEGER ? JsonType.INTEGER : JsonType.BOOLEAN;
      integer = value.integer();
    } else if (form == Form.NULL) {
      jsonType = JsonType.NULL;
    } else if (form == Form.FRACTION) {
      readFraction(value.digits());
    } else {
      try (JsonParser in = value.parser()) {
        read(in, value.bytes());
      }
    }
  }

  private void readFraction(String digits) {
    text = digits;
    real = NumberInput.parseDouble(text, true);
    jsonType = survivesDouble() ? JsonType.DOUBLE : JsonType.DECIMAL;
  }

  boolean hasValue() {
    return jsonType != JsonType.NULL && jsonType != JsonType.ABSENT;
  }

  /** A string's content, or the JSON of any other value. */
  String text() {
    return switch (jsonType) {
      case BOOLEAN -> Boolean.toString(integer != 0);
      case INTEGER -> Long.toString(integer);
      case NESTED -> new String(nested.array(), nested.start(), nested.length(), UTF_8);
      default -> text;
    };
  }

  Bytes nested() {
    if (jsonType != JsonType.NESTED) {
      throw new ValueException("expected an object or array");
    }
    return nested;
  }

  BigDecimal decimal() {
    if (jsonType == JsonType.INTEGER || jsonType == JsonType.BOOLEAN) {
      return BigDecimal.valueOf(integer);
    }
    String digits = text();
    if (digits.length() > 2 * Limits.NUMBER_DIGITS) {
      throw Limits.tooManyDigits();
    }
    return Limits.checkDigits(new BigDecimal(digits));
  }

  private boolean survivesDouble() {
    double size = Math.abs(real);
    if (text.length() <= SAFE_DIGITS + 1 && size >= Double.MIN_NORMAL && size <= Double.MAX_VALUE) {
      return true;
    }
    if (Double.isInfinite(real)) {
      return false;
    }
    // Before release 19, Java printed some doubles with a digit more than they need.
    return text.equals(ValueText.of(real))
        || text.equals(Double.toString(real))
        || new BigDecimal(text).compareTo(Decimals.shortest(real)) == 0;
  }
}
