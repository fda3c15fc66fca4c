package dev.consort.benchmarks.join;

import dev.consort.join.Algorithm;
import dev.consort.join.JoinOptions;
import dev.consort.join.JoinProgress;
import dev.consort.join.JoinRow;
import dev.consort.join.ProgressiveJoin;
import dev.consort.join.Results;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One algorithm's results over time, counted and not printed. */
final class Curve implements Results {
  private static final int MEMORY_ROWS = 100_000;

  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  final Algorithm algorithm;
  private final Network network;
  private final long stopNanos;
  private final NavigableMap<Long, Long> resultsByNanos = new TreeMap<>();
  private long results;

  private Curve(Algorithm algorithm, Network network, long stopNanos) {
    this.algorithm = algorithm;
    this.network = network;
    this.stopNanos = stopNanos;
    resultsByNanos.put(0L, 0L);
  }

  /** Runs until a time or else to the end, where the count must be right. */
  static Curve measure(Workload workload, Algorithm algorithm, long stopNanos) {
    var curve = new Curve(algorithm, new Network(workload), stopNanos);
    var options = JoinOptions.defaults().withAlgorithm(algorithm).withMemoryRows(MEMORY_ROWS);
    try {
      ProgressiveJoin.run(curve.network, options, curve);
    } catch (Enough stopped) {
      return curve;
    }
    long expected = workload.results(workload.keys.length);
    if (curve.results != expected) {
      throw new IllegalStateException(algorithm + " gave " + curve.results + ", not " + expected);
    }
    return curve;
  }

  long resultsAt(long nanos) {
    return resultsByNanos.floorEntry(nanos).getValue();
  }

  long endNanos() {
    return resultsByNanos.lastKey();
  }

  @Override
  public void accept(JoinRow left, JoinRow right) {
    results++;
  }

  @Override
  public void checkpoint(JoinProgress progress) {
    long now = network.elapsedNanos();
    resultsByNanos.put(now, results);
    if (now > stopNanos) {
      throw new Enough();
    }
  }
}
