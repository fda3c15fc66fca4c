package dev.consort.project.trust;

import dev.consort.project.trust.TrustModel.Inference;
import dev.consort.project.trust.TrustModel.Row;
import dev.consort.project.trust.TrustModel.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists the clean trees of a {@link TrustModel}'s rows, one by one. */
final class NaiveTrees {
  private final Map<Trees, Integer> leaves = new HashMap<>();
  private final Map<Trees, List<Inference>> inferences;
  private final Map<Trees, Double> counts = new HashMap<>();
  private final Map<Trees, Integer> sizes = new HashMap<>();

  NaiveTrees(TrustModel model) {
    inferences = model.inferences.stream().collect(Collectors.groupingBy(Inference::result));
    for (Row row : model.data) {
      Set<String> grounds =
          Set.copyOf(List.of(TrustModel.SELF, TrustModel.SOURCES.get(row.relation())));
      if (model.isClean(row.relation(), row.pair(), grounds)) {
        leaves.merge(new Trees(row, grounds), 1, Integer::sum);
      }
    }
    model.accepted.stream()
        .distinct()
        .forEach(row -> leaves.merge(new Trees(row, Set.of(TrustModel.SELF)), 1, Integer::sum));
    leaves.keySet().forEach(leaf -> sizes.put(leaf, 1));
    for (Map<Trees, Integer> before = Map.of(); !before.equals(sizes); ) {
      before = Map.copyOf(sizes);
      for (Inference each : model.inferences) {
        if (sizes.keySet().containsAll(each.premises())) {
          sizes.merge(
              each.result(), 1 + each.premises().stream().mapToInt(sizes::get).sum(), Math::min);
        }
      }
    }
  }

  /** The rows in the smallest tree. */
  int leastSize(Row row) {
    return of(row).mapToInt(sizes::get).min().orElseThrow();
  }

  double count(Row row) {
    return of(row).mapToDouble(this::count).sum();
  }

  /** The leaves of each tree, of which there must be finitely many. */
  List<List<Row>> all(Row row) {
    return of(row).flatMap(trees -> all(trees).stream()).toList();
  }

  /** Each row that some tree holds, with whether it is a leaf of one. */
  Map<Row, Boolean> behind(Row row) {
    Map<Row, Boolean> rows = new HashMap<>();
    Set<Trees> seen = of(row).collect(Collectors.toSet());
    for (Deque<Trees> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      Trees trees = pending.pop();
      rows.merge(trees.row(), leaves.containsKey(trees), Boolean::logicalOr);
      from(trees).forEach(each -> each.premises().stream().filter(seen::add).forEach(pending::add));
    }
    return rows;
  }

  /** A row that is met again on the way down from itself has trees of every height. */
  private double count(Trees trees) {
    if (counts.putIfAbsent(trees, Double.POSITIVE_INFINITY) == null) {
      double count = leaves.getOrDefault(trees, 0);
      for (Inference each : from(trees)) {
        count += each.premises().stream().mapToDouble(this::count).reduce(1, (a, b) -> a * b);
      }
      counts.put(trees, count);
    }
    return counts.get(trees);
  }

  private List<List<Row>> all(Trees trees) {
    List<List<Row>> all =
        new ArrayList<>(Collections.nCopies(leaves.getOrDefault(trees, 0), List.of(trees.row())));
    for (Inference each : from(trees)) {
      List<List<Row>> chosen = List.of(List.of());
      for (Trees premise : each.premises()) {
        List<List<Row>> below = all(premise);
        chosen =
            chosen.stream()
                .flatMap(
                    left ->
                        below.stream()
                            .map(right -> Stream.concat(left.stream(), right.stream()).toList()))
                .toList();
      }
      all.addAll(chosen);
    }
    return all;
  }

  private List<Inference> from(Trees trees) {
    return inferences.getOrDefault(trees, List.of());
  }

  private Stream<Trees> of(Row row) {
    return sizes.keySet().stream().filter(trees -> trees.row().equals(row));
  }
}
