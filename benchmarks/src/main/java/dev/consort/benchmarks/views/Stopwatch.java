package dev.consort.benchmarks.views;

import java.util.HashMap;
import java.util.Map;

/** Splits the time of a write among the activities that its progress names. */
final class Stopwatch {
  private final Map<String, Double> millis = new HashMap<>();
  private String activity = "";
  private long since = System.nanoTime();

  void turnTo(String next) {
    long now = System.nanoTime();
    millis.merge(activity, (now - since) / 1e6, Double::sum);
    activity = next;
    since = now;
  }

  double millis(String finished) {
    return millis.getOrDefault(finished, 0.0);
  }
}
