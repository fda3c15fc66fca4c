package dev.consort.project.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.planner.Statistics;
import dev.consort.planner.costs.Pace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeStatesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 16, 17, 256, 257, 4100})
  void agreesWithAPlainMapAndLeavesEachEarlierVersionAlone(int size) {
    Random random = new Random(size);
    Map<String, NodeState> plain = new HashMap<>();
    IntStream.range(0, size).forEach(node -> plain.put("n" + node, state(node)));
    NodeStates states = NodeStates.of(plain);
    for (int version = 1; version < 20; version++) {
      NodeStates before = states;
      Map<String, NodeState> changed = new HashMap<>();
      for (int change = 0; change < 3; change++) {
        String node = "n" + random.nextInt(size);
        changed.put(node, state(-version));
        states = states.with(node, state(-version));
      }
      assertThat(differences(states, before)).isEqualTo(changed);
      assertThat(new HashMap<>(before.view(each -> each))).isEqualTo(plain);
      plain.putAll(changed);
    }
    assertThat(states.get("absent")).isNull();
  }

  @Test
  void anEditDiffersInTheNodesThatCameWentOrChanged() {
    NodeStates before =
        NodeStates.of(Map.of("gone", state(1), "same", state(2), "other", state(3)));
    NodeStates after = NodeStates.of(Map.of("new", state(1), "same", state(2), "other", state(4)));

    assertThat(differences(after, before))
        .hasSize(3)
        .containsEntry("gone", null)
        .containsEntry("new", state(1))
        .containsEntry("other", state(4));
  }

  private static Map<String, NodeState> differences(NodeStates after, NodeStates before) {
    Map<String, NodeState> found = new HashMap<>();
    after.forEachDifference(before, found::put);
    return found;
  }

  private static NodeState state(long number) {
    return new NodeState(
        new Statistics(number, List.of(false)), Pace.UNKNOWN, new Stamp(0, number));
  }
}
