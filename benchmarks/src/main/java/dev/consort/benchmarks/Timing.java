package dev.consort.benchmarks;

import java.util.Arrays;

/** Wall-clock times, in milliseconds. */
public final class Timing {
  /** Work to time. */
  public interface Work {
    void run() throws Exception;
  }

  private Timing() {}

  public static double millis(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  /** The median of so many runs, each after an untimed preparation. */
  public static double medianMillis(int runs, Work preparation, Work work) throws Exception {
    var times = new double[runs];
    for (int run = 0; run < runs; run++) {
      preparation.run();
      times[run] = millis(work);
    }
    return median(times);
  }

  /**
   * The median of each rival. They take turns, so that other load on the machine hits all alike.
   */
  public static double[] mediansInTurn(int warmUps, int runs, Work... rivals) throws Exception {
    var times = new double[rivals.length][runs];
    for (int run = -warmUps; run < runs; run++) {
      for (int rival = 0; rival < rivals.length; rival++) {
        times[rival][Math.max(run, 0)] = millis(rivals[rival]);
      }
    }
    return Arrays.stream(times).mapToDouble(Timing::median).toArray();
  }

  public static double median(double... values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
