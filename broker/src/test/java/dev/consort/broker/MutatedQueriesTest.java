package dev.consort.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.broker.message.Message;
import dev.consort.broker.split.ElementCells;
import dev.consort.broker.split.SplitPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Damages good queries at random. Each must then be refused cleanly, or else be valid XQuery that
 * runs without a fault. {@code -Dbroker.mutations=N} runs N seeds.
 */
class MutatedQueriesTest {
  private static final int MUTANTS = 1000;
  private static final Pattern TOKEN = Pattern.compile("(?s)[\\w-]+|.");
  private static final List<String> SPLINTERS =
      List.of(
          ("( ) [ ] { } {{ }} < > </ /> <!-- <? <![CDATA[ ]]> (: :) (# \" ' & &#x0; &#1114112; &#xD800;"
                  + " $ @ :: := : * Q{ .. . // / | || ! => # % ; , - 1e999 1. .e1 0 \0 \r \n \uD800 😀"
                  + " \uFEFF xmlns xmlns:p xml: declare element attribute text() node() if else return"
                  + " for let some satisfies at in order by div idiv position() last() $doc")
              .split(" ", -1));

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("broker.mutations", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aMutantIsRefusedCleanlyOrRuns(int seed) throws Exception {
    Random random = new Random(seed);
    List<String> good = new ArrayList<>();
    CasesTest.cases().forEach(each -> good.add(each.query()));
    RandomQueries generated = new RandomQueries(random, seed % 2 == 0);
    IntStream.range(0, 100).forEach(i -> good.add(generated.next()));
    Message message = Brokers.parse(new RandomMessages(random, seed % 2 == 0, false).next());
    Broker broker = new Broker(Brokers.SHARED.withLimits(100_000, 100_000));
    assertThat(Oracle.hasSyntaxError("$doc/a[")).isTrue();
    int accepted = 0;
    for (int i = 0; i < MUTANTS; i++) {
      String mutant = mutate(good.get(random.nextInt(good.size())), good, random);
      try {
        accepted += isAccepted(mutant, broker, message) ? 1 : 0;
        parseAsPath(() -> new SplitPath(mutant));
        parseAsPath(() -> new ElementCells().add(mutant));
      } catch (RuntimeException fault) {
        throw new AssertionError(mutant, fault);
      }
    }
    assertThat(accepted).isBetween(MUTANTS / 20, MUTANTS / 2);
    assertThat(broker.pathStates()).isZero();
  }

  private static boolean isAccepted(String query, Broker broker, Message message) {
    try {
      broker.subscribe("s", query);
    } catch (SubscriptionException refused) {
      assertThat(refused.reason()).as(query).isNotBlank().doesNotContain("Exception");
      assertThat(refused.line()).as(query).isBetween(0, (int) query.lines().count() + 1);
      assertThat(refused.column()).as(query).isBetween(0, query.length() + 1);
      return false;
    }
    // Saxon stumbles over elements named like keywords or beyond 16 bits, and over a lone "{{".
    String plain = query.replaceAll("declare(?!\\s+[a-z])|\\bfor\\b(?!\\s*[$(])|😀|\\{\\{", "a");
    assertThat(Oracle.hasSyntaxError(plain)).as(query).isFalse();
    assertThat(broker.match(message).failures()).allMatch(each -> each.code().length() == 8);
    assertThat(broker.explain("s")).isPresent();
    return broker.unsubscribe("s");
  }

  private static void parseAsPath(Runnable parsing) {
    try {
      parsing.run();
    } catch (IllegalArgumentException refused) {
      assertThat(refused)
          .isExactlyInstanceOf(IllegalArgumentException.class)
          .message()
          .isNotBlank();
    }
  }

  private static String mutate(String query, List<String> others, Random random) {
    List<String> tokens = tokens(query);
    for (int edits = 1 + random.nextInt(2); edits > 0 && !tokens.isEmpty(); edits--) {
      int at = random.nextInt(tokens.size());
      String splinter = SPLINTERS.get(random.nextInt(SPLINTERS.size()));
      List<String> donor = tokens(others.get(random.nextInt(others.size())));
      int from = random.nextInt(donor.size());
      switch (random.nextInt(6)) {
        case 0 -> tokens.remove(at);
        case 1 -> tokens.set(at, splinter);
        case 2 -> tokens.add(at, random.nextBoolean() ? splinter : " ");
        case 3 -> tokens.subList(at, tokens.size()).clear();
        case 4 -> tokens.set(at, donor.get(from));
        default -> tokens.addAll(at, donor.subList(from, Math.min(donor.size(), from + 6)));
      }
    }
    return String.join("", tokens);
  }

  private static List<String> tokens(String query) {
    return new ArrayList<>(TOKEN.matcher(query).results().map(MatchResult::group).toList());
  }
}
