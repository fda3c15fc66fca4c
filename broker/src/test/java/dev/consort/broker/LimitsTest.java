package dev.consort.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.broker.message.MessageException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Short queries and messages that would take hours, if no limit stopped them. */
class LimitsTest {
  @Test
  void queriesPastALimitFailAlone() throws Exception {
    String doubling =
        "let $a := 'xx' " + "let $a := concat($a, $a) ".repeat(60) + "return string-length($a)";
    List<String> queries =
        List.of(
            "count(for $a in //*, $b in //*, $c in //*, $d in //* return 1)",
            doubling,
            "let $a := <a/> " + "let $a := <a>{$a, $a}</a> ".repeat(60) + "return $a",
            "let $a := 12 " + "let $a := $a * $a ".repeat(60) + "return $a",
            "count(//a)");
    Broker broker = Brokers.of(Brokers.SHARED.withLimits(100_000, 100_000), queries);
    assertThat(Brokers.answers(broker, Brokers.parse("<r>" + "<a/>".repeat(500) + "</r>")))
        .containsExactly(
            "error XPDY0130", "error XPDY0130", "error XPDY0130", "error FOAR0002", "500");
  }

  @Test
  void refusesQueriesTooDeepOrTooLong() {
    Broker broker = new Broker(Brokers.SHARED);
    for (String deep :
        List.of(
            "(".repeat(9000),
            "a" + "/a".repeat(9000),
            "1" + "+1".repeat(9000),
            "<a>".repeat(9000),
            "-".repeat(9000))) {
      assertThatThrownBy(() -> broker.subscribe("s", deep)).hasMessageContaining("deeper than 100");
    }
    assertThatThrownBy(() -> broker.subscribe("s", " ".repeat(2 << 20)))
        .hasMessageContaining("longer than the limit");
  }

  @Test
  void refusesWhatVariablesMakeTooLargeToPlan() {
    Broker broker = new Broker(Brokers.SHARED);
    String longPath = "let $a := (/) " + ("let $a := $a" + "/a".repeat(90) + " ").repeat(12);
    assertThatThrownBy(() -> broker.subscribe("s", longPath + "return $a"))
        .hasMessageContaining("a path of more than 1000 steps");
    String many = "(" + numbered("a%d", ",", 5000) + ")";
    for (String query :
        List.of(
            "let $a := " + many + " return (" + "$a,".repeat(5000) + "1)",
            many + " and " + numbered("b%d", " and ", 5000))) {
      assertThatThrownBy(() -> broker.subscribe("s", query))
          .hasMessageContaining("so many conditions");
    }
    assertThat(broker.pathStates()).isZero();
  }

  @Test
  void regularExpressionsRangesAndAxesAreBounded() throws Exception {
    List<String> queries =
        List.of(
            "count(1 to 1000000000000)",
            "string-length(replace(/, 'a*b|a', ''))",
            "string-length(replace(/, 'a', string(/)))",
            "count(//e/following-sibling::e)",
            "count(//e/following-sibling::e[1])",
            "string(matches(/, '^(a|aa)+b'))");
    String xml = "<r>" + "a".repeat(5000) + "<e/>".repeat(5000) + "</r>";
    Broker broker = Brokers.of(Brokers.SHARED.withLimits(1_000_000, 100), queries);
    List<String> answers = Brokers.answers(broker, Brokers.parse(xml));
    assertThat(answers.subList(0, 4)).containsOnly("error XPDY0130");
    assertThat(answers.subList(4, 6)).containsExactly("4999", "false");
    for (String large :
        List.of(
            "((a{900}){900}){900}",
            "a{1001}",
            "\\w".repeat(200),
            "(".repeat(9000),
            "[a-".repeat(9000))) {
      assertThatThrownBy(() -> broker.subscribe("s", "matches(., '" + large + "')"))
          .hasMessageContaining("so large a regular expression");
    }
    for (String malformed :
        List.of(
            "(", "a)", "[", "[]", "[b-a]", "a{2,1}", "*", "a**", "\\", "\\b", "\\p{Xx}", "(?i)a")) {
      String query = "matches(., '" + malformed + "')";
      assertThat(new Oracle(query).answer(Oracle.parse("<r/>".getBytes(UTF_8))))
          .isEqualTo("error FORX0002");
      assertThatThrownBy(() -> broker.subscribe("s", query), query)
          .hasMessageMatching("the regular expression is malformed.*|there is no category.*");
    }
  }

