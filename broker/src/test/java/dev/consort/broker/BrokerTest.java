package dev.consort.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.broker.message.MessageException;
import dev.consort.broker.paths.Dtd;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerTest {
  private static final String BOOK =
      "<book><section><title>XML</title><figure n='1'/></section><price>5</price></book>";

  /** Appended to an expression, this changes nothing but the engine. */
  private static final String VIA_SAXON = " treat as item()*";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          (//title)%s                              | <title>XML</title>
          (//missing)%s                            | (nothing)
          (//price > 9)%s                          | (nothing)
          (//price < 9)%s                          | true
          (count(//missing))%s                     | 0
          ('false')%s                              | false
          ($doc//figure/@n, 2)%s                   | 1 2
          <s>{ (//title)%s }</s>                   | <s><title>XML</title></s>
          <s>{ (//missing)%s }</s>                 | (nothing)
          <s k="v">{ (//price > 9)%s }</s>         | (nothing)
          (: a :) (<s> {(//missing)%s} </s>) (:b:) | (nothing)
          element s { (//missing)%s }              | (nothing)
          <s>{ (//figure/@n)%s }</s>               | <s n="1"/>
          <s>{ ('')%s }</s>                        | <s/>
          <s xmlns="urn:s">{ (//title)%s }</s>     | (nothing)
          declare namespace p = 'u'; <p:s>{ (//missing)%s }</p:s> | (nothing)
          declare variable $doc external; <s>{ ($doc/missing)%s }</s> | (nothing)
          <s>none{ (//missing)%s }</s>             | <s>none</s>
          <s>{ (//missing)%s }{ //missing }</s>    | <s/>
          <s k="{1}">{ (//missing)%s }</s>         | <s k="1"/>
          <s><t>{ (//missing)%s }</t></s>          | <s><t/></s>
          <s>{ (//missing)%s }</s>, <s>{ () }</s>  | <s/><s/>
          (//title + 1)%s                          | error FORG0001
          """)
  void bothEnginesDeliverByOneRule(String query, String expected) throws Exception {
    assertThat(Brokers.answer(Brokers.SHARED, query.formatted(""), BOOK)).isEqualTo(expected);
    Broker broker = Brokers.of(BrokerOptions.DEFAULT, List.of(query.formatted(VIA_SAXON)));
    assertThat(broker.explain("0"))
        .contains(new SubscriptionPlan.BySaxon("the operator \"treat as\""));
    assertThat(Brokers.answers(broker, Brokers.parse(BOOK))).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          //title[matches(., '(X)\\1?')]              | a back-reference in a regular expression
          //title[matches(., .)]                       | a computed regular expression
          //title/following::*                         | the following axis
          for $t in //title count $n return $n         | a count clause
          declare function local:f() { 1 }; local:f()  | "declare function"
          //price cast as xs:float                     | the type xs:float
          map { 1: 2 }?1                               | the operator "?"
          count([1, 2])                                | a map or an array outside the result
          [1, 2]                                       | a map or an array without output:method "json"
          try { 1 } catch * { 2 }                      | "try {"
          round(1.25, 1)                               | round() with 2 arguments
          let $a := <a><b/></a> return $a/b            | a path over constructed nodes
          for $t as node() in //title return $t        | a type declaration
          <a><!-- note --></a>                         | a comment constructor
          """)
  void namesWhatGoesToSaxonOrRefusesIt(String query, String construct) throws Exception {
    Broker broker = Brokers.of(BrokerOptions.DEFAULT, List.of(query));
    assertThat(broker.explain("0")).contains(new SubscriptionPlan.BySaxon(construct));
    assertThat(broker.match(Brokers.parse(BOOK)).deliveries()).hasSize(1);
    assertThat(broker.pathStates()).isZero();
    assertThatThrownBy(() -> new Broker(Brokers.SHARED).subscribe("s", query))
        .hasMessage("the shared engine does not support " + construct);
  }

  @Test
  void invalidQueryNamesItsPlaceAndChangesNothing() throws Exception {
    for (BrokerOptions options : List.of(BrokerOptions.DEFAULT, Brokers.SHARED)) {
      Broker broker = Brokers.of(options, List.of("//title"));
      assertThatThrownBy(() -> broker.subscribe("0", "for $s in //section\r\n  return $t"))
          .isInstanceOfSatisfying(
              SubscriptionException.class,
              error -> assertThat(List.of(error.line(), error.column())).containsExactly(2, 10))
          .hasMessage("the variable $t is not declared");
      assertThat(Brokers.answers(broker, Brokers.parse(BOOK)))
          .containsExactly("<title>XML</title>");
    }
  }

  @Test
  void anyPrefixOfAQueryIsAcceptedOrRefusedCleanly() {
    String query =
        "declare namespace p = 'u'; <a b='{1}&amp;' xmlns:q='v'><![CDATA[x]]>{ for $s at $i in"
            + " $doc//p:s[@t = \"x\"][1] (: c :) order by -$i empty least return if ($s/Q{}t) then"
            + " element e { count($s/*) div 2 } else () }</a>";
    Broker broker = new Broker(Brokers.SHARED);
    for (int length = "declare ".length() + 1; length < query.length(); length++) {
      String cut = query.substring(0, length);
      assertThatThrownBy(() -> broker.subscribe("s", cut), cut)
          .isInstanceOf(SubscriptionException.class);
    }
  }

  @Test
  void refusesWhatOnlyLooksLikeXquery() {
    for (String query : List.of("//Q{urn:a, //Q{}b", "/ < 5")) {
      assertThatThrownBy(() -> new Broker(Brokers.SHARED).subscribe("s", query))
          .hasMessageStartingWith("expected");
    }
  }

  @Test
  void followsTheStandardWhereSaxonDeparts() throws Exception {
    assertThat(Brokers.answer(Brokers.SHARED, "/r > 1", "<r>NaN</r>")).isEqualTo(Oracle.NOTHING);
    assertThat(
            Brokers.answer(
                Brokers.SHARED, "substring-before(/r, ''), substring-after(/r, '')", "<r>ab</r>"))
        .isEqualTo(" ab");
    assertThat(
            Brokers.answer(Brokers.SHARED, "substring(/r, 0), substring(/r, -1, 3)", "<r>ab</r>"))
        .isEqualTo("ab a");
    assertThat(
            Brokers.answer(Brokers.SHARED, "<a xmlns='urn:a'>{<b xmlns=''>{/r}</b>}</a>", "<r/>"))
        .isEqualTo("<a xmlns=\"urn:a\"><b xmlns=\"\"><r/></b></a>");
  }

  @Test
  void falseConditionWinsOverAFailingOne() throws Exception {
    String xml = "<r><b n='many' m='1'/><b n='7' m='2'/></r>";
    for (String where : List.of("$b/@n > 5 and $b/@m = 2", "$b/@m = 2 and $b/@n > 5")) {
      String query = "for $b in //b where " + where + " return data($b/@n)";
      assertThat(Brokers.answer(Brokers.SHARED, query, xml)).isEqualTo("7");
    }
  }

  @Test
  void runsOnlyTheSubscriptionsThatTheIndexWakes() throws Exception {
    // With no steps to spend, any subscription that runs at all fails.
    List<String> queries = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      queries.add("//a[@kind = 'common'][@id = 'k" + i + "']");
      queries.add("//a[@n > " + (i + 0.5) + "]");
      queries.add("//a[contains(lower-case(.), 'word" + i + ";')]");
    }
    Broker broker = Brokers.of(Brokers.SHARED.withLimits(0, 0), queries);
    Outcome outcome = broker.match(Brokers.parse("<a kind='common' id='k7' n='1'>A WORD500;</a>"));
    assertThat(outcome.failures())
        .extracting(failure -> queries.get(Integer.parseInt(failure.subscription())))
        .containsExactly(queries.get(1), queries.get(21), queries.get(1502));
  }

  @Test
  void findsTheIntervalsThatSomeItemOfAFeedMeets() throws Exception {
    List<String> forms =
        List.of(
            "/r/i[n >= %d and n < %d]",
            "//n[. > %d and . <= %d]",
            "for $i in //i where $i//n >= %d and $i//n <= %d return $i",
            "/r/i[n[1] >= %d and n[2] <= %d]",
            "let $n := /r/i/n return $n >= %d and $n <= %d",
            "for $a in //i, $b in //i where $a/n >= %d and $b/n <= %d return 1");
    Random random = new Random(1);
    List<String> queries = new ArrayList<>();
    for (int i = 0; i < 120; i++) {
      int lower = random.nextInt(60);
      queries.add(forms.get(i % forms.size()).formatted(lower, lower + random.nextInt(12) - 2));
    }
    Broker broker = Brokers.of(Brokers.SHARED, queries);
    List<Oracle> oracles = queries.stream().map(Oracle::new).toList();
    for (int round = 0; round < 30; round++) {
      StringBuilder xml = new StringBuilder("<r>");
      for (int item = 0; item < 5; item++) {
        xml.append("<i>");
        random
            .ints(round % 2 == 0 ? 1 : random.nextInt(3), 0, 70)
            .forEach(n -> xml.append("<n>" + n + "</n>"));
        xml.append("</i>");
      }
      byte[] bytes = xml.append("</r>").toString().getBytes(StandardCharsets.UTF_8);
      List<String> expected = new ArrayList<>();
      for (Oracle oracle : oracles) {
        expected.add(oracle.answer(Oracle.parse(bytes)));
      }
      assertThat(Brokers.answers(broker, Brokers.parse(bytes))).as("%s", xml).isEqualTo(expected);
    }
  }

  @Test
  void findsEveryIntervalThatHoldsANumber() throws Exception {
    Random random = new Random(1);
    Broker broker = new Broker(Brokers.SHARED);
    Map<String, int[]> standing = new LinkedHashMap<>();
    for (int i = 0; i < 600; i++) {
      int lower = random.nextInt(200) - 100;
      int upper = lower + random.nextInt(1 << random.nextInt(8)) - 2;
      String id = "s" + random.nextInt(400);
      standing.remove(id);
      standing.put(id, new int[] {lower, upper});
      broker.subscribe(id, "/r[n >= " + lower + " and n <= " + upper + "]");
    }
    for (int least = -110; least < 110; least += 3) {
      int from = least;
      int to = least + random.nextInt(4);
      assertThat(
              broker
                  .match(Brokers.parse("<r><n>" + to + "</n><n>" + from + "</n></r>"))
                  .deliveries())
          .extracting(Delivery::subscription)
          .isEqualTo(
              standing.keySet().stream()
                  .filter(id -> standing.get(id)[0] <= to && standing.get(id)[1] >= from)
                  .toList());
    }
    assertThat(broker.match(Brokers.parse("<r><n>n/a</n></r>")).failures())
        .hasSize(standing.size());
  }

  @Test
  void explainsWhatIsSharedAndWhatTheDtdAllows(@TempDir Path folder) throws Exception {
    String query = "for $s in //section where $s/@id = '%s' return <s>{$s/part//figure}</s>";
    List<String> queries = List.of(query.formatted("a"), query.formatted("b"), "//section");
    var plain =
        (SubscriptionPlan.Shared) Brokers.of(Brokers.SHARED, queries).explain("1").orElseThrow();
    assertThat(plain.samePlan()).isEqualTo(1);
    assertThat(plain.trigger())
        .containsExactly(new SubscriptionPlan.Part("//section/@id = \"b\"", 0));
    assertThat(plain.paths()).contains(new SubscriptionPlan.Part("//section", 2));
    assertThat(plain.plan()).anyMatch(line -> line.endsWith("with duplicate elimination)"));

    for (String model : List.of("(figure*)", "(figure|section)*", "ANY")) {
      String declarations = "<!ELEMENT section (part)><!ELEMENT part " + model + ">";
      Dtd dtd = Dtd.read(Files.writeString(folder.resolve("book.dtd"), declarations));
      Broker broker = Brokers.of(Brokers.SHARED.withDtd(dtd), queries);
      List<String> plan = ((SubscriptionPlan.Shared) broker.explain("1").orElseThrow()).plan();
      assertThat(plan.stream().anyMatch(line -> line.endsWith("as the DTD allows)")))
          .isEqualTo(model.equals("(figure*)"));
    }
  }

  @Test
  void keepsOrderAndAnswersWhileSubscriptionsChange() throws Exception {
    Broker broker = Brokers.of(Brokers.SHARED, List.of("data(/m/@n)"));
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> churn =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; !done.get(); i++) {
                try {
                  broker.subscribe("extra" + i % 7, "/m[not(x" + i + ")][@n >= 0]/string(@n)");
                } catch (SubscriptionException refused) {
                  throw new AssertionError(refused);
                }
                broker.unsubscribe("extra" + i % 5);
              }
            });
    List<String> received = new ArrayList<>();
    MessageFlow.Receiver receiver =
        new MessageFlow.Receiver() {
          @Override
          public void matched(String message, Outcome outcome) {
            assertThat(outcome.deliveries()).extracting(Delivery::result).containsOnly(message);
            received.add(message);
          }

          @Override
          public void rejected(String message, MessageException error) {
            received.add("bad " + message);
          }
        };
    List<String> expected = new ArrayList<>();
    try (MessageFlow flow = new MessageFlow(broker, 4, receiver)) {
      for (int i = 0; i < 600; i++) {
        String xml =
            "<m n='" + i + "'>" + "<pad/>".repeat(i * 37 % 300) + (i % 50 == 0 ? "" : "</m>");
        flow.submit(String.valueOf(i), () -> Brokers.parse(xml));
        expected.add((i % 50 == 0 ? "bad " : "") + i);
      }
    } finally {
      done.set(true);
    }
    churn.get();
    assertThat(received).isEqualTo(expected);
  }

  @Test
  void staysRightWhenTheAutomatonsCacheOverflows() throws Exception {
    StringBuilder xml = new StringBuilder("<r>");
    for (int i = 0; i < 150_000; i++) {
      xml.append("<n").append(i).append(i % 1000 == 0 ? "><b/></n" + i + ">" : "/>");
    }
    assertThat(Brokers.answer(Brokers.SHARED, "count(/r/*//b)", xml + "</r>")).isEqualTo("150");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '%',
      quoteCharacter = '`',
      textBlock =
          """
          //a[matches(., '\\d+ (km/h|knots)')]                          % //a contains "km/h"; //a contains "knots"
          //a[matches(., '^Flood +W?', 'i')]                         % fold case(//a) contains "flood"
          //a[parse-ietf-date(.) > xs:dateTime('2026-12-31T00:00:00Z')] % parse-ietf-date(//a) > 2026-12-31T00:00:00Z
          declare variable $s := 'x'; <r>{ //a[. = $s] }</r>            % //a = "x"
          """)
  void patternsDatesAndVariablesAreIndexed(String query, String trigger) {
    var explained =
        (SubscriptionPlan.Shared)
            Brokers.of(Brokers.SHARED, List.of(query)).explain("0").orElseThrow();
    assertThat(explained.trigger())
        .map(SubscriptionPlan.Part::text)
        .containsExactly(trigger.split("; ", -1));
  }
}
