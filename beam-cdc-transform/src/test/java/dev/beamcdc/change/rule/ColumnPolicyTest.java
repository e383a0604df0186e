package dev.beamcdc.change.rule;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeText;
import dev.beamcdc.change.ColumnChanges;
import dev.beamcdc.change.Mask;
import dev.beamcdc.change.ReviewedColumns;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.syntax.Mistake;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.tooling.KeyLog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What masks and reviewed columns do beside a change's values, which masks.md has. */
class ColumnPolicyTest {
  private static final TableId TABLE = TableId.of("shop", "t");
  private static final TableSchema SCHEMA =
      ChangeText.schema("(id INT, email STRING, ssn STRING) key id");
  private static final TransformRule RULE = TransformRule.forTables("t");
  private static final String INSERT = "INSERT [1, \"a\", \"s\"]";

  private static RuleResult apply(Rules rules, ChangeBatch batch) {
    try (var session = rules.environment().open()) {
      return CompiledRules.of(rules).apply(batch, session.newCall());
    }
  }

  private static ChangeBatch output(Rules rules, String... changes) {
    return apply(rules, ChangeText.batch(SCHEMA, changes)).output();
  }

  private static Rules reviewed(Rules rules, String... columns) {
    return rules.withReviewedColumns(ReviewedColumns.parse("list", String.join("\n", columns)));
  }

  private static long fingerprint(Rules rules) {
    return RuleFingerprint.of(rules, TABLE, SCHEMA.columnNames());
  }

  @Test
  void aMaskedKeyStandsForTheSourceKey() {
    Mask mask = Mask.of("t.id", "value + 100");
    assertEquals(0, output(Rules.of().withMasks(mask), INSERT).sourceKeyAfter().columnCount());

    ChangeBatch rekeyed =
        output(
            Rules.of(RULE.withPrimaryKeys("email")).withMasks(mask),
            "UPDATE [1, \"a\", \"s\"] [2, \"a\", \"s\"]");
    assertEquals(List.of(101), rekeyed.sourceKeyBefore().values(0));
    assertEquals(List.of(102), rekeyed.sourceKeyAfter().values(0));
  }

  @Test
  void aMaskThatWouldMergeRowsIsRefusedOnAKey() {
    Rules byEmail = Rules.of(RULE.withPrimaryKeys("email")).withMaskKey("k".repeat(32));
    for (String mask : List.of("MASK(value)", "mask_show_last_n(value)", "FAKE('name', value)")) {
      Rules rules = byEmail.withMasks(Mask.of("t.email", mask));
      var refusal = assertThrows(MistakeException.class, () -> output(rules, INSERT));
      assertThat(refusal.getMessage(), containsString("different rows the same value"));
    }
    for (String mask : List.of("FAKE('Email', value)", "SCRAMBLE(value)")) {
      assertEquals(1, output(byEmail.withMasks(Mask.of("t.email", mask)), INSERT).size());
    }
  }

  @Test
  void madeUpValuesOfADeleteAreNotMasked() {
    Rules rules = Rules.of().withMasks(Mask.of("t.(id|email)", "MD5(value)"));
    assertThat(
        ChangeText.of(output(rules, "DELETE UNVERIFIED [1, \"\", null]")),
        contains("DELETE [\"c4ca4238a0b923820dcc509a6f75849b\", ?, ?]"));
  }

  @Test
  void aDefaultIsHiddenLikeAValue() {
    TableSchema schema =
        SCHEMA
            .withDefaults(Map.of("id", "1", "email", "\"boss@x\"", "ssn", "\"0\""))
            .withLogicalTypes(Map.of("email", "json"));
    Rules listed = reviewed(Rules.of(), "t.id");
    TableSchema hashed = schemaUnder(listed.withMasks(Mask.of("t.email", "MD5(value)")), schema);
    assertEquals(Map.of("id", "1"), hashed.defaults());
    assertEquals(Map.of(), hashed.logicalTypes());

    Rules edited = listed.withMasks(Mask.of("t.email", "JSON_REMOVE(value, '$.a')"));
    assertEquals(Map.of("email", "json"), schemaUnder(edited, schema).logicalTypes());
  }

  private static TableSchema schemaUnder(Rules rules, TableSchema schema) {
    return CompiledRules.of(rules).outputSchema(TABLE, schema).orElseThrow();
  }

