package dev.beamcdc.launcher.privacy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.launcher.privacy.ValueFormat.Match;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DetectorsTest {
  @ParameterizedTest
  @CsvSource({
    "EMAIL, email E_MAIL billingEmail EmailAddress customeremail email2 emails email_work e-mail",
    "PHONE, phone homephone phoneNumber PHONE_NO mobile_number tel fax phonenumber cell_phone",
    "CARD, card_number creditCardNumber cc_num CVV",
    "BANK_ACCOUNT, iban payeeIBAN bank_account_no",
    "NATIONAL_ID, ssn customerSSN SSNNumber social_security_number passport_no NationalIDNumber",
    "NAME, full_name customer_name ContactName contactname name display_name",
    "FIRST_NAME, first_name firstName FIRSTNAME given_names",
    "LAST_NAME, last_name surname billinglastname",
    "ADDRESS, address address_line_1 shippingAddress addresses street address2",
    "BIRTH_DATE, dob date_of_birth birthDate",
    "IP_ADDRESS, ip last_login_ip clientIP ip_address IPAddress",
    "PASSWORD, password encrypted_password password_hash"
  })
  void namesInAnySpelling(Category category, String names) {
    for (String name : names.split(" ", -1)) {
      assertEquals(Optional.of(category), PersonalNames.categoryOf("app_users", name), name);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name table_name file_name filename product_name hostname category_name repo_full_name",
        "email_sent_at email_verified email_template is_email has_phone voicemail email_count",
        "zip ship tip description recipient_id hotel microphone iphone phone_type automobile",
        "address_id mac_address wallet_address card_type discard_number password_changed_at _ 1"
      })
  void namesThatOnlySoundPersonal(String names) {
    for (String name : names.split(" ", -1)) {
      assertEquals(Optional.empty(), PersonalNames.categoryOf("products", name), name);
    }
  }

  /** Published test numbers and specimens, each with a twin that has one character wrong. */
  @ParameterizedTest
  @CsvSource({
    "EMAIL, ann.o+x@mail.example.org, logo@2x.png",
    "INTERNATIONAL_PHONE, +44 20 7946 0958, +44 20 7946 095",
    "NORTH_AMERICAN_PHONE, (415) 555-2671, (115) 555-2671",
    "CARD, 4111 1111 1111 1111, 4111 1111 1111 1112",
    "CARD, 378282246310005, 378282246310006",
    "IBAN, GB82 WEST 1234 5698 7654 32, GB83 WEST 1234 5698 7654 32",
    "IBAN, DE89370400440532013000, DE89370400440532013001",
    "AMERICAN_ID, 078-05-1120, 978-05-1120",
    "BRAZILIAN_ID, 111.444.777-35, 111.444.777-36",
    "BARE_BRAZILIAN_ID, 39053344705, 11111111111",
    "BRITISH_ID, AB 12 34 56 C, QQ 12 34 56 C",
    "CANADIAN_ID, 123-456-782, 123-456-783",
    "CHINESE_ID, 11010519491231002X, 110105194912310021",
    "FRENCH_ID, 2 95 10 99 126 111 93, 2 95 10 99 126 111 94",
    "GERMAN_ID, 36 574 261 809, 36 574 261 890",
    "INDIAN_ID, 2341 2341 2346, 2341 2341 2347",
    "ITALIAN_ID, RCCMNL83S18D969H, RCCMNL83S18D969G",
    "SPANISH_ID, 54362315K, 54362315Z",
    "SPANISH_ID, X2482300W, X2482300A"
  })
  void valuesAloneAndInText(ValueFormat format, String valid, String invalid) {
    for (String text : List.of("%s", "Use %s.", "(%s), or 2 of them", "号码%s 谢谢")) {
      assertTrue(holds(format, text.formatted(valid)), text);
      assertFalse(holds(format, text.formatted(invalid)), text);
    }
  }

  private static boolean holds(ValueFormat format, String text) {
    return ValueFormat.findIn(text).stream().anyMatch(it -> it.format() == format && it.valid());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-01T10:00:00.123456789+02:00",
        "550e8400-e29b-41d4-a716-234123412346",
        "0.4111111111111111",
        "1704067200000",
        "lodash@4.17.21"
      })
  void valuesThatAreNobodys(String text) {
    assertEquals(List.of(), ValueFormat.findIn(text).stream().filter(Match::valid).toList());
  }
}
