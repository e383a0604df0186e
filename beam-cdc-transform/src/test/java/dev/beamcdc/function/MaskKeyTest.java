package dev.beamcdc.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.beam.Cdc;
import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.Mask;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.RulesYaml;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import dev.beamcdc.change.codec.SchemaEncoding;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.change.rule.RuleFingerprint;
import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.syntax.Syntax;
import dev.beamcdc.syntax.yaml.Variables;
import dev.beamcdc.syntax.yaml.YamlFile;
import dev.beamcdc.tooling.KeyLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskKeyTest {
  private static final String KEY = RuleRun.MASK_KEY;

  private static final Rules RULES =
      Rules.of(
          TransformRule.forTables("shop.people").withProjection("id, FAKE('name', name) AS name"),
          TransformRule.forTables("shop.visits").withFilter("mask_id(id) > 5"),
          TransformRule.forTables("shop.items").withProjection("id, MASK(code) AS code"));

  /** As {@code openssl kdf} computes it. */
  @Test
  void keysAreDerivedByHkdf() {
    assertEquals(
        "40e6aa9d20597834d249957546e4f94162d0a7337b66af6d5ed47a93e83dc949",
        HexFormat.of().formatHex(new MaskKey(" " + KEY + "\r\n").derive("check value")));
  }

  @Test
  void aMissingKeyIsRefusedWithoutASchema() {
    var refusal = assertThrows(MistakeException.class, () -> CompiledRules.of(RULES));
    assertThat(refusal.mistakes(), hasSize(2));
    assertThat(refusal.getMessage(), containsString("FAKE needs a secret key: set mask-key"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pipeline:\n  mask-key: hunter2",
        "pipeline:\n  mask-key: '${SHORT}'",
        "pipeline:\n  mask-key: >\n    hunter2",
        "pipeline:\n  mask-key: [hunter2]",
        "pipeline:\n  mask_key: hunter2",
        "pipeline:\n  mask-key hunter2\n  name: x",
        "pipeline:\n  name: x\n  mask-key hunter2",
        "pipeline:\n  name: x\n  mask-key=hunter2",
        "pipeline:\n  mask-key:hunter2",
        "pipeline:\n  mask-key: *hunter2",
        "pipeline:\n  mask-key: \"hunter2",
        "pipeline:\n  mask-key: hunter2: x",
        "pipeline:\n  mask-key: hunter2\n  mask-key: hunter2",
        "mask-key: hunter2",
        "pipeline: {route-mode: x, mask-key: hunter2-and-enough-more-to-be-a-key}",
        "{transform: [{source-table: a, filter: 'b >'}], pipeline: {mask-key: hunter2-and-enough-more-to-be-a-key}}"
      })
  void noMistakeShowsTheKey(String yaml) {
    var variables = new Variables(Map.of("SHORT", "hunter2"));
    var refusal =
        assertThrows(
            MistakeException.class,
            () -> YamlFile.read("job.yaml", yaml, variables, RulesYaml::readComplete));
    assertThat(refusal.getMessage(), not(containsString("hunter2")));
  }

  @Test
  void aShortKeyIsOneMistake() {
    String yaml = "transform: [{source-table: a, filter: MASK_ID(b) > 1}]\npipeline: {mask-key: x}";
    var refusal =
        assertThrows(
            MistakeException.class,
            () ->
                YamlFile.read("job.yaml", yaml, new Variables(Map.of()), RulesYaml::readComplete));
    assertThat(refusal.mistakes(), hasSize(1));
    assertThat(refusal.getMessage(), containsString("at least 32 characters"));
  }

  @Test
  void theKeyIsNotShownAndItsTextIsNotSent() {
    Rules rules = RULES.withMaskKey(KEY);
    for (Object shown :
        List.of(
            rules,
            DisplayData.from(Cdc.applyRules(rules)),
            DisplayData.from(Cdc.select("MASK_ID(id) AS id").withMaskKey(KEY)),
            new String(SerializableUtils.serializeToByteArray(rules), ISO_8859_1))) {
      assertThat(shown.toString(), allOf(containsString("id"), not(containsString(KEY))));
    }
    assertEquals(rules, SerializableUtils.clone(rules));
    assertNotEquals(rules, RULES.withMaskKey(KEY + "2"));
  }

  @Test
  void anotherKeyChangesTheFingerprintsOfOnlyTheTablesThatUseIt() {
    Rules first = RULES.withMaskKey(KEY);
    Rules second = RULES.withMaskKey(KEY + "2");
    for (String table : List.of("people", "visits")) {
      TableId id = TableId.of("shop", table);
      assertNotEquals(
          RuleFingerprint.of(first, id, List.of()), RuleFingerprint.of(second, id, List.of()));
    }
    TableId items = TableId.of("shop", "items");
    assertEquals(
        RuleFingerprint.of(Rules.of(RULES.transforms().get(2)), items, List.of()),
        RuleFingerprint.of(second, items, List.of()));
  }

  @Test
  void aKeyThatNothingUsesMayChange() {
    Rules unkeyed = Rules.of(RULES.transforms().get(2)).withMaskKey(KEY);
    assertEquals(0, KeyLog.maskKeyCheck(unkeyed));
    for (Rules keyed :
        List.of(RULES.withMaskKey(KEY), unkeyed.withMasks(Mask.of("a.b", "SCRAMBLE(value)")))) {
      assertEquals(RuleRun.KEYED.maskKeyCheck(), KeyLog.maskKeyCheck(keyed));
    }
  }

  @Test
  void theManualsFirstRulesFitTheirTables() throws IOException {
    String page = Files.readString(Path.of("../docs/masking.md"));
    int start = page.indexOf("```yaml\n") + "```yaml\n".length();
    String yaml = page.substring(start, page.indexOf("```", start));
    var variables = new Variables(Map.of("MASK_KEY", KEY));
    var rules = CompiledRules.of(YamlFile.read("page", yaml, variables, RulesYaml::readComplete));
    Map.of(
            "customers",
            "id INT, name STRING, email STRING, tax_number VARCHAR(20), born DATE, country STRING",
            "orders",
            "id INT, customer_id BIGINT, card STRING")
        .forEach(
            (table, columns) -> {
              var schema = TableSchema.of(Syntax.schema(SourceText.of("schema", columns)));
              assertEquals(
                  schema.columns(),
                  rules.outputSchema(TableId.of("shop", table), schema).orElseThrow().columns());
            });
  }

  /** Ledgers and checkpoints hold these bytes. */
  @Test
  void aStoredCheckValueIsRead() {
    var derivation = new KeyDerivation(7, true, RuleRun.KEYED.maskKeyCheck());
    String frozen = "0e03eae0cb85a4a7d5e68101";
    var out = new ByteWriter();
    SchemaEncoding.write(out, derivation);
    assertEquals(frozen, HexFormat.of().formatHex(out.toArray()));
    assertEquals(
        derivation,
        SchemaEncoding.readKeyDerivation(new ByteReader(HexFormat.of().parseHex(frozen))));
  }
}
