package dev.beamcdc.launcher.privacy;

/**
 * The check digits of national ids. Each method takes an id of the right shape, without separators.
 */
final class NationalIds {
  /** What a character at an odd place of an Italian tax code counts for, from A or from 0. */
  private static final int[] ITALIAN_ODD = {
    1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23
  };

  private NationalIds() {}

  /** The CPF ends in two check digits. */
  static boolean isBrazilian(String id) {
    for (int length = 9; length <= 10; length++) {
      int sum = 0;
      for (int i = 0; i < length; i++) {
        sum += digit(id, i) * (length + 1 - i);
      }
      if (sum * 10 % 11 % 10 != digit(id, length)) {
        return false;
      }
    }
    return id.chars().distinct().count() > 1;
  }

  /** The resident id uses ISO 7064 MOD 11-2. */
  static boolean isChinese(String id) {
    int sum = 0;
    for (int i = 0; i < id.length(); i++) {
      sum = (sum * 2 + (id.charAt(i) == 'X' ? 10 : digit(id, i))) % 11;
    }
    return sum == 1;
  }

  /** In the NIR, Corsica's departments 2A and 2B count as 19 and 18. */
  static boolean isFrench(String id) {
    long number = Long.parseLong(id.substring(0, 13).replace("2A", "19").replace("2B", "18"));
    return 97 - number % 97 == Integer.parseInt(id.substring(13));
  }

  /** The tax id uses ISO 7064 MOD 11,10. */
  static boolean isGerman(String id) {
    int product = 10;
    for (int i = 0; i < 10; i++) {
      int sum = (digit(id, i) + product) % 10;
      product = (sum == 0 ? 10 : sum) * 2 % 11;
    }
    return (11 - product) % 10 == digit(id, 10);
  }

  static boolean isItalian(String id) {
    int sum = 0;
    for (int i = 0; i < 15; i++) {
      int rank = id.charAt(i) - (id.charAt(i) <= '9' ? '0' : 'A');
      sum += i % 2 == 0 ? ITALIAN_ODD[rank] : rank;
    }
    return id.charAt(15) == 'A' + sum % 26;
  }

  /** A foreigner's NIE starts with X, Y or Z where a DNI has a digit. */
  static boolean isSpanish(String id) {
    int number =
        Integer.parseInt(id.substring(0, 8).replace('X', '0').replace('Y', '1').replace('Z', '2'));
    return id.charAt(8) == "TRWAGMYFPDXBNJZSQVHLCKE".charAt(number % 23);
  }

  private static int digit(String id, int index) {
    return id.charAt(index) - '0';
  }
}
