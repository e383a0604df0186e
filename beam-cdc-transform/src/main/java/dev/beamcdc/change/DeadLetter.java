package dev.beamcdc.change;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One bad event, whole, and why it was set aside. Whatever is not the event's own fault, such as a
 * mistake in a rule or an outage, is no dead letter: it fails the job or is retried.
 */
public sealed interface DeadLetter {
  /** The part of a pipeline that gave up on the event. */
  enum Stage {
    SOURCE,
    RULES,
    SINK;

    /** As letters and metrics spell it. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Stage stage();

  /** Names the place and the problem, and none of the event's values: it goes into logs. */
  String cause();

  /**
   * A message that a source could not decode. It keeps the arrays, so they must not be reused.
   *
   * @param format the name of the format that it was read as
   * @param key the record's key, if the transport has keys
   */
  static DeadLetter undecoded(
      String format, Origin origin, byte[] value, byte @Nullable [] key, String cause) {
    return new Undecoded(format, origin, value, key, cause);
  }

  /** A change of the batch that the rules were given. */
  static DeadLetter rejectedByRules(ChangeBatch batch, Rejection rejection) {
    return new Rejected(Stage.RULES, batch.row(rejection.row()), rejection.toString());
  }

  /**
   * A change that a sink cannot store. The table and the position are added to the problem.
   *
   * @param problem must quote no value, which a database's own message often does
   */
  static DeadLetter rejectedBySink(ChangeBatch batch, int row, String problem) {
    return rejectedBySink(batch, row, ChangeException.at(batch, row, problem));
  }

  /** The same, from a refusal that names the table and the position already. */
  static DeadLetter rejectedBySink(ChangeBatch batch, int row, ChangeException refusal) {
    return new Rejected(Stage.SINK, batch.row(row), refusal.getMessage());
  }

  /** See {@link #undecoded}. */
  @SuppressWarnings("ArrayRecordComponent") // Letters are never compared.
  record Undecoded(String format, Origin origin, byte[] value, byte @Nullable [] key, String cause)
      implements DeadLetter {
    @Override
    public Stage stage() {
      return Stage.SOURCE;
    }
  }

  /**
   * A decoded change.
   *
   * @param change a batch of that one change, as it reached the stage
   */
  record Rejected(Stage stage, ChangeBatch change, String cause) implements DeadLetter {}
}
