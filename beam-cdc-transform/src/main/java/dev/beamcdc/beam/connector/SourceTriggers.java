package dev.beamcdc.beam.connector;

import java.io.Serializable;
import java.util.Set;

/**
 * The triggers of a source's database. A dump of its schema brings them into a sink's, where they
 * must not fire a second time.
 *
 * @param vendor {@code postgres} or {@code mysql}, which includes MariaDB; empty if it is neither
 * @param isComplete false if the source's user cannot see the triggers of some captured table
 */
public record SourceTriggers(String vendor, Set<Trigger> triggers, boolean isComplete)
    implements Serializable {
  public static final SourceTriggers NONE = new SourceTriggers("", Set.of(), true);

  /** A trigger, and its table's name without the schema. */
  public record Trigger(String table, String name) implements Serializable {}

  public SourceTriggers {
    triggers = Set.copyOf(triggers);
  }

  /** Whether a trigger in a database of this vendor is, or may be, one of these. */
  public boolean mayInclude(String sinkVendor, Trigger trigger) {
    return vendor.equals(sinkVendor) && (!isComplete || triggers.contains(trigger));
  }
}
