package dev.beamcdc.plan;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.syntax.MistakeException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowFieldsTest {
  private static final String SCHEMA = "id INT, a ROW<tel STRING, geo ROW<lat INT, lon INT>>";
  private static final String ROW = "[7, {\"tel\": \"555\", \"geo\": {\"lat\": 1, \"lon\": 2}}]";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      *, 'x' AS a.tel                           | 7, {"tel":"x","geo":{"lat":1,"lon":2}}
      'x' AS A.TEL, *                           | 7, {"tel":"x","geo":{"lat":1,"lon":2}}
      'x' AS a.tel, a                           | {"tel":"x","geo":{"lat":1,"lon":2}}
      'x' AS a.tel, a AS a, *                   | {"tel":"x","geo":{"lat":1,"lon":2}}, 7
      a AS b, 0 AS b.tel                        | {"tel":0,"geo":{"lat":1,"lon":2}}
      a, a.geo.lon AS a.geo.lat, a.geo.lat AS a.geo.lon | {"tel":"555","geo":{"lat":2,"lon":1}}
      a, id AS a.geo.z, ROW(0 AS y, 0 AS z) AS a.geo | {"tel":"555","geo":{"y":0,"z":7}}
      * EXCEPT (a.tel, a.geo.lat)               | 7, {"geo":{"lon":2}}
      * EXCEPT (a.geo), *                       | 7, {"tel":"555"}
      *, a, * EXCEPT (a.geo)                    | 7, {"tel":"555"}
      * EXCEPT (a, a.geo)                       | 7
      * EXCEPT (a.tel, a.geo), 'x' AS a.tel     | 7, {"tel":"x"}
      a.*                                       | "555", {"lat":1,"lon":2}
      * EXCEPT (a), a.geo.*                     | 7, 1, 2
      a.* EXCEPT (tel, geo.lon)                 | {"lat":1}
      a.* EXCEPT (tel, geo.lon), a, 0 AS a.geo.lon | {"lat":1}, {"tel":"555","geo":{"lat":1,"lon":0}}
      a.*, 'x' AS tel, 0 AS geo.lat             | "x", {"lat":0,"lon":2}
      'x' AS TEL, a.*                           | "x", {"lat":1,"lon":2}
      """)
  void editsFieldsWhateverTheOrderOfItems(String projection, String values) {
    assertThat(RuleRun.of(SCHEMA, projection).onJson(ROW), contains(values));
    assertThat(RuleRun.of(SCHEMA, projection).optimised(false).onJson(ROW), contains(values));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      *, 1 AS a.tle              | 1:11: the ROW has no field 'tle', only tel, geo; did you mean 'tel'?
      * EXCEPT (a.geo.lta)       | 1:17: the ROW has no field 'lta', only lat, lon; did you mean 'lat'?
      * EXCEPT (b.tel)           | 1:11: unknown column 'b'
      a.goe.*                    | 1:3: the ROW has no field 'goe'
      id.*                       | 1:1: only a ROW has fields, and this is INT
      *, 1 AS a.tel.area         | 1:15: only a ROW has fields, and this is STRING; for JSON, use JSON_REPLACE
      id, 1 AS a.tel             | 1:10: 'a' is not an output column
      * EXCEPT (a), 1 AS a.tel   | 1:20: 'a' is not an output column
      * EXCEPT (a.tel, a.geo)    | 1:13: this leaves a ROW without fields
      * EXCEPT (a.geo), 1 AS a.geo.lat | 1:30: EXCEPT leaves out the ROW
      *, a.*, 1 AS a.geo.lat     | 1:14: a.geo.lat would also be output unchanged, in the column 'geo'
      * EXCEPT (a.geo), a.geo.*  | 1:11: a.geo would also be output unchanged, in the column 'lat'
      a.*, a.*                   | 1:6: there is already an output column named 'tel'
      """)
  void pointsAtAMistake(String projection, String message) {
    assertThat(refusal(SCHEMA, projection), containsString("projection:" + message));
  }

  @Test
  void aFieldAndAColumnOfOneNameDoNotHideEachOther() {
    for (String projection : List.of("*, a.*", "a.*, *", "a.*, id")) {
      assertThat(
          refusal("id INT, a ROW<id INT>", projection), containsString("already an output column"));
    }
  }

  @Test
  void aNullRowStaysNullAndItsNewValuesAreNotComputed() {
    assertThat(
        RuleRun.of(SCHEMA, "a, 1 / id AS a.geo.lat")
            .onJson("[0, null]", "[0, {}]", "[0, {\"geo\": {}}]"),
        contains("null", "{\"tel\":null,\"geo\":null}", "error: /: division by zero"));
  }

  @Test
  void aNullKeepsTheFieldsType() {
    assertEquals(
        "[a ROW<tel STRING, geo ROW<lat INT, lon INT>>]",
        RuleRun.of(SCHEMA, "a, NULL AS a.geo").plan().outputFields().toString());
  }

  @Test
  void aFilterSeesAReplacedFieldAndReadsADroppedOne() {
    assertThat(
        RuleRun.of(SCHEMA, "* EXCEPT (a.geo), 'x' AS a.tel")
            .where("a.tel = 'x' AND a.geo.lat = 1")
            .onJson(ROW),
        contains("7, {\"tel\":\"x\"}"));
  }

  private static String refusal(String schema, String projection) {
    return assertThrows(MistakeException.class, RuleRun.of(schema, projection)::plan).getMessage();
  }
}
