package dev.consort.benchmarks.views;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Times in milliseconds, by the work done and its strategy. */
final class Samples {
  private final Map<String, List<Double>> times = new HashMap<>();

  void time(String work, Strategy strategy, Timing.Work action) throws Exception {
    add(work, strategy, Timing.millis(action));
  }

  void add(String work, Strategy strategy, double millis) {
    of(work, strategy).add(millis);
  }

  double median(String work, Strategy strategy) {
    return Timing.median(of(work, strategy).stream().mapToDouble(Double::doubleValue).toArray());
  }

  private List<Double> of(String work, Strategy strategy) {
    return times.computeIfAbsent(work + strategy, unused -> new ArrayList<>());
  }
}
