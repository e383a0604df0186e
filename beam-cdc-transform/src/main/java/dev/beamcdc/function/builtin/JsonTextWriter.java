package dev.beamcdc.function.builtin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * {@link JsonValues#toJson} for one value after another on one thread. It keeps its generator,
 * since making one takes longer than writing a small value.
 */
final class JsonTextWriter implements AutoCloseable {
  private final CharArrayWriter text = new CharArrayWriter();
  private @Nullable JsonGenerator idle;

  String write(Object value, DataType type) {
    try {
      JsonGenerator out =
          idle != null
              ? idle
              : JsonValues.FACTORY.createGenerator(text).setRootValueSeparator(null);
      // A generator that fails in the middle of a value is not used again.
      idle = null;
      text.reset();
      JsonValues.write(out, value, type);
      out.flush();
      idle = out;
      return text.toString();
    } catch (StreamConstraintsException e) {
      throw JsonValues.pastLimit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      if (idle != null) {
        idle.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
