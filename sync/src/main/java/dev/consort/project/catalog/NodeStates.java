package dev.consort.project.catalog;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The state of every node in one version. It is a shallow tree, of which the next version copies
 * only the paths to the nodes that it changes. So a write costs the same in a program of any size,
 * and a reader keeps its version without a lock.
 */
public final class NodeStates {
  private static final int BITS = 4;
  private static final int WIDTH = 1 << BITS;

  private final List<String> names;
  private final Map<String, Integer> positions;

  /** How far a position is shifted to find its place in the root. At 0 the root holds states. */
  private final int shift;

  private final @Nullable Object[] root;

  private NodeStates(
      List<String> names, Map<String, Integer> positions, int shift, @Nullable Object[] root) {
    this.names = names;
    this.positions = positions;
    this.shift = shift;
    this.root = root;
  }

  public static NodeStates of(Map<String, NodeState> states) {
    Map<String, Integer> positions = new HashMap<>();
    int shift = 0;
    while (states.size() > WIDTH << shift) {
      shift += BITS;
    }
    @Nullable Object[] root = new Object[WIDTH];
    for (Map.Entry<String, NodeState> each : states.entrySet()) {
      root = put(root, shift, positions.size(), each.getValue());
      positions.put(each.getKey(), positions.size());
    }
    return new NodeStates(List.copyOf(states.keySet()), positions, shift, root);
  }

  public @Nullable NodeState get(String node) {
    Integer position = positions.get(node);
    if (position == null) {
      return null;
    }
    Object found = root;
    for (int level = shift; level >= 0; level -= BITS) {
      found = ((Object[]) found)[(position >> level) % WIDTH];
    }
    return (NodeState) found;
  }

  /** With another state for a node that it has. */
  public NodeStates with(String node, NodeState state) {
    int position = Objects.requireNonNull(positions.get(node), node);
    return new NodeStates(names, positions, shift, put(root, shift, position, state));
  }

  /** Gives each node whose state is not as in {@code before}, with null if it is gone. */
  @SuppressWarnings("ReferenceEquality") // Only versions made by `with` share their layout.
  void forEachDifference(NodeStates before, BiConsumer<String, @Nullable NodeState> action) {
    if (before.names == names) {
      compare(root, before.root, shift, 0, action);
      return;
    }
    before.names.stream().filter(node -> get(node) == null).forEach(n -> action.accept(n, null));
    names.stream()
        .filter(node -> !Objects.equals(get(node), before.get(node)))
        .forEach(node -> action.accept(node, get(node)));
  }

  /** One part of every node's state, by name. */
  <V> Map<String, V> view(java.util.function.Function<NodeState, V> part) {
    return new AbstractMap<>() {
      @Override
      public @Nullable V get(Object node) {
        NodeState state = node instanceof String name ? NodeStates.this.get(name) : null;
        return state == null ? null : part.apply(state);
      }

      @Override
      public boolean containsKey(Object node) {
        return positions.containsKey(node);
      }

      @Override
      public Set<String> keySet() {
        return Collections.unmodifiableSet(positions.keySet());
      }

      @Override
      public Set<Entry<String, V>> entrySet() {
        Map<String, V> all = new LinkedHashMap<>();
        names.forEach(node -> all.put(node, Objects.requireNonNull(get(node))));
        return Collections.unmodifiableMap(all).entrySet();
      }
    };
  }

  private static @Nullable Object[] put(
      @Nullable Object @Nullable [] branch, int level, int position, NodeState state) {
    @Nullable Object[] copy = branch == null ? new Object[WIDTH] : branch.clone();
    int index = (position >> level) % WIDTH;
    copy[index] = level == 0 ? state : put((Object[]) copy[index], level - BITS, position, state);
    return copy;
  }

  private void compare(
      @Nullable Object[] now,
      @Nullable Object[] before,
      int level,
      int first,
      BiConsumer<String, @Nullable NodeState> action) {
    for (int index = 0; index < WIDTH; index++) {
      Object own = now[index];
      Object old = before[index];
      int position = first + (index << level);
      if (own == old || own == null || old == null) {
        continue;
      }
      if (level > 0) {
        compare((Object[]) own, (Object[]) old, level - BITS, position, action);
      } else if (!own.equals(old)) {
        action.accept(names.get(position), (NodeState) own);
      }
    }
  }
}
