package dev.beamcdc.function.mask;

import dev.beamcdc.function.BindException;
import dev.beamcdc.function.Term;
import dev.beamcdc.types.Temporals;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;

/** What MASK puts in place of each sort of character and each part of a date, in Hive's order. */
record Replacements(
    int upper, int lower, int digit, int other, int number, int day, int month, int year) {
  private static final int KEEP = -1;

  static Replacements of(List<Term> given) {
    int count = given.size();
    return new Replacements(
        count > 0 ? character(given.get(0)) : 'X',
        count > 1 ? character(given.get(1)) : 'x',
        count > 2 ? character(given.get(2)) : 'n',
        count > 3 ? character(given.get(3)) : KEEP,
        count > 4 ? number(given.get(4), "the digit for numbers", KEEP, 9) : 1,
        count > 5 ? number(given.get(5), "the day", KEEP, 31) : 1,
        count > 6 ? number(given.get(6), "the month", KEEP, 11) : 0,
        count > 7 ? number(given.get(7), "the year", KEEP, 9999) : 1);
  }

  private static int character(Term option) {
    Object value = option.literalValue();
    if (value instanceof String text && text.codePointCount(0, text.length()) == 1) {
      return text.codePointAt(0);
    }
    if (value instanceof Integer keep && keep == KEEP) {
      return KEEP;
    }
    throw new BindException(option, "a replacement must be one character in quotes, or -1");
  }

  /** Hive also takes the number in quotes, and Ranger's policies write it so. */
  static int number(Term option, String what, int least, int most) {
    String text = String.valueOf(option.literalValue());
    if (!text.matches("-?[0-9]{1,9}")) {
      throw new BindException(option, what + " must be a whole number, written as a literal");
    }
    int value = Integer.parseInt(text);
    if (value < least || value > most) {
      throw new BindException(option, what + " must be from " + least + " to " + most);
    }
    return value;
  }

  /** Masks all but so many characters or digits at the start and at the end. */
  Object mask(Object value, int first, int last) {
    if (value instanceof String text) {
      int[] characters = text.codePoints().toArray();
      for (int i = first; i < characters.length - last; i++) {
        characters[i] = replace(characters[i]);
      }
      return new String(characters, 0, characters.length);
    }
    return value instanceof LocalDate date ? mask(date) : maskDigits((Number) value, first, last);
  }

  private int replace(int character) {
    Alphabet alphabet = Alphabet.of(character);
    int replacement =
        alphabet == null
            ? other
            : switch (alphabet.category) {
              case UPPER -> upper;
              case DIGIT, NUMBER -> digit;
              default -> lower;
            };
    return replacement == KEEP ? character : replacement;
  }

  /** As in Hive, -1 does not keep a number's digits, but means the default. */
  private Number maskDigits(Number value, int first, int last) {
    char[] digits = value.toString().toCharArray();
    int sign = digits[0] == '-' ? 1 : 0;
    for (int i = first; i < digits.length - sign - last; i++) {
      digits[sign + i] = Character.forDigit(number == KEEP ? 1 : number, 10);
    }
    String masked = new String(digits);
    try {
      if (value instanceof Byte) {
        return Byte.valueOf(masked);
      } else if (value instanceof Short) {
        return Short.valueOf(masked);
      } else if (value instanceof Integer) {
        return Integer.valueOf(masked);
      }
      return Long.valueOf(masked);
    } catch (NumberFormatException e) {
      throw new ArithmeticException("overflow");
    }
  }

  /** A day or a year of 0 means 1, since no database has such a date. */
  private LocalDate mask(LocalDate date) {
    if (Temporals.infinitySign(date) != 0) {
      return date;
    }
    YearMonth masked =
        YearMonth.of(
            year == KEEP ? date.getYear() : Math.max(1, year),
            month == KEEP ? date.getMonthValue() : month + 1);
    int wanted = day == KEEP ? date.getDayOfMonth() : Math.max(1, day);
    return masked.atDay(Math.min(wanted, masked.lengthOfMonth()));
  }
}
