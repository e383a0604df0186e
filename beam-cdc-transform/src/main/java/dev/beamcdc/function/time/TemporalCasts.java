package dev.beamcdc.function.time;

import static dev.beamcdc.function.time.Civil.MICROS_PER_DAY;
import static dev.beamcdc.types.Temporals.MICROS_PER_SECOND;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.function.Binding;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.Utf8;
import dev.beamcdc.types.ValueText;
import dev.beamcdc.vector.Storage;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Casts between dates, timestamps and text without boxing. They handle the years 1 to 9999 and
 * plain ISO text, and leave the rest and all errors to the general conversion.
 */
public final class TemporalCasts {
  private static final int DATE_LENGTH = 10;
  private static final int SECONDS_LENGTH = 19;
  private static final FixedLayout DATE = layout("yyyy-MM-dd");

  /** By the number of fractional digits. */
  private static final FixedLayout[] WITH_T = layouts("'T'");

  private static final FixedLayout[] WITH_SPACE = layouts(" ");

  /**
   * The days from 1970 to 2059 that have been written, since a table's dates are few and repeat.
   * Threads may race to store equal Strings. When full it takes 2 MB.
   */
  private static final @Nullable String[] DAY_TEXTS = new String[1 << 15];

  interface LongText {
    String of(long stored);
  }

  private TemporalCasts() {}

  /** {@code general} converts a Java value to the long that the target type stores. */
  public static @Nullable ScalarKernel between(
      Binding call, DataType from, DataType to, ToLongFunction<Object> general) {
    if (isInstant(from) && (WallClock.isLocalLong(to) || to.kind() == Kind.TIME)) {
      return fromInstant(from, to, Zone.of(call), general);
    }
    if (isInstant(to) && WallClock.isLocalLong(from)) {
      return toInstant(from, to, Zone.of(call), general);
    }
    if (WallClock.isLocalLong(from) && to.equals(DataType.STRING)) {
      return toText(from);
    }
    if (!WallClock.isLocalLong(to)) {
      return null;
    }
    if (from.kind().isText()) {
      return ScalarKernel.of(ToLongFunction.class, fromText(to, general));
    }
    if (!WallClock.isLocalLong(from)) {
      return null;
    }
    if (from.kind() == Kind.DATE) {
      return ScalarKernel.ofLong(
          day ->
              Civil.hasDay(day)
                  ? day * MICROS_PER_DAY
                  : general.applyAsLong(Storage.box(from, day)));
    }
    if (to.kind() == Kind.DATE) {
      return ScalarKernel.ofLong(
          micros ->
              Civil.hasMicros(micros)
                  ? Civil.dayOfMicros(micros)
                  : general.applyAsLong(Storage.box(from, micros)));
    }
    long unit = microsPerUnit(to);
    return ScalarKernel.ofLong(
        micros ->
            Civil.hasMicros(micros)
                ? micros - Math.floorMod(micros, unit)
                : general.applyAsLong(Storage.box(from, micros)));
  }

  private static boolean isInstant(DataType type) {
    return type.kind() == Kind.TIMESTAMP_LTZ && Storage.of(type) == Storage.LONGS;
  }

  private static ScalarKernel fromInstant(
      DataType from, DataType to, Zone zone, ToLongFunction<Object> general) {
    Kind kind = to.kind();
    long unit = microsPerUnit(to);
    return ScalarKernel.ofLong(
        micros -> {
          if (!Civil.hasMicros(micros)) {
            return general.applyAsLong(Storage.box(from, micros));
          }
          long local = zone.localMicros(micros);
          if (kind == Kind.DATE) {
            return Math.floorDiv(local, MICROS_PER_DAY);
          }
          long cut = local - Math.floorMod(local, unit);
          return kind == Kind.TIME ? Math.floorMod(cut, MICROS_PER_DAY) * 1000 : cut;
        });
  }

