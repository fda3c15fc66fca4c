package dev.consort.benchmarks.broker;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The deliveries of a run, by which two ways of matching are held to one answer. */
final class Tally {
  private final List<Map.Entry<String, String>> deliveries = new ArrayList<>();

  void add(String subscription, String result) {
    deliveries.add(Map.entry(subscription, result));
  }

  int deliveries() {
    return deliveries.size();
  }

  void requireSameAs(Tally other) {
    if (!deliveries.equals(other.deliveries)) {
      throw new IllegalStateException(
          "the answers differ: " + deliveries() + " deliveries against " + other.deliveries());
    }
  }
}
