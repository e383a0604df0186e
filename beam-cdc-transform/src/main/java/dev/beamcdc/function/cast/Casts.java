package dev.beamcdc.function.cast;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.decimal.DecimalFormula;
import dev.beamcdc.function.decimal.Digits;
import dev.beamcdc.function.loop.ScalarKernel;
import dev.beamcdc.function.time.TemporalCasts;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Decimals;
import dev.beamcdc.types.Integers;
import dev.beamcdc.types.Kind;
import dev.beamcdc.types.PowerOfTen;
import dev.beamcdc.vector.Storage;
import java.math.BigDecimal;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** CAST: a primitive kernel where there is one, else a {@link Conversions conversion} of values. */
public final class Casts {
  private Casts() {}

  public static Term cast(Binding call, Term term, DataType to) {
    DataType from = term.type();
    if (from.equals(to)) {
      return term;
    }
    if (from.kind() == Kind.NULL) {
      return call.apply(nothingToCompute -> {}, to, term);
    }
    if (call.optimised() && storesAlike(from, to)) {
      return call.retype(term, to);
    }
    ScalarKernel primitive = call.optimised() ? primitive(from, to) : null;
    if (primitive != null) {
      return call.apply(primitive.withoutBranches(), to, term);
    }
    Conversion conversion = Conversions.between(from, to, call.zone());
    if (conversion == null) {
      throw new BindException(term, from + " cannot be cast to " + to);
    }
    DecimalFormula formula = DecimalFormula.of(call, term);
    if (formula != null && to.kind() == Kind.DECIMAL && !to.isUnconstrainedDecimal()) {
      int places = to.scale() - from.scale();
      int spareDigits = to.precision() - from.asDecimal().precision() - places;
      return formula
          .then(
              digits -> Digits.shift(digits, places),
              value -> (BigDecimal) conversion.present(value))
          .bind(call, to, spareDigits < (places < 0 ? 1 : 0), term);
    }
    ScalarKernel unboxed = call.optimised() ? unboxed(call, from, to, conversion) : null;
    return call.apply(
        unboxed != null ? unboxed : ScalarKernel.ofValue(conversion::apply), to, term);
  }

  private static @Nullable ScalarKernel unboxed(
      Binding call, DataType from, DataType to, Conversion general) {
    return from.kind().isTemporal() || to.kind().isTemporal()
        ? TemporalCasts.between(call, from, to, value -> general.stored(value, to))
        : NumberCasts.between(from, to, general);
  }

  private static boolean storesAlike(DataType from, DataType to) {
    if (Storage.of(from) != Storage.of(to)) {
      return false;
    }
    Kind kind = from.kind();
    if (isExact(from) && isExact(to) && (to.kind() == Kind.DECIMAL || kind.isInteger())) {
      DataType a = from.asDecimal();
      DataType b = to.asDecimal();
      return to.isUnconstrainedDecimal()
          || (a.precision() > 0 && a.scale() == b.scale() && a.precision() <= b.precision());
    }
    return to.equals(from.withoutLength())
        || (kind == Kind.FLOAT && to.kind() == Kind.DOUBLE)
        || (kind.isTemporal() && kind == to.kind() && from.precision() <= to.precision());
  }

  private static @Nullable ScalarKernel primitive(DataType from, DataType to) {
    if (!isExact(from) || Storage.of(from) != Storage.LONGS) {
      return null;
    }
    long unit = Decimals.powerOfTen(from.scale());
    if (to.kind().isInteger()) {
      int dropped = Long.SIZE - Integers.bits(to.kind());
      return unit == 1
          ? ScalarKernel.ofLong(value -> value << dropped >> dropped)
          : ScalarKernel.ofLong(value -> (value / unit) << dropped >> dropped);
    }
    if (to.kind() == Kind.DOUBLE && from.kind().isInteger()) {
      return ScalarKernel.of(
          LongToDoubleFunction.class, (LongToDoubleFunction) value -> (double) value);
    }
    if (to.kind() == Kind.DOUBLE && from.precision() <= Decimals.DOUBLE_DIGITS) {
      double divisor = (double) unit;
      return ScalarKernel.of(
          LongToDoubleFunction.class, (LongToDoubleFunction) value -> value / divisor);
    }
    return to.kind() == Kind.DECIMAL && Storage.of(to) == Storage.LONGS ? rescale(from, to) : null;
  }

  private static ScalarKernel rescale(DataType from, DataType to) {
    long bound = Decimals.powerOfTen(to.precision());
    if (to.scale() < from.scale()) {
      PowerOfTen dropped = PowerOfTen.of(from.scale() - to.scale());
      return ScalarKernel.ofLong(value -> below(bound, dropped.roundOff(value), to));
    }
    long factor = Decimals.powerOfTen(to.scale() - from.scale());
    long boundBefore = bound / factor;
    return ScalarKernel.ofLong(value -> below(boundBefore, value, to) * factor);
  }

  private static long below(long bound, long value, DataType type) {
    if (value >= bound || value <= -bound) {
      throw Conversions.suggestingTryCast(Decimals.overflow(type));
    }
    return value;
  }

  private static boolean isExact(DataType type) {
    return type.kind().isInteger() || type.kind() == Kind.DECIMAL;
  }
}