  private static ScalarKernel toInstant(
      DataType from, DataType to, Zone zone, ToLongFunction<Object> general) {
    boolean isDate = from.kind() == Kind.DATE;
    long unit = microsPerUnit(to);
    return ScalarKernel.ofLong(
        stored -> {
          if (!(isDate ? Civil.hasDay(stored) : Civil.hasMicros(stored))) {
            return general.applyAsLong(Storage.box(from, stored));
          }
          long local = isDate ? stored * MICROS_PER_DAY : stored - Math.floorMod(stored, unit);
          int offset = zone.offsetOfLocal(Math.floorDiv(local, MICROS_PER_SECOND));
          return local - offset * MICROS_PER_SECOND;
        });
  }

  private static long microsPerUnit(DataType type) {
    return Decimals.powerOfTen(Math.max(0, 6 - type.precision()));
  }

  private static ScalarKernel toText(DataType from) {
    LongText code =
        from.kind() == Kind.DATE
            ? day -> Civil.hasDay(day) ? dayText(day) : ValueText.of(Storage.box(from, day))
            : micros ->
                Civil.hasMicros(micros) ? text(micros) : ValueText.of(Storage.box(from, micros));
    return ScalarKernel.of(LongText.class, code);
  }

  private static String dayText(long day) {
    if (day < 0 || day >= DAY_TEXTS.length) {
      return dateText(Civil.date(day));
    }
    String text = DAY_TEXTS[(int) day];
    if (text == null) {
      text = dateText(Civil.date(day));
      DAY_TEXTS[(int) day] = text;
    }
    return text;
  }

  /** With all places known to the JIT, this is faster than a {@link FixedLayout}. */
  private static String dateText(int date) {
    byte[] text = new byte[DATE_LENGTH];
    FixedLayout.writePair(text, 0, Civil.year(date) / 100);
    FixedLayout.writePair(text, 2, Civil.year(date) % 100);
    text[4] = '-';
    FixedLayout.writePair(text, 5, Civil.month(date));
    text[7] = '-';
    FixedLayout.writePair(text, 8, Civil.day(date));
    return Utf8.decodeAscii(text, 0);
  }

  private static String text(long micros) {
    int fraction = (int) Math.floorMod(micros, MICROS_PER_SECOND);
    int digits = fraction == 0 ? 0 : fraction % 1000 == 0 ? 3 : 6;
    return WITH_T[digits].write(Math.floorDiv(micros, MICROS_PER_SECOND), fraction * 1000);
  }

  private static ToLongFunction<String> fromText(DataType to, ToLongFunction<Object> general) {
    if (to.kind() == Kind.DATE) {
      return text -> {
        ParsedDateTime read = read(text);
        return read == null ? general.applyAsLong(text) : Civil.dayOfSecond(read.localSecond());
      };
    }
    int unit = (int) Decimals.powerOfTen(9 - to.precision());
    return text -> {
      ParsedDateTime read = read(text);
      return read == null
          ? general.applyAsLong(text)
          : read.localSecond() * MICROS_PER_SECOND + (read.nano() - read.nano() % unit) / 1000;
    };
  }

  private static @Nullable ParsedDateTime read(String text) {
    int digits = Math.max(0, text.length() - SECONDS_LENGTH - 1);
    FixedLayout layout =
        text.length() <= DATE_LENGTH || digits >= WITH_T.length
            ? DATE
            : (text.charAt(DATE_LENGTH) == 'T' ? WITH_T : WITH_SPACE)[digits];
    return layout.read(text);
  }

  private static FixedLayout[] layouts(String separator) {
    return IntStream.rangeClosed(0, 9)
        .mapToObj(digits -> digits == 0 ? "" : "." + "S".repeat(digits))
        .map(fraction -> layout("yyyy-MM-dd" + separator + "HH:mm:ss" + fraction))
        .toArray(FixedLayout[]::new);
  }

  private static FixedLayout layout(String pattern) {
    return requireNonNull(FixedLayout.of(PatternElement.compile(pattern)));
  }
}
