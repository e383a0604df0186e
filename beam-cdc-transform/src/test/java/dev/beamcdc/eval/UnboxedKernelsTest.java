package dev.beamcdc.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.function.Environment;
import dev.beamcdc.function.Substitution;
import dev.beamcdc.function.Term;
import dev.beamcdc.types.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The kernels on longs and doubles give the values and error messages of the plain ones, which use
 * BigDecimal and java.time. The inputs crowd around overflows, halves and the calendar's ends.
 */
class UnboxedKernelsTest {
  private static final int ROWS = Integer.getInteger("rows", 300);
  private static final Environment IN_BERLIN =
      Environment.DEFAULT.withZone(ZoneId.of("Europe/Berlin"));

  private final Random random = new Random(Long.getLong("seed", 1));

  @Test
  void decimalFormulas() {
    agree(
        "a DECIMAL(18, 2), b DECIMAL(12, 5), c DECIMAL(18, 18), n BIGINT",
        List.of(() -> decimal(18, 2), () -> decimal(12, 5), () -> decimal(18, 18), this::integer),
        "a + b; a - n; n - c; a * b; a * n; c * c; a / b; n / a; c / n; a / -3; a % b; a * a * a;"
            + " -(a * b); ABS(n - a); ROUND(a * b + n, 1); ROUND(a / 8, 2); ROUND(b, 2);"
            + " FLOOR(a); CEIL(b); FLOOR(c); CEIL(a * b); FLOOR(n / 7.0); a / b + n / 0;"
            + " CAST(a * b AS DECIMAL(9, 2)); CAST(n AS DECIMAL(20, 2)); CAST(a AS DECIMAL(38, 30));"
            + " CAST(a + b AS DECIMAL(19, 3)) * n; (a * b) * (a * b); a * b / (a - a * 1);"
            + " IF(n > 0, a * b, a * b + 1); TRY(a / b) + a; TRANSFORM(ARRAY[a], x -> x * b - n);"
            + " COALESCE(a * b, n * n); CAST(a * b AS STRING); CAST(a * b AS DOUBLE); ARRAY[a * n, b];"
            + " CAST(a * b AS DECIMAL(38, 7)) % 7; GREATEST(a * b, n); a - b * n; b * n - a; b + a;"
            + " a * b > n; a * n = n * a; a <> n; c <= b; a * b BETWEEN -1 AND 0.5;"
            + " CAST(a AS STRING); CAST(c AS STRING); CAST(n AS STRING); CAST(n AS VARCHAR(3))");
  }

  @Test
  void aFormulaReadsTheMaskThatReplacedItsColumn() {
    Term formula =
        RuleRun.of("a DECIMAL(18, 2)", "ROUND(a * a, 1) AS r").plan().outputs().get(0).term();
    Term mask = Term.constant(DataType.decimal(18, 2), BigDecimal.ONE);

    assertEquals(List.of(mask, mask), new Substitution(Map.of(0, mask)).apply(formula).inputs());
  }

  @Test
  void roundedDoublesAndIntegers() {
    agree(
        "d DOUBLE, n BIGINT, i INT",
        List.of(this::floatingPoint, this::integer, () -> (int) integer()),
        "ROUND(d); ROUND(d, 1); ROUND(d, 2); ROUND(d, 7); ROUND(d, 18); ROUND(n, -1); ROUND(n, -18);"
            + " ROUND(i, -1); ROUND(i, -9); CAST(d AS DECIMAL(3, 2)); CAST(d AS DECIMAL(18, 4));"
            + " CAST(d AS DECIMAL(5, 0)); CAST(d AS BIGINT); CAST(d AS TINYINT); CAST(d AS STRING); HEX(n); HEX(i)");
  }

  @Test
  void comparisons() {
    agree(
        "n BIGINT, a DECIMAL(3, 1)",
        List.of(this::integer, () -> decimal(3, 1)),
        "n IN (0); n IN (1, -1); n IN (-9223372036854775807, -10, 5, 9, 9223372036854775807);"
            + " n BETWEEN -1 AND 10; n BETWEEN 5 AND 1; n NOT BETWEEN 0 AND 0; a BETWEEN 0 AND 0.5;"
            + " a BETWEEN -0.1 AND 9.9; a BETWEEN NULL AND 1; GREATEST(n, 0); LEAST(a, 0.5)");
  }

