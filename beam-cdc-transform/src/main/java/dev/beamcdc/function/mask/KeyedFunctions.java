package dev.beamcdc.function.mask;

import static dev.beamcdc.function.Family.BYTES;
import static dev.beamcdc.function.Family.DATE;
import static dev.beamcdc.function.Family.INTEGER;
import static dev.beamcdc.function.Family.NUMERIC;
import static dev.beamcdc.function.Family.STRING;
import static dev.beamcdc.function.Family.TIMESTAMP;
import static java.util.Objects.requireNonNull;

import dev.beamcdc.function.Accepts;
import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Binding;
import dev.beamcdc.function.Kernel;
import dev.beamcdc.function.MaskKey;
import dev.beamcdc.function.SqlFunction;
import dev.beamcdc.function.Term;
import dev.beamcdc.function.declaration.Keyed;
import dev.beamcdc.function.declaration.Section;
import dev.beamcdc.function.time.Addition;
import dev.beamcdc.function.time.Unit;
import dev.beamcdc.types.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The masking functions that use {@code mask-key}. */
@Keyed
@Section("Masking")
public final class KeyedFunctions {
  private static final String KEYED =
      " It needs a `mask-key`. The example uses `example-key-never-use-it-for-real-data`.";

  private KeyedFunctions() {}

  @SqlFunction(
      name = "MASK_ID",
      returns = "the same type",
      description =
          "Another whole number or UUID, one to one. Equal numbers give equal results whatever"
              + " their types, so foreign keys still join. A number keeps its sign and its count of"
              + " digits, and 0 stays 0. A UUID is text or 16 bytes, and keeps its version."
              + KEYED,
      examples = "MASK_ID(1001) => 6257")
  static Term maskId(Binding call, @Accepts({NUMERIC, STRING, BYTES}) Term id) {
    if (id.kind().isText() || id.kind().isBinary()) {
      return eachValue(
          call,
          id,
          id.type(),
          Permutations.keyed(key(call), "uuid"),
          (permutations, value) ->
              value instanceof String text
                  ? Uuids.mask(permutations, text)
                  : Uuids.mask(permutations, (byte[]) value));
    }
    if (id.kind().isFloatingPoint()) {
      throw new BindException(id, "an id cannot be a " + id.type() + "; CAST it to BIGINT");
    }
    return eachValue(
        call,
        id,
        id.type(),
        Permutations.keyed(key(call), "integer"),
        (permutations, value) ->
            value instanceof BigDecimal decimal
                ? IntegerIds.mask(permutations, decimal)
                : IntegerIds.mask(permutations, BigInteger.valueOf(((Number) value).longValue())));
  }

  @SqlFunction(
      name = "FAKE",
      returns = "STRING",
      description =
          "A made-up `'name'`, `'first_name'`, `'last_name'`, `'email'`, `'phone'`, `'address'`,"
              + " `'city'` or `'company'`, the same for equal values. Different e-mail addresses"
              + " stay different. Neither they nor the phone numbers reach anybody."
              + KEYED,
      examples = "FAKE('name', 'Ada Lovelace') => \"Zora Feest\"")
  static Term fake(Binding call, @Accepts(STRING) Term kind, @Accepts(STRING) Term value) {
    FakeKind chosen = FakeKind.of(kind);
    byte[] key = key(call).derive("fake " + chosen.label());
    return eachValue(
        call,
        value,
        DataType.STRING,
        () -> new Hmac(key),
        (hmac, text) -> chosen.fake(hmac, (String) text));
  }

  @SqlFunction(
      name = "SCRAMBLE",
      returns = "the same type",
      description =
          "Other digits for the digits, and other letters of the same case and script for the"
              + " letters. Everything else stays. Different texts give different results."
              + KEYED,
      examples = "SCRAMBLE('AB-1234 cd') => \"OI-8468 vw\"")
  static Term scramble(Binding call, @Accepts(STRING) Term text) {
    return eachValue(
        call,
        text,
        text.type(),
        Scrambler.keyed(key(call)),
        (scrambler, value) -> scrambler.scramble((String) value));
  }

  @SqlFunction(
      name = "SHIFT_DATE",
      returns = "the same type",
      description =
          "The time, moved forward or back by at least one day and at most that many. All times of"
              + " one subject, such as a customer's id, move alike. NULL counts as one subject."
              + " Infinity and dates in the years 1 and 9999 stay."
              + KEYED,
      examples = "SHIFT_DATE(DATE '1990-05-17', 1001, 30) => \"1990-04-20\"")
  static Term shiftDate(
      Binding call,
      @Accepts({DATE, TIMESTAMP}) Term time,
      @Accepts({NUMERIC, STRING, BYTES}) Term subject,
      @Accepts(INTEGER) Term days) {
    if (subject.kind().isFloatingPoint()) {
      throw new BindException(
          subject, "a subject cannot be a " + subject.type() + "; CAST it to BIGINT");
    }
    byte[] key = key(call).derive("shift date");
    Kernel shift =
        run -> {
          var hmac = new Hmac(key);
          run.computeEachRow(
              row ->
                  DateShifts.days(
                      hmac,
                      (Temporal) requireNonNull(run.argument(0).get(row)),
                      run.argument(1).get(row),
                      run.argument(2).getLong(row)));
        };
    Term amount =
        call.apply(shift, DataType.BIGINT, List.of(time, subject, days), index -> index == 1);
    return Addition.of(call, Unit.DAY, amount, time);
  }

  private static MaskKey key(Binding call) {
    return call.environment().requireMaskKey(call.function());
  }

  /** Ciphers are not thread-safe, so each batch gets its own. */
  private static <C> Term eachValue(
      Binding call,
      Term value,
      DataType result,
      Supplier<C> newCipher,
      BiFunction<C, Object, Object> mask) {
    Kernel kernel =
        run -> {
          C cipher = newCipher.get();
          run.computeEachRow(row -> mask.apply(cipher, requireNonNull(run.argument(0).get(row))));
        };
    return call.apply(kernel, result, value);
  }
}
