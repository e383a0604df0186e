package dev.beamcdc.function;

import dev.beamcdc.annotation.Internal;
import java.io.Serializable;
import java.time.Clock;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings under which a rule runs: its time zone, clock, mask key, user functions and models.
 */
public final class Environment implements Serializable {
  private static final long serialVersionUID = 1;

  /** UTC, whatever the machine's zone, and the built-in functions alone. */
  public static final Environment DEFAULT =
      new Environment(ZoneOffset.UTC, Clock.systemUTC(), List.of(), false, null);

  private final ZoneId zone;
  private final Clock clock;
  private final List<Extension> extensions;
  private final boolean debugsUdfs;
  private final @Nullable MaskKey maskKey;

  private Environment(
      ZoneId zone,
      Clock clock,
      List<Extension> extensions,
      boolean debugsUdfs,
      @Nullable MaskKey maskKey) {
    this.maskKey = maskKey;
    this.debugsUdfs = debugsUdfs;
    this.zone = zone;
    this.clock = clock;
    this.extensions = List.copyOf(extensions);
  }

  /** The zone of calendar operations on TIMESTAMP_LTZ values. */
  public ZoneId zone() {
    return zone;
  }

  public Clock clock() {
    return clock;
  }

  @Internal
  public List<Extension> extensions() {
    return extensions;
  }

  public Environment withZone(ZoneId other) {
    return new Environment(other, clock, extensions, debugsUdfs, maskKey);
  }

  public Environment withClock(Clock other) {
    return new Environment(zone, other, extensions, debugsUdfs, maskKey);
  }

  /**
   * Whether a row error includes the message and stack trace of a UDF's exception. Those can show
   * row values and secrets, so this is off by default.
   */
  public Environment withUdfDebugging(boolean enabled) {
    return new Environment(zone, clock, extensions, enabled, maskKey);
  }

  /**
   * Sets the secret of MASK_ID, FAKE, SCRAMBLE and SHIFT_DATE.
   *
   * @throws IllegalArgumentException if it has fewer than 32 characters
   */
  public Environment withMaskKey(String key) {
    return new Environment(zone, clock, extensions, debugsUdfs, new MaskKey(key));
  }

  /** The mask key, for a function that cannot be called without one. */
  @Internal
  public MaskKey requireMaskKey(String function) {
    if (maskKey == null) {
      throw new BindException(
          function
              + " needs a secret key: set mask-key under pipeline, call withMaskKey in Java, or give"
              + " Beam YAML mask_key or eval --mask-key; "
              + MaskKey.HOW_TO_MAKE);
    }
    return maskKey;
  }

  /** {@link MaskKey#checkValue}, or 0 if there is no key. */
  @Internal
  public long maskKeyCheck() {
    return maskKey == null ? 0 : maskKey.checkValue();
  }

  boolean debugsUdfs() {
    return debugsUdfs;
  }

  @Internal
  public Environment withExtension(Extension extension) {
    return new Environment(
        zone,
        clock,
        Stream.concat(extensions.stream(), Stream.of(extension)).toList(),
        debugsUdfs,
        maskKey);
  }

  @Internal
  public Environment withExtensions(List<Extension> others) {
    return new Environment(zone, clock, others, debugsUdfs, maskKey);
  }

  /** The extensions of one class, in the order in which they were added. */
  @Internal
  public <E extends Extension> List<E> extensionsOf(Class<E> type) {
    return extensions.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Opens every extension, for use by one thread at a time. */
  @Internal
  public FunctionSession open() {
    return FunctionSession.open(this);
  }

  /** Compiled rules are cached by their environment. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Environment that
        && zone.equals(that.zone)
        && debugsUdfs == that.debugsUdfs
        && Objects.equals(maskKey, that.maskKey)
        && clock.equals(that.clock)
        && extensions.equals(that.extensions);
  }

  @Override
  public int hashCode() {
    return Objects.hash(zone, clock, extensions, debugsUdfs, maskKey);
  }

  @Override
  public String toString() {
    return "Environment[zone=" + zone + ", clock=" + clock + ", extensions=" + extensions + "]";
  }
}
