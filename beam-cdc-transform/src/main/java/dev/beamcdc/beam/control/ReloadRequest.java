package dev.beamcdc.beam.control;

import static com.google.common.base.Preconditions.checkArgument;

import dev.beamcdc.change.TablePattern;
import dev.beamcdc.syntax.SourceText;
import java.util.UUID;

/**
 * Asks a job to read some tables again.
 *
 * @param id tells it from an equal request
 * @param tables patterns of source tables
 */
public record ReloadRequest(String id, String tables) {
  public ReloadRequest {
    checkArgument(id.matches("[-\\w]{1,64}"), "an id is up to 64 letters, digits and hyphens");
    TablePattern.parse(SourceText.of("tables", tables));
  }

  /** A new request for the tables that match these patterns. */
  public static ReloadRequest of(String tables) {
    return new ReloadRequest(UUID.randomUUID().toString(), tables);
  }

  public TablePattern pattern() {
    return TablePattern.parse(SourceText.of("tables", tables));
  }
}
