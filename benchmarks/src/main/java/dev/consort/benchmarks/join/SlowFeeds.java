package dev.consort.benchmarks.join;

import dev.consort.join.Algorithm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Tao et al.'s experiment: how many results each algorithm has given by half time. */
final class SlowFeeds {
  private static final long WARM_UP_NANOS = 800_000_000;

  private record Skew(String name, double exponent, boolean reversed) {}

  /** In harmony, an exponent of 1 would give some 17 billion results for the smaller size. */
  private static final List<Skew> SKEWS =
      List.of(
          new Skew("harmony 0.5", 0.5, false),
          new Skew("reversed 0.5", 0.5, true),
          new Skew("reversed 1", 1, true));

  private SlowFeeds() {}

  static void run(int rows, boolean toEnd, @Nullable Path plots) throws IOException {
    measure(new Workload(rows, 1, 0.5, false, true), WARM_UP_NANOS);
    System.out.println("## Millions of results when half of the input has arrived\n");
    System.out.println(
        "| rows | skew | network | possible | RPJ | XJoin | HMJ | RPJ ÷ the better |");
    System.out.println("|---|---|---|--:|--:|--:|--:|--:|");
    for (int rightPerLeft : List.of(1, 5)) {
      var plot = new Plot();
      String size = String.format(Locale.ROOT, "%,d × %,d", rows, rows * rightPerLeft);
      for (Skew skew : SKEWS) {
        for (boolean stalls : List.of(false, true)) {
          var workload = new Workload(rows, rightPerLeft, skew.exponent, skew.reversed, stalls);
          boolean whole = toEnd || rightPerLeft == 1;
          List<Curve> curves = measure(workload, whole ? Long.MAX_VALUE : workload.halfTimeNanos());
          var labels = List.of(skew.name, stalls ? "stalls" : "steady");
          print(size + " | " + String.join(" | ", labels), workload, curves);
          long end = curves.stream().mapToLong(Curve::endNanos).max().orElseThrow();
          plot.add(String.join(", ", labels), curves, end);
        }
      }
      if (plots != null) {
        Files.writeString(plots.resolve("join-1x" + rightPerLeft + ".svg"), plot.svg());
      }
    }
    System.out.println();
  }

  private static List<Curve> measure(Workload workload, long stopNanos) {
    return Arrays.stream(Algorithm.values())
        .map(algorithm -> Curve.measure(workload, algorithm, stopNanos))
        .toList();
  }

  private static void print(String labels, Workload workload, List<Curve> curves) {
    double[] millions =
        curves.stream()
            .mapToDouble(curve -> curve.resultsAt(workload.halfTimeNanos()) / 1e6)
            .toArray();
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %.1f | %.1f | %.2f |%n",
        labels,
        workload.results(workload.keys.length / 2) / 1e6,
        millions[0],
        millions[1],
        millions[2],
        millions[0] / Math.max(millions[1], millions[2]));
  }
}
