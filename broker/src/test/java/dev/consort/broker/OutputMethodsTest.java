package dev.consort.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.consort.broker.values.OutputMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Results as text and as JSON, on both engines, against Saxon's own serialiser. */
class OutputMethodsTest {
  private static final String FEED =
      "<rss><item n='1'><link>http://e.org/?a=1&amp;b=2</link><title>\"é\"\t\\ 😀</title></item>"
          + "<!--c--><item n='2.5'><title>a <b>&lt;</b></title></item></rss>";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          text | string(//link)
          text | //title, 1, 2, //comment(), 3, <e k='v'>x{ //b }</e>, //b/text()
          text | /
          text | //missing
          json | string(//item[1]/title)
          json | //item[2]
          json | count(//item) > 1
          json | map { 'n': count(//item), 'none': //missing, 1: [], 'on': xs:date('2026-12-31') }
          json | array { //item/map { 'n': number(@n), 'link': data(link), 'xml': title } }
          json | [1.50, 1e6, -0.5e-9, (), [true(), <e>{ //b }</e>], map {}]
          json | let $i := //item return if ($i) then array { $i ! string(@n) } else ()
          json | for $i in //item group by $n := exists($i/link) where $n return map { string($n): count($i) }
          json | //item/map { 'n': 1 }
          json | map { 'all': //title }
          json | [number(//link)]
          json | map { string(//link): 1, string(//link): 2 }
          json | map { //missing: 1 }
          """)
  void bothEnginesWriteWhatSaxonDoes(String method, String body) throws Exception {
    String expected = new Oracle(body).answer(Oracle.parse(FEED.getBytes(UTF_8)), method);
    for (String answer : answers(method, body)) {
      if (method.equals("json") && !expected.startsWith(Oracle.ERROR)) {
        assertThat(tokens(answer)).isEqualTo(tokens(expected));
      } else {
        assertThat(answer).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          text | //item/@n                        | 1 2.5
          text | <all>{ //missing }</all>         | (nothing)
          json | map { "n": //item[1]/@n }        | {"n":"1"}
          json | array { //item[@n = "3"]/title } | (nothing)
          json | array { //item[3] }              | (nothing)
          json | [()]                             | [null]
          json | count(//item) > 2                | (nothing)
          """)
  void anAttributeIsItsValueAndAnEmptyArrayIsNotDelivered(
      String method, String body, String expected) throws Exception {
    assertThat(answers(method, body)).containsOnly(expected);
  }

  @Test
  void anotherMethodIsRefusedAndALongResultFails() throws Exception {
    for (String before : List.of("", "declare boundary-space strip;")) {
      assertThatThrownBy(
              () ->
                  new Broker(BrokerOptions.DEFAULT)
                      .subscribe("s", before + "declare option output:method 'html'; 1"))
          .hasMessage("output:method must be \"xml\", \"text\" or \"json\", not \"html\"");
    }
    for (String query : List.of("'text'; 1 to 99", "'json'; array { 1 to 99 }")) {
      assertThat(
              Brokers.answer(
                  Brokers.SHARED.withLimits(100_000, 100),
                  "declare option output:method " + query,
                  FEED))
          .isEqualTo("error XPDY0130");
    }
  }

  private static List<String> answers(String method, String body) throws Exception {
    String query = "declare option output:method '" + method + "'; " + body;
    String spelt = "declare namespace output = '" + OutputMethod.NAMESPACE + "';" + query;
    Broker bySaxon =
        Brokers.of(BrokerOptions.DEFAULT, List.of("declare boundary-space strip;" + query));
    assertThat(bySaxon.explain("0")).containsInstanceOf(SubscriptionPlan.BySaxon.class);
    return List.of(
        Brokers.answer(Brokers.SHARED, query, FEED),
        Brokers.answer(Brokers.SHARED, spelt, FEED),
        Brokers.answers(bySaxon, Brokers.parse(FEED)).get(0));
  }

  /** Saxon escapes more characters than it has to, and spells doubles in its own way. */
  private static List<String> tokens(String json) throws IOException {
    List<String> tokens = new ArrayList<>();
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      while (parser.nextToken() != null) {
        tokens.add(
            parser.currentToken().isNumeric()
                ? "" + parser.getDoubleValue()
                : parser.currentToken() + parser.getText());
      }
    }
    return tokens;
  }
}
