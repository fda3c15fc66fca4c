package dev.consort.project.provenance;

import dev.consort.algebra.Node;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.provenance.semirings.Semiring;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * The least values in a semiring that a whole derivation graph allows. Rows with finitely many
 * derivations are evaluated once each, in order. What is left is on a cycle or above one.
 */
final class SemiringEvaluation<T> {
  /** Rounds that a cycle may take to come to rest, beyond one per row. */
  private static final int SPARE_ROUNDS = 1000;

  private final Semiring<T> semiring;
  private final Map<Vertex, T> leaves = new HashMap<>();
  private final Map<Vertex, List<Vertex.Way>> ways = new LinkedHashMap<>();
  private final Map<Vertex, T> values = new HashMap<>();
  private final List<Vertex> finite = new ArrayList<>();
  private final Set<Vertex> endless;
  private final Readiness readiness;

  SemiringEvaluation(Roles roles, Walk walk, Semiring<T> semiring, Function<Fact, T> valuation) {
    this.semiring = semiring;
    walk.vertices().stream()
        .filter(vertex -> roles.node(vertex.node) instanceof Node.Source)
        .forEach(
            leaf ->
                leaves.put(
                    leaf,
                    copies(
                        semiring, valuation.apply(roles.fact(leaf.node, leaf.row)), leaf.copies)));
    findWaysWithoutZeros(walk.vertices());
    readiness = new Readiness(List.copyOf(ways.keySet()), this::ways);
    Map<Vertex, Integer> ready = new HashMap<>();
    BiConsumer<Vertex, Vertex.Way> count =
        (vertex, way) -> {
          if (ready.merge(vertex, 1, Integer::sum) == ways(vertex).size()) {
            finite.add(vertex);
          }
        };
    readiness.start(count);
    for (int next = 0; next < finite.size(); next++) {
      readiness.finish(finite.get(next), count);
    }
    endless = new LinkedHashSet<>(ways.keySet());
    finite.forEach(endless::remove);
  }

  /** The rows that have infinitely many derivations. */
  Set<Vertex> endless() {
    return endless;
  }

  T valueOf(Vertex root) {
    if (endless.contains(root) && semiring.endless().isPresent()) {
      return semiring.endless().get();
    }
    finite.forEach(vertex -> values.put(vertex, evaluate(vertex)));
    Set<Vertex> stale = endless;
    for (int round = 0; !stale.isEmpty(); round++) {
      if (round > endless.size() + SPARE_ROUNDS) {
        throw Problem.of(
                Problem.Category.LIMIT, "the values on a cycle of derivations do not come to rest")
            .withHelp("give the semiring a value for endless derivations")
            .exception();
      }
      Set<Vertex> next = new LinkedHashSet<>();
      for (Vertex vertex : stale) {
        T value = evaluate(vertex);
        if (!value.equals(values.put(vertex, value))) {
          readiness.readers(vertex).forEach(next::add);
        }
      }
      stale = next;
    }
    return value(root);
  }

  /** A value added to itself, by doubling. */
  static <T> T copies(Semiring<T> semiring, T value, long copies) {
    if (copies == 1) {
      return value;
    }
    T half = copies(semiring, value, copies / 2);
    T even = semiring.plus(half, half);
    return copies % 2 == 0 ? even : semiring.plus(even, value);
  }

  /** Halving keeps the work near linear where values grow with what they combine. */
  static <T> T fold(List<T> parts, T none, BinaryOperator<T> combine) {
    int half = parts.size() / 2;
    if (half == 0) {
      return parts.isEmpty() ? none : parts.get(0);
    }
    return combine.apply(
        fold(parts.subList(0, half), none, combine),
        fold(parts.subList(half, parts.size()), none, combine));
  }

  /** A cycle that only a row worth zero leads into adds nothing, and must not count as endless. */
  private void findWaysWithoutZeros(List<Vertex> vertices) {
    Readiness all = new Readiness(vertices, vertex -> vertex.ways);
    Deque<Vertex> reached = new ArrayDeque<>();
    BiConsumer<Vertex, Vertex.Way> keep =
        (vertex, way) -> {
          if (!semiring.zero().equals(leaves.get(vertex))) {
            if (!ways.containsKey(vertex)) {
              reached.add(vertex);
            }
            ways.computeIfAbsent(vertex, unused -> new ArrayList<>()).add(way);
          }
        };
    all.start(keep);
    while (!reached.isEmpty()) {
      all.finish(reached.remove(), keep);
    }
  }

  private T evaluate(Vertex vertex) {
    T leaf = leaves.get(vertex);
    if (leaf != null) {
      return leaf;
    }
    List<T> products =
        ways(vertex).stream()
            .map(
                way ->
                    fold(
                        way.inputs().stream().map(this::value).toList(),
                        semiring.one(),
                        semiring::times))
            .toList();
    return fold(products, semiring.zero(), semiring::plus);
  }

  private T value(Vertex vertex) {
    return values.getOrDefault(vertex, semiring.zero());
  }

  private List<Vertex.Way> ways(Vertex vertex) {
    return ways.getOrDefault(vertex, List.of());
  }
}
