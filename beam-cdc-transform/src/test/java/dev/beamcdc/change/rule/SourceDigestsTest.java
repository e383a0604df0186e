package dev.beamcdc.change.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.ChangeText;
import dev.beamcdc.change.Mask;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.eval.RuleRun;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a sink is told of the source's row must be of no use without the mask key. */
class SourceDigestsTest {
  private static final String KEYED = "(id INT, name STRING) key id";
  private static final TransformRule RULE = TransformRule.forTables("t");

  private static Rules rules(String projection) {
    return Rules.of(RULE.withProjection(projection)).withMaskKey(RuleRun.MASK_KEY);
  }

  private static ChangeBatch output(Rules rules, String schema, Object id) {
    List<Object> row = List.of(id, "Ann");
    ChangeBatch batch =
        ChangeBatch.builder(TableId.of("shop", "t"), ChangeText.schema(schema))
            .add(Operation.UPDATE, row, row, Position.log(1, 0, 0, new Origin("shop-0", 7, 0)))
            .build();
    try (var session = rules.environment().open()) {
      return CompiledRules.of(rules).apply(batch, session.newCall()).output();
    }
  }

  /** The value is stored, and is that of Python's hmac module. */
  @Test
  void aKeyThatARuleMasksIsReplacedByAKeyedDigest() {
    Rules rules = rules("MASK_ID(id) AS id");
    ChangeBatch masked = output(rules, KEYED, 7);
    assertEquals(List.of(-8286431500028120913L), masked.sourceKeyAfter().values(0));
    assertEquals(masked.sourceKeyAfter().values(0), masked.sourceKeyBefore().values(0));
    assertEquals(
        masked.sourceKeyAfter().values(0),
        output(rules, KEYED.replace("INT", "BIGINT"), 7L).sourceKeyAfter().values(0));
  }

  @Test
  void theDigestOfARowWithoutAKeyDependsOnTheMaskKey() {
    Rules rules = rules("id, FAKE('name', name) AS name");
    String keyless = "(id INT, name STRING)";
    assertNotEquals(
        output(rules, keyless, 7).sourceKeyAfter().values(0),
        output(rules.withMaskKey(RuleRun.MASK_KEY + "2"), keyless, 7).sourceKeyAfter().values(0));
  }

  @Test
  void anEditThatChangesWhatSinksKnowRowsByIsAnEditOfTheKey() {
    TransformRule byName = RULE.withPrimaryKeys("name");
    ChangeBatch plain = output(Rules.of(byName).withMaskKey(RuleRun.MASK_KEY), KEYED, 7);
    assertEquals(List.of(7), plain.sourceKeyAfter().values(0));
    for (Rules edited :
        List.of(
            Rules.of(byName.withProjection("MASK_ID(id) AS id, name"))
                .withMaskKey(RuleRun.MASK_KEY),
            Rules.of(byName).withMasks(Mask.of("t.id", "value + 1")))) {
      assertFalse(output(edited, KEYED, 7).keyDerivation().givesSameKeysAs(plain.keyDerivation()));
    }
  }
}
