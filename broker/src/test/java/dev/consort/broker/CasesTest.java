package dev.consort.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each file of {@code cases} holds lines of {@code message: XML}, each followed by queries, which
 * the shared engine must answer as Saxon does, errors included.
 */
class CasesTest {
  private static final Broker BY_SAXON = new Broker(BrokerOptions.DEFAULT);

  record Case(String query, String message) {
    @Override
    public String toString() {
      return query;
    }
  }

  static List<Case> cases() throws Exception {
    List<Case> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of(CasesTest.class.getResource("/cases").toURI()))) {
      for (Path file : files.sorted().toList()) {
        String message = "";
        for (String line : Files.readAllLines(file)) {
          if (line.startsWith("message: ")) {
            message = line.substring("message: ".length());
          } else if (!line.isBlank()) {
            cases.add(new Case(line.replaceFirst("^(declare.*\"); ", "$1;\n"), message));
          }
        }
      }
    }
    return cases;
  }

  static Stream<Case> casesThatCompile() throws Exception {
    return cases().stream().filter(each -> new Oracle(each.query()).compiles());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesWithSaxon(Case each) throws Exception {
    String expected = new Oracle(each.query()).answer(Oracle.parse(each.message().getBytes(UTF_8)));
    assertThat(Brokers.answer(Brokers.SHARED, each.query(), each.message()))
        .as(each.query())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("casesThatCompile")
  void theBrokersOwnUseOfSaxonAgreesToo(Case each) throws Exception {
    String expected = new Oracle(each.query()).answer(Oracle.parse(each.message().getBytes(UTF_8)));
    // This declares what is the default, in words that the shared engine does not know.
    BY_SAXON.subscribe("0", "declare boundary-space strip;" + each.query());
    assertThat(BY_SAXON.explain("0")).containsInstanceOf(SubscriptionPlan.BySaxon.class);
    assertThat(Brokers.answers(BY_SAXON, Brokers.parse(each.message()))).containsExactly(expected);
  }

  @Test
  void spellsNumbersAsSaxonDoes() throws Exception {
    String query =
        """
        let $a := xs:decimal(/r/@a), $b := xs:decimal(/r/@b)
        return ($a div $b, $a mod $b, $a idiv $b, xs:integer($a) div xs:integer($b + 1),
                avg(($a, $b, 1)), round($a), /r/@a div /r/@b, /r/@a * /r/@b, /r/@a + /r/@b)
        """;
    Oracle oracle = new Oracle(query);
    Broker broker = Brokers.of(Brokers.SHARED, List.of(query));
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      BigDecimal a = BigDecimal.valueOf(random.nextInt(200_000) - 100_000, random.nextInt(12) - 6);
      BigDecimal b = BigDecimal.valueOf(random.nextInt(999) + 1, random.nextInt(12) - 6);
      String xml = "<r a='%s' b='%s'/>".formatted(a.toPlainString(), b.toPlainString());
      assertThat(Brokers.answers(broker, Brokers.parse(xml)))
          .as(xml)
          .containsExactly(withThisJavasDigits(oracle.answer(Oracle.parse(xml.getBytes(UTF_8)))));
    }
  }

  /**
   * From Java 19 on, a large double has its fewest digits. Saxon may spell the same one with more.
   */
  private static String withThisJavasDigits(String numbers) {
    return Runtime.version().feature() < 19
        ? numbers
        : Pattern.compile("[0-9.]+E[0-9]{2}")
            .matcher(numbers)
            .replaceAll(large -> Double.toString(Double.parseDouble(large.group())));
  }
}