  @Test
  void textAmongConstants() {
    // "Aa" and "BB" have the same hash code.
    agree(
        "s STRING",
        List.of(() -> text("AaB", 2)),
        "s IN ('Aa'); s IN ('', 'B', 'aB'); s NOT IN ('BB', NULL); IF(s < 'B', s IN ('Aa', 'A'), NULL)");
  }

  @Test
  void numbersFromText() {
    agree(
        "s STRING",
        List.of(() -> spoiled(decimal(1 + random.nextInt(20), random.nextInt(5)).toPlainString())),
        "CAST(s AS BIGINT); CAST('-' || s AS DOUBLE); CAST(s AS SMALLINT); CAST(s AS DOUBLE); CAST(s AS DECIMAL(4, 2));"
            + " CAST(s AS DECIMAL(18, 0)); CAST(s AS DECIMAL(18, 18)); TRY_CAST(s AS INT)");
  }

  @Test
  void likeWithOnlyPercentSigns() {
    agree(
        "s STRING",
        List.of(() -> Integer.toBinaryString(1 + random.nextInt(64)).substring(1)),
        Stream.of("%", "0%", "%0", "0%0", "01%10", "%1%1%", "0%%1%11", "%01%10%1")
            .map("s LIKE '%s' ESCAPE '!'"::formatted)
            .collect(Collectors.joining(";")));
  }

  @Test
  void hashesOfEveryLengthAroundOneBlock() {
    agree(
        "s STRING, n INT",
        List.of(() -> text("az09 é", 70), () -> random.nextInt(4)),
        "MD5(s); MD5(CAST(s AS BYTES)); IF(n > 0, MD5(s), s); IF(n = 0, MD5(s), s)");
  }

  @Test
  void theClockIsConvertedOnceForAllRows() {
    agree(
        "n INT",
        List.of(() -> random.nextInt(3)),
        "IF(n > 0, CAST(NOW() AS DATE) = CURRENT_DATE, NULL); YEAR(NOW()) - YEAR(LOCALTIMESTAMP) + n;"
            + " IF(n > 0, 1 / (UNIX_TIMESTAMP() - UNIX_TIMESTAMP()), n); TRY(1 / (YEAR(NOW()) * 0)) IS NULL AND n > 0;"
            + " COALESCE(NULLIF(n, 0), SECOND(LOCALTIME) * 0); TRANSFORM(ARRAY[n, 1], x -> x + YEAR(NOW()) * 0)");
  }

  @Test
  void timesFromText() {
    agree(
        "s STRING",
        List.of(() -> spoiled(timestampText())),
        "CAST(s AS DATE); CAST(s AS TIMESTAMP(0)); CAST(s AS TIMESTAMP(2)); CAST(s AS TIMESTAMP)");
  }

  @Test
  void calendar() {
    List<String> expressions = new ArrayList<>();
    for (String time : List.of("d", "t")) {
      Stream.of("YEAR ISOYEAR QUARTER MONTH WEEK DAY DOY DOW ISODOW HOUR MINUTE SECOND".split(" "))
          .forEach(part -> expressions.add("EXTRACT(%s FROM %s)".formatted(part, time)));
      for (String unit : List.of("YEAR", "QUARTER", "MONTH", "WEEK", "HOUR", "NANOSECOND")) {
        expressions.add("DATE_TRUNC('%s', %s)".formatted(unit, time));
        expressions.add("TIMESTAMPADD(%s, n, %s)".formatted(unit, time));
      }
      Stream.of("DAY, 1", "DAY, -1", "MICROSECOND, 1", "HOUR, -20000000")
          .forEach(length -> expressions.add("TIMESTAMPADD(%s, %s)".formatted(length, time)));
      Stream.of("STRING", "DATE", "TIMESTAMP(1)", "TIMESTAMP_LTZ(1)", "TIMESTAMP_LTZ(6)")
          .forEach(type -> expressions.add("CAST(%s AS %s)".formatted(time, type)));
    }
    Stream.of("DATE", "TIME(0)", "TIME(9)", "TIMESTAMP(2)")
        .forEach(
            type -> expressions.add("CAST(CAST(t AS TIMESTAMP_LTZ(6)) AS %s)".formatted(type)));
    agree(
        "d DATE, t TIMESTAMP(6), n INT",
        List.of(
            () -> timestamp().toLocalDate(),
            this::timestamp,
            () -> random.nextInt() >> pick(10, 17, 26, 30)),
        String.join(";", expressions));
  }

