package dev.beamcdc.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.beamcdc.annotation.Internal;
import java.util.List;
import java.util.Locale;

/**
 * How rules computed a table's key. A sink compares it with that of the rows that it holds, since a
 * change whose key is computed differently would no longer find its row.
 *
 * @param digest of the key's expressions, or of all columns' if there is no key. It is stored, so
 *     the way to compute it must stay.
 * @param isSourceKey whether the key has the values of the source's own key, under any names
 * @param maskCheck the check value of the mask key, if the rules use it in any way; otherwise 0
 */
@Internal
public record KeyDerivation(long digest, boolean isSourceKey, long maskCheck) {
  /** The way out for a table whose rows no longer fit its changes. */
  public static final String RELOAD =
      "load the table afresh: drop it in the sink (or choose an empty topic), and read its changes"
          + " from the start, in a stream with a new state-dir";

  /** What to tell a user whose edit has changed a key. */
  public static final String CHANGED =
      "the rule now computes the key differently, so changes would not find the rows that were"
          + " written before. Undo that edit, or "
          + RELOAD;

  /** What to tell a user who has changed the mask key. */
  public static final String MASK_KEY_CHANGED =
      "its rows in the sink were masked under another mask-key, so new rows would not match them."
          + " Use that key again, or "
          + RELOAD;

  /** That of changes which were stored after their rules by a release that did not record it. */
  public static final KeyDerivation UNKNOWN = new KeyDerivation(0, false);

  /** That of rows without a key, if the rules would not give an old row the values that it got. */
  public static final KeyDerivation UNREPEATABLE = new KeyDerivation(1, false);

  public KeyDerivation(long digest, boolean isSourceKey) {
    this(digest, isSourceKey, 0);
  }

  /** One text for each of the key's columns. */
  public static KeyDerivation of(List<String> expressions, boolean isSourceKey) {
    return new KeyDerivation(
        Hashing.sha256().hashString(String.join("\0", expressions), UTF_8).asLong(), isSourceKey);
  }

  /** That of a table which no rule has given a key. */
  public static KeyDerivation ofSource(TableSchema schema) {
    return of(schema.primaryKey().stream().map(KeyDerivation::column).toList(), true);
  }

  /** The text for a column that passes into the key as it is. */
  public static String column(String name) {
    return "`" + name.toLowerCase(Locale.ROOT) + "`";
  }

  /** That of two sets of rules in a row. */
  public KeyDerivation then(KeyDerivation next) {
    if (isSourceKey || next.is(UNREPEATABLE)) {
      return next;
    }
    return next.isSourceKey || is(UNKNOWN)
        ? this
        : of(List.of(Long.toString(digest), Long.toString(next.digest)), false);
  }

  /** Whether they are equal but for the mask key. */
  public boolean is(KeyDerivation other) {
    return digest == other.digest && isSourceKey == other.isSourceKey;
  }

  public KeyDerivation withMaskCheck(long check) {
    return new KeyDerivation(digest, isSourceKey, check);
  }

  public boolean givesSameKeysAs(KeyDerivation other) {
    return digest == other.digest || (isSourceKey && other.isSourceKey);
  }
}
