package dev.consort.broker.index;

/**
 * "Some node of this path compares so with this constant", held once for all the subscriptions that
 * ask it. It may hold where the query's own test does not, and never the reverse.
 */
public final class Condition {
  /** How the node compares. A strict comparison is indexed as the inclusive one. */
  public enum Relation {
    EQUAL,
    AT_LEAST,
    AT_MOST
  }

  final ProbeIndex index;
  final Relation relation;

  /** A string or a double; for mere presence, the empty string. */
  final Object key;

  /** The subscriptions that are looked at when this holds. */
  final Watches triggers = new Watches();

  int users;

  Condition(ProbeIndex index, Relation relation, Object key) {
    this.index = index;
    this.relation = relation;
    this.key = key;
  }

  /** How many times subscriptions ask this. */
  public int users() {
    return users;
  }

  /** A guess at how often this holds, taking subscribers' constants to be spread like the data. */
  double likelihood() {
    double popularity = users / (index.users + 1.0);
    return switch (index.probe.reading()) {
      case PRESENCE -> 1;
      case SUBSTRINGS -> Math.min(0.9, 4 * popularity);
      case TEXT, NUMBER, MOMENT -> relation == Relation.EQUAL ? popularity : 0.6;
    };
  }
}