  @Test
  void onlyWhatTouchesATableChangesItsFingerprint() {
    long plain = fingerprint(Rules.of());
    Mask email = Mask.of("\\.*.email", "MD5(value)");
    assertEquals(plain, fingerprint(Rules.of().withMasks(Mask.of("\\.*.phone", "MD5(value)"))));
    assertEquals(plain, fingerprint(Rules.of().withMasks(Mask.of("t.email", "value"), email)));
    assertEquals(plain, fingerprint(reviewed(Rules.of(), "t.id", "t.email", "t.ssn", "t.more")));
    assertNotEquals(plain, fingerprint(reviewed(Rules.of(), "t.id", "t.email")));

    long masked = fingerprint(Rules.of().withMasks(email));
    assertNotEquals(plain, masked);
    assertEquals(masked, fingerprint(Rules.of().withMasks(Mask.of("T.EMAIL", "md5( value )"))));
    assertNotEquals(masked, fingerprint(Rules.of().withMasks(Mask.of("t.email", "SHA1(value)"))));

    Rules keyed = Rules.of().withMasks(Mask.of("t.id", "MASK_ID(value)"));
    assertNotEquals(
        fingerprint(keyed.withMaskKey("a".repeat(32))),
        fingerprint(keyed.withMaskKey("b".repeat(32))));
  }

  @Test
  void anEditedMaskOfAKeyIsAnEditedKey() {
    Mask id = Mask.of("t.id", "value + 1");
    var log = new KeyLog();
    log.add(Rules.of().withMasks(id), TABLE, SCHEMA);
    assertFalse(log.objection(Rules.of().withMasks(id, Mask.of("t.ssn", "NULL"))).isPresent());
    assertTrue(log.objection(Rules.of().withMasks(Mask.of("t.id", "value + 2"))).isPresent());
    assertTrue(log.objection(Rules.of()).isPresent());
  }

  @Test
  void eachPatternMustMatchAColumnOfACatalog() {
    Rules rules = Rules.of().withMasks(Mask.of("t.email, \\.*.emial, u.id", "NULL"));
    List<Mistake> mistakes = CompiledRules.of(rules).policy().unmatchedIn(Map.of(TABLE, SCHEMA));
    assertEquals(List.of(10, 21), mistakes.stream().map(Mistake::column).toList());
    assertThat(mistakes.get(0).message(), containsString("'\\.*.emial' matches no column"));

    Rules bare = Rules.of().withMasks(Mask.of("email", "NULL"));
    assertThat(
        assertThrows(MistakeException.class, () -> CompiledRules.of(bare)).getMessage(),
        containsString("write a table, a dot and a column"));
  }

  @Test
  void nothingThatIsComputedFromAWithheldColumnGetsOut() {
    TransformRule rule = RULE.withProjection("*, ssn AS copy, MD5(ssn) AS hash, id + 1 AS next");
    Rules rules = reviewed(Rules.of(rule), "shop.t.id", "shop.t.email");
    assertThat(ChangeText.of(output(rules, INSERT)), contains("INSERT [1, \"a\", 2]"));
    assertThat(
        ChangeText.of(output(rules.withMasks(Mask.of("t.email", "value || ssn")), INSERT)),
        contains("INSERT [1, 2]"));
  }

  @Test
  void aTableIsWithheldIfItsRowsDependOnAWithheldColumn() {
    String ssn = " needs the column ssn, which is not reviewed";
    Map.of(
            reviewed(Rules.of(RULE.withFilter("ssn > ''")), "t.id", "t.email"),
            "its filter" + ssn,
            reviewed(Rules.of(RULE.withPrimaryKeys("ssn")), "t.id", "t.email"),
            "its key" + ssn,
            reviewed(Rules.of(RULE.withProjection("*, ssn AS id")), "t.id", "t.email"),
            "its key" + ssn,
            reviewed(Rules.of(), "t.ssn", "t.email"),
            "its key needs the column id, which is not reviewed",
            reviewed(Rules.of(), "u.id"),
            "none of its columns is reviewed")
        .forEach(
            (rules, why) -> {
              assertEquals(Optional.of(why), CompiledRules.of(rules).whyWithheld(TABLE, SCHEMA));
              RuleResult result = apply(rules, ChangeText.batch(SCHEMA, INSERT));
              assertEquals(List.of(0, 1), List.of(result.output().size(), result.filtered()));
            });
  }

  @Test
  void aRenameToAWithheldNameIsADrop() {
    var renames = new ColumnChanges(Map.of("a", "ssn", "hidden", "b", "c", "d"), Set.of());
    Rules rules = reviewed(Rules.of(), "t.a", "t.b", "t.c", "t.d");
    assertEquals(
        new ColumnChanges(Map.of("c", "d"), Set.of("a")),
        apply(rules, ChangeBatch.alter(TABLE, renames, ChangeText.at(1), 0))
            .output()
            .columnChanges());
  }
}