  private void agree(String schema, List<Supplier<Object>> columns, String expressions) {
    List<List<Object>> rows =
        Stream.generate(
                () ->
                    columns.stream().map(it -> random.nextInt(20) == 0 ? null : it.get()).toList())
            .limit(ROWS)
            .toList();
    for (String expression : expressions.split(";", -1)) {
      RuleRun rule = RuleRun.of(schema, expression + " AS result").in(IN_BERLIN);
      List<String> expected = rule.optimised(false).on(rows);
      List<String> actual = rule.on(rows);
      for (int i = 0; i < ROWS; i++) {
        List<Object> row = rows.get(i);
        assertEquals(expected.get(i), actual.get(i), () -> expression + " on " + row);
      }
      assertTrue(expected.stream().distinct().count() > 1, expression + " has one outcome");
    }
  }

  private BigDecimal decimal(int precision, int scale) {
    BigInteger bound = BigInteger.TEN.pow(random.nextInt(precision + 1));
    BigInteger digits =
        pick(
            bound.subtract(BigInteger.ONE),
            bound.shiftRight(1),
            bound.divide(BigInteger.TEN),
            new BigInteger(80, random).mod(bound));
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
  }

  private long integer() {
    long edge = pick(Long.MIN_VALUE, Long.MAX_VALUE) >> pick(0, 0, 1, 32, 63);
    return pick(edge, edge + 1, decimal(18, 0).longValue(), decimal(2, 0).longValue());
  }

  private double floatingPoint() {
    if (random.nextInt(20) == 0) {
      return pick(Double.NaN, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE, 0x1p63, -1e300);
    }
    BigDecimal whole = decimal(pick(3, 8, 16), 0);
    double near =
        whole
            .add(new BigDecimal(pick("0", "0.5")))
            .movePointLeft(pick(0, 1, 2, 4, 7, 18))
            .doubleValue();
    return pick(near, near, Math.nextUp(near), Math.nextDown(near));
  }

  private LocalDateTime timestamp() {
    if (random.nextInt(30) == 0) {
      return pick(LocalDateTime.MAX, LocalDateTime.MIN);
    }
    if (random.nextInt(10) == 0) {
      // Berlin's clocks change in these hours.
      return pick(LocalDate.of(2024, 3, 31), LocalDate.of(2024, 10, 27))
          .atTime(random.nextInt(4), pick(0, 59));
    }
    int year = pick(-4000, -1, 0, 1, 1900, 1970, 2000, 2024, 9999, 10_000, random.nextInt(10_000));
    return LocalDate.of(year, pick(1, 1, 3, 1 + random.nextInt(12)), 1)
        .plusDays(pick(-1, 0, random.nextInt(31)))
        .atStartOfDay()
        .plusSeconds(pick(0, 86_399, random.nextInt(86_400)))
        .plusNanos(1000L * pick(0, 999_999, 120_000, random.nextInt(1_000_000)));
  }

  private String text(String alphabet, int longest) {
    return random
        .ints(random.nextInt(longest + 1), 0, alphabet.length())
        .mapToObj(i -> alphabet.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private String timestampText() {
    String text = timestamp().toString().replace('T', pick('T', ' ')) + pick("", "789", "7891");
    return text.substring(0, Math.min(text.length(), pick(10, 19, 20, 21, 40, 40)));
  }

  /** A third of the texts get one wrong character, in place of another or beside it. */
  private String spoiled(String text) {
    if (random.nextInt(3) > 0) {
      return text;
    }
    int at = random.nextInt(text.length());
    return text.substring(0, at)
        + pick("", " ", "-", "+", ".", "e", "t", "/", ":", "0", "3", "9", "٣")
        + text.substring(at + random.nextInt(2));
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
