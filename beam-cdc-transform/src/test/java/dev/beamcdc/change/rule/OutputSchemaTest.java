package dev.beamcdc.change.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.beamcdc.change.ChangeText;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutputSchemaTest {
  @Test
  void aMaskedUuidIsStillOne() {
    TableSchema source = ChangeText.schema("(id STRING)").withLogicalTypes(Map.of("id", "uuid"));
    Rules rules =
        Rules.of(
                TransformRule.forTables("t").withProjection("MASK_ID(id) AS id, SCRAMBLE(id) AS s"))
            .withMaskKey("k".repeat(32));
    assertEquals(
        Map.of("id", "uuid"),
        TableOutput.of(rules, TableId.of("s", "t"), source).schema().logicalTypes());
  }

  @Test
  void editedJsonKeepsItsTypeButNotItsDefault() {
    TableSchema source =
        ChangeText.schema("(doc STRING, brief VARCHAR(9))")
            .withLogicalTypes(Map.of("doc", "jsonb", "brief", "varchar"))
            .withDefaults(Map.of("doc", "\"{}\""));
    String projection =
        "JSON_SET(JSON_REMOVE(doc, '$.a'), '$.b', x -> brief) AS doc, UPPER(doc) AS loud,"
            + " JSON_SET(brief, '$.a', doc) AS brief";
    Rules rules = Rules.of(TransformRule.forTables("t").withProjection(projection));
    TableSchema output = TableOutput.of(rules, TableId.of("s", "t"), source).schema();
    assertEquals(Map.of("doc", "jsonb"), output.logicalTypes());
    assertEquals(Map.of(), output.defaults());
  }
}
