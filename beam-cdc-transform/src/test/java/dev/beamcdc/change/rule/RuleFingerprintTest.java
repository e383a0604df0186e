package dev.beamcdc.change.rule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Operation;
import dev.beamcdc.change.Origin;
import dev.beamcdc.change.Position;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.UnmatchedTables;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.Field;
import dev.beamcdc.vector.Selection;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.cdc.common.udf.UserDefinedFunction;
import org.junit.jupiter.api.Test;

class RuleFingerprintTest {
  private static final TableId TABLE = TableId.of("shop", "customers");
  private static final TransformRule RULE =
      TransformRule.forTables("customers")
          .withProjection("* EXCEPT (ssn), tidy(email) AS email")
          .withFilter("country = 'P L'");

  public static class Tidy implements UserDefinedFunction {
    public String eval(String text) {
      return text.strip();
    }
  }

  private static Rules with(TransformRule... rules) {
    return Rules.of(rules).withFunction("tidy", Tidy.class, Map.of("salt", "one"));
  }

  private static long of(Rules rules) {
    return RuleFingerprint.of(rules, TABLE, List.of());
  }

  @Test
  void whatCannotChangeTheTablesRowsIsNoEdit() {
    Stream.of(
            with(RULE.withProjection("*  EXCEPT(SSN),TIDY( `email` ) as email")),
            with(RULE.withDescription("reviewed")),
            with(TransformRule.forTables("orders").withFilter("id > 0"), RULE),
            with(RULE).withFunction("unused", Tidy.class),
            with(RULE).withUnmatchedTables(UnmatchedTables.DROP),
            with(RULE).withTimeZone(ZoneId.of("UTC")))
        .forEach(same -> assertEquals(of(with(RULE)), of(same), same::toString));
  }

  @Test
  void everyOtherEditShows() {
    List<Rules> edits =
        List.of(
            with(RULE),
            with(RULE.withFilter("country = 'P  L'")),
            with(RULE.withProjection("*, tidy(email) AS email")),
            with(RULE.withProjection("* EXCEPT (ssn), tidy(email) AS mail")),
            with(RULE.withPrimaryKeys("email")),
            with(RULE.withSoftDelete(true)),
            with(RULE, TransformRule.forTables("customers")),
            with(RULE).withTimeZone(ZoneId.of("Asia/Tokyo")),
            Rules.of(RULE).withFunction("tidy", Tidy.class, Map.of("salt", "two")),
            Rules.fromYaml("route: [{source-table: shop.customers, sink-table: crm.people}]"),
            Rules.of(),
            Rules.of(TransformRule.forTables("orders")).withUnmatchedTables(UnmatchedTables.DROP));
    assertEquals(edits.size(), edits.stream().map(RuleFingerprintTest::of).distinct().count());
  }

  @Test
  void anEditOfAFieldOrALambdaShows() {
    List<String> projections =
        List.of(
            "*, 1 AS a",
            "*, 1 AS a.b",
            "*, 1 AS a.c",
            "*, 1 AS a.b.c",
            "*, 1 AS a.`b.c`",
            "* EXCEPT (a, b)",
            "* EXCEPT (a.b)",
            "* EXCEPT (a.c)",
            "a.*",
            "a.b.*",
            "a.* EXCEPT (b)",
            "ROW(1) AS a",
            "ROW(1 AS b) AS a",
            "ROW(1 AS c) AS a",
            "TRANSFORM(a, x -> x) AS a",
            "TRANSFORM(a, y -> x) AS a",
            "TRANSFORM(a, X -> `x`) AS a");
    assertEquals(
        projections.size(),
        projections.stream().map(text -> of(with(RULE.withProjection(text)))).distinct().count());
  }

  @Test
  void checkpointsHoldItSoItStays() {
    assertEquals(
        List.of(-8986419658134204622L, -3214947682929712837L),
        List.of(
            of(Rules.of()),
            of(Rules.of(RULE.withProjection("id, MD5(email) AS email, CAST(n AS INT) + 1 AS n")))));
  }

  @Test
  void listedMetadataCanBeReadAndOtherCannot() {
    String yaml =
        "transform: [{source-table: customers, projection: 'id, database_name, table_name'}]";
    TableSchema schema = TableSchema.of(List.of(Field.of("id", DataType.INT)));
    Rules listed = Rules.fromYaml("source: {metadata.list: 'table_name, database_name'}\n" + yaml);
    ChangeBatch insert =
        ChangeBatch.builder(TABLE, schema)
            .add(Operation.INSERT, null, List.of(1), Position.unknown(Origin.NONE))
            .build();
    List<Object> row = new ArrayList<>();
    try (var session = listed.environment().open()) {
      session.runInParts(
          Selection.all(1),
          (rows, call) -> CompiledRules.of(listed).apply(insert, call),
          result -> row.addAll(result.output().after().values(0)));
    }
    assertEquals(List.of(1, "shop", "customers"), row);
    assertThrows(MistakeException.class, () -> TableOutput.of(Rules.fromYaml(yaml), TABLE, schema));
  }
}
