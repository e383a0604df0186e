package dev.beamcdc.syntax.yaml;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.beamcdc.error.Redaction;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariablesTest {
  private static final String REFUSAL =
      "the postgres source needs the key 'password': exception at port 5432, password"
          + " authentication failed for user \"postgres\"";

  private static Variables readBy(String yaml, Map<String, String> environment) {
    var variables = new Variables(environment);
    List<String> unused =
        YamlFile.read(
            "f",
            yaml,
            variables,
            file -> file.keys().stream().map(key -> file.required(key).text()).toList());
    return variables;
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "cept", "password", "postgres", "5432", "authentication"})
  void aPasswordThatIsAnOrdinaryWordLeavesNoGapToGuessItBy(String password) {
    for (String yaml :
        List.of(
            "password: ${P}",
            "api-key: ${P}",
            "url: jdbc:postgresql://db/shop?password=${P}",
            "url: https://me:${P}@host",
            "jaas: required password=\"${P}\";")) {
      Variables variables = readBy(yaml, Map.of("P", password));
      assertThat(yaml, variables.conceal(REFUSAL), is(REFUSAL));
      assertThat(
          variables.conceal("bad URL //h?password=%s&a=b, or x://me:%<s@h".formatted(password)),
          is("bad URL //h?password=${P}&a=b, or x://me:${P}@h"));
    }
    assertThat(Redaction.withoutPassword(REFUSAL, password), is(REFUSAL));
    assertThat(Redaction.withoutPassword("PWD=" + password + ";", password), is("PWD=***;"));
  }

  @Test
  void anyOtherPasswordIsHiddenEverywhere() {
    Variables variables = readBy("password: ${P}", Map.of("P", "hunter2"));
    assertThat(variables.conceal("got %3Dhunter2x"), is("got %3D${P}x"));
    assertThat(Redaction.withoutPassword("got hunter2", "hunter2"), is("got ***"));
  }

  @Test
  void aUserNameIsNotShownToBeThePasswordToo() {
    Variables variables =
        readBy("username: ${U}\npassword: ${P}", Map.of("U", "reader", "P", "reader"));
    assertThat(variables.conceal("no role \"reader\""), is("no role \"${U}\""));
  }

  @Test
  void otherValuesAreHiddenAsWholeWords() {
    Variables variables = readBy("a: ${A}\nb: ${B}", Map.of("A", "cept", "B", "2"));
    assertThat(
        variables.conceal("exception 2 in /data/cept/x, at '2'"),
        is("exception 2 in /data/${A}/x, at '${B}'"));
  }
}
