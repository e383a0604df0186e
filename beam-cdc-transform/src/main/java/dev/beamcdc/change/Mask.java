package dev.beamcdc.change;

import dev.beamcdc.syntax.SourceText;
import java.io.Serializable;

/**
 * One entry of a pipeline's {@code mask} block. It replaces source columns before any rule sees
 * them.
 *
 * <pre>{@code
 * rules.withMasks(Mask.of("\\.*.email, customers.contact", "FAKE('email', value)"))
 * }</pre>
 *
 * @param columns patterns with commas between them: each a table pattern, a dot and a column
 *     pattern
 * @param with an expression over {@code value} and the row's other columns, which it sees unmasked
 */
public record Mask(SourceText columns, SourceText with) implements Serializable {
  public static Mask of(String columns, String with) {
    return new Mask(SourceText.of("column", columns), SourceText.of("with", with));
  }
}
