package dev.consort.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever the inputs, stalls and memory, the results are those of a nested loop. */
class ExactlyOnceTest {
  private static final int SEEDS = Integer.getInteger("consort.seeds", 60);

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void randomJoins(Algorithm algorithm) {
    checkRandomJoins(algorithm, seed -> JoinKind.INNER);
  }

  @ParameterizedTest
  @EnumSource
  void randomOuterJoins(Algorithm algorithm) {
    List<JoinKind> kinds = List.of(JoinKind.LEFT, JoinKind.RIGHT, JoinKind.FULL, JoinKind.ANTI);
    checkRandomJoins(algorithm, seed -> kinds.get(seed % kinds.size()));
  }

  @ParameterizedTest
  @EnumSource
  void anUnmatchedRowComesAsSoonAsThatIsCertain(Algorithm algorithm) {
    for (int memoryRows : List.of(10, 1000)) {
      var script = new Script(null, JoinKind.ANTI);
      script.row(Side.LEFT, null, 0).then(() -> assertThat(script.results()).isZero());
      script
          .row(Side.RIGHT, 0)
          .row(Side.LEFT, null, 0)
          .then(() -> assertThat(script.results()).isEqualTo(2));
      for (int key = 1; key <= 100; key++) {
        script.row(Side.LEFT, key).row(Side.RIGHT, 2L * key);
      }
      script.stall(10_000).then(() -> assertThat(script.results()).isEqualTo(2)).end(Side.RIGHT);
      // Rows on disk need a stall, and those in memory do not.
      int stall = memoryRows == 10 ? 10_000 : 0;
      script.stall(stall).then(() -> assertThat(script.results()).isEqualTo(52)).row(Side.LEFT, 7);
      script.stall(stall).then(() -> assertThat(script.results()).isEqualTo(53)).end(Side.LEFT);
      script.run(new JoinOptions(algorithm, memoryRows, 1 << 20, Long.MAX_VALUE, folder));
      assertThat(script.pairs()).isEqualTo(script.nestedLoopPairs());
    }
  }

  private void checkRandomJoins(Algorithm algorithm, IntFunction<JoinKind> kinds) {
    for (int seed = 0; seed < SEEDS; seed++) {
      var random = new Random(seed * 7919L);
      Script script = randomScript(random, kinds.apply(seed));
      int memoryRows = oneOf(random, 1, 2, 7, 30, 100, 400, 5000);
      int memoryBytes = oneOf(random, 3000, 1 << 20, 1 << 20);
      script.run(new JoinOptions(algorithm, memoryRows, memoryBytes, Long.MAX_VALUE, folder));
      assertThat(Arrays.mismatch(script.pairs(), script.nestedLoopPairs()))
          .as("first difference with seed %d", seed)
          .isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneKeyLargerThanMemory(Algorithm algorithm) {
    var script = new Script(null);
    for (int i = 0; i < 500; i++) {
      script.row(Side.LEFT, 7).stall(i % 50 == 0 ? 9 : 0).row(Side.RIGHT, 7);
    }
    script.end().run(new JoinOptions(algorithm, 40, 1 << 20, Long.MAX_VALUE, folder));
    assertThat(script.results()).isEqualTo(250_000);
    assertThat(Arrays.mismatch(script.pairs(), script.nestedLoopPairs())).isEqualTo(-1);
  }

  @ParameterizedTest
  @EnumSource
  void keysWithOneHashStayApart(Algorithm algorithm) {
    Map<Integer, Integer> keysByHash = new HashMap<>();
    int second = 0;
    Integer first = null;
    while (first == null) {
      second++;
      first = keysByHash.put(Key.of(Integer.toString(second).getBytes(UTF_8)).hash(), second);
    }
    var random = new Random(1);
    var script = new Script(null);
    for (int i = 0; i < 600; i++) {
      script
          .stall(random.nextInt(40) == 0 ? 9 : 0)
          .row(i % 2 == 0 ? Side.LEFT : Side.RIGHT, oneOf(random, first, second));
    }
    script.end().run(new JoinOptions(algorithm, 50, 1 << 20, Long.MAX_VALUE, folder));
    assertThat(Arrays.mismatch(script.pairs(), script.nestedLoopPairs())).isEqualTo(-1);
  }

  private static Script randomScript(Random random, JoinKind kind) {
    BigDecimal distance =
        random.nextInt(3) > 0
            ? null
            : BigDecimal.valueOf(oneOf(random, 0, 1, 5, 25), oneOf(random, -1, 0, 1, 2));
    var script = new Script(distance, kind);
    int keys = oneOf(random, 5, 60, 1000);
    int stallEvery = oneOf(random, 3, 40, 300, 100_000);
    int longestStall = oneOf(random, 3, 10, 300);
    int left = oneOf(random, 0, 20, 400, 900);
    int right = oneOf(random, 1, 400, 900);
    double leftSpeed = random.nextDouble();
    while (left >= 0 || right >= 0) {
      Side side =
          right < 0 || (left >= 0 && random.nextDouble() < leftSpeed) ? Side.LEFT : Side.RIGHT;
      script.stall(random.nextInt(stallEvery) == 0 ? 1 + random.nextInt(longestStall) : 0);
      if ((side == Side.LEFT ? left-- : right--) == 0) {
        script.end(side);
      } else {
        long key = (long) (keys * Math.pow(random.nextDouble(), 2)) - keys / 4;
        int scale = distance == null ? 0 : random.nextInt(2);
        boolean isNull = kind != JoinKind.INNER && random.nextInt(50) == 0;
        script.row(
            side,
            isNull ? null : BigDecimal.valueOf(key, scale),
            random.nextInt(400) == 0 ? 70_000 : 0);
      }
    }
    return script;
  }

  private static int oneOf(Random random, int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