  @Test
  void takesALongListOfConstants() throws Exception {
    String query = "for $a in /r/a where $a/@n = (" + numbered("'%d'", ",", 20_000) + ") return $a";
    assertThat(Brokers.answer(Brokers.SHARED, query, "<r><a n='x'/><a n='19999'/></r>"))
        .isEqualTo("<a n=\"19999\"/>");
  }

  @Test
  void refusesTooManyNamespacesInScope() throws Exception {
    String query = numbered("declare namespace p%d = 'u';", "", 2001) + "1";
    assertThatThrownBy(() -> new Broker(Brokers.SHARED).subscribe("s", query))
        .hasMessageContaining("2000 namespaces in scope");
    String thousand = "<a " + numbered("xmlns:p%d='u'", " ", 1000) + ">";
    assertThat(Brokers.parse(thousand + thousand + "</a></a>").size()).isEqualTo(3);
    assertThatThrownBy(() -> Brokers.parse(thousand + thousand + "<b xmlns='u'/></a></a>"))
        .isInstanceOf(MessageException.class)
        .hasMessageContaining("2000 namespaces in scope");
  }

  @Test
  void everyUseOfALongValueIsPaidFor() throws Exception {
    String loop = "let $v := %s return count(for $a in //a where %s return 1)";
    String large = "1" + "0".repeat(900) + ".0";
    Broker broker =
        Brokers.of(
            Brokers.SHARED.withLimits(100_000, 100),
            List.of(
                loop.formatted("string(/)", "$v lt $v"),
                loop.formatted("string(/)", "$v < $v"),
                loop.formatted("string(/)", "number($v)"),
                loop.formatted(large, "$v + 0.0 = 1"),
                "sum((" + large + ", //a/0.0))",
                loop.formatted("'short'", "$v le $v")));
    String xml = "<r>" + "9".repeat(20_000) + "<a/>".repeat(100) + "</r>";
    List<String> answers = Brokers.answers(broker, Brokers.parse(xml));
    assertThat(answers.subList(0, 5)).containsOnly("error XPDY0130");
    assertThat(answers.get(5)).isEqualTo("100");
  }

  @Test
  void findsALongMarkAsJavaDoesButInLinearTime() throws Exception {
    String query = "string-length(substring-before(/r/a, /r/b)), contains(/r/a, /r/b)";
    Broker broker = Brokers.of(Brokers.SHARED, List.of(query));
    String form = "<r><a>%s</a><b>%s</b></r>";
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(300, 0, 12).forEach(die -> text.append(die == 0 ? 'b' : 'a'));
      int start = random.nextInt(260);
      String mark = text.substring(start, start + 33 + random.nextInt(7)) + "ab".charAt(i % 2);
      int found = text.indexOf(mark);
      assertThat(Brokers.answers(broker, Brokers.parse(form.formatted(text, mark))))
          .containsExactly(Math.max(0, found) + " " + (found >= 0));
    }
    String half = "a".repeat(1_000_000);
    assertThat(
            Brokers.answers(broker, Brokers.parse(form.formatted(half + half + "b", half + "b"))))
        .containsExactly("1000000 true");
  }

  private static String numbered(String form, String separator, int count) {
    return IntStream.range(0, count)
        .mapToObj(form::formatted)
        .collect(Collectors.joining(separator));
  }
}
