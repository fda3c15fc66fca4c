package dev.consort.engine.memory.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ValueDictionaryTest {
  private static final int TEXTS = 400 * Probes.VECTOR;

  @Test
  void threadsThatAddTheSameTextsAtOnceGetTheSameCodes() {
    var dictionary = new ValueDictionary();
    dictionary.expectThreads(true);
    var inStep = new Phaser(2);
    Supplier<long[]> adding =
        () -> {
          var all = new long[TEXTS];
          var values = new Object[Probes.VECTOR];
          var codes = new long[Probes.VECTOR];
          var probes = new Probes();
          try {
            for (int first = 0; first < TEXTS; first += Probes.VECTOR) {
              int start = first;
              Arrays.setAll(values, at -> "text " + (start + at));
              inStep.arriveAndAwaitAdvance();
              dictionary.codes(values, values.length, codes, probes);
              System.arraycopy(codes, 0, all, first, codes.length);
            }
          } finally {
            inStep.arriveAndDeregister();
          }
          return all;
        };

    var other = CompletableFuture.supplyAsync(adding, work -> new Thread(work).start());
    long[] own = adding.get();

    assertThat(Arrays.mismatch(own, other.join())).isEqualTo(-1);
    assertThat(dictionary.size()).isEqualTo(TEXTS);
  }
}
