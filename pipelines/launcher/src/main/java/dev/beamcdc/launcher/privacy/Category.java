package dev.beamcdc.launcher.privacy;

import dev.beamcdc.types.Kind;

/** A kind of personal data. */
enum Category {
  EMAIL("e-mail address"),
  PHONE("phone number"),
  CARD("card number"),
  BANK_ACCOUNT("bank account"),
  NATIONAL_ID("national id"),
  NAME("person's name"),
  FIRST_NAME("first name"),
  LAST_NAME("last name"),
  USER_NAME("user name"),
  ADDRESS("street address"),
  BIRTH_DATE("date of birth"),
  IP_ADDRESS("IP address"),
  PASSWORD("password");

  final String label;

  Category(String label) {
    this.label = label;
  }

  /** Whether a value of this type can be one. A BOOLEAN called {@code email} is a preference. */
  boolean fits(Kind kind) {
    return kind.isText()
        || switch (this) {
          case PHONE, CARD, BANK_ACCOUNT, NATIONAL_ID ->
              kind == Kind.INT || kind == Kind.BIGINT || kind == Kind.DECIMAL;
          case BIRTH_DATE -> kind == Kind.DATE || kind.isTimestamp();
          default -> false;
        };
  }
}
