package dev.beamcdc.tooling;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.beamcdc.change.Mask;
import dev.beamcdc.change.ReviewedColumns;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.syntax.MistakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ColumnReviewTest {
  private static final Rules RULES = Rules.of().withMasks(Mask.of("\\.*.email", "NULL"));
  private static final TableId CUSTOMERS = TableId.parse("prod.shop.customers");

  private static ColumnReview review(String text, Map<TableId, Set<String>> tables) {
    return ColumnReview.of(RULES, ReviewedColumns.parse("list", text), tables, true);
  }

  @Test
  void aMigrationOfAThousandShardsIsOneLineInTheManualsFile() throws IOException {
    String manual =
        Files.readString(Path.of("../docs/masking-policy.md"))
            .split("```text\n|```\n\n- Each", -1)[1];
    Map<TableId, Set<String>> tables = new HashMap<>();
    tables.put(CUSTOMERS, Set.of("id", "email", "country", "job title"));
    for (int shard = 0; shard < 1000; shard++) {
      tables.put(TableId.of("prod", "shop_" + shard, "orders"), Set.of("id", "total", "note"));
    }

    ColumnReview review = review(manual, tables);

    assertEquals(
        manual.replace("shop_*.orders.total", "shop_*.orders.note\nshop_*.orders.total"),
        review.text());
    assertEquals(List.of("shop_*.orders.note"), review.added());
    assertEquals(review.text(), review(review.text(), tables).text());
  }

  @Test
  void columnsThatAreGoneOrMaskedLeaveOnlyACatalogsFile() {
    String text = "# old\nshop.customers.fax\nshop.customers.email\nCustomers.ID\n# the end\n";
    Map<TableId, Set<String>> tables = Map.of(CUSTOMERS, Set.of("id", "email"));
    assertEquals("Customers.ID\n# the end\n", review(text, tables).text());
    assertEquals(
        List.of(),
        ColumnReview.of(RULES, ReviewedColumns.parse("list", text), tables, false).removed());
  }

  @Test
  void anyNameComesBackAsItself() {
    Set<String> names = Set.of("a.b", "#", "*", "say \"x\"", "line\nend", "back\\", "größe", " ");
    String text = review("", Map.of(TableId.of("a*", "b c"), names)).text();

    ReviewedColumns read = ReviewedColumns.parse("list", "\uFEFF" + text.replace("\n", " \r\n"));

    names.forEach(name -> assertTrue(read.of(TableId.of("a*", "b c")).test(name), name));
    assertFalse(read.of(TableId.of("a*", "b c")).test("other"));
    assertFalse(read.knows(TableId.of("ab", "b c")));
  }

  @Test
  void aLineThatNamesNoSingleColumnIsRefused() {
    for (String line :
        List.of("id", "t.*", "t.a, t.b", "t..a", "t.\"a", "a.b.c.d.e", "t.\"\\x\"")) {
      assertThat(
          assertThrows(MistakeException.class, () -> ReviewedColumns.parse("list", "t.id\n" + line))
              .getMessage(),
          containsString("list:2:"));
    }
  }
}
