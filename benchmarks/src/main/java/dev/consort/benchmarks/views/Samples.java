package dev.consort.benchmarks.views;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Times in milliseconds, by the work done and how. */
final class Samples {
  private final Map<String, List<Double>> times = new HashMap<>();

  /** Times count only if the rows are right. */
  static void requireVerified(Project project) {
    if (!project.verify((relation, change) -> System.err.println(change))) {
      throw new IllegalStateException("the maintained rows differ from a fresh build's");
    }
  }

  void time(String work, Strategy strategy, Timing.Work action) throws Exception {
    add(work, strategy, Timing.millis(action));
  }

  void add(String work, Strategy strategy, double millis) {
    of(work + strategy).add(millis);
  }

  void addPlain(String work, double millis) {
    of(work).add(millis);
  }

  double median(String work, Strategy strategy) {
    return plainMedian(work + strategy);
  }

  double plainMedian(String work) {
    return Timing.median(of(work).stream().mapToDouble(Double::doubleValue).toArray());
  }

  private List<Double> of(String key) {
    return times.computeIfAbsent(key, unused -> new ArrayList<>());
  }
}
