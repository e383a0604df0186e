package dev.beamcdc.io.format.debezium;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.beamcdc.annotation.Internal;
import dev.beamcdc.change.codec.JsonTokens;
import dev.beamcdc.io.format.json.ScannedValue;
import dev.beamcdc.io.format.json.ScannedValue.Form;
import java.io.IOException;

/**
 * A member of an envelope or its {@code source} that is not null, in JSON or in Avro. It is read
 * once at most. Asking for another type than it has gives a {@code ValueException}.
 */
@Internal
public interface MemberValue {
  boolean isText();

  boolean isInteger();

  boolean isBoolean();

  String text() throws IOException;

  /** As {@link #text}, and quicker for a text that many events repeat. */
  String name() throws IOException;

  long int64() throws IOException;

  boolean bool() throws IOException;

  /** A scanned value. Jackson gets to say what is wrong with one. */
  record Scanned(ScannedValue value) implements MemberValue {
    @Override
    public boolean isText() {
      return value.form() == Form.TEXT;
    }

    @Override
    public boolean isInteger() {
      // A number that no long holds is read as one, and so ends the scan.
      return value.form() == Form.INTEGER || (value.form() == Form.OTHER && !value.isNested());
    }

    @Override
    public boolean isBoolean() {
      return value.form() == Form.BOOLEAN;
    }

    @Override
    public String text() throws IOException {
      return value.expect(Form.TEXT).text();
    }

    @Override
    public String name() throws IOException {
      return value.expect(Form.TEXT).name();
    }

    @Override
    public long int64() throws IOException {
      return value.expect(Form.INTEGER).integer();
    }

    @Override
    public boolean bool() throws IOException {
      return value.expect(Form.BOOLEAN).integer() != 0;
    }
  }

  /** The value at a parser's current token. */
  record InJson(JsonParser in) implements MemberValue {
    @Override
    public boolean isText() {
      return in.hasToken(JsonToken.VALUE_STRING);
    }

    @Override
    public boolean isInteger() {
      return in.isExpectedNumberIntToken();
    }

    @Override
    public boolean isBoolean() {
      return in.currentToken().isBoolean();
    }

    @Override
    public String text() throws IOException {
      return JsonTokens.text(in);
    }

    @Override
    public String name() throws IOException {
      return NameCache.read(in);
    }

    @Override
    public long int64() throws IOException {
      return JsonTokens.int64(in);
    }

    @Override
    public boolean bool() {
      return JsonTokens.bool(in) != 0;
    }
  }
}
