package dev.consort.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.broker.message.Message;
import dev.consort.broker.paths.Dtd;
import dev.consort.broker.plan.Optimization;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.saxon.s9api.XdmNode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random queries on random messages, against Saxon. {@code -Dbroker.seeds=N} runs more. */
class GeneratedQueriesTest {
  private static final int QUERIES = 150;
  private static final int MESSAGES = 10;

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("broker.seeds", 10));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void sharedEngineAgreesWithSaxon(int seed) throws Exception {
    Random random = new Random(seed);
    boolean namespaces = seed % 3 == 2;
    List<String> queries =
        Stream.generate(new RandomQueries(random, namespaces)::next).limit(QUERIES).toList();
    List<Oracle> oracles = queries.stream().map(Oracle::new).toList();
    List<Broker> brokers = variants(random).stream().map(o -> Brokers.of(o, queries)).toList();
    int delivered = 0;
    List<String> differences = new ArrayList<>();
    for (int i = 0; i < MESSAGES; i++) {
      String xml = new RandomMessages(random, namespaces, i % 2 == 0).next();
      XdmNode tree = Oracle.parse(xml.getBytes(UTF_8));
      List<String> expected = oracles.stream().map(oracle -> oracle.answer(tree)).toList();
      delivered += (int) expected.stream().filter(each -> !each.equals(Oracle.NOTHING)).count();
      for (Broker broker : brokers) {
        List<String> actual = Brokers.answers(broker, Brokers.parse(xml));
        for (int q = 0; q < QUERIES; q++) {
          if (!actual.get(q).equals(expected.get(q))) {
            differences.add(
                "%s%non %s%ngave  %s%nSaxon %s"
                    .formatted(queries.get(q), xml, actual.get(q), expected.get(q)));
          }
        }
      }
    }
    assertThat(differences.stream().min(Comparator.comparing(String::length))).isEmpty();
    assertThat(delivered).isBetween(QUERIES * MESSAGES / 5, QUERIES * MESSAGES * 4 / 5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void brokerThatWasEditedAnswersLikeANewOne(int seed) throws Exception {
    Random random = new Random(seed);
    List<String> pool =
        Stream.generate(new RandomQueries(random, false)::next).limit(QUERIES).toList();
    Broker edited = new Broker(Brokers.SHARED);
    Map<String, String> standing = new LinkedHashMap<>();
    for (int round = 0; round < 20; round++) {
      for (int change = 0; change < 40; change++) {
        String id = "s" + random.nextInt(80);
        boolean stood = standing.remove(id) != null;
        if (random.nextBoolean()) {
          assertThat(edited.unsubscribe(id)).isEqualTo(stood);
        } else {
          standing.put(id, pool.get(random.nextInt(QUERIES)));
          edited.subscribe(id, standing.get(id));
        }
      }
      Broker fresh = Brokers.of(Brokers.SHARED, List.copyOf(standing.values()));
      Message message = Brokers.parse(new RandomMessages(random, false, true).next());
      assertThat(Brokers.answers(edited, message)).isEqualTo(Brokers.answers(fresh, message));
      assertThat(edited.pathStates()).isEqualTo(fresh.pathStates());
    }
    standing.keySet().forEach(edited::unsubscribe);
    assertThat(edited.pathStates()).isZero();
  }

  /** Everything on; a DTD that half the messages break; and some optimisations off. */
  private List<BrokerOptions> variants(Random random) throws Exception {
    Dtd dtd = Dtd.read(Files.writeString(folder.resolve("r.dtd"), RandomMessages.DTD));
    Set<Optimization> some = EnumSet.allOf(Optimization.class);
    some.removeIf(optimization -> random.nextBoolean());
    Set<Optimization> tuples = EnumSet.complementOf(EnumSet.of(Optimization.QUERY_MERGES));
    return List.of(
        Brokers.SHARED,
        Brokers.SHARED.withOptimizations(some),
        Brokers.SHARED.withOptimizations(tuples),
        Brokers.SHARED.withOptimizations(tuples).withDtd(dtd));
  }
}
