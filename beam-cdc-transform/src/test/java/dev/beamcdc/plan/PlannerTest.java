package dev.beamcdc.plan;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.beamcdc.eval.RuleRun;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.SourceText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
  private static final String PEOPLE = "id INT NOT NULL, email STRING, `end` INT, year INT";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      \\*                                 | id INT NOT NULL, email STRING, end INT, year INT
      *, CHAR_LENGTH(email) AS email      | id INT NOT NULL, email INT, end INT, year INT
      *, CHAR_LENGTH(email) EMAIL         | id INT NOT NULL, email INT, end INT, year INT
      CHAR_LENGTH(email) AS Email, *      | Email INT, id INT NOT NULL, end INT, year INT
      year, *, ID                         | year INT, id INT NOT NULL, email STRING, end INT
      * EXCEPT (EMAIL, `end`), id AS `a``b` | id INT NOT NULL, year INT, `a``b` INT NOT NULL
      end, CASE WHEN end > 1 THEN end END e | end INT, e INT
      id /* the key */, NULL AS nothing -- more | id INT NOT NULL, nothing STRING
      """)
  void laysOutColumns(String projection, String columns) {
    assertEquals(
        "[" + columns + "]", RuleRun.of(PEOPLE, projection).plan().outputFields().toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      id, emial            | 1:5: unknown column 'emial'; did you mean 'email'?
      zzz                  | 1:1: unknown column 'zzz'; there are id, email, end, year
      UPER(email) AS u     | 1:1: unknown function 'UPER'; did you mean 'UPPER'?
      UPPER(email, 1) AS u | 1:1: UPPER does not take (STRING, INT); write UPPER(text STRING)
      id + 1               | 1:1: a computed column needs a name
      * EXCEPT (mail)      | 1:11: unknown column 'mail'; did you mean 'email'?
      * EXCEPT (id, email, end, year) | 1:1: the projection leaves no column
      MD5(email) AS email, email | 1:22: there is already an output column named 'email'
      id AS a, a + 1 AS b  | 1:10: unknown column 'a'
      id,                  | 1:4: unexpected end; expected an expression
      (id + 1 AS x         | 1:9: unexpected 'AS'; expected ')'
      CASE WHEN TRUE 1 END x | 1:16: unexpected '1'; expected 'THEN'
      'open AS x           | 1:1: this text has no closing quote
      a /* open AS x       | 1:3: this comment has no closing */
      "a" AS x             | 1:1: put text in straight 'single quotes'
      id == 1 AS x         | 1:5: unexpected '=='
      1O                   | 1:1: this is not a number
      '😀', emial          | 1:1: a computed column needs a name
      '😀' AS a, emial     | 1:11: unknown column
      INTERVAL '1' DAY AS d | 1:1: an interval can only be added
      """)
  void pointsAtAMistake(String projection, String message) {
    assertThat(refusal(RuleRun.of(PEOPLE, projection)), containsString("projection:" + message));
  }

  @Test
  void reportsAllMistakesWithCarets() {
    assertEquals(
        """
        projection:1:5: unknown column 'emial'; did you mean 'email'?
            MD5(emial) AS hash,
                ^
        projection:2:6: + does not take (INT, BOOLEAN); write +number or number + number
              id + TRUE AS x
                 ^
        filter:1:19: unknown column 'yaer'; did you mean 'year'?
            hash <> '' AND 1 <yaer
                              ^""",
        refusal(
            RuleRun.of(PEOPLE, "MD5(emial) AS hash,\r\n  id + TRUE AS x")
                .where("hash <> '' AND 1 <yaer")));
  }

  @Test
  void aFilterMustBeBoolean() {
    assertThat(
        refusal(RuleRun.of(PEOPLE, "*").where("id")), containsString("must be BOOLEAN, not INT"));
  }

  @Test
  void aNameInAnotherCaseMustBeUnambiguous() {
    assertThat(RuleRun.of("ab INT, AB INT", "AB, ab").onJson("[1, 2]"), contains("2, 1"));
    assertThat(refusal(RuleRun.of("ab INT, AB INT", "Ab")), containsString("could be ab or AB"));
  }

  @Test
  void aProjectionReadsSourceColumnsAndAFilterAliases() {
    assertThat(
        RuleRun.of("a INT", "a * 10 AS a, a + 1 AS b").where("A > 15").onJson("[1]", "[2]"),
        contains(RuleRun.FILTERED, "20, 3"));
  }

  @Test
  void refusesACommentThatYamlWouldStretchOverTheNextLine() {
    var folded =
        new SourceText(
            "* -- all , MD5(a) AS a", "job.yaml", 3, "projection: * -- all\n  , MD5(a) AS a", 12);
    assertThat(
        assertThrows(MistakeException.class, () -> RuleSyntax.parse(folded, null)).getMessage(),
        containsString("job.yaml:3:15: YAML joins"));
  }

  private static String refusal(RuleRun run) {
    return assertThrows(MistakeException.class, run::plan).getMessage();
  }
}
